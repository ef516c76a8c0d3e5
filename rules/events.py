"""What happened, as facts. Cards, history and exports are all drawn from these, and they are stored."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import ClassVar, Literal, Self

from msgspec import NODEFAULT, Struct, structs

from rules.model import Orders
from rules.names import Keyword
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


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    """Private by default: of a secret event players get the `public` fields, and nothing if it declares none."""

    public: ClassVar[tuple[str, ...] | None] = None

    fighter: int = 0
    other: int = 0
    words: Typed = ""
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


@cache
def _blanks(kind: type[Event]) -> list[tuple[str, object]]:
    def blank(field: structs.FieldInfo) -> object:
        return None if field.required else field.default_factory() if field.default is NODEFAULT else field.default

    frame = set(Event.__struct_fields__) - {"words"}
    return [(field.name, blank(field)) for field in structs.fields(kind) if field.name not in frame]


class Opened(Event, frozen=True):
    game: GameId


class Started(Event, frozen=True):
    """In a quick fight, `fighter` goes first."""


class Closed(Event, frozen=True):
    pass


class Revealed(Event, frozen=True):
    pass


class GmNamed(Event, frozen=True):
    """`words` is the member's name."""

    removed: bool = False


class SettingChanged(Event, frozen=True):
    setting: Keyword
    value: Keyword
    saved: bool = False


class Undone(Event, frozen=True):
    entry: int


class HistoryErased(Event, frozen=True):
    pass


class Joined(Event, frozen=True):
    """`words` is the side, if one was named."""

    public = ("npc", "words")
    npc: bool = False
    borrowed: Keyword | None = None  # the stock sheet given to a player who has no character (C23)
    damage: Mapping[Place, int] = {}


class WoundsTakenUp(Event, frozen=True):
    """They have changed elsewhere, and this is the fighter's damage now (C22)."""

    damage: Mapping[Place, int] = {}
    revived: bool = False


class Left(Event, frozen=True):
    public = ()


class SideChanged(Event, frozen=True):
    """`words` is the side."""

    public = ("words",)


class Noted(Event, frozen=True):
    """`words` is the note."""

    public = ("words", "removed")
    removed: bool = False


class PassedOver(Event, frozen=True):
    """A member of a group, for whom the command would have been refused."""

    public = ()


class PlayedAutomatically(Event, frozen=True):
    """What follows is an action that the bot chose."""

    public = ("why",)
    why: Literal["asked", "idle", "orders"]


class SheetEdited(Event, frozen=True):
    """Each change is a label, what it was, and what it is."""

    public = ("renamed",)
    renamed: tuple[str, str] | None = None
    figures: tuple[tuple[Keyword, int | None, int | None], ...] = ()
    gear: tuple[tuple[Keyword, str | None, str | None], ...] = ()
    by_player: bool = False  # who takes up their character's new sheet


class TurnEnded(Event, frozen=True):
    turn: int


class TurnBegan(Event, frozen=True):
    turn: int


class ActionGiven(Event, frozen=True):
    public = ()


class Waited(Event, frozen=True):
    public = ()


class Passed(Event, frozen=True):
    public = ()


class Acted(Event, frozen=True):
    public = ("words",)


class Wielded(Event, frozen=True):
    """`words` is the weapon."""

    public = ("armed",)
    armed: bool


class Moved(Event, frozen=True):
    public = ("start", "to", "placed")
    start: int
    to: int
    placed: bool = False


class OrdersGiven(Event, frozen=True):
    public = ()
    working: Orders | None


class Attempted(Event, frozen=True):
    """A roll that is no attack. `what` is `escape`, `stand`, a trait, or `rating` with a label in `words`."""

    public = ("what", "words")
    what: Keyword


class Declared(Event, frozen=True):
    """`words` is the weapon."""

    public = ("move", "aimed", "full", "entry", "head_butt", "shots", "burst")
    move: MoveName
    aimed: Location | None = None
    full: bool = False
    entry: int = 0  # in a recap: the entry that it repeats
    head_butt: bool = False  # a strike without the use of the arms
    pulled: bool = False
    shots: int = 1
    burst: bool = False


class Answered(Event, frozen=True):
    public = ("defense", "how", "maneuver")
    defense: DefenseName
    how: HowAnswered
    maneuver: ManeuverName | None = None
    working: Keyword | None = None  # why there was no choice


class Asked(Event, frozen=True, tag="KarmaAsked"):
    """The exchange waits again, under the id `question`."""

    public = ("question", "stage")
    question: int
    stage: Stage = "karma"


class Said(Event, frozen=True):
    """`words` is a line of narration."""

    public = ("words",)


class Fled(Event, frozen=True):
    public = ("gives_up",)
    gives_up: bool = False


class RuledInSecret(Event, frozen=True):
    """All that players learn of a secret NPC's lasting modifier."""

    public = ()


class ModifierChanged(Event, frozen=True):
    """`words` is its reason. At 0 it has ended."""

    amount: int
    turns: int | None = None


class ModifierCounted(Event, frozen=True):
    """In the test that follows. `words` is its reason."""

    amount: int


class Verdict(Event, frozen=True):
    public = ("landed", "backfired")
    landed: bool
    backfired: bool = False


class Dropped(Event, frozen=True):
    public = ()


class ConditionChanged(Event, frozen=True):
    public = ("condition", "gained")
    condition: Condition
    gained: bool


HoldWay = Literal["starts", "tightens", "stays", "loosens", "ends"]


class HoldChanged(Event, frozen=True):
    """The hold of `fighter` on `other`; at 0 it is over."""

    public = ("kind", "way")
    kind: HoldKind
    change: int | None
    amount: int | None
    working: int | None = None  # the amount at which it would leave the held fighter helpless, if it does not yet
    way: HoldWay = "ends"


class Healed(Event, frozen=True):
    """After a `rest` it is about no fighter, and `words` is the character's name."""

    public = ("amount", "healed", "left", "how")
    amount: int
    healed: Mapping[Place, int] = {}
    left: Mapping[Place, int] = {}
    how: Literal["gm", "fresh", "rest"] = "gm"
    revived: bool = False


class StruckFromOutside(Event, frozen=True):
    """`/gm damage`, or with `through_armor` `/gm hit`."""

    public = ("through_armor",)
    through_armor: bool = False


SHARED_EVENTS = tuple(Event.__subclasses__())
