"""What a game must supply. Everything else (roster, turns, exchanges, holds, orders) is the engine's."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from rules.characters import SheetRules
from rules.commands import Act, Attack, Check, Defend, Escape, Hit
from rules.events import Event
from rules.model import Action, Exchange, F, Hold, X
from rules.settings import COMMON_SETTINGS, Setting

if TYPE_CHECKING:
    from rules.fight import Fight


class Defense(NamedTuple):
    """One legal answer to an attack, with nothing left open."""

    name: str
    rolls: str = ""  # what will be rolled, in a few words
    maneuver: str | None = None
    part: str | None = None
    pool: int = 0
    modifier: int = 0


class Implied(NamedTuple):
    """The conditions that a fighter's wounds force on them."""

    unconscious: bool
    dying: bool
    dead: bool


class Gauge(NamedTuple):
    """A hit location or a damage track."""

    name: str
    damage: int
    capacity: int
    level: str
    armor: int = 0


class Health(NamedTuple):
    level: str  # the worst wound, in words
    gauges: tuple[Gauge, ...]
    effects: str = ""  # what the wounds change
    pool: int | None = None
    total: Gauge | None = None  # for a fighter whose locations share one track


@dataclass(frozen=True, kw_only=True)
class Game(Generic[F, X]):
    id: str
    title: str
    sheets: SheetRules[Any]
    fighter_type: type[F]
    exchange_type: type[X]
    event_types: tuple[type[Event], ...]
    own_settings: tuple[Setting, ...]

    moves: tuple[str, ...]
    defenses: tuple[str, ...]  # the first that is legal is what `auto` orders choose
    never_automatic: tuple[str, ...] = ()
    maneuvers: tuple[str, ...] = ()
    options: Mapping[str, tuple[str, ...]]  # by command: those of `GAME_OPTIONS` that it takes here
    instead: Mapping[str, str]  # for a move that this game lacks, its nearest
    modifiers: Mapping[int, str]  # every value of `modifier:`, in words
    traits: tuple[str, ...]  # what `/check` can test

    # The turn
    draw_up: Callable[[Fight[F, X]], Iterable[Action]]
    refresh: Callable[[Fight[F, X], F], None] | None = None  # as the fight starts, and as an action comes up
    end_turn: Callable[[Fight[F, X]], None] | None = None
    conditions: Callable[[Fight[F, X], F], set[str]]  # this game's own; `immobilized` stops a fighter acting

    # An exchange. `declare` returns None if the attack has already failed.
    declare: Callable[[Fight[F, X], Action, Exchange, Attack], X | None]
    opening: Callable[[Fight[F, X], X], list[Event]]  # what its card shows while it waits
    preview: Callable[[Fight[F, X], X], list[Event]] | None = None  # and what it shows only until then
    defense: Callable[[Fight[F, X], X, Defend], Defense]  # refuses one that is not legal
    resolve: Callable[[Fight[F, X], X, Defense], None]

    # Other uses of an action. Each refuses, or returns how much of the action it takes.
    move_cost: Callable[[Fight[F, X], F, int], int]
    wield_cost: Callable[[Fight[F, X], F], int]
    act: Callable[[Fight[F, X], F, Act], int]
    stand: Callable[[Fight[F, X], F], int]
    escape: Callable[[Fight[F, X], F, Hold, Escape], int]
    check: Callable[[Fight[F, X], F, Check], None]

    # Wounds
    place_of_damage: Callable[[str | None], str]
    hurt: Callable[[Fight[F, X], F, str, int], None]
    hit: Callable[[Fight[F, X], F, Hit], None]
    spill_over: Callable[[Mapping[str, int]], Mapping[str, int]] = dict  # for damage that was added up outside a fight
    implied: Callable[[F], Implied]
    healing_wakes: Callable[[F], bool]
    health: Callable[[F], Health]

    @property
    def settings(self) -> dict[str, Setting]:
        return {setting.name: setting for setting in COMMON_SETTINGS + self.own_settings}


GAME_OPTIONS = frozenset(
    "aimed location part option pool friends modifier maneuver simple track difficulty tn".split()  # noqa: SIM905
)
AnyGame = Game[Any, Any]
