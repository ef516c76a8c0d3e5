"""Shots (S36 to S38), nerve (S39) and shock (S41). Van has Firearms 4; Scum has Body 4, a pool of 5 and armor 4/2."""

import pytest

from rules.errors import Refusal
from rules.shadowrun import model as m
from rules.shadowrun.ranged import RANGED
from tests.support.bout import SCUM, shadowrun

MISS = "d6 1 1 1 2"


def alley(*before, van=None, scum=None, **others):
    armed = {"firearms": 4, "throwing": 3, "ranged": "heavy pistol; Hornet (SMG, 7M, recoil 2)"} | (van or {})
    setup = ("gm /encounter set setting:knockdown value:off", "gm /gm side target:Scum side:Them", *before)
    return shadowrun(*setup, van=armed, scum={"armor": "lined coat"} | (scum or {}), **others)


def tn(bout, purpose="shot"):
    return next(each for each in bout.all(m.Tested) if each.purpose == purpose).working.test.tn


@pytest.mark.parametrize(
    ("at", "options", "target_number"),
    [
        (5, "", 4),
        (6, "", 5),
        (40, "", 6),
        (41, "", 9),
        (61, "", 6),
        (0, "aimed:head modifier:-1", 7),
        (0, "with:Hornet burst:True", 5),
        (0, "with:Enfield AS-7 burst:True", 9),
        (50, "with:Colt Manhunter", 8),
        (51, "with:Colt Manhunter", 9),
        (0, "with:Colt Manhunter (smartlink)", 2),
    ],
)
def test_s36_the_target_number(at, options, target_number):
    bout = alley(*[f"gm /gm place target:Scum at:{at}"] * bool(at)).play(
        f"van /shoot target:Scum {options} | d6 1 1 1 1"
    )
    assert (tn(bout), bout.state.exchanges) == (target_number, ())


def test_s36_recoil_adds_up_in_an_action_and_so_do_moving_and_a_second_target():
    bout = alley(cat=SCUM, dice="6 2 1").play(
        f"van /shoot target:Scum with:Hornet burst:True | {MISS}", "van /move to:1"
    )
    assert tn(bout.play(f"van /shoot target:Cat with:Hornet burst:True | {MISS}")) == 4 + 4 + 1 + 2


def test_s36_a_thrown_weapon_has_its_own_skill_and_no_recoil():
    bout = alley("gm /gm place target:Scum at:7").play(f"van /shoot target:Scum | {MISS}")
    assert tn(bout.play("van /shoot target:Scum with:shuriken | d6 1 1 2")) == 5


def test_s36_the_unskilled_roll_quickness_and_the_pressed_shoot_worse():
    bout = alley(van={"firearms": None}, dice="1 6").play(
        "scum /kick target:Van", "van /defend defense:none | d6 1 1 2"
    )
    bout.refuses("van /shoot target:Scum pool:1", "unskilled")
    assert tn(bout.play("van /shoot target:Scum | d6 1 1 1 1 1 2")) == 4 + 4 + 2


def test_s36_refusals():
    bout = alley().refuses("van /shoot target:Scum burst:True", "cannot fire a burst")
    bout.refuses("van /shoot target:Scum with:none", "no ranged weapon").refuses(
        "van /shoot target:Scum with:h", "could be"
    )
    bout.play(f"van /shoot target:Scum with:Streetline Special | {MISS}")
    bout.refuses("van /shoot target:Scum with:Streetline Special", "once in an action")
    alley("gm /gm place target:Scum at:151").refuses("van /shoot target:Scum", "151 m away, and the Hornet reaches 150")


@pytest.mark.parametrize(
    ("faces", "damage"),
    [("1 1 1 2 5 5", {}), ("1 1 1 2 5 1", {"physical": 3}), ("5 5 5 1 1 1", {"physical": 1})],
    ids=["clean miss", "a tie is none", "Body lowers the level"],
)
def test_s37_a_dodge(faces, damage):
    bout = alley().play("van /shoot target:Scum | d6 4 1 1 2", f"scum /defend defense:dodge pool:2 | d6 {faces}")
    assert (bout["Scum"].damage, bout["Scum"].pool, bool(bout.all(m.CleanMiss))) == (damage, 3, not damage)


def test_s37_threat_dice_dodge_unasked_but_not_for_one_who_cannot_act():
    shot = "van /shoot target:Scum | d6 4 1 1 2, d6 1 1 1 2 5 5"
    assert alley(scum={"threat": 2}).play(shot)["Scum"].damage == {}
    assert alley(scum={"threat": 2}).play("gm /gm condition target:Scum condition:surprised", shot)["Scum"].damage


def test_s37_knockdown_is_against_half_the_power():
    bout = alley("gm /encounter set setting:knockdown value:on").play("van /shoot target:Scum | d6 4 1 1 2")
    bout.refuses("scum /defend defense:parry", "can be dodge or none")
    assert tn(bout.play("scum /defend defense:none | d6 1 1 1 2, d6 3 3 3 3"), "knockdown") == 4
    assert bout.conditions("Scum") == ["prone"]


def test_s37_karma_can_turn_a_miss_into_a_hit_that_asks_the_target():
    bout = alley(van={"karma": 1}, scum={"karma": 1}).play(f"van /shoot target:Scum | {MISS}")
    bout.play("van /karma | d6 4 1 1 1", "scum /defend defense:dodge pool:2 | d6 1 1 1 2 1 1")
    bout.play("scum /karma | d6 1 1 1 1 5 5")
    assert bout["Scum"].damage == {"physical": 3}  # rerolled dice make no clean miss
    assert [each.purpose for each in bout.all(m.Tested)] == ["shot", "resist"]
    kept = alley(van={"karma": 1}).play(f"van /shoot target:Scum | {MISS}", "van /karma keep:True")
    assert (kept.state.exchanges, kept["Scum"].damage) == ((), {})


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("ares predator", "Ares Predator"),
        ("Ares Predator (smartlink)", "Ares Predator (heavy pistol, 9M, smartlink)"),
        ("Bess (HK227, recoil 3)", "Bess (SMG, 7M, burst, laser, recoil 3)"),
        ("Star (shuriken, (STR+1)M)", "Star (shuriken, (STR+1)M)"),
    ],
)
def test_s38_a_weapon_reads_back_as_it_is_written(typed, written):
    assert str(RANGED.read(typed)) == written and RANGED.read(written) == RANGED.read(typed)


@pytest.mark.parametrize("typed", ["Bess (9M)", "Bess (SMG, 7M, 8M)", "Bess (SMG, silencer)", "Bess"])
def test_s38_a_weapon_that_is_not_clear_is_refused(typed):
    with pytest.raises(Refusal):
        RANGED.read(typed)


def test_s39_pain_resistance_hides_boxes_of_each_track():
    wounds = ("gm /gm damage target:Van amount:4", "gm /gm damage target:Van amount:2 track:physical")
    assert tn(alley(*wounds, van={"pain-resistance": 2}).play(f"van /shoot target:Scum | {MISS}")) == 5


@pytest.mark.parametrize(("rating", "order"), [(1, "light"), (2, "moderate"), (3, "serious"), (4, "never")])
def test_s39_a_professional_rating_is_the_nerve_of_an_npc_alone(rating, order):
    bout = alley("gm /npc add sheet:guard", van={"professional": rating}, dice="4 2 1").edit(
        "Guard", professional=rating
    )
    assert (bout["Guard"].flees_at, bout["Van"].flees_at) == (order, "never")


def test_s41_a_taser_meets_half_impact_and_only_a_longer_shock_replaces_one():
    def turns(bout, faces):
        bout.play(
            "van /shoot target:Scum with:taser modifier:-2 | d6 4 1 1 2", f"scum /defend defense:none | d6 {faces}"
        )
        return tn(bout, "resist"), [(each.reason, each.amount, each.turns) for each in bout["Scum"].modifiers]

    bout = alley(scum={"armor": "Suit (0/12)", "willpower": 5})
    assert turns(bout, "4 4 4 1, d6 4 1 1 1 1") == (4, [("shock", 2, 3)])
    assert turns(bout, "4 4 4 1, d6 4 4 4 1 1") == (4, [("shock", 2, 3)])


def test_s32_serious_is_six_boxes_or_a_full_track():
    def is_asked(*before):
        bout = alley("scum /orders karma:serious", *before, scum={"karma": 1}, dice="6 1")
        return bool(
            bout.play("van /shoot target:Scum | d6 4 1 1 2", "scum /defend defense:none | d6 1 1 1 2").state.exchanges
        )

    assert not is_asked("gm /gm damage target:Scum amount:6 track:physical")
    assert is_asked("gm /gm damage target:Scum amount:7 track:physical")


def test_s34_only_a_strike_or_a_kick_is_pulled():
    bout = alley(van={"unarmed-damage": "(STR)S"}).refuses("van /hold target:Scum option:pulled", "strike or a kick")
    bout.play("van /strike target:Scum option:pulled", "scum /defend defense:none | d6 4 1 1 1 2, d6 1 1 1 2")
    assert bout["Scum"].damage == {"stun": 3}


def test_one_who_cannot_act_spends_no_pool_on_a_check():
    bout = alley().play("gm /gm condition target:Scum condition:surprised")
    bout.refuses("scum /check what:Body pool:1", "surprised").play("scum /check what:Body | d6 1 1 1 2")
