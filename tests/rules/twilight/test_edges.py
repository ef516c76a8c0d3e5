"""Twilight's clauses at their limits. Ann has STR 8, AGL 7, CON 6 and UCD 4; Bob has 6, 5, 5 and 2."""

import pytest

from rules.errors import Refusal
from rules.events import Verdict
from rules.twilight.model import Checked
from tests.support.bout import CAT, Bout, twilight

TAKE = "bob /defend defense:none"
TAKES_ALL = "bob /orders defense:none"
SURPRISE_BOB = "gm /gm condition target:Bob condition:surprised"
NEXT_TURN = "gm /gm turn"


def checks(bout):
    return [(bout.fight[each.fighter].name, each.working.task.target) for each in bout.all(Checked) if not each.recap]


@pytest.mark.parametrize("key", ["str", "agl", "con", "initiative"])
def test_t1_no_attribute_may_be_missing(key):
    with pytest.raises(Refusal):
        twilight(ann={key: None})


def test_t1_an_untrained_skill_adds_nothing():
    bout = twilight(ann={"armed": None, "unarmed": None})
    assert checks(bout.play("ann /check what:Armed difficulty:Average | d20 1")) == [("Ann", 8)]
    assert checks(bout.play("ann /check what:Unarmed difficulty:Average | d20 1")) == [("Ann", 8)]


def test_t3_the_untrained_do_1_however_strong():
    bout = twilight(SURPRISE_BOB, ann={"str": 20, "unarmed": None}).play("ann /strike target:Bob aimed:chest")
    assert bout["Bob"].damage == {"chest": 1}


@pytest.mark.parametrize(
    ("options", "target"),
    [("what:STR modifier:1", 4), ("what:Climb rating:9", 9), ("what:Climb rating:9 modifier:-1", 18)],
)
def test_t5_a_modifier_shifts_a_check(options, target):
    assert checks(twilight().play(f"ann /check {options} | d20 1")) == [("Ann", target)]


@pytest.mark.parametrize(
    ("lines", "target"),
    [
        (("ann /grapple target:Bob | d20 1", TAKE, "bob /escape modifier:1 | d20 1"), 5),
        (("ann /dive target:Bob", "bob /defend defense:avoid modifier:1 | d20 1"), 5),
        (("ann /strike target:Bob | d20 1", "bob /defend defense:block modifier:-1 | d20 1"), 10),
    ],
)
def test_t5_a_modifier_shifts_an_escape_and_a_defense(lines, target):
    assert checks(twilight(cat=CAT).play(*lines)) == [("Bob", target)]


@pytest.mark.parametrize("step", ["ann /next", "ann /move to:-5"])
def test_t10_three_meters_is_contact(step):
    bout = twilight("bob /move to:3", bob={"weapon": "spear"}).play(step, NEXT_TURN, "ann /move to:2")
    assert checks(bout.play("ann /strike target:Bob | d20 14")) == [("Ann", 13)]


def test_t10_contact_goes_by_the_distance_between_the_two():
    near = twilight("ann /move to:101", "bob /move to:100", bob={"weapon": "spear"})
    near.play("ann /move to:110", NEXT_TURN, "ann /move to:99")
    assert checks(near.play("ann /strike target:Bob | d20 14")) == [("Ann", 13)]
    far = twilight("ann /move to:-5", "bob /move to:5", bob={"weapon": "spear"})
    far.play("ann /move to:-10", NEXT_TURN, "ann /move to:4").refuses("ann /strike target:Bob", "first turn of contact")


def test_t10_a_long_weapon_does_not_protect_the_controlled():
    bout = twilight(TAKES_ALL, ann={"ucd": 7}, cat=CAT).play("ann /grapple target:Bob | d20 1")
    bout.edit("Bob", weapon="spear").play("bob /next")
    assert checks(bout.play("cat /strike target:Bob | d20 13")) == [("Cat", 12)]


def test_t13_a_kick_floors_nobody():
    bout = twilight(TAKES_ALL).play("ann /kick target:Bob | d20 2, d6 1")
    assert (bout["Bob"].damage, bout.conditions("Bob")) == ({"abdomen": 6}, [])


def test_t16_t17_each_check_of_a_throw_is_its_makers():
    bout = twilight(cat=CAT).play("ann /strike target:Bob | d20 1", "bob /throw | d20 5 5 7, d10 4")
    assert checks(bout) == [("Bob", 5), ("Bob", 5), ("Ann", 7)]


@pytest.mark.parametrize(
    ("attack", "defense", "landed", "backfired"),
    [
        ("strike target:Bob | d20 2", "none | d6 4", True, False),
        ("strike target:Bob | d20 2", "block | d20 5", False, False),
        ("strike target:Bob | d20 2", "throw | d20 5 5 7, d10 4", False, True),
        ("grapple target:Bob | d20 2", "none", True, False),
        ("strangle target:Bob | d20 2", "none", True, False),
        ("leapkick target:Bob | d20 7", "none | d10 4", True, False),
        ("leapkick target:Bob | d20 7", "avoid | d20 5", False, False),
        ("leapkick target:Bob | d20 8", "none | d10 4 4", True, True),
        ("leapkick target:Bob | d20 8", "avoid | d20 5, d10 4", False, True),
        ("dive target:Bob", "none | d6 2, d10 4", True, False),
        ("dive target:Bob", "none | d6 1", False, True),
        ("dive target:Bob", "avoid | d20 10", False, True),
    ],
)
def test_t15_to_t24_whether_an_attack_lands_or_backfires(attack, defense, landed, backfired):
    bout = twilight(bob={"str": 8, "unarmed": 2}, cat=CAT).play(f"ann /{attack}", f"bob /defend defense:{defense}")
    assert [(each.landed, each.backfired) for each in bout.all(Verdict)] == [(landed, backfired)]


@pytest.mark.parametrize(("hits", "conditions"), [(9, ["controlled"]), (8, [])])
def test_t21_control_outlasts_an_escape_that_leaves_more_hits_than_str(hits, conditions):
    bout = twilight(TAKES_ALL, ann={"ucd": hits}).play("ann /grapple target:Bob | d20 1", "bob /escape | d20 1")
    assert (bout.holds("Bob"), bout.conditions("Bob")) == ([("Ann", "grapple", hits - 2)], conditions)


def test_t22_a_hold_lasts_within_2_m_wherever_the_two_stand():
    bout = twilight(TAKES_ALL, "gm /gm place target:* at:50").play("ann /grapple target:Bob | d20 1", "bob /move to:52")
    assert bout.holds("Bob") == [("Ann", "grapple", 4)]


def test_t22_the_controlled_cannot_stand_up():
    bout = twilight(TAKES_ALL, "gm /gm condition target:Bob condition:prone", ann={"ucd": 7})
    bout.play("ann /grapple target:Bob | d20 1").refuses("bob /stand", "Bob is controlled")


@pytest.mark.parametrize(("move", "hits"), [("strangle", 8), ("grapple", 4)])
def test_t24_a_garrote_doubles_only_a_strangle(move, hits):
    bout = twilight(TAKES_ALL, ann={"weapon": "garrote"}, bob={"str": 12}).play(f"ann /{move} target:Bob | d20 1")
    assert bout.holds("Bob") == [("Ann", move, hits)]


def test_t25_a_weapon_hits_the_surprised_with_no_check():
    bout = twilight(SURPRISE_BOB, ann={"weapon": "knife"}).play("ann /attack target:Bob aimed:chest | d6 5")
    assert bout["Bob"].damage == {"chest": 5}


def test_t25_t26_a_poor_weapon_leaves_an_asset_of_1_and_never_heals():
    bout = twilight(ann={"weapon": "Twig (short, -20, 1d6-3)"}).play("ann /attack target:Bob | d20 1, d10 4, d6 1")
    assert (checks(bout), bout["Bob"].damage) == ([("Ann", 1)], {})


def test_t29_halved_strength_and_ucd_stay_at_1():
    bout = twilight(SURPRISE_BOB, "gm /gm damage target:Ann amount:22 location:chest", ann={"str": 1, "ucd": 1})
    bout.play("gm /npc add sheet:novice", "gm /gm turn target:Ann")
    assert checks(bout.play("ann /check what:STR | d20 1")) == [("Ann", 1)]
    assert bout.play("ann /strike target:Bob aimed:chest")["Bob"].damage == {"chest": 1}


def test_t30_each_fighter_makes_their_own_check():
    bout = twilight("gm /gm damage target:Ann amount:43 location:chest")
    bout.play("gm /gm condition target:Bob condition:unconscious", f"{NEXT_TURN} | d20 1 1")
    assert checks(bout) == [("Ann", 6), ("Bob", 2)]


def test_t30_the_dead_do_not_keep_later_fighters_from_their_checks():
    bout = twilight("gm /gm condition target:Bob condition:unconscious", cat=CAT)
    assert checks(bout.play("gm /gm condition target:Ann condition:dead", f"{NEXT_TURN} | d20 1")) == [("Bob", 2)]


def test_t28_a_blow_from_outside_rolls_its_location_and_may_meet_other_armor():
    bout = twilight().play("gm /gm hit target:Bob damage:1d6 armor:flak jacket | d10 4, d6 5")
    assert bout["Bob"].damage == {"chest": 3}


def test_t31_t37_a_blow_that_armor_stops_neither_floors_nor_stuns():
    settings = [f"gm /encounter set setting:{name} value:on" for name in ("knockdown", "stun")]
    bout = twilight(*settings, bob={"armor": "steel helmet"}).play("gm /gm hit target:Bob damage:2 location:head")
    assert (bout["Bob"].damage, bout.conditions("Bob")) == ({}, [])


def test_t32_a_graded_npcs_locations_fill_one_track():
    bout = twilight("gm /npc add sheet:novice").play("gm /gm damage target:Novice amount:39 location:chest")
    assert "dying" in bout.play("gm /gm damage target:Novice amount:1 location:abdomen").conditions("Novice")


def test_t32_an_npc_made_from_a_character_has_the_usual_capacities():
    bout = Bout("twilight", gm=CAT).play(
        "gm /npc add sheet:Gm name:Dan", "gm /gm damage target:Dan amount:15 location:head"
    )
    assert "unconscious" in bout.conditions("Dan")


def test_t32_a_player_who_joins_as_a_grade_has_the_usual_capacities():
    bout = twilight("dan /join sheet:novice name:Dan").play("gm /gm damage target:Dan amount:13 location:head")
    assert "unconscious" in bout.conditions("Dan")


@pytest.mark.parametrize(
    ("weapon", "reach", "target", "damage"),
    [
        ("bottle", 2, 12, 2),
        ("knife", 2, 14, 5),
        ("hatchet", 2, 12, 9),
        ("club", 2, 11, 9),
        ("rifle butt", 2, 11, 9),
        ("bayonet", 3, 13, 9),
        ("machete", 3, 13, 9),
        ("spear", 3, 12, 9),
        ("axe", 3, 10, 13),
        ("Pike (long, +3, 1d6+1)", 3, 15, 6),
        ("Brick (short, -3, 1d6+STR)", 2, 9, 13),
    ],
)
def test_t35_each_weapon_in_use(weapon, reach, target, damage):
    bout = twilight(f"ann /wield weapon:{weapon}", f"bob /move to:{reach + 1}")
    bout.refuses("ann /attack target:Bob", f"{reach + 1} m")
    bout.play("ann /move to:1", "ann /attack target:Bob | d20 1, d10 4, d6 5")
    assert (checks(bout), bout["Bob"].damage) == ([("Ann", target)], {"chest": damage})


@pytest.mark.parametrize(
    ("armor", "head", "chest", "abdomen"),
    [
        ("flak jacket", 5, 3, 3),
        ("Kevlar vest", 5, 3, 3),
        ("steel helmet", 3, 5, 5),
        ("Kevlar helmet", 3, 5, 5),
        ("Plate (2: chest)", 5, 1, 5),
    ],
)
def test_t36_each_armor_in_use(armor, head, chest, abdomen):
    bout, damage = twilight(bob={"armor": armor}), {"head": head, "chest": chest, "abdomen": abdomen}
    assert bout.play(*(f"gm /gm hit target:Bob damage:5 location:{each}" for each in damage))["Bob"].damage == damage
