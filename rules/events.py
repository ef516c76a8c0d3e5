"""What happened, as facts. Cards, history and exports are all drawn from these, and they are stored."""

from msgspec import Struct

from rules.model import Orders


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    """Figures that a secret could hide go in a field named `working`; text that a user typed goes in `words`."""

    fighter: int = 0
    other: int = 0
    words: str = ""
    secret: bool = False
    exchange: int = 0
    recap: bool = False  # repeated from the attack's entry, so that the defense's entry can draw the whole card


class Opened(Event, frozen=True):
    game: str


class Started(Event, frozen=True):
    pass


class Closed(Event, frozen=True):
    pass


class GmNamed(Event, frozen=True):
    """`words` is the member's name."""

    removed: bool = False


class SettingChanged(Event, frozen=True):
    setting: str
    value: str
    saved: bool = False


class Undone(Event, frozen=True):
    entry: int


class HistoryErased(Event, frozen=True):
    pass


class Joined(Event, frozen=True):
    npc: bool = False
    borrowed: str | None = None  # the stock sheet given to a player who has no character (C23)


class Left(Event, frozen=True):
    pass


class SheetEdited(Event, frozen=True):
    pass


class TurnEnded(Event, frozen=True):
    turn: int


class TurnBegan(Event, frozen=True):
    turn: int


class ActionGiven(Event, frozen=True):
    pass


class Waited(Event, frozen=True):
    pass


class Passed(Event, frozen=True):
    pass


class Acted(Event, frozen=True):
    pass


class Wielded(Event, frozen=True):
    """`words` is the weapon."""

    armed: bool


class Moved(Event, frozen=True):
    start: int
    to: int
    placed: bool = False


class OrdersGiven(Event, frozen=True):
    working: Orders | None


class Attempted(Event, frozen=True):
    """A roll that is no attack. `what` is `escape`, `stand`, or the name of a trait."""

    what: str


class Declared(Event, frozen=True):
    """`words` is the weapon."""

    move: str
    aimed: str | None = None
    full: bool = False


class Answered(Event, frozen=True):
    defense: str
    how: str  # chosen, orders, timeout or forced
    maneuver: str | None = None
    working: str | None = None  # why there was no choice


class Verdict(Event, frozen=True):
    landed: bool
    backfired: bool = False


class Dropped(Event, frozen=True):
    pass


class ConditionChanged(Event, frozen=True):
    condition: str
    gained: bool


class HoldChanged(Event, frozen=True):
    """The hold of `fighter` on `other`; at 0 it is over."""

    kind: str
    change: int
    amount: int
    working: int | None = None  # the amount at which it would leave the held fighter helpless, if it does not yet


class Healed(Event, frozen=True):
    amount: int


class StruckFromOutside(Event, frozen=True):
    """`/gm damage`, or with `through_armor` `/gm hit`."""

    through_armor: bool = False


SHARED_EVENTS = tuple(Event.__subclasses__())
