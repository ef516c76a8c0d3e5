"""The facts in one line of free text, or in one cell. A label decides whose the text after it is."""

import json
import re
from contextlib import suppress
from itertools import pairwise

from rules.sheets.facts import LONGEST_LINE, Fact
from rules.sheets.gear_words import CODE, guns_in, is_detail, names_a_thing
from rules.sheets.labels import FIGHTERS_ONLY, KNOWN, NAMES, NUMBERS, RATED, SHARED, TEXTS, key_of
from rules.sheets.layouts.lines import FIGURE, QUOTED
from rules.sheets.layouts.pieces import ATTRIBUTE_ROW, Piece, masked, numbers_in, one_figure_each, pieces_of
from rules.sheets.sections import FIGURES, OWN_PARTS, THINGS, Section, section_of
from rules.sheets.source import NOTHING, Text

_VERBS = re.compile(r"(?i)\b(?:is|are|was|were|has|have|had|would|wants?|needs?|gets?|got|buy|sells?|owns|says|uses)\b")
PROSE = re.compile(
    rf"{_VERBS.pattern}|\b(?:will \w|who|which|that|this|but|if|when|my|his|her|their|s?he|they|we|you|costs?|raise"
    r"|next|later|should|could|can|vs|versus|against|(?:up|\w+ing) for|^for|^sold|^lost)\b|\w['’]s\b"
)
_HAS = re.compile(r"(?:s?he |they |and |i )?(?:ha(?:s|ve) (?=an? )|(?:carr|wear|wield)\w* |(?:is )?armed with )", re.I)
# Words after a figure that go on about it.
_GOES_ON = re.compile(r"[\d ]*(?:aug|nat|base|with\b|w/|boost|cyber(ed)?\b|wired$|spent|points|pts|from|of |up |roll)")
_OF_THE_BODY = re.compile(r"troll|giant|vision|natural|racial|dermal|arms\b", re.IGNORECASE)
_GUNS, _NEED_NO_COLON = ("rifle", "pistol"), ("name", "handle", "race", "metatype", "weapon", "style", "grade")
_AND = re.compile(r" (?:and|&|over|\+(?! ?[0-9])|(?:with|w/)(?= ?(?:a )?helmet)) ?\b")


def opened_by(label: str, value: str) -> Section | None:
    """The section that a label opens. `Heavy Weapons: 3` opens none, and nor does `Style: Karate`."""
    key, section = key_of(label), section_of(label, marked=True)
    if section is Section.ARMOR or (section in THINGS and key in TEXTS) or (key in _GUNS and guns_in(value)):
        return section or Section.WEAPONS
    if not label or key in KNOWN or key in RATED or FIGURE.fullmatch(value):
        return section if section is Section.IMPLANTS and value[:1].isalpha() else None
    return None if names_a_thing(label) and section not in THINGS else section or Section.UNKNOWN


def scan(line: Text, section: Section = Section.OWN, label: Text = NOTHING) -> list[Fact]:
    if (quoted := QUOTED.fullmatch(line)) and key_of(quoted[1]) in TEXTS and len(line) <= LONGEST_LINE:
        with suppress(ValueError):
            return [Fact(line.cut(*quoted.span(1)), line.cut(*quoted.span(2)), exact=json.loads(quoted[2]))]
    scanner = _Scanner(section, label)
    for piece in pieces_of(line) if len(line) <= LONGEST_LINE else ():
        scanner.read(piece)
    return scanner.facts


def labelled(label: Text, value: Text, section: Section = Section.OWN) -> list[Fact]:
    """A value whose label is beyond doubt, as a cell's or a key's is."""
    opened = opened_by(label, value)
    if opened and opened in OWN_PARTS:
        return [fact for line in value.cut(0, LONGEST_LINE).cut_at("\n") for fact in scan(line, opened, label)]
    if names_a_thing(label) and not (value.isdigit() and value not in "01"):
        return [Fact(NOTHING, label, Section.GEAR, {"notes": value})]
    return one_figure_each(Fact(label, value, opened or section)) if opened in (None, Section.PROFILE) else []


def _begins_a_row(text: Text) -> bool:
    return ATTRIBUTE_ROW.match(masked(text.cell.text[text.start : text.start + 99])) is not None


class _Scanner:
    def __init__(self, section: Section, label: Text) -> None:
        self.facts: list[Fact] = []
        self._outer = self._section = section
        self._label = label  # of the list of things
        self._open: Fact | None = None  # a text that may go on in the next piece, as `Nowak, Adam` does

    def read(self, piece: Piece) -> None:
        label, body, whole, parted_by = piece
        key, opened = key_of(piece.words), opened_by(label, body)
        if self._open and not label and parted_by in ",." and not (key in KNOWN and piece.words != body):
            self._open.value = self._open.value.through(body)
            return
        if self._section not in FIGURES and self._is_back_at_the_fighter(piece, key, opened):
            self._section = Section.OWN
        self._open, section = None, self._section
        is_a_detail = opened is Section.ARMOR and self._outer is Section.IMPLANTS  # a cyberarm's
        is_a_detail |= is_detail(label) and opened is not Section.OTHERS
        is_a_text = label and not opened and key in TEXTS and (key not in NUMBERS or CODE.search(body))
        is_a_thing = is_detail(body) if opened is Section.UNKNOWN else names_a_thing(label) and not body.isdigit()
        is_a_thing |= bool(CODE.match(body) and guns_in(label))
        if section not in OWN_PARTS:
            self._section = min(section, opened or section)
        elif label and section in THINGS and (opened in (None, Section.UNKNOWN) or is_a_detail):
            self._open = Fact(NOTHING, body if key == "name" else whole, section)
            self._section = Section.UNKNOWN if opened is Section.UNKNOWN and body and not is_a_thing else section
        elif opened is Section.PROFILE or is_a_text:
            self._open = Fact(label, body, opened or Section.OWN)
        elif is_a_thing and opened not in THINGS:  # `Chain: Reach 2`
            self._section, self._open = Section.GEAR, Fact(NOTHING, whole, Section.GEAR)
        elif opened:
            is_a_title = not section_of(label) and _begins_a_row(body)
            self._section, self._label = section if is_a_title else opened, label
            first = Piece(NOTHING, body, body, "\t")  # `Melee:` may lead a skill too
            (self.read if opened is Section.WEAPONS else self._entry)(first)
        else:
            self._entry(piece)
        self.facts += [self._open] if self._open else []

    def _is_back_at_the_fighter(self, piece: Piece, key: str, opened: Section | None) -> bool:
        section, is_apart, is_inline = self._section, piece.parted_by not in ",", self._section is not self._outer
        is_a_heading, is_a_row = opened in OWN_PARTS, is_inline and _begins_a_row(piece.whole)
        if section in (Section.OTHERS, Section.FOREIGN):
            return section is Section.FOREIGN and is_a_heading and opened is not Section.ARMOR
        if section is Section.UNKNOWN:
            has_figures = any(fact.key in NUMBERS for fact in self.facts[:20])
            return bool(is_a_row or (is_apart and has_figures) or (piece.label and piece.parted_by == "\t"))
        if key in FIGHTERS_ONLY:
            return "+" not in piece.whole[len(piece.words) :][:3] and (is_apart or section in THINGS)
        is_own = key in KNOWN and key not in SHARED and (key in NUMBERS or bool(piece.label)) and not opened
        if section is Section.NOTES:
            return is_a_heading or (is_inline and bool(piece.label) and (is_own or piece.parted_by == "\t"))
        if section is Section.IMPLANTS:
            return is_own and is_inline and is_apart
        is_a_field = key_of(self._label) in KNOWN and is_inline
        is_reach = section is Section.ARMOR and "reach" in piece.whole.lower()
        return bool(is_a_row or is_reach or (is_own and key != "name" and key != "level" and (is_apart or is_a_field)))

    def _entry(self, piece: Piece) -> None:
        text, has = piece.whole, _HAS.match(piece.whole)
        if has and self._section in OWN_PARTS:
            self._section, self._label, text = Section.GEAR, text.cut(0, has.end()), text.cut(has.end())
        elif self._section in OWN_PARTS and (PROSE if self._section in FIGURES else _VERBS).search(piece.words):
            self._section = Section.UNKNOWN
        if self._section in THINGS:
            joints = [joint.span() for joint in _AND.finditer(masked(text))]
            for (_, start), (end, _) in pairwise([(0, 0), *joints, (len(text), 0)]):
                self.facts.append(Fact(self._label, text.cut(start, end, ' \t."'), self._section))
        elif self._section in FIGURES and text:
            self._figures(piece)

    def _figures(self, piece: Piece) -> None:
        text, last = piece.whole, self.facts[-1] if self.facts else Fact(NOTHING, NOTHING, Section.PROFILE)
        first, name = text.cut(0, text.find(" ")), last.texts[0]
        may_be_a_name = piece.parted_by == "," and not last.label and not _OF_THE_BODY.search(name)
        is_loose = last.section in FIGURES and last.key not in KNOWN
        if is_loose and is_detail(text) and (may_be_a_name or names_a_thing(name)):
            self._section, self._label = Section.GEAR, NOTHING  # `Combat axe, Reach 2, 6S`
            self.facts[-1:] = (Fact(NOTHING, each, Section.GEAR) for each in (name, text))
        elif " " in text and first.lower() in _NEED_NO_COLON and key_of(piece.words) not in KNOWN:
            self.facts += labelled(first, text.cut(len(first)))
        else:
            for fact in numbers_in(text, self._section):
                if last.key in NUMBERS and fact.key not in KNOWN and _GOES_ON.match(fact.texts[0]):
                    last.value = last.value.through(fact.value) if last.value.cell is fact.value.cell else last.value
                elif fact.key not in NAMES:  # NPC 1 is a title
                    self.facts.append(last := fact)
