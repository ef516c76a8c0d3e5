"""Sheets in JSON: one object, or a list of them, flat or with attributes and skills in groups."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.errors import Refusal
from rules.sheets.vocabulary import TEXTS, Item, Record, is_known, key_of

_STRING_OR_NEWLINE = re.compile(r'"(?:[^"\\]|\\.)*+"(\s*+:)?|\n')
_LEVELS = ("level", "rating", "value", "rank")
_GROUPS = re.compile(r"sheet|values|data|character|\w*(attributes|skills|stats|pools)")
_DEEPEST = 20


class _Pair(NamedTuple):
    line: int
    key: str
    value: Any


class _Object(list[Any]):
    """An object's pairs in order, repeats included."""


def looks_like_json(text: str) -> bool:
    return re.match(r"\s*(\{|\[\s*[{\]])", text) is not None


def read_json(text: str) -> list[Record]:
    try:
        data = json.loads(text, object_pairs_hook=_Object, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise Refusal(f"Line {error.lineno} is not valid JSON: {error.msg.lower()}.") from None
    except RecursionError:
        raise _too_deep() from None
    data = _numbered(data, _key_lines(text), 0)
    if isinstance(data, _Object):
        lists = (pair.value for pair in data if key_of(pair.key) in ("fighters", "characters", "npcs", "sheets"))
        data = next((each for each in lists if type(each) is list), [data])
    if not data or not all(isinstance(each, _Object) and each for each in data):
        raise Refusal("The JSON has to be one object for a fighter, or a list of them.")
    return [Record(each[0].line, list(_items(_sheet_part(each)))) for each in data]


def _too_deep() -> Refusal:
    return Refusal(f"The JSON is nested more than {_DEEPEST} deep.")


def _key_lines(text: str) -> Iterator[int]:
    line = 1
    for token in _STRING_OR_NEWLINE.finditer(text):
        if token[1]:
            yield line
        line += token[0].count("\n")


def _numbered(node: Any, lines: Iterator[int], depth: int) -> Any:
    if depth > _DEEPEST:
        raise _too_deep()
    if isinstance(node, _Object):
        return _Object(_Pair(next(lines), key, _numbered(value, lines, depth + 1)) for key, value in node)
    return [_numbered(each, lines, depth + 1) for each in node] if isinstance(node, list) else node


def _sheet_part(fighter: _Object) -> list[_Pair]:
    """In the export of a fight, what lies outside `sheet` is the state of play."""
    if any(pair.key == "sheet" for pair in fighter):
        return [pair for pair in fighter if pair.key in ("name", "game", "rules", "sheet")]
    return fighter


def _items(pairs: list[_Pair]) -> Iterator[Item]:
    for line, key, value in pairs:
        if isinstance(value, list) and _GROUPS.fullmatch(key_of(key)):
            for each in [value] if isinstance(value, _Object) else value:
                yield from _group(line, key, each)
        elif value is not None:
            yield Item(line, key, _text(key, value))


def _group(line: int, key: str, group: Any) -> Iterator[Item]:
    if not isinstance(group, _Object):
        yield Item(line, key, _text(key, group))
        return
    fields = {key_of(pair.key): pair for pair in group}
    level = next((fields[each] for each in _LEVELS if each in fields), None)
    if level and "name" in fields:  # {"name": "Unarmed", "level": 4}
        yield Item(level.line, str(fields["name"].value), _text("", level.value))
    else:
        yield from _items(group)


def _text(key: str, value: Any) -> str:
    if isinstance(value, _Object):
        wanted = ("name",) if key_of(key) in TEXTS and len(value) == 1 else _LEVELS if is_known(key) else ()
        return next((_text(key, pair.value) for pair in value if key_of(pair.key) in wanted), "{…}")
    if isinstance(value, list):
        return "; ".join(_text(key, each) for each in value)
    return value if isinstance(value, str) else json.dumps(value)
