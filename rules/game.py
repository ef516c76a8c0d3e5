"""What a game must supply. Everything else (roster, turns, exchanges, holds, orders) is the engine's."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple

from rules.characters import S, Sheet, SheetRules
from rules.commands import Act, Attack, Check, Defend, Escape, Hit
from rules.events import Event
from rules.fight import Fight, Implied
from rules.model import Action, Exchange, F, Fighter, Hold, X
from rules.options import options_in
from rules.settings import COMMON_SETTINGS, Setting
from rules.terms import (
    ConditionSet,
    DefenseName,
    GameId,
    ManeuverName,
    MoveName,
    Part,
    Place,
)


@dataclass(frozen=True, kw_only=True)
class Move:
    """A row of a game's table of moves. Each game adds what it needs to play one."""

    name: MoveName
    title: str  # as a menu lists it
    does: str  # as a card says it: "Ann … Bob"
    options: tuple[str, ...]
    nearest: str = ""  # what to use instead, in a game that lacks it


class Defense(NamedTuple):
    """One legal answer to an attack, with nothing left open."""

    name: DefenseName
    rolls: str = ""  # what will be rolled, in a few words
    maneuver: ManeuverName | None = None
    part: Part | None = None
    pool: int = 0
    modifier: int = 0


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
    karma: int | None = None


class Reroll(NamedTuple):
    """What Karma would buy."""

    cost: int
    dice: int  # 0 where it is hidden
    secret: bool


@dataclass(frozen=True, kw_only=True)
class KarmaRules(Generic[F, X]):
    offer: Callable[[Fight[F, X], X], Reroll | None]  # None once the fighter who was asked has no choice
    answer: Callable[[Fight[F, X], X, bool], X | None]  # given whether to roll again; returns as `resolve` does
    write_off: Callable[[Fight[F, X], F, int], None]


@dataclass(frozen=True, kw_only=True)
class GameOf(Generic[F, X, S]):
    """A game, in terms of its own kinds of fighter, exchange and sheet."""

    id: GameId
    title: str
    sheets: SheetRules[S]
    fighter_type: type[F]
    exchange_type: type[X]
    event_types: tuple[type[Event], ...]
    own_settings: tuple[Setting, ...]

    moves: Mapping[MoveName, Move]  # the plainest first
    defenses: tuple[DefenseName, ...]  # the first that is legal is what `auto` orders choose
    never_automatic: tuple[DefenseName, ...] = ()
    maneuvers: tuple[ManeuverName, ...] = ()
    # By command: the options that it takes here, where `rules.options` alone does not say.
    own_options: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    modifiers: Mapping[int, str]  # every value of `modifier:`, in words
    traits: tuple[str, ...]  # what `/check` can test

    # The turn
    waiting_keeps: str = ""  # what a fighter loses by passing, and keeps by waiting
    draw_up: Callable[[Fight[F, X]], Iterable[Action]]
    refresh: Callable[[Fight[F, X], F], None] | None = None  # as the fight starts, and as an action comes up
    end_turn: Callable[[Fight[F, X]], None] | None = None
    conditions: Callable[[Fight[F, X], F], ConditionSet]  # this game's own; `immobilized` stops a fighter acting

    # An exchange. `declare` returns None if the attack has already failed.
    declare: Callable[[Fight[F, X], Action, Exchange, Attack], X | None]
    opening: Callable[[Fight[F, X], X], list[Event]]  # what its card shows while it waits
    preview: Callable[[Fight[F, X], X], list[Event]] | None = None  # and what it shows only until then
    defense: Callable[[Fight[F, X], X, Defend], Defense]  # refuses one that is not legal
    resolve: Callable[[Fight[F, X], X, Defense], X | None]  # returns the exchange if it now asks about Karma
    karma: KarmaRules[F, X] | None = None
    aim_is_free: Callable[[MoveName, F], bool] | None = None  # against this target

    # Acting by itself
    must_escape: Callable[[Fight[F, X], F], bool]
    plain_attacks: Callable[[F], tuple[MoveName, ...]]  # unarmed, in the order to try them

    # Other uses of an action. Each refuses, or returns how much of the action it takes.
    move_cost: Callable[[Fight[F, X], F, int], int]
    longest_move: Callable[[F, int], int]  # with this much of the action left
    note_move: Callable[[Fight[F, X], F, int], None] | None = None  # before the fighter goes to this position
    wield_cost: Callable[[Fight[F, X], F], int]
    act: Callable[[Fight[F, X], F, Act], int]
    stand: Callable[[Fight[F, X], F], int]
    escape: Callable[[Fight[F, X], F, Hold, Escape], int]
    check: Callable[[Fight[F, X], F | None, Check], None]  # with no fighter, the command has a rating
    wounds_hinder_checks: bool = False  # even those that bring their own rating
    lowered: Callable[[Fight[F, X], F], Mapping[str, int]] | None = (
        None  # the figures that holds lower, as they are now
    )

    # Wounds
    place_of_damage: Callable[[Place | None], Place]
    hurt: Callable[[Fight[F, X], F, Place, int], None]
    hit: Callable[[Fight[F, X], F, Hit], None]
    spill_over: Callable[[Mapping[Place, int]], Mapping[Place, int]] = dict  # for damage added up outside a fight
    implied: Callable[[F], Implied]
    healing_wakes: Callable[[F], bool]
    health: Callable[[F], Health]

    @cached_property
    def settings(self) -> dict[str, Setting]:
        return {setting.name: setting for setting in COMMON_SETTINGS + self.own_settings}

    @cached_property
    def options(self) -> dict[str, tuple[str, ...]]:
        """By command: those of `GAME_OPTIONS` that it takes here."""
        moves: dict[str, tuple[str, ...]] = {name: move.options for name, move in self.moves.items()}
        return options_in(self.id) | moves | dict(self.own_options)


# A game as the engine sees it, knowing only what all fighters and exchanges share.
Game = GameOf[Fighter, Exchange, Sheet]


class GameFight(Fight[Fighter, Exchange]):
    """A fight with the whole of its game at hand, for the engine. The games themselves need only a `Fight`."""

    game: Game
