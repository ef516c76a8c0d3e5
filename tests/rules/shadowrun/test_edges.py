"""Shadowrun's clauses at their limits. Van rolls 5 dice and Scum 3, and neither adds pool."""

import pytest

from rules.shadowrun import model as m
from tests.support.bout import SCUM, shadowrun

NO_KNOCKDOWN = "gm /encounter set setting:knockdown value:off"
TAKE = "scum /defend defense:none"
HOLD = ("van /hold target:Scum", f"{TAKE} | d6 4 1 1 1 1")


def rolled(bout):
    """Who made each test, with how many dice, and against what."""
    tests = (each for each in bout.all(m.Tested) if not each.recap)
    return [(bout.fight[each.fighter].name, each.working.test.dice, each.working.test.tn) for each in tests]


def test_s3_a_check_takes_a_modifier_and_rolls_the_trait_that_it_names():
    bout = shadowrun(scum={"style": "Judo", "style-rating": 6})
    assert rolled(bout.play("scum /check what:Body modifier:1 | d6 1 2 3 4")) == [("Scum", 4, 5)]
    assert rolled(bout.play("scum /check what:Unarmed | d6 1 2 3")) == [("Scum", 3, 4)]


def test_s6_c12_a_second_action_waits_for_every_first():
    bout = shadowrun("gm /encounter set setting:turns value:free", dice="6 1").play("van /next")
    assert bout.up == ["Scum"]
    assert bout.play("scum /next").up == ["Van"]


def test_s14_a_defenders_pool_is_rolled_and_spent():
    bout = shadowrun().play("van /strike target:Scum", "scum /defend defense:parry pool:2 | d6 1 1 1 1 2, d6 1 1 1 1 3")
    assert (rolled(bout), bout["Scum"].pool) == ([("Van", 5, 4), ("Scum", 5, 3)], 3)


def test_s14_pool_is_spent_on_an_escape_a_hit_and_an_act():
    bout = shadowrun().play(*HOLD, "van /next", "scum /escape pool:1 | d6 1 1 1 2, d6 1 1 1 1 2")
    assert (rolled(bout), bout["Scum"].pool) == ([("Scum", 4, 5), ("Van", 5, 3)], 4)
    bout.play("gm /gm hit target:Scum damage:4L pool:2 | d6 1 1 1 1 4 4")
    assert (bout["Scum"].damage, bout["Scum"].pool) == ({}, 2)
    assert shadowrun().play("van /act what:Shouts simple:True pool:3")["Van"].pool == 4


def test_s15_a_prone_opponent_is_2_easier():
    bout = shadowrun("gm /gm condition target:Scum condition:prone")
    assert rolled(bout.play("van /strike target:Scum modifier:2", f"{TAKE} | d6 1 1 1 1 3")) == [("Van", 5, 4)]


@pytest.mark.parametrize(
    ("dice", "winner", "net"),
    [("4 1 1 1 1, d6 3 1 1, d6 1 1 1 2", "Van", 0), ("4 1 1 1 1, d6 3 3 3", "Scum", 2)],
)
def test_s16_the_winner_is_named_with_the_net(dice, winner, net):
    bout = shadowrun(NO_KNOCKDOWN).play("van /strike target:Scum", f"scum /defend defense:parry | d6 {dice}")
    assert [(bout.fight[each.fighter].name, each.working) for each in bout.all(m.Compared)] == [(winner, net)]


@pytest.mark.parametrize("track", ["stun", "physical"])
def test_s20_a_full_track_adds_no_more_than_3(track):
    bout = shadowrun().play(f"gm /gm damage target:Scum amount:10 track:{track}")
    assert rolled(bout.play("scum /check what:Body tn:2 | d6 1 2 3 4")) == [("Scum", 4, 5)]


def test_c16_a_counter_attack_keeps_the_hold_on_its_target():
    bout = shadowrun().play(*HOLD, "van /next", "scum /strike target:Van")
    assert bout.play("van /defend defense:counter | d6 1 1 2, d6 1 1 1 1 2").holds("Scum") == [("Van", "hold", 1)]


def test_c16_a_throw_ends_the_holds_of_the_thrown():
    bout = shadowrun(NO_KNOCKDOWN, rat=SCUM, dice="4 2 1").play(*HOLD, "van /next", "scum /next")
    bout.play("rat /throw target:Van pool:0", "van /defend defense:none | d6 4 1 1, d6 4 4 1 1 1, d6 1 1 1")
    assert (bout.conditions("Van"), bout.holds("Scum")) == (["prone"], [])


@pytest.mark.parametrize(("armor", "tn"), [("Cloak (0/0)", 6), ("Mail (1/4)", 2)])
def test_s30_armor_that_is_written_out(armor, tn):
    bout = shadowrun().play(f"gm /gm hit target:Scum damage:6M armor:{armor} | d6 1 1 1 2")
    assert rolled(bout) == [("Scum", 4, tn)]


def test_s29_a_weapon_that_is_written_out_may_meet_half_impact():
    bout = shadowrun(NO_KNOCKDOWN, van={"weapon": "Wire (reach 0, 6M, half impact)"}, scum={"armor": "real leather"})
    assert rolled(bout.play("van /attack target:Scum", f"{TAKE} | d6 4 1 1 1, d6 1 1 1 2"))[1] == ("Scum", 4, 5)


def test_s5_a_style_that_is_written_out_changes_only_what_it_names():
    bout = shadowrun(van={"style": "Sumo (hold +2)"})
    assert rolled(bout.play("van /strike target:Scum", f"{TAKE} | d6 1 1 1 1 2")) == [("Van", 5, 4)]
    assert rolled(bout.play("van /hold target:Scum", f"{TAKE} | d6 1 1 1 1 1 1 2")) == [("Van", 7, 4)]


@pytest.mark.parametrize(("style", "move"), [("Karate", "strike"), ("Tae Kwon Do", "strike"), ("Savate", "kick")])
def test_c27_a_kick_comes_first_only_with_more_style_dice(style, move):
    bout = shadowrun(van={"style": style}).play("van /orders action:auto")
    assert bout.state.exchanges[0].move == move


def test_s32_from_one_point_to_the_last_can_be_written_off():
    assert shadowrun(van={"karma": 3}).play("van /karma spend:1", "van /karma spend:2")["Van"].karma == 0


def test_s32_s16_a_throw_that_is_kept_needs_a_counter_attack_as_before():
    bout = shadowrun("gm /encounter set setting:throw value:counter", van={"karma": 1})
    bout.play("van /throw target:Scum", f"{TAKE} | d6 4 4 1 1 1", "van /karma keep:True")
    assert (bout.state.exchanges, bout.conditions("Scum")) == ((), [])


def test_s32_nobody_is_asked_about_karma_when_no_damage_is_left():
    bout = shadowrun(scum={"karma": 3, "body": 6}).play("van /strike target:Scum")
    bout.play("scum /defend defense:none | d6 4 1 1 1 1, d6 6 6 6 6 1 2")
    assert (bout.state.exchanges, bout["Scum"].damage) == ((), {})


def test_s32_nor_again_once_a_reroll_has_left_none():
    bout = shadowrun(scum={"karma": 3, "body": 6}).play("van /strike target:Scum")
    bout.play("scum /defend defense:none | d6 4 1 1 1 1, d6 6 6 6 1 1 2", "scum /karma | d6 6 1 2")
    assert (bout.state.exchanges, bout["Scum"].damage, bout["Scum"].karma) == ((), {}, 2)
