"""The entries of gear on a sheet, wherever they stand, each with the details that follow it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rules.errors import Refusal
from rules.gear import GEAR_LENGTH
from rules.sheets.gear_words import is_detail
from rules.sheets.pieces import masked
from rules.sheets.reading import Reading
from rules.sheets.sections import THINGS, Section
from rules.sheets.vocabulary import KNOWN, LABELS, LONGEST_LINE, LONGEST_VALUE, Item, is_blank, key_of

_BETWEEN = re.compile(r"[;•·]|,(?![0-9]{3})|\. (?=[A-Z])| (?:and|&|\+(?! ?[0-9])|(?:with|w/)(?= ?(?:a )?helmet)) ?\b")
_DESCRIBED = re.compile(r"[^,;:(\[]{1,60}? [-–—] (?![^–—]* [-–—] )")
_AFTER_THE_NAME = re.compile(r"(?<=.)(?: ?[(\[]| [-–—] |, )")
_STOWED = re.compile(
    r"\b(?:(?:equipped|worn|carried)\W+(?:false|no)|not (?:worn|equipped|carried)|unequipped|stored|stowed|stashed|"
    r"spare(?! (?:clip|mag|batt))|at home|in (?:the |his |her )?(?:van|car|truck|trunk|storage|locker|closet))\b",
    re.IGNORECASE,
)
_IN_USE = re.compile(r"\b(?:worn|equipped|wielded|in hand)\b", re.IGNORECASE)


class Entry(NamedTuple):
    line: int
    text: str
    section: Section  # for one that stood among the figures, OWN
    is_stated: bool = False  # under the label of the field itself, such as `Weapon:`

    @property
    def name(self) -> str:
        """What to call it in a remark."""
        if self.text.isdigit():
            return f"{self.section.name.capitalize()} {self.text}"
        return self.text if self.is_stated else _AFTER_THE_NAME.split(self.text, maxsplit=1)[0]

    @property
    def is_stowed(self) -> bool:
        return _STOWED.search(self.text) is not None

    @property
    def is_in_use(self) -> bool:
        return _IN_USE.search(self.text) is not None and not self.is_stowed


def is_read_as_written(reading: Reading, item: Item) -> bool:
    """`Weapon:` and `Armor:` in the forms of `/character create` mean just what they mean there."""
    if is_blank(item.value) and item.value.lower() != "none":
        return True
    field = LABELS[reading.game.id].get(key_of(item.label))
    if field is None or field.key in reading.values or len(item.value) > GEAR_LENGTH:
        return item.value.lower() == "none"
    if item.section is Section.WEAPONS and "(" in item.value and not item.exact:
        return False  # it may be a stock weapon with Strength added
    with suppress(Refusal):
        reading.values[field.key] = field.checked(item.value)
    return field.key in reading.values


def entries_of(items: list[Item]) -> list[Entry]:
    entries: list[Entry] = []
    for item in items:
        if item.section not in THINGS:
            text = f"{item.label}: {item.value}" if item.label and not item.value[:1].isdigit() else item.text
            entries.append(Entry(item.line, text[:LONGEST_VALUE], Section.OWN))
            continue
        is_stated = key_of(item.label) in KNOWN
        for index, text in enumerate(_parts(item.value[:LONGEST_LINE], not item.label)):
            follows = entries and entries[-1].section is item.section and (index or not item.label)
            if follows and is_detail(text):
                entries[-1] = entries[-1]._replace(text=f"{entries[-1].text}, {text}"[:LONGEST_VALUE])
            else:
                entries.append(Entry(item.line, text[:LONGEST_VALUE], item.section, is_stated))
    return entries


def _parts(text: str, is_a_line: bool) -> Iterator[str]:
    text, start = text.replace("\n", ";"), 0
    # On a line of its own, all that follows a dash is about the one item.
    cuts = [] if is_a_line and _DESCRIBED.match(text) else [found.span() for found in _BETWEEN.finditer(masked(text))]
    for end, after in (*cuts, (len(text), 0)):
        if part := text[start:end].strip(' \t."'):
            yield part
        start = after
