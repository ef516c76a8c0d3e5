"""What the layouts hand to the stage of meaning: the labels that sheets use, and the items that they find."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rules.characters import Field
from rules.errors import Refusal
from rules.games import GAMES
from rules.names import fold
from rules.sheets.sections import FIGURES, LONGEST_LABEL, Section, section_of, words_of

MOST_FIGHTERS = 100
LONGEST_LINE = 2000
LONGEST_VALUE = 300  # checked before a value is normalized, which takes quadratic time on a run of accents
GAP = "???"  # in a form, where a needed figure is missing
ENOUGH_FOR_A_SHEET = 3  # needed figures

# Labels that are no field of either game. Those of a name are in order of preference.
NAME = Field(
    "name",
    "Name",
    aliases=(
        "character name",
        "npc name",
        "runner name",
        "char name",
        "full name",
        "character",
        "fighter",
        "npc",
        "pc",
    ),
)
OTHER_NAME = Field(
    "street name", "Street name", aliases=("handle", "real name", "alias", "aka", "callsign", "nickname")
)
GAME = Field("game", "Game", aliases=("rules", "system"))
DAMAGE, DEAD = Field("damage taken", "Damage taken"), Field("dead", "Dead")
METATYPE = Field("metatype", "Metatype", aliases=("race", "species", "meta"))
BALLISTIC = Field("ballistic", "Ballistic", (0, 99), aliases=("ballistic armor", "armor ballistic"))
IMPACT = Field("impact", "Impact", (0, 99), aliases=("impact armor", "armor impact"))
# Attributes that melee has no use for, though they stand in the same row as those that it has.
_OTHER_ATTRIBUTES = ("c", "e", "m", "cha", "chr", "charisma", "ess", "essence", "mag", "magic", "edu", "education")
_BLANK = {"", "-", "--", "---", "–", "—", "x", "none", "n/a", "na", "untrained", "nil", "null"}
_ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


class Item(NamedTuple):
    line: int
    label: str
    value: str
    loose: bool = False  # nothing marks it as a label and its value
    assets: bool = False  # its column or key calls it an asset
    section: Section = Section.OWN
    exact: bool = False  # it was in quotation marks
    doubt: str = ""  # why the layout could not tell its value

    @property
    def key(self) -> str:
        """Of the fighter's figure or text that it may be; empty for an item of gear, a note or the like."""
        return split_label(self.label)[0] if self.label and self.section in FIGURES else ""

    @property
    def text(self) -> str:
        return f"{self.label} {self.value}".strip()


@dataclass
class Record:
    """One fighter's part of a file."""

    line: int
    items: list[Item] = field(default_factory=list)
    title: str = ""  # what stands above it, which names the fighter unless an item does
    footnotes: dict[str, str] = field(default_factory=dict)  # by their marks
    remarks: list[str] = field(default_factory=list)  # what its layout has to tell the user


class Unused(NamedTuple):
    line: int
    text: str


def key_of(label: str) -> str:
    return _key_of(label) if len(label) <= LONGEST_LABEL else ""


@lru_cache(maxsize=1024)
def _key_of(label: str) -> str:
    return re.sub(r"[\W_]", "", label.lower() if label.isascii() else fold(label))


def labels_of(*fields: Field) -> dict[str, Field]:
    return {key_of(word): each for each in fields for word in (each.key, each.label, *each.aliases)}


LABELS = {
    game.id: labels_of(*game.sheets.fields, NAME, OTHER_NAME, GAME, METATYPE, BALLISTIC, IMPACT, DAMAGE, DEAD)
    for game in GAMES.values()
}
_FIELDS = [pair for labels in LABELS.values() for pair in labels.items()]
KNOWN = {key for key, _ in _FIELDS}
NAMES = set(labels_of(NAME, OTHER_NAME))
NUMBERS = {key for key, each in _FIELDS if each.limits}
TEXTS = {key for key, each in _FIELDS if not each.limits}
_NEEDED = {key: each.key for key, each in _FIELDS if each.required}
REQUIRED = set(_NEEDED)
_SKILLS = {key for key, each in _FIELDS if each.asset_of}
_INITIATIVE = {key for key, each in _FIELDS if each.dice_after}
ATTRIBUTES = (REQUIRED - _INITIATIVE) | set(_OTHER_ATTRIBUTES)
# What an item or an implant may have too, and what only a fighter has.
SHARED_WITH_THINGS = ATTRIBUTES | {"reach", *labels_of(BALLISTIC, IMPACT)}
FIGHTERS_ONLY = _INITIATIVE | {"combatpool", "naturalreach"} | {key for key, each in _FIELDS if each.paired}


def split_label(label: str) -> tuple[str, str]:
    """`STR Unarmed Combat (Karate)` gives the key of `Unarmed Combat`, and `Karate`."""
    return _split_label(label) if len(label) <= LONGEST_LABEL else ("", "")


@lru_cache(maxsize=1024)
def _split_label(label: str) -> tuple[str, str]:
    if (whole := key_of(label)) in KNOWN or (label.isalpha() and label[1:].islower()):
        return whole, ""
    label = re.sub(r"/([^/()]+)$", r"(\1)", label)  # Unarmed Combat/Karate
    aside = found[1].strip() if (found := _ASIDE.search(label)) else ""
    words = words_of(_ASIDE.sub(" ", label))
    if len(words) > 1 and key_of("".join(words)) not in KNOWN:
        if words[-1] in ("skill", "level", "rating", "value", "score"):
            words.pop()
        if words[0] in ATTRIBUTES and "".join(words[1:]) in _SKILLS:
            del words[0]
        for qualifier, rest in ((words[0], words[1:]), (words[-1], words[:-1])):  # `Natural Body`, `body_base`
            if "".join(rest) in NUMBERS and section_of(qualifier) in (Section.BASE, Section.AUGMENTED, Section.OWN):
                return "".join(rest), aside or qualifier
    return key_of("".join(words)), aside


def is_known(label: str) -> bool:
    return split_label(label)[0] in KNOWN


def is_blank(value: str) -> bool:
    return len(value) < 20 and value.strip("() ").lower() in _BLANK


def needed_among(items: Iterable[Item]) -> set[str]:
    """Each needed figure once, however it is spelt."""
    return {needed for item in items if not item.loose and (needed := _NEEDED.get(item.key))}


def require_few(fighters: int) -> None:
    if fighters > MOST_FIGHTERS:
        raise Refusal(f"A file can hold at most {MOST_FIGHTERS} fighters, and that one has {fighters}.")
