"""The weapon that a fighter wields: the first for melee among the gear."""

import re
from contextlib import suppress
from typing import NamedTuple

from rules.characters import Field
from rules.errors import Refusal, quote
from rules.sheets.gear_words import CODE, name_in, reach_in, stock_in
from rules.sheets.meaning.equipment import Entry
from rules.sheets.reading import Reading
from rules.sheets.sections import Section
from rules.sheets.titles import fitted

_RANGED = re.compile(
    r"(?i:pistol|rifle(?! butt)|gun\b|carbine|revolver|firearm|\bsmg|\blmg|launcher|grenade|taser|bow\b|shuriken|"
    r"throw|\brounds\b|\bclips?\b|\bmag(?:azine)?s?\b|\bammo\W+[1-9]|projectile)|\b(?:SA|BF|FA|SS)\b"
)
_BARE_HANDS = re.compile(r"unarmed|fists?\b|punch\b|kick\b|killing hands", re.IGNORECASE)
_PARTS = re.compile(r"[(\[\]),:=]| (?:with|in|on|for|[-–—])(?= )| w/", re.IGNORECASE)
_TWILIGHT_DAMAGE = re.compile(r"[0-9]d[0-9]", re.IGNORECASE)
_OWN_FORM = re.compile(r"\((?:reach|short ?,|long ?,)", re.IGNORECASE)
_EVERYDAY_WORDS = ("club", "staff", "bottle", "sap")


class _Weapon(NamedTuple):
    entry: Entry
    written: str
    remark: str = ""


def read_weapon(reading: Reading, entries: list[Entry]) -> list[Entry]:
    """Returns the entries that are no weapons."""
    field = reading.field_of("weapon")
    found, rest = [], []
    for entry in entries:
        if entry.section is Section.ARMOR or (_BARE_HANDS.match(entry.text) and not entry.is_stated):
            rest.append(entry)
        elif weapon := _weapon(reading, field, entry):
            found.append(weapon)
        elif why := _why_not(field, entry):
            reading.leave_out(entry.line, entry.name, why)
        else:
            rest.append(entry)
    if found and field.key not in reading.values:
        best = min(found, key=lambda each: _preference(each.entry))
        reading.values[field.key] = best.written
        reading.remarks += [best.remark] if best.remark else []
    for other in found:
        if other.written != reading.values[field.key]:
            reading.leave_out(other.entry.line, other.entry.name, "A fighter wields one weapon at a time.")
    return rest


def _why_not(field: Field, entry: Entry) -> str | None:
    """None if nothing shows it to be a weapon."""
    has_damage = CODE.search(entry.text)
    if entry.section is Section.IMPLANTS or (entry.section is Section.OWN and not has_damage):
        return None
    if _RANGED.search(entry.text):
        return "Not for melee."
    if entry.section is Section.WEAPONS or has_damage or reach_in(entry.text):
        return f"No stock melee weapon. Write your own like this: {field.example}"
    return None


def _preference(entry: Entry) -> tuple[bool, ...]:
    return not entry.is_stated, not entry.is_in_use, entry.section in (Section.IMPLANTS, Section.OWN)


def _weapon(reading: Reading, field: Field, entry: Entry) -> _Weapon | None:
    stock, is_ranged = _stock(field, entry), _RANGED.search(entry.text)
    if entry.section is Section.IMPLANTS and not (stock and "implant" in field.stock[stock]):
        return None
    if _OWN_FORM.search(entry.text) and not (stock and _agrees(reading, field.stock[stock], entry)):
        with suppress(Refusal):
            return _Weapon(entry, str(field.checked(entry.text)))
    if is_ranged:  # a bayonet on a rifle's line has none of its figures
        return _Weapon(entry, stock) if stock else None
    if not (stock and _agrees(reading, field.stock[stock], entry)) and (own := _as_own(field, entry, stock)):
        with suppress(Refusal):
            return _Weapon(entry, str(field.checked(own)), f"Took {quote(entry.name)} as {own}.")
    return _as_stock(field, entry, stock) if stock else None


def _stock(field: Field, entry: Entry) -> str | None:
    has_figures = bool(CODE.search(entry.text)) or reach_in(entry.text) is not None
    if entry.section is Section.OWN and not has_figures:
        return _loose_stock(field, entry.text)
    for part in _PARTS.split(entry.text)[:8]:
        stock = stock_in(name_in(part.strip()), field.spellings)
        if stock is None or "throw" in part.lower():
            continue
        if stock.is_last or has_figures or entry.section is Section.WEAPONS or stock.name not in _EVERYDAY_WORDS:
            return stock.name
    return None


def _loose_stock(field: Field, text: str) -> str | None:
    """Among the figures, `Knife 3` is a skill and `Night club` is a place."""
    name = name_in(text)
    stock = stock_in(name, field.spellings)
    if not stock or not stock.is_last or len(name.split()) > 3 or re.match(r" ?\(?[0-9:]", text.partition(name)[2]):
        return None
    return stock.name if stock.is_all or stock.name not in _EVERYDAY_WORDS else None


def _bonus(code: re.Match[str]) -> int:
    return int((code["bonus"] or "0").replace(" ", ""))


def _agrees(reading: Reading, figures: str, entry: Entry) -> bool:
    """Whether an entry's figures are the stock ones, perhaps with Strength already added."""
    usual, given = CODE.search(figures), CODE.search(entry.text)
    is_own = entry.is_stated and _OWN_FORM.search(entry.text)
    if usual is None or given is None:
        return not _OWN_FORM.search(entry.text) and reach_in(entry.text) in (None, reach_in(figures))
    if reach_in(entry.text) not in (None, reach_in(figures)) or given["level"] != usual["level"]:
        return False
    if given["stun"] and not usual["stun"]:
        return False
    if given["power"] and not usual["power"]:
        return not is_own or int(given["power"]) - _bonus(usual) == reading.values.get("strength")
    return not is_own and given["power"] == usual["power"] and _bonus(given) == _bonus(usual)


def _as_stock(field: Field, entry: Entry, stock: str) -> _Weapon:
    """With a remark, unless the sheet says just what the stock weapon is."""
    figures, code = field.stock[stock], CODE.search(entry.text)
    is_named_so = stock_in(name_in(entry.text), field.spellings) == (stock, True, True)
    has_other_damage = code[0].lower() not in figures.lower() if code else _TWILIGHT_DAMAGE.search(entry.text)
    if is_named_so and not has_other_damage:
        return _Weapon(entry, stock)
    written = f"{name_in(entry.text)} {code[0]}" if code else entry.text
    return _Weapon(entry, stock, f"Took {quote(written)} as the stock {stock}: {figures}.")


def _as_own(field: Field, entry: Entry, stock: str | None) -> str | None:
    """As Shadowrun's own weapons are written. What the entry does not say is as for the stock weapon of its name."""
    usual = field.stock.get(stock or "", "")
    code, reach = CODE.search(entry.text) or CODE.search(usual), reach_in(entry.text)
    if code is None or (reach is None and code["power"] and not stock):
        return None
    power = code["power"] or f"(STR{code['bonus'] or ''})"
    damage = f"{power}{code['level']}" + " stun" * bool(code["stun"] or " stun" in usual)
    traits = (trait for trait in ("implant", "half impact") if trait in usual)
    figures = (f"reach {(reach_in(usual) or 0) if reach is None else reach}", damage, *traits)
    return f"{fitted(name_in(entry.text)) or stock} ({', '.join(figures)})"
