"""Cutting a line of free text wherever something new may begin."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rules.sheets.gear_words import is_stock_armor
from rules.sheets.sections import FIGURES, LONGEST_LABEL, THINGS, section_of
from rules.sheets.vocabulary import ATTRIBUTES, NAMES, REQUIRED, is_known, key_of

BRACKETS = re.compile(r"\((?:[^()]++|\([^()]*+\))*+\)|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]")
_ONLY_A_FIGURE = re.compile(r"[0-9+\-–—/ ]+")
_SEPARATOR = re.compile(r"(?:[;|•·]|(?<![0-9]),|,(?![0-9])|,(?=[0-9]+,[^0-9])|\.(?= +[A-Z]))[\s;|,]*")
_LABEL_AT_END = re.compile(r"[^\W\d_](?:[^0-9\t ]| (?! ))*+\s*$")
_ATTRIBUTE = rf"(?:{'|'.join(sorted(ATTRIBUTES | REQUIRED))})[ :=]{{0,3}}[0-9]"
_ATTRIBUTE_ROW = re.compile(rf"(?<![\w/]){_ATTRIBUTE}[^a-z]{{0,16}}{_ATTRIBUTE}", re.IGNORECASE)


class Piece(NamedTuple):
    separator: str  # what stood before it
    text: str
    masked: str  # the same, with what its brackets hold blanked
    is_cell: bool = False  # a label's cell and the next, joined


def masked(text: str) -> str:
    """Of the same length. Brackets hold zeros in place of a bare figure, and underscores in place of anything else."""

    def blank(found: re.Match[str]) -> str:
        inner = found[0][1:-1]
        return f"({('0' if _ONLY_A_FIGURE.fullmatch(inner) else '_') * len(inner)})"

    return BRACKETS.sub(blank, text)


def before_attributes(text: str) -> str:
    """What leads a row of attributes, as in `Thug: B5 Q3 S7`."""
    found = _ATTRIBUTE_ROW.search(masked(text))
    return text[: found.start()] if found else ""


def pieces_of(text: str) -> list[Piece]:
    """Cut outside brackets: at commas and the like, before a label with a colon, and before a row of attributes."""
    mask = masked(text)
    row = _ATTRIBUTE_ROW.search(mask)
    breaks = [found.span() for found in _SEPARATOR.finditer(mask)]
    cuts = {row.start()} if row else set()
    if re.search("[:=]", mask):
        for (_, start), (end, _) in pairwise([(0, 0), *breaks, (len(text), 0)]):
            cuts.update(_label_starts(mask, start, end))
    pieces, start, separator = [], 0, ""
    for end, after in sorted((*breaks, *((cut, cut) for cut in cuts), (len(text), len(text)))):
        if part := text[start:end].strip():
            pieces.append(Piece(separator, part, mask[start:end].strip()))
        if part or after > end:
            separator = text[end:after] or " "
        start = after
    return _with_cells_joined(pieces)


def _with_cells_joined(pieces: list[Piece]) -> list[Piece]:
    """`STR | 8` is `STR: 8`, and `Unarmed,4,12` is `Unarmed: 4/12`."""
    joined: list[Piece] = []
    for piece in pieces:
        if piece.text[0] == '"' and piece.separator[-1:] != " ":
            piece = piece._replace(text=piece.text.strip('"'), masked=piece.masked.strip('"'))
        if joined and piece.separator != " " and (joint := _joint(joined[-1], piece)):
            last = joined.pop()
            text, mask = last.text.rstrip(':"') + joint + piece.text, last.masked.rstrip(':"') + joint + piece.masked
            joined.append(Piece(last.separator, text, mask, is_cell=True))
        elif piece.text:
            joined.append(piece)
    return joined


def _joint(last: Piece, piece: Piece) -> str | None:
    if last.is_cell:
        return "/" if piece.text.isdigit() and last.text.rpartition(": ")[2].isdigit() else None
    in_a_list = last.separator.endswith(" ") and "|" not in last.separator
    if in_a_list or last.masked[-1:].isdigit() or ": " in last.masked:
        return None
    is_a_label = is_known(last.text) or section_of(last.text) in THINGS
    return ": " if is_a_label and (key_of(last.text) in NAMES or not is_known(piece.text)) else None


def _label_starts(mask: str, start: int, end: int) -> Iterator[int]:
    earlier = ""
    for span in re.split("[:=]", mask[start:end])[:-1]:
        colon, start = start + len(span), start + len(span) + 1
        found = _LABEL_AT_END.search(span[-LONGEST_LABEL:])
        label = found[0] if found else ""
        follows_a_value = section_of(earlier) not in FIGURES if earlier else _begins_with_armor(label)
        if follows_a_value:
            label = _after_a_value(label, is_all=label == span.lstrip(), after_name=key_of(earlier) in NAMES)
        if label:
            yield colon - len(label)
        earlier = label or earlier


def _begins_with_armor(words: str) -> bool:
    """As the end of a list may: `Armor: vest; steel helmet STR: 8`."""
    first, *others = words.split(" ", 2)
    return bool(others) and (is_stock_armor(first) or (len(others) > 1 and is_stock_armor(f"{first} {others[0]}")))


def _after_a_value(words: str, is_all: bool, after_name: bool) -> str:
    """In `Name: Ann Lee STR: 8`, one label's value runs into the next label."""
    if not is_all and after_name:
        return words
    endings = [words[word.start() :] for word in re.finditer(r"(?<!\S)[^\W_]", words)][-4:]
    known = (each for each in endings if is_known(each) or section_of(each))
    return next(known, endings[-1] if is_all and len(endings) > 1 else "" if is_all else words)
