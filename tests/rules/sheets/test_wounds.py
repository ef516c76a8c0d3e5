"""An exported character brings its wounds along."""

import json

import pytest

from rules.errors import Refusal
from rules.sheets.writer import write_for_a_form, write_sheet
from tests.support.sheets import readings_of

ANN = {"str": 8, "agl": 7, "con": 6, "initiative": 5}
HURT = {"damage": {"head": 4, "right arm": 2}, "dead": True}


def imported(text):
    [reading] = readings_of(text)
    return reading.character()


def wounds(text):
    return imported(text).damage, imported(text).dead


@pytest.mark.parametrize("figures", [ANN, {"sheet": ANN}, {"game": "twilight", "values": ANN}])
def test_wounds_are_read_from_json_and_written_as_text(figures):
    text = json.dumps({"name": "Ann", **figures, **HURT})
    assert wounds(text) == (HURT["damage"], True)
    assert imported(write_sheet(imported(text))) == imported(text)
    assert "head" not in write_sheet(imported(text), with_blanks=True)


def test_wounds_come_through_the_form():
    text, _ = write_for_a_form(readings_of(json.dumps({"name": "Ann", **ANN, "con": None, **HURT})))
    assert wounds(text.replace("???", "6")) == (HURT["damage"], True)


@pytest.mark.parametrize("damage", ["9M", 3, {"power": 9, "level": "M"}, {"stun": {"value": 3}}, ["head"], {}])
def test_other_damage_is_no_wound(damage):
    assert wounds(json.dumps({"name": "Ann", **ANN, "damage": damage, "dead": False})) == ({}, False)


@pytest.mark.parametrize(
    ("keys", "saying"),
    [
        ({"damage": {"stun": 3}}, "“stun 3”.* head, chest"),
        ({"damage": {"head": -1}}, "“head -1”"),
        ({"damage": {"head": 1.5}}, "“head 1.5”"),
        ({"damage": {"head": 1, "tail": 2}}, "“tail 2”"),
        ({"game": "twilight", "damage": {"tail": 2}}, "“tail 2”"),
        ({"dead": "perhaps"}, "Dead is yes or no"),
    ],
)
def test_wounds_that_the_game_has_not_are_refused(keys, saying):
    with pytest.raises(Refusal, match=saying):
        imported(json.dumps({"name": "Ann", **ANN, **keys}))
