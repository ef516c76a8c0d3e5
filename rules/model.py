"""The state of an encounter. These values are stored, so a change to them needs a migration (docs/architecture.md)."""

from collections.abc import Mapping
from typing import Generic, Self, TypeVar

from msgspec import Struct

from rules.characters import Damage, Sheet, Wounds
from rules.commands import Attack
from rules.errors import Refusal
from rules.frozen import replace
from rules.names import Keyword
from rules.orders import Orders
from rules.terms import (
    Condition,
    FleeOrder,
    GameId,
    HoldKind,
    KarmaOrder,
    Location,
    MoveName,
    Part,
    Phase,
    Place,
    Stage,
)
from rules.typed_text import FighterName, SideName, Typed

MOST_FIGHTERS = 50
FARTHEST = 1000
MOST_DAMAGE = 9999  # that one command deals or heals
# What an action holds. A game without half actions always spends the whole.
HALF, WHOLE = 1, 2
PLAYERS, OPPONENTS = "Players", "Opponents"  # the sides that fighters start on


class Value(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    pass


class Modifier(Value, frozen=True, kw_only=True):
    """One that lasts (C35)."""

    amount: int
    reason: Typed = ""
    turns: int | None = None  # that have still to end before it does
    from_a_secret: bool = False  # so how long it lasts would tell a secret NPC's figure


class CameWith(Value, frozen=True, kw_only=True):
    """The wounds that a fighter has from their saved character (C22)."""

    damage: Damage = {}  # as far as this encounter has not healed it
    dead: bool = False  # likewise
    died_too: bool = False  # they had died here as well, by the time that they took that death up
    as_of: int = 0  # how many encounters had hurt the character by then
    healed: Mapping[int, Wounds] = {}  # what this encounter has healed of them, by `as_of`


class Fighter(Value, frozen=True, kw_only=True):
    """What every game knows of a fighter. Each game adds its own sheet and its own tallies."""

    id: int
    name: FighterName
    sheet: Sheet
    owner: int | None = None  # None for an NPC
    character: int | None = None  # the saved character that gets the wounds back
    stock: Keyword | None = None  # or the stock sheet that this fighter was made from
    came_with: CameWith = CameWith()
    secret: bool = False
    at: int = 0
    damage: Mapping[Place, int] = {}
    prone: bool = False
    surprised: bool = False
    unconscious: bool = False
    dead: bool = False
    orders: Orders = Orders()
    last_attack: Attack | None = None
    last_attack_turn: int | None = None
    side: SideName = PLAYERS
    out: bool = False
    note: Typed = ""
    karma_spent: int = 0
    modifiers: tuple[Modifier, ...] = ()
    missed_the_draw: bool = False  # they were out when this turn began, and have not come back in (C29)

    @property
    def modifier(self) -> int:
        return sum([each.amount for each in self.modifiers]) if self.modifiers else 0

    @property
    def flees_at(self) -> FleeOrder:
        return self.orders.flee or "never"

    @property
    def karma_order(self) -> KarmaOrder:
        return self.orders.karma or ("never" if self.owner is None else "ask")

    @property
    def last_target(self) -> int | None:
        target = self.last_attack.target if self.last_attack else None
        return target if isinstance(target, int) else None

    @property
    def orders_in_force(self) -> Orders:
        """With the defaults that depend on who plays them."""
        return replace(self.orders, karma=self.karma_order, flee=self.flees_at)

    def knocked_out(self) -> Self:
        """A game that keeps the cause of it overrides this."""
        return replace(self, unconscious=True, prone=True)


class Departure(Value, frozen=True, kw_only=True):
    """A fighter who has left. A player's wounds count at closing, and come with them if they return (C22)."""

    id: int = 0
    owner: int | None
    name: FighterName
    character: int | None
    stock: Keyword | None
    came_with: CameWith = CameWith()
    damage: Mapping[Place, int]
    dead: bool
    turn: int | None  # when they walked out; None if a GM removed them
    side: SideName = PLAYERS
    karma_spent: int = 0
    beaten: Condition | None = None  # what had put them out of the fight by then


class FormerName(Value, frozen=True, kw_only=True):
    """A name that a fighter had in this fight (C4)."""

    id: int
    name: FighterName


class Action(Value, frozen=True, kw_only=True):
    id: int
    fighter: int
    initiative: int | None = None
    rank: int = 0  # a fighter's first action of the turn is 0; one given by a GM is below that
    left: int = WHOLE
    begun: bool = False
    moved: bool = False
    waited: bool = False
    last_target: int | None = None
    defended: Mapping[int, int] = {}  # how much each defender has spent against it
    recoil: int = 0  # of the shots fired in it
    fired: int = 0  # a checksum of the gun that has fired in it

    def require(self, cost: int) -> None:
        if cost > self.left:
            raise Refusal("That is complex, and only a simple maneuver is left of this action. Make one, or use /next.")


class Hold(Value, frozen=True, kw_only=True):
    by: int
    on: int
    kind: HoldKind
    amount: int = 0
    controls: bool = False
    choking_since: int | None = None
    parts: tuple[Part, ...] = ()


class Exchange(Value, frozen=True, kw_only=True):
    """An attack that awaits its defense, or an answer at a later stage. Each wait has its own id."""

    id: int
    action: int
    attacker: int
    target: int
    move: MoveName
    aimed: Location | None = None
    entry: int = 0  # of the history, in which it was declared
    attacker_says: Typed = ""
    target_says: Typed = ""
    stage: Stage = "defense"
    asked: int = 0  # who has to answer, at a later stage
    rolled_in: int = 0  # the entry that left it waiting again, and holds its dice so far

    @classmethod
    def of(cls, action: Action, target: Fighter, attack: Attack) -> Self:
        """As far as all games agree. It gets its id when it is played."""
        return cls(
            id=0, action=action.id, attacker=action.fighter, target=target.id, move=attack.move, aimed=attack.aimed
        )

    @property
    def waits_for(self) -> int:
        return self.asked or self.target


F = TypeVar("F", bound=Fighter)
X = TypeVar("X", bound=Exchange)


class EncounterState(Value, Generic[F, X], frozen=True, kw_only=True):
    game: GameId
    phase: Phase = "gathering"
    turn: int = 0
    settings: Mapping[Keyword, Keyword] = {}
    fighters: tuple[F, ...] = ()
    departed: tuple[Departure, ...] = ()
    former_names: tuple[FormerName, ...] = ()
    had_sides: bool = False  # more than one, at any time since the start (C25)
    actions: tuple[Action, ...] = ()
    holds: tuple[Hold, ...] = ()
    exchanges: tuple[X, ...] = ()
    last_id: int = 0


State = EncounterState[Fighter, Exchange]
