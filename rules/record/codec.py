"""The stored form of states and events."""

import operator
from functools import reduce
from typing import Any

from msgspec import json

from rules.events import SHARED_EVENTS, Event
from rules.games import GAMES
from rules.model import EncounterState, State
from rules.notation.roll import Rolled

# Written beside every stored state and entry. Raise it when old data would no longer decode to the same meaning.
VERSION = 2

_EVENT_TYPES = (*SHARED_EVENTS, Rolled, *(each for game in GAMES.values() for each in game.event_types))
_tuple: Any = tuple
_encounter: Any = EncounterState
_EVENTS = json.Decoder(_tuple[reduce(operator.or_, _EVENT_TYPES), ...])
_STATES = {game.id: json.Decoder(_encounter[game.fighter_type, game.exchange_type]) for game in GAMES.values()}

encode = json.Encoder().encode


def decode_state(game: str, data: bytes) -> State:
    state: State = _STATES[game].decode(data)
    return state


def decode_events(data: bytes) -> tuple[Event, ...]:
    events: tuple[Event, ...] = _EVENTS.decode(data)
    return events
