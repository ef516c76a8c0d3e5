"""How a sheet describes a weapon or a piece of armor: its name, and the figures after it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from rules.games import GAMES

CODE = re.compile(
    r"(?<![\w.-])(?:(?P<power>[0-9]{1,2})|\(?(?:(?i:str(?:ength)?)|S(?=\+)) ?(?P<bonus>[+-] ?[0-9]{1,2})?\)? ?)"
    r"(?!D[0-9])(?P<level>[LMSD])[0-9]?\b(?P<stun>,? ?\(?(?i:stun))?"
)
REACH = re.compile(r"reach[:= ]*\+?([0-9])\b|\b([0-9]) ?(?:reach|R)\b", re.IGNORECASE)
_RATINGS = re.compile(r"(?<![0-9/.])\+?([0-9]{1,2}) ?(?:ballistic|b)? ?/ ?(?:i ?)?\+?([0-9]{1,2})(?![0-9/])", re.I)
_BALLISTIC, _IMPACT = (
    re.compile(
        rf"\b(?:{word}|{word[:3]}|{word[0]})(?: rating)?[:=. ]*\+?([0-9]{{1,2}})\b|\b([0-9]{{1,2}}) {word}", re.I
    )
    for word in ("ballistic", "impact")
)
# What says more about the item before it, and is no item itself.
_DETAIL = re.compile(
    r"(?:reach|damage|dmg|dam|rating|ballistic|impact|conceal\w*|type|mode|ammo|weight|cost|av)\b"
    r"|\+?[0-9]{1,2} ?(?:reach\b|ballistic|impact|/ ?\+?[0-9]{1,2}\b)|(?:worn|equipped|stun|SA|BF|FA|SS)$",
    re.IGNORECASE,
)
_COUNT = re.compile(
    r"(?:(?:name|item ?[0-9]*) ?[:=] ?(?=\S)|(?:\(?[0-9]{1,3}\)? ?x?|x[0-9]|an?|the|one|two|(?:a )?pair of) +)",
    re.IGNORECASE,
)
_NAME_ENDS = re.compile(r" ?[(\[{]|[,;:|\t]| [-–—] |[–—]| {2}| x ?[0-9]| \+?[0-9]| (?:reach|str)\b", re.IGNORECASE)
_LONGEST_STOCK_NAME = 4  # words
_WEAPONS, _ARMOR = (
    {key: name for game in GAMES.values() for key, name in game.sheets.by_key[kind].spellings.items()}
    for kind in ("weapon", "armor")
)
_STOCK_NAMES = (name for game in GAMES.values() for each in game.sheets.fields for name in each.spellings)
# Most of a sheet is no gear, and one search for how the stock names begin shows that.
_STEMS = re.compile("|".join(sorted({name[:3] for name in _STOCK_NAMES})), re.IGNORECASE)
_MAY_BE_GEAR = re.compile(rf"(?i:{_STEMS.pattern}|reach|ballistic|bone lac|killing hands)|[0-9)] ?[LMSD/]|STR")


class Stock(NamedTuple):
    name: str
    is_last: bool  # `Combat knife` is a knife, but `Club card` is no club
    is_all: bool


def may_be_gear(text: str) -> bool:
    return _MAY_BE_GEAR.search(text) is not None


def is_detail(text: str) -> bool:
    return bool(_DETAIL.match(text) or CODE.match(text))


def name_in(entry: str) -> str:
    """Without a count before it, or figures after it."""
    if count := _COUNT.match(entry):
        entry = entry[count.end() :]
    return _NAME_ENDS.split(entry, maxsplit=1)[0].strip(' ."')


def stock_in(name: str, spellings: Mapping[str, str]) -> Stock | None:
    """The longest stock name among these words."""
    if not _STEMS.search(name):
        return None
    words = re.findall(r"[a-z]+", name.lower().replace("armour", "armor").replace("w/", " with "))[:12]
    for length in range(min(len(words), _LONGEST_STOCK_NAME), 0, -1):
        for start in range(len(words) - length, -1, -1):
            joined = "".join(words[start : start + length])
            if found := spellings.get(joined) or spellings.get(joined.removesuffix("s")):
                return Stock(found, start + length == len(words), length == len(words))
    return None


def names_a_weapon(text: str) -> bool:
    stock = stock_in(name_in(text), _WEAPONS)
    return bool(stock and stock.is_last)


def is_stock_armor(name: str) -> bool:
    stock = stock_in(name, _ARMOR)
    return bool(stock and stock.is_all)


def reach_in(text: str) -> int | None:
    return int(found[1] or found[2]) if (found := REACH.search(text)) else None


def ratings_in(text: str) -> str | None:
    """Ballistic and Impact, as `5/3`."""
    if pair := _RATINGS.search(text):
        return f"{int(pair[1])}/{int(pair[2])}"
    ballistic, impact = _BALLISTIC.search(text), _IMPACT.search(text)
    return f"{ballistic[1] or ballistic[2]}/{impact[1] or impact[2]}" if ballistic and impact else None
