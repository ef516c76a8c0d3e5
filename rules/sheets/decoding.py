"""From a file's bytes to its text."""

import math
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from rules.errors import Refusal

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]
# What people attach by mistake: how such a file begins, and how its name ends.
_OTHER_FORMATS = {
    "a PDF": ((b"%PDF",), (".pdf",)),
    "a workbook, a document or a zip file": ((b"PK\x03\x04",), (".xlsx", ".docx", ".ods", ".odt", ".zip")),
    "an old Office file": ((b"\xd0\xcf\x11\xe0",), (".xls", ".doc")),
    "rich text": ((b"{\\rtf",), (".rtf",)),
    "a picture": ((b"\x89PNG", b"\xff\xd8\xff", b"GIF8"), (".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic")),
}


class Decoded(NamedTuple):
    text: str
    is_unicode: bool  # if not, it was read as Windows-1252, which its bytes cannot confirm


def refuse_other_formats(data: bytes = b"", file_name: str = "") -> None:
    for kind, (signatures, endings) in _OTHER_FORMATS.items():
        if data.startswith(signatures) or file_name.lower().endswith(endings):
            raise Refusal(f"That file is {kind}. Save it as plain text, CSV or JSON, or paste its text.")


def decode_file(data: bytes) -> Decoded:
    refuse_other_formats(data)
    # The library's own ranking goes by prose, and takes a short table in UTF-8 for something else.
    found = min(from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf), key=_strange_characters, default=None)
    text = str(found).rstrip("\0\x1a") if found else "\0"
    if found is None or "\0" in text or (text and not text.encode("ascii", "ignore")):
        raise Refusal("That file is not text that I can read. Save it as UTF-8 text, CSV or JSON.")
    return Decoded(text, found.encoding != "cp1252")


def _strange_characters(found: CharsetMatch) -> int:
    text = str(found)
    return len(text) - len(text.encode("ascii", "ignore")) + text.count("\0")


def decode(data: bytes) -> str:
    return decode_file(data).text
