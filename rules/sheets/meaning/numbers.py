"""Choosing the number for each field, among the items that bear its label."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from rules.characters import Field
from rules.errors import Refusal, quote
from rules.gear import split_list
from rules.sheets.gear_words import names_a_weapon
from rules.sheets.meaning.figures import ELSEWHERE, Figure, plain_figure, read_figure, read_initiative, split_rating
from rules.sheets.reading import Reading
from rules.sheets.sections import Section, section_of
from rules.sheets.vocabulary import LABELS, LONGEST_VALUE, Item, is_blank, key_of, split_label

_RANKS = {Section.UNSURE: 0, Section.BASE: 1, Section.AUGMENTED: 3}
_USUAL_RANK = 2
_MOST_TRIED = 20  # items for one field


class _Found(NamedTuple):
    item: Item
    number: int
    rank: tuple[int, bool]
    choice: str = ""
    branches: tuple[str, ...] = ()


def read_numbers(
    reading: Reading, stated: Mapping[str, list[Item]], others: list[Item], footnotes: Mapping[str, str]
) -> list[Item]:
    """Returns what stood in brackets after the skills, which may name a style."""
    labels = LABELS[reading.game.id]
    reader = _Reader(reading, footnotes)
    # `STR high` is a bad value, not a missing one.
    loose = ((item.line, *item.value.partition(" ")) for item in others if item.loose)
    worded = [Item(line, label, value) for line, label, _, value in loose if value and len(label) > 1]
    branches: list[Item] = []
    for field in reading.game.sheets.fields:
        if not field.limits:
            continue
        items = stated[field.key]
        if field.key == "implants":  # a concentration of Unarmed Combat
            items = items + [branch for branch in branches if labels.get(key_of(branch.label)) is field]
        if field.required and not items:
            items = [item for item in worded if labels.get(key_of(item.label)) is field][:1]
        branches += reader.read(field, items)
    return [each for each in branches if key_of(each.label) not in labels]


def _may_have_branches(field: Field) -> bool:
    """As a Shadowrun skill may."""
    return not (field.required or field.has_formula or field.paired or field.dice_after or field.asset_of)


def _branches(item: Item, texts: Iterable[str]) -> Iterator[Item]:
    """`Karate 6, Kicks 8`."""
    for name, rating in (split_rating(each) for text in texts for each in split_list(text)):
        yield Item(item.line, "", name) if rating is None else Item(item.line, name, str(rating))


class _Reader:
    def __init__(self, reading: Reading, footnotes: Mapping[str, str]) -> None:
        self._reading = reading
        self._footnotes = footnotes

    def read(self, field: Field, items: list[Item]) -> list[Item]:
        """Returns the branches of a skill."""
        reading = self._reading
        found: list[_Found] = []
        unclear: list[tuple[Item, str]] = []
        reading.pass_over(items[_MOST_TRIED:])
        for item in items[:_MOST_TRIED]:
            try:
                found += self._candidates(field, item)
            except Refusal as refusal:
                unclear.append((item, str(refusal)))
        best = max(found, key=lambda each: each.rank, default=None)
        if field.required and (best is None or (unclear and best.item.section is Section.UNSURE)):
            reading.gaps[field.key] = f"Line {unclear[0][0].line}: {unclear[0][1]}" if unclear else ""
            return []
        for item, why in unclear:
            reading.leave_out(item.line, item.text, why)
        if best:
            self._keep(field, best, [each for each in found if each.number != best.number])
        if not _may_have_branches(field):
            return []
        unrated = [(item, [split_label(item.label)[1]]) for item in items[:_MOST_TRIED] if is_blank(item.value)]
        return [each for pair in (*((f.item, f.branches) for f in found), *unrated) for each in _branches(*pair)]

    def _keep(self, field: Field, best: _Found, others: list[_Found]) -> None:
        reading = self._reading
        for other in others:
            why = f"{field.label} is {other.number} here, but line {best.item.line} gives {best.number}."
            if other.rank == best.rank and field.required:
                reading.gaps[field.key] = f"Line {other.item.line}: {why}"
                return
            if other.rank[0] == best.rank[0]:
                reading.leave_out(other.item.line, other.item.text, why)
            else:
                reading.pass_over([other.item])
        reading.values[field.key] = best.number
        if best.choice:
            reading.remark(f"Took {field.label} {best.number}, {best.choice}.")

    def _candidates(self, field: Field, item: Item) -> list[_Found]:
        aside = split_label(item.label)[1]
        if ELSEWHERE.search(aside):
            self._reading.pass_over([item])
            return []
        if is_blank(item.value):
            return []
        if item.doubt:
            raise Refusal(item.doubt)
        text = plain_figure(item.value) if len(item.value) <= LONGEST_VALUE else ""
        rank = self._rank(item, aside)
        if field.dice_after and (dice := self._dice(field, item, text, rank)) is not None:
            return dice
        if (figure := read_figure(text, self._footnotes)) is None:
            low, high = field.limits or (0, 0)
            raise Refusal(f"{field.label} has to be a whole number from {low} to {high}, not {quote(item.value[:99])}.")
        if text[0] == "+" and (field.required or field.has_formula):
            raise Refusal(f"That is a bonus, and {field.label} has to be the whole figure.")
        if field.key == "reach" and figure.has_words and names_a_weapon(text.partition(" ")[2]):
            raise Refusal("That is a weapon's reach, and not the fighter's.")
        number = self._level(field, item, aside, figure) if field.asset_of else self._in_play(field, item, figure)
        branches = tuple(figure.branches)
        if rank == _RANKS[Section.UNSURE] and aside and _may_have_branches(field):  # `Unarmed (Karate) 4 (6)`
            branches += (f"{aside} {figure.bracketed or figure.slashed or ''}",)
            number = figure.first
        if not number and not field.required and field.limits and field.limits[0]:
            return []  # programs write a zero for none
        return [_Found(item, int(field.checked(number)), (rank, not figure.has_words), figure.choice, branches)]

    def _rank(self, item: Item, aside: str) -> int:
        if not aside or key_of(aside) in LABELS[self._reading.game.id]:
            return _RANKS.get(item.section, _USUAL_RANK)
        return _RANKS.get(section_of(aside) or Section.UNSURE, _USUAL_RANK)

    def _in_play(self, field: Field, item: Item, figure: Figure) -> int:
        is_a_pair = field.paired and not item.label.lower().endswith("/pool")  # in Karma/Pool, the pool is second
        if is_a_pair and figure.slashed is not None and not re.search("pr|threat", item.label.lower()):
            figure.choice = f"the first of {quote(item.value)}"
        is_a_branch = _may_have_branches(field) and split_label(item.label)[1]
        if figure.slashed not in (None, figure.first) and not is_a_pair and not is_a_branch:
            raise Refusal(f"{field.label} is {quote(item.value)}. Give one number, or the one in play in brackets.")
        return figure.in_play

    def _level(self, field: Field, item: Item, aside: str, figure: Figure) -> int:
        """A Twilight skill, which may come with its asset, or as that alone."""
        attribute = self._reading.values.get(field.asset_of or "")
        level, asset = figure.first, figure.slashed if figure.bracketed is None else figure.bracketed
        if not isinstance(attribute, int):
            return level
        label = self._reading.field_of(field.asset_of or "").label
        figure.choice = figure.choice if asset is None else ""
        if asset is None and (item.assets or item.section is Section.ASSETS or "asset" in aside.lower()):
            if level < attribute:
                raise Refusal(f"Is {field.label} {level} the level or the asset? Write both, as level/asset.")
            figure.choice = f"as the asset {level} less {label} {attribute}"
            return level - attribute
        if asset is not None and level == asset + attribute:
            figure.choice = f"as {level} is the asset"
            return asset
        if asset is not None and asset != level + attribute:
            why = f"level {level} with {label} {attribute} makes {level + attribute}"
            if figure.slashed is None or asset <= level:
                raise Refusal(
                    f"{field.label} is {quote(item.value)}, but {why}. Write level/asset, or the level alone."
                )
            figure.choice = f"though the asset is {asset}: {why}"
        return level

    def _dice(self, field: Field, item: Item, text: str, rank: int) -> list[_Found] | None:
        """None for a plain count of dice."""
        initiative = read_initiative(text, self._footnotes)
        if initiative is None:
            if "dice" in key_of(item.label):
                return None
            if not re.match("[0-9]", text):
                raise Refusal("Write it as 9 + 3D6.")
            self._reading.pass_over([item])
            return []
        figure, dice, passed_some = initiative
        base = self._reading.field_of(field.dice_after or "")
        stated = self._reading.values.get(base.key)
        count = int(field.checked(dice))
        if figure and rank >= _USUAL_RANK and stated != figure:
            if stated is None or passed_some:
                self._reading.values[base.key] = base.checked(figure)
            else:
                self._reading.remark(f"Took {base.label} {stated}, though the initiative starts from {figure}.")
        return [_Found(item, count, (rank, True), f"from {quote(item.value)}" if passed_some else "")]
