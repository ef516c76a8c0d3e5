"""Which section each line of a text stands in, and so which of its facts are the fighter's."""

from typing import NamedTuple

from rules.frozen import replace
from rules.sheets.facts import Fact, needed_among
from rules.sheets.gear_words import is_detail, names_a_thing, stock_in
from rules.sheets.labels import ENOUGH, FIGHTERS_ONLY, KNOWN, NAMES, NEEDED, RATED, SHARED, SKILLS, has_digit, key_of
from rules.sheets.layouts.lines import Line
from rules.sheets.layouts.scanning import PROSE, opened_by, scan
from rules.sheets.sections import ALIEN, FIGURES, LONGEST_LABEL, PEOPLE, THINGS, Section, section_of, words_of

NEARBY = 12  # lines, within which one fighter's attributes stand
_SHORTEST_HEADING = 4  # Max and Kit are names


class _Heading(NamedTuple):
    at: int
    section: Section
    has_a_value: bool = False  # `Gear: knife`, as against a line of its own


def _label(line: Line) -> Section | None:
    """The section that a line opens for its own text, as `Skills: Unarmed 4` does."""
    label, colon, value = line.text.strip().replace("\t", ":").partition(":")
    is_a_label = colon and not line.in_a_table and not has_digit(label[:-2]) and not is_detail(label)
    return opened_by(label, value.strip(" :")) if is_a_label else None


class Outline:
    """Markdown headings nest. Within them a plain heading is open until something shows that it has ended."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines, self._open, self._seen = lines, list[_Heading](), set[str]()
        self._has_a_fighter = self._has_a_name = False
        self._top = next((line.level for line in lines if line.level), 0)
        needed = [needed_among(line.facts) for line in lines]
        for at, line in enumerate(lines):
            is_enough = needed[at] - FIGHTERS_ONLY and len(set().union(*needed[at : at + NEARBY])) >= ENOUGH
            line.begins_a_set = bool(is_enough)

    def place(self, at: int) -> None:
        line, above, opened = self._lines[at], self._lines[at - 1], self._opened_by(at)
        while self._open and self._has_ended(self._open[-1], at, opened):
            self._open.pop()
        section = self._open[-1].section if self._open else Section.OWN
        if section in FIGURES and not opened and self._is_somebody_elses(at):
            self._open.append(_Heading(at - 1, section := Section.FOREIGN if line.key in RATED else Section.OTHERS))
        line.section, line.is_heading = section, bool(opened)
        if section in ALIEN or opened or (line.in_a_table and section is Section.NOTES and not line.is_a_fighter):
            line.facts = []
        elif line.in_a_table:
            line.facts = [_moved(fact, section) for fact in line.facts]
        elif at and section not in THINGS and self._describes_the_thing_above(at):
            above.facts[-1].section = min(above.facts[-1].section, Section.GEAR)
            line.facts = scan(line.text, above.facts[-1].section)
        elif section is not Section.OWN:
            line.facts = scan(line.text, section)
        label = _label(line)
        if at and not label and not line.after_blank and (doubt := _doubt_after(above)):
            line.facts = [it if it.key in SHARED | FIGHTERS_ONLY else replace(it, doubt=doubt) for it in line.facts]
        if section not in ALIEN and (opened or (label and not line.begins_a_set and line.text[-1] != ":")):
            self._open.append(_Heading(at, opened or label or section, not opened))
        self._has_a_fighter |= line.begins_a_set and bool(line.facts)
        self._seen |= needed_among(line.facts)
        self._has_a_name |= any(fact.key in NAMES for fact in line.facts)

    def _opened_by(self, at: int) -> Section | None:
        """The section that a line opens, if it is only a heading. A fighter's title opens none."""
        line, below = self._lines[at], self._lines[min(at + 1, len(self._lines) - 1)]
        text = line.text.strip(" \t=-~[]<>#,;")
        name, has_colon = text.rstrip(":"), text.endswith(":")
        is_more = len(text) > LONGEST_LABEL or ":" in name or "\t" in text or has_digit(text[-3:]) or line.in_a_table
        leading = section_of(name.replace(" — ", ":").replace(" - ", ":").partition(":")[0])
        known = leading if leading in ALIEN and (line.level or line.is_marked) else section_of(name)
        if (is_more and not line.level) or names_a_thing(name) or known is Section.PROFILE or line.begins_a_set:
            return None
        if ((key_of(name) in KNOWN or key_of(name) in RATED) and known not in THINGS) or len(text) < _SHORTEST_HEADING:
            return None
        if known and (known not in ALIEN or self._has_a_fighter) and (at or has_colon or known in FIGURES):
            return known
        if self._heads_a_set(at) or not (self._has_a_fighter or has_colon or (at and (known or line.level))):
            return None
        hinted = known or section_of(name, marked=True)
        in_a_list = bool(self._open) and self._open[-1].section not in FIGURES and not self._open[-1].has_a_value
        if line.level or has_colon or line.is_marked:
            return hinted or (None if in_a_list and is_detail(below.text) else Section.UNKNOWN)
        stands_apart = line.after_blank or below.depth > line.depth + 1 or hinted is Section.OTHERS
        is_an_entry = in_a_list and not (PROSE.search(text) or below.key in RATED or hinted is Section.OTHERS)
        is_brief = text.count(" ") < 4 and "," not in text and " - " not in text and text[-1] not in '."”'
        is_a_heading = stands_apart and is_brief and not is_an_entry and not below.after_blank
        return (hinted or Section.UNKNOWN) if is_a_heading else None

    def _heads_a_set(self, at: int) -> bool:
        """A set that stands among the sections of the first fighter's sheet is somebody else's."""
        level, is_a_list = self._lines[at].level, self._lines[at].text.endswith(":")
        if self._has_a_fighter and level in {it.level for it in self._lines[:99] if it.is_heading} - {0, self._top}:
            return False
        for offset, line in enumerate(self._lines[at + 1 : at + NEARBY * (8 if level else 1)]):
            is_another = 0 < line.level <= level and (level > self._top or not section_of(line.text))
            has_content = line.key in SKILLS or (is_a_list and (needed_among(line.facts) or stock_in(line.text)))
            has_stopped = offset and (line.after_blank or line.depth < self._lines[at + 1].depth)
            if is_another or (not level and (line.level or (is_a_list and has_stopped))):
                return False
            if line.begins_a_set or (has_content and not level):
                return line.begins_a_set
        return False

    def _is_somebody_elses(self, at: int) -> bool:
        """A second name without attributes, or a few attributes below a line that has no figure."""
        line, above = self._lines[at], self._lines[at - 1]
        if not self._has_a_fighter or line.begins_a_set or line.in_a_table:
            return False
        if line.key == "name":
            return self._has_a_name and not any(needed_among(each.facts) for each in self._lines[at : at + NEARBY])
        goes_on = above.is_heading or any(fact.label and fact.section in FIGURES for fact in above.facts)
        return NEEDED.get(line.key) in self._seen - FIGHTERS_ONLY and not line.after_blank and not goes_on

    def _describes_the_thing_above(self, at: int) -> bool:
        """`Reach: 1` on a line of its own is a weapon's only if it is indented, or among other such details."""
        above, line, *below = self._lines[at - 1 : at + 2]
        if not above.facts or not is_detail(line.text):
            return False
        is_a_thing = above.facts[-1].section in THINGS or (not above.facts[-1].label and names_a_thing(above.text))
        has_company = any(is_detail(each.text) for each in (above, *below)) or "," in line.text
        return is_a_thing and (has_company or line.depth > above.depth or line.key != "reach")

    def _has_ended(self, heading: _Heading, at: int, opened: Section | None) -> bool:
        line, section = self._lines[at], heading.section
        before, top, first = (self._lines[heading.at + offset] for offset in (-1, 0, 1))
        if top.level or line.level:
            return 0 < line.level <= (top.level or 9)
        is_idle = section is Section.NOTES or (section in ALIEN and not self._has_a_fighter)
        if line.begins_a_block or (line.begins_a_set and is_idle):
            return True
        is_flat = first.depth <= top.depth
        has_stopped = line is not first and (line.after_blank if is_flat else line.depth < first.depth)
        if line.depth > top.depth:  # what is indented below it belongs to it, unless it has only broken into a list
            is_in_a_list = heading.has_a_value and line.depth == 1 and (before.depth == 1 or before.is_heading)
            return section in ALIEN and (is_in_a_list or has_stopped)
        if opened or heading.has_a_value or line.depth < top.depth or (top.depth and section is Section.FOREIGN):
            return heading.has_a_value or not (line is first and section is Section.OTHERS and not line.is_marked)
        label = _label(line) if _label(line) not in (Section.UNKNOWN, Section.PROFILE) else None
        if section in ALIEN:  # a vehicle has an `Armor: 2` too, and another person may have any label
            is_theirs = not line.text[6:].strip("/: 0123456789") if section is Section.FOREIGN else top.after_blank
            return has_stopped or bool(label and not is_theirs and (section is Section.FOREIGN or not _label(first)))
        if label or section in FIGURES:
            return not (label in THINGS and section in THINGS - {Section.IMPLANTS}) if label else has_stopped
        if line.begins_a_set or line.key in NAMES:
            return any(each.begins_a_set for each in self._lines[at : at + NEARBY])
        is_own = line.key in KNOWN and line.key not in SHARED and not line.facts[0].value.startswith("+")
        return is_own and (section in THINGS or line.after_blank or line.key in FIGHTERS_ONLY)


def _doubt_after(above: Line) -> str:
    """Below `Rival: Tiny`, a skill may be either's."""
    label, _, value = above.text.partition(":")
    if value and not has_digit(value) and not set(PEOPLE.split()).isdisjoint(words_of(label[:LONGEST_LABEL])):
        return f"Is that the fighter's, or does it go with “{above.text[:60]}”?"
    return next((fact.doubt for fact in above.facts if not above.in_a_table), "")


def _moved(fact: Fact, section: Section) -> Fact:
    """A table's fact, into the section that the table stands in."""
    if section in THINGS and fact.section in FIGURES and fact.key not in KNOWN:
        return Fact(fact.label.cut(0, 0), fact.label, section, fact.fields or {"rating": fact.value})
    is_general = fact.section is (Section.GEAR if section in THINGS else Section.OWN)
    return replace(fact, section=section) if is_general else fact
