"""The common clauses at their limits."""

import pytest

from rules import events as e
from tests.support.bout import ANN, BOB, CAT, Bout, twilight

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


@pytest.mark.parametrize("options", ["as:Bob", "as:Bob target:Ann"])
def test_c5_a_gm_throws_for_a_player(options):
    bout = twilight().play(STRIKE, f"gm /throw {options} | d20 5 5 7, d10 4")
    assert bout.conditions("Ann") == ["prone"]


def test_c5_nobody_throws_for_one_who_is_not_attacked():
    twilight(cat=CAT).play(STRIKE).refuses("gm /throw as:Cat target:Ann", "no longer waiting")


def test_c12_an_exchange_holds_up_only_those_in_it():
    others = {"cat": CAT, "dan": CAT, "eve": CAT}
    bout = twilight(FREE, **others).play(STRIKE, "cat /strike target:Dan | d20 2")
    bout.refuses("dan /next", "Dan must first answer").refuses("eve /strike target:Dan", "Dan must first answer")
    bout.play("dan /defend defense:none | d6 4", "eve /strike target:Dan | d20 13")
    assert len(bout.state.exchanges) == 1


def test_c17_in_ordered_turns_it_holds_up_everybody():
    twilight(cat=CAT).play(STRIKE).refuses("cat /next", "Bob must first answer")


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


def test_c21_an_npc_starts_at_0_and_nobody_moves_toward_a_neighbor():
    bout = twilight("gm /npc add sheet:novice", "bob /move to:1").refuses("ann /move toward:Bob", "already next to")
    assert bout["Novice"].at == 0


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


def test_c27_only_side_mates_count_in_sharing_out_quarries():
    npcs = ("gm /npc add sheet:novice name:Red side:Reds", "gm /npc add sheet:novice name:Blue side:Blues")
    bout = twilight(*npcs).play("ann /next", "bob /next", "gm /strike target:Ann as:Red | d20 10")
    bout.play("gm /auto as:Blue | d20 10")
    assert [bout.fight[each.other].name for each in bout.all(e.Declared)] == ["Ann"]
