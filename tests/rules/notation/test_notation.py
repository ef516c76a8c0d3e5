import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.store.records import Entry
from cogs.views import post
from cogs.views.reports.roll import roll_card
from rules.dice import RecordedDice
from rules.errors import Refusal
from rules.notation.parse import parse
from rules.notation.roll import roll_requests
from rules.record import codec
from rules.record.transcript import CommandLine


def rolled(text, faces):
    faces = list(map(int, faces.split()))
    events = roll_requests(parse(text), RecordedDice(lambda sides: faces.pop(0)), secret=False)
    assert not faces
    return events


@pytest.mark.parametrize(
    ("spellings", "faces", "totals"),
    [
        ("d20|D20| 1d20 ", "11", [11]),
        ("1D20+4", "11", [15]),
        ("3d3-10|3d3 - 10|3d3 + -10|3d3 − 10|-10+3d3", "1 2 3", [-4]),
        ("(1d8+4)*2|2 × (4 + d8)|8+1d8*2", "5", [18]),
        ("1d6/2", "5", [2]),
        ("(1d6-6)/2", "5", [-1]),
        ("d%", "100", [100]),
        ("4d6kh3|4d6k3|4d6 k3|4d6d1|4d6dl1|4d6pl1|4D6KH3", "6 1 4 3", [13]),
        ("2d20kl1-2|2d20kl-2|2d20dh1-2", "17 8", [6]),
        ("2d6!|2d6e6|2d6 ie6", "6 2 6 1", [15]),
        ("2d6!!k1", "6 5 3", [9]),
        ("3d6>4|3d6>=4|3d6 t4|3d6 >= 4|3d6 tn4|3d6!!>=4", "4 3 6", [2]),
        ("3d6<=3", "4 3 6", [1]),
        ("3d6!!>=8|{3d6!!}>8|3d6 tn8", "6 6 5 1 3", [1]),
        ("2d6ro<3|2d6ro<=2|2d6ro2", "2 5 1", [6]),
        ("3 1d6|3x 1d6|3x1d6|3 x d6", "1 2 3", [1, 2, 3]),
        ("1d6; 1d8|1d6;1d8;", "4 7", [4, 7]),
        ("3 + 1d6", "1", [4]),
        ("6d6 vs 4|6d6 target 4|6d6 TN 4|6d6 vs. 4|6d6 vs TN 4|6d6 tn:4|6d6 against 4 # kick", "1 2 3 4 5 6", [3]),
        ("4d6 tn4+1|4d6 tn4 + 2 - 1|4d6 tn6-1|4d6 vs 4+1|4d6 tn4[hurt]+1|4d6 tn1+2*2", "4 5 1 2", [1]),
        ("4d6>4+1|4d6 t4+1|(4d6 tn4)+1", "4 5 1 2", [3]),
        ("2d6 tn3-4", "1 2", [1]),
        ("2d6+3d6 tn4|2d6+3d6>4|2d6 + 3d6 vs 4|(2d6+3d6) tn4|2d6 tn4+3d6 tn4|2d6+3d6 tn3+1", "4 1 5 5 2", [3]),
        ("1d6+1d6 tn8", "6 2 5", [1]),
        ("2d6 ie4", "4 2 5 1", [12]),
        ("1d8 # left; 1d6|1d8 # left;2+d6-2", "3 4", [3, 4]),
    ],
)
def test_what_is_read(spellings, faces, totals):
    for text in spellings.split("|"):
        assert [result.total for event in rolled(text, faces) for result in event.working] == totals, text


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("1d20+7 kick 2 guards", "kick 2 guards"),
        ("1d20+7 # kick", "kick"),
        ("1d20+7 ! kick", "kick"),
        ("1d20[kick]+7", "kick"),
        ("1d20[a; b]+7", "a; b"),
        ("1d20+7 # 2d6 +5 adv", "2d6 +5 adv"),
        ("1d20+7 strength check", "strength check"),
        ("1d20+7 für Jürgen", "für Jürgen"),
        ("7+1d20 khan", "khan"),
        ("7+1d20 dodge", "dodge"),
        ("7+1d20 to hit", "to hit"),
        ("7+1d20 vs 15", "vs 15"),
        ("7+1d20 # left; right", "left; right"),
        ("7+1d20 # left; 2 guards;", "left; 2 guards"),
    ],
)
def test_labels(text, label):
    [event] = rolled(text, "10")
    assert (event.label, event.working[0].total) == (label, 17)


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ("1d0", "1 to 10,000 sides"),
        ("1d10001", "1 to 10,000 sides"),
        ("1d1!", "for ever"),
        ("1d6/0", "zero, at character 4"),
        ("1d6/(2-2)", "zero"),
        ("2d", "character 1"),
        ("d6+", "stops short"),
        ("1d6; 2d", "character 6"),
        ("501d6", "500"),
        ("2x 251d6", "500"),
        ("21x d6", "20 separate"),
        ("(" * 11 + "d6" + ")" * 11, "10 levels"),
        ("d6" + "+1" * 100, "200 characters"),
        ("", "Say what"),
        ("20", "without dice"),
        ("3 d6", "3d6 for one roll"),
        ("1d6 1d8", "character 5"),
        ("1d6 d8", "put \\+ before"),
        ("1d20 adv", "2d20kh1"),
        ("4d6 r1", "put # before"),
        ("4d6 k 3", "put # before"),
        ("1d20 kick +5", "put # before"),
        ("1d6 x2", "put # before"),
        ("2d6 and 1d8", "put # before"),
        ("4d6k5", "keep 5 of 4"),
        ("1d10e8", "highest face"),
        ("3d6<3", "character 4"),
        ("1d20+5>15", "character 7"),
        ("1d6+1.5", "character 6"),
        ("1d20+str", "STR"),
        ("3d8 tn5", "plain d6"),
        ("4d10 c t8", "c t8.*t8 looks like a modifier"),
        ("4d10 stealth f1", "f1 looks like a modifier"),
        ("4d10 vs 8", "with t8"),
        ("6d6+2 vs 4", "with tn4"),
        ("6d6 kick tn 8", "with tn8"),
        ("3d6>4+1d6", "pips with successes"),
        ("6d6-2d6 tn4", "pips with successes"),
        ("2d8+3d6 tn4", "pips with successes"),
        ("2d6 ie1", "highest face"),
        ("٣d6", "character 1"),
    ],
)
def test_what_is_refused(text, saying):
    with pytest.raises(Refusal, match=saying):
        parse(text)


def test_what_can_be_refused_only_while_rolling():
    with pytest.raises(Refusal, match="more than 500"):
        roll_requests(parse("1d2!"), RecordedDice(lambda sides: 2), secret=False)
    with pytest.raises(Refusal, match="division by zero"):
        rolled("6/(1d2-1)", "1")


def card_of(events):
    return roll_card(Entry(1, None, 0, None, CommandLine("roll"), (), tuple(events), {}), "Ann").embed


@pytest.mark.parametrize(
    ("text", "faces", "advice"),
    [("3d6!>4", "1 2 4", "write 3d6 ie4"), ("+d20", "7", "write 2d20kh1"), ("1d6ro<3", "3", "write ro\\<=3")],
)
def test_the_card_says_how_to_get_another_bots_reading(text, faces, advice):
    def said(typed):
        entry = Entry(1, None, 0, None, CommandLine("roll", (("dice", typed),)), (), tuple(rolled(text, faces)), {})
        return roll_card(entry, "Ann").text

    assert advice in said(text) and not said(f"1d6 # {text}")


def test_the_card_echoes_the_reading_and_strikes_out_dropped_dice():
    assert card_of(rolled("4d6d1+2 # *x*", "6 1 4 3")).description == (
        "Rolling 4d6 (drop the lowest 1) + 2 (\\*x\\*)\n[6, ~~1~~, 4, 3] + 2 = **15**"
    )


@pytest.mark.parametrize(
    "text", ["500d10000k1", "20x 25d10000dl24", "20x d9999*" + "9" * 190, ";".join(["25d99>9"] * 20)]
)
def test_the_largest_rolls_fit_and_show_their_totals(text):
    events = roll_requests(parse(text), RecordedDice(lambda sides: sides), secret=False)
    embed = card_of(events)
    assert post.fits(embed) and not embed.description.endswith("…")
    assert str(events[-1].working[-1].total) in embed.description.rpartition("\n")[2].replace(",", "")
    assert codec.decode_events(codec.encode(events)) == tuple(events)


PIECES = [
    *"0123456789dD%+-*/()!<>=;#[]{} xke",
    "d6",
    "2d20",
    "500",
    "kh",
    "kl",
    "ro",
    "tn",
    "ie",
    "dl",
    "!!",
    " t",
    "str",
]


@pytest.mark.property
@given(st.text(max_size=210) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.integers(0, 99))
def test_any_text_is_rolled_or_refused(text, seed):
    rng = random.Random(seed)
    tape = RecordedDice(lambda sides: rng.randint(1, sides))
    try:
        events = roll_requests(parse(text), tape, secret=False)
    except Refusal as refusal:
        assert 0 < len(str(refusal)) < 1000
    else:
        assert 0 < len(tape.rolls) <= 500 and post.fits(card_of(events))
