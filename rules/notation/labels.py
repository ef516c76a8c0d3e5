"""The words after a roll: a label, a target number, or notation that must not be ignored."""

import re

from rules.notation.tree import Node, pools

_AS_A_LABEL = "If it is a label, put # before it."
_TARGET = r"(?:vs\.?|versus|against|target(?: number)?|tn)[ :=]*(?:tn ?|target )?([0-9]{1,9})(?![0-9a-z])"
_TARGET_FIRST = re.compile(rf"{_TARGET}((?: ?[+-] ?[0-9]{{1,9}}(?![0-9d]))*)(?: |$|(?=#))", re.IGNORECASE)
_TARGET_ANYWHERE = re.compile(rf"\b{_TARGET}", re.IGNORECASE)
_ADVANTAGE = re.compile(r"(?:^| )(adv|dis|(dis)?advantage)$", re.IGNORECASE)
# Other bots' modifiers, and arithmetic that follows a word: as a label they would be silently ignored.
_LOOKS_LIKE_NOTATION = re.compile(
    r"^(!|[a-z]{1,3}[<>=]{0,2}[0-9]|(x|k|kh|kl|d|dl|e|r|t|plus|minus|times) [0-9]|(k|kh|kl|d|dl|dh|e|ie|r|ro)$)"
    r"|(?<![a-z])[0-9]*d[0-9]|(\+|\*| -) ?[0-9]",
    re.IGNORECASE,
)
_POOL_MODIFIER = re.compile(
    r"^(?:[bc]|i?e|ul|nr)$|\b(?:t|tl|f|i?e|k[hlm]?|i?r[gor]?|c[sf])[<>=]*(?:1?[0-9]|20)\b|[<>]=? ?[0-9]"
)
_OTHER_READINGS = {
    re.compile(
        r"([0-9]*d[0-9]+)!>=? ?([0-9]+)"
    ): "That counts successes. To explode on {1} or more, as Roll20 does, write {0} ie{1}.",
    re.compile(r"(?:^|; ?)\+d([0-9]+)"): "That is one die. For advantage, as in Dice Maiden, write 2d{0}kh1.",
    re.compile(r"(?:^|; ?)-d([0-9]+)"): "That is minus one die. For disadvantage, as in Dice Maiden, write 2d{0}kl1.",
    re.compile(r"[0-9] ?ro<([0-9]+)"): "That leaves a {0} alone. To roll it again too, as Roll20 does, write ro<={0}.",
}


def split_target(label: str) -> tuple[int, str] | None:
    """`vs 4+1 kick` gives 5 and `kick`."""
    if not (found := _TARGET_FIRST.match(label)):
        return None
    modifiers = re.findall(r"[+-][0-9]+", found[2].replace(" ", ""))
    return int(found[1]) + sum(map(int, modifiers)), label[found.end() :]


def objection_to(label: str, expression: Node) -> str | None:
    """Why these words cannot be taken for a label."""
    if _ADVANTAGE.search(label):
        return "For advantage write 2d20kh1, and for disadvantage 2d20kl1."
    dice = pools(expression)
    is_a_pool = sum(pool.count for pool in dice) > 1
    # A number that no one die can reach is meant for the sum.
    target = _TARGET_ANYWHERE.search(label)
    if is_a_pool and target and (int(target[1]) <= max(pool.sides for pool in dice) or "tn" in target[0].lower()):
        return f"To count successes, end the dice with t{target[1]}, or d6 with tn{target[1]}. {_AS_A_LABEL}"
    if not label or _LOOKS_LIKE_NOTATION.search(label):
        return _AS_A_LABEL
    if is_a_pool and (modifier := _POOL_MODIFIER.search(label)):
        return f"{modifier[0]} looks like a modifier, and I cannot play it there. {_AS_A_LABEL}"
    return None


def other_readings(typed: str) -> list[str]:
    """A line for each form that another bot reads differently."""
    dice = re.sub(r"#[^;]*|\[[^\[\]]*\]", "", typed.strip().lower())
    return [advice.format(*found.groups()) for form, advice in _OTHER_READINGS.items() if (found := form.search(dice))]
