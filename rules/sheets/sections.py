"""The parts of a sheet, known by their headings. The part says whose a figure is."""

import re
from enum import Enum, auto
from functools import lru_cache

LONGEST_LABEL = 60


class Section(Enum):
    OWN = auto()  # the fighter's figures
    BASE = auto()  # those before cyberware and magic
    AUGMENTED = auto()  # those after
    POOLS = auto()
    ASSETS = auto()
    UNSURE = auto()  # perhaps the fighter's: they count unless the sheet states them elsewhere
    GEAR = auto()
    WEAPONS = auto()
    ARMOR = auto()
    IMPLANTS = auto()  # and an adept's powers
    NOTES = auto()
    FOREIGN = auto()  # the figures of a vehicle, a program, another form, a table of bonuses


FIGURES = frozenset({Section.OWN, Section.BASE, Section.AUGMENTED, Section.POOLS, Section.ASSETS, Section.UNSURE})
THINGS = frozenset({Section.GEAR, Section.WEAPONS, Section.ARMOR, Section.IMPLANTS})

_NOUNS = {
    Section.OWN: "attribute stat statistic characteristic skill info information data detail profile identity vital "
    "value rating sheet block combat other derived overview summary physical mental active special",
    Section.BASE: "base natural unaugmented unmodified original",
    Section.AUGMENTED: "augmented modified adjusted current final effective cybered total",
    Section.POOLS: "pool",
    Section.ASSETS: "asset",
    Section.GEAR: "gear equipment inventory possession item kit loadout belonging carried carrying carry",
    Section.WEAPONS: "weapon armament weaponry sidearm",
    Section.ARMOR: "armor armour clothing protection wearing wear",
    Section.IMPLANTS: "cyberware bioware cybernetic cyberarm cyberleg cyberlimb cyber ware augmentation power",
    Section.NOTES: "note background bio biography description history quote comment commentary appearance personality "
    "motivation tactic contact spell edge flaw knowledge language lifestyle career path capacity monitor wound",
    Section.FOREIGN: "vehicle drone program utility cyberdeck deck persona matrix astral rigging rigged spirit "
    "elemental ally familiar pet mount form bonus mod modifier modification maximum max limit priority cost",
}
_SECTION_OF = {noun: section for section, nouns in _NOUNS.items() for noun in nouns.split()}
_PHRASES = {"basic load": Section.GEAR, "improved ability": Section.IMPLANTS}
_OTHER_SELVES = {"decker", "rigger", "animal", "beast"}
_FIRST_FORMS = {"base", "human", "metahuman", "natural", "normal"}
_FILLERS = re.compile(
    r"game|character|basic|general|personal|primary|secondary|main|core|dice|melee|ranged|starting|standard|misc|"
    r"adept|magical|magic|racial|body|hit|condition|social|technical|additional|shared|key|worn|of|the|npc|pc|human"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]+")


def words_of(label: str) -> list[str]:
    """In lower case, whether spaces, underscores or capitals part them."""
    return [word.lower() for word in _WORD.findall(label)]


def section_of(heading: str, *, marked: bool = False) -> Section | None:
    """Unless something has `marked` it as a heading, all its words have to be those of headings."""
    return _section_of(heading, marked) if len(heading) <= LONGEST_LABEL else None


@lru_cache(maxsize=1024)
def _section_of(heading: str, marked: bool) -> Section | None:
    heading = re.sub(r"\([^()]*\)", "", heading)
    if phrase := _PHRASES.get(" ".join(words_of(heading))):
        return phrase
    parts = [_of_words(words_of(part), marked) for part in re.split(r"[&/,+]|\s{2,}| (?i:and) ", heading.strip())]
    found = set(filter(None, parts))
    if not found or (None in parts and not marked):
        return None
    if len(found) == 1:
        return found.pop()
    # Gear is also found among the figures, but not the other way round.
    return Section.OWN if found & FIGURES else Section.GEAR if found & THINGS else Section.NOTES


def _of_words(words: list[str], marked: bool) -> Section | None:
    """The last noun decides, as in `Weapon Skills`, and an earlier word may narrow it, as in `Vehicle Weapons`."""
    while len(words) > 1 and words[-1] in ("worn", "carried", "list", "loaded", "known"):
        words = words[:-1]
    nouns = [_noun(word) for word in words]
    if not nouns or (last := nouns[-1]) is None:
        return None
    if words[-1] == "form" and len(words) <= 2:
        return Section.OWN if words[0] in _FIRST_FORMS else Section.FOREIGN
    if not marked and not all(
        n or w in _OTHER_SELVES or _FILLERS.fullmatch(w) for w, n in zip(words, nouns, strict=True)
    ):
        return None
    if words[-1] in ("skill", "skills"):
        return Section.NOTES if Section.NOTES in nouns else Section.OWN
    if Section.FOREIGN in nouns or _OTHER_SELVES.intersection(words):
        return Section.FOREIGN
    return next((noun for noun in nouns if noun not in (None, Section.OWN)), last) if last is Section.OWN else last


def _noun(word: str) -> Section | None:
    singulars = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((_SECTION_OF[each] for each in singulars if each in _SECTION_OF), None)
