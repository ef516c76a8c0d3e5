"""Read whatever a user brings: check its size, choose its layout, and give each fighter a meaning."""

import re
from itertools import groupby
from typing import NamedTuple

from rules.characters import Character
from rules.errors import Refusal
from rules.names import clean_name, fold
from rules.sheets.decoding import decode, refuse_other_formats
from rules.sheets.layouts.scanning import QUOTED
from rules.sheets.layouts.structured import looks_like_json, read_json, read_yaml
from rules.sheets.layouts.table import read_table
from rules.sheets.layouts.text import read_text
from rules.sheets.markup import plain_characters
from rules.sheets.meaning.interpret import read_record
from rules.sheets.reading import Reading
from rules.sheets.vocabulary import NAME, Item, Record, Unused

MOST_BYTES = 256 * 1024
MOST_LINES = 10_000


class Imported(NamedTuple):
    characters: list[Character]
    unused: list[Unused]


def require_small(size: int, file_name: str = "") -> None:
    if size > MOST_BYTES:
        refuse_other_formats(file_name=file_name)  # a smaller one would not do either
        raise Refusal(f"A file can be at most {MOST_BYTES // 1024} KB, and that one is {-(-size // 1024):,} KB.")


def readings_of(text: str, name: str | None = None, *, is_unicode: bool = True) -> list[Reading]:
    """Each fighter, gaps and all. Only a text that cannot be laid out is refused."""
    records, unused = _records(text)
    if name is not None:
        if len(records) > 1:
            raise Refusal(f"A name is for a lone sheet, and that has {len(records)}. Leave it out.")
        records[0].items.insert(0, Item(records[0].line, NAME.label, clean_name(name), exact=True))
    readings = [read_record(record) for record in records]
    readings[0].unused += unused
    for reading in _twins(readings):
        reading.gaps[NAME.key] = _twice(reading.line, reading.name)
    for reading in readings:
        if not is_unicode and name is None and not reading.name.isascii():
            reading.remark(
                "The file is not Unicode, so I read it as Windows-1252. If a name is garbled, save it as UTF-8."
            )
    return readings


def _twins(readings: list[Reading]) -> list[Reading]:
    first: dict[tuple[str, str], Reading] = {}
    return [
        each for each in readings if each.name and first.setdefault((each.game.id, fold(each.name)), each) is not each
    ]


def _twice(line: int, name: str) -> str:
    return f"Line {line}: {name} is in this file twice. Give each a name of its own."


def read_file(data: bytes) -> Imported:
    refuse_other_formats(data)
    require_small(len(data))
    return read_sheets(decode(data))


def read_sheets(text: str) -> Imported:
    """For a caller that wants whole characters or a refusal."""
    readings = readings_of(text)
    unused = sorted((each for reading in readings for each in reading.not_on_the_sheet), key=lambda each: each.line)
    by_line = groupby(unused, key=lambda each: each.line)
    return Imported(
        [reading.character() for reading in readings],
        [Unused(line, ", ".join(text for _, text in parts)) for line, parts in by_line],
    )


def _records(text: str) -> tuple[list[Record], list[Unused]]:
    lines = re.split(r"\r\r\n|\r\n|[\r\n\x85\u2028\u2029]", text.lstrip("\ufeff"))
    while lines and not lines[-1].strip(" \t,;"):  # spreadsheets may save thousands of empty rows
        lines.pop()
    if not lines:
        raise Refusal("There is nothing in that sheet.")
    if len(lines) > MOST_LINES:
        raise Refusal(f"A file can have at most {MOST_LINES:,} lines.")
    unfenced = "\n".join("" if re.fullmatch(r"```\w*|//.*", line.strip()) else line for line in lines)
    if looks_like_json(unfenced):
        return read_json(unfenced), []
    if records := read_yaml(unfenced):
        return records, []
    lines = [line if QUOTED.fullmatch(line) else plain_characters(line) for line in lines]
    return read_table(lines) or (read_text(lines), [])
