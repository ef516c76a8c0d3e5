"""The parts of a sheet, known by their headings. The part says whose a figure is."""

import re
from enum import IntEnum, auto
from functools import lru_cache

LONGEST_LABEL = 60


class Section(IntEnum):
    """Where a heading has words of several, the first of these counts."""

    UNKNOWN = auto()
    OTHERS = auto()  # other people, and things that the fighter does not have
    FOREIGN = auto()  # the figures of a vehicle, a program, another form, a table of bonuses
    IMPLANTS = auto()  # and an adept's powers
    WEAPONS = auto()
    ARMOR = auto()
    NOTES = auto()
    GEAR = auto()
    POOLS = auto()
    ASSETS = auto()
    BASE = auto()  # the figures before cyberware and magic
    AUGMENTED = auto()  # those after
    OWN = auto()
    PROFILE = auto()  # a word or two, such as a rank


FIGURES = frozenset({Section.OWN, Section.BASE, Section.AUGMENTED, Section.POOLS, Section.ASSETS})
THINGS = frozenset({Section.GEAR, Section.WEAPONS, Section.ARMOR, Section.IMPLANTS})
OWN_PARTS = FIGURES | THINGS
ALIEN = frozenset({Section.FOREIGN, Section.OTHERS, Section.UNKNOWN})

PEOPLE = "rival enemy nemesis foe opponent contact friend ally buddy mentor sensei teacher partner sidekick employer"
_NOUNS = {
    Section.OWN: "attribute attr attrib stat statistic characteristic skill ability info information data detail basic "
    "profile identity vital value rating sheet block statblock combat other derived overview summary physical mental "
    "active special capacity trait concentration specialization specialisation specialty conc spec offense defense",
    Section.BASE: "base natural unaugmented unmodified original",
    Section.AUGMENTED: "augmented aug modified adjusted current final effective cybered total",
    Section.POOLS: "pool",
    Section.ASSETS: "asset",
    Section.GEAR: "gear equipment inventory possession item kit loadout belonging carried carrying carry stuff load "
    "equipped head torso primary secondary backup misc miscellaneous",
    Section.WEAPONS: "weapon armament weaponry sidearm melee ranged firearm gun blade wielded wielding attack",
    Section.ARMOR: "armor armour clothing clothes protection wearing wear worn headgear",
    Section.IMPLANTS: "cyberware bioware cybernetic cyberarm cyberleg cyberlimb cyber ware augmentation power implant "
    "improved chrome headware bodyware cyberweapon",
    Section.PROFILE: "player campaign sex gender age height weight hair eye nationality rank service branch unit "
    "occupation archetype type role concept class profession totem lifestyle faction gang status quality",
    Section.NOTES: "note background bio biography description history quote comment commentary appearance personality "
    "motivation tactic spell edge flaw knowledge language career path monitor wound weakness allergy backstory",
    Section.FOREIGN: "vehicle drone program utility cyberdeck deck persona matrix astral rigging rigged spirit "
    "elemental familiar pet mount form bonus mod modifier modification maximum maxima max limit priority cost",
    Section.OTHERS: f"{PEOPLE} buy wish wishlist want wanted shopping sale sell sold price goal plan planned future "
    "lost spare stored storage stash stashed home former old previous",
}
_SECTION_OF = {noun: section for section, nouns in _NOUNS.items() for noun in nouns.split()}
_FILLERS = (
    "decker rigger game character char general personal main core dice starting standard adept magical magic racial "
    "body hit condition social technical additional shared key of the my his her npc pc human subject fighting notable "
    "important favorite favourite preferred signature issued field close hand to on person in martial art arts heavy "
    "light list loaded known str agl con int edu cha chr strength agility constitution intelligence education charisma "
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_AND = re.compile(r"[&/,+]|\s{2,}|\t| (?i:and) ")


def words_of(label: str) -> list[str]:
    """In lower case, whether spaces, underscores or capitals part them."""
    return [word.lower() for word in _WORD.findall(label)]


def noun_of(word: str) -> Section | None:
    singulars = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((_SECTION_OF[each] for each in singulars if each in _SECTION_OF), None)


def section_of(heading: str, *, marked: bool = False) -> Section | None:
    """A heading of the fighter's own has only known words. One that is `marked` as a heading may be alien by one."""
    return _section_of(str(heading), marked) if len(heading) <= LONGEST_LABEL else None


@lru_cache(maxsize=1024)
def _section_of(heading: str, marked: bool) -> Section | None:
    parts = [_of_words(words, marked) for part in _AND.split(ASIDE.sub("", heading)) if (words := words_of(part))]
    if not (found := set(filter(None, parts))) or (None in parts and not marked):
        return None
    if Section.OTHERS in map(noun_of, words_of(" ".join(ASIDE.findall(heading)))):
        return Section.OTHERS
    # Gear is also found among the figures, but not the other way round.
    mixed = Section.OWN if found & FIGURES else Section.GEAR if found & THINGS else Section.NOTES
    return found.pop() if len(found) == 1 else mixed


def _of_words(words: list[str], marked: bool) -> Section | None:
    nouns = [noun for word in words if (noun := noun_of(word))]
    if words[1:] == ["form"]:
        return Section.OWN if words[0] in ("base", "human", "metahuman", "natural", "normal") else Section.FOREIGN
    if not nouns or not all(noun_of(word) or word in _FILLERS.split() for word in words):
        last = Section.OTHERS if Section.OTHERS in nouns else noun_of(words[-1])
        return last if marked and last in (Section.NOTES, Section.FOREIGN, Section.OTHERS) else None
    if words[-1] in ("skill", "skills"):
        return next((noun for noun in nouns if noun in (Section.NOTES, Section.OTHERS)), Section.OWN)
    if words[0] in ("decker", "rigger") or words[-2:] == ["adept", "abilities"]:
        return Section.IMPLANTS if "adept" in words else Section.FOREIGN
    return min(nouns[1:] if len(nouns) > 1 and words[0] in ("primary", "secondary", "misc") else nouns)
