"""Several figures for one label, each under a word of its own: a table's columns, or an object's keys."""

import re
from collections.abc import Mapping

from rules.sheets.vocabulary import Item, is_blank, key_of

_BASE = ("base", "natural", "unaugmented", "baserating", "basevalue", "nat")
_PLAIN = ("level", "lvl", "rating", "rtg", "value", "score", "rank", "ranks", "stat", "skilllevel")
_IN_PLAY = ("total", "final", "augmented", "aug", "modified", "adjusted", "effective", "cybered", "current", "asset")
_BONUSES = ("mod", "mods", "modifier", "bonus", "racial", "race", "cyber", "cyberware", "bio", "bioware", "magic")
FIGURE_COLUMNS = {*_BASE, *_PLAIN, *_IN_PLAY}
_WHOLE = re.compile(r"[+-]?[0-9]{1,4}")


def figure_among(line: int, label: str, cells: Mapping[str, str]) -> Item | None:
    """Written as a sheet would have it: the base, and then the figure in play in brackets."""
    found = {key_of(word): text.strip() for word, text in cells.items() if not is_blank(text)}

    def first(words: tuple[str, ...]) -> str:
        return next((found[word] for word in words if re.search("[0-9]", found.get(word, ""))), "")

    base, plain, in_play = first(_BASE), first(_PLAIN), first(_IN_PLAY)
    bonuses = [int(found[word]) for word in _BONUSES if _WHOLE.fullmatch(found.get(word, ""))]
    if base and not plain and not in_play and _WHOLE.fullmatch(base) and any(bonuses):
        in_play = str(int(base) + sum(bonuses))
    figures = list(dict.fromkeys(filter(None, (base, plain, in_play))))
    if len(figures) > 1 and not all(map(_WHOLE.fullmatch, figures)):
        del figures[:-1]
    value = f"{figures[0]} ({figures[-1]})" if len(figures) > 1 else "".join(figures)
    if dice := found.get("dice"):
        value = f"{value} + {dice}" + "d6" * dice.isdigit() if "init" in label.lower() else value
    return Item(line, label, value.lstrip(" +"), assets=found.get("asset") == value) if value else None


def described(name: str, cells: Mapping[str, str]) -> str:
    """An item of gear, as a line of text would have it."""
    details = [f"{word} {text}" for word, text in cells.items() if not is_blank(text) and len(text) <= 40]
    details.sort(key=lambda each: not re.match("(?i)reach|dam|ball|imp|rat|equip|worn", each))  # a long text is cut
    return f"{name} [{', '.join(details[:10])}]" if details else name
