"""A Shadowrun sheet, and the stock NPCs (S1, S2, S28)."""

from msgspec import Struct

from rules.characters import Field, SheetRules, Values
from rules.frozen import replace
from rules.shadowrun.gear import ARMOR, STYLES, WEAPONS, Armor, Code, Style, Weapon, ballistic, impact, read_code
from rules.shadowrun.ranged import RANGED, Ranged
from rules.terms import SheetKey

_ATTRIBUTES: tuple[SheetKey, ...] = ("body", "quickness", "strength", "intelligence", "willpower")


class Sheet(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    body: int
    quickness: int
    strength: int
    intelligence: int
    willpower: int
    unarmed: int | None = None
    armed: int | None = None
    style: Style | None = None
    style_rating: int | None = None
    implants: int | None = None
    reaction: int | None = None
    initiative_dice: int | None = None
    pool: int | None = None
    reach: int | None = None
    weapon: Weapon | None = None
    armor: tuple[Armor, ...] = ()
    karma: int | None = None
    threat: int | None = None
    unarmed_damage: Code | None = None
    firearms: int | None = None
    throwing: int | None = None
    ranged: tuple[Ranged, ...] = ()
    professional: int | None = None
    pain_resistance: int | None = None

    def values(self) -> Values:
        return SHEETS.values_of(self)

    @property
    def current_reaction(self) -> int:
        return (self.quickness + self.intelligence) // 2 if self.reaction is None else self.reaction

    @property
    def full_pool(self) -> int:
        if self.threat:
            return 0
        if self.pool is not None:
            return self.pool
        heaviest = max((piece.ballistic for piece in self.armor if piece.is_heavy), default=0)
        return max(0, (self.quickness + self.intelligence + self.willpower) // 2 - max(0, heaviest - self.quickness))

    @property
    def unarmed_rating(self) -> int:
        return (self.unarmed or 0) if self.style_rating is None else self.style_rating


def _derived(sheet: Sheet) -> dict[str, int]:
    return {
        "Reaction": sheet.current_reaction,
        "Combat Pool": sheet.full_pool,
        "Impact": impact(sheet.armor),
        "Ballistic": ballistic(sheet.armor),
    }


def _warnings(sheet: Sheet) -> list[str]:
    found = []
    if not sheet.unarmed_rating:
        found.append(
            "Untrained in Unarmed: unarmed maneuvers roll Strength at +4 TN, with no Combat Pool and no style dice."
        )
    if sheet.threat and sheet.pool:
        found.append("A Threat Rating takes the place of the Combat Pool, so the pool on this sheet is not used.")
    return found


def _stock(figures: tuple[int, ...], also: Values) -> Values:
    keys: tuple[SheetKey, ...] = (*_ATTRIBUTES, "unarmed", "armed")
    return {**dict(zip(keys, figures, strict=True)), "firearms": figures[-1], "throwing": figures[-1], **also}


def _paired(*labels: str) -> tuple[str, ...]:
    """Published NPCs give these figures together with a Professional Rating."""
    endings = ("", "/professional rating", "/professional", "/prof rating", "/prof", "/pro", "/pr")
    return tuple(label + ending for label in labels for ending in endings)


_ATTRIBUTE, _SKILL = (1, 30), (0, 20)
_OTHER_STYLES = ("kung fu", "kickboxing", "jujitsu", "ninjutsu", "escrima", "arnis", "krav maga", "hapkido", "tai chi")
_WEAPON_SKILLS = ("edged weapons", "clubs", "pole arms", "whips", "blades", "melee", "melee weapons")

SHEETS: SheetRules[Sheet] = SheetRules(
    fields=(
        Field("body", "Body", _ATTRIBUTE, required=True, aliases=("b", "bod", "bdy")),
        Field("quickness", "Quickness", _ATTRIBUTE, required=True, aliases=("q", "qui", "quick", "qck", "qu", "quk")),
        Field("strength", "Strength", _ATTRIBUTE, required=True, aliases=("s", "str")),
        Field("intelligence", "Intelligence", _ATTRIBUTE, required=True, aliases=("i", "int")),
        Field("willpower", "Willpower", _ATTRIBUTE, required=True, aliases=("w", "wil", "will", "wp")),
        Field("unarmed", "Unarmed", _SKILL, aliases=("unarmed combat", "unarmed cbt"), near=("brawling",)),
        Field("armed", "Armed", _SKILL, aliases=("armed combat", "armed cbt"), near=_WEAPON_SKILLS),
        replace(
            STYLES.field(
                "martial art", "martial arts", "martial arts style", "fighting style", rated_by="style-rating"
            ),
            near=_OTHER_STYLES,
        ),
        Field("style-rating", "Style rating", _SKILL),
        Field(
            "implants",
            "Implants",
            _SKILL,
            aliases=("cyber implant weapons", "cyber implant combat", "cyber implant", "implant weapons"),
        ),
        Field("reaction", "Reaction", (1, 60), aliases=("r", "rea", "react", "reac", "rct"), has_formula=True),
        Field(
            "initiative-dice",
            "Initiative dice",
            (1, 5),
            aliases=("init dice", "initiative", "init", "ini"),
            dice_after="reaction",
        ),
        Field("pool", "Combat Pool", (0, 60), aliases=("combat", "cp", "combat dice pool"), has_formula=True),
        Field("reach", "Reach", (0, 2), aliases=("natural reach",)),
        WEAPONS.field("melee weapon"),
        ARMOR.field("armour", "body armor", several=True),
        Field(
            "karma", "Karma Pool", (0, 20), aliases=_paired("karma pool", "karma", "kp"), paired=True, near=("karma",)
        ),
        Field("threat", "Threat Rating", (1, 20), aliases=_paired("threat rating", "threat", "tr"), paired=True),
        Field("unarmed-damage", "Unarmed damage", read=lambda text: text and read_code(text), example="(STR)S"),
        Field("firearms", "Firearms", _SKILL),
        Field("throwing", "Throwing", _SKILL, aliases=("throwing weapons", "thrown weapons")),
        RANGED.field("ranged weapon", "ranged weapons", several=True),
        Field("professional", "Professional Rating", (1, 4), aliases=("prof rating", "pr")),
        Field("pain-resistance", "Pain Resistance", (0, 10)),
    ),
    kind=Sheet,
    stock={
        "ganger": _stock((4, 4, 4, 3, 3, 3, 3), {"weapon": "knife", "armor": "real leather"}),
        "guard": _stock((4, 3, 4, 3, 3, 3, 4), {"weapon": "club", "armor": "armor vest"}),
        "martial artist": _stock((5, 6, 5, 4, 4, 5, 2), {"style": "Karate", "style-rating": 7}),
        "samurai": _stock(
            (6, 6, 6, 5, 5, 6, 6), {"reaction": 9, "initiative-dice": 3, "weapon": "katana", "armor": "armor jacket"}
        ),
        "troll": _stock((10, 3, 9, 2, 3, 5, 4), {"reach": 1, "armor": "armor jacket"}),
    },
    newcomer="guard",
    derived=_derived,
    warnings=_warnings,
)
