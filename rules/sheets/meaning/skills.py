"""What changes a Shadowrun skill: a martial art, a concentration or specialization, and Improved Ability."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rules.errors import Refusal, quote
from rules.sheets.facts import LONGEST_VALUE, Fact
from rules.sheets.gear_words import BRANCHES, guns_in, stock_in
from rules.sheets.labels import FINAL, SKILLS, has_digit, is_blank, label_of, squashed
from rules.sheets.layouts.scanning import scan
from rules.sheets.meaning.figures import ELSEWHERE, read_figure
from rules.sheets.meaning.numbers import value_of
from rules.sheets.meaning.things import Thing
from rules.sheets.reading import Reading
from rules.sheets.sections import words_of
from rules.sheets.source import Text
from rules.terms import SheetKey

# For each skill and the field with its weapon: how its branches' names begin, from the widest to the narrowest, and
# the stock weapons that each covers. The weapon's own name is narrower than all.
_BRANCHES: dict[tuple[SheetKey, SheetKey], dict[tuple[str, ...], tuple[str, ...]]] = {
    ("armed", "weapon"): {
        ("edged", "blade"): ("knife", "survival knife", "sword", "katana", "combat axe"),
        ("polearm", "staves", "staffs"): ("pole arm", "staff", "combat axe"),
        ("clubs", "blunt"): ("club", "sap", "stun baton"),
        ("whip",): ("monofilament whip",),
        ("sword",): ("sword", "katana"),
        ("knife", "knives"): ("knife", "survival knife"),
        ("axe",): ("combat axe",),
    },
    ("firearms", "ranged"): {
        ("pistol", "handgun"): ("hold-out pistol", "light pistol", "heavy pistol"),
        ("rifle",): ("assault rifle", "sporting rifle", "sniper rifle"),
        ("smg", "submachine"): ("SMG",),
    },
}
DICE = re.compile(r"(?i)\+ ?([0-9])|(?<![.0-9])([0-9])\b(?!\.[0-9]| ?(?:pp|p(?:oin)?ts?))")
_SAYS_STYLE = ("martial", "art", "arts", "style", "concentration", "specialization")


def _rated(facts: Iterable[Fact]) -> Iterator[tuple[str, int, list[Text]]]:
    """Each name, with its rating or 0, and their sources."""
    for fact in facts:
        with suppress(Refusal):
            if not fact.label or not value_of(fact):
                yield fact.exact or (fact.label or fact.value)[:LONGEST_VALUE], 0, fact.texts
            elif value_of(fact)[0] != "+" and (figure := read_figure(value_of(fact), {}, is_skill=True)):
                name, sources = fact.label[:LONGEST_VALUE], [fact.label, *figure.sources]
                wide, _, narrow = name.replace("(", "/").rstrip(")").partition("/")
                rated = [(name, figure.in_play)]
                if stock_in(narrow) and "arm" not in wide.lower():  # `Edged Weapons/Katana 5/7`
                    rated = [(narrow, [figure.in_play, *figure.slashed][-1]), (wide, figure.first)][: len(sources) - 1]
                yield from ((*each, sources) for each in rated if each[1] <= 20 and not ELSEWHERE.search(name))
                yield from _rated(it for words in figure.branches if stock_in(name, BRANCHES) for it in scan(words))


def read_branches(reading: Reading, facts: list[Fact]) -> None:
    """The narrowest branch that covers the wielded weapon is the skill."""
    for (key, gear), branches in _BRANCHES.items():
        label, spellings = reading.fields[key].label, reading.fields[gear].spellings
        wielded, covering = str(reading.values.get(gear, "")).partition(" (")[0], []
        stock = found.name if (found := stock_in(wielded, spellings)) else wielded
        wielded, stock = _first_gun(reading) if gear == "ranged" else (wielded, stock)
        skills = (it for it in facts if it.label and " ".join(it.texts) not in reading.sources.get(gear, ()))  # AS-7
        for name, rating, sources in _rated(() if key in reading.gaps else skills):
            own = named.name if (named := stock_in(name, spellings)) and named.is_all else name.lower()
            widths = [(at, branches[it]) for at, it in enumerate(branches) if squashed(name).startswith(it)]
            is_its_own = own == stock.lower() or {*guns_in(name, spellings)[:1]} & {stock, *guns_in(wielded, spellings)}
            width, covers = (len(branches), (stock,)) if is_its_own else next(iter(widths), (0, ()))
            if rating and stock in covers:
                covering.append((width, rating, name, sources))
            elif rating and covers:
                reading.leave_out(sources, f"It is {label} only with such a weapon.")
        if covering:
            (_, rating, name, sources), general = max(covering), reading.values.get(key)
            reading.explained += (text for *_, texts in covering for text in texts)
            instead = f", and not the general {general}" if general not in (None, rating) else ""
            remark = f"Took {label} {rating} from {name}, which covers the {wielded}{instead}."
            reading.take(key, rating, sources, remark)


def _first_gun(reading: Reading) -> tuple[str, str]:
    """Its name, and its first figure: the class in Shadowrun, the range in Twilight."""
    listed = (each.partition(" (") for each in str(reading.values.get("ranged", "")).split("; ") if each)
    guns = ((name, own or reading.fields["ranged"].stock[name]) for name, _, own in listed)
    return next(((name, it.partition(",")[0]) for name, it in guns if not re.search("throw|shuriken", it)), ("", ""))


def cascade_for_the_gun(reading: Reading, facts: list[Fact]) -> list[Fact]:
    """Of Small Arms (Pistol) and Small Arms (Rifle), the one for the first gun. A pistol's range is below 20 m."""
    gun, first = _first_gun(reading)
    cascade = "pistol" if re.fullmatch("range 1?[0-9]", first) else "rifle"
    fitting = [it for it in facts if gun and cascade in it.label.lower() and has_digit(value_of(it))]
    for fact in (it for it in facts if fitting and it not in fitting):
        reading.leave_out(fact.texts, f"A sheet has one Small Arms, and I took that for the first gun, the {gun}.")
    return fitting or facts


def read_style(reading: Reading, stated: list[Fact], others: list[Fact]) -> None:
    """The best of those that the sheet names."""
    field, rated_by, found, listed = reading.fields["style"], reading.fields["style-rating"], [], []
    for fact in stated:
        reading.cite(field.key, fact.texts if is_blank(fact.value) else [fact.label])
        aside = fact.label.cut(at := fact.label.find(words := label_of(fact.label).aside), at + len(words))
        whole = Fact(aside, fact.value) if aside else Fact(fact.value, aside, fields=fact.fields, exact=fact.exact)
        listed += [whole] if aside or fact.exact or fact.fields else scan(fact.value)
    for fact in (*listed, *(it for it in others if it.label or stock_in(it.value, field.spellings))):
        for name, rating, sources in _rated([fact]):
            stock = stock_in(" ".join(word for word in words_of(name) if word not in _SAYS_STYLE), field.spellings)
            try:
                if style := str(field.checked(stock.name if stock and stock.is_all and "(" not in name else name)):
                    found.append((style, rating, sources))
            except Refusal:
                if (fact in listed and not is_blank(name)) or name.lower() in field.near:
                    reading.leave_out(sources, f"No stock style. Write your own like this: {field.example}")
    for style, rating, sources in sorted(found, key=lambda each: -each[1]):
        if reading.values.get(field.key, style) != style:
            reading.leave_out(sources, f"A sheet has one style, and I took {reading.values[field.key]}, the better.")
            continue
        reading.take(field.key, style, sources)
        if rating and rated_by.key not in reading.values:
            reading.take(rated_by.key, rating, sources)
    if not found and reading.values.pop(rated_by.key, None) is not None:
        reading.leave_out(reading.sources.pop(rated_by.key), "A style rating needs a style.")


def read_improvements(reading: Reading, things: list[Thing]) -> None:
    """An adept's Improved Ability adds dice to a skill, up to its rating, and so to the style that comes under it."""
    for thing in things:
        is_one = "improved" in (thing.label + thing.text).lower() or (thing.is_implant and thing.get("skill"))
        if not is_one or thing.is_absent:
            continue
        words, sources = f"{thing.get('skill')} {thing.words}", thing.texts("skill", "level", "rating")
        for key, rating in [each for each in reading.values.items() if squashed(each[0]) in SKILLS]:
            own = [it for it in reading.sources[key][:6] if it not in sources]
            names = [{key.replace("style-rating", "unarmed")}, *({*words_of(it)} for it in own if it[0].isalpha())]
            part = next((it for it in words.split(",") if any(name <= {*words_of(it)} for name in names)), "")
            dice = DICE.findall(thing.get("level", "rating", "dice") or part) or DICE.findall(words)
            if part and dice and isinstance(rating, int):
                total = min(20, rating + min(int("".join(max(dice))), rating) * (not any(map(_is_a_total, own))))
                remark = f"Took {reading.fields[key].label} {total}, with the dice of {quote(thing.words)} in it."
                reading.take(key, total, sources, remark)


def _is_a_total(figure: Text) -> bool:
    """As the 7 of `5 (7)`, `7 (5 + 2)` and `7 (with Improved Ability)`, or one in a column of totals."""
    after = figure.cell.text[figure.start + len(figure) :][:40].lower().partition(")")[0]
    says_so = after.startswith(" (") and ("+" in after or "improved" in after or "incl" in after)
    return figure[0] in "([-→" or (figure.isdigit() and (says_so or squashed(figure.cell.caption) in FINAL))
