"""A sheet in free text, or several, one below the other."""

import re

from rules.errors import Refusal
from rules.sheets.markup import is_rule, unmarked
from rules.sheets.scanning import scan
from rules.sheets.vocabulary import NAMES, REQUIRED, Item, Record, is_known, key_of, split_label

LONGEST_LINE = 2000
_NOT_A_NAME = re.compile(r"sheet|twilight:? ?2000|\bt2k\b|shadowrun|^(attributes|skills|stats|statistics)$", re.I)
_CELL = re.compile(r"[^\s,;|(]+(?: ?\([^()]{0,20}\))?(?: ?[/+] ?[^\s,;|]+)?")
_ENOUGH_FOR_A_SHEET = 3

Line = tuple[int, str]


def read_text(lines: list[str]) -> list[Record]:
    rows = [(number, line) for number, line in enumerate(lines, 1) if not is_rule(unmarked(line[:LONGEST_LINE]))]
    records = [Record(1)]
    titles: list[Line] = []  # lines since the last known label, one of which may name the next fighter
    seen: set[str] = set()
    index = 0
    while index < len(rows):
        number, line = rows[index]
        pair = rows[index : index + 2]
        under = _row_under_letters(*pair) or _value_under_label(*pair) if len(pair) == 2 else None
        items = under or (scan(number, line) if len(line) <= LONGEST_LINE else [Item(number, "", line)])
        index += 2 if under else 1
        if under and index < len(rows) and _is_row_of_numbers(rows[index][1]):
            raise Refusal(f"Line {number}: a table of several fighters needs a column headed Name.")
        keys = {split_label(item.label)[0] for item in items if not item.loose}
        if len(keys & REQUIRED) >= _ENOUGH_FOR_A_SHEET - 1 and (title := _take_title(items)):
            titles.append((number, title))
            keys.add(key_of(items[0].label))
        if not any(is_known(item.label) and not item.loose for item in items):
            titles.append((number, unmarked(line[:LONGEST_LINE])))
            records[-1].items += items
            continue
        if _begins_another(seen, keys, titles):
            records.append(Record(number))
            seen = set()
        if not seen & REQUIRED and not records[-1].title and (name := _name_among(titles)):
            records[-1].line, records[-1].title = name
            for record in records[-2:]:
                record.items = [item for item in record.items if item.line != name[0]]
        records[-1].items += items
        seen |= keys
        titles = []
    return records


def _begins_another(seen: set[str], keys: set[str], titles: list[Line]) -> bool:
    if len(seen & REQUIRED) < _ENOUGH_FOR_A_SHEET:
        return False
    return bool(seen & NAMES and keys & NAMES) or bool(keys & seen & REQUIRED and _name_among(titles))


def _name_among(titles: list[Line]) -> Line | None:
    stripped = ((number, text.strip(" \t,;|=-:")) for number, text in titles)
    return next(((n, text) for n, text in stripped if text and ":" not in text and not _NOT_A_NAME.search(text)), None)


def _take_title(items: list[Item]) -> str | None:
    """A name that leads its own line of attributes: `Thug: B5 Q3 S7`, or `Thug B5 Q3 S7`."""
    first = items[0]
    if not first.label and re.sub(r"[\s:]", "", first.value).lower() not in ("attributes", "stats"):
        return items.pop(0).value
    title, _, label = first.label.rpartition(" ")
    if title and not is_known(first.label) and key_of(label) in REQUIRED:
        items[0] = first._replace(label=label)
        return title
    return None


def _is_row_of_numbers(line: str) -> bool:
    return re.match(r"\W*(?:[0-9]+\W+){2}[0-9]", line[:LONGEST_LINE]) is not None


def _value_under_label(above: Line, below: Line) -> list[Item] | None:
    """As a form looks once it is copied as text."""
    label, value = (unmarked(line[:LONGEST_LINE]) for _, line in (above, below))
    if not is_known(label) or re.search("[:=]", value) or re.search("[0-9]", label):
        return None
    is_name = key_of(label) in NAMES and label.endswith(":") and not re.search("[0-9]", value)
    return [Item(below[0], label.rstrip(":="), value)] if is_name or re.fullmatch(r"[0-9][0-9 ()/]*", value) else None


def _row_under_letters(above: Line, below: Line) -> list[Item] | None:
    if max(len(above[1]), len(below[1])) > LONGEST_LINE or re.search("[0-9:=]", above[1]):
        return None
    header, row = unmarked(above[1]), unmarked(below[1])
    labels = [cell.strip() for cell in re.split(r"[,;|\t]" if re.search(r"[,;|\t]", header) else r"\s", header)]
    labels = list(filter(None, labels))
    if sum(key_of(label) in REQUIRED for label in labels) < _ENOUGH_FOR_A_SHEET or not re.match(r"\W*[0-9]", row):
        return None
    values = _CELL.findall(row)
    if len(values) != len(labels):
        raise Refusal(f"Line {below[0]} has {len(values)} values under the {len(labels)} labels of line {above[0]}.")
    return [Item(below[0], label, value) for label, value in zip(labels, values, strict=True)]
