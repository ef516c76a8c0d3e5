"""The values that pass between the store, transactions and the cogs."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, field

from rules.commands import Caller, Command
from rules.dice import Roll
from rules.events import Event
from rules.frozen import replace
from rules.game import GameFight
from rules.games import fight_of
from rules.model import State
from rules.queries.secrecy import Secrecy
from rules.record.fairness import DIGEST_DIGITS, FIRST_DIE, Seed
from rules.record.transcript import CommandLine

Names = Mapping[int, str]


class MadeFor(NamedTuple):
    """What a button was made for. It is refused once that has passed."""

    encounter: int
    card_number: int | None = None


class Origin(Struct, frozen=True):
    """Who gave a command, where and when. A timer has no user."""

    guild: int
    channel: int
    time: float
    user: int | None = None
    name: str = ""
    parent: int | None = None
    manages_server: bool = False
    interaction: int | None = None
    made_for: MadeFor | None = None


class Tracking(Struct, frozen=True, omit_defaults=True):
    """The part of an encounter that `/undo` leaves alone."""

    gms: tuple[int, ...] = ()
    dice: int = 0
    later_seeds: tuple[Seed, ...] = ()  # one for each restore from a backup
    digest: str | None = None  # of the dice; None for an encounter that was closed without one
    has_secrets: bool = False  # from its first secret NPC until a GM reveals them
    revision: int = 0
    undo_depth: int = 0
    card_number: int = field(default=0, name="prompt")  # counts turn cards
    pings: tuple[int, ...] = ()  # for the current one
    owed_since: Mapping[int, float] = {}  # by the id of an exchange or an action
    reminded: tuple[int, ...] = ()
    turn_cards_alike: int = field(default=0, name="prompts_alike")  # earlier turn cards for the same moment
    attended: int = 0  # the last turn in which a person gave a command


class Encounter(Struct, frozen=True, dict=True):
    """An encounter in its channel."""

    id: int
    channel: int
    number: int
    name: str
    seed: bytes  # the one that it opened with
    tracking: Tracking
    state: State

    def __repr__(self) -> str:
        return f"Encounter({self.id})"  # so that no log has the seed

    @cached_property
    def fight(self) -> GameFight:
        """Only to look at."""
        return fight_of(self.state)

    @property
    def is_open(self) -> bool:
        return self.state.phase != "closed"

    @property
    def keeps_secrets(self) -> bool:
        """Whether the seed, and any secrets, are held back: while it is open, and then until they are revealed."""
        return self.is_open or self.tracking.has_secrets

    @property
    def names(self) -> dict[int, str]:
        return {fighter.id: fighter.name for fighter in self.state.fighters}

    @property
    def seeds(self) -> tuple[Seed, ...]:
        """The last of them gives the next die."""
        return Seed(FIRST_DIE, self.seed), *self.tracking.later_seeds

    @property
    def digest(self) -> str | None:
        """As it is posted with the seed. Any sooner, it would let players work out secret dice."""
        return None if self.keeps_secrets or self.tracking.digest is None else self.tracking.digest[:DIGEST_DIGITS]

    def is_gm(self, user: int | None) -> bool:
        return user in self.tracking.gms

    def caller(self, user: int | None) -> Caller:
        return Caller(gm=True) if user is None else Caller(user, self.is_gm(user))

    def secrecy(self, user: int | None) -> Secrecy:
        """What this user may see; None is the channel at large."""
        return Secrecy(lifted=not self.keeps_secrets or self.is_gm(user))

    def player_of(self, owner: int | None) -> int | None:
        """Whom to ping for a fighter with this owner."""
        return next(iter(self.tracking.gms), None) if owner is None else owner


class Person(NamedTuple):
    """Both are None once they have erased their data."""

    user: int | None
    name: str | None


class Entry(Struct, frozen=True):
    n: int
    encounter: int | None
    time: float
    by: Person | None  # None for a timer
    line: CommandLine
    rolls: tuple[Roll, ...]
    events: tuple[Event, ...]
    names: Names
    dice_so_far: int | None = None
    undone_by: Person | None = None

    def under(self, secrecy: Secrecy) -> "Entry":
        line, rolls, events = secrecy.line(self.line), secrecy.rolls(self.rolls), secrecy.events(self.events)
        return replace(self, line=line, rolls=tuple(rolls), events=tuple(events))


class Outcome(Struct, frozen=True):
    """A committed command."""

    encounter: Encounter
    entry: Entry
    command: Command
    pings: tuple[int, ...] = ()  # those whom it brought up
    undone: Entry | None = None
    undone_cards: tuple[int, ...] = ()  # the messages that show the undone entry, as far as they are stored
    handed_over: tuple[int, ...] = ()  # the exchanges and actions that it left to another user


class Reminder(NamedTuple):
    encounter: Encounter
    owed: list[int]  # exchanges and actions


class Posted(Struct, omit_defaults=True):
    """The messages that show an encounter, and what they last showed."""

    board: int | None = None
    revision: int = 0
    turn_card: int | None = None
    card_number: int = field(default=0, name="prompt")
    cards: dict[int, int] = {}  # by exchange
    opening: int | None = None
    hash_card: int | None = None  # a quick fight's first card, which has to keep the hash even if it is undone
    hinted: int | None = None  # the number of the one turn card that tells what Wait is for
    shown: int | None = None  # all entries up to this one are in the channel; None if that is not known

    def is_up_to_date(self, encounter: Encounter) -> bool:
        tracking, waiting = encounter.tracking, {exchange.id for exchange in encounter.state.exchanges}
        return (self.revision, self.card_number, set(self.cards)) == (tracking.revision, tracking.card_number, waiting)


class AlreadyApplied(Exception):
    """Discord delivered an interaction a second time."""
