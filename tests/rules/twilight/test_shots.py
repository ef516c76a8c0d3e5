"""Shots (T38, T39). Ann has STR 8 and Small Arms 4; Bob wears a flak jacket."""

import pytest

from rules.errors import Refusal
from rules.twilight import model as m
from rules.twilight.ranged import RANGED
from tests.support.bout import CAT, twilight


def farm(at=0, *before, ann=None):
    armed = {"small-arms": 4, "ranged": "pistol; AKM (range 50, 3d6, pen 2, recoil 4)"} | (ann or {})
    place = [f"gm /gm place target:Bob at:{at}"] * bool(at)
    return twilight(
        "gm /gm side target:Bob side:Them", *place, *before, ann=armed, bob={"armor": "flak jacket"}, cat=CAT
    )


def needs(bout):
    return bout.all(m.Checked)[0].working.task.needs


@pytest.mark.parametrize(
    ("at", "options", "highest"),
    [
        (12, "", 12),
        (13, "", 6),
        (25, "", 3),
        (49, "", 12),
        (0, "aimed:head", 6),
        (0, "modifier:-1", 16),
        (32, "with:throwing knife", 4),
        (33, "with:throwing knife", 2),
    ],
)
def test_t38_the_check(at, options, highest):
    assert needs(farm(at).play(f"ann /shoot target:Bob {options} | d20 17")) == highest


def test_t38_an_enemy_on_the_shooter_makes_it_harder_and_a_shot_is_no_unarmed_attack():
    bout = farm(ann={"initiative": 6}).play("ann /shoot target:Bob | d20 20", "ann /kick target:Bob | d20 14")
    bout.play("bob /kick target:Ann | d20 11", "cat /next")
    assert needs(bout.play("ann /shoot target:Bob | d20 20")) == 6


def test_t38_recoil_comes_off_the_asset_and_nobody_shoots_the_dead():
    bout = farm().play("ann /shoot target:Bob with:AKM shots:4 | d20 5 4 4, d10 1 1, d6 6 6 6 1 1 1")
    assert (needs(bout), bout.conditions("Bob"), len(bout.all(m.Checked))) == (4, ["dead"], 3)


@pytest.mark.parametrize(
    ("at", "weapon", "faces", "damage"),
    [(0, "AKM", ", d6 5", 7), (0, "pistol", "", 1), (101, "AKM", "", 3), (0, "throwing knife", ", d6 5", 3)],
)
def test_t39_armor_stops_whole_dice_of_a_bullet(at, weapon, faces, damage):
    bout = farm(at).play(f"ann /shoot target:Bob with:{weapon} | d20 1, d10 4{faces}")
    assert bout["Bob"].damage == {"chest": damage}


def test_t38_refusals():
    farm(201).refuses("ann /shoot target:Bob", "201 m away").refuses("ann /shoot target:Cat shots:6", "from 1 to 5")
    farm(65).refuses("ann /shoot target:Bob with:throwing knife", "reaches 64 m")
    farm().refuses("ann /shoot target:Bob with:throwing knife shots:2", "thrown once")


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("Luger (range 10, 1d6)", "Luger (range 10, 1d6, pen nil, recoil 3)"),
        ("Saw (3d6+1, Range 60m, recoil 0, pen 2)", "Saw (range 60, 3d6+1, pen 2, recoil 0)"),
        ("Hatchet (range 10, 1d6+STR/2, thrown)", "Hatchet (range 10, 1d6+STR/2, thrown)"),
    ],
)
def test_t39_a_weapon_reads_back_as_it_is_written(typed, written):
    assert str(RANGED.read(typed)) == written and RANGED.read(written) == RANGED.read(typed)


@pytest.mark.parametrize("figures", ["3d6", "range 9", "range 9, 1d6, 2d6", "range 9, 1d6*2", "range 9, range 8, 1d6"])
def test_t39_a_weapon_that_is_not_clear_is_refused(figures):
    with pytest.raises(Refusal):
        RANGED.read(f"Gun ({figures})")
