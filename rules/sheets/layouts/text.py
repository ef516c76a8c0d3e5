"""A sheet in free text, or several, one below the other."""

import re
from itertools import dropwhile, pairwise

from rules.sheets.layouts.lines import footnotes_of, lines_of
from rules.sheets.layouts.outline import NEARBY, Row, rows_of
from rules.sheets.layouts.scanning import items_in
from rules.sheets.markup import MARKS
from rules.sheets.pieces import before_attributes
from rules.sheets.sections import FIGURES, Section, section_of
from rules.sheets.titles import could_be_a_name
from rules.sheets.vocabulary import ENOUGH_FOR_A_SHEET, KNOWN, NAMES, NUMBERS, Item, Record, needed_among, require_few

_MARK = re.compile(f"[{MARKS}]")
_TITLE_WITHIN = 40  # lines of where a fighter's part begins or ends


def read_text(lines: list[str]) -> list[Record]:
    rows = rows_of(lines_of(lines))
    starts = _starts(rows)
    require_few(len(starts))
    records = []
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        record = _record(rows[start:end], is_alone=len(starts) == 1)
        if any(_MARK.search(row.line.text) for row in rows[start:end]):
            last = rows[end].line.number - 1 if end < len(rows) else len(lines)
            record.footnotes = footnotes_of(lines[rows[start].line.number - 1 : last])
        records.append(record)
    for record in records[:-1]:  # one footnote may serve a whole page
        record.footnotes = record.footnotes or records[-1].footnotes
    return records


def _starts(rows: list[Row]) -> list[int]:
    """Where each fighter begins: at a second name, or at the title above a second set of attributes."""
    needed = [needed_among(row.items) for row in rows]
    starts, since = [0], 0  # `since` is the row after the last figure
    seen: set[str] = set()
    names: set[str] = set()
    for index, row in enumerate(rows):
        named = {item.key for item in row.items if item.section is Section.OWN and not item.loose} & NAMES
        if len(seen) >= ENOUGH_FOR_A_SHEET and (named or needed[index] & seen):
            ahead = set().union(*needed[index : index + NEARBY])
            is_a_sheet = len(ahead & seen) > 1 or len(ahead) >= ENOUGH_FOR_A_SHEET
            title = _title_between(rows, max(since, index - _TITLE_WITHIN), index)
            if named & names or (is_a_sheet and (named or title is not None)):
                starts.append(index if title is None or (named and not rows[title].line.level) else title)
                seen, names = set(), set()
            elif title is not None and not named:
                _set_aside(rows[index : index + NEARBY])
                needed[index : index + NEARBY] = (needed_among(each.items) for each in rows[index : index + NEARBY])
        seen |= needed[index]
        names |= named
        if named or needed[index] or any(item.key in NUMBERS for item in row.items):
            since = index + 1
    # A second name without a needed figure is a contact's or the like.
    parts = list(pairwise([*starts, len(rows)]))
    for start, end in parts[1:]:
        if not any(needed[start:end]):
            _set_aside(rows[start:end])
    return [start for start, end in parts if not start or any(needed[start:end])]


def _set_aside(rows: list[Row]) -> None:
    """A lone attribute under a title of its own is a car's or a program's, as is the rest of its paragraph."""
    for row in rows:
        if row is not rows[0] and (row.line.after_blank or row.is_heading or row.line.level):
            break
        row.items = [each._replace(section=Section.FOREIGN) if each.key else each for each in row.items]


def _has_a_meaning(item: Item) -> bool:
    return not item.loose and (item.key in KNOWN or bool(item.label and item.section not in FIGURES))


def _title_in(row: Row) -> str:
    """All of a line, or what leads its row of attributes; empty if that is no name."""
    if row.in_grid or _is_foreign(row):
        return ""
    title = row.line.text
    if any(map(_has_a_meaning, row.items)):
        title = before_attributes(title) if needed_among(row.items) else ""
        if any(map(_has_a_meaning, items_in(row.line.number, title.rstrip(": ")))):
            return ""
    title = title.strip(" \t,;|=-–—:#~")
    return title if could_be_a_name(title, is_heading=bool(row.line.level)) else ""


def _is_foreign(row: Row) -> bool:
    return any(item.section is Section.FOREIGN for item in row.items)


def _is_among_figures(row: Row) -> bool:
    return all(item.section in FIGURES for item in row.items)


def _heads_figures(row: Row) -> bool:
    """Above a second set of attributes, Data is a name and Augmented is not."""
    return section_of(row.line.text) in FIGURES - {Section.OWN}


def _title_between(rows: list[Row], first: int, last: int) -> int | None:
    """Of the lines between two fighters, some still list the gear of the first."""
    possible = [index for index in range(first, last + 1) if _title_in(rows[index])]
    titles = [index for index in possible if not rows[index].is_heading]
    unlisted = [index for index in titles if not rows[index].line.is_bullet]
    likely = (
        [index for index in titles if rows[index].line.level][-1:]
        or [index for index in titles if index == last]
        or [index for index in unlisted if rows[index].line.after_blank]
        or [index for index in titles if _is_among_figures(rows[index])]
        or unlisted[-1:]
        or [index for index in possible[:1] if rows[index].line.after_blank and not _heads_figures(rows[index])]
    )
    return next(iter(likely), None)


def _record(rows: list[Row], is_alone: bool) -> Record:
    record = Record(rows[0].line.number if rows else 1)
    if title := _title_above(rows, is_alone):
        record.line, record.title = title.line.number, _title_in(title)
        title.items = list(dropwhile(lambda item: not _has_a_meaning(item), title.items))
    record.items = [item for row in rows for item in row.items]
    if {Section.OWN, Section.BASE} <= {item.section for item in record.items if needed_among([item])}:
        line = next(item.line for item in record.items if item.section is Section.BASE)
        record.remarks.append(f"Took the attributes on line {line} for the same fighter's, before cyberware or magic.")
    for above, row in pairwise(rows):
        if (
            row.starts_a_fighter
            and not above.starts_a_fighter
            and _is_foreign(row)
            and re.search("[0-9]", row.line.text)
        ):
            record.remarks.append(f"Took the attributes on line {row.line.number} for a spirit's or another form's.")
    return record


def _title_above(rows: list[Row], is_alone: bool) -> Row | None:
    """The first that could be a name. Above the first of several fighters, that one may be the title of them all."""
    first_figure = next((index for index, row in enumerate(rows) if needed_among(row.items)), len(rows))
    above = rows[: min(first_figure + 1, _TITLE_WITHIN)]
    titles = [row for row in above if (row.line.level or row is rows[0] or _is_among_figures(row)) and _title_in(row)]
    titles = [row for row in titles if not row.is_heading or row is rows[0]]
    headings = [row for row in titles if row.line.level]
    if is_alone:
        return next(iter(headings or titles), None)
    return next(iter(headings[-1:] or [row for row in titles[-1:] if needed_among(row.items)] or titles), None)
