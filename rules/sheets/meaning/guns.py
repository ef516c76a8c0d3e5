"""A fighter's guns and thrown weapons: a model or a class that the rules know, with what the sheet says besides."""

import re
from contextlib import suppress

from rules.errors import Refusal, quote
from rules.sheets.gear_words import CODE, GUN_NAME_ENDS, guns_in, name_in, stock_in
from rules.sheets.labels import has_digit, is_blank, key_of, squashed
from rules.sheets.meaning.things import NO, Thing, code_of, fitted
from rules.sheets.reading import Reading
from rules.sheets.sections import FIGURES, Section

_NO_RULES = re.compile(r"(?i)grenade|launcher|bow\b|(?<!sub)(?<!sub.)machine.?gun|\b[lmh]mg|cannon|rocket|missile")
_RANGED = re.compile(
    r"(?i:pistol|rifle|gun\b|carbine|revolver|firearm|sidearm|^ranged|throw[ni]|projectile|\b(?:rof|rng|range|ammo)\W+[1-9]"
    rf"|\b(?:rounds|clips?|mag(?:azine)?s?)\b|{_NO_RULES.pattern[4:]})|\b(?:SA|BF|FA|SS)\b"
)
_FOR_A_GUN = re.compile(
    r"(?i)\b(?:ammo|ammunition|clip|mag|magazine|round|shell|dart|holster|belt|sling|case|kit|scope|sight|silencer"
    r"|suppressor|link|smartlink|goggle|system|adapter|permit|licen[cs]e|\w*soft|chip|drone|toy|flare|manual)s?\b"
)
_FITTED = re.compile(r"(?i)(?<=\W)(?:bayonet|grenade l|m203)[^,()]*(?:\([^()]*\))?")  # with figures of its own
_NOT = r"(?i)(?<!no )(?<!non-)(?<!not )(?<!without )"
_SMART, _GOGGLES = rf"{_NOT}smart(?!.?(?:gog|glass))", rf"{_NOT}smart.?(?:gun.)?(?:gog|glass)"
_TRAITS = {"laser": rf"{_NOT}laser", "burst": r"\b(?:BF|FA)\b", "single": r"\bSS\b(?!/)", "smartlink": _SMART}
_RECOIL = r"\b(?:rc|recoil(?: ?(?:comp|red)\w*)?)\W*(?:of )?([0-9]+)|\b([0-9]) (?:\w+ ){0,2}recoil"
_VENT = r"gas.?vent\W*(?:rating )?([1-4]|i{1,3})\b"
# Twilight's books give the number of dice alone, and a penetration for each range.
_DAMAGE = r"\b(?:(?:dam|dmg|damage)[:= ]*|(?=[0-9]d6))(-1|[0-9]+(?:d[0-9]+(?:[+-][0-9])?)?)"
_FIGURES = {"range ": r"\b(?:range|rng)\W*([0-9]+)", "": _DAMAGE, "pen ": r"\bpen(?:etration)?\W*([0-9]+|nil)"}
_FIGURES["recoil "] = r"\b(?:recoil(?:\W*ss)?|rcl|ss)\W*([0-9]+)"


def read_guns(reading: Reading, things: list[Thing]) -> set[Thing]:
    """Returns all that is for shooting or throwing, taken or not. The gun in hand is listed first."""
    field, found, carried = reading.fields["ranged"], set[Thing](), (it for it in things if not it.is_absent)
    links = [it.text for it in carried if re.search(f"{_NOT}smart" if it.is_implant else _GOGGLES, it.words)][:1]

    def add(thing: Thing, written: str, remark: str = "") -> None:
        listed = dict.fromkeys((*str(reading.values.get(field.key, "")).split("; "), str(field.checked(written))))
        reading.take(field.key, field.checked("; ".join(listed)), thing.texts() + links * ("link" in written), remark)

    for thing in sorted(things, key=lambda each: not each.is_in_use):
        said = (f"{key} {it[:99]}" for key, it in thing.fields.items() if it.lower() not in NO and not is_blank(it))
        name, words = name_in(thing.text, GUN_NAME_ENDS), _FITTED.sub("", ", ".join((thing.words, *said)))
        with suppress(Refusal):  # under `Ranged:` it may stand just as `/character create` takes it
            if key_of(thing.label) == field.key and not (links and "Smartgun" in name):
                add(thing, thing.words)
                found.add(thing)
                continue
        named = guns_in(words, field.spellings)
        if _may_be_a_gun(reading, thing, name) and (named or _RANGED.search(f"{thing.label} {words}")):
            found.add(thing)
            try:
                if not _FOR_A_GUN.search(name):
                    add(thing, *_gun(reading, thing, name, named, words, is_linked=bool(links)))
            except Refusal as refusal:
                reading.leave_out(thing.texts(), str(refusal), thing.words if thing.is_absent else name)
    return found


def _may_be_a_gun(reading: Reading, thing: Thing, name: str) -> bool:
    """Among the figures, `Shotgun 4` is a skill and `Shotgun Sally` is the title."""
    stock = stock_in(name, reading.fields["weapon"].spellings)
    if thing.section is Section.ARMOR or "(reach" in thing.text or (stock and stock.is_last and "hrow" not in name):
        return False
    is_a_name = squashed(name) in reading.fields["ranged"].spellings or (guns_in(name) and has_digit(name))
    is_loose_gun = is_a_name and not re.search(r"[ :(/][0-9]{1,2}\b", thing.words) and name not in reading.name
    return bool(thing.damage or (is_loose_gun if thing.section in FIGURES else not thing.is_implant))


def _gun(reading: Reading, thing: Thing, name: str, named: list[str], words: str, is_linked: bool) -> tuple[str, str]:
    """As it is written on a sheet, and a remark unless the sheet says just that."""
    field = reading.fields["ranged"]
    if thing.is_absent or _NO_RULES.search(name):
        raise Refusal("Not carried, it seems." if thing.is_absent else "Haymaker has no rules for it.")
    base = min(named, key="pistol".__eq__, default="")  # an M1911 pistol is a heavy one
    kinds = [each for each in named if field.stock[each].startswith(each)]  # a stated class outweighs the model's
    base = kinds[0] if kinds and not field.stock[base].startswith(kinds[0]) else base
    usual, remark = field.stock.get(base, ""), ""
    is_plain = squashed(name).replace("knives", "knife").removesuffix("s") == squashed(base)
    if reading.game.id == "shadowrun":
        figures = [base, *_differences(usual, words)] if base else []
        if "smartlink" in figures and not is_linked:
            figures.remove("smartlink")
            remark = f"{quote(name)} has no smartlink, as I find no such cyberware or goggles."
    else:
        given = {key: it[1] for key, rule in _FIGURES.items() if (it := re.search(rule, f"{words}, {usual}".lower()))}
        given[""] = re.sub(r"^[0-9]+$", r"\g<0>d6", re.sub("^-1", "1d6-1", given.get("", "")))
        figures = [key + value for key, value in given.items()] * (len(given) == len(_FIGURES) and all(given.values()))
    if not figures and "thrown" not in usual:
        raise Refusal(f"I do not know this gun. Write it like this: Ranged: {field.example}")
    is_short = figures[:1] == [base] and base not in kinds and not squashed(name).startswith(squashed(base))  # Predator
    written = f"{base if is_plain or is_short else fitted(name)} ({', '.join(figures)})" if figures else base
    taken = f"the stock {base}: " * bool(base and reading.game.id == "twilight") + str(field.checked(written))
    return written, f"{f'Took {quote(name)} as {taken}.' * (not is_plain)} {remark}".strip()


def _differences(usual: str, words: str) -> list[str]:
    figures = [trait for trait, pattern in _TRAITS.items() if re.search(pattern, words) and "STR" not in usual]
    if (code := CODE.search(words)) and (code["power"] or "STR" in usual):
        figures.append(code_of(code, usual + " stun" * ("damagetype stun" in words.lower())))
    if recoil := re.search(_RECOIL, words.lower()) or re.search(_VENT, words.lower()):
        figures.append(f"recoil {(points := ''.join(recoil.groups(''))).count('i') or points}")
    return figures
