"""Tables inside one fighter's sheet: a row of labels over a row of figures, or a row for each label or item."""

import re
from collections.abc import Iterator

from rules.errors import Refusal
from rules.sheets.layouts.columns import FIGURE_COLUMNS, described, figure_among
from rules.sheets.layouts.lines import Line
from rules.sheets.layouts.scanning import labelled
from rules.sheets.markup import MARKS
from rules.sheets.sections import FIGURES, THINGS, Section, section_of
from rules.sheets.vocabulary import ENOUGH_FOR_A_SHEET, LONGEST_LINE, NUMBERS, REQUIRED, Item, key_of, split_label

_WIDE_SPACES = re.compile(" {2,}")
_DELIMITERS = (*map(re.compile, (r"\|", r"\t", ";", ",")), _WIDE_SPACES)
_ROW_BEGINS = re.compile(r"\W*+([A-Za-z]*+)\W*+[0-9]")
_ROW_OF_NUMBERS = re.compile(r"\W*(?:[0-9]+\W+){2}[0-9]")
_BRACKETS = rf"(?: ?[(\[][^()\[\]]{{0,20}}[)\]][{MARKS}]?)*"
_FIGURE = re.compile(rf"[^\s,;|(\[]+{_BRACKETS}(?: ?[/+x] ?[0-9][^\s,;|(\[]*{_BRACKETS})?")
_GEAR_COLUMNS = {"reach", "damage", "dam", "dmg", "ballistic", "impact", "bi", "conceal", "concealability", "av"}
_FIGURE_LABELS = NUMBERS - _GEAR_COLUMNS
_MOST_COLUMNS = 40

Rows = list[tuple[Line, list[Item]]]


def read_grid(lines: list[Line], start: int) -> Rows:
    """The lines of the table that begins here, each with its items; none if no table does."""
    header = lines[start]
    if start + 1 == len(lines) or len(header.text) > LONGEST_LINE or re.search("[0-9:=]", header.text):
        return []
    delimiter = next((each for each in _DELIMITERS if each.search(header.text.strip("|"))), None)
    labels = _cells(header, delimiter) if delimiter else []
    if len(labels) > _MOST_COLUMNS:
        return []
    return _across(lines, start, labels, delimiter) or (_down(lines, start, labels, delimiter) if delimiter else [])


def _cells(line: Line, delimiter: re.Pattern[str]) -> list[str]:
    return [cell.strip(' "') for cell in delimiter.split(line.text.removeprefix("|").removesuffix("|"), _MOST_COLUMNS)]


def _across(lines: list[Line], start: int, labels: list[str], delimiter: re.Pattern[str] | None) -> Rows:
    header = lines[start]
    words = re.findall(r"[^\s,;|]+", header.text)[: _MOST_COLUMNS + 1]
    is_attributes = sum(key_of(word) in REQUIRED for word in words) >= ENOUGH_FOR_A_SHEET
    if not is_attributes and sum(split_label(label)[0] in _FIGURE_LABELS for label in labels) < 2:
        return []
    # In `B Q S   I W`, wide spaces only line up the columns.
    has_cells = delimiter is not _WIDE_SPACES or len(labels) == len(words) or not is_attributes
    rows: Rows = [(header, [])]
    for line, section, figures in _rows_of_figures(header, lines[start + 1 : start + 4]):
        cells = _cells(line, delimiter) if delimiter and has_cells else []
        if cells and len(cells) == len(labels):
            items = _paired(line, labels, cells)
        else:
            items = _by_count(header, line, words, _FIGURE.findall(figures))
        rows.append((line, [item._replace(section=section) if section and item.key else item for item in items]))
    return rows if len(rows) > 1 else []


def _rows_of_figures(header: Line, lines: list[Line]) -> Iterator[tuple[Line, Section | None, str]]:
    """One row, or a few that are headed Natural, Augmented or the like."""
    for index, line in enumerate(lines):
        first = _ROW_BEGINS.match(line.text) if len(line.text) <= LONGEST_LINE else None
        section = section_of(first[1]) if first else None
        if first and first[1] and section in FIGURES:
            yield line, section, line.text[first.end(1) :]
        elif first and not first[1] and not index:
            yield line, None, line.text
        elif index == 1 and _ROW_OF_NUMBERS.match(line.text):
            raise Refusal(f"Line {header.number}: a table of several fighters needs a column headed Name.")
        else:
            return


def _paired(row: Line, labels: list[str], values: list[str]) -> list[Item]:
    # Stat blocks head their armor with a bare A.
    pairs = (("Armor" if label == "A" else label, value) for label, value in zip(labels, values, strict=True))
    return [item for label, value in pairs if label for item in labelled(row.number, label, value)]


def _by_count(header: Line, row: Line, labels: list[str], values: list[str]) -> list[Item]:
    """Where only spaces part the cells, an empty one leaves no trace."""
    if len(values) == len(labels) - 1:
        labels = [label for label in labels if key_of(label) not in ("m", "mag", "magic")]
    if len(values) == len(labels):
        return _paired(row, labels, values)
    doubt = f"There are {len(values)} values under the {len(labels)} labels of line {header.number}."
    return [Item(row.number, label, row.text, doubt=doubt) for label in labels if key_of(label) in NUMBERS]


def _down(lines: list[Line], start: int, labels: list[str], delimiter: re.Pattern[str]) -> Rows:
    columns = {key_of(label) for label in labels[1:]}
    section = section_of(labels[0])
    is_gear = section in THINGS or bool(columns & _GEAR_COLUMNS)
    if not columns & (FIGURE_COLUMNS | _GEAR_COLUMNS) and not (is_gear and lines[start].text.startswith("|")):
        return []
    rows: Rows = [(lines[start], [])]
    for index in range(start + 1, len(lines)):
        line = lines[index]
        cells = _cells(line, delimiter) if len(line.text) <= LONGEST_LINE else []
        is_short = len(cells) < (len(labels) if delimiter is _WIDE_SPACES else 2)
        heads_another = not is_short and key_of(cells[1]) in FIGURE_COLUMNS | _GEAR_COLUMNS
        if is_short or heads_another or line.level or (line.after_blank and len(rows) > 1):
            break
        if is_gear:
            text = described(cells[0], dict(zip(labels[1:], cells[1:], strict=False)))
            rows.append((line, [Item(line.number, "", text, section=section if section in THINGS else Section.GEAR)]))
        else:
            rows.append((line, list(_figures(line, labels, cells))))
    return rows if len(rows) > 1 else []


def _figures(row: Line, labels: list[str], cells: list[str]) -> Iterator[Item]:
    """The columns may come twice or more, side by side."""
    width = next((index - 1 for index in range(2, len(labels)) if labels[index] == labels[1]), len(labels))
    for start in range(0, min(len(cells), len(labels)), width):
        group = dict(zip(labels[start + 1 : start + width], cells[start + 1 :], strict=False))
        label = next((cell for word, cell in group.items() if key_of(word) == "skill"), cells[start])
        if split_label(label)[0] in NUMBERS and (item := figure_among(row.number, label, group)):
            yield item
        elif label:
            value = next((cell for word, cell in group.items() if key_of(word) in FIGURE_COLUMNS), "")
            yield from labelled(row.number, label, value)
