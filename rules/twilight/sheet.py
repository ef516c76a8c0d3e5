"""A Twilight sheet, and the grades of NPC (T1 to T3, T32)."""

from msgspec import Struct

from rules.characters import Field, SheetRules, Values
from rules.errors import Refusal, listing, quote
from rules.names import Keyword, keyword
from rules.terms import Place
from rules.twilight.gear import ARMOR, WEAPONS, Armor, Weapon
from rules.twilight.ranged import RANGED, Ranged


class Sheet(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    strength: int
    agility: int
    constitution: int
    initiative: int
    unarmed: int | None = None
    armed: int | None = None
    acrobatics: int | None = None
    ucd: int | None = None
    weapon: Weapon | None = None
    armor: tuple[Armor, ...] = ()
    grade: Keyword | None = None
    small_arms: int | None = None
    thrown: int | None = None
    ranged: tuple[Ranged, ...] = ()

    def values(self) -> Values:
        return SHEETS.values_of(self)

    def current_strength(self, weakened: bool) -> int:
        return max(1, self.strength // 2) if weakened else self.strength

    def current_ucd(self, weakened: bool) -> int:
        if self.ucd is not None:
            return max(1, self.ucd // 2) if weakened else self.ucd
        return max(1, self.current_strength(weakened) * (self.unarmed or 0) // 10)

    def capacity(self, location: Place) -> int:
        if location == "head":
            return self.constitution * 2
        return (self.strength + self.constitution) * (3 if location == "chest" else 2)


def _derived(sheet: Sheet) -> dict[str, int]:
    return {
        "Unarmed asset": sheet.strength + (sheet.unarmed or 0),
        "Armed asset": sheet.strength + (sheet.armed or 0),
        "Agility asset": sheet.agility + (sheet.acrobatics or 0),
        "UCD": sheet.current_ucd(weakened=False),
    }


def _warnings(sheet: Sheet) -> list[str]:
    if sheet.unarmed is not None:
        return []
    return [
        "Untrained in Unarmed: strikes, kicks, blocks and throws use STR alone and are one level harder, "
        f"and UCD is {sheet.current_ucd(weakened=False)}. Even Unarmed 0 counts as trained."
    ]


def _grade(initiative: int, attribute: int, skill: int) -> Values:
    skills: Values = {"unarmed": skill, "armed": skill, "small-arms": skill, "thrown": skill}
    return {"str": attribute, "agl": attribute, "con": attribute, "initiative": initiative, **skills}


def _read_grade(text: str) -> str:
    if (grade := keyword(text, (*_GRADES, "none"))) is None:
        raise Refusal(f"A grade is {listing((*_GRADES, 'none'))}, not {quote(text)}.")
    return "" if grade == "none" else grade


def _melee_skill(kind: str, initials: str) -> tuple[str, ...]:
    """Version 2.0 has both skills as branches of Melee Combat."""
    branches = (f"{skill} {kind}" for skill in ("melee combat", "melee", "martial arts"))
    return (initials, *(f"{kind} {skill}" for skill in ("martial arts", "martial art", "ma", "combat")), *branches)


_GRADES = {
    "novice": _grade(1, 6, 3),
    "experienced": _grade(3, 6, 5),
    "veteran": _grade(4, 7, 6),
    "elite": _grade(5, 8, 7),
}
_ATTRIBUTE, _SKILL = (1, 20), (0, 20)

SHEETS: SheetRules[Sheet] = SheetRules(
    fields=(
        Field("str", "STR", _ATTRIBUTE, required=True, aliases=("strength",), held_as="strength"),
        Field("agl", "AGL", _ATTRIBUTE, required=True, aliases=("agility", "agi"), held_as="agility"),
        Field("con", "CON", _ATTRIBUTE, required=True, aliases=("constitution",), held_as="constitution"),
        Field("initiative", "Initiative", _ATTRIBUTE, required=True, aliases=("init", "ini")),
        Field(
            "unarmed",
            "Unarmed",
            _SKILL,
            aliases=_melee_skill("unarmed", "uma"),
            near=("melee combat", "hand to hand", "brawling"),
            asset_of="str",
        ),
        Field("armed", "Armed", _SKILL, aliases=_melee_skill("armed", "ama"), asset_of="str"),
        Field("acrobatics", "Acrobatics", _SKILL, aliases=("acro",), asset_of="agl"),
        Field(
            "ucd",
            "UCD",
            (1, 100),
            aliases=("unarmed combat damage", "unarmed damage", "unarmed combat damage rating", "unarmed dmg", "ucdr"),
            has_formula=True,
        ),
        WEAPONS.field("melee weapon"),
        ARMOR.field("armour", "body armor", several=True),
        Field(
            "grade",
            "Grade",
            aliases=("npc grade", "npc level", "npc type", "combat level", "experience level", "experience", "level"),
            read=_read_grade,
            example="veteran",
        ),
        Field("small-arms", "Small Arms", _SKILL, asset_of="str"),
        Field("thrown", "Thrown", _SKILL, aliases=("thrown weapon", "thrown weapons"), asset_of="str"),
        RANGED.field("ranged weapon", "ranged weapons", several=True),
    ),
    kind=Sheet,
    stock=_GRADES,
    newcomer="experienced",
    derived=_derived,
    warnings=_warnings,
    stock_key="grade",
)
