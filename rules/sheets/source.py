"""The input, and pieces of it that know where they stand. What is left over is the input less the pieces taken."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, Self

_FREE = re.compile(b"\0+")
_PUNCTUATION = ' \t,;:.="*/•·-–—>→'


class Cell(NamedTuple):
    """A line, a cell of a table, or a value of a JSON or YAML file."""

    source: "Source | None"
    line: int
    at: int  # in the whole source
    text: str
    caption: str = ""  # the heading of its column, or the keys above it


class Text(str):
    """A piece of a cell."""

    __slots__ = ("cell", "line", "start")
    cell: Cell
    line: int
    start: int

    def __new__(cls, cell: Cell, start: int = 0, end: int | None = None) -> Self:
        text = super().__new__(cls, cell.text[start:end])
        text.cell, text.line, text.start = cell, cell.line, start
        return text

    @property
    def shown(self) -> str:
        return f"{self.cell.caption}: {self}" if self.cell.caption else str(self)

    def cut(self, start: int = 0, end: int | None = None, strip: str = " \t") -> "Text":
        part = self[start:end]
        first = self.start + start + len(part) - len(part.lstrip(strip))
        return Text(self.cell, first, first + len(part.strip(strip)))

    def cut_at(self, separator: str) -> list["Text"]:
        ends = [at for at, each in enumerate(self) if each == separator]
        return [self.cut(start + 1, end) for start, end in pairwise([-1, *ends, len(self)])]

    def through(self, last: "Text") -> "Text":
        """With all that follows it in its cell, to the end of `last`."""
        return Text(self.cell, self.start, last.start + len(last))

    def under(self, heading: "Text") -> "Text":
        """Make it a cell of its own, which carries its heading."""
        if not (source := self.cell.source):
            return self
        source.moved += (self, heading)
        return source.add(self.line, self, str(heading))


def unplaced(text: str, line: int = 0) -> Text:
    """A word that is no content of the input, such as a key."""
    return Text(Cell(None, line, 0, text))


NOTHING = unplaced("")


class Source:
    def __init__(self) -> None:
        self.cells: list[Text] = []
        self.moved: list[Text] = []
        self.size = 0

    def add(self, line: int, text: str, caption: str = "") -> Text:
        self.cells.append(Text(Cell(self, line, self.size, str(text), caption)))
        self.size += len(text)
        return self.cells[-1]

    def less(self, taken: Iterable[Text]) -> Iterator[Text]:
        """Each stretch that has a letter or a digit, and is in none of these."""
        mask = bytearray(self.size)
        for text in (*self.moved, *taken):
            if text.cell.source is self:
                at = text.cell.at + text.start
                mask[at : at + len(text)] = b"\1" * len(text)
        for whole in self.cells:
            for free in _FREE.finditer(mask[whole.cell.at : whole.cell.at + len(whole)]):
                if any(map(str.isalnum, text := whole.cut(*free.span(), _PUNCTUATION))):
                    yield text
