"""What happened, as facts. Cards, history and exports are all drawn from these, and they are stored."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Annotated, Literal, Self, TypeVar

from msgspec import NODEFAULT, Struct, field, structs

from rules.characters import HealingStep
from rules.names import Keyword
from rules.orders import Orders
from rules.terms import (
    Condition,
    DefenseName,
    GameId,
    HoldKind,
    HowAnswered,
    Location,
    ManeuverName,
    MoveName,
    Place,
    Stage,
)
from rules.typed_text import Typed

T = TypeVar("T")
_PUBLIC = "public"
Public = Annotated[T, _PUBLIC]


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True, gc=False):
    """Private by default: players learn nothing of one that is about a secret NPC, unless it is `Noticed`."""

    fighter: int = 0
    other: int = 0
    secret: bool = False
    exchange: int = 0
    recap: bool = False  # repeated from the attack's entry, so that the defense's entry can draw the whole card

    @property
    def harm(self) -> int:
        """The damage that `fighter` took by it."""
        return 0

    def keeping(self, fields: Collection[str]) -> Self:
        """With every other field at its default, or None if it has none. Whom it is about always stays."""
        return structs.replace(self, **{name: blank for name, blank in _blanks(type(self)) if name not in fields})


class Noticed(Event, frozen=True):
    """Even of a secret NPC, players learn that this happened, and get the fields that are `Public`."""


@cache
def public_fields(kind: type[Event]) -> frozenset[str]:
    return frozenset(each.name for each in structs.fields(kind) if _PUBLIC in getattr(each.type, "__metadata__", ()))


@cache
def _blanks(kind: type[Event]) -> list[tuple[str, object]]:
    def blank(each: structs.FieldInfo) -> object:
        return None if each.required else each.default_factory() if each.default is NODEFAULT else each.default

    frame = set(Event.__struct_fields__)
    return [(each.name, blank(each)) for each in structs.fields(kind) if each.name not in frame]


class Opened(Event, frozen=True):
    game: GameId
    name: Typed = field(default="", name="words")


class Started(Event, frozen=True):
    """In a quick fight, `fighter` goes first."""


class Closed(Event, frozen=True):
    pass


class Revealed(Event, frozen=True):
    pass


class GmNamed(Event, frozen=True):
    removed: bool = False
    member: Typed = field(default="", name="words")


class SettingChanged(Event, frozen=True):
    setting: Keyword
    value: Keyword
    saved: bool = False


class Undone(Event, frozen=True):
    entry: int


class HistoryErased(Event, frozen=True):
    pass


class Joined(Noticed, frozen=True):
    npc: Public[bool] = False
    borrowed: Keyword | None = None  # the stock sheet given to a player who has no character (C23)
    damage: Mapping[Place, int] = {}
    side: Public[Typed] = field(default="", name="words")  # if one was named


class WoundsTakenUp(Event, frozen=True):
    """They have changed elsewhere, and this is the fighter's damage now (C22)."""

    damage: Mapping[Place, int] = {}
    revived: bool = False


class Left(Noticed, frozen=True):
    pass


class SideChanged(Noticed, frozen=True):
    side: Public[Typed] = field(default="", name="words")


class Noted(Noticed, frozen=True):
    removed: Public[bool] = False
    note: Public[Typed] = field(default="", name="words")


class PassedOver(Noticed, frozen=True):
    """A member of a group, for whom the command would have been refused."""


class PlayedAutomatically(Noticed, frozen=True):
    """What follows is an action that the bot chose."""

    why: Public[Literal["asked", "idle", "orders"]]


class Reasoned(Noticed, frozen=True):
    """Why smart play does what follows. The chances are in percent, and `move` is the one that they are of."""

    to: Public[Literal["attack", "hold back", "close in", "stand", "escape", "let go", "defend"]]
    move: MoveName | None = None
    lands: int | None = None
    backfires: int | None = None
    drops: int | None = None


class SheetEdited(Noticed, frozen=True):
    """Each change is a label, what it was, and what it is."""

    renamed: Public[tuple[str, str] | None] = None
    figures: tuple[tuple[Keyword, int | None, int | None], ...] = ()
    gear: tuple[tuple[Keyword, str | None, str | None], ...] = ()
    by_player: bool = False  # who takes up their character's new sheet


class TurnEnded(Event, frozen=True):
    turn: int


class TurnBegan(Event, frozen=True):
    turn: int


class ActionGiven(Noticed, frozen=True):
    pass


class Waited(Noticed, frozen=True):
    pass


class Passed(Noticed, frozen=True):
    pass


class Acted(Noticed, frozen=True):
    what: Public[Typed] = field(default="", name="words")


class Wielded(Noticed, frozen=True):
    armed: Public[bool]
    weapon: Typed = field(default="", name="words")


class Moved(Noticed, frozen=True):
    start: Public[int]
    to: Public[int]
    placed: Public[bool] = False


class OrdersGiven(Noticed, frozen=True):
    working: Orders | None


class Attempted(Noticed, frozen=True):
    """A roll that is no attack. `what` is `escape`, `stand`, a trait, or `rating` with a label in `label`."""

    what: Public[Keyword]
    label: Public[Typed] = field(default="", name="words")


class Declared(Noticed, frozen=True):
    move: Public[MoveName]
    aimed: Public[Location | None] = None
    full: Public[bool] = False
    entry: Public[int] = 0  # in a recap: the entry that it repeats
    head_butt: Public[bool] = False  # a strike without the use of the arms
    pulled: Public[bool] = False
    shots: Public[int] = 1
    burst: Public[bool] = False
    weapon: Typed = field(default="", name="words")


class Answered(Noticed, frozen=True):
    defense: Public[DefenseName]
    how: Public[HowAnswered]
    maneuver: Public[ManeuverName | None] = None
    working: Keyword | None = None  # why there was no choice
    weapon: Typed = field(default="", name="words")


class Asked(Noticed, frozen=True, tag="KarmaAsked"):
    """The exchange waits again, under the id `question`."""

    question: Public[int]
    stage: Public[Stage] = "karma"


class Said(Noticed, frozen=True):
    line: Public[Typed] = field(default="", name="words")


class Fled(Noticed, frozen=True):
    gives_up: Public[bool] = False


class RuledInSecret(Noticed, frozen=True):
    """All that players learn of a secret NPC's lasting modifier."""


class ModifierChanged(Event, frozen=True):
    """At 0 it has ended."""

    amount: int
    turns: int | None = None
    reason: Typed = field(default="", name="words")


class ModifierCounted(Event, frozen=True):
    """In the test that follows."""

    amount: int
    reason: Typed = field(default="", name="words")


class Verdict(Noticed, frozen=True):
    landed: Public[bool]
    backfired: Public[bool] = False


class Dropped(Noticed, frozen=True):
    pass


class ConditionChanged(Noticed, frozen=True):
    condition: Public[Condition]
    gained: Public[bool]


HoldWay = Literal["starts", "tightens", "stays", "loosens", "ends"]


class HoldChanged(Noticed, frozen=True):
    """The hold of `fighter` on `other`; at 0 it is over."""

    kind: Public[HoldKind]
    change: int | None
    amount: int | None
    working: int | None = None  # the amount at which it would leave the held fighter helpless, if it does not yet
    way: Public[HoldWay] = "ends"


class Healed(Noticed, frozen=True):
    """After a `rest` it is about no fighter, and `character` is the character's name."""

    amount: Public[int]
    healed: Public[Mapping[Place, int]] = {}
    left: Public[Mapping[Place, int]] = {}
    how: Public[Literal["gm", "fresh", "rest"]] = "gm"
    revived: bool = False
    character: Typed = field(default="", name="words")
    owner: int = 0  # as in `Rested`, if a GM healed the party


NoRest = Literal["unhurt", "dying", "dead"]


class Rested(Event, frozen=True):
    """One of a party. Its name is erased with `owner`, a participant of the channel, and not with the entry's GM."""

    minutes: int
    before: Mapping[Place, int] = {}
    after: Mapping[Place, int] = {}
    unfinished: Mapping[Place, HealingStep] = {}
    passed_over: NoRest | None = None
    character: Typed = field(default="", name="words")
    owner: int = 0


class StruckFromOutside(Noticed, frozen=True):
    """`/gm damage`, or with `through_armor` `/gm hit`."""

    through_armor: Public[bool] = False
