"""C22: a character's wounds from one encounter to the next."""

from tests.support.table import SHADOWRUN, TWILIGHT, labels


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
    assert "is alive again" in await table.do(*opening("arena"), "ann@side /character heal")
    await table.do(*closing())
    assert await wounds(table) == ""


async def test_wounds_that_add_up_to_a_death_show_it_until_they_are_healed(table):
    await table.do(*BOTH, damage(13, "head"), damage(12, "head", "side"), *closing(), *closing("side"))
    assert await wounds(table) == "head 25, dead" and "dead" in await table.do("ann /character list")
    await table.do(*opening("arena"))
    assert "is alive again" in await table.do("ann@side /character heal amount:1")
    await table.do(*closing())
    assert await wounds(table) == "head 24"


async def test_stun_from_two_encounters_spills_over(table):
    await table.do(SHADOWRUN[0], *opening("arena", "shadowrun", "van"), *opening("side", "shadowrun", "van"))
    await table.do("gm /gm damage target:Van amount:6", "gm@side /gm damage target:Van amount:7")
    await table.do(*closing(), *closing("side"))
    assert await wounds(table, "van") == "stun 10, physical 3"
    await table.refused("van /character heal location:head", "no location option")
    assert "(physical 3). Still hurt: stun 10" in await table.do("van /character heal track:physical")


async def test_leaving_and_returning_counts_each_wound_once(table):
    await table.do(*HURT, *opening("arena"), damage(2), "ann /leave", "ann /join", damage(1), "ann /leave", *closing())
    assert await wounds(table) == "chest 12, head 3"


async def test_healing_between_fights_is_public_and_in_the_history(table):
    await table.do(*HURT, *opening("side"), "ann /character heal sheet:ann amount:4 location:chest")
    assert not table.result.ephemeral
    assert "ann's character Ann is healed of 4 damage (chest 4). Still hurt: chest 5, head 3" in table.said
    assert "/character heal sheet:Ann amount:4 location:chest" in await table.do("eve /history show only:rulings")
    await table.refused("ann /character heal location:left arm", "no left arm damage")
    await table.refused("ann /character heal amount:0", "from 1 to 9,999")
    await table.refused("bob /character heal sheet:Ann", "no characters")
    await table.do("gm@side /gm heal target:Ann location:chest", *closing("side"))
    assert await wounds(table) == "head 3"
    await table.do("ann [Heal it all]")
    assert "healed of 3 damage" in table.public()[-1].content.replace("*", "") and await wounds(table) == ""
    assert not table.result.response.components


async def test_joining_hurt_says_so_and_offers_healing(table):
    assert "Ann joins the encounter, hurt (chest 9, head 3)" in await table.do(*HURT, *opening("arena"))
    [offer] = table.result.followups
    assert offer.ephemeral and labels(offer.message) == ["Heal it all"]
    assert "Ann starts fresh, healed of 12 damage (chest 9, head 3)" in await table.do("ann [Heal it all]")
    assert await table.last_command() == "/join sheet:Ann fresh:True"
    await table.do("gm /undo", "ann /leave", "gm /npc add sheet:novice count:2", "gm /encounter start", "ann /join")
    assert "only a GM can heal" in table.said


async def test_fresh_says_what_it_healed_and_that_it_revived(table):
    await table.do(*HURT, *opening("arena"), "gm /gm condition target:Ann condition:dead", *closing())
    await table.do("gm /encounter open rules:twilight", "ann /join fresh:True")
    assert "healed of 12 damage (chest 9, head 3), and is alive again" in table.public()[-1].content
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
    assert table.field("Left") == "Ann: chest 2, landed 1 blow\nNovice 1: chest 6, landed 0 blows"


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
