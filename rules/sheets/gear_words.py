"""How a sheet names a weapon, a piece of armor or a power, and what it says of them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from rules.games import GAMES
from rules.sheets.sections import words_of

CODE = re.compile(
    r"(?<![\w.-])(?:(?P<power>[0-9]{1,2})|\(?(?:(?i:str(?:ength)?)|S(?=\+)) ?(?P<bonus>[+-] ?[0-9]{1,2})?\)? ?)"
    r"(?!D[0-9])(?P<level>[LMSD])[0-9]?\b(?P<stun>,? ?\(?(?i:stun))?"
)
POWER = re.compile(r"killing hands|bone lac|damage comp|improved (?:abilit|(?:un)?armed)", re.IGNORECASE)
ABSENT = (
    r"not (?:worn|equipped|carried|owned|bought|yet|with|on)|unequipped|stor(?:ed|age)|stowed|(?<!never )sold|selling"
    r"|lost|gone|missing|broken|destroyed|stolen(?! from)|confiscated|taken by|lent|loan(?:ed)? to|traded|dropped"
    r"|returned|fenced|g[ai]ven? (?:it )?(?:away|to)|for sale|to (?:buy|sell|get)|on order|ordered|planned|wants?"
    r"|wanted|wish\w*|saving|no longer|used to|left (?:at|in|on|with|behind)|(?:kept|back) at|pawn(?:ed)?|stash(?:ed)?"
    r"|cached?|spare(?! (?:clip|mag|batt|ammo))|(?:in|at|on) (?:[\w']+ )?(?:van|car|truck|trunk|jeep|humvee|wagon|cart"
    r"|bike|vehicle|locker|closet|apartment|flat|home|safehouse|doss|shop|base|camp|garage)"
)
# What says more about the thing before it, and is no thing itself.
_DETAIL = re.compile(
    r"(?:reach|damage(?!.?comp)|dmg|dam|rating|ballistic|impact|conceal\w*|type|mode|ammo|weight|cost|price|avail\w*|av"
    r"|status|range|rng|rof|pen|recoil|rc|smart.?link|smartgun)\b|laser(?: sight|$)|gas.?vent|(?:in|ex)ternal smart"
    r"|(?:SA|BF|SS)/|[(\[]|(?:[BI]|level)[:= ]*\d|\+?\d\d? ?(?:reach\b|ballistic|impact|level|dice$|/ ?\+?\d\d?\b)"
    rf"|(?:worn|equipped|stun|SA|BF|FA|SS|{ABSENT})(?:$| (?:to|in|at|last|for|on|by|after|during)\b)",
    re.IGNORECASE,
)
_COUNT = re.compile(r"(?:\(?[0-9]{1,3}\)? ?x?|x[0-9]|an?|the|his|her|my|one|two|(?:a )?pair of) +", re.IGNORECASE)
_NAME_ENDS = re.compile(r" ?[(\[{]|[,;:=\t]| [-–—] |[–—]| {2}| x ?[0-9]| \+?[0-9]| (?:reach|str)\b", re.IGNORECASE)
GUN_NAME_ENDS = re.compile(rf"[(\[{{,;:=\t–—]| (?:[-+ ] |x ?\d|w/|with |\d+ \w* ?(?i:clip|mag|round))|{CODE.pattern}")
_LONGEST_STOCK_NAME = 4  # words
_FIELDS = [field for game in GAMES.values() for field in game.sheets.fields]
_GEAR = {key: name for field in _FIELDS if field.key in ("weapon", "armor") for key, name in field.spellings.items()}
_GUNS = {key: name for field in _FIELDS if field.key == "ranged" for key, name in field.spellings.items()}
BRANCHES = {it.replace(" ", ""): it for each in _FIELDS if not each.paired for it in (*each.near, *each.spellings)}
PIECES = ("helmet", "vest", "jacket")  # as the heading of a column, whose cells say Steel or Kevlar


class Stock(NamedTuple):
    name: str
    is_last: bool  # `Combat knife` is a knife, but `Club card` is no club
    is_all: bool


def is_detail(text: str, of: str = "") -> bool:
    """A gun's class is one too, as in `Ares Predator, Heavy Pistol, 9M`."""
    figures = (field.stock.get(gun, "").lower() for gun in guns_in(of)[:1] for field in _FIELDS if field.stock)
    return bool(_DETAIL.match(text) or CODE.match(text) or any(it.startswith(f"{text.lower()},") for it in figures))


def name_in(entry: str, ends: re.Pattern[str] = _NAME_ENDS) -> str:
    """Without a count before it, or figures after it."""
    count = _COUNT.match(entry)
    return ends.split(entry[count.end() if count else 0 :], maxsplit=1)[0].strip(' ."')


def guns_in(text: str, spellings: Mapping[str, str] = _GUNS) -> list[str]:
    """The stock guns that it names, in their order. Their names have numbers too."""
    parts = re.findall("[a-z]+|[0-9]+", text[:400].lower())[:60]
    runs = ("".join(parts[at : at + length]) for at in range(len(parts)) for length in (4, 3, 2, 1))
    return [found for run in runs if (found := spellings.get(run) or spellings.get(run.removesuffix("s")))]


def stock_in(name: str, spellings: Mapping[str, str] = _GEAR) -> Stock | None:
    """The longest stock name among these words."""
    words = words_of(name.lower().replace("armour", "armor").replace("w/", " with "))[:12]
    for length in range(min(len(words), _LONGEST_STOCK_NAME), 0, -1):
        for start in range(len(words) - length, -1, -1):
            joined = "".join(words[start : start + length])
            if found := spellings.get(joined) or spellings.get(joined.removesuffix("s")):
                return Stock(found, start + length == len(words), length == len(words))
    return None


def names_a_thing(text: str) -> bool:
    name = name_in(text)
    stock = stock_in(name)
    return bool(POWER.match(text) or name.lower() in PIECES or (stock and stock.is_last and name.count(" ") < 4))
