"""Damage codes, weapons, armor and styles (S5, S29, S30)."""

import re
from collections.abc import Callable

from msgspec import Struct

from rules.errors import Refusal, listing, quote, within
from rules.gear import Catalog, telling_ending
from rules.names import fold
from rules.terms import ManeuverName
from rules.typed_text import GearName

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


class Weapon(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    name: GearName
    reach: int
    damage: Code
    implant: bool = False
    half_impact: bool = False
    shock: bool = False  # which meets half of Impact too

    def __str__(self) -> str:
        return WEAPONS.written(self)

    @property
    def figures(self) -> str:
        traits = (", implant" if self.implant else "") + (
            ", shock" if self.shock else ", half impact" * self.half_impact
        )
        return f"reach {self.reach}, {self.damage}{traits}"


class Armor(Struct, frozen=True, omit_defaults=True):
    name: GearName
    impact: int
    ballistic: int = 0

    def __str__(self) -> str:
        return ARMOR.written(self)

    @property
    def figures(self) -> str:
        return f"{self.ballistic}/{self.impact}"

    @property
    def is_helmet(self) -> bool:
        return telling_ending(self.name) == "helmet" and self.impact <= 2

    @property
    def is_heavy(self) -> bool:
        return telling_ending(self.name) == "heavy armor"


class Style(Struct, frozen=True):
    name: GearName
    dice: tuple[int, ...]  # for each of UNARMED_MANEUVERS

    def __str__(self) -> str:
        return STYLES.written(self)

    def dice_for(self, maneuver: ManeuverName) -> int:
        return self.dice[UNARMED_MANEUVERS.index(maneuver)] if maneuver in UNARMED_MANEUVERS else 0

    @property
    def figures(self) -> str:
        changes = [f"{name} {dice:+d}" for name, dice in zip(UNARMED_MANEUVERS, self.dice, strict=True) if dice]
        return ", ".join(changes) or "strike +0"


def impact(pieces: tuple[Armor, ...]) -> int:
    return _protection(pieces, lambda piece: piece.impact)


def ballistic(pieces: tuple[Armor, ...]) -> int:
    return _protection(pieces, lambda piece: piece.ballistic)


def _protection(pieces: tuple[Armor, ...], rating: Callable[[Armor], int]) -> int:
    """The best piece, plus the best helmet."""
    return sum(max((rating(p) for p in pieces if p.is_helmet == helmet), default=0) for helmet in (False, True))


def _own_weapon(name: str, figures: str) -> Weapon | None:
    found = re.fullmatch(
        r"reach:?\+?([0-9]{1,9}),([^,]+)((?:,implant|,half-?impact|,shock)*)", figures.replace(" ", "")
    )
    if not found:
        return None
    reach = within("A weapon's reach", int(found[1]), 0, 10)
    shock = "shock" in found[3]
    return Weapon(name, reach, read_code(found[2]), "implant" in found[3], shock or "half" in found[3], shock)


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


_IMPLANTS, _SHOCK = ("hand razors", "spurs"), ("stun baton", "shock glove")
_HALF_IMPACT = (*_SHOCK, "monofilament whip")

WEAPONS: Catalog[Weapon] = Catalog(
    kind="weapon",
    key="weapon",
    stock={
        name: Weapon(name, reach, read_code(code), name in _IMPLANTS, name in _HALF_IMPACT, name in _SHOCK)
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
            ("shock glove", 0, "7S stun"),
            ("monofilament whip", 2, "10S"),
            ("hand razors", 0, "(STR)L"),
            ("spurs", 0, "(STR)M"),
        )
    },
    own=_own_weapon,
    example="Chain (reach 2, (STR+1)M stun)",
    aliases={
        "spur": "spurs",
        "handrazor": "hand razors",
        "razors": "hand razors",
        "shockgloves": "shock glove",
        "monowhip": "monofilament whip",
        "knives": "knife",
        "dagger": "knife",
        "cyberspur": "spurs",
        "cyberspurs": "spurs",
        "quarterstaff": "staff",
    },
)

ARMOR: Catalog[Armor] = Catalog(
    kind="armor",
    key="armor",
    stock={
        name: Armor(name, against_blows, against_bullets)
        for name, against_bullets, against_blows in (
            ("armor clothing", 3, 0),
            ("armor vest", 2, 1),
            ("synthetic leather", 0, 1),
            ("real leather", 0, 2),
            ("lined coat", 4, 2),
            ("armor jacket", 5, 3),
            ("vest with plates", 4, 3),
            ("partial heavy armor", 6, 4),
            ("full heavy armor", 8, 6),
            ("helmet", 1, 1),
        )
    },
    own=_own_armor,
    example="Riot gear (4/3)",
    aliases={
        "armoredjacket": "armor jacket",
        "armoredvest": "armor vest",
        "armoredclothing": "armor clothing",
        "armorclothes": "armor clothing",
        "armorvestwithplates": "vest with plates",
        "armoredvestwithplates": "vest with plates",
        "platedvest": "vest with plates",
        "leatherjacket": "real leather",
        "leathers": "real leather",
        "syntheticleatherjacket": "synthetic leather",
        "syntheticleathers": "synthetic leather",
        "synthleather": "synthetic leather",
        "synthleatherjacket": "synthetic leather",
        "linedlongcoat": "lined coat",
    },
)

STYLES: Catalog[Style] = Catalog(
    kind="style",
    key="style",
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
    aliases={"capeoria": "Capoeira", "muaythai": "Thai Kick Boxing", "thaiboxing": "Thai Kick Boxing"},
)
