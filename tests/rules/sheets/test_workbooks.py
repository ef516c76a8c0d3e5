"""Workbooks are read like any other table, within limits that are checked before the library sees them."""

import io
import struct
import zipfile

import pytest
import python_calamine

from rules.errors import Refusal
from rules.sheets.importer import import_file
from tests.support.sheets import characters_in, readings_of

ROSTER = [["Name", "B", "Q", "S", "I", "W", "Armor"], ["Van", 5, 6, 6, 4, 4, "5/3"]]
VAN = {"body": 5, "quickness": 6, "strength": 6, "intelligence": 4, "willpower": 4, "armor": "Armor (5/3)"}
MAY_3 = object()
XLSX_DATE = '<c r="{}" s="1"><v>45415</v></c>'
ODS_DATE = '<table:table-cell office:value-type="date" office:date-value="2024-05-03"/>'


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return data.getvalue()


def xlsx(sheets, more="", **parts):
    def cell(at, value):
        kind = f' t="inlineStr"><is><t>{value}</t></is>' if isinstance(value, str) else f"><v>{value}</v>"
        return XLSX_DATE.format(at) if value is MAY_3 else f'<c r="{at}"{kind}</c>'

    listed = related = ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        listed += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}" state="{"hidden" if name == "Old" else "visible"}"/>'
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"
        related += f'<Relationship Id="r{n}" Type="{kind}" Target="worksheets/sheet{n}.xml"/>'
        cells = ("".join(cell(f"{chr(65 + x)}{y}", it) for x, it in enumerate(row)) for y, row in enumerate(rows, 1))
        data = "".join(f"<row>{each}</row>" for each in cells)
        parts[f"xl/worksheets/sheet{n}.xml"] = f"<worksheet><sheetData>{data}{more}</sheetData></worksheet>"
    parts["xl/workbook.xml"] = f'<workbook xmlns:r="r"><sheets>{listed}</sheets></workbook>'
    parts["xl/_rels/workbook.xml.rels"] = f"<Relationships>{related}</Relationships>"
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    related = f'<Relationship Id="r" Type="{kind}" Target="xl/workbook.xml"/>'
    parts["_rels/.rels"] = f"<Relationships>{related}</Relationships>"
    parts["xl/styles.xml"] = '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs></styleSheet>'
    return zipped(parts)


def ods_cell(value, more=""):
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    return f"<table:table-cell office:value-type={kind} {more}><text:p>{value}</text:p></table:table-cell>"


def ods(sheets, more=""):
    tables = ""
    for name, rows in sheets.items():
        cells = ("".join(ODS_DATE if it is MAY_3 else ods_cell(it) for it in row) for row in rows)
        data = "".join(f"<table:table-row>{each}</table:table-row>" for each in cells)
        tables += f'<table:table table:name="{name}">{data}{more}</table:table>'
    content = f"<office:document-content><office:spreadsheet>{tables}</office:spreadsheet></office:document-content>"
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


@pytest.mark.parametrize("saved", [xlsx, ods])
def test_a_roster(saved):
    assert [(each.name, each.values) for each in characters_in(saved({"Sheet1": ROSTER}))] == [("Van", VAN)]


@pytest.mark.parametrize("saved", [xlsx, ods])
def test_a_cell_that_became_a_date_is_named(saved):
    [reading] = readings_of(saved({"Sheet1": [ROSTER[0], [*ROSTER[1][:-1], MAY_3]]}))
    assert list(reading.gaps) == ["armor"]
    assert "Line 2: Armor is “03-May”: the spreadsheet has turned that cell into a date" in reading.objections[0]


@pytest.mark.parametrize("saved", [xlsx, ods])
def test_a_worksheets_name_says_whose_it_is(saved):
    attributes = [list(pair) for pair in zip(*ROSTER, strict=True)]
    book = {"Main": attributes, "Skills": [["Unarmed", 4]], "Price list": [["Katana", 1000]], "Tiny": [["Armed", 8]]}
    assert [each.values for each in characters_in(saved(book))] == [VAN | {"unarmed": 4}]


def test_a_fighter_to_each_worksheet_but_a_hidden_one():
    attributes = [list(pair) for pair in zip(*ROSTER, strict=True)][1:]
    imported = import_file(xlsx({"Van": attributes, "Bob": attributes, "Old": [["Unarmed", 4]]}))
    assert [(each.name, each.values) for each in imported.readings] == [("Van", VAN), ("Bob", VAN)]
    assert [text.shown.split() for text in imported.left_over] == [["Hidden", "worksheet", "Old:", "Unarmed", "4"]]


def test_empty_cells_that_only_have_a_style_do_not_count():
    empty = '<table:table-cell table:number-columns-repeated="1024"/>'
    rows = f'<table:table-row table:number-rows-repeated="1048000">{empty}</table:table-row>'
    for data in (xlsx({"A": ROSTER}, '<row r="9000"><c r="ZZ9000" s="1"/></row>'), ods({"A": ROSTER}, rows)):
        assert characters_in(data)[0].values == VAN


def repeated(rows, columns, text="x"):
    cell = ods_cell(text, f'table:number-columns-repeated="{columns}"')
    return ods({"A": ROSTER}, f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>')


def understated():
    """Its directory says that a part of 9 MB has 100 bytes."""
    data = bytearray(zipped({"xl/workbook.xml": " " * 9_000_000}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 100)
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "saying"),
    [
        (lambda: xlsx({"A": ROSTER}, " " * 9_000_000), "at most 8 MB"),
        (lambda: xlsx({"A": ROSTER}, '<row><c r="XFD1048576"><v>1</v></c></row>'), "200,000 cells"),
        (lambda: xlsx(dict.fromkeys("ABC", ROSTER), '<row><c r="Z3000"><v>1</v></c></row>'), "200,000 cells"),
        (lambda: repeated(1000, 1000), "200,000 cells"),
        (lambda: repeated(300, 300, "x" * 30_000), "very long texts"),
        (understated, "damaged workbook"),
        (lambda: xlsx({"A": ROSTER})[:-30], "damaged workbook"),
    ],
    ids=range(7),
)
def test_the_limits_come_before_the_work(make, saying, monkeypatch):
    monkeypatch.setattr(python_calamine, "CalamineWorkbook", type("Unused", (), {"from_filelike": None}))
    with pytest.raises(Refusal, match=saying):
        import_file(make())


def test_a_document_is_no_workbook():
    with pytest.raises(Refusal, match="a document"):
        import_file(zipped({"word/document.xml": "<document/>"}))
