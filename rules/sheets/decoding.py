"""From a file's bytes to its text."""

import codecs

from rules.errors import Refusal

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook, a document or a zip file",
    b"\xd0\xcf\x11\xe0": "an old Office file",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def decode(data: bytes) -> str:
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Refusal(f"That file is {kind}. Save it as plain text, CSV or JSON, or paste its text.")
    try:
        text = data.decode(_wide_encoding(data) or "utf-8-sig")
    except UnicodeDecodeError:
        text = _legacy(data)
    if "\0" in (text := text.rstrip("\0\x1a")):
        raise Refusal("That file is not text that I can read. Save it as UTF-8 text, CSV or JSON.")
    return text


def _wide_encoding(data: bytes) -> str | None:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return encoding
    # UTF-16 without a BOM: Latin text has a zero in every other byte.
    even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) * 4 > min(len(data), 400):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _legacy(data: bytes) -> str:
    try:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line} is in an encoding that I cannot read. Save the file as UTF-8.") from None
