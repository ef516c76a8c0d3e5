"""The fixed words of the rules. They are stored and typed as they stand here, so none can be renamed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from rules.errors import Refusal, listing, quote

GameId = Literal["twilight", "shadowrun"]
Phase = Literal["gathering", "fighting", "closed"]
MoveName = Literal[
    "strike", "kick", "attack", "leapkick", "dive", "grapple", "strangle", "throw", "sweep", "hold", "shoot"
]
DefenseName = Literal["none", "block", "avoid", "throw", "counter", "parry", "dodge"]
DefenseOrder = Literal["ask", "auto", "smart", DefenseName]
ActionOrder = Literal["ask", "auto", "smart", "defend", MoveName]
KarmaOrder = Literal["ask", "serious", "never"]
FleeOrder = Literal["never", "slight", "light", "moderate", "serious"]
ManeuverName = Literal["strike", "kick", "throw", "sweep", "hold", "weapon"]
AttackOption = Literal["attack", "full", "pulled"]
HoldKind = Literal["grapple", "strangle", "hold"]
Part = Literal["arms", "legs"]
Location = Literal["head", "chest", "abdomen", "right arm", "left arm", "right leg", "left leg"]
Track = Literal["stun", "physical"]
Place = Literal[Location, Track]  # where damage is kept
Difficulty = Literal["Easy", "Average", "Difficult", "Formidable", "Impossible"]
SettableCondition = Literal["surprised", "prone", "unconscious", "dead", "out"]
Condition = Literal[SettableCondition, "dying", "controlled", "immobilized", "off-balance"]
SheetKey = Literal[
    "unarmed", "armed", "weapon", "armor", "ranged",
    "str", "agl", "con", "initiative", "acrobatics", "ucd", "grade", "small-arms", "thrown",
    "body", "quickness", "strength", "intelligence", "willpower", "style", "style-rating", "implants", "reaction",
    "initiative-dice", "pool", "reach", "karma", "threat", "unarmed-damage", "firearms", "throwing", "professional",
    "pain-resistance",
    # What else a written sheet may state:
    "name", "surname", "first name", "street name", "game", "metatype", "damage taken", "dead", "ballistic", "impact",
]  # fmt: skip
Stage = Literal["defense", "karma"]  # what an exchange waits for
HowAnswered = Literal["chosen", "orders", "timeout", "forced"]

DEFENSE_NAMES: tuple[DefenseName, ...] = get_args(DefenseName)
MANEUVER_NAMES: tuple[ManeuverName, ...] = get_args(ManeuverName)
KARMA_ORDERS: tuple[KarmaOrder, ...] = get_args(KarmaOrder)
PARTS: tuple[Part, ...] = get_args(Part)
LOCATIONS: tuple[Location, ...] = get_args(Location)
TRACKS: tuple[Track, ...] = get_args(Track)
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
SETTABLE_CONDITIONS: tuple[SettableCondition, ...] = get_args(SettableCondition)

# mypy lets any text be looked for in a plain list or set, so a misspelt condition would just never be found.
if TYPE_CHECKING:

    class ConditionList(list[Condition]):
        def __contains__(self, condition: Condition, /) -> bool: ...  # type: ignore[override]

    class ConditionSet(set[Condition]):
        def __contains__(self, condition: Condition, /) -> bool: ...  # type: ignore[override]

else:
    ConditionList, ConditionSet = list, set

Term = TypeVar("Term", bound=str)


def among(text: str | None, terms: Iterable[Term]) -> Term | None:
    for term in terms:
        if term == text:
            return term
    return None


def one_of(text: str, terms: Iterable[Term]) -> Term:
    """For a word that comes back from a button or a form."""
    if (term := among(text, terms)) is None:
        raise Refusal(f"{quote(text)} is not one of {listing(terms)}.")
    return term


SHOCK = "shock"  # the one reason for a lasting modifier that the rules give themselves (S41)
