"""Which section each line of a text stands in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rules.sheets.gear_words import is_detail, is_stock_armor, names_a_weapon
from rules.sheets.layouts.grids import read_grid
from rules.sheets.layouts.lines import Line
from rules.sheets.layouts.scanning import items_in
from rules.sheets.sections import FIGURES, THINGS, Section, section_of
from rules.sheets.vocabulary import (
    ENOUGH_FOR_A_SHEET,
    FIGHTERS_ONLY,
    KNOWN,
    NAMES,
    SHARED_WITH_THINGS,
    Item,
    is_known,
    needed_among,
)

NEARBY = 12  # lines, within which one fighter's attributes stand
_SHORTEST_HEADING = 4  # Max and Kit are names
# `Decker Stats` are those for the Matrix, unless the sheet has had no others.
_TRADE = re.compile("decker|rigger", re.IGNORECASE)
# Labels that are the fighter's even below a heading that says otherwise, since nothing tells where its part ends.
_AFTER_NOTES = KNOWN - SHARED_WITH_THINGS
_AFTER_THINGS = _AFTER_NOTES - NAMES


@dataclass
class Row:
    line: Line
    items: list[Item]
    is_heading: bool = False
    in_grid: bool = False
    starts_a_fighter: bool = False  # it has a name or a needed figure, among enough others

    @property
    def own_heading(self) -> Section | None:
        """As in `Skills: Unarmed 4`."""
        label, colon, _ = self.line.text.partition(":")
        return section_of(label) if colon and not is_detail(label) else None


class _Heading(NamedTuple):
    line: Line
    section: Section
    has_a_value: bool = False  # `Gear: knife`, as against a line of its own


def rows_of(lines: list[Line]) -> list[Row]:
    rows = list(_scanned(lines))
    needed = [needed_among(row.items) for row in rows]
    outline = _Outline()
    for index, row in enumerate(rows):
        if needed[index] or (row.items and row.items[0].key in NAMES):
            enough_follow = len(set().union(*needed[index : index + NEARBY])) >= ENOUGH_FOR_A_SHEET
            row.starts_a_fighter = enough_follow or bool(index and needed[index] and rows[index - 1].starts_a_fighter)
        outline.place(row, is_first=not index)
        if index and _describes_the_weapon_above(*rows[index - 1 : index + 2]):
            above = rows[index - 1]
            above.items = _whole(above, Section.WEAPONS) if above.items[-1].loose else above.items
            row.items = _whole(row, Section.WEAPONS)
    return rows


def _scanned(lines: list[Line]) -> Iterator[Row]:
    index = 0
    while index < len(lines):
        line, grid = lines[index], read_grid(lines, index)
        yield from [Row(*each, in_grid=True) for each in grid] or [Row(line, items_in(line.number, line.text))]
        index += len(grid) or 1


def _describes_the_weapon_above(above: Row, row: Row, below: Row | None = None) -> bool:
    """`Reach: 1` on a line of its own is a weapon's only if it is indented, or among other such details."""
    if not above.items or not is_detail(row.line.text):
        return False
    last = above.items[-1]
    if last.section is not Section.WEAPONS and not (last.loose and names_a_weapon(above.line.text)):
        return False
    has_company = is_detail(above.line.text) or bool(below and is_detail(below.line.text)) or "," in row.line.text
    return has_company or row.line.depth > above.line.depth


class _Outline:
    """Markdown headings nest. Within them one plain heading is open, until something shows that it has ended."""

    def __init__(self) -> None:
        self._marked: list[_Heading] = []
        self._plain: _Heading | None = None
        self._has_a_fighter = False

    def place(self, row: Row, is_first: bool) -> None:
        line = row.line
        opened = None if row.in_grid else _opened_by(line, is_first)
        if opened is Section.FOREIGN and not self._has_a_fighter and _TRADE.match(line.text):
            opened = Section.OWN
        row.is_heading = opened is not None
        self._has_a_fighter |= row.starts_a_fighter and row.items[0].key not in NAMES
        if line.level:
            self._marked = [each for each in self._marked if each.line.level < line.level]
        if self._plain and _has_ended(self._plain, row, opened):
            self._plain = None
        heading = self._plain or (self._marked[-1] if self._marked else None)
        if heading and heading.section is Section.FOREIGN:
            row.items = [] if opened else _whole(row, Section.FOREIGN)
        elif opened and line.level:
            row.items, self._marked = [], [*self._marked, _Heading(line, opened)]
        elif opened:
            row.items, self._plain = [], _Heading(line, opened)
        elif row.own_heading and row.items and row.items[0].section not in FIGURES and not row.in_grid:
            if not (heading and heading.section in THINGS and row.line.depth > heading.line.depth):
                self._plain = _Heading(line, row.items[0].section, has_a_value=True)
            elif self._plain and self._plain.section is Section.IMPLANTS:  # a cyberarm's armor
                row.items = _whole(row, Section.IMPLANTS)
        elif heading:
            row.items = _under(heading, row)


def _opened_by(line: Line, is_first: bool) -> Section | None:
    """The section that a line opens, if it is only a heading."""
    text = line.text.strip(" \t|=-~[]<>#,;")
    has_colon = text.endswith(":")
    if len(text) < _SHORTEST_HEADING or ":" in text[:-1] or any(map(str.isdigit, text[-3:])):
        return None
    section = section_of(text.rstrip(":"), marked=bool(line.level) or has_colon)
    if section is None or is_stock_armor(text) or (has_colon and is_known(text) and section not in THINGS):
        return None
    # A fighter may be called Spirit.
    return None if is_first and not has_colon and section not in FIGURES else section


def _has_ended(heading: _Heading, row: Row, opened: Section | None) -> bool:
    """Of a plain heading. What is indented below it belongs to it."""
    line = row.line
    if line.level or (row.starts_a_fighter and heading.section is Section.NOTES):
        return True
    if line.depth > heading.line.depth:
        return False
    if heading.line.is_bullet:
        return True
    if heading.section is not Section.FOREIGN:
        return heading.has_a_value or (row.starts_a_fighter and heading.section not in FIGURES)
    is_first_below = line.above == heading.line.number
    is_bare_armor = row.own_heading is Section.ARMOR and re.search(r": ?[0-9]", line.text)  # a vehicle has that too
    is_another_part = bool(opened or (row.own_heading and not is_bare_armor))
    if not heading.has_a_value:
        return is_another_part or (line.after_blank and not is_first_below)
    is_the_fighters = row.starts_a_fighter or any(item.key in _AFTER_THINGS for item in row.items[:1])
    return is_another_part or line.after_blank or is_the_fighters or bool(is_first_below and row.own_heading)


def _under(heading: _Heading, row: Row) -> list[Item]:
    section, items = heading.section, row.items
    if section in FIGURES:
        return _moved(items, section)
    is_an_entry = section in THINGS and row.line.depth > heading.line.depth
    if (row.starts_a_fighter and not is_an_entry) or row.own_heading or not items:
        return items
    if items[0].section in THINGS:
        return _whole(row, section) if section in THINGS and not row.in_grid else items
    strays = FIGHTERS_ONLY if is_an_entry else _AFTER_THINGS if section in THINGS else _AFTER_NOTES
    if items[0].key in strays and not items[0].loose and not items[0].value.startswith("+"):
        return _moved(items, Section.UNSURE)
    return _whole(row, section)


def _moved(items: list[Item], section: Section) -> list[Item]:
    return [item._replace(section=section) if item.section is Section.OWN else item for item in items]


def _whole(row: Row, section: Section) -> list[Item]:
    if row.in_grid:
        return [item._replace(section=section) for item in row.items]
    return [Item(row.line.number, "", row.line.text.strip("| "), section=section)]
