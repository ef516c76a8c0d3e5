"""Shots, nerve and lasting modifiers, as the channel sees them."""

import discord
import pytest

from tests.cogs.commands.test_tapping import offered
from tests.support.table import BRAWL, DUEL, SHADOWRUN, TWILIGHT, as_read, labels

RIFLES = (TWILIGHT[0] + " small-arms:4 ranged:pistol; assault rifle", *TWILIGHT[1:])
GUNS = (SHADOWRUN[0] + " firearms:4 ranged:Ares Predator; Uzi III", *SHADOWRUN[1:])
START = "gm /encounter start | d6 4 2"
SHOT = "van /shoot target:Scum pool:0 | d6 5 1 1 1"
HOUR = 3600


def buttons(table):
    rows = table.result.response.components
    return [each["label"].removesuffix(" ★") for row in rows for each in row["components"] if "label" in each]


def green(message):
    children = (child for row in message.components for child in row.children)
    return [each.label for each in children if each.style == discord.ButtonStyle.success]


async def test_a_shot_is_one_command_and_one_tap(table):
    await table.do(*GUNS, START, SHOT.replace("pool", "say:Freeze! pool"))
    [card] = table.with_button("Dodge")
    assert table.pinged == ["scum"] and labels(card)[0] == "Dodge: Body 4, +3 from the pool"
    assert as_read(card.embeds[0].description).startswith("Van: “Freeze!”\nWaiting for Scum to defend.")
    assert "TN 4 (short range 4)" in table.field("Difficulty") and table.field("Damage") == "9M Physical"
    assert "A clean miss" in await table.do("scum [Dodge] | d6 1 1 1 1 6 6 1 3 3")
    assert not table.with_button("Dodge") and "Again: shoot Scum, pool 0" in labels(table.public()[-1])


async def test_choose_asks_only_for_the_pool_of_a_dodge(table):
    await table.do(*GUNS, START, SHOT, "scum [Choose]")
    assert [each["label"] for each in table.result.modal["components"]] == ["Pool dice"]
    await table.do("restart", "scum <pool:1>", any_dice=True)
    assert await table.last_command() == "/defend defense:dodge pool:1"


async def test_a_karma_question_turns_into_the_targets_dodge(table):
    await table.do(GUNS[0] + " karma:2", *GUNS[1:], START, "van /shoot target:Scum pool:0 | d6 1 2 2 2")
    await table.do("van [Karma] | d6 5 1 1 1")
    assert table.pinged == ["scum"] and not table.with_button("Keep")
    assert "Van spends 1 Karma" in table.field("Roll") and table.public()[-1] == table.with_button("Dodge")[0]
    await table.do("scum [Take it] | d6 1 1 1 1, d6 6 6 6 6")
    assert (await table.fighter("Scum"))["damage"] == {"physical": 3}


async def test_a_twilight_shot_is_put_together_by_tapping(table):
    await table.do(*RIFLES, "gm /npc add sheet:novice at:40", "gm [Start]", "ann [Act]", "ann {Shoot}")
    assert "If they" not in table.said and "to land" in table.said
    await table.do("ann {assault rifle}", "ann {3 shots}", "ann {Aim at the chest}")
    *menus, _ = (row["components"][0] for row in table.result.response.components)
    picked = [each["label"].removesuffix(" ★") for menu in menus for each in menu["options"] if each["default"]]
    assert picked == ["Shoot", "assault rifle", "Aim at the chest", "3 shots"]
    await table.do("ann [Go] | d20 17 17 17")
    assert await table.last_command() == "/shoot target:Novice aimed:chest with:assault rifle shots:3"
    await table.do("gm /gm turn")
    assert "Again: shoot Novice, assault rifle, at the chest, 3 shots" in labels(table.public()[-1])


async def test_a_shadowrun_shot_has_a_burst_only_with_a_gun_that_fires_one(table):
    await table.do(*GUNS, START, "van [Act]", "van {Shoot}")
    assert buttons(table) == ["Go: Shoot", "Called shot: off", "Modifier…"]
    await table.do("van {Uzi III}", "van [Burst]", "van [Called shot]", "van {Pool: 1}")
    assert buttons(table) == ["Go: Shoot", "Burst: on", "Called shot: on", "Modifier…"]
    await table.do("van [Go] | d6 1 1 1 1 2")
    assert await table.last_command() == "/shoot target:Scum aimed:head pool:1 with:Uzi III burst:True"


async def test_one_without_a_gun_is_offered_a_stock_one_when_no_blow_reaches(table):
    await table.do(*DUEL, "ann [Act]")
    assert not [each for each in offered(table)[0] if each.startswith("Shoot")] and "ranged" not in table.said
    await table.do("gm /gm place target:Bob at:100", "ann [Act]", "ann {Shoot}")
    assert offered(table)[-1] == ["submachine gun", "assault rifle", "battle rifle", "shotgun"]
    assert table.result.response.components[-1]["components"][0]["disabled"]
    await table.do("ann {battle rifle}", "ann [Go] | d20 20")
    assert await table.last_command() == "/shoot target:Bob with:battle rifle"


async def test_a_blow_can_be_pulled_by_one_who_has_killing_hands(table):
    await table.do(SHADOWRUN[0] + " unarmed-damage:(STR)S", *BRAWL[1:], "van [Act]", "van {Strike}", "van [Pulled]")
    assert "Van strikes Scum (pulled)" in await table.do("van [Go]")
    await table.do("gm /undo", "van /next", "scum [Act]", "scum {Strike}")
    assert buttons(table) == ["Go: Strike", "Full Attack: off", "Called shot: off", "Modifier, friends…"]


async def test_the_odds_of_a_shot(table):
    said = await table.do(*RIFLES, "gm [Start]", "ann /odds move:shoot shots:2")
    assert "Odds of Ann's shot" in said and "Lands 84.0%" in table.field("No defense")
    assert "Take it" not in said and "backfires" not in said


async def test_a_burst_of_shots_in_a_run_is_one_line(table):
    await table.do(*TWILIGHT[:4], "gm /npc add sheet:novice ranged:pistol at:10 auto:True", "gm [Start]")
    await table.do("ann /next | d20 18 2, d10 4, d6 3")
    assert table.field("Played by the bot").splitlines() == [
        "• Novice shoots at Ann with the pistol (2 shots): lands (18 > 9, 2 ≤ 9). Ann takes 3 on the chest."
    ]


async def test_the_board_and_status_show_guns_modifiers_and_nerve(table):
    await table.do(*GUNS, "gm /npc add sheet:ganger flee:light", f"{START} 1")
    assert "Lasting dusk +2 for 1 turn on Van" in await table.do(
        "gm /gm modifier target:Van amount:2 reason:dusk turns:1"
    )
    assert "dusk +2 for 1 turn · Ares Predator, Uzi III" in table.board()
    assert "Van is up (dusk +2 for 1 turn, pool 7)" in as_read(table.public()[-1].content)
    await table.do("van /status")
    assert table.field("Lasting") == "dusk +2 for 1 turn" and "Uzi III: SMG, 6M, burst, laser" in table.field("Ranged")
    assert "flee light" in await table.do("van /status target:Ganger")
    assert "No more dusk on Van" in await table.do("gm /gm turn", any_dice=True) and "dusk" not in table.board()


async def test_add_npcs_arms_them_places_them_and_sets_their_nerve(table):
    await table.do(*SHADOWRUN, "gm [Add NPCs]", "gm <sheet:2 guard weapon:stun baton+SMG marks:Smart+They run+20 m>")
    assert "Guard 1 · stun baton · SMG · at 20 m" in table.field("Opponents")
    assert "defense smart, action smart, flee moderate" in await table.do("gm /status target:Guard 2")
    await table.do("gm [Add NPCs]")
    await table.refused("gm <sheet:guard weapon:club+knife>", "only one weapon")


@pytest.mark.parametrize(
    ("before", "does"), [((), "flees"), (("gm /gm condition target:Ganger condition:prone",), "gives up")]
)
async def test_an_npc_whose_nerve_fails_decides_the_fight(table, before, does):
    await table.do(*SHADOWRUN[:4], "gm /npc add sheet:ganger auto:True flee:light", START, *before)
    assert f"Ganger {does}" in await table.do("gm /gm damage target:Ganger amount:1", "van /next", any_dice=True)
    assert "The fight is decided: Players won" in table.said and table.pinged == []


async def test_a_decided_duel_names_its_winner_and_nobody_is_nagged(table):
    await table.do(*DUEL, *(f"gm /encounter set setting:{each} value:1h" for each in ("remind", "idle")))
    assert "The fight is decided: Bob won" in await table.do("gm /gm condition target:Ann condition:out")
    assert table.pinged == []
    await table.wait(3 * HOUR)
    assert not table.posts
    assert "nobody has won" in await table.do("gm /gm condition target:Bob condition:out")
    await table.refused("ann [Close encounter…]", "GM")
    await table.do("gm [Close encounter…]")
    assert (await table.export())["state"] == "fighting"
    await table.do("gm [Close encounter]")
    assert (await table.export())["state"] == "closed"


async def test_the_turn_card_warns_that_passing_goes_on_strangling(table):
    await table.do(*TWILIGHT, "ann /wield weapon:garrote", "gm [Start]", "ann /strangle target:Bob | d20 2")
    assert "Passing goes on strangling Bob" in await table.do("bob [Take it]", any_dice=True)
    assert "the fight is decided" in await table.do("ann [Act]")
    await table.do("ann [Smart: Let go]")
    assert await table.last_command() == "/release" and "strangling" not in table.public()[-1].content


async def test_only_when_serious_keeps_the_roll_and_stops_lesser_questions(table):
    await table.do(GUNS[0] + " karma:2", *GUNS[1:], START, "van /shoot target:Scum pool:0 | d6 1 2 2 2")
    assert "asked only when it is serious" in await table.do("van [Only when serious]")
    await table.do("van [Again] | d6 1 2 2 2", any_dice=True)
    assert not table.with_button("Keep") and (await table.fighter("Van"))["karma"] == 2


async def test_a_reroll_against_a_secret_npc_says_whether_it_helped_and_leads_a_gm_to_the_dice(table):
    await table.do(GUNS[0] + " karma:3", *GUNS[1:4], "gm /npc add sheet:guard secret:True ranged:heavy pistol", START)
    await table.do("van /next", "gm /shoot target:Van pool:0 | d6 5 1 1 1", "van [Take it] | d6 1 2 2 2 2")
    assert "in secret: no better" in await table.do("van [Karma] | d6 1 2 2 2 2")
    assert "2 2 2 2 1" not in await table.do("van [GM: show the dice]")
    assert "2 2 2 2 1" in await table.do("gm [GM: show the dice]") and table.result.ephemeral
    assert "5] 1 1 1" in table.said


@pytest.mark.parametrize("line", ["ann /wield weapon:Pistol", "gm /npc add sheet:novice weapon:SMG"])
async def test_a_gun_is_no_weapon_to_wield(table, line):
    await table.do(*TWILIGHT)
    await table.refused(line, "is a ranged weapon")


async def test_a_quick_fight_begins_with_a_shot(table):
    assert "assault rifle · stock" in await table.suggest("dee", "shoot", "with", "rifle")
    assert "name one in with:" in await table.do("dee /shoot target:veteran")
    await table.do("dee /shoot target:veteran with:shotgun", "dee [Twilight] | d20 19", any_dice=True)
    assert "dee shoots at Veteran with the shotgun" in table.said


async def test_suggestions_for_with_put_the_shooters_own_first_and_follow_the_typing(table):
    await table.do(*GUNS, START)
    assert (await table.suggest("van", "shoot", "with"))[0] == "Ares Predator · yours: heavy pistol, 9M"
    assert [each.split(" · ")[0] for each in await table.suggest("van", "shoot", "with", "ranger")] == [
        "Ranger Arms SM-3"
    ]


async def test_the_menu_marks_smart_plays_choice_and_one_tap_makes_it(table):
    await table.do(*BRAWL, "van [Act]")
    moves = table.result.response.components[0]["components"][0]["options"]
    [marked] = [each["label"] for each in moves if each["label"].endswith("★")]
    assert "★ is smart play's choice: " in table.said and "% to land" in table.said
    await table.do("van [Smart]")
    chosen = (await table.export())["entries"][-1]["text"]
    await table.do("gm /undo", "van /auto")
    assert chosen.split(".")[0] in (await table.export())["entries"][-1]["text"]
    assert marked.split()[0].lower() in (await table.export())["entries"][-3]["command"]


async def test_the_green_defense_is_the_one_that_smart_orders_make(table):
    table.unscripted_die = lambda sides: 3
    await table.do(*BRAWL, "van /strike target:Scum")
    [marked] = green(table.with_button("Take it")[0])
    assert marked.endswith("★") and "★ is smart play's choice: it leaves the attack" in table.said
    await table.do(f"scum [{marked}]", any_dice=True)
    tapped = table.field("Roll")
    await table.do("gm /undo", "gm /undo", "scum /orders defense:smart", "van /strike target:Scum", any_dice=True)
    assert "Scum (Unarmed" in tapped and table.field("Roll") == tapped


@pytest.mark.parametrize(("attacker", "target"), [("Stranger", "Guard"), ("Guard", "Stranger")])
async def test_no_defense_is_marked_where_a_secret_would_decide_it(table, attacker, target):
    await table.do(
        *BRAWL, "gm /npc add sheet:guard", "gm /npc add sheet:troll secret:True", "gm /orders defense:ask as:Opponents*"
    )
    await table.do(f"gm /gm turn target:{attacker}", f"gm /strike target:{target}")
    assert table.with_button("Take it") and "★" not in table.said
