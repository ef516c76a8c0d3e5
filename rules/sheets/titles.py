"""Telling a fighter's name from the other things that stand above a sheet, and making it fit."""

import re

from rules.names import NAME_LENGTH, tidy
from rules.sheets.markup import MARKS
from rules.sheets.sections import section_of, words_of
from rules.sheets.vocabulary import LONGEST_VALUE

_ABOUT_THE_PAGE = re.compile(
    r"\bsheets?\b|twilight:? ?2000|\bt2k\b|shadowrun\b|^(?:chapter|page|appendix|part) \w+\b|^posted\b|cast of|"
    r"https?://",
    re.I,
)
_VERSION = re.compile(r"\b(?:sr ?[0-9]e?|v[0-9.]+|[0-9](?:e|nd|rd)|second|edition)\b", re.IGNORECASE)
_NEVER_A_NAME = {"character", "npc", "pc", "archetype", "dossier", "info", "profile", "overview", "summary", "physical"}
_PAGE_WORDS = _NEVER_A_NAME | {
    *("characters", "npcs", "pcs", "archetypes", "player", "non", "record", "file", "my", "new", "sample", "the"),
    *("pregen", "pregenerated", "write", "up", "writeup", "game", "runner", "personnel"),
}
_PARTING = re.compile(r" [-–—|/] |[–—,;:(\[]| (?:aka|a\.k\.a\.) ", re.IGNORECASE)
_LONGEST_NAME = 7  # words, beyond which a line that ends with a full stop is a sentence


def could_be_a_name(title: str, *, is_heading: bool = False) -> bool:
    if len(title) > LONGEST_VALUE or title.count("|") > 1:
        return False
    name = name_in_title(title)
    label = title.partition(":")[0]
    if ":" in title and not is_heading and (":" in name or not _ABOUT_THE_PAGE.search(label)):
        return False
    is_sentence = title.rstrip('"”').endswith((".", "!", "?")) and len(title.split()) >= _LONGEST_NAME
    return bool(name) and not is_sentence and not re.match(r"[0-9]+[ -]year", name)


def name_in_title(title: str) -> str:
    """`Character Sheet: Ann` gives `Ann`."""
    if owner := re.fullmatch(r"(.+)['’]s (?:character )?sheet", title, re.IGNORECASE):
        return owner[1]
    parts = re.split(r": | [-–—|] ", title)
    kept = [part for part in parts if not _is_about_the_page(part)]
    if len(kept) == len(parts):
        return title
    return "" if re.match(r"(?i)chapter|appendix|part|posted|twilight$", parts[0]) else " - ".join(kept)


def _is_about_the_page(text: str) -> bool:
    """A lone Runner or Spirit may be a name, and so may NPC 1."""
    words = words_of(_VERSION.sub("", re.sub(r"\([^()]*\)", "", text)))
    if _ABOUT_THE_PAGE.search(text) or (len(words) > 1 and section_of(text)):
        return True
    if len(words) == 1 and not words[0].endswith("s") and words[0] not in _NEVER_A_NAME:
        return False
    return all(word in _PAGE_WORDS or section_of(word) for word in words)


def fitted(name: str) -> str:
    """As much of it as a name may be: up to a dash or a bracket, or else in whole words."""
    name = tidy(name[:LONGEST_VALUE])
    if len(name) <= NAME_LENGTH:
        return name
    first = _PARTING.split(name, maxsplit=1)[0].strip(MARKS + " ") or name
    return first if len(first) <= NAME_LENGTH else (first[: NAME_LENGTH + 1].rpartition(" ")[0] or first[:NAME_LENGTH])
