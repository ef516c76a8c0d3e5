"""Shadowrun's clauses at their limits. Van rolls 5 dice and Scum 3, and neither adds pool."""

import pytest

from rules.errors import Refusal
from rules.shadowrun import model as m
from tests.support.bout import SCUM, shadowrun

NO_KNOCKDOWN = "gm /encounter set setting:knockdown value:off"
TAKE = "scum /defend defense:none"
HOLD = ("van /hold target:Scum", f"{TAKE} | d6 4 1 1 1 1")


def rolled(bout):
    """Who made each test, with how many dice, and against what."""
    tests = (each for each in bout.all(m.Tested) if not each.recap)
    return [(bout.fight[each.fighter].name, each.working.test.dice, each.working.test.tn) for each in tests]


@pytest.mark.parametrize("key", ["body", "quickness", "strength", "intelligence", "willpower"])
def test_s1_no_attribute_may_be_missing(key):
    with pytest.raises(Refusal):
        shadowrun(van={key: None})


@pytest.mark.parametrize(("key", "lowest", "highest"), [("reach", 0, 2), ("karma", 0, 20), ("threat", 1, 20)])
def test_s1_s32_s33_ranges(key, lowest, highest):
    for value in (lowest, highest):
        assert shadowrun(van={key: value})["Van"].sheet.values()[key] == value
    for value in (lowest - 1, highest + 1):
        with pytest.raises(Refusal, match=f"not {value}"):
            shadowrun(van={key: value})


def test_s3_a_check_takes_a_modifier_and_rolls_the_trait_that_it_names():
    bout = shadowrun(scum={"style": "Judo", "style-rating": 6})
    assert rolled(bout.play("scum /check what:Body modifier:1 | d6 1 2 3 4")) == [("Scum", 4, 5)]
    assert rolled(bout.play("scum /check what:Unarmed | d6 1 2 3")) == [("Scum", 3, 4)]


def test_s3_a_gm_says_whose_check_it_is_where_wounds_would_count():
    bout = shadowrun("gm /npc add sheet:ganger count:2", "gm /gm damage target:Ganger 1 amount:1", dice="6 1 1 1")
    bout.refuses("gm /check what:Climb rating:3", "say whose it is")


def test_s4_an_unskilled_check_rolls_strength_at_4_more():
    assert rolled(shadowrun(van={"armed": None}).play("van /check what:Armed | d6 1 1 1 1 1 2")) == [("Van", 6, 8)]


def test_s4_an_implant_with_neither_skill_is_unskilled():
    bout = shadowrun(van={"weapon": "spurs", "unarmed": None})
    assert rolled(bout.play("van /attack target:Scum", f"{TAKE} | d6 1 1 1 1 1 2")) == [("Van", 6, 8)]


def test_s6_c12_a_second_action_waits_for_every_first():
    bout = shadowrun("gm /encounter set setting:turns value:free", dice="6 1").play("van /next")
    assert bout.up == ["Scum"]
    assert bout.play("scum /next").up == ["Van"]


def test_s8_a_wounded_fighter_stands_by_their_own_willpower():
    bout = shadowrun("gm /gm condition target:Van condition:prone", "gm /gm damage target:Van amount:1")
    assert rolled(bout.play("van /stand | d6 1 1 1 3")) == [("Van", 4, 3)]


def test_s12_a_defense_may_name_the_weapon():
    bout = shadowrun(scum={"weapon": "club", "armed": 2}).play("van /strike target:Scum")
    bout.play("scum /defend defense:parry maneuver:weapon | d6 1 1 1 1 4, d6 1 1")
    assert rolled(bout) == [("Van", 5, 5), ("Scum", 2, 2)]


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
def test_s19_boxes_add_up_on_their_own_track(track):
    bout = shadowrun().play(*[f"gm /gm damage target:Scum amount:1 track:{track}"] * 2)
    assert bout["Scum"].damage == {track: 2}
    assert rolled(bout.play("scum /check what:Body | d6 1 2 3 4")) == [("Scum", 4, 5)]


@pytest.mark.parametrize("track", ["stun", "physical"])
def test_s20_a_full_track_adds_no_more_than_3(track):
    bout = shadowrun().play(f"gm /gm damage target:Scum amount:10 track:{track}")
    assert rolled(bout.play("scum /check what:Body tn:2 | d6 1 2 3 4")) == [("Scum", 4, 5)]


def test_s21_the_victim_rolls_against_the_opponents_strength():
    bout = shadowrun().play("van /strike target:Scum", f"{TAKE} | d6 4 1 1 1 1, d6 1 1 1 2, d6 1 1 1 5")
    assert (rolled(bout)[-1], bout.conditions("Scum")) == (("Scum", 4, 6), ["prone"])


def test_s25_an_escape_takes_a_modifier_and_removes_nothing_without_a_net():
    bout = shadowrun().play(*HOLD, "van /next", "scum /escape modifier:1 | d6 1 1 5, d6 1 1 1 1 2")
    assert (rolled(bout)[0], bout.holds("Scum")) == (("Scum", 3, 6), [("Van", "hold", 1)])


@pytest.mark.parametrize(("pool", "left"), [(4, 2), (5, 2)])
def test_s26_half_of_the_pool_is_rounded_up(pool, left):
    assert shadowrun(van={"pool": pool}).play("van /orders reset:True", "van /strike target:Scum")["Van"].pool == left


def test_c16_a_counter_attack_keeps_the_hold_on_its_target():
    bout = shadowrun().play(*HOLD, "van /next", "scum /strike target:Van")
    assert bout.play("van /defend defense:counter | d6 1 1 2, d6 1 1 1 1 2").holds("Scum") == [("Van", "hold", 1)]


def test_c16_a_blow_does_not_end_the_holds_of_its_victim():
    bout = shadowrun(NO_KNOCKDOWN).play(*HOLD, "van /next", "scum /strike target:Van")
    bout.play("van /defend defense:none | d6 5 1 1, d6 1 1 1 1 2")
    assert (bout["Van"].damage, bout.holds("Scum")) == ({"stun": 3}, [("Van", "hold", 1)])


def test_c16_a_throw_ends_the_holds_of_the_thrown():
    bout = shadowrun(NO_KNOCKDOWN, rat=SCUM, dice="4 2 1").play(*HOLD, "van /next", "scum /next")
    bout.play("rat /throw target:Van pool:0", "van /defend defense:none | d6 4 1 1, d6 4 4 1 1 1, d6 1 1 1")
    assert (bout.conditions("Van"), bout.holds("Scum")) == (["prone"], [])


@pytest.mark.parametrize(("armor", "tn"), [("Cloak (0/0)", 6), ("Mail (1/4)", 2)])
def test_s30_armor_that_is_written_out(armor, tn):
    bout = shadowrun().play(f"gm /gm hit target:Scum damage:6M armor:{armor} | d6 1 1 1 2")
    assert rolled(bout) == [("Scum", 4, tn)]


@pytest.mark.parametrize(
    ("options", "tn"),
    [("", 6), ("ballistic:True", 4), ("successes:0", 4), ("successes:0 ballistic:False", 6)],
)
def test_s35_which_armor_a_hit_meets(options, tn):
    bout = shadowrun(scum={"armor": "armor jacket"}).play(f"gm /gm hit target:Scum damage:9M {options} | d6 1 1 1 2")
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


def test_c27_the_held_escape_before_anything_else():
    bout = shadowrun().play(*HOLD, "van /next", "scum /orders action:auto | d6 5 1 1, d6 1 1 1 1 2")
    assert (rolled(bout), bout.holds("Scum")) == ([("Scum", 3, 5), ("Van", 5, 3)], [])


def test_s31_a_friend_is_near_wherever_the_melee_is():
    bout = shadowrun("gm /gm side target:Scum side:Thugs", "gm /gm place target:* at:50", rat=SCUM, dice="4 2 1")
    bout.play("van /strike target:Scum", f"{TAKE} | d6 1 1 1 1 2", "van /next", "scum /next")
    assert rolled(bout.play("rat /strike target:Scum pool:0", f"{TAKE} | d6 1 1 2")) == [("Rat", 3, 3)]


def test_s32_the_roll_is_kept_once_an_edit_has_taken_the_karma_away():
    bout = shadowrun(van={"karma": 1}).play("van /strike target:Scum", f"{TAKE} | d6 1 1 1 1 2")
    assert len(bout.state.exchanges) == 1
    assert not bout.edit("Van", karma=0).state.exchanges


def test_s32_c20_a_correction_reaches_an_exchange_behind_a_question_of_karma():
    free = "gm /encounter set setting:turns value:free"
    bout = shadowrun(free, van={"karma": 1}, rat=SCUM, cur=SCUM, dice="4 2 1 1")
    bout.play("van /strike target:Scum", f"{TAKE} | d6 1 1 1 1 2", "rat /strike target:Cur")
    bout.play("gm /gm condition target:Rat condition:unconscious")
    assert [bout.fight[each.attacker].name for each in bout.state.exchanges] == ["Van"]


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
