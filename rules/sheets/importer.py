"""Read whatever a user brings. All of a file is accepted, or none of it."""

import re
from itertools import groupby
from typing import NamedTuple

from rules.characters import Character
from rules.errors import Refusal
from rules.names import fold
from rules.sheets.decoding import decode
from rules.sheets.interpret import interpret
from rules.sheets.markup import plain_characters
from rules.sheets.structured import looks_like_json, read_json
from rules.sheets.table import read_table
from rules.sheets.text import read_text
from rules.sheets.vocabulary import MOST_FIGHTERS, Record, Unused

MOST_BYTES = 256 * 1024
MOST_LINES = 10_000


class Imported(NamedTuple):
    characters: list[Character]
    unused: list[Unused]


def require_small(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal(f"A file can be at most {MOST_BYTES // 1024} KB, and that one is {-(-size // 1024):,} KB.")


def read_file(data: bytes) -> Imported:
    require_small(len(data))
    return read_sheets(decode(data))


def read_sheets(text: str) -> Imported:
    records, unused = _records(text)
    if len(records) > MOST_FIGHTERS:
        raise Refusal(f"A file can hold at most {MOST_FIGHTERS} fighters, and that one has {len(records)}.")
    characters: dict[tuple[str, str], Character] = {}
    for record in records:
        character, passed_over = interpret(record)
        if characters.setdefault((character.game, fold(character.name)), character) is not character:
            raise Refusal(f"Line {record.line}: {character.name} is in this file twice. Give each a name of its own.")
        unused += passed_over
    by_line = groupby(sorted(unused, key=lambda each: each.line), key=lambda each: each.line)
    return Imported(
        list(characters.values()), [Unused(line, ", ".join(each.text for each in parts)) for line, parts in by_line]
    )


def _records(text: str) -> tuple[list[Record], list[Unused]]:
    lines = re.split(r"\r\r\n|\r\n|[\r\n\x85\u2028\u2029]", text.lstrip("\ufeff"))
    while lines and not lines[-1].strip(" \t,;"):  # spreadsheets may save thousands of empty rows
        lines.pop()
    if not lines:
        raise Refusal("There is nothing in that sheet.")
    if len(lines) > MOST_LINES:
        raise Refusal(f"A file can have at most {MOST_LINES:,} lines.")
    unfenced = "\n".join("" if re.fullmatch(r"```\w*", line.strip()) else line for line in lines)
    if looks_like_json(unfenced):
        return read_json(unfenced), []
    # A quoted text is taken exactly as it stands.
    lines = [line if re.fullmatch(r'\w+: ".*"', line) else plain_characters(line) for line in lines]
    return read_table(lines) or (read_text(lines), [])
