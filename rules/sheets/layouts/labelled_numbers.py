"""The labels and numbers in one piece of a line, such as `STR 8 AGL 7` or `+1 Reach`."""

import re
from collections.abc import Iterator

from rules.sheets.markup import MARKS
from rules.sheets.pieces import BRACKETS, Piece
from rules.sheets.vocabulary import KNOWN, Item, is_known, key_of

# A value takes in everything that could change its meaning, so that it is understood whole or not at all.
_VALUE = re.compile(
    rf"(?:\(0+\)|[0-9])(?:\([0_]*\)|[0-9 \t/+=.,?%½→>–{MARKS}-]|(?<=[0-9 +)])[dD](?=[0-9])|(?<=[0-9) ])[x×](?= ?[0-9])"
    rf"|(?<= )(?:or|to)(?= ?[0-9])|(?<=[0-9])[^\W\d_]++(?![ :=]?[0-9]))*+"
)
_LONG_ROW = 8  # numbers; without a known label, so many are passed over in one piece
_SIGN = re.compile(r"\+$|[:= \t][-–]$")


def numbers_in(line: int, piece: Piece) -> Iterator[Item]:
    text = piece.text
    spans = [found.span() for found in _VALUE.finditer(piece.masked)]
    if not spans:
        yield from _without_a_number(line, text)
        return
    gaps = [text[start:end] for (_, start), (end, _) in zip([(0, 0), *spans], [*spans, (len(text), 0)], strict=True)]
    if len(spans) > _LONG_ROW and not any(is_known(gap.strip(" \t:=+-")) for gap in set(gaps)):
        yield Item(line, "", text, loose=True)
        return
    values = [text[start:end].strip(" \t,.-–/>=") for start, end in spans]
    if not gaps[0].strip(" +") and is_known(gaps[-1]):  # `+1 Reach`
        sign = gaps[0].strip()
        yield from (Item(line, label.strip(), sign + value) for label, value in zip(gaps[1:], values, strict=True))
    else:
        if any(map(str.isalpha, gaps[-1])):
            values[-1] = text[spans[-1][0] :].rstrip(" .")
        for gap, value in zip(gaps, values, strict=False):
            yield from _before_a_number(line, gap, value)


def one_figure_each(item: Item) -> list[Item]:
    """`Ballistic/Impact 5/3` is two items, and `Armor (B/I) 5/3` is one."""
    labels, values = BRACKETS.sub("", item.label).split("/"), item.value.split("/", len(item.label))
    if len(labels) < 2 or len(labels) != len(values) or key_of(item.label) in KNOWN or not any(map(is_known, labels)):
        return [item]
    return [item._replace(label=a.strip(), value=b.strip()) for a, b in zip(labels, values, strict=True)]


def _before_a_number(line: int, gap: str, value: str) -> Iterator[Item]:
    """What stands before a number ends with its label, and may begin with a title or a unit."""
    if _SIGN.search(gap[-2:]) and "/" not in value:
        value = ("+" if gap[-1] == "+" else "-") + value
    label = gap.strip(" \t:=+-–—.'\"")
    before, colon, after = label.rpartition(":" if ":" in label else "=")
    if colon and is_known(before) and not is_known(after):  # `STR: about 7`
        label, value = before.strip(), f"{after.strip()} {value}"
    elif not is_known(label):
        *others, last = re.split(r"\s{2,}|\t", after.strip())
        if is_known(last):
            yield from _without_a_number(line, " ".join((before, *others)).strip())
            label = last
    item = Item(line, label, value)
    yield from one_figure_each(item) if "/" in label else [item]


def _without_a_number(line: int, text: str) -> Iterator[Item]:
    label, *value = re.split("[:=]", text, maxsplit=1)
    if value or ("(" in text and is_known(text)):
        yield Item(line, label.strip(), "".join(value).strip())
    elif any(map(str.isalpha, text)):
        yield Item(line, "", text.strip(" ."), loose=True)
