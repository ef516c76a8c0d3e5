"""The items of one line of free text. A heading or the label of a text takes the pieces after it, up to the next."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from rules.sheets.gear_words import CODE, REACH, is_detail, names_a_weapon
from rules.sheets.layouts.labelled_numbers import numbers_in, one_figure_each
from rules.sheets.markup import unmarked
from rules.sheets.pieces import Piece, pieces_of
from rules.sheets.sections import FIGURES, THINGS, Section, section_of
from rules.sheets.vocabulary import (
    ATTRIBUTES,
    FIGHTERS_ONLY,
    KNOWN,
    LONGEST_LINE,
    NUMBERS,
    SHARED_WITH_THINGS,
    TEXTS,
    Item,
    is_known,
    key_of,
    split_label,
)

QUOTED = re.compile(r'([A-Za-z]{1,20}): (".*")')
_BOLD_LABEL = re.compile(r"\*\*([A-Za-z ]{3,30})\*\*(?= +[\w(])")
_LABEL = re.compile(r"([^:=0-9]{1,60}?) ?(?:[:=]|[-–—] |\t)\s*")
_CARRIES = re.compile(
    r"(has(?= an? )|(?:s?he |they |and )?(?:carries|carrying|wears|wearing|wields|(?:is )?armed with)) ", re.IGNORECASE
)
_ONLY_A_FIGURE = re.compile(r"[0-9(+-][0-9()+/dD. -]*")
_LABEL_OF_A_FIGURE = re.compile(r"([^:=0-9]{1,60}?)([:=]|(?=[0-9]))")
_OF_THE_BODY = re.compile(r"troll|giant|vision|natural|racial|dermal|arms\b|:", re.IGNORECASE)
_MOST_DETAILS = 8


class _Opening(NamedTuple):
    label: str
    value: str
    section: Section | None  # None for a text such as a name
    loose: bool = False


def scan(number: int, raw: str) -> list[Item]:
    return items_in(number, plain_line(raw))


def plain_line(raw: str) -> str:
    """Without markup, though a quoted text stays exactly as it stands. A heading in bold gets a colon."""
    if len(raw) > LONGEST_LINE or QUOTED.fullmatch(raw.strip()):
        return raw.strip()
    return unmarked(_BOLD_LABEL.sub(lambda bold: f"{bold[1]}:" if section_of(bold[1]) else bold[0], raw))


def items_in(number: int, line: str, section: Section = Section.OWN) -> list[Item]:
    """A part that is neither a label nor a value comes back as an item without a label."""
    if len(line) > LONGEST_LINE:
        return [Item(number, "", line, section=Section.NOTES)]
    if (quoted := QUOTED.fullmatch(line)) and key_of(quoted[1]) in TEXTS:
        with suppress(ValueError):
            value = json.loads(quoted[2])
            return [Item(number, quoted[1], value, section=section_of(quoted[1]) or section, exact=True)]
    return list(_items(number, pieces_of(line), section))


def labelled(number: int, label: str, value: str, section: Section = Section.OWN) -> list[Item]:
    """A value whose label is beyond doubt, as a cell's or a key's is."""
    opened = _heading(label, value, marked=True)
    if opened and opened in FIGURES:
        return [item for line in value.splitlines() for item in items_in(number, plain_line(line), opened)]
    return one_figure_each(Item(number, label, value, section=opened or section))


def _heading(label: str, value: str, *, marked: bool = False) -> Section | None:
    """The section that a label opens. `Heavy Weapons: 3` opens none."""
    section = section_of(label, marked=marked)
    if section is None or section is Section.ARMOR or not value:
        return section
    key = split_label(label)[0]
    return None if key in NUMBERS or key in ATTRIBUTES or _ONLY_A_FIGURE.fullmatch(value) else section


def _items(number: int, pieces: list[Piece], section: Section) -> Iterator[Item]:
    index = 0
    while index < len(pieces):
        piece, opening = pieces[index], _opening(pieces[index])
        index += 1
        if opening and opening.section in FIGURES:
            section = opening.section or section
            piece = Piece("", opening.value, piece.masked[len(piece.text) - len(opening.value) :])
            opening = _opening(piece)
        if opening and opening.section not in FIGURES:
            value = opening.value
            while index < len(pieces) and not _ends(pieces[index], opening, piece):
                value += pieces[index].separator + pieces[index].text
                index += 1
            yield Item(
                number,
                opening.label,
                value.strip(' "' if piece.is_cell and value.count('"') == 1 else " "),
                opening.loose,
                section=opening.section or section,
            )
            if opening.section and not is_known(opening.label):
                section = Section.UNSURE
        elif details := _details_of_a_weapon(piece, pieces[index : index + _MOST_DETAILS], index == 1):
            yield Item(number, "", ", ".join((piece.text, *details)), section=Section.GEAR)
            index += len(details)
        else:
            for item in numbers_in(number, piece):
                yield item if section is Section.OWN else item._replace(section=section)


def _opening(piece: Piece) -> _Opening | None:
    """The heading, or the label of a text, with which a piece begins."""
    if piece.text.isalnum():
        return None
    if found := _LABEL.match(piece.masked):
        label, value = piece.text[: found.end(1)], piece.text[found.end() :]
        key = split_label(label)[0]
        is_a_number = key in NUMBERS and not CODE.search(value)  # Unarmed damage is one in Twilight
        if (section := _heading(label, value)) or (key in TEXTS and not is_a_number):
            return _Opening(label, value, section)
        if key not in KNOWN and (names_a_weapon(label) or REACH.match(value)) and is_detail(value):
            return _Opening("", piece.text, Section.WEAPONS)  # `Katana: Reach 1`
    if found := _CARRIES.match(piece.text):
        return _Opening(found[1], piece.text[found.end() :], Section.GEAR)
    first, _, rest = piece.text.partition(" ")
    if not rest or key_of(first) not in TEXTS or re.search("[:=]", piece.masked):
        return None
    # `Weapon katana` and `Armor 5/3` lack only a colon, unlike `Armor jacket` and `Style rating 6`.
    section = section_of(first)
    is_label = rest[0].isdigit() or (section is not Section.ARMOR and not is_known(re.sub("[0-9].*", "", piece.text)))
    return _Opening(first, rest, section, loose=True) if is_label else None


def _ends(piece: Piece, opening: _Opening, first: Piece) -> bool:
    """Whether a piece is no longer part of the text, the list or the note that this opening began."""
    section = opening.section
    if section is None and first.is_cell:
        return "|" in piece.separator or not piece.separator.endswith(" ")
    found = _LABEL_OF_A_FIGURE.match(piece.masked)
    key, has_colon = (split_label(piece.text[: found.end(1)])[0], bool(found[2])) if found else ("", False)
    if section is None:
        return has_colon or key in KNOWN or key in ATTRIBUTES or _opening(piece) is not None
    if section in THINGS and is_detail(piece.text):
        is_another_reach = section is Section.ARMOR or (is_known(opening.label) and "reach" in opening.value.lower())
        return is_another_reach and "reach" in piece.text.lower()
    if (another := _opening(piece)) and (is_known(opening.label) or (another.section and not another.loose)):
        return not (section is Section.FOREIGN and another.section is Section.ARMOR)
    if not found or section is Section.FOREIGN or found[1].endswith("+"):
        return False
    if is_known(opening.label):
        return key in KNOWN or key in ATTRIBUTES
    return key in FIGHTERS_ONLY or (has_colon and key in KNOWN and key not in SHARED_WITH_THINGS)


def _details_of_a_weapon(name: Piece, following: list[Piece], is_first: bool) -> list[str]:
    """The figures after a name, as in `Combat axe, Reach 2, 6S`."""
    if not following or name.masked[-1:].isdigit() or not is_detail(following[0].text):
        return []
    details = [each.text for each in takewhile(lambda each: is_detail(each.text), following)]
    has_a_reach = is_first and details[0].lower().startswith("reach") and not _OF_THE_BODY.search(name.text)
    return details if has_a_reach or names_a_weapon(name.text) or CODE.search(" ".join((name.text, *details))) else []
