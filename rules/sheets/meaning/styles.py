"""A fighter's martial art: the best of those that the sheet names."""

import re
from contextlib import suppress
from typing import NamedTuple

from rules.characters import Field
from rules.errors import Refusal
from rules.gear import split_list
from rules.sheets.gear_words import stock_in
from rules.sheets.meaning.figures import split_rating
from rules.sheets.reading import Reading
from rules.sheets.vocabulary import LONGEST_VALUE, Item, is_blank, split_label

_OWN_DICE = re.compile(r"\((?:strike|kick|throw|sweep|hold)", re.IGNORECASE)
_SAYS_STYLE = re.compile(r"martial arts?|style", re.IGNORECASE)


class _Style(NamedTuple):
    line: int
    name: str
    rating: int | None


def read_style(reading: Reading, field: Field, stated: list[Item], others: list[Item]) -> set[Item]:
    """`others` may be styles or anything else. Returns those that are styles."""
    found: list[_Style] = []
    for item in stated:
        listed = f"{split_label(item.label)[1]} {item.value}"[: LONGEST_VALUE * 2]
        for text in [item.value[:LONGEST_VALUE]] if item.exact else split_list(listed):
            if style := _style(field, item.line, text):
                found.append(style)
            elif not is_blank(text):
                reading.leave_out(
                    item.line,
                    item.text if text.isdigit() else text,
                    f"No stock style. Write your own like this: {field.example}",
                )
    among_others = {
        item: style
        for item in others
        if len(text := item.text) <= LONGEST_VALUE and (_OWN_DICE.search(text) or stock_in(text, field.spellings))
        if (style := _style(field, item.line, text)) and (style.rating or not item.label)
    }
    _keep_the_best(reading, field, [style for style in (*found, *among_others.values()) if style.name])
    return set(among_others)


def _style(field: Field, line: int, text: str) -> _Style | None:
    name, rating = split_rating(text.strip())
    with suppress(Refusal):
        return _Style(line, str(field.checked(name)), rating)
    stock = stock_in(_SAYS_STYLE.sub("", name), field.spellings)
    return _Style(line, stock.name, rating) if stock and stock.is_all else None


def _keep_the_best(reading: Reading, field: Field, found: list[_Style]) -> None:
    rating_field = reading.field_of(field.rated_by or "")
    best = max(found, key=lambda each: each.rating or 0, default=None)
    if best is None:
        if (rating := reading.values.pop(rating_field.key, None)) is not None:
            reading.leave_out(reading.line, f"{rating_field.label} {rating}", "A style rating needs a style.")
        return
    reading.values[field.key] = best.name
    try:
        if best.rating is not None:
            reading.values.setdefault(rating_field.key, rating_field.checked(best.rating))
    except Refusal as refusal:
        reading.leave_out(best.line, f"{best.name} {best.rating}", str(refusal))
    for other in found:
        if other.name != best.name:
            reading.leave_out(
                other.line,
                f"{other.name} {other.rating or ''}".strip(),
                f"A sheet has one style, and I took {best.name}, the better.",
            )
