"""Importing sheets without Discord."""

import re
from pathlib import Path

from rules.sheets.importer import import_file, import_text

SHEETS = Path(__file__).parents[1] / "fixtures" / "sheets"
_ALL = "".join((SHEETS / name).read_text(encoding="utf-8") for name in ("shapes.txt", "kinds.txt"))
SHAPES = re.findall(r"^((?:@@ .*\n)+)((?:(?!@@ |# Sheets ).*\n)+)", _ALL, re.M)


def readings_of(sheets, name=None):
    return (import_file if isinstance(sheets, bytes) else import_text)(sheets, name).readings


def characters_in(sheets):
    """Whole characters, or a refusal."""
    return [reading.character() for reading in readings_of(sheets)]
