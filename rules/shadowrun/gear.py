"""Damage codes, weapons, armor and styles (S5, S29, S30)."""

import re

from msgspec import Struct

from rules.errors import Refusal, listing, quote, within
from rules.gear import Catalog
from rules.names import fold
from rules.terms import (
    ManeuverName,
)

LEVELS = "LMSD"
UNARMED_MANEUVERS: tuple[ManeuverName, ...] = ("strike", "kick", "throw", "sweep", "hold")
_CODE = re.compile(r"(?:([0-9]{1,9})|\(?(str)(?:ength)?([+-][0-9]{1,9})?\)?)([lmsd])(\(?(?:stun|physical)\)?)?")


class Code(Struct, frozen=True, omit_defaults=True):
    power: int
    level: int  # a place in LEVELS
    stun: bool = False
    adds_strength: bool = False

    def __str__(self) -> str:
        power = f"(STR{f'{self.power:+d}' if self.power else ''})" if self.adds_strength else self.power
        return f"{power}{LEVELS[self.level]}{' stun' if self.stun else ''}"


def read_code(text: str) -> Code:
    found = _CODE.fullmatch(fold(text[:100]).replace(" ", ""))
    if not found:
        raise Refusal(
            f"{quote(text)} is not a damage code. Write a Power and a level (L, M, S or D), "
            "as in 9M, 6S stun or (STR+2)M."
        )
    power = within("Power", int(found[1]), 1, 99) if found[1] else within("A STR bonus", int(found[3] or 0), -30, 30)
    return Code(power, LEVELS.index(found[4].upper()), "stun" in (found[5] or ""), bool(found[2]))


class Weapon(Struct, frozen=True, omit_defaults=True):
    name: str
    reach: int
    damage: Code
    implant: bool = False

    def __str__(self) -> str:
        return WEAPONS.written(self)

    @property
    def figures(self) -> str:
        return f"reach {self.reach}, {self.damage}{', implant' if self.implant else ''}"


class Armor(Struct, frozen=True, omit_defaults=True):
    name: str
    impact: int
    ballistic: int | None = None  # kept only so that one's own armor reads as it was typed

    def __str__(self) -> str:
        return ARMOR.written(self)

    @property
    def figures(self) -> str:
        return f"Impact {self.impact}" if self.ballistic is None else f"{self.ballistic}/{self.impact}"

    @property
    def is_helmet(self) -> bool:
        return fold(self.name).endswith("helmet") and self.impact <= 2


class Style(Struct, frozen=True):
    name: str
    dice: tuple[int, ...]  # for each of UNARMED_MANEUVERS

    def __str__(self) -> str:
        return STYLES.written(self)

    @property
    def figures(self) -> str:
        changes = [f"{name} {dice:+d}" for name, dice in zip(UNARMED_MANEUVERS, self.dice, strict=True) if dice]
        return ", ".join(changes) or "strike +0"


def impact(pieces: tuple[Armor, ...]) -> int:
    """The best piece, plus the best helmet."""
    return sum(max((p.impact for p in pieces if p.is_helmet == helmet), default=0) for helmet in (False, True))


def _own_weapon(name: str, figures: str) -> Weapon | None:
    found = re.fullmatch(r"reach:?\+?([0-9]{1,9}),([^,]+)(,implant)?", figures.replace(" ", ""))
    if not found:
        return None
    return Weapon(name, within("A weapon's reach", int(found[1]), 0, 10), read_code(found[2]), bool(found[3]))


def _own_armor(name: str, figures: str) -> Armor | None:
    found = re.fullmatch(r" ?\+?([0-9]{1,9}) ?/ ?\+?([0-9]{1,9}) ?", figures)
    if not found:
        return None
    return Armor(name, within("Impact", int(found[2]), 0, 99), within("Ballistic", int(found[1]), 0, 99))


def _own_style(name: str, figures: str) -> Style | None:
    dice: dict[str, int] = {}
    for part in figures.replace(" ", "").split(","):
        found = re.fullmatch(r"([a-z]+):?([+-]?[0-9]{1,9})", part)
        if not found or found[1] in dice:
            return None
        if found[1] not in UNARMED_MANEUVERS:
            raise Refusal(f"A style gives dice to {listing(UNARMED_MANEUVERS)}, not to {quote(found[1])}.")
        dice[found[1]] = within("A style's dice", int(found[2]), -10, 10)
    return Style(name, tuple(dice.get(maneuver, 0) for maneuver in UNARMED_MANEUVERS))


WEAPONS: Catalog[Weapon] = Catalog(
    kind="weapon",
    stock={
        name: Weapon(name, reach, read_code(code), implant=name in ("hand razors", "spurs"))
        for name, reach, code in (
            ("knife", 0, "(STR)L"),
            ("survival knife", 0, "(STR+2)L"),
            ("sword", 1, "(STR+2)M"),
            ("katana", 1, "(STR+3)M"),
            ("combat axe", 2, "(STR)S"),
            ("pole arm", 2, "(STR)S"),
            ("club", 1, "(STR+1)M stun"),
            ("sap", 0, "(STR+2)M stun"),
            ("staff", 2, "(STR+2)M stun"),
            ("stun baton", 1, "6S stun"),
            ("hand razors", 0, "(STR)L"),
            ("spurs", 0, "(STR)M"),
        )
    },
    own=_own_weapon,
    example="Chain (reach 2, (STR+1)M stun)",
    aliases={"spur": "spurs", "handrazor": "hand razors", "razors": "hand razors"},
)

ARMOR: Catalog[Armor] = Catalog(
    kind="armor",
    stock={
        name: Armor(name, rating)
        for name, rating in (
            ("armor clothing", 0),
            ("armor vest", 1),
            ("synthetic leather", 1),
            ("real leather", 2),
            ("lined coat", 2),
            ("armor jacket", 3),
            ("vest with plates", 3),
            ("partial heavy armor", 4),
            ("full heavy armor", 6),
            ("helmet", 1),
        )
    },
    own=_own_armor,
    example="Riot gear (4/3)",
    aliases={"armoredjacket": "armor jacket", "armoredvest": "armor vest", "armorvestwithplates": "vest with plates"},
)

STYLES: Catalog[Style] = Catalog(
    kind="style",
    stock={
        name: Style(name, dice)
        for name, dice in (
            ("Aikido", (-2, -2, 0, 0, 2)),
            ("Animal Kung Fu", (2, 0, -1, 0, -1)),
            ("Boxing", (2, -2, -1, -1, 0)),
            ("Capoeira", (-1, 2, -2, 2, -1)),
            ("Choi Li Fut", (0, 0, 0, 0, -1)),
            ("Judo", (-1, -1, 1, 0, 0)),
            ("Karate", (1, 0, -1, 0, -1)),
            ("Savate", (-1, 2, -1, 0, -1)),
            ("Tae Kwon Do", (1, 1, -1, -1, -1)),
            ("Thai Kick Boxing", (0, 2, -1, -1, -1)),
            ("Wrestling", (-1, -1, 1, 0, 1)),
        )
    },
    own=_own_style,
    example="Sumo (strike -1, throw +2)",
    aliases={"capeoria": "Capoeira"},
)
