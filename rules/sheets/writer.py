"""A character as text that reads back as the same character."""

import json
from contextlib import suppress

from rules.characters import Character
from rules.errors import Refusal
from rules.games import GAMES
from rules.sheets.importer import read_sheets


def write_sheet(character: Character, *, with_blanks: bool = False) -> str:
    """`with_blanks` also lists what the sheet lacks, for a form to fill in."""
    plain = _text(character, with_blanks, quoted=False)
    with suppress(Refusal):
        if [(each.name, each.values) for each in read_sheets(plain).characters] == [(character.name, character.values)]:
            return plain
    # A name such as **Bob** would be read as markdown.
    return _text(character, with_blanks, quoted=True)


def _text(character: Character, with_blanks: bool, *, quoted: bool) -> str:
    def written(value: int | str, typed: bool = True) -> str:
        return json.dumps(value, ensure_ascii=False) if quoted and typed and value != "" else str(value)

    game = GAMES[character.game]
    fields = [each for each in game.sheets.fields if with_blanks or each.key in character.values]
    lines = [f"Name: {written(character.name)}", f"Game: {game.title}"]
    lines += [
        f"{each.label}: {written(character.values.get(each.key, ''), bool(each.stock))}".rstrip() for each in fields
    ]
    return "\n".join(lines) + "\n"
