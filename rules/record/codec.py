"""The stored form of states and events."""

import operator
from collections.abc import Callable
from functools import reduce
from types import GenericAlias

from msgspec import json

from rules.events import Event, Noticed
from rules.games import GAMES
from rules.model import EncounterState, State
from rules.notation.roll import Rolled
from rules.record.damage import SetAside, Unreadable
from rules.record.fairness import Reseeded
from rules.terms import GameId

# Written beside every stored state and entry. Raise it when old data would no longer decode to the same meaning.
VERSION = 3

_OUTSIDE_PLAY = (Reseeded, Rolled, SetAside, Unreadable)
# The rest are those of `rules.events` and of the games, all of which have been imported by now.
PLAY_EVENTS = {*Event.__subclasses__(), *Noticed.__subclasses__()} - {Noticed, *_OUTSIDE_PLAY}
# These types are put together as the program starts, where mypy cannot follow.
_EVENTS = json.Decoder(GenericAlias(tuple, (reduce(operator.or_, (*_OUTSIDE_PLAY, *PLAY_EVENTS)), ...)))
_STATES = {
    game.id: json.Decoder(EncounterState[game.types.fighter, game.types.exchange])  # type: ignore[name-defined]
    for game in GAMES.values()
}

encode = json.Encoder().encode
decode_events: Callable[[bytes], tuple[Event, ...]] = _EVENTS.decode


def decode_state(game: GameId, data: bytes) -> State:
    state: State = _STATES[game].decode(data)
    return state
