"""What a fight remembers of those who have gone: their sides (C25) and their names (C4)."""

import pytest

from rules import commands as c
from rules.characters import Character
from rules.engine import automatic, sides
from rules.engine.naming import MOST_FORMER_NAMES
from tests.support.bout import ANN, BOB, Bout, caller, twilight

LOOTER = "gm /npc add sheet:novice name:Looter"


def quarry(bout, name):
    found = automatic.quarry_of(bout.fight, bout[name])
    return found and found.name


@pytest.mark.parametrize(
    "lines",
    [
        [LOOTER, "gm /encounter start", "gm /npc remove target:Looter"],
        [LOOTER, "gm /encounter start", "gm /gm side target:Looter side:Players"],
        ["gm /encounter start", LOOTER, "gm /npc remove target:Looter"],
        ["gm /encounter start", "cat /join side:Reds name:Cat", "cat /leave"],
        ["gm /encounter start", "gm /gm side target:Bob side:Reds", "gm /gm side target:Bob side:Players"],
    ],
)
def test_c25_allies_stay_allies_once_the_fight_has_had_two_sides(lines):
    bout = Bout("twilight", ann=ANN, bob=BOB).play(*lines)
    assert quarry(bout, "Ann") is None
    assert sides.is_decided(bout.fight) and sides.winner(bout.fight) == "Players"


def test_c25_sides_from_before_the_start_do_not_count():
    bout = twilight(LOOTER, "gm /npc remove target:Looter", "cat /join side:Reds name:Cat", "cat /leave")
    assert quarry(bout, "Ann") == "Bob" and not sides.is_decided(bout.fight)
    bout.play("gm /gm condition target:Bob condition:dead")
    assert sides.is_decided(bout.fight) and sides.winner(bout.fight) is None


def test_c4_a_second_wave_is_numbered_on():
    bout = twilight(f"{LOOTER} count:3").play("gm /npc remove target:Looter*", f"{LOOTER} count:2")
    assert bout.names[2:] == ["Looter 4", "Looter 5"]
    assert twilight(LOOTER).play("gm /npc remove target:Looter", LOOTER).names[2:] == ["Looter 2"]


def test_c4_a_name_that_was_edited_away_is_not_given_out_again():
    bout = twilight(f"{LOOTER} count:2")
    bout.apply(c.Edit("Looter 2", Character("twilight", "Sarge", BOB), by=caller("gm")))
    assert bout.play(LOOTER).names[2:] == ["Looter 1", "Sarge", "Looter 3"]


def test_c4_a_name_from_before_the_start_is_free():
    assert twilight(LOOTER, "gm /npc remove target:Looter", LOOTER).names[2:] == ["Looter"]


def test_c4_a_player_comes_back_under_their_own_name():
    bout = twilight(LOOTER).play("ann /leave", "gm /npc add sheet:novice name:Ann", "gm /gm turn", "ann /join")
    assert bout.names == ["Bob", "Looter", "Ann 2", "Ann"]


def test_c4_many_waves_forget_no_number_and_the_state_stays_bounded():
    bout = twilight(LOOTER).play("gm /npc remove target:Looter")
    for _ in range(6):
        bout.play("gm /npc add sheet:novice count:48", "gm /npc remove target:Novice*")
    assert bout.play(LOOTER, "gm /npc add sheet:novice").names[2:] == ["Looter 2", "Novice 289"]
    for number in range(MOST_FORMER_NAMES):
        bout.play(f"gm /npc add sheet:novice name:X{number}", f"gm /npc remove target:X{number}")
    assert len(bout.state.former_names) == MOST_FORMER_NAMES
