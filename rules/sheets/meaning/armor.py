"""The armor that a fighter wears."""

import re
from contextlib import suppress
from typing import NamedTuple

from rules.characters import Field
from rules.errors import Refusal, quote
from rules.gear import MOST_PIECES, split_list, telling_ending
from rules.sheets.gear_words import Stock, name_in, ratings_in, stock_in
from rules.sheets.meaning.equipment import Entry
from rules.sheets.reading import Reading
from rules.sheets.sections import Section
from rules.sheets.titles import fitted
from rules.sheets.vocabulary import Item

_CLOTHING = re.compile(
    r"armou?r(?![- ]pierc)|jacket|coat|vest\b|suit\b|leather|helmet|duster|cloth(?:ing|es)|form.fit|kevlar|flak|"
    r"orthoskin",
    re.IGNORECASE,
)
_NAMELESS = re.compile(r"armou?r|ballistic|b|total|rating|[^a-z].*|", re.IGNORECASE)
_TOTAL = "Armor"  # the name of `Armor: 5/3`, which is all that the fighter wears


class _Piece(NamedTuple):
    entry: Entry
    written: str
    remark: str = ""


def stated_ratings(ballistic: list[Item], impact: list[Item]) -> list[Item]:
    """`Ballistic 5, Impact 3` among the figures, as an item of armor."""
    figures = "/".join(items[0].value if items and items[0].value else "0" for items in (ballistic, impact))
    return [Item((ballistic + impact)[0].line, _TOTAL, figures, section=Section.ARMOR)] if figures != "0/0" else []


def read_armor(reading: Reading, entries: list[Entry]) -> list[Entry]:
    """Returns the entries that are no armor."""
    field = reading.field_of("armor")
    found: list[_Piece] = []
    rest = []
    for entry in entries:
        if piece := _piece(field, entry) or _like_the_last(field, entry, found):
            found.append(piece)
        elif entry.section is Section.ARMOR or (entry.section is not Section.OWN and _CLOTHING.search(entry.name)):
            reading.leave_out(entry.line, entry.name, f"No stock armor. Write your own like this: {field.example}")
        else:
            rest.append(entry)
    if any(map(_is_total, (*(piece.written for piece in found), str(reading.values.get(field.key))))):
        parts = [piece for piece in found if not _is_total(piece.written)]
        rest += (piece.entry for piece in parts)
        found = [_weighed(piece, parts) for piece in found if _is_total(piece.written)]
    _wear(reading, field, found)
    return rest


def _is_total(written: str) -> bool:
    return written.startswith(f"{_TOTAL} (")


def _weighed(total: _Piece, parts: list[_Piece]) -> _Piece:
    """Heavy armor costs Combat Pool (S2), and is known by its name."""
    for entry, written, _ in parts:
        if telling_ending(written.partition(" (")[0]) == "heavy armor" and not entry.is_stowed:
            remark = f"Took the armor's total as heavy armor, because of {quote(entry.name)}."
            return _Piece(total.entry, total.written.replace(_TOTAL, "Heavy armor", 1), remark)
    return total


def _wear(reading: Reading, field: Field, pieces: list[_Piece]) -> None:
    stated = reading.values.get(field.key)
    worn = dict.fromkeys(split_list(str(stated or "")))
    some_are_marked = any(piece.entry.is_in_use for piece in pieces)
    for entry, written, remark in pieces:
        is_spare = some_are_marked and not entry.is_in_use and "helmet" not in written.lower()
        if stated == "" or entry.is_stowed or is_spare:
            reading.leave_out(entry.line, entry.name, "Not worn, it seems.")
        elif len(worn) >= MOST_PIECES:
            reading.leave_out(entry.line, entry.name, f"A fighter wears at most {MOST_PIECES} pieces.")
        else:
            worn[written] = None
            reading.values[field.key] = "; ".join(worn)
            reading.remarks += [remark] if remark else []
    if field.key not in reading.values:
        reading.remarks.insert(0, "No armor found.")


def _piece(field: Field, entry: Entry) -> _Piece | None:
    if entry.section is Section.IMPLANTS:
        return None
    name = name_in(entry.text)
    stock = stock_in(name, field.spellings)
    if own := _as_own(entry, name, stock):
        with suppress(Refusal):
            return _Piece(entry, str(field.checked(own)))
    if not stock or (entry.section is Section.OWN and (not stock.is_last or len(name.split()) > 4)):
        return None
    is_named_so = stock.is_all and stock.name.lower() in name.lower().replace("ored", "or")
    if is_named_so and not re.search("[0-9]", entry.text.partition(name)[2]):
        return _Piece(entry, stock.name)
    return _Piece(entry, stock.name, f"Took {quote(entry.text)} as the stock {stock.name}: {field.stock[stock.name]}.")


def _as_own(entry: Entry, name: str, stock: Stock | None) -> str | None:
    """As armor of one's own is written, if the entry has the figures for that."""
    ratings = ratings_in(entry.text)
    if ratings is None:
        return entry.text if "(" in entry.text and entry.section is not Section.OWN else None
    if _NAMELESS.fullmatch(name):
        return f"{_TOTAL} ({ratings})" if entry.section is Section.ARMOR or _CLOTHING.match(name) else None
    if entry.section is Section.ARMOR or stock or _CLOTHING.search(name) or "ballistic" in entry.text.lower():
        return f"{stock.name if stock and fitted(name) != name else fitted(name)} ({ratings})"
    return None


def _like_the_last(field: Field, entry: Entry, found: list[_Piece]) -> _Piece | None:
    """The helmet of `Kevlar vest and helmet`."""
    if not found or found[-1].entry.line != entry.line:
        return None
    stock = stock_in(f"{found[-1].written.split()[0]} {entry.text}", field.spellings)
    return _Piece(entry, stock.name) if stock and stock.is_all else None
