"""Weapons and armor (T35, T36)."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from rules.errors import Refusal, listing, quote, within
from rules.gear import Catalog, by_name
from rules.names import Keyword, keyword, squash
from rules.notation.parse import parse_arithmetic
from rules.notation.tree import Node
from rules.terms import LOCATIONS, Location
from rules.typed_text import GearName

_GROUPS = {"arms": ("right arm", "left arm"), "legs": ("right leg", "left leg"), "torso": ("chest", "abdomen")}


class Weapon(Struct, frozen=True):
    name: GearName
    range: Literal["short", "long"] | None  # a garrote has none
    modifier: int = 0
    damage: Keyword = ""  # arithmetic alone

    def __str__(self) -> str:
        return WEAPONS.written(self)

    @property
    def figures(self) -> str:
        return f"{self.range}, {self.modifier:+d}, {self.damage}" if self.range else "doubles a strangle"


class Armor(Struct, frozen=True):
    name: GearName
    value: int
    covers: tuple[Location, ...]

    def __str__(self) -> str:
        return ARMOR.written(self)

    @property
    def figures(self) -> str:
        return f"{self.value}: {', '.join(self.covers)}"


@lru_cache(maxsize=256)
def damage_dice(text: str) -> Node:
    return parse_arithmetic(text)


def _own_weapon(name: str, figures: str) -> Weapon | None:
    found = re.fullmatch(r"(short|long),([+-]?[0-9]{1,9}),(.+)", figures.replace(" ", ""))
    if not found:
        return None
    # As typed first: without its spaces, "1 1d6" would pass for 11d6.
    damage_dice(figures.split(",", 2)[2])
    return Weapon(
        name,
        "long" if found[1] == "long" else "short",
        within("A weapon's modifier", int(found[2]), -20, 20),
        found[3].replace("str", "STR"),
    )


def _own_armor(name: str, figures: str) -> Armor | None:
    found = re.fullmatch(r" ?([0-9]{1,9}) ?:(.+)", figures)
    if not found:
        return None
    covered: set[str] = set()
    for word in re.split(r"[,;&]| and ", found[2]):
        location = keyword(word, LOCATIONS)
        if not location and squash(word) not in _GROUPS:
            raise Refusal(f"Armor cannot cover {quote(word)}. It covers {listing([*LOCATIONS, *_GROUPS])}.")
        covered.update([location] if location else _GROUPS[squash(word)])
    value = within("An armor value", int(found[1]), 0, 100)
    return Armor(name, value, tuple(location for location in LOCATIONS if location in covered))


GARROTE = Weapon("garrote", None)

WEAPONS: Catalog[Weapon] = Catalog(
    kind="weapon",
    key="weapon",
    stock=by_name(
        Weapon("bottle", "short", 0, "1d6/2"),
        Weapon("knife", "short", 2, "1d6"),
        Weapon("hatchet", "short", 0, "1d6+STR/2"),
        Weapon("club", "short", -1, "1d6+STR/2"),
        Weapon("rifle butt", "short", -1, "1d6+STR/2"),
        Weapon("bayonet", "long", 1, "1d6+STR/2"),
        Weapon("machete", "long", 1, "1d6+STR/2"),
        Weapon("spear", "long", 0, "1d6+STR/2"),
        Weapon("axe", "long", -2, "1d6+STR"),
        GARROTE,
    ),
    own=_own_weapon,
    example="Entrenching tool (short, -1, 1d6+STR/2)",
    aliases={"garotte": "garrote", "garrotte": "garrote", "ax": "axe", "knives": "knife", "dagger": "knife"},
)

ARMOR: Catalog[Armor] = Catalog(
    kind="armor",
    key="armor",
    stock=by_name(
        Armor("flak jacket", 1, ("chest", "abdomen")),
        Armor("Kevlar vest", 1, ("chest", "abdomen")),
        Armor("steel helmet", 1, ("head",)),
        Armor("Kevlar helmet", 1, ("head",)),
    ),
    own=_own_armor,
    example="Plate carrier (2: chest, abdomen)",
    aliases={"flakvest": "flak jacket", "pasgtvest": "Kevlar vest", "pasgthelmet": "Kevlar helmet"},
)


def best_armor(pieces: tuple[Armor, ...], location: Location) -> Armor | None:
    return max((piece for piece in pieces if location in piece.covers), key=lambda piece: piece.value, default=None)
