"""Saved characters, and the description of a sheet that each game gives."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Generic, Protocol, TypeVar

from msgspec import Struct

from rules.errors import Refusal, listing, within
from rules.names import squash
from rules.terms import GameId, KarmaOrder, Place, SheetKey

# A sheet as it is typed, saved and exported: keyed by the options of `/character create`.
Values = Mapping[SheetKey, int | str]
Damage = Mapping[Place, int]


class Wounds(Struct, frozen=True, omit_defaults=True):
    damage: Damage = {}
    dead: bool = False


class WoundAges(Struct, frozen=True, omit_defaults=True):
    """When a character's wounds came. The encounters that have hurt it are numbered as they close."""

    encounters: int = 0
    added: Mapping[int, Damage] = {}  # what is still unhealed of each one's damage. Any other is older
    died_in: int = 0


class HealingStep(Struct, frozen=True, omit_defaults=True):
    """What a wound does next at rest (C37)."""

    minutes: int
    leaves: int
    spent: int = 0

    @property
    def to_go(self) -> int:
        return self.minutes - self.spent


class Character(Struct, frozen=True, omit_defaults=True):
    game: GameId
    name: str
    values: Values
    id: int | None = None
    damage: Damage = {}
    dead: bool = False
    ages: WoundAges = WoundAges()
    karma_order: KarmaOrder | None = None  # which it keeps from fight to fight (S32)
    unfinished: Mapping[Place, HealingStep] = {}  # as the last rest left them


class Item(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def figures(self) -> str:
        """What the brackets after its name hold."""


class Sheet(Protocol):
    @property
    def weapon(self) -> Item | None: ...

    @property
    def ranged(self) -> tuple[Item, ...]: ...

    def values(self) -> Values: ...


S = TypeVar("S", bound=Sheet)


class Field(Struct, frozen=True, dict=True):
    """One line of a sheet. Without `limits` it is text, which `read` checks and turns into what the sheet holds."""

    key: SheetKey
    label: str
    limits: tuple[int, int] | None = None
    required: bool = False
    aliases: tuple[str, ...] = ()
    read: Callable[[str], object] = str
    stock: Mapping[str, str] = {}  # each name, with its figures
    example: str = ""
    held_as: str = ""  # the sheet's attribute, where that is not named after the key
    # How sheets write it:
    asset_of: SheetKey | None = None  # a skill shown as `level / asset`, where the asset adds this attribute
    rated_by: SheetKey | None = None  # a name followed by a number, which belongs to this other field
    dice_after: SheetKey | None = None  # `9 + 3D6`: this field counts the dice, and that one is the first number
    has_formula: bool = False  # left out, it follows from other fields, as `derived` says under its label
    paired: bool = False  # `4/3`: the second figure is another rating, of no use here
    near: tuple[str, ...] = ()  # labels that are not this field's, though their writer may have meant it
    spellings: Mapping[str, str] = {}  # each stock name and alias, squashed, to the name

    @cached_property
    def attribute(self) -> str:
        return self.held_as or self.key.replace("-", "_")

    def checked(self, value: int | str) -> int | str:
        """In its usual form."""
        if self.limits:
            return within(self.label, int(value), *self.limits)
        return _written(self.read(str(value)))


def _written(held: object) -> int | str:
    if isinstance(held, tuple):
        return "; ".join(map(str, held))
    return held if isinstance(held, int) else str(held or "")


class SheetRules(Struct, Generic[S], frozen=True, dict=True):
    fields: tuple[Field, ...]
    kind: type[S]  # which has an attribute for each field
    stock: Mapping[str, Values]
    newcomer: str  # the stock sheet of a player who has no character
    derived: Callable[[S], Mapping[str, int]]
    warnings: Callable[[S], list[str]]
    # The field, if any, by which a saved character keeps the rules of the stock NPC that it was made from.
    stock_key: SheetKey | None = None

    @cached_property
    def by_key(self) -> Mapping[SheetKey, Field]:
        return {each.key: each for each in self.fields}

    def values_of(self, sheet: S) -> Values:
        return stated({each.key: _written(getattr(sheet, each.attribute)) for each in self.fields})

    def build(self, values: Values) -> S:
        """A checked sheet, or a refusal that names the value at fault."""
        if missing := [each.label for each in self.fields if each.required and each.key not in values]:
            raise Refusal(f"The sheet needs {listing(missing, 'and')}.")
        if (gun := self.by_key["ranged"].spellings.get(squash(str(values.get("weapon", ""))))) is not None:
            raise Refusal(
                f"The {gun} is a ranged weapon, which is never wielded. List it under ranged: on a sheet, "
                f"or name it in a shot: /shoot with:{gun}."
            )
        usual = stated({key: self.by_key[key].checked(value) for key, value in values.items()})
        held = {}
        for each in self.fields:
            if (value := usual.get(each.key)) is not None:
                held[each.attribute] = value if each.limits else each.read(str(value))
            elif each.rated_by in usual:
                raise Refusal(f"A {each.key} rating needs a {each.key}. Name one, or leave the rating out.")
        return self.kind(**held)


def stated(values: Mapping[SheetKey, int | str | None]) -> dict[SheetKey, int | str]:
    """Leave out what a sheet lacks."""
    return {key: value for key, value in values.items() if value is not None and value != ""}
