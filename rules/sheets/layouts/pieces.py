"""Cutting a line of free text wherever something new may begin, and a piece into its labels and numbers."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rules.sheets.facts import Fact
from rules.sheets.labels import ATTRIBUTES, KNOWN, NEEDED, RATED, TEXTS, key_of, label_of
from rules.sheets.layouts.markup import BRACKETS, MARKS
from rules.sheets.sections import FIGURES, LONGEST_LABEL, THINGS, Section, section_of
from rules.sheets.source import NOTHING, Text

_OF_A_FIGURE = "([0123456789+-–—/ ])"
_BREAK = re.compile(r"[;•·]|,(?![0-9]{1,3}\b(?! ?[A-Za-z]))|\.(?= +[A-Z])|(?:\t|  | / )(?=[^\W\d_])")
_LABEL_ENDS = re.compile(r":|(?<![0-9 )])=|(?<=[A-Za-z]) =|(?<=[a-z][0-9])=|(?:\t| [-–—] )(?=\t*[^\W\d_])")
_LABEL = re.compile(r"[^\W\d_](?:[^0-9\t ,;•·.]|\.(?! [A-Z])| (?! ))*+(?:[0-9]{1,4})? *$")
_ATTRIBUTE = rf"(?:{'|'.join(sorted(ATTRIBUTES | NEEDED.keys()))})[ :=]{{0,3}}[0-9]"
ATTRIBUTE_ROW = re.compile(rf"(?<![\w/]){_ATTRIBUTE}(?:[^a-z]{{0,16}}{_ATTRIBUTE}){{2}}", re.IGNORECASE)
# A value takes in everything that could change its meaning, so that it is understood whole or not at all.
_VALUE = re.compile(
    rf"(?:\(0+\)|\(_+\)(?= ?/)|[0-9]|\?\?\?)(?:\([0_]*\)|[0-9 \t/+=.,?%½→>–{MARKS}-]|(?<=[0-9 +)])[dD](?=[0-9])"
    rf"|(?<=[0-9) ])[x×](?= ?[0-9])|(?<= )(?:or|to)(?= ?[0-9])|(?<=[0-9])[^\W\d_]++(?![ :=]?[0-9]))*+"
)


class Piece(NamedTuple):
    label: Text  # that a colon, a dash or a tab follows
    body: Text
    whole: Text
    parted_by: str  # what stood before it; a tab at the start of a line

    @property
    def words(self) -> str:
        """Its label, or else what leads its first number."""
        return self.label or _VALUE.split(masked(self.body), maxsplit=1)[0].strip(" \t+-–—.")


def masked(text: str) -> str:
    """Of the same length. Brackets hold zeros in place of a bare figure, and underscores in place of anything else."""
    return BRACKETS.sub(lambda it: f"({('_' if it[0].strip(_OF_A_FIGURE) else '0') * (len(it[0]) - 2)})", text)


def pieces_of(line: Text) -> Iterator[Piece]:
    """Cut outside brackets: before a label, before a row of attributes, and at commas and the like."""
    mask = masked(line)
    cuts = [(0, 0, 0), *_labels(line, mask)]  # where a label begins, where it ends, and where its text begins
    if (row := ATTRIBUTE_ROW.search(mask)) and not any(start <= row.start() <= end for start, _, end in cuts):
        cuts = sorted([*cuts, (row.start(), row.start(), row.start())])
    for (start, end, after), (following, _, _) in pairwise([*cuts, (len(line), 0, 0)]):
        label, before = line.cut(start, end, ' \t."'), mask[max(0, start - 2) : start]
        parted_by = "\t" if not start or before == "  " or "\t" in before else before.strip()[-1:].strip(":")
        after = following - len(mask[after:following].lstrip())
        for at, past in (*(each.span() for each in _BREAK.finditer(mask, after, following)), (following, 0)):
            if (body := line.cut(after, at)) or label:
                yield Piece(label, body, label.through(body) if label else body, parted_by)
            label, after, parted_by = NOTHING, past, mask[at:past].replace("  ", "\t")


def _labels(line: Text, mask: str) -> Iterator[tuple[int, int, int]]:
    last, earlier = 0, ""
    for mark in _LABEL_ENDS.finditer(mask):
        if not (found := _LABEL.search(mask, max(last, mark.start() - LONGEST_LABEL), mark.start())):
            continue
        start, label = found.start(), line[found.start() : found.end()].rstrip()
        # In `Name: Ann Lee STR: 8`, one label's value runs into the next label.
        is_run_into = earlier and not line[last:start].strip() and section_of(earlier) not in FIGURES
        if is_run_into or line[start - 1 : start].isdigit() or ATTRIBUTE_ROW.search(mask, start, mark.end() + 40):
            endings = [" ".join(label.split(" ")[-count:]) for count in (4, 3, 2, 1)]
            known = (each for each in endings if key_of(each) in KNOWN or key_of(each) in RATED or section_of(each))
            is_another = " " in label and section_of(earlier) not in THINGS
            ending = next(known, endings[-1] * is_another if is_run_into else label)
            start, label = start + len(label) - len(ending), ending
        is_a_heading = section_of(label) or key_of(label) in TEXTS
        is_marked = mark[0][-1] in ":=" or (is_a_heading if mark[0] == "\t" else not start)
        if label and is_marked and not (label[-1].isdigit() and key_of(label) in RATED):
            yield start, mark.start(), (last := mark.end())
            earlier = label


def numbers_in(piece: Text, section: Section) -> Iterator[Fact]:
    """As in `STR 8 AGL 7` or `+1 Reach`. Words without a number are a fact without a label."""
    spans = [found.span() for found in _VALUE.finditer(masked(piece))]
    gaps = [(start, end) for (_, start), (end, _) in pairwise([(0, 0), *spans, (len(piece), 0)])]
    if not spans:
        end = max(0, piece.find(":"), piece.find("="), len(piece) * ("(" in piece and key_of(piece) in KNOWN))
        yield Fact(piece.cut(0, end), piece.cut(end, strip=' \t:=."'), section)
    elif not piece[: spans[0][0]].strip(" +") and key_of(piece[spans[-1][1] :]) in KNOWN:
        yield from (Fact(piece.cut(*gap), piece.cut(*span), section) for span, gap in zip(spans, gaps[1:], strict=True))
    else:
        for gap, (start, end) in zip(gaps, spans, strict=False):
            before = piece[gap[0] : start]
            is_signed = before.endswith("+") or (before[-2:] in (" -", ":-", "\t-") and "/" not in piece[start:end])
            value = piece.cut(start - is_signed, None if end == spans[-1][1] else end, " \t,.>=/")
            label = piece.cut(*gap, " \t:=+-–—.'\"")
            yield from one_figure_each(Fact(label, value.cut(0, len(value.rstrip(' -–"'))), section))


def one_figure_each(fact: Fact) -> list[Fact]:
    """`Ballistic/Impact 5/3` is two facts, and `Armor (B/I) 5/3` is one."""
    if "/" not in fact.label or fact.key in KNOWN or label_of(fact.label).aside:
        return [fact]
    labels, values = fact.label.cut_at("/"), fact.value.cut_at("/")
    if len(labels) != len(values) or KNOWN.isdisjoint(map(key_of, labels)):
        return [fact]
    return [Fact(label, value.under(label), fact.section) for label, value in zip(labels, values, strict=True)]
