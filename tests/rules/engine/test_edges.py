"""The common clauses at their limits."""

import pytest

from rules import events as e
from tests.support.bout import ANN, BOB, CAT, Bout, shadowrun, twilight

FREE = "gm /encounter set setting:turns value:free"
STRIKE = "ann /strike target:Bob | d20 2"


def changes(bout):
    return [(each.condition, each.gained) for each in bout.all(e.ConditionChanged)]


def test_c4_the_fiftieth_fighter_may_be_a_player():
    bout = twilight("gm /npc add sheet:novice count:47").play("cat /join name:Cat")
    assert len(bout.refuses("dan /join name:Dan", "at most 50").names) == 50


def test_c5_a_gms_check_with_a_rating_is_for_the_npc_who_is_up():
    bout = twilight("gm /npc add sheet:novice, veteran").play("ann /next", "gm /check what:Climb rating:9 | d20 1")
    assert [bout.fight[each.fighter].name for each in bout.all(e.Attempted)] == ["Veteran"]


def test_c5_a_check_with_a_rating_may_be_made_for_another():
    bout = twilight().play("gm /check what:Climb rating:9 as:Bob | d20 1")
    assert [bout.fight[each.fighter].name for each in bout.all(e.Attempted)] == ["Bob"]


@pytest.mark.parametrize("options", ["as:Bob", "as:Bob target:Ann"])
def test_c5_a_gm_throws_for_a_player(options):
    bout = twilight().play(STRIKE, f"gm /throw {options} | d20 5 5 7, d10 4")
    assert bout.conditions("Ann") == ["prone"]


def test_c5_nobody_throws_for_one_who_is_not_attacked():
    twilight(cat=CAT).play(STRIKE).refuses("gm /throw as:Cat target:Ann", "no longer waiting")


def test_c7_a_throw_at_one_who_made_no_attack_is_refused():
    twilight().refuses("bob /throw target:Ann", "made none").play(STRIKE).refuses("ann /throw target:Bob", "made none")


def test_c5_of_a_players_two_fighters_the_one_who_is_up_leaves():
    assert twilight("ann /join sheet:elite name:Eve").play("ann /leave").names == ["Ann", "Bob"]


def test_c11_a_bystander_may_leave_while_an_exchange_waits():
    assert twilight(cat=CAT).play(STRIKE, "cat /leave").names == ["Ann", "Bob"]


def test_c14_an_npc_may_arrive_surprised_and_a_gm_may_lift_that():
    bout = twilight("gm /npc add sheet:novice surprised:True")
    assert bout.conditions("Novice") == ["surprised"]
    assert changes(bout.play("gm /gm condition target:Novice condition:surprised remove:True")) == [
        ("surprised", False)
    ]


def test_c12_an_exchange_holds_up_only_those_in_it():
    others = {"cat": CAT, "dan": CAT, "eve": CAT}
    bout = twilight(FREE, **others).play(STRIKE, "cat /strike target:Dan | d20 2")
    bout.refuses("dan /next", "Dan must first answer").refuses("eve /strike target:Dan", "Dan must first answer")
    bout.play("dan /defend defense:none | d6 4", "eve /strike target:Dan | d20 13")
    assert len(bout.state.exchanges) == 1


def test_c17_in_ordered_turns_it_holds_up_everybody():
    twilight(cat=CAT).play(STRIKE).refuses("cat /next", "Bob must first answer")


@pytest.mark.parametrize("option", ["maneuver:kick", "part:legs", "pool:1"])
def test_c17_taking_the_blow_takes_no_option(option):
    shadowrun().play("van /strike target:Scum").refuses(f"scum /defend defense:none {option}", "Taking the blow")


def test_c17_the_turn_waits_for_its_last_exchange():
    bout = twilight().play("ann /next", "bob /dive target:Ann")
    assert bout.state.turn == 1
    assert bout.play("ann /defend defense:avoid | d20 1").state.turn == 2


@pytest.mark.parametrize(
    ("lines", "how"),
    [
        ((STRIKE, "bob /defend defense:none | d6 4"), "chosen"),
        (("bob /orders defense:none", f"{STRIKE}, d6 4"), "orders"),
        (("gm /gm condition target:Bob condition:surprised", "ann /strike target:Bob | d6 4"), "forced"),
        ((STRIKE, "gm /gm condition target:Bob condition:surprised | d6 4"), "forced"),
    ],
)
def test_c17_c18_c20_how_a_blow_came_to_be_taken(lines, how):
    assert [each.how for each in twilight().play(*lines).all(e.Answered)] == [how]


def test_c15_the_dead_take_no_other_condition():
    bout = twilight().play("gm /gm condition target:Bob condition:dead")
    bout.refuses("gm /gm condition target:Bob condition:surprised", "Bob is dead")


def test_c15_healing_lifts_what_it_no_longer_implies():
    bout = twilight().play("gm /gm damage target:Bob amount:68 location:chest")
    assert changes(bout.play("gm /gm heal target:Bob amount:1")) == []
    assert changes(bout.play("gm /gm heal target:Bob amount:1")) == [("dying", False)]
    assert changes(bout.play("gm /gm heal target:Bob amount:1")) == []


def test_c15_healing_revives_and_wakes_the_unhurt():
    for condition in ("dead", "unconscious"):
        bout = twilight().play(f"gm /gm condition target:Bob condition:{condition}", "gm /gm heal target:Bob")
        assert (bout.conditions("Bob"), changes(bout)[0]) == (["prone"], (condition, False))


def test_c20_a_correction_reaches_an_exchange_behind_one_that_still_waits():
    bout = twilight(FREE, cat=CAT, dan=CAT).play(STRIKE, "cat /strike target:Dan | d20 2")
    bout.play("gm /gm condition target:Cat condition:unconscious")
    assert [bout.fight[each.attacker].name for each in bout.state.exchanges] == ["Ann"]


def test_c21_everybody_starts_at_0_unless_told_otherwise():
    bout = twilight("gm /npc add sheet:novice", "cat /join name:Cat at:7")
    assert [bout[name].at for name in ("Ann", "Novice", "Cat")] == [0, 0, 7]


def test_c21_moving_toward_stops_at_1_m():
    bout = Bout("twilight", ann=ANN, bob=BOB).play("bob /move to:2", "ann /move toward:Bob")
    assert bout.refuses("ann /move toward:Bob", "already next to")["Ann"].at == 1


def test_c22_one_who_left_dead_comes_back_dead():
    bout = twilight().play("gm /gm condition target:Bob condition:dead", "gm /npc remove target:Bob", "bob /join")
    assert (bout.conditions("Bob"), bout.all(e.WoundsTakenUp)) == (["dead"], [])


@pytest.mark.parametrize(
    ("before", "conditions"),
    [
        (("damage target:Bob amount:3 location:head",), []),
        (("damage target:Bob amount:3 location:head", "condition target:Bob condition:prone"), ["prone"]),
        (("damage target:Bob amount:11 location:head",), []),
        (("condition target:Bob condition:dead",), []),
    ],
)
def test_c22_joining_fresh_heals_in_the_open_and_lifts_only_what_the_wounds_brought(before, conditions):
    bout = Bout("twilight", ann=ANN, bob=BOB).play(*(f"gm /gm {each}" for each in before), "bob /join fresh:True")
    assert (bout["Bob"].damage, bout.conditions("Bob"), len(bout.all(e.Healed))) == ({}, conditions, 1)


def test_c27_the_quarry_is_the_nearest_wherever_they_stand():
    bout = twilight("gm /npc add sheet:elite at:50", "ann /move to:48", "bob /move to:51")
    assert [bout.fight[each.other].name for each in bout.play("gm /auto | d20 16").all(e.Declared)] == ["Bob"]


def test_c27_a_side_mate_who_cannot_act_has_no_claim_on_a_quarry():
    bout = twilight("gm /npc add sheet:elite, veteran").play("gm /strike target:Ann | d20 16")
    bout.play("gm /gm condition target:Elite condition:out", "ann /next", "gm /auto | d20 14")
    assert [bout.fight[each.other].name for each in bout.all(e.Declared)] == ["Ann"]


def test_c28_with_free_turns_an_exchange_of_others_holds_up_no_orders():
    slow = {"initiative": 1, "agl": 1}
    bout = twilight(FREE, "gm /npc add sheet:novice at:9", "cat /move to:9", bob=slow, cat=CAT | slow).play(STRIKE)
    bout.play("gm /orders action:strike as:Novice | d20 10")
    assert [bout.fight[each.other].name for each in bout.all(e.Declared)] == ["Cat"]


def test_c27_only_side_mates_count_in_sharing_out_quarries():
    npcs = ("gm /npc add sheet:novice name:Red side:Reds", "gm /npc add sheet:novice name:Blue side:Blues")
    bout = twilight(*npcs).play("ann /next", "bob /next", "gm /strike target:Ann as:Red | d20 10")
    bout.play("gm /auto as:Blue | d20 10")
    assert [bout.fight[each.other].name for each in bout.all(e.Declared)] == ["Ann"]
