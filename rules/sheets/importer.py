"""Read whatever a user brings: check its size, lay it out, give each fighter a meaning, and see what is left over."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rules.errors import Refusal, listing, quote
from rules.game import Game
from rules.games import GAMES
from rules.names import clean_name, fold
from rules.sheets.decoding import decode
from rules.sheets.facts import Fact, Record, require_few
from rules.sheets.labels import ENOUGH, LABELS, has_digit
from rules.sheets.layouts import builder, foundry, nested, spreadsheets, trees
from rules.sheets.layouts.markup import as_typed, without_html
from rules.sheets.layouts.text import read_text
from rules.sheets.meaning.interpret import game_of, read_record
from rules.sheets.reading import LeftOut, Reading
from rules.sheets.sections import OWN_PARTS, section_of, words_of
from rules.sheets.source import Source, Text, unplaced
from rules.terms import SheetKey

MOST_BYTES = 256 * 1024
MOST_LINES = 10_000
# What people attach by mistake: how such a file begins, and how its name ends.
_OTHER_FORMATS = {
    "a PDF": ((b"%PDF",), (".pdf",)),
    "a document or an old workbook": ((b"\xd0\xcf\x11\xe0", b"{\\rtf"), (".xls", ".doc", ".docx", ".odt", ".rtf")),
    "a picture": ((b"\x89PNG", b"\xff\xd8\xff", b"GIF8"), (".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic")),
}
_AROUND_CODE = re.compile(r"\s*(?:```\w*|//.*)\s*")
_FIGHTING = [it for game in GAMES.values() for each in game.sheets.fields for it in (*each.stock, *each.near)]
_BEARS_ON_A_FIGHT = re.compile(
    rf"(?i)(?<![a-z])(?!karma|melee\W*$|bottle)(?:{'|'.join(_FIGHTING).replace(' ', '[ _]?')}|unarmed|martial.art"
    r"|armed(?=.combat|\W*\d)|knives|small.arms|pain.resist\w+|acrobatics|orthoskin|kevlar|armou?r(?:ed)?)s?(?![a-z])"
)


class Imported(NamedTuple):
    readings: list[Reading]  # gaps and all
    left_over: list[Text]  # the input, less the sources of all values
    notable: list[LeftOut]  # those that name a fighting skill, a weapon or armor, and that no reading speaks of


def require_readable(size: int, file_name: str = "", data: bytes = b"") -> None:
    for kind, (signatures, endings) in _OTHER_FORMATS.items():
        if data.startswith(signatures) or (size > MOST_BYTES and file_name.lower().endswith(endings)):
            raise Refusal(f"That file is {kind}. Save it as plain text, CSV, .xlsx or JSON, or paste its text.")
    if size > MOST_BYTES:
        raise Refusal(f"A file can be at most {MOST_BYTES // 1024} KB, and that one is {-(-size // 1024):,} KB.")


def import_file(data: bytes, name: str | None = None) -> Imported:
    require_readable(len(data), data=data)
    if data.startswith(b"PK\x03\x04"):
        lines = spreadsheets.workbook_lines(source := Source(), data)
        return _imported(source, read_text(source, _few(lines)), name)
    text, is_unicode = decode(data)
    imported = import_text(text, name)
    for reading in imported.readings if not is_unicode and name is None else ():
        if not reading.name.isascii():
            reading.remarks.append("I read the file as Windows-1252. If a name is garbled, save it as UTF-8.")
    return imported


def import_text(text: str, name: str | None = None) -> Imported:
    """Only a text that cannot be laid out is refused."""
    lines = _few(list(enumerate(text.lstrip("\ufeff").replace("\r\r\n", "\n").splitlines())))
    unfenced = "\n".join("" if _AROUND_CODE.fullmatch(line) else line for _, line in lines)
    for trees_of in (trees.json_trees, trees.yaml_trees):
        found = trees_of(source := Source(), unfenced)
        records = [record for tree in found for record in _records(source, tree)]
        if (found and trees_of is trees.json_trees) or (records and not any(tree.text for tree in found)):
            return _imported(source, records, name)
    plain = without_html("\n".join(line for _, line in lines)).split("\n")
    return _imported(source := Source(), read_text(source, spreadsheets.numbered_lines(plain)), name)


def _few(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    while lines and not lines[-1][1].strip(" \t,;"):  # spreadsheets may save thousands of empty rows
        lines.pop()
    if not 0 < len(lines) <= MOST_LINES:
        raise Refusal(f"A file can have at most {MOST_LINES:,} lines." if lines else "There is nothing in that sheet.")
    return lines


def _records(source: Source, tree: trees.Node) -> list[Record]:
    """A program's own export, alone or among others, has a reader that knows its fields."""
    members = (tree, *tree.children, *(each for child in tree.children for each in child.children))
    require_few(len(known := [each for each in members if foundry.is_actor(each) or builder.is_built(each)]))
    read = [foundry.read_actor(source, it) if foundry.is_actor(it) else builder.read_built(it) for it in known]
    return read or nested.records_in(tree)


def _imported(source: Source, records: list[Record], name: str | None) -> Imported:
    require_few(len(records := records or [Record(1)]))
    if name is not None and len(records) > 1:
        raise Refusal(f"A name is for a lone sheet, and that has {len(records)}. Leave it out.")
    records[0].facts[:0] = [Fact(unplaced("Name"), unplaced(name), exact=clean_name(name))] if name else []
    readings = [read_record(record, game_of(record) or _game_named_in(source)) for record in records]
    first: dict[tuple[str, str], Reading] = {}
    for each in readings:
        if each.name and first.setdefault((each.game.id, fold(each.name)), each) is not each:
            each.ask("name", each.line, f"{each.name} is in this file twice. Give each a name of its own.")
    taken = [text for reading in readings for texts in reading.sources.values() for text in texts]
    left_over = sorted(filter(_says_something, source.less(taken)), key=lambda text: text.line)
    if len(readings) == 1 and "" in (reading := readings[0]).gaps.values():
        missing = {key: text for key, text in _mentions(reading.game, left_over).items() if reading.gaps.get(key) == ""}
        for key, text in missing.items():
            labels = listing((reading.fields[each].label for each in missing if missing[each] is text), "and")
            reading.ask(key, text.line, f"I see {labels} in {quote(text.shown)}, but no sure number of the fighter's.")
    unexplained = filter(_says_something, source.less([*taken, *(it for each in readings for it in each.explained)]))
    named = ((text.line, bears_on_a_fight(text)) for text in unexplained)
    return Imported(readings, left_over, [LeftOut(*each, "Not taken as the fighter's.") for each in named if each[1]])


def _says_something(text: Text) -> bool:
    """A bare heading of the fighter's own does not, and nor do the blanks with which programs fill their files."""
    if text.cell.caption:
        return text not in ("0", "false", "none")
    return has_digit(text) or "(" in text or section_of(text) not in OWN_PARTS


def bears_on_a_fight(text: Text) -> str:
    """If it names a fighting skill, a weapon or armor: the words around that."""
    shown = text.shown[text.cell.caption.rfind(".") + 1 :]
    found = _BEARS_ON_A_FIGHT.search(shown)
    start = shown.rfind(" ", 0, found.start() - 15) + 1 if found and found.end() > 45 else 0
    return as_typed("…" * bool(start) + shown[start : start + 99]) if found else ""


def _mentions(game: Game, texts: Iterable[Text]) -> dict[SheetKey, Text]:
    """Where each needed figure is named. In a sentence, a single letter counts only among others."""
    found, needed = dict[SheetKey, Text](), {word: it.key for word, it in LABELS[game.id].items() if it.required}
    for text in texts:
        words = [word for word in words_of(text.shown[:2000]) if word in needed]
        is_plain = len(set(words)) > 2 or len(text) == 1 or text.cell.caption
        found = {needed[it]: text for it in words if is_plain or (len(it) > 1 and it != "will")} | found
    return found


def _game_named_in(source: Source) -> Game:
    count, _, game = max((len(_mentions(it, source.cells)), it.id, it) for it in GAMES.values())
    if count < ENOUGH:
        needs = ((", ".join(f.label for f in g.sheets.fields if f.required), f"({g.title})") for g in GAMES.values())
        raise Refusal(f"I find no sheet here. A sheet needs {'; or '.join(map(' '.join, needs))}.")
    return game
