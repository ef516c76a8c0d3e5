"""Sheets in text or in a spreadsheet: where each fighter begins, and the title above."""

import re
from collections.abc import Iterable
from itertools import pairwise

from rules.errors import Refusal
from rules.sheets.facts import LONGEST_LINE, LONGEST_VALUE, Record, needed_among, require_few
from rules.sheets.labels import ENOUGH, KNOWN, NAMES, NUMBERS, has_digit
from rules.sheets.layouts.lines import Line, lines_of
from rules.sheets.layouts.markup import MARKS, footnotes_in
from rules.sheets.layouts.outline import NEARBY, Outline
from rules.sheets.layouts.pieces import ATTRIBUTE_ROW, masked
from rules.sheets.layouts.tables import find_facts
from rules.sheets.sections import ALIEN, FIGURES, OWN_PARTS, Section, section_of
from rules.sheets.source import NOTHING, Source, Text

_ABOUT_THE_PAGE = re.compile(
    r"\bsheets?[0-9]*\b|twilight|\b2000\b|\bt2k\b|shadowrun\b|cast of|https?://|^[0-9]+[ -]year"
    r"|^(?:\W*(?:sr ?[0-9]e?|v[0-9.]+|my|new|sample|the|write.?up|game|runner|personnel|file|overview|summary"
    r"|(?:non.)?player|(?:character|n?pc|archetype|pregen)s?|dossier|info|profile|record|final|latest|backup|draft|notes"
    r"|(?:version|session)(?: [0-9]+)?)\b)+\W*$",
    re.IGNORECASE,
)
_CHATTY = re.compile(
    r"^(?:hey|hi|hello|yo|hoi|ok|okay|so|well|alright|sorry|thanks|fyi|fwd|updated?|finally|attached|chapter|part|posted)"
    r"[ ,!]|\b(?:here|this|i|my|you|your|our|we|please|pls|lol|gm|is|are|for|tonight)[ ,'’]|\w \w.*[?!]$|^@"
    r"|(?-i: (?:me|him|it|all|then|everyone|guys|try|question|feedback|promised|requested|progress)\b)",
    re.IGNORECASE,
)
_PARTS = re.compile(
    r"(?:^|(?<=: )|(?<= [-–—] )|(?<=\t)).+?(?=: |:$| [-–—] |\t|['’]s (?i:(?:character )?sheet|stats)|$)"
)
_PARTICLES = ("the", "of", "von", "van", "der", "de", "la")
_ENTRY = re.compile(r"[^\s,;:(][^\t,;:(0-9]*[0-9]*")
MOST_ENTRIES = 40_000
_TITLE_WITHIN = 40  # lines of where a fighter's figures begin


def read_text(source: Source, raws: Iterable[tuple[int, str]]) -> list[Record]:
    lines = lines_of(source, raws)
    if sum(len(_ENTRY.findall(line.text[:LONGEST_LINE])) for line in lines) > MOST_ENTRIES:
        raise Refusal(f"A file can have at most {MOST_ENTRIES:,} cells, figures and entries of lists.")
    find_facts(source, lines)
    outline = Outline(lines)
    for at in range(len(lines)):
        outline.place(at)
    parts = [lines[start:end] for start, end in pairwise([*_starts(lines), len(lines)])]
    require_few(len(parts))
    if sum(line.is_a_fighter for line in lines) > 1:  # what follows a roster is none of its fighters'
        parts = [[line for line in part if line.is_a_fighter] or part for part in parts]
    records = [_record(part, parts[1] if len(parts) > 1 else []) for part in parts if part]
    for record in records:  # one footnote may serve a whole page
        record.footnotes = record.footnotes or records[-1].footnotes
    return records


def _starts(lines: list[Line]) -> list[int]:
    """Where each fighter begins: at a second name, or at the title above a second set of attributes."""
    needed = [needed_among(line.facts) for line in lines]
    starts, since, seen = [0], 0, set[str]()  # `since` is the line after the last figure
    for at, line in enumerate(lines):
        is_named = any(fact.key in NAMES for fact in line.facts)
        is_again = seen and (is_named or (len(seen) >= ENOUGH and needed[at] & seen))
        ahead = set().union(*needed[at : at + NEARBY]) if is_again else set()
        if len(ahead & seen) > (not is_named) or len(ahead) >= ENOUGH:
            title = _likeliest_title(lines, range(max(since, at - _TITLE_WITHIN), at + 1))
            if is_named or title is not None:
                starts.append(at if title is None or (is_named and not lines[title].level) else title)
                seen = set()
        seen |= needed[at]
        since = at + 1 if is_named or any(fact.key in NUMBERS for fact in line.facts) else since
    return starts


def _likeliest_title(lines: list[Line], among: range, like: tuple[int, int] | None = None) -> int | None:
    """Of the lines between two fighters, some still list the gear of the first.

    Above the first of several, one may be the title of them all: its own has the level and the place of the second's.
    """

    def likelihood(at: int) -> tuple[int, ...]:
        line, is_on_the_row = lines[at], at == among[-1] and bool(among[0])
        is_alike = (line.level == like[0], among[-1] - at == like[1]) if like else ()
        looks = (line.level > 0, bool(among[0]) or not line.text.split()[-1].islower(), is_on_the_row)
        return *is_alike, *looks, line.is_marked or line.after_blank, -line.depth, line.section in FIGURES

    # Above a second set of attributes, Data is a name and Augmented is not.
    possible = (at for at in among if not lines[at].is_heading or section_of(lines[at].text) is Section.OWN)
    return max((at for at in possible if _title_in(lines[at])), key=likelihood, default=None)


def _title_in(line: Line) -> Text:
    """All of a line, or what leads its row of attributes, less what is only about the page; if that could be a name."""
    row = ATTRIBUTE_ROW.search(masked(line.text[:LONGEST_VALUE]))
    title = line.text.cut(0, row.start() if row else LONGEST_VALUE, " \t,;=-–—#~" + ":" * bool(row or line.depth))
    stated = (fact for fact in line.facts if fact.key in KNOWN or (fact.label and fact.section not in FIGURES))
    is_a_fact = not line.level and any(fact.label.start < title.start + len(title) for fact in stated)
    parts = (title.cut(*each.span()) for each in _PARTS.finditer(title))
    kept = [part for part in parts if not _is_about_the_page(part)]
    if not kept or is_a_fact or line.in_a_table or line.section in ALIEN or title.count("\t") > 1:
        return NOTHING
    name, words = kept[0].through(kept[-1]), masked(kept[0]).split(",")[0].split()
    small = [word for word in words if word.islower() and word not in _PARTICLES]
    is_a_sentence = len(small) > 2 or (len(words) > 6 and name.rstrip('"”').endswith("."))
    has_a_label = ":" in title[:-1] and "sheet" not in title.lower() if title[-1] != ":" else len(words) > 3
    return NOTHING if (has_a_label and not line.level) or is_a_sentence or _CHATTY.search(masked(kept[0])) else name


def _is_about_the_page(text: str) -> bool:
    """A lone Data or Spirit may be a name, and so may Gear Head and NPC 1."""
    is_plural = text.lower().endswith("s") and section_of(text) in OWN_PARTS
    return bool(_ABOUT_THE_PAGE.search(text) or is_plural or (" " in text and section_of(text) in FIGURES))


def _first_figure(lines: list[Line]) -> int:
    above = lines[:_TITLE_WITHIN]
    return next((at for at, line in enumerate(above) if needed_among(line.facts)), len(above) - 1)


def _record(lines: list[Line], second: list[Line]) -> Record:
    like = (second[0].level, _first_figure(second)) if second else None
    at = _likeliest_title(lines, range(_first_figure(lines) + 1), like)
    record = Record(next((line for line in lines if line.is_a_fighter), lines[at or 0]).text.line)
    if at is not None and not any(line.is_a_fighter for line in lines):
        record.title = _title_in(lines[at])
        lines[at].facts = [it for it in lines[at].facts if it.value.start > record.title.start + len(record.title)]
    record.facts = [fact for line in lines for fact in line.facts]
    if any(mark in line.text for line in lines for mark in MARKS):
        record.footnotes = footnotes_in([line.raw for line in lines if len(line.raw) <= LONGEST_LINE])
    sets = [line for above, line in pairwise(lines) if line.begins_a_set and not above.begins_a_set]
    for line in sets:
        if has_digit(line.text) and (line.section in ALIEN or (line.section is Section.BASE and line is not sets[0])):
            record.remarks.append(f"Did not take the attributes on line {line.text.line}. Name: makes a fighter.")
    return record
