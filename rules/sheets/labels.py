"""The labels that sheets use. Each has a key, which is the same however it is spelt or qualified."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from rules.characters import Field
from rules.games import GAMES
from rules.names import fold
from rules.sheets.sections import ALIEN, ASIDE, FIGURES, LONGEST_LABEL, Section, noun_of, section_of, words_of
from rules.sheets.source import Text
from rules.terms import SheetKey

GAP = "???"  # in a form, where a figure is missing or unclear
ENOUGH = 3  # needed figures, which make a sheet

# Labels that are no field of either game. Those of a name are in order of preference.
_WHO = ("character", "char", "npc", "pc", "fighter", "runner", "soldier")
NAME = Field("name", "Name", aliases=(*(f"{who} name" for who in (*_WHO, "full")), *_WHO))
SURNAME = Field("surname", "Last name", aliases=("last", "family name"))
FIRST_NAME = Field("first name", "Given name", aliases=("first", "forename"))
ALIAS = Field("street name", "Handle", aliases=("real name", "alias", "aka", "callsign", "nickname"))
GAME, METATYPE = Field("game", "Rules", aliases=("system",)), Field("metatype", "Race", aliases=("species", "meta"))
DAMAGE, DEAD = Field("damage taken", "Damage taken"), Field("dead", "Dead")
_RATED: tuple[SheetKey, ...] = "ballistic", "impact"
RATINGS = [Field(each, f"{each} armor", (0, 99), aliases=(f"armor {each}",)) for each in _RATED]
# Attributes that melee has no use for, though they stand in the same row as those that it has.
_OTHER_ATTRIBUTES = {"c", "e", "m", "cha", "chr", "charisma", "ess", "essence", "mag", "magic", "edu", "education"}
_BLANK = {"", "-", "--", "---", "–", "—", "x", "none", "n/a", "na", "untrained", "nil", "null"}
_QUALIFIERS = "skill skills sk level lvl rating value score stat stats attr attribute attributes character char derived"
_PREFIX = re.compile(r"[\w.:-]{1,40}[_.: -](?=[A-Za-z]+$)|[a-z0-9]{1,20}(?=[A-Z])")

# The columns or keys of a label that has several figures: before bonuses, unqualified, and in play.
BASE = ("base", "natural", "unaugmented", "baserating", "basevalue", "nat", "start", "starting")
PLAIN = ("level", "lvl", "rating", "rtg", "value", "score", "rank", "ranks", "skilllevel", "stat")
_BOOSTED = ("augmented", "aug", "modified", "adjusted", "effective", "cybered")
FINAL = ("total", "final", *_BOOSTED, "current", "actual", "now")
COLUMNS = {*BASE, *PLAIN, *FINAL, "dice", "asset"}


def squashed(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower() if text.isascii() else fold(text))) if len(text) <= 99 else ""


def labels_of(*fields: Field) -> dict[str, Field]:
    return {squashed(word): each for each in fields for word in (each.key, each.label, *each.aliases)}


_EXTRAS = (NAME, SURNAME, FIRST_NAME, ALIAS, GAME, METATYPE, DAMAGE, DEAD, *RATINGS)
LABELS = {game.id: labels_of(*game.sheets.fields, *_EXTRAS) for game in GAMES.values()}
_FIELDS = [pair for labels in LABELS.values() for pair in labels.items()]
KNOWN = {key for key, _ in _FIELDS}
NAMES = list(labels_of(NAME, SURNAME, FIRST_NAME, ALIAS))
NUMBERS = {key for key, each in _FIELDS if each.limits}
TEXTS = {key for key, each in _FIELDS if not each.limits}
NEEDED = {key: each.key for key, each in _FIELDS if each.required}
# What only a fighter has, and what a thing or an implant may have too.
FIGHTERS_ONLY = {key for key, each in _FIELDS if each.paired or each.dice_after} | {"combatpool", "naturalreach"}
ATTRIBUTES = (NEEDED.keys() - FIGHTERS_ONLY) | _OTHER_ATTRIBUTES
SHARED = ATTRIBUTES | {"reach", *labels_of(*RATINGS)}
RATED = NUMBERS | ATTRIBUTES
SKILLS = NUMBERS - SHARED - FIGHTERS_ONLY - {key for key, each in _FIELDS if each.has_formula}


class Label(NamedTuple):
    key: str
    aside: str = ""  # the `Karate` of `Unarmed Combat (Karate)`
    section: Section | None = None  # as in `Natural Body`


def label_of(text: str) -> Label:
    return _label_of(str(text)) if len(text) <= LONGEST_LABEL else Label("")


def key_of(text: str) -> str:
    return label_of(text).key


@lru_cache(maxsize=1024)
def _label_of(text: str) -> Label:
    if (whole := squashed(text)) in KNOWN:
        return Label(whole)
    for skill, _, branch in (text.partition("/"), text.partition(":")):  # Unarmed Combat/Karate
        if branch and key_of(skill) in SKILLS and squashed(branch) not in KNOWN and not branch.islower():
            return Label(key_of(skill), branch.strip())
    words, section = words_of(ASIDE.sub(" ", text)), None
    for end in (-1, 0, 0):
        if len(words) > 1 and "".join(words) not in KNOWN:
            noun, is_linked = noun_of(words[end]), words[end] in ATTRIBUTES and "".join(words[1:]) in SKILLS
            if words[end] in _QUALIFIERS.split() or is_linked or noun in FIGURES - {Section.OWN}:
                del words[end]
                section = section if noun is Section.OWN else noun
    key = "".join(words) if words != ["combat"] or section is Section.POOLS else whole  # Combat Skills is no pool
    key = key if key in RATED or (key in KNOWN and key not in _WHO) else whole
    return Label(key, "".join(ASIDE.findall(text)[:1]).strip(), section)


def without_prefix(labels: list[Text]) -> list[Text]:
    """Of labels such as `sr2_body` and `sr2_quickness`."""
    found = (prefix for label in labels if (prefix := _PREFIX.match(label)))
    counts = Counter(each[0] for each in found if squashed(each.string[each.end() :]) in NEEDED)
    shared = [prefix for prefix, count in counts.items() if count >= ENOUGH and section_of(prefix) not in ALIEN]
    if len(shared) != 1 or sum(key_of(each) in NEEDED for each in labels) > 1:
        return labels
    return [label.cut(len(shared[0])) if label.startswith(shared[0]) else label for label in labels]


def is_blank(value: str) -> bool:
    return len(value) < 20 and value.strip("() ").lower() in _BLANK


def has_digit(text: str) -> bool:
    return any(map(text.__contains__, "0123456789"))
