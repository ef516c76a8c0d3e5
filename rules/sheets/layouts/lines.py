"""From the lines of a file to the lines that its writer meant: without markup, and whole where they were wrapped."""

import re
from typing import NamedTuple

from rules.sheets.layouts.scanning import plain_line
from rules.sheets.markup import footnotes_in, is_rule
from rules.sheets.sections import section_of
from rules.sheets.vocabulary import LONGEST_LINE, NAMES, NUMBERS, key_of, split_label

_LEAD = re.compile(r"(?:> ?)*(?P<indent>[ \t]*)(?:(?P<hashes>#{1,6}) |(?P<bullet>[-*+•·]\s|[0-9]{1,2}[.)]\s|\[\*\]))?")
_LABEL = re.compile(r"([^:=0-9(\[,]{1,40})(?:\([^()]{0,40}\))?[:=]")
_FIGURE = re.compile(r"[0-9][0-9 ()/+dD]*")
_WRAPPED_FROM = 45  # characters; a shorter line ended because its writer ended it


class Line(NamedTuple):
    number: int
    text: str
    depth: int = 0  # how far it is indented; a bullet counts too
    is_bullet: bool = False
    level: int = 0  # of a markdown heading
    after_blank: bool = False
    above: int = 0  # the number of the last line before it that is not blank


def lines_of(raws: list[str]) -> list[Line]:
    lines: list[Line] = []
    after_blank = True
    for number, raw in enumerate(raws, 1):
        text, lead = plain_line(raw), _LEAD.match(raw)
        if is_rule(text) or lead is None:
            after_blank = after_blank or not raw.strip()
            continue
        depth = len(lead["indent"].expandtabs(4)) + bool(lead["bullet"])
        line = Line(
            number,
            text,
            depth,
            bool(lead["bullet"]),
            len(lead["hashes"] or ""),
            after_blank,
            lines[-1].number if lines else 0,
        )
        if lines and (joint := _joint(lines[-1], line)):
            lines[-1] = lines[-1]._replace(text=lines[-1].text.rstrip(":") + joint + text)
        else:
            lines.append(line)
        after_blank = False
    return lines


def footnotes_of(raws: list[str]) -> dict[str, str]:
    """The last text for each mark. Where stars are also bullets, one that touches its words comes first."""
    short = (raw for raw in raws if len(raw) <= LONGEST_LINE)
    ranked = sorted(short, key=lambda raw: not raw.lstrip().startswith("* ") or raw.count("*") > 1)
    return {mark: text for raw in ranked for mark, text in footnotes_in(raw).items()}


def _joint(above: Line, below: Line) -> str | None:
    """What joins two lines that are one."""
    if below.level or len(above.text) + len(below.text) >= LONGEST_LINE:
        return None
    if _is_value_under_label(above.text, below.text):
        return ": "
    if above.level or below.is_bullet or below.after_blank or _LABEL.match(below.text):
        return None
    return " " if _is_wrapped(above.text, below.text) else None


def _is_value_under_label(label: str, value: str) -> bool:
    """As a form looks once it is copied as text."""
    if re.search("[0-9]", label) or re.search("[:=]", value):
        return False
    if key_of(label) in NAMES:
        return label.endswith(":") and not re.search("[0-9]", value)
    return split_label(label)[0] in NUMBERS and _FIGURE.fullmatch(value) is not None


def _is_wrapped(above: str, below: str) -> bool:
    if any(above.count(a) > above.count(b) and below.count(b) > below.count(a) for a, b in ("()", "[]")):
        return True
    heading = _LABEL.match(above)
    if not heading or not section_of(heading[1]) or not re.search("[,;]", above):
        return False
    if above.endswith((",", ";")) or below.startswith(("(", "[")):
        return True
    if len(above) < _WRAPPED_FROM or not above[-1].isalpha() or not re.search("[0-9,]", below):
        return False
    # `Combat 3` may be the end of `Unarmed Combat 3`; any other label begins something new.
    label = re.split("[0-9]", below, maxsplit=1)[0]
    return label.strip() == "Combat" or split_label(label)[0] not in NUMBERS
