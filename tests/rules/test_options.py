"""The tables of moves and options hold together, so that nothing new is forgotten in silence."""

import random
from typing import get_args

import pytest
from msgspec import structs

from rules import commands as c
from rules.dice import RecordedDice
from rules.engine.apply import apply
from rules.games import GAMES, MOVES
from rules.options import GAME_OPTIONS, OPTIONS
from rules.tactics.usual import TACTICS
from rules.terms import MoveName
from tests.support.bout import caller, shadowrun, twilight

ATTACK_OPTIONS = {field.name.rstrip("_"): field.type for field in structs.fields(c.Attack)}
for name in ("by", "entry", "move", "target", "actor", "say"):
    del ATTACK_OPTIONS[name]


def test_every_option_of_every_command_is_declared():
    for kind in (c.Attack, *c.BY_SLASH.values()):
        spoken = set(kind.__struct_fields__) - {"by", "entry", "actor", *kind.unspoken}
        assert {name.rstrip("_").replace("_", "-") for name in spoken} <= set(OPTIONS), kind


def test_every_move_has_a_row_and_one_way_to_be_said():
    assert set(get_args(MoveName)) == set(MOVES)
    for game in GAMES.values():
        assert all(
            (move.title, move.does) == (MOVES[name].title, MOVES[name].does) for name, move in game.moves.items()
        )
        assert all(MOVES[name].nearest for name in set(MOVES) - {*game.moves, *game.vocabulary.defenses})


def test_every_attack_option_is_taken_by_a_move_of_each_game_that_it_names():
    assert set(ATTACK_OPTIONS) <= GAME_OPTIONS
    for game in GAMES.values():
        taken = {name for move in game.moves.values() for name in move.options}
        assert taken == {name for name in ATTACK_OPTIONS if game.id in OPTIONS[name].games}


def samples(kind):
    words = [word for part in get_args(kind) for word in get_args(part)]
    return words or ([True] if kind is bool else [1, 2])


@pytest.mark.parametrize(
    ("game", "move", "option"),
    [
        (game.id, name, option)
        for game in GAMES.values()
        for name, move in game.moves.items()
        for option in move.options
    ],
)
def test_every_option_of_every_move_makes_a_difference(game, move, option):
    bout = {"twilight": twilight, "shadowrun": shadowrun}[game](
        "gm /wield weapon:club as:" + ("Ann" if game == "twilight" else "Van"),
        **({"van": {"firearms": 5}} if game == "shadowrun" else {}),
    )
    attacker = bout.state.fighters[0]
    bout.edit(attacker.name, ranged="assault rifle", **({"unarmed-damage": "(STR)S"} if game == "shadowrun" else {}))
    target = bout.state.fighters[1]

    def played(seed, **options):
        rng = random.Random(seed)
        dice = RecordedDice(lambda sides: rng.randint(1, sides))
        state, events = apply(
            bout.state, c.Attack(move, target.id, **options, actor=attacker.id, by=caller("gm")), dice, TACTICS
        )
        if state.exchanges:
            state, more = apply(state, c.Defend("none", actor=target.id, by=caller("gm")), dice, TACTICS)
            events += more
        return events, state.holds

    values = ["shotgun"] if option == "with" else ["full"] if option == "option" else samples(ATTACK_OPTIONS[option])
    option = "with_" if option == "with" else option
    assert any(played(seed) != played(seed, **{option: value}) for seed in range(20) for value in values)


@pytest.mark.parametrize(
    ("line", "refusal"),
    [
        (
            "van /sweep target:Scum option:full",
            "/sweep does not take “option:full”. Leave that out. It does take pool:, friends: and modifier:.",
        ),
        ("van /strike target:Scum friends:9", "The lead in friends must be from -4 to 4, not 9."),
        (f"van /strike target:Scum say:{'x' * 201}", "A line of narration can have at most 200 characters"),
        ("van /orders defense:avoid", "Shadowrun has no defense called “avoid”."),
        ("gm /encounter set setting:wounds value:kept", "The setting wounds is already kept."),
    ],
)
def test_a_refusal_does_not_use_an_options_name_as_a_word(line, refusal):
    shadowrun().refuses(line, refusal)
