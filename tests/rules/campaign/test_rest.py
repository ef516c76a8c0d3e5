"""C37, T40 and S40."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import commands as c
from rules.campaign.rest import rest
from rules.campaign.time_span import DAY, HOUR, YEAR, as_typed, read_minutes
from rules.campaign.wounds import after_encounter, as_fighter, heal_character
from rules.characters import Character, HealingStep
from rules.dice import RecordedDice
from rules.errors import Refusal
from rules.frozen import replace
from rules.model import CameWith
from tests.support.bout import ANN, VAN


def ann(**damage):
    return Character("twilight", "Ann", ANN, damage=damage)


def van(sheet=None, **damage):
    return Character("shadowrun", "Van", VAN | (sheet or {}), damage=damage)


def rested(character, time, faces=""):
    """It has to draw exactly these faces."""
    left = [int(each) for each in faces if each != " "]
    after, _, _ = rest(character, read_minutes(time), RecordedDice(lambda sides: left.pop(0)))
    assert not left
    return after


@pytest.mark.parametrize(
    ("chest", "time", "left"),
    [
        (84, "3d 23h 59m", 84),
        (84, "4d", 42),
        (43, "4d", 42),
        (43, "7d", 21),
        (43, "7d 23h", 21),
        (43, "8d", 0),
        (42, "3d", 21),
        (22, "2d", 22),
        (22, "3d", 21),
        (21, "1d", 0),
        (1, "23h", 1),
    ],
)
def test_a_twilight_wound_heals_a_level_at_a_time(chest, time, left):
    assert rested(ann(chest=chest), time).damage.get("chest", 0) == left


def test_each_location_heals_by_itself():
    assert rested(ann(head=13, chest=25, abdomen=3), "4d").damage == {"head": 12}


def test_a_grade_on_a_players_sheet_leaves_the_usual_capacities():
    graded = replace(ann(chest=42, abdomen=28), values=ANN | {"grade": "veteran"})
    assert rested(graded, "3d").damage == {"chest": 21, "abdomen": 14}


def test_a_new_sheet_keeps_the_time_spent_unless_the_wound_is_now_of_another_level():
    begun = rested(ann(chest=25), "2d")
    assert rested(replace(begun, values=ANN | {"str": 7}), "1d").damage == {"chest": 19}
    stronger = replace(begun, values=ANN | {"str": 14})
    assert rested(stronger, "23h").damage == {"chest": 25} and rested(stronger, "1d").damage == {}


@pytest.mark.parametrize(
    ("character", "why"),
    [
        (ann(), "unhurt"),
        (ann(chest=85, head=1), "dying"),
        (ann(head=25), "dead"),
        (replace(ann(head=1), dead=True), "dead"),
        (van(physical=10, stun=2), "dying"),
        (van(physical=16), "dead"),
    ],
)
def test_some_are_passed_over(character, why):
    after, event, working = rest(character, YEAR, RecordedDice(None))
    assert (after, event.passed_over, working) == (character, why, [])


@pytest.mark.parametrize(
    ("character", "faces", "minutes", "leaves"),
    [
        (van(stun=1), "33211", 30, 0),
        (van(stun=10), "55544", 20, 9),
        (van(stun=3, physical=1), "54444", 60, 2),
        (van(stun=6, physical=6), "66111 21", 60, 5),
        (van({"willpower": 7}, stun=2), "3333333", 8, 1),
        (van({"pain-resistance": 3}, stun=3), "22221", 15, 2),
        (van({"threat": 4}, stun=2), "22222", 60, 2),
        (van(physical=9), "66555 21", 20 * DAY, 3),
        (van(physical=6), "66611 222", 9600, 3),
        (van({"body": 11}, physical=6), "6" * 11 + "2" * 11, 2 * DAY, 3),
        (van(physical=6), "65555 1", 20 * DAY, 6),
        (van({"willpower": 9}, physical=5), "66555", 5 * DAY, 1),
        (van({"body": 11}, physical=3), "6" * 11, DAY, 1),
        (van(physical=2), "44443", 6 * HOUR, 0),
        (van({"body": 13}, physical=1), "4" * 13, 2 * HOUR, 0),
    ],
)
def test_a_shadowrun_step(character, faces, minutes, leaves):
    track = next(iter(character.damage))
    assert rested(character, "1m", faces).unfinished == {track: HealingStep(minutes, leaves, 1)}
    assert rested(character, f"{minutes}m", faces).damage.get(track, 0) == leaves


def test_a_test_with_no_success_takes_its_whole_time_and_is_rolled_again():
    assert rested(van(stun=1), "71m", "11111 33333").damage == {"stun": 1}
    assert rested(van(stun=1), "72m", "11111 33333").damage == {}


def test_stun_heals_first_while_a_physical_step_waits():
    begun = rested(van(physical=2), "20h", "41111")
    stunned = after_encounter(begun, replace(as_fighter(begun), damage={"stun": 1}))
    assert rested(stunned, "4h 29m", "44111").damage == {"physical": 2}
    assert rested(stunned, "4h 30m", "44111").damage == {}


def test_a_step_is_lost_only_where_the_wound_changes():
    begun = rested(ann(chest=25, abdomen=20), "2d")
    hit = replace(as_fighter(begun), came_with=CameWith(damage=begun.damage), damage={"chest": 26, "abdomen": 20})
    hurt = after_encounter(begun, hit)
    healed, _ = heal_character(hurt, c.HealCharacter(amount=1, location="chest"))
    assert healed.damage == begun.damage
    assert rested(healed, "1d").damage == {"chest": 25, "abdomen": 14}
    assert list(heal_character(begun, c.HealCharacter(amount=1, location="abdomen"))[0].unfinished) == ["chest"]


def test_a_year_of_failures_is_one_test_an_hour():
    dice = RecordedDice(lambda sides: 1)
    after, _, working = rest(van({"body": 1, "willpower": 1}, stun=1), YEAR, dice)
    assert (after.damage, len(working), len(dice.rolls)) == ({"stun": 1}, 365 * 24, 365 * 24)


@given(
    character=st.builds(ann, head=st.integers(1, 24), chest=st.integers(1, 84))
    | st.builds(
        van, st.fixed_dictionaries({"body": st.integers(1, 9)}), stun=st.integers(1, 10), physical=st.integers(1, 9)
    ),
    times=st.lists(st.builds(int.__mul__, st.integers(1, 12), st.sampled_from([1, 5, HOUR, DAY])), min_size=1),
    seed=st.integers(),
)
def test_many_short_rests_equal_one_long_one(character, times, seed):
    def after(spans):
        rng, now = Random(seed), character
        dice = RecordedDice(lambda sides: rng.randint(1, sides))
        for minutes in spans:
            now, _, _ = rest(now, minutes, dice)
        return now, dice.rolls

    assert after(times) == after([sum(times)])


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("90m", "1h 30m"),
        (" 8 H ", "8h"),
        ("3d", "3d"),
        ("2w", "14d"),
        ("1d12h", "1d 12h"),
        ("1 day, 12 hours", "1d 12h"),
        ("2 weeks and 3 days.", "17d"),
        ("45 mins", "45m"),
        ("2hrs", "2h"),
        ("1.5h", "1h 30m"),
        ("1,5 d", "1d 12h"),
        ("A week", "7d"),
        ("an hour", "1h"),
        ("two months", "60d"),
        ("3mo", "90d"),
        ("1y", "365d"),
        ("８ｈ", "8h"),
        ("8h · a night", "8h"),
    ],
)
def test_a_time_as_people_type_it(typed, read):
    assert as_typed(read_minutes(typed)) == read


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "8",
        "1h30",
        "1:30h",
        "-3d",
        "2-3 days",
        "1,440m",
        "1.440m",
        "half a day",
        "1/2 d",
        "30s",
        "3 moons",
        "1 2h",
        "9" * 99 + "d",
    ],
)
def test_a_time_that_could_be_misread_is_refused(typed):
    with pytest.raises(Refusal, match="with its unit"):
        read_minutes(typed)


@pytest.mark.parametrize("typed", ["0m", "0.5m", "365d 1m", "53w", "999999999y"])
def test_a_time_out_of_range_is_refused(typed):
    with pytest.raises(Refusal, match="a minute to a year"):
        read_minutes(typed)
