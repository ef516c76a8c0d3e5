"""A fighter's state in words, without what goes without saying."""

from collections.abc import Iterable

from rules.queries.overview import FighterView
from rules.terms import Condition

_WORDS: dict[Condition, str] = {"unconscious": "out cold", "out": "out of the fight"}
_NEEDLESS: dict[Condition, tuple[Condition, ...]] = {
    "dying": ("unconscious",),
    "unconscious": ("prone", "surprised", "off-balance"),
    "out": ("prone", "surprised", "off-balance"),
}


def conditions_in_words(conditions: Iterable[Condition]) -> list[str]:
    """Prone and unconscious is "out cold"."""
    held = list(conditions)
    needless = {other for each in held for other in _NEEDLESS.get(each, ())}
    return [_WORDS.get(each, each) for each in held if each not in needless]


def wound_in_words(fighter: FighterView) -> list[str]:
    """The level of their wounds, as far as their conditions do not tell it."""
    if not fighter.damage or "dead" in fighter.conditions:
        return []
    is_down = "unconscious" in fighter.conditions
    return [each for each in fighter.wound.split(", ") if not (is_down and each.startswith("deadly"))]


def state_in_words(fighter: FighterView) -> list[str]:
    """Empty if they are fit and unhurt."""
    return conditions_in_words(fighter.conditions) + wound_in_words(fighter)
