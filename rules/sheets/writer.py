"""A sheet as text that imports as the same sheet."""

import json
from contextlib import suppress

from rules.characters import Character
from rules.errors import Refusal
from rules.frozen import replace
from rules.sheets.importer import import_text
from rules.sheets.labels import DAMAGE, DEAD, GAP, NAME
from rules.sheets.reading import Reading, reading_of

FORM_LENGTH = 4000


def write_sheet(character: Character, *, with_blanks: bool = False) -> str:
    """`with_blanks` also lists what the sheet lacks, for an edit form, which has no say over wounds."""
    return _written(reading_of(replace(character, damage={}, dead=False) if with_blanks else character), with_blanks)


def write_for_a_form(readings: list[Reading]) -> tuple[str, str]:
    """As many sheets as a form holds, those with gaps first, and then the rest."""
    texts = [_written(each, len(readings) == 1) for each in sorted(readings, key=lambda each: not each.gaps)]
    count = next((n for n in range(1, len(texts)) if not fits_a_form("\n".join(texts[: n + 1]))), len(texts))
    return "\n".join(texts[:count]), "\n".join(texts[count:])


def fits_a_form(text: str) -> bool:
    """Discord counts in UTF-16 units."""
    return len(text.encode("utf-16-le", "replace")) <= 2 * FORM_LENGTH


def _written(reading: Reading, with_blanks: bool) -> str:
    plain = _text(reading, with_blanks, quoted=False)
    name = "" if NAME.key in reading.gaps else reading.name
    with suppress(Refusal):
        again, left_over, _ = import_text(plain)
        if [(each.name, each.values) for each in again] == [(name, reading.values)] and (reading.gaps or not left_over):
            return plain
    # A name such as **Bob** would be read as markdown.
    return _text(reading, with_blanks, quoted=True)


def _text(reading: Reading, with_blanks: bool, *, quoted: bool) -> str:
    def line(key: str, label: str, value: int | str, is_typed: bool) -> str:
        written = json.dumps(value, ensure_ascii=False) if quoted and is_typed and value != "" else value
        return f"{label}: {GAP if key in reading.gaps else written}".rstrip()

    stated = {*reading.values, *reading.gaps}
    fields = (each for each in reading.fields.values() if with_blanks or each.required or each.key in stated)
    lines = [line(NAME.key, NAME.label, reading.name, True), f"Game: {reading.game.title}"]
    lines += (line(each.key, each.label, reading.values.get(each.key, ""), bool(each.stock)) for each in fields)
    if reading.damage:
        lines.append(f"{DAMAGE.label}: {', '.join(f'{place} {amount}' for place, amount in reading.damage.items())}")
    lines += [f"{DEAD.label}: yes"] * reading.dead
    return "\n".join(lines) + "\n"
