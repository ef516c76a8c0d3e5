"""The number for each field, from the facts that bear its label. Where two readings are possible, the user is asked."""

import re
from collections.abc import Mapping
from itertools import chain

from msgspec import Struct

from rules.characters import Field
from rules.errors import Refusal, quote
from rules.sheets.facts import LONGEST_VALUE, Fact
from rules.sheets.gear_words import BRANCHES, names_a_thing, stock_in
from rules.sheets.labels import BASE, FINAL, GAP, PLAIN, RATED, SKILLS, has_digit, is_blank, key_of, label_of
from rules.sheets.layouts.scanning import PROSE, scan
from rules.sheets.meaning.figures import ELSEWHERE, THE_FIELD, Figure, Unclear, as_a_date, read_figure, read_initiative
from rules.sheets.reading import Reading
from rules.sheets.sections import ALIEN, Section, section_of
from rules.sheets.source import NOTHING, Text, unplaced

_BONUSES = ("mod", "mods", "modifier", "bonus", "racial", "race", "racialmod", "cyber", "cyberware", "bioware", "magic")
# With the level and the attribute filled in, it finds `13 (level 5)`, `13 (8 + 5)`, `13 (asset)` and `13 (with STR)`.
_ASSET = r"(?i)(?:level|lvl|skill|{1} ?\+)\W*{0}\b|\b{0} ?\+\D*{1}\b|^\d+\D*(?:asset|total|(?:with|w/|inc\w*|skill"
_ASSET += r"|level)\W+(?:str|ag)|(?:str|ag)\w* ?(?:\+|inc))\D*(?:{1}\D*)?$"
_PAIR, _PR = re.compile(r"(?i)[0-9]+\W*(?:/|pr[a-z ]*)\W*([0-9]+)"), re.compile("(?i)pr|^t")  # Karma 4/3 is no pair
_NARROWED, _USUAL = 0, 2  # the rank of a label with a word in brackets, and of a plain one
_RANKS = {Section.BASE: 1, Section.AUGMENTED: 3}
_MOST_TRIED = 20  # facts for one field


def _column(fact: Fact, keys: tuple[str, ...]) -> Text:
    texts = (fact.fields[key] for key in keys if key in fact.fields)
    return next((it for it in texts if has_digit(it) or not (is_blank(it) or key_of(it) in RATED)), NOTHING)


def value_of(fact: Fact) -> Text:
    """Of a fact with columns, the one in play."""
    text = fact.value or _column(fact, (*FINAL, *PLAIN, *BASE, "dice", "asset"))
    return text.cut(0, LONGEST_VALUE) if len(text) > LONGEST_VALUE else text


class NumberReader(Struct):
    reading: Reading
    footnotes: Mapping[str, str]
    branches: list[Fact] = []  # what stood in brackets with the skills

    def read(self, field: Field, facts: list[Fact]) -> None:
        reading, found, failed = self.reading, list[tuple[int, Figure, Fact]](), list[tuple[Fact, Refusal]]()
        for fact in facts[:_MOST_TRIED]:
            try:
                found += [(*each, fact)] if (each := self._candidate(field, fact)) else []
            except Refusal as refusal:
                failed.append((fact, refusal))
        found.sort(key=lambda each: (-each[0], -each[1].in_play * (each[0] == _NARROWED)))
        rank, best, first = found[0] if found else (-1, Figure(0, 0, []), Fact(NOTHING, NOTHING))
        rivals = [(it.in_play, fact) for at, it, fact in found if at == rank > _NARROWED and it.in_play != best.in_play]
        unclear = [(fact, why) for fact, why in failed if field.required or isinstance(why, Unclear)]
        if unclear and rank < _USUAL:
            reading.ask(field.key, unclear[0][0].line, str(unclear[0][1]).replace(THE_FIELD, field.label, 1))
        elif rivals:
            why = f"{field.label} is {rivals[0][0]} here, but line {first.line} gives {best.in_play}."
            reading.ask(field.key, rivals[0][1].line, why)
        elif found:
            agreeing = ((fact.label, *it.sources) for _, it, fact in found if it.in_play == best.in_play)
            remark = best.choice and f"Took {field.label} {best.in_play}, {best.choice}."
            reading.take(field.key, best.in_play, chain(*agreeing), remark)
            if (pair := field.paired and _PAIR.match(text := value_of(first))) and _PR.search(first.label + text):
                self.branches.append(Fact(unplaced("Professional Rating"), text.cut(*pair.span(1))))
        elif field.required:
            reading.gaps[field.key] = ""
        if field.key in reading.gaps:
            reading.explained += (text for fact in facts for text in (fact.label, value_of(fact)))
        for fact, failure in failed if field.key not in reading.gaps else ():
            if not found or (has_digit(value_of(fact)[:2]) and fact.key not in field.near):
                reading.leave_out([fact.label, value_of(fact)], str(failure).replace(THE_FIELD, field.label, 1))

    def _candidate(self, field: Field, fact: Fact) -> tuple[int, Figure] | None:
        (key, aside, section), text = label_of(fact.label), value_of(fact)
        aside, is_skill = "" if key_of(aside) in RATED else aside, key in SKILLS and not field.asset_of
        section = (None if has_digit(aside) else section_of(aside, marked=True)) or section or fact.section
        if section in ALIEN or ELSEWHERE.search(aside) or PROSE.search(aside):
            return None
        rank = _NARROWED if aside and not section_of(aside) else _RANKS.get(section, _USUAL)
        names = fact.label.cut(at := fact.label.find(aside), at + len(aside)).cut_at("/") if is_skill and aside else []
        self.branches += (each for name in names if has_digit(name) or is_blank(text) for each in scan(name))
        is_near = key in field.near and Section.POOLS not in (section, fact.section)  # `Karma: 4` is Karma to spend
        if is_blank(text) or (is_near and text == "0"):
            self.reading.cite(field.key, [] if names or fact.fields else fact.texts)
            return None
        if is_near:
            raise Refusal(f"Not taken for {field.label}, which is empty.")
        if why := fact.doubt or as_a_date(field.label, text) or f"{field.label} has to be filled in." * (text == GAP):
            raise Unclear(why)
        if text[0] == "+" and (field.required or field.has_formula or field.dice_after):
            raise Refusal(f"That is a bonus, and {field.label} has to be the whole figure.")
        figure = self._dice(field, fact, rank) if field.dice_after else None
        if field.dice_after and not figure and "dice" not in key:
            return None
        if not (figure := figure or read_figure(text, self.footnotes, is_skill=is_skill)):
            low, high = field.limits or (0, 0)
            raise Refusal(f"{field.label} has to be a whole number from {low} to {high}, not {quote(text)}.")
        if any(section_of(it, marked=True) is Section.OTHERS or "'s" in it for it in figure.branches if key in SKILLS):
            return None
        if key == "reach" and any(map(names_a_thing, figure.branches)):
            raise Refusal("That is a weapon's reach, and not the fighter's.")
        for word in ("conc", "spec") if is_skill else ():  # in columns of their own
            name, rating, *_ = (*(it for at, it in fact.fields.items() if at.startswith(word)), NOTHING, NOTHING)
            self.branches += [Fact(name, rating)] if rating else scan(name)
        self.branches += (each for words in figure.branches if is_skill for each in scan(words))
        if is_skill and figure.sources[1:] and not names:  # `4/6 (Clubs)`, or `4 (6 with katana)`
            said = (stock_in(it, BRANCHES) for it in (*figure.branches, *figure.sources) if not has_digit(it[-2:]))
            names = [unplaced(it.name, fact.line) for it in said if it]
        if names:  # `Unarmed (Karate) 4 (6)`, or `Armed/Edged Weapons/Katana 3/5/7`
            ratings = (part.cut(strip=" /()[]\t") for part in reversed(figure.sources))
            self.branches += (Fact(*it) for it in zip(names[::-1], ratings, strict=False) if not has_digit(it[0]))
            rank = _USUAL if len(figure.sources) > len(names) or has_digit(aside) else rank
            figure = Figure(figure.first, figure.first, figure.sources[:1], f"given for {aside}" * (rank < _USUAL))
        self._level(field, fact, section, figure) if field.asset_of else _settle(field, fact, figure)
        is_none = not figure.in_play and not field.required and field.limits and field.limits[0]  # as programs write it
        return None if is_none or field.checked(figure.in_play) is None else (rank, figure)

    def _level(self, field: Field, fact: Fact, section: Section, figure: Figure) -> None:
        """A Twilight skill, which may come with its asset, or as that alone."""
        linked = self.reading.fields[field.asset_of or field.key]
        attribute, label = self.reading.values.get(linked.key), linked.label
        level, asset = figure.first, (figure.slashed or [figure.in_play])[-1]
        if (plain := _column(fact, (*PLAIN, *BASE))).isdecimal():
            level, figure.sources = int(plain[:9]), [plain]
        figure.in_play = min(level, asset)
        says_so = isinstance(attribute, int) and re.search(_ASSET.format(level - attribute, attribute), value_of(fact))
        if level == asset and (says_so or section is Section.ASSETS or value_of(fact) is fact.fields.get("asset")):
            if not isinstance(attribute, int) or level < attribute:
                raise Unclear(f"Is {field.label} {level} the level, or the asset with {label} in it? Give the level.")
            figure.in_play, figure.choice = level - attribute, f"as the asset {level} less {label} {attribute}"
        elif level != asset and isinstance(attribute, int) and abs(asset - level) != attribute:
            why = f"level {level} with {label} {attribute} makes {level + attribute}"
            if not figure.slashed or asset < level:
                raise Unclear(f"{field.label} is {quote(value_of(fact))}, but {why}. Give the level.")
            figure.choice = f"though the asset is {asset}: {why}"

    def _dice(self, field: Field, fact: Fact, rank: int) -> Figure | None:
        """Of `9 + 3D6`, which also gives the Reaction."""
        reading, text, count = self.reading, value_of(fact), fact.fields.get("dice", NOTHING)
        sources = [text] if count is text else [text, count]
        written = " ".join(sources).strip()[:LONGEST_VALUE] + "d6" * count.isdigit()
        if not (found := read_initiative(written, self.footnotes)):
            return None
        (figure, dice, passed_some), base = found, reading.fields[field.dice_after or field.key]
        stated = reading.values.get(base.key)
        if figure and rank >= _USUAL and stated != figure:
            settles = f"or {figure}." in reading.gaps.get(base.key, f"or {figure}.")  # as of `Reaction 5/9`
            if passed_some or (stated is None and settles):
                reading.gaps.pop(base.key, None)
                reading.take(base.key, base.checked(figure), [fact.label, text])
            elif stated is not None and str(figure) not in " ".join(reading.sources[base.key]).split():
                reading.ask(base.key, fact.line, f"{base.label} is {stated}, but the initiative starts from {figure}.")
        return Figure(dice, dice, sources, f"from {quote(text)}" if passed_some else "")


def _settle(field: Field, fact: Fact, figure: Figure) -> None:
    """Adds the columns of bonuses to a base, and asks about a second figure that is not plainly the one in play."""
    bonuses = (text for key in _BONUSES if (text := fact.fields.get(key, NOTHING)).lstrip("+-").strip("0").isdecimal())
    for text in bonuses if not _column(fact, FINAL) and not field.dice_after else ():
        if not _column(fact, BASE):
            raise Unclear(f"{field.label} could be {figure.in_play}, or that with {quote(text.shown)}.")
        if not _column(fact, PLAIN):
            figure.in_play, figure.choice = figure.in_play + int(text.lstrip("+")[:9]), "as its base and bonuses"
            figure.sources.append(text)
    if field.paired and figure.slashed:
        figure.in_play = figure.slashed[0] if fact.label.lower().endswith("/pool") else figure.in_play
        figure.choice = "" if "/" in fact.label or field.key == "threat" else f"the first of {quote(fact.value)}"
        return
    is_odd = figure.in_play < figure.first or (field.required and figure.in_play > 2 * figure.first + 4)
    if (is_odd and not figure.choice.startswith("as ")) or set(figure.slashed) - {figure.first}:
        numbers = dict.fromkeys((figure.first, *figure.slashed, figure.in_play))
        raise Unclear(f"{field.label} could be {' or '.join(map(str, numbers))}. Give one number.")
