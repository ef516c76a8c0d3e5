"""What the layouts hand to the stage of meaning."""

from collections.abc import Iterable

from msgspec import Struct

from rules.errors import Refusal
from rules.sheets.labels import NEEDED, key_of
from rules.sheets.sections import FIGURES, Section
from rules.sheets.source import NOTHING, Text

MOST_FIGHTERS = 100
LONGEST_LINE = 2000
LONGEST_VALUE = 300  # checked before a value is normalized, which takes quadratic time on a run of accents


class Fact(Struct, eq=False):
    """A value that stands in one of the fighter's own sections. A thing, or a few loose words, may have no label."""

    label: Text
    value: Text
    section: Section = Section.OWN
    fields: dict[str, Text] = {}  # its other columns or keys
    exact: str = ""  # what the value says, if it was in quotation marks
    doubt: str = ""  # why the layout could not tell its value, or whose it is

    @property
    def key(self) -> str:
        return key_of(self.label) if self.section in FIGURES else ""

    @property
    def line(self) -> int:
        return self.value.line or self.label.line

    @property
    def texts(self) -> list[Text]:
        is_one = self.label.cell is self.value.cell and self.label.start <= self.value.start
        return [self.label.through(self.value)] if is_one else [self.label, self.value]


class Record(Struct):
    """One fighter's part of a file."""

    line: int
    facts: list[Fact] = []
    title: Text = NOTHING  # what stands above it, which names the fighter unless a fact does
    footnotes: dict[str, str] = {}  # by their marks
    remarks: list[str] = []
    # From a program whose fields are known: each figure with its sources, and what is known to have no more to tell.
    # The figures `ballistic` and `impact` add to the armor that is worn.
    worked_out: dict[str, tuple[int, list[Text]]] = {}
    understood: list[Text] = []


def needed_among(facts: Iterable[Fact]) -> set[str]:
    """Each needed figure once, however it is spelt."""
    return {needed for fact in facts if (needed := NEEDED.get(fact.key))}


def require_few(fighters: int) -> None:
    if fighters > MOST_FIGHTERS:
        raise Refusal(f"A file can hold at most {MOST_FIGHTERS} fighters, and that one has more.")
