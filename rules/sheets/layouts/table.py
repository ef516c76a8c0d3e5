"""A spreadsheet or a markdown table, with a fighter in each row (or in each column)."""

import csv
import re

from rules.errors import Refusal
from rules.sheets.layouts.columns import FIGURE_COLUMNS
from rules.sheets.layouts.scanning import labelled, scan
from rules.sheets.markup import is_rule, unmarked
from rules.sheets.sections import section_of
from rules.sheets.vocabulary import NAMES, REQUIRED, Record, Unused, key_of, require_few, split_label

_ALIGNED = "  "  # columns lined up with spaces
_DELIMITERS = ("\t", ";", ",", "|", _ALIGNED)
_HEADER_WITHIN, _LONGEST_HEADER = 50, 10_000
_SUMS = {"total", "totals", "sum", "average", "mean"}

Row = tuple[int, list[str]]


def read_table(lines: list[str]) -> tuple[list[Record], list[Unused]] | None:
    """None if the text is no such table."""
    for delimiter in _DELIMITERS:
        opening = [_cells_of_line(line[:_LONGEST_HEADER], delimiter) for line in lines[:_HEADER_WITHIN]]
        for index, cells in enumerate(opening):
            if _is_header(cells) or _heads_a_column_of_names(cells, opening[index + 1 : index + 3]):
                titles = [Unused(n, " ".join(row).strip()) for n, row in enumerate(opening[:index], 1)]
                records, unused = _by_rows(_rows(lines, index, delimiter))
                if len(records) == 1 and delimiter in ("|", _ALIGNED):  # its skills and gear may follow as text
                    records[0].items += [item for line, text in unused for item in scan(line, text)]
                    unused = []
                return records, [title for title in titles if not is_rule(title.text)] + unused
        wide = [cells for cells in opening if len(list(filter(None, cells))) > 2]
        if delimiter != _ALIGNED and _is_header([cells[0] for cells in wide]) and not _has_figure_columns(wide):
            return _by_columns(_rows(lines, 0, delimiter)), []
    return None


def _clean(cell: str) -> str:
    """Without markdown, or the `'7` and `="7"` that make a spreadsheet keep a cell as text."""
    if not cell or cell.isalnum():
        return cell
    return re.sub(r"""^'(?=[0-9=+@-])|^="(.*)"$""", r"\1", unmarked(cell) if cell.strip() != "-" else "")


def _cells_of_line(line: str, delimiter: str) -> list[str]:
    if len(line) > csv.field_size_limit():
        return [""]
    if delimiter == _ALIGNED:
        return [_clean(cell) for cell in re.split(r"\s{2,}", line.strip())]
    return [_clean(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])] or [""]


def _is_header(cells: list[str]) -> bool:
    keys = {split_label(cell)[0] for cell in set(cells) if not re.search("[0-9:=]", cell)}
    return len(keys & REQUIRED) >= 2 and bool(keys & NAMES)


def _first_figure(cells: list[str]) -> int:
    return next((index for index, cell in enumerate(cells[:3]) if key_of(cell) in REQUIRED), 0)


def _heads_a_column_of_names(cells: list[str], below: list[list[str]]) -> bool:
    """A blank corner, with words below it that are not Natural or the like."""
    column = _first_figure(cells) - 1
    if column < 0 or cells[column] or not _is_header([*cells, "Name"]):
        return False
    names = [row[column] for row in below if len(row) > column and not is_rule(row[column])]
    return bool(names) and not any(section_of(name) or name[0].isdigit() for name in names)


def _has_figure_columns(rows: list[list[str]]) -> bool:
    """`Name, Base, Total` heads the figures of one fighter."""
    return any(key_of(cells[1]) in FIGURE_COLUMNS for cells in rows)


def _rows(lines: list[str], start: int, delimiter: str) -> list[Row]:
    if delimiter in (_ALIGNED, "|"):
        return [(n, _cells_of_line(line, delimiter)) for n, line in enumerate(lines[start:], start + 1)]
    # The extra line is swallowed only by a quotation mark that is never closed.
    reader = csv.reader((f"{line}\n" for line in (*lines[start:], "")), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    number = start + 1
    try:
        for cells in reader:
            rows.append((number, [_clean(cell) for cell in cells]))
            number = start + reader.line_num + 1
    except csv.Error:
        raise Refusal(f"Line {number} has a cell that is too long, or a quotation mark that is not closed.") from None
    if rows[-1][1]:
        raise Refusal(f"Line {rows[-1][0]} has a quotation mark that is not closed.")
    return rows


def _by_rows(rows: list[Row]) -> tuple[list[Record], list[Unused]]:
    header_line, header = rows[0]
    if not _is_header(header):
        header[_first_figure(header) - 1] = "Name"
    filled_in, unused = [], []
    for number, cells in rows[1:]:
        filled = list(filter(None, cells))
        if is_rule("".join(filled)):
            continue
        if _is_header(cells):
            header_line, header = number, cells
        elif len(filled) == 1 or key_of(filled[0]) in _SUMS:
            unused.append(Unused(number, " ".join(filled)))
        elif any(cells[len(header) :]):
            raise Refusal(
                f"Line {number} has more cells than the header on line {header_line}. "
                "Put quotation marks around a cell that holds the separator."
            )
        else:
            filled_in.append((number, [pair for pair in zip(header, cells, strict=False) if pair[1]]))
    require_few(len(filled_in))
    records = [Record(n, [item for pair in pairs for item in labelled(n, *pair)]) for n, pairs in filled_in]
    if not records:
        raise Refusal(f"There is no fighter under the header on line {header_line}.")
    return records, unused


def _by_columns(rows: list[Row]) -> list[Record]:
    records: dict[int, Record] = {}
    for number, cells in rows:
        for column, value in enumerate(cells[1:]):
            if value:
                records.setdefault(column, Record(number)).items += labelled(number, cells[0], value)
        require_few(len(records))
    return list(records.values())
