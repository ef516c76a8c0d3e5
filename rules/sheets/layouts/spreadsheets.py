"""CSV files and workbooks, as numbered lines with tabs between their cells."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from xml.parsers import expat

from rules.errors import Refusal
from rules.sheets.labels import NEEDED, has_digit, key_of, without_prefix
from rules.sheets.source import Source, unplaced

MOST_UNPACKED = 8 * 1024 * 1024
MOST_CELLS = 200_000  # from A1 to the last row and column that hold anything, in all worksheets
_MOST_TEXT = 100_000_000  # the longest text times the cells, since each cell may repeat it
_DAMAGED = (zipfile.BadZipFile, zlib.error, expat.ExpatError, ValueError, RuntimeError, EOFError)


def numbered_lines(lines: list[str]) -> list[tuple[int, str]]:
    """A text is CSV if attributes have cells of their own."""
    for delimiter in "\t;,":
        rows = (line[:10_000].split(delimiter)[:200] for line in lines[:100] if delimiter in line)
        cells = (cell for row in rows for cell in without_prefix([unplaced(each.strip(' "')) for each in row]))
        is_quoted = delimiter != "\t" or any('\t"' in line or '"\t' in line or '\t="' in line for line in lines)
        if is_quoted and len(NEEDED.keys() & (key_of(cell) for cell in cells if not has_digit(cell))) > 1:
            return _parsed(lines, delimiter)
    return list(enumerate(lines, 1))


def _parsed(lines: list[str], delimiter: str) -> list[tuple[int, str]]:
    # The extra line is swallowed only by a quotation mark that is never closed.
    reader = csv.reader((f"{line}\n" for line in (*lines, "")), delimiter=delimiter, skipinitialspace=True)
    rows, number = [], 1
    try:
        for cells in reader:
            if cells and reader.line_num > len(lines):
                raise csv.Error
            rows.append((number, _line(cells)))
            number = reader.line_num + 1
    except csv.Error:
        raise Refusal(f"Line {number} has a quotation mark that is not closed, or a cell that is too long.") from None
    return rows


def _line(cells: Iterable[object]) -> str:
    return "\t".join(map(_written, cells)).rstrip("\t") + "\t"


def _written(cell: object) -> str:
    """A date as a spreadsheet shows what it has made of 5/3. `'7` and `="7"` only keep a cell as text."""
    text = f"{cell:%d-%b}" if hasattr(cell, "month") else f"{cell:.10g}" if isinstance(cell, float) else str(cell)
    text = text[2:-1] if text.startswith('="') else text.removeprefix("'") if text[1:2].isdigit() else text
    text = f"{float(text.replace(',', '.')):g}" if re.fullmatch(r"[0-9]([.,][0-9]+)?E\+0[01]", text) else text
    return "; ".join(text.strip().replace("\t", " ").replace("|", ";").splitlines())


def workbook_lines(source: Source, data: bytes) -> list[tuple[int, str]]:
    """Where there are several worksheets, the name of each is its heading. A hidden one is only left over."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum  # only now, to save memory

    try:
        book = CalamineWorkbook.from_filelike(_within_limits(data))
        sheets = [(each, book.get_sheet_by_name(each.name).to_python(False)) for each in book.sheets_metadata]
    except (CalamineError, *_DAMAGED):
        raise Refusal("That file is a document, a zip file or a damaged workbook. Paste its text instead.") from None
    lines, sheets = [], [(sheet, rows) for sheet, rows in sheets if rows]
    for sheet, rows in sheets:
        if sheet.visible == SheetVisibleEnum.Visible:
            lines += [(1, f"# {sheet.name}")] * (len(sheets) > 1) + list(enumerate(map(_line, rows), 1))
        else:
            source.add(1, " ".join(map(_line, rows)), f"Hidden worksheet {sheet.name}")
    return lines


def _within_limits(data: bytes) -> io.BytesIO:
    """The parts that were measured, packed anew: the sizes that a zip file states may be untrue."""
    checked, extent = io.BytesIO(), _Extent()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(checked, "w") as copy:
        parts = {it.filename: it for it in packed.infolist() if it.filename.endswith((".xml", ".rels", "mimetype"))}
        if sum(each.file_size for each in parts.values()) > MOST_UNPACKED:
            raise Refusal(f"A workbook can unpack to at most {MOST_UNPACKED >> 20} MB. Save the sheet alone.")
        for name, part in parts.items():
            copy.writestr(name, content := packed.open(part).read(46 if name == "mimetype" else part.file_size))
            parser = expat.ParserCreate()
            parser.StartElementHandler, parser.CharacterDataHandler = extent.element, extent.text
            parser.Parse(content if content and name != "mimetype" else b"<a/>", True)
    return io.BytesIO(checked.getvalue())


class _Extent:
    """The library makes room for every cell up to the last one, however far off that is."""

    cells = longest = length = row = column = width = height = 0

    def text(self, text: str, times: int = 1) -> None:
        self.length += len(text) * times
        self.longest = max(self.longest, self.length)
        self.check()

    def check(self, more: int = 0) -> None:
        cells = max(self.cells + self.width * self.height, more)
        if cells > MOST_CELLS or cells * self.longest > _MOST_TEXT:
            counted = "counted from A1 to the last in use, and fewer with very long texts"
            raise Refusal(f"A workbook can have at most {MOST_CELLS:,} cells, {counted}. Save the sheet alone.")

    def element(self, name: str, attributes: dict[str, str]) -> None:
        name, given = name.rpartition(":")[2], {key.rpartition(":")[2]: value for key, value in attributes.items()}
        times = abs(int(given.get("number-rows-repeated") or given.get("number-columns-repeated") or 1))
        if name in ("table", "sheetData"):
            self.cells, self.row, self.width, self.height = self.cells + self.width * self.height, 0, 0, 0
        elif name in ("row", "table-row"):
            self.row, self.column = int(given.get("r", self.row + times)), 0
        elif name in ("c", "si") or name.endswith("table-cell"):
            letters, self.column, self.length = given.get("r", "").rstrip("0123456789"), self.column + times, 0
            if letters:
                self.row = int(given["r"][len(letters) :])
                self.column = sum((ord(each) & 31) * 26**place for place, each in enumerate(letters[::-1][:9]))
        self.text(" ", abs(int(given.get("c", 1))) if name == "s" else len(given.get("string-value", "")))
        if name in ("v", "is", "f") or (name.endswith("-cell") and any("value" in key for key in given)):
            self.width, self.height = max(self.width, self.column), max(self.height, self.row)
        self.check(int(given.get("uniqueCount", 0)))
