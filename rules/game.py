"""What a game must supply. Everything else (roster, turns, exchanges, holds, orders) is the engine's."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from math import inf
from typing import Generic, NamedTuple

from msgspec import Struct

from rules.characters import HealingStep, S, Sheet, SheetRules, Values
from rules.commands import Act, Answer, Attack, Check, Defend, Escape, Hit
from rules.dice import Dice
from rules.events import Event
from rules.fight import ConditionRules, Fight
from rules.likeness import Likeness
from rules.model import Action, Exchange, F, Fighter, Hold, X
from rules.options import options_in
from rules.plans import AttackPlan, Defense, EscapePlan, Figures, Odds, Plan
from rules.settings import COMMON_SETTINGS, Setting
from rules.terms import DefenseName, FleeOrder, GameId, HowAnswered, Location, ManeuverName, MoveName, Place, Stage


class Move(Struct, frozen=True, kw_only=True):
    """A row of a game's table of moves. Each game adds what it needs to play one."""

    name: MoveName
    title: str  # as a menu lists it
    does: str  # as a card says it: "Ann … Bob"
    options: tuple[str, ...]
    defenses: tuple[DefenseName, ...]  # the first that is legal is what `auto` orders choose
    ranged: bool = False
    nearest: str = ""  # what to use instead, in a game that lacks it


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


class StoredTypes(Struct, Generic[F, X], frozen=True, kw_only=True):
    fighter: type[F]
    exchange: type[X]


class Vocabulary(Struct, frozen=True, kw_only=True):
    """What can be typed in this game, besides its moves."""

    settings: tuple[Setting[str], ...]
    options: Mapping[str, tuple[str, ...]]  # by command, where `rules.options` alone does not say which it takes
    modifiers: Mapping[int, str]  # every value of `modifier:`, in words
    traits: tuple[str, ...]  # what `/check` can test
    defenses: tuple[DefenseName, ...]
    maneuvers: tuple[ManeuverName, ...] = ()
    called_shot: Location | None = None  # where locations are only for show, the one that a menu aims at


class TurnRules(Struct, Generic[F, X], frozen=True, kw_only=True):
    draw_up: Callable[[Fight[F, X]], Iterable[Action]]
    refreshed: Callable[[F], F] | None = None  # as the fight starts, and as an action of theirs comes up
    end: Callable[[Fight[F, X]], None] | None = None
    waiting_keeps: str = ""  # what a fighter loses by passing, and keeps by waiting


class Question(Struct, Generic[F, X], frozen=True, kw_only=True):
    """A stage after the defense, at which an exchange waits for a fighter to take an offer or decline it."""

    about: str  # "… is asked about …"
    owed: str  # "The fight is waiting for …"
    choice: str  # "… must first …"
    usage: str  # "Use …"
    declined: Answer  # which is also what a timeout says
    has_a_choice: Callable[[Fight[F, X], X], bool]
    answer: Callable[[Fight[F, X], X, Answer, HowAnswered], X | None]
    unasked: Callable[[Fight[F, X], F, Answer], None]  # its command's use outside an exchange
    unasked_usage: str


class ExchangeRules(Struct, Generic[F, X], frozen=True, kw_only=True):
    """Each step returns the exchange, at the stage that it now waits in, or None once it is done."""

    plan: Callable[[Fight[F, X], F, Action, F, Attack], AttackPlan[X]]
    declare: Callable[[Fight[F, X], X, Figures | None], X | None]  # given its plan's test
    defense: Callable[[Fight[F, X], X, Defend], Defense]  # refuses one that is not legal
    resolve: Callable[[Fight[F, X], X, Defense], X | None]
    questions: Mapping[Stage, Question[F, X]] = {}
    opening: Callable[[Fight[F, X], X], list[Event]]  # what its card shows while it waits
    preview: Callable[[Fight[F, X], X], list[Event]] = lambda *_: []  # and what it shows only until then
    odds: Callable[[Fight[F, X], AttackPlan[X], Iterable[Defense]], list[Odds]]
    remarks: Callable[[Fight[F, X], X], list[str]] = lambda *_: []  # what the odds count in without being told
    aim_is_free: Callable[[MoveName, F], bool] | None = None  # against this target


class ActionRules(Struct, Generic[F, X], frozen=True, kw_only=True):
    """What a fighter does besides attacking. A cost or a plan may be refused."""

    move_cost: Callable[[Fight[F, X], F, int], int]
    longest_move: Callable[[F, int], int]  # with this much of the action left
    note_move: Callable[[Fight[F, X], F, int], None] | None = None  # before the fighter goes to this position
    wield_cost: Callable[[Fight[F, X], F], int]
    act: Callable[[Fight[F, X], F, Action, Act], Plan]
    stand: Callable[[Fight[F, X], F, Action], Plan]
    escape: Callable[[Fight[F, X], F, Action, Hold, Escape], EscapePlan]
    check: Callable[[Fight[F, X], F | None, Check], None]  # with no fighter, the command has a rating
    wounds_hinder_checks: bool = False  # even those that bring their own rating


class WoundRules(Struct, Generic[F, X], frozen=True, kw_only=True):
    place_of_damage: Callable[[Place | None], Place]
    hurt: Callable[[Fight[F, X], F, Place, int], None]
    hit: Callable[[Fight[F, X], F, Hit], None]
    spill_over: Callable[[Mapping[Place, int]], Mapping[Place, int]] = dict  # for damage added up outside a fight
    healing_wakes: Callable[[F], bool]
    health: Callable[[F], Health]


class RestRules(Struct, Generic[F], frozen=True, kw_only=True):
    queues: tuple[tuple[Place, ...], ...]  # they heal side by side, and the places of each in turn
    # Given the step that an earlier rest began there, if any. It comes with its working.
    step: Callable[[F, Place, HealingStep | None, Dice], tuple[HealingStep, list[Event]]]


class PlainPlay(Struct, Generic[F, X], frozen=True, kw_only=True):
    """A game's part of C27 and of `auto` orders."""

    must_escape: Callable[[Fight[F, X], F], bool]
    attacks: Callable[[F], tuple[MoveName, ...]]  # unarmed, in the order to try them
    attack: Callable[[F, F, MoveName], Attack] = lambda _, target, move: Attack(move, target.id)  # with its options
    flee_levels: Mapping[FleeOrder, int]
    wound_level: Callable[[F], int]  # on the scale of those
    shuns: tuple[DefenseName, ...] = ()


class SmartPlay(Struct, Generic[F, X], frozen=True, kw_only=True):
    """What C34 cannot read from plans and odds."""

    likeness: Callable[[Fight[F, X], F, F], Likeness[F]]  # of the first, facing the second
    bare: Callable[[X], X]  # an exchange with only what its odds depend on, besides its fighters
    pool: Callable[[F], int] = lambda _: 0
    aims: tuple[Location, ...]  # that differ in their effect
    prone_costs: float  # as a share of a fighter
    lent: Mapping[MoveName, Values]  # to a secret NPC's stand-in, for an attack that it has no weapon for
    in_view: tuple[str, ...] = ()  # the game's own fields of a fighter that are no secret


class GameOf(Struct, Generic[F, X, S], frozen=True, kw_only=True, dict=True):
    """A game, in terms of its own kinds of fighter, exchange and sheet."""

    id: GameId
    title: str
    sheets: SheetRules[S]
    moves: Mapping[MoveName, Move]  # the plainest first
    types: StoredTypes[F, X]
    vocabulary: Vocabulary
    turns: TurnRules[F, X]
    exchanges: ExchangeRules[F, X]
    actions: ActionRules[F, X]
    conditions: ConditionRules[F, X]
    wounds: WoundRules[F, X]
    rest: RestRules[F]
    plain: PlainPlay[F, X]
    smart: SmartPlay[F, X]

    @cached_property
    def settings(self) -> dict[str, Setting[str]]:
        return {setting.name: setting for setting in COMMON_SETTINGS + self.vocabulary.settings}

    @cached_property
    def options(self) -> dict[str, tuple[str, ...]]:
        """By command: those of `GAME_OPTIONS` that it takes here."""
        moves: dict[str, tuple[str, ...]] = {name: move.options for name, move in self.moves.items()}
        return options_in(self.id) | moves | dict(self.vocabulary.options)


# A game as the engine sees it, knowing only what all fighters and exchanges share.
Game = GameOf[Fighter, Exchange, Sheet]


class Tactics(NamedTuple):
    """How the bot chooses. The engine is handed these as it is handed the dice."""

    plain: Callable[["GameFight", Fighter], Plan]
    smart: Callable[["GameFight", Fighter], Plan]
    smart_defense: Callable[["GameFight", Exchange], Defense]


class LongRun(Exception):
    """The bot's own play would be more work than the caller allowed."""


class GameFight(Fight[Fighter, Exchange]):
    """A fight with the whole of its game at hand, for the engine. The games themselves need only a `Fight`."""

    game: Game
    tactics: Tactics  # of one that is being played
    work_allowed: float = inf  # in steps of plain play

    def note_work(self, steps: float) -> None:
        self.work_allowed -= steps
        if self.work_allowed < 0:
            raise LongRun
