"""What the three readers have in common: the labels that sheets use, and the items that they find."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rules.characters import Field
from rules.games import GAMES
from rules.names import fold

MOST_FIGHTERS = 100
LONGEST_LABEL = 60
NAME, GAME = Field("name", "Name"), Field("game", "Game")
_NAME_LABELS = ("name", "character name", "character", "fighter", "npc", "npc name", "pc", "full name")
# Attributes that melee has no use for, though they stand in the same row as those that it has.
_OTHER_ATTRIBUTES = ("c", "e", "m", "cha", "charisma", "ess", "essence", "mag", "magic", "edu", "education")


class Item(NamedTuple):
    line: int
    label: str
    value: str
    loose: bool = False  # nothing marks it as a label and its value, so a misfit is passed over, not refused
    assets: bool = False  # it stands in a list of assets


@dataclass
class Record:
    """One fighter's part of a file."""

    line: int
    items: list[Item] = field(default_factory=list)
    title: str = ""  # what stands above it, which names the fighter unless an item does


class Unused(NamedTuple):
    line: int
    text: str


def key_of(label: str) -> str:
    return _key_of(label) if len(label) <= LONGEST_LABEL else ""


@lru_cache(maxsize=512)
def _key_of(label: str) -> str:
    return re.sub(r"[\W_]", "", fold(label))


def _labels(fields: tuple[Field, ...]) -> dict[str, Field]:
    labels = {key_of(word): each for each in fields for word in (each.key, each.label, *each.aliases)}
    return labels | dict.fromkeys(map(key_of, _NAME_LABELS), NAME) | dict.fromkeys(("game", "rules", "system"), GAME)


LABELS = {game.id: _labels(game.sheets.fields) for game in GAMES.values()}
KNOWN = {key for labels in LABELS.values() for key in labels}
NAMES = set(map(key_of, _NAME_LABELS))
TEXTS = {key for labels in LABELS.values() for key, each in labels.items() if not each.limits} | {"weapons"}
REQUIRED = {key for labels in LABELS.values() for key, each in labels.items() if each.required}
ATTRIBUTES = REQUIRED | set(_OTHER_ATTRIBUTES)
_ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def split_label(label: str) -> tuple[str, str]:
    """`STR Unarmed Combat (Karate)` gives the key of `Unarmed Combat`, and `Karate`."""
    if len(label) > LONGEST_LABEL:
        return "", ""
    label = re.sub(r"/([^/()]+)$", r"(\1)", label)  # Unarmed Combat/Karate
    aside = _ASIDE.search(label)
    words = _ASIDE.sub(" ", label).split()
    if words and key_of(" ".join(words)) not in KNOWN:
        if len(words) > 1 and key_of(words[-1]) in ("skill", "level", "rating"):
            words.pop()
        if len(words) > 1 and key_of(words[0]) in ATTRIBUTES and key_of(" ".join(words[1:])) not in ATTRIBUTES:
            del words[0]
    return key_of(" ".join(words)), aside[1].strip() if aside else ""


def is_known(label: str) -> bool:
    return split_label(label)[0] in KNOWN
