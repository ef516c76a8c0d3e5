"""The weapon that a fighter wields: the one under `Weapon:`, or else the first for melee among the gear."""

import re
from contextlib import suppress

from rules.characters import Field
from rules.errors import Refusal, quote
from rules.sheets.gear_words import CODE, name_in, stock_in
from rules.sheets.meaning.things import Thing, as_stock, code_of, fitted
from rules.sheets.reading import Reading
from rules.sheets.sections import FIGURES, Section

_PARTS = re.compile(r"(?i)[(\[\])]| (?:with|in|on|for)(?= )| w/| ?\+ ?(?![0-9])")
_OWN_FORM = re.compile(r"(?i)\((?:reach|short ?,|long ?,)")
_BARE_HANDS = ("unarmed", "fist", "punch", "kick", "killing hands")
_EVERYDAY_WORDS = ("club", "staff", "bottle", "sap")


def read_weapon(reading: Reading, things: list[Thing], guns: set[Thing]) -> None:
    field = reading.fields["weapon"]
    for thing in sorted(things, key=_preference):
        if thing.section is Section.ARMOR or (thing.text.lower().startswith(_BARE_HANDS) and not thing.is_stated):
            continue
        written, remark = _weapon(reading, field, thing, thing in guns)
        reading.explained += thing.texts() if written else []
        seems_one = thing.damage or thing.section is Section.WEAPONS or (thing.reach and thing.section not in FIGURES)
        if written and thing.is_absent:
            reading.leave_out(thing.texts(), "Not carried, it seems.", thing.words)
        elif written and field.key not in reading.values:
            reading.take(field.key, written, thing.texts("reach", "damage", "damagetype", "equipped"), remark)
        elif written and written != reading.values[field.key]:
            reading.leave_out(thing.texts(), "A fighter wields one weapon at a time.", thing.name)
        elif seems_one and not (written or thing in guns or thing.is_implant):
            why = f"No stock weapon. Write your own like this: {field.example}"
            why += f", or a gun like this: Ranged: {reading.fields['ranged'].example}" * (thing.reach is None)
            reading.leave_out(thing.texts(), why, thing.text if thing.is_stated else thing.name)


def _preference(thing: Thing) -> tuple[bool, ...]:
    is_unlisted = thing.section is Section.IMPLANTS or thing.section in FIGURES
    return not thing.is_in_use, not thing.is_stated, thing.is_in_use is False, is_unlisted


def _weapon(reading: Reading, field: Field, thing: Thing, is_ranged: bool) -> tuple[str, str]:
    """As it is written on a sheet, if it is one; and a remark, unless the sheet says just that."""
    stock, code = _stock(field, thing), thing.damage
    figures = field.stock.get(stock, "")
    if thing.section is Section.IMPLANTS and "implant" not in figures:
        return "", ""
    # A bayonet on a rifle's line has none of its figures.
    if not (stock and (is_ranged or _agrees(reading, figures, thing))):
        for own in (thing.text * bool(_OWN_FORM.search(thing.text)), "" if is_ranged else _as_own(thing, figures)):
            with suppress(Refusal):
                if written := str(field.checked(own)):
                    return written, f"Took {quote(thing.name)} as {own}." * (own != thing.text)
    is_plain = stock_in(thing.name, field.spellings) == (stock, True, True)
    is_plain &= code[0].lower().strip() in figures.lower() if code else "d6" not in thing.words.lower()
    called = f"{thing.name} {code[0]}" if code else thing.words
    return stock, "" if is_plain or is_ranged or not stock else as_stock(field, called, stock)


def _stock(field: Field, thing: Thing) -> str:
    """Among the figures, `Knife 3` is a skill and `Night club` is a place."""
    has_figures = bool(thing.damage) or thing.reach is not None
    is_loose = thing.section in FIGURES and not has_figures
    if is_loose and thing.words[thing.words.find(thing.name) + len(thing.name) :].lstrip(" ,(:\t-")[:1].isdigit():
        return ""
    for name in map(name_in, map(str.strip, _PARTS.split(thing.text)[: 1 if is_loose else 8])):
        stock = stock_in(name.lower().removesuffix(" focus").removesuffix(" weapon"), field.spellings)
        if stock and "throw" not in name.lower() and len(name.split()) <= (3 if is_loose else 5):
            is_one = stock.is_all if is_loose and stock.name in _EVERYDAY_WORDS else stock.is_last
            if is_one or has_figures or thing.section in (Section.WEAPONS, Section.IMPLANTS):
                return stock.name
    return ""


def _agrees(reading: Reading, figures: str, thing: Thing) -> bool:
    """Whether a thing's figures are the stock ones, perhaps with Strength already added."""
    usual, given, is_own = CODE.search(figures), thing.damage, _OWN_FORM.search(thing.text)
    has_its_reach = thing.reach is None or figures.startswith(f"reach {thing.reach}")
    if not (usual and given and has_its_reach):
        return has_its_reach and not is_own
    if given["level"] != usual["level"] or (given["stun"] and not usual["stun"]):
        return False
    bonus, usual_bonus = (int((code["bonus"] or "0").replace(" ", "")) for code in (given, usual))
    if given["power"] and not usual["power"]:
        return not (is_own and thing.is_stated) or int(given["power"]) - usual_bonus == reading.values.get("strength")
    return not (is_own and thing.is_stated) and given["power"] == usual["power"] and bonus == usual_bonus


def _as_own(thing: Thing, usual: str) -> str:
    """As Shadowrun's own weapons are written. What the sheet does not say is as for the stock weapon of its name."""
    code, reach = thing.damage or CODE.search(usual), thing.reach
    if code is None or (reach is None and code["power"] and not usual):
        return ""
    damage, (first, *others) = code_of(code, usual), usual.split(", ") if usual else ["reach 0"]
    return f"{fitted(thing.name)} ({', '.join((first if reach is None else f'reach {reach}', damage, *others[1:]))})"
