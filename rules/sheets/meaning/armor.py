"""The armor that a fighter wears."""

import re
from contextlib import suppress

from rules.characters import Field
from rules.errors import Refusal, quote
from rules.gear import MOST_PIECES, split_list, telling_ending
from rules.sheets.facts import Record
from rules.sheets.gear_words import PIECES, stock_in
from rules.sheets.labels import has_digit, squashed
from rules.sheets.meaning.figures import as_a_date
from rules.sheets.meaning.things import Thing, fitted
from rules.sheets.reading import Reading
from rules.sheets.sections import FIGURES, Section

_CLOTHING = re.compile(
    r"(?i)armou?r(?![- ]pierc)|jacket|coat|(?:vest|suit)\b|leather|helmet|duster|cloth|form.fit|kevlar|flak"
)
_NAMELESS = ("armor", "armour", "bodyarmor", "ballistic", "b", "total", "totalarmor", "rating", "none", "")
NO_ARMOR = "No armor found."
_TOTAL = "Armor ("  # `Armor: 5/3` is all that the fighter wears
_FIELDS = ("ballistic", "impact", "b", "i", "bi", "rating", "equipped", "worn", "notes")


def read_armor(reading: Reading, things: list[Thing], record: Record) -> None:
    field, found = reading.fields["armor"], list[tuple[Thing, str, str]]()
    for thing in (each for each in things if each.section not in (Section.IMPLANTS, Section.WEAPONS)):
        written, remark = _piece(field, thing, found[-1][1] if found else "")
        is_armor = thing.section is Section.ARMOR or (thing.section not in FIGURES and _CLOTHING.search(thing.name))
        if is_armor and (why := max(as_a_date(field.label, text) for text in thing.texts(*_FIELDS))):
            reading.explained += thing.texts()
            return reading.ask(field.key, thing.text.line, why)
        if written and (thing.is_absent or thing.is_in_use is False):
            reading.leave_out(thing.texts(), "Not worn, it seems.", thing.name)
        elif written:
            found.append((thing, written, remark))
            reading.explained += thing.texts()
        elif is_armor and not thing.is_absent:
            why = f"No stock armor. Write your own like this: {field.example}"
            reading.leave_out(thing.texts(), why, thing.name if thing.name[:1].isalpha() else f"Armor {thing.text}")
    totals = [piece for piece in found if piece[1].startswith(_TOTAL)]
    if len({written for _, written, _ in totals}) > 1:
        return reading.ask(
            field.key, totals[-1][0].text.line, f"There are two totals: {totals[0][1]} and {totals[-1][1]}."
        )
    worn = dict.fromkeys(split_list(str(reading.values.get(field.key, ""))))
    some_are_marked = any(thing.is_in_use and "helmet" not in written.lower() for thing, written, _ in found)
    for thing, written, remark in totals or found:
        if len(worn) >= MOST_PIECES or (
            some_are_marked and not (thing.is_in_use or totals or "helmet" in written.lower())
        ):
            reading.leave_out(thing.texts(), "Not worn, it seems.", thing.name)
        else:
            worn[written] = None
            reading.take(field.key, "; ".join(worn), thing.texts(*_FIELDS))
            reading.remarks += [remark] if remark else []
    # Heavy armor costs Combat Pool (S2), and is known by its name.
    heavy = [
        it.name for it, _, _ in found if telling_ending(it.name) == "heavy armor" or it.get("heavyarmor") == "true"
    ]
    added = {
        key.title(): each for key in ("ballistic", "impact") if (each := record.worked_out.get(key, (0, [])))[0] > 0
    }
    if added or (heavy and "heavy armor" not in "".join(worn).lower()):
        rules = reading.game.sheets
        ratings = rules.derived(rules.build({**rules.stock[rules.newcomer], field.key: "; ".join(worn)}))
        total = "/".join(str(min(99, ratings[key] + added.get(key, (0,))[0])) for key in ("Ballistic", "Impact"))
        reading.take(
            field.key,
            f"{'Heavy armor (' if heavy else _TOTAL}{total})",
            (it for _, texts in added.values() for it in texts),
        )
        reading.remarks.append(
            f"Took the armor as {total} in all" + (f", and as heavy for {quote(heavy[0])}." if heavy else ".")
        )
    return reading.remarks.insert(0, NO_ARMOR) if field.key not in {*reading.values, *reading.gaps} else None


def _piece(field: Field, thing: Thing, last: str) -> tuple[str, str]:
    """As it is written on a sheet, if it is one; and a remark, unless the sheet says just that."""
    name, ratings, is_loose = thing.name, thing.ratings, thing.section in FIGURES
    stock = stock_in(name, field.spellings)
    if not stock and name.lower() in PIECES:  # `Helmet: Steel`, or the helmet of `Kevlar vest and helmet`
        kinds = (thing.words.partition(name)[2], last.partition(" ")[0], "steel", "Kevlar", "flak", "armor")
        stock = next(filter(None, (stock_in(f"{kind} {name}", field.spellings) for kind in kinds)), None)
        name = stock.name if stock and stock.name.split()[0].lower() in f"{thing.words} {last}".lower() else name
    own = thing.text if "(" in thing.text and not is_loose and (not stock or ":" in thing.text) else ""
    is_armor = thing.section is Section.ARMOR or stock or _CLOTHING.search(name)
    if ratings and (is_armor or "ballistic" in f"{thing.words} {list(thing.fields)}".lower()):
        is_nameless = squashed(name) in _NAMELESS or not name[0].isalpha()
        own = (
            f"{_TOTAL}{ratings})"
            if is_nameless
            else f"{stock.name if stock and fitted(name) != name else fitted(name)} ({ratings})"
        )
    with suppress(Refusal):
        if own:
            return str(field.checked(own)), ""
    if not stock or (is_loose and (not stock.is_last or len(name.split()) > 4)):
        return "", ""
    is_plain = stock.name.lower() == name.lower().replace("our", "or").replace("ored", "or") and not has_digit(
        thing.text[2:]
    )
    return (
        stock.name,
        "" if is_plain else f"Took {quote(thing.words)} as the stock {stock.name}: {field.stock[stock.name]}.",
    )
