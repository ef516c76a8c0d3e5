"""NPCs who have yet to enter a fight. Squads are stored, so a change to these needs a migration."""

from msgspec import Struct

from rules.characters import Character, Values
from rules.orders import Orders
from rules.terms import GameId


class Template(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What every NPC is made from, be it a stock sheet, a character or a member of a squad."""

    name: str
    values: Values
    side: str
    orders: Orders
    at: int = 0
    note: str = ""
    secret: bool = False
    stock: str | None = None  # a squad's member has none: a grade is among its values


class Squad(Struct, frozen=True, omit_defaults=True):
    """C36."""

    game: GameId
    name: str
    members: tuple[Template, ...]
    id: int | None = None


# What the `sheet` of a command can name. A stock sheet is a `Character` with no id.
Saved = Character | Squad
