"""From the lines of a file to the lines that its writer meant: without markup, and whole where they were broken."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from msgspec import Struct

from rules.sheets.facts import LONGEST_LINE, Fact
from rules.sheets.labels import COLUMNS, ENOUGH, NAMES, NEEDED, RATED, has_digit, key_of
from rules.sheets.layouts.markup import MARKS, STRUCK_OUT, plain_characters, unmarked
from rules.sheets.sections import ALIEN, FIGURES, OWN_PARTS, Section, section_of
from rules.sheets.source import Source, Text, unplaced

QUOTED = re.compile(r'([A-Za-z]{1,20}): (".*")')
_BRACKETS = rf"(?: ?[(\[][^()\[\]]{{0,20}}[)\]][{MARKS}]?)*"
FIGURE = re.compile(rf"(?:\+?[0-9][^\s,;(\[]*|\([0-9]+\)|[-–—]){_BRACKETS}(?: ?[/+x] ?[0-9][^\s,;(\[]*{_BRACKETS})?")
_LEAD = re.compile(r"(?:> ?)*(?P<indent>[ \t]*)(?:(?P<hashes>#{1,6}) |(?P<bullet>[-*+•·]\s|[0-9]{1,2}[.)]\s|\[\*\]))?")
_BOLD_LABEL = re.compile(r"\*\*([A-Za-z ]{3,30})\*\*(?= +[\w(])")
_LABEL = re.compile(r"[^:=0-9(\[,]{1,40}(?:\([^()]{0,40}\))?[:=]")
# Over a letter for each line: a Figure, a Label, Name, a Heading, or other Words.
_STACK = re.compile(r"(N[LW]{0,30}L)((?:WF+)+)|(L[LW]{0,30}|(?<=H)[LW]{1,30}|W)H?(F+)")
_DOUBLE_SPACED_FROM = 6  # lines; with a blank one after each, only two of those part paragraphs
_WRAPPED_FROM = 45  # characters; a shorter line ended because its writer ended it


class Line(Struct):
    text: Text
    raw: str = ""
    depth: int = 0  # how far it is indented; a bullet counts too
    level: int = 0  # of a markdown heading
    is_marked: bool = False  # as a heading may be: bold, in capitals, underlined
    after_blank: bool = False
    # What the later steps find:
    facts: list[Fact] = []
    begins_a_block: bool = False  # of those that stood side by side
    in_a_table: bool = False
    is_a_fighter: bool = False  # a whole one, in a roster
    begins_a_set: bool = False  # of attributes
    is_heading: bool = False
    section: Section = Section.OWN

    @property
    def key(self) -> str:
        return self.facts[0].key if self.facts else ""


def plain_line(raw: str) -> str:
    """A quoted text stays exactly as it stands. A heading in bold gets a colon."""
    if QUOTED.fullmatch(raw.strip()) or len(raw) > LONGEST_LINE:
        return raw.strip(" ")
    return unmarked(_BOLD_LABEL.sub(lambda it: f"{it[1]}:" if section_of(it[1]) else it[0], plain_characters(raw)))


def lines_of(source: Source, raws: Iterable[tuple[int, str]]) -> list[Line]:
    lines, plain = list[Line](), list(_plain_lines(source, raws))
    if len(plain) > _DOUBLE_SPACED_FROM and all(line.after_blank for line in plain):
        for above, line in pairwise(plain):
            line.after_blank = line.text.line > above.text.line + 2
    for line in _unstacked(plain):
        if lines and _is_wrapped(above := lines[-1], line):
            above.text, above.raw = unplaced(f"{above.text} {line.text}", above.text.line), f"{above.raw} {line.raw}"
        elif lines and "\t" in above.text and not has_digit(line.text) and (both := _one_header(above.text, line.text)):
            above.text = unplaced(both, line.text.line)
        elif any(map(str.isalnum, line.text)):
            lines.append(line)
    margin = min((line.depth for line in lines), default=0)
    for line in lines:
        line.text, line.depth = source.add(line.text.line, line.text), line.depth - margin
    return lines


def _plain_lines(source: Source, raws: Iterable[tuple[int, str]]) -> Iterator[Line]:
    after_blank, line = True, None
    for number, raw in raws:
        text, lead, bare = plain_line(raw), _LEAD.match(raw), raw.strip(" \t>")
        for struck in STRUCK_OUT.findall(raw):
            source.add(number, struck, "Struck out")
        if lead and (any(map(str.isalnum, text)) or FIGURE.fullmatch(text)):
            depth = len(lead["indent"].replace("\t", "" if "\t" in text else "    ")) + bool(lead["bullet"])
            is_marked = not lead["bullet"] and (text.isupper() or (bare[0] in "*_[=-" and not bare[-1].isalnum()))
            level = 0 if "\t" in text else len(lead["hashes"] or "")
            yield (line := Line(unplaced(text, number), raw, depth, level, is_marked, after_blank))
        elif line and bare and not after_blank:
            line.is_marked |= not has_digit(line.text)
        after_blank = not bare or (after_blank and not any(map(str.isalnum, text)))


def _letter(text: str) -> str:
    if has_digit(text) or "\t" in text or ": " in text or text in "-–—":
        return "F" if FIGURE.fullmatch(text) else "."
    key = key_of(text)
    is_a_heading = key in COLUMNS or section_of(text) in FIGURES
    return "L" if key in RATED else "N" if key in NAMES else "H" if is_a_heading else "W"


def _unstacked(lines: list[Line]) -> list[Line]:
    """A form or a table that was copied from a PDF has a cell to each line: labels, and then their figures."""
    for stack in reversed(list(_STACK.finditer("".join(_letter(line.text) for line in lines)))):
        labels, values = (lines[slice(*stack.span(group))] for group in ((1, 2) if stack[1] else (3, 4)))
        joint, rows = "  ", [labels, values]  # cells between spaces are counted, so that a missing one shows
        if stack[1] and not len(values) % len(labels):
            joint, rows = "\t", [labels, *(values[at : at + len(labels)] for at in range(0, len(values), len(labels)))]
        elif len(labels) in (1, len(values)):
            joint, rows = "\t", [[label, *values[at :: len(labels)]] for at, label in enumerate(labels)]
        for row in rows:
            row[0].text = unplaced(joint.join(line.text.rstrip(":") for line in row), row[0].text.line)
        lines[slice(*stack.span())] = (row[0] for row in rows)
    return lines


def _one_header(above: str, below: str) -> str:
    """Of two rows, if they are one: `Attributes` above `STR`, or `Unarmed` above `Level` and `Asset`."""
    cells, group, fit = [], "", 0  # how many more groups are known than not
    for top, it in zip_longest(above.split("\t"), below.split("\t"), fillvalue=""):
        both = f"{(group := top or group)} {it}"
        cells.append(both if it and (key_of(both) in RATED or section_of(group) in ALIEN) else it or top)
        fit += bool(top and it) * (1 if section_of(top) in OWN_PARTS or key_of(it) in COLUMNS else -1)
    return "\t".join(cells) * (fit > 0 and len(NEEDED.keys() & map(key_of, cells)) >= ENOUGH)


def _is_wrapped(line: Line, next_line: Line) -> bool:
    above, below = line.text, next_line.text
    if line.level or next_line.level or "\t" in above + below or len(above) + len(below) >= LONGEST_LINE:
        return False
    if next_line.after_blank or _LABEL.match(below) or next_line.raw.lstrip()[:2] in ("- ", "* ", "• "):
        return False
    is_cut = any(above.count(a) > above.count(b) and below.count(b) > below.count(a) for a, b in ("()", "[]"))
    if is_cut or (above.endswith("rmed") and below.startswith(("Combat ", "Martial "))):
        return True
    if not _LABEL.match(above) or ("," not in above and ";" not in above):
        return key_of(above) in NAMES and above.endswith(":") and not has_digit(below)
    label = re.split("[0-9]", below, maxsplit=1)[0]
    is_more = (label != below or "," in below) and key_of(label) not in RATED  # a known label begins something new
    return above[-1] in ",;" or below[0] in "([" or (len(above) >= _WRAPPED_FROM and above[-1].isalpha() and is_more)
