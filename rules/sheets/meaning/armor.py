"""The armor that a fighter wears."""

import re
from contextlib import suppress

from rules.characters import Field
from rules.errors import Refusal, listing, quote
from rules.gear import MOST_PIECES, split_list, telling_ending
from rules.sheets.facts import Record
from rules.sheets.gear_words import PIECES, stock_in
from rules.sheets.labels import has_digit, squashed
from rules.sheets.meaning.figures import as_a_date
from rules.sheets.meaning.things import Thing, as_stock, fitted
from rules.sheets.reading import Reading
from rules.sheets.sections import FIGURES, Section

_CLOTHING = re.compile(r"(?i)armou?r(?!.pierc)|jacket|coat|(vest|suit)\b|leather|helmet|duster|cloth|kevlar|flak|balli")
_NAMELESS = ("armor", "armour", "bodyarmor", "ballistic", "b", "total", "totalarmor", "rating", "none", "")
NO_ARMOR = "No armor found."
_NOT_WORN = "Not worn, it seems."
_TOTAL = "Armor ("  # `Armor: 5/3` is all that the fighter wears
_FIELDS = ("ballistic", "impact", "b", "i", "bi", "rating", "equipped", "worn", "notes")


def read_armor(reading: Reading, things: list[Thing], record: Record) -> None:
    field, found = reading.fields["armor"], list[tuple[Thing, str, str]]()
    for thing in (each for each in things if each.section not in (Section.IMPLANTS, Section.WEAPONS)):
        written, remark = _piece(field, thing, found[-1][1] if found else "")
        is_armor = thing.section is Section.ARMOR or (thing.section not in FIGURES and _CLOTHING.search(thing.name))
        reading.explained += thing.texts() if written or is_armor else []
        if is_armor and (why := max(as_a_date(field.label, text) for text in thing.texts(*_FIELDS))):
            return reading.ask(field.key, thing.text.line, why)
        if written and not (thing.is_absent or thing.is_in_use is False):
            found.append((thing, written, remark))
        elif written or is_armor:
            why = _NOT_WORN if written else f"No stock armor. Write your own like this: {field.example}"
            reading.leave_out(thing.texts(), why, thing.name if thing.name[:1].isalpha() else f"Armor {thing.text}")
    totals = {piece[1]: piece for piece in found if piece[1].startswith(_TOTAL)}
    if len(totals) > 1:
        return reading.ask(field.key, found[-1][0].text.line, f"There are two totals: {listing(totals, 'and')}.")
    worn = dict.fromkeys(split_list(str(reading.values.get(field.key, ""))))
    some_are_marked = not totals and any(it.is_in_use and "helmet" not in name.lower() for it, name, _ in found)
    for thing, written, remark in totals.values() or found:
        if len(worn) >= MOST_PIECES or (some_are_marked and not thing.is_in_use and "helmet" not in written.lower()):
            reading.leave_out(thing.texts(), _NOT_WORN, thing.name)
        else:
            reading.take(field.key, "; ".join(worn := worn | {written: None}), thing.texts(*_FIELDS), remark)
    return _add_up(reading, "; ".join(worn), [thing for thing, _, _ in found], record)


def _add_up(reading: Reading, worn: str, pieces: list[Thing], record: Record) -> None:
    """With a program's layers and implants. Heavy armor costs Combat Pool (S2), and is known by its name."""
    heavy = [it.name for it in pieces if telling_ending(it.name) == "heavy armor" or it.get("heavyarmor") == "true"]
    added = {key: record.worked_out.get(key.lower(), (0, [])) for key in ("Ballistic", "Impact")}
    if any(number > 0 for number, _ in added.values()) or (heavy and "heavy armor" not in worn.lower()):
        rules, sources = reading.game.sheets, [text for _, texts in added.values() for text in texts]
        ratings = rules.derived(rules.build({**rules.stock[rules.newcomer], "armor": worn}))
        total = "/".join(str(min(99, max(0, ratings[key] + number))) for key, (number, _) in added.items())
        remark = f"Took the armor as {total} in all" + (f", and as heavy for {quote(heavy[0])}." if heavy else ".")
        reading.take("armor", f"{'Heavy armor (' if heavy else _TOTAL}{total})", sources, remark)
    elif not worn and "armor" not in reading.gaps:
        reading.remarks.insert(0, NO_ARMOR)


def _piece(field: Field, thing: Thing, last: str) -> tuple[str, str]:
    """As it is written on a sheet, if it is one; and a remark, unless the sheet says just that."""
    name, ratings, is_loose = thing.name, thing.ratings, thing.section in FIGURES
    if not (stock := stock_in(name, field.spellings)) and name.lower() in PIECES:
        # `Helmet: Steel`, or the helmet of `Kevlar vest and helmet`
        kinds = (thing.words.partition(name)[2], last.partition(" ")[0], "steel", "Kevlar", "flak", "armor")
        stock = next(filter(None, (stock_in(f"{kind} {name}", field.spellings) for kind in kinds)), None)
    own = thing.text if "(" in thing.text and not is_loose and (not stock or ":" in thing.text) else ""
    if ratings and (thing.section is Section.ARMOR or stock or _CLOTHING.search(f"{name} {list(thing.fields)}")):
        own = "Armor" if squashed(name) in _NAMELESS or not name[0].isalpha() else fitted(name)
        own = f"{stock.name if stock and len(own) < len(name) else own} ({ratings})"
    with suppress(Refusal):
        if own:
            return str(field.checked(own)), ""
    if not stock or (is_loose and (not stock.is_last or len(name.split()) > 4)):
        return "", ""
    is_plain = stock.is_all and stock.name[-4:] == name[-4:].lower() and not has_digit(thing.text[2:])
    return stock.name, "" if is_plain else as_stock(field, thing.words, stock.name)
