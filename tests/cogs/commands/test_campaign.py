"""C22: a character's wounds from one encounter to the next."""

import pytest

from tests.support.table import SHADOWRUN, TWILIGHT, as_read, labels, strings


def opening(channel, game="twilight", player="ann"):
    return f"gm@{channel} /encounter open rules:{game}", f"{player}@{channel} /join"


def closing(channel="arena"):
    return f"gm@{channel} /encounter close", f"gm@{channel} [Close encounter]"


def damage(amount, location="chest", channel="arena"):
    return f"gm@{channel} /gm damage target:Ann amount:{amount} location:{location}"


BOTH = (TWILIGHT[0], *opening("arena"), *opening("side"))
HURT = (TWILIGHT[0], *opening("arena"), damage(9), damage(3, "head"), *closing())


async def wounds(table, player="ann"):
    said = await table.do(f"{player} /character show")
    return next((line.removeprefix("Wounds: ") for line in said.splitlines() if line.startswith("Wounds: ")), "")


async def test_wounds_from_two_encounters_add_up(table):
    await table.do(*BOTH, damage(9), damage(4, channel="side"), *closing(), *closing("side"))
    assert await wounds(table) == "chest 13"


async def test_a_quiet_encounter_neither_revives_nor_kills(table):
    await table.do(*BOTH, "gm /gm condition target:Ann condition:dead", *closing(), *closing("side"))
    assert await wounds(table) == "dead"
    assert "alive again" in await table.do(*opening("arena"), "ann@side /character heal")
    await table.do(*closing())
    assert await wounds(table) == ""


async def test_wounds_that_add_up_to_a_death_show_it_until_they_are_healed(table):
    await table.do(*BOTH, damage(13, "head"), damage(12, "head", "side"), *closing(), *closing("side"))
    assert await wounds(table) == "head 25, dead" and "dead" in await table.do("ann /character list")
    await table.do(*opening("arena"))
    assert "alive again" in await table.do("ann@side /character heal amount:1")
    await table.do(*closing())
    assert await wounds(table) == "head 24"


async def test_stun_from_two_encounters_spills_over(table):
    await table.do(SHADOWRUN[0], *opening("arena", "shadowrun", "van"), *opening("side", "shadowrun", "van"))
    await table.do("gm /gm damage target:Van amount:6", "gm@side /gm damage target:Van amount:7")
    await table.do(*closing(), *closing("side"))
    assert await wounds(table, "van") == "stun 10, physical 3"
    await table.refused("van /character heal location:head", "does not take “location:head”")
    assert "(physical 3, leaving stun 10)" in await table.do("van /character heal track:physical")


async def test_leaving_and_returning_counts_each_wound_once(table):
    await table.do(*HURT, *opening("arena"), damage(2), "ann /leave", "ann /join", damage(1), "ann /leave", *closing())
    assert await wounds(table) == "chest 12, head 3"


async def test_healing_between_fights_is_public_and_in_the_history(table):
    await table.do(*HURT, *opening("side"), "ann /character heal sheet:ann amount:4 location:chest")
    assert not table.result.ephemeral
    assert "ann's character Ann is healed (chest 4, leaving chest 5, head 3)" in table.said
    assert "/character heal sheet:Ann amount:4 location:chest" in await table.do("eve /history show only:rulings")
    await table.refused("ann /character heal location:left arm", "no left arm damage")
    await table.refused("ann /character heal amount:0", "from 1 to 9,999")
    await table.refused("bob /character heal sheet:Ann", "no characters")
    await table.do("gm@side /gm heal target:Ann location:chest", *closing("side"))
    assert await wounds(table) == "head 3"
    await table.do("ann [Heal it all]")
    assert "healed (head 3)" in table.public()[-1].content.replace("*", "") and await wounds(table) == ""
    assert not table.result.response.components


async def test_joining_hurt_says_so_and_offers_healing(table):
    assert "Ann joins the encounter (hurt: chest 9, head 3)" in await table.do(*HURT, *opening("arena"))
    [offer] = table.result.followups
    assert offer.ephemeral and labels(offer.message) == ["Heal it all"]
    assert "Ann starts fresh, healed (chest 9, head 3)" in await table.do("ann [Heal it all]")
    assert await table.last_command() == "/join sheet:Ann fresh:True"
    await table.do("gm /undo", "ann /leave", "gm /npc add sheet:novice count:2", "gm /encounter start", "ann /join")
    assert "only a GM can heal" in table.said


async def test_fresh_says_what_it_healed_and_that_it_revived(table):
    await table.do(*HURT, *opening("arena"), "gm /gm condition target:Ann condition:dead", *closing())
    await table.do("gm /encounter open rules:twilight", "ann /join fresh:True")
    assert "healed (chest 9, head 3, alive again)" in table.public()[-1].content
    assert "alive again" in await table.do("eve /history show only:rulings")
    await table.do(*closing())
    assert await wounds(table) == ""


async def test_the_close_dialog_says_whose_wounds_are_kept(table):
    said = await table.do(*HURT, *opening("arena"), "bob /join", damage(1), "gm /encounter close")
    assert "kept for Ann." in said and "stock sheets: bob." in said
    said = await table.do("gm /encounter set setting:wounds value:practice", "gm /encounter close")
    assert "no character changes" in said and "kept for" not in said
    assert "It was practice" in await table.do("gm [Close encounter]") and await wounds(table) == "chest 9, head 3"


async def test_the_summary_has_those_who_left(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:novice count:2", "gm /npc remove target:Novice 2", "gm [Start]")
    await table.do("ann /kick target:Novice aimed:chest | d20 2 14", damage(2), "ann /leave")
    await table.do("gm /npc remove target:Novice", *closing())
    assert "Left: Ann and Novice 1.\n\nWounds that go home\nAnn: chest 2" in table.said


async def test_show_asks_which_only_of_somebody_with_several(table):
    assert "STR 8" in await table.do(TWILIGHT[0], "ann /character show")
    await table.do(TWILIGHT[0].replace("Ann", "Zoe"))
    await table.refused("ann /character show", "Ann or Zoe")


async def test_a_saved_graded_npc_keeps_its_single_track(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:veteran weapon:knife", "gm /npc save target:Veteran name:Sarge")
    await table.do("gm /npc add sheet:Sarge", "gm /gm damage target:Sarge amount:40 location:chest")
    sarge = await table.fighter("Sarge")
    assert "dying" in sarge["conditions"] and sarge["sheet"]["weapon"] == "knife"
    await table.do("gm /join sheet:Sarge name:Hero", "gm /gm damage target:Hero amount:40 location:chest")
    assert (await table.fighter("Hero"))["conditions"] == []
    await table.refused("gm /npc save target:Ann", "player's fighter")
    await table.refused("ann /npc save target:Veteran", "Only a GM")


LOOTER = "gm /npc add sheet:novice"
FRAILER = TWILIGHT[0].replace("con:6", "con:4")


async def test_a_wound_healed_in_two_places_swallows_no_new_one(table):
    await table.do(*HURT, *opening("arena"), "ann /character heal", "gm /gm heal target:Ann", damage(5), *closing())
    assert await wounds(table) == "chest 5"


async def test_healing_a_wound_twice_does_not_reach_one_that_came_since(table):
    await table.do(*HURT, *opening("arena"), *opening("side"), "gm /gm heal target:Ann", damage(4), *closing())
    await table.do("gm@side /gm heal target:Ann", *closing("side"))
    assert await wounds(table) == "chest 4"


async def test_two_partial_healings_of_one_wound_both_count(table):
    await table.do(*HURT, *opening("arena"), "ann /character heal amount:2", "gm /gm heal target:Ann amount:3")
    await table.do(*closing())
    assert await wounds(table) == "chest 4"


@pytest.mark.parametrize("start", ["gm /encounter start", "gm [Start]"])
async def test_a_fight_starts_with_the_wounds_of_now_and_the_channel_is_told(table, start):
    await table.do(*BOTH, LOOTER, damage(1), damage(6, channel="side"), *closing("side"), start)
    assert "Ann's wounds have changed elsewhere: now chest 7" in as_read(" ".join(strings(table.posts)))
    await table.do("gm /undo")
    assert (await table.fighter("Ann"))["damage"] == {"chest": 1}
    await table.do("gm /encounter start", damage(4), *closing())
    assert await wounds(table) == "chest 11"


async def test_a_death_and_a_revival_elsewhere_are_taken_up(table):
    await table.do(*BOTH, LOOTER, "gm@side /gm condition target:Ann condition:dead", *closing("side"))
    assert "Ann is dead" in await table.do("gm /encounter start")
    await table.do("gm /npc remove target:Ann", "ann /character heal")
    assert "now unhurt, and alive again" in await table.do("ann /join")
    assert (await table.fighter("Ann"))["conditions"] == []


async def test_stun_that_is_taken_up_spills_over_and_knocks_out(table):
    await table.do(SHADOWRUN[0], *opening("arena", "shadowrun", "van"), *opening("side", "shadowrun", "van"))
    await table.do("gm /gm damage target:Van amount:6", "gm@side /gm damage target:Van amount:7", *closing("side"))
    await table.do("gm /npc add sheet:ganger", "gm /encounter start | d6 3")
    van = await table.fighter("Van")
    assert (van["damage"], van["conditions"]) == ({"stun": 10, "physical": 3}, ["prone", "unconscious"])
    await table.do(*closing())
    assert await wounds(table, "van") == "stun 10, physical 3"


async def test_leaving_healing_and_joining_again(table):
    await table.do(*HURT, *opening("arena"), "ann /leave", "ann /character heal amount:4")
    assert "now chest 5" in await table.do("ann /join")
    await table.do("gm /undo", *closing())
    assert await wounds(table) == "chest 5"


async def test_fresh_also_heals_what_came_since_joining(table):
    await table.do(*BOTH, damage(6, channel="side"), *closing("side"))
    assert "healed (chest 6)" in await table.do("ann /join fresh:True")
    await table.do(*closing())
    assert await wounds(table) == ""


async def test_healing_an_unhurt_place_revives_nobody(table):
    await table.do(*HURT, *opening("arena"), "gm /gm condition target:Ann condition:dead")
    await table.refused("gm /gm heal target:Ann location:left arm", "no left arm damage")
    await table.do(*closing())
    await table.refused("ann /character heal location:left arm", "no left arm damage")
    assert await wounds(table) == "chest 9, head 3, dead"


async def test_healing_a_character_points_to_the_open_fight_that_has_the_wound(table):
    await table.do(*BOTH, damage(9, channel="side"))
    await table.refused("ann /character heal", "/gm heal")
    assert f"Encounter 1 in <#{table.channel('side').id}>" in await table.do("ann /character heal location:chest")
    await table.refused("ann /character heal location:head", "no head damage")
    await table.do("ann@side /leave")
    await table.refused("ann /character heal", "once it closes")


async def test_healing_a_character_says_only_of_a_fight_in_progress_that_it_keeps_its_wounds(table):
    await table.do(*HURT, "gm /encounter open rules:twilight")
    assert "fighter" not in await table.do("ann /character heal amount:1")
    assert "fighter" not in await table.do("ann /join", LOOTER, "ann /character heal amount:1")
    assert "keeps the wounds" in await table.do("gm /encounter start", "ann@side /character heal amount:1")


async def test_deleting_names_the_open_encounter_and_closing_promises_nothing(table):
    said = await table.do(*BOTH, *closing("side"), damage(9), "ann /character delete sheet:Ann")
    assert f"open encounter Encounter 1 in <#{table.channel().id}>" in said and said.count("<#") == 1
    said = await table.do("ann [Delete]", "gm /encounter close")
    assert "kept for Ann" not in said and "deleted: Ann" in said


async def test_an_export_carries_wounds_to_a_new_character_but_not_over_an_old_one(table, tmp_path):
    await table.do(*HURT, *opening("arena"), "gm /gm condition target:Ann condition:dead", *closing())
    (saved := tmp_path / "ann.txt").write_bytes(await table.file("ann /character export sheet:Ann"))
    assert "Wounds: chest 9, head 3, dead" in await table.do(f"bob /character import file:{saved}")
    assert await wounds(table, "bob") == "chest 9, head 3, dead"
    await table.do("ann /character heal location:chest")
    assert "chest 9" not in await table.do(f"ann /character import file:{saved}")
    assert "Wounds: head 3" in await table.do("ann [Replace]") and await wounds(table) == "head 3"


async def test_a_new_sheet_under_which_the_wounds_are_fatal_says_so(table):
    await table.do(TWILIGHT[0], *opening("arena"), damage(20, "head"), *closing())
    fatal = "Under the new sheet, Ann's wounds (head 20) leave them dead"
    assert fatal in await table.do(FRAILER) and fatal in await table.do("ann [Replace]")
    assert "leave them" not in await table.do(TWILIGHT[0], "ann [Replace]")
    assert fatal in await table.do("ann /character edit sheet:Ann", "ann <sheet:Ann: STR 8 AGL 7 CON 4 Init 5>")


async def test_replacing_shows_what_goes_and_what_changes(table):
    await table.do(TWILIGHT[0] + " weapon:knife")
    await table.do(FRAILER.replace(" armed:4", ""))
    assert table.field("Replacing") == "Ann: CON 6 → 4; loses Armed 4, Weapon knife"


async def test_a_new_sheet_is_offered_before_the_start_and_not_after(table):
    await table.do(*HURT, *opening("arena"), "ann /move to:5", LOOTER)
    assert "keeps the old sheet" in await table.do(FRAILER, "ann [Replace]")
    assert "Ann takes their new sheet: CON 6 → 4" in await table.do("ann [Use the new sheet]")
    ann = await table.fighter("Ann")
    assert (ann["sheet"]["con"], ann["at"], ann["damage"]) == (4, 5, {"chest": 9, "head": 3})
    await table.do("ann /character edit sheet:Ann", "ann <sheet:Ann: STR 8 AGL 7 CON 9 Init 5>", "gm /encounter start")
    await table.refused("ann [Use the new sheet]", "/gm edit")
    said = await table.do(TWILIGHT[0], "ann [Replace]")
    assert "keeps the old sheet" in said and "/gm edit" in said and "Use the new sheet" not in said
    assert "old sheet" not in await table.do(*closing(), FRAILER, "ann [Replace]")
