"""JSON and YAML, as one kind of tree that knows its line numbers."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import yaml

from rules.errors import Refusal
from rules.sheets.vocabulary import key_of

DEEPEST = 20
MOST_REPEATED = 20_000  # values that YAML's aliases stand for
_STRING_OR_NEWLINE = re.compile(r'"(?:[^"\\]|\\.)*+"(\s*+:)?|\n')
_SAFE_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


class Node(NamedTuple):
    """A value with its key. In a list, the values have none."""

    line: int = 1
    key: str = ""
    text: str = ""
    children: tuple["Node", ...] = ()

    @property
    def is_object(self) -> bool:
        return bool(self.children and self.children[0].key)

    @property
    def cells(self) -> dict[str, str]:
        return {child.key: child.text for child in self.children if child.text}

    @property
    def number(self) -> int:
        """0 for anything but a whole number."""
        return int(self.text) if re.fullmatch(r"[+-]?[0-9]{1,4}", self.text) else 0

    def at(self, *path: str) -> "Node":
        """An empty node if there is none."""
        if not path:
            return self
        return next((each for each in self.children if key_of(each.key) == path[0]), Node(self.line)).at(*path[1:])


class _Pairs(list[tuple[str, object]]):
    """An object's pairs in order, repeats included."""


def json_tree(text: str) -> Node:
    try:
        data = json.loads(text, object_pairs_hook=_Pairs, parse_int=str, parse_float=_without_point, parse_constant=str)
    except json.JSONDecodeError as error:
        raise Refusal(f"Line {error.lineno} is not valid JSON: {error.msg.lower()}.") from None
    except RecursionError:
        raise _too_deep() from None
    return _from_json(1, "", data, _key_lines(text), 0)


def _without_point(number: str) -> str:
    return number.removesuffix(".0")


def _too_deep() -> Refusal:
    return Refusal(f"That sheet is nested more than {DEEPEST} deep.")


def _key_lines(text: str) -> Iterator[int]:
    line = 1
    for token in _STRING_OR_NEWLINE.finditer(text):
        if token[1]:
            yield line
        line += token[0].count("\n")


def _from_json(line: int, key: str, value: object, lines: Iterator[int], depth: int) -> Node:
    if depth > DEEPEST:
        raise _too_deep()
    if isinstance(value, _Pairs):
        pairs = tuple(_from_json(next(lines), name or " ", each, lines, depth + 1) for name, each in value)
        return Node(line if key or not pairs else pairs[0].line, key, "", pairs)
    if isinstance(value, list):
        return Node(line, key, "", tuple(_from_json(line, "", each, lines, depth + 1) for each in value))
    return Node(line, key, value if isinstance(value, str) else "" if value is None else json.dumps(value))


def yaml_trees(text: str) -> list[Node] | None:
    """One for each document; None if the text is no YAML. Nothing is constructed, so no tag has any effect."""
    with suppress(yaml.YAMLError, UnicodeError):
        _require_modest(text)
        return [_from_yaml("", each, 0) for each in yaml.compose_all(text, _SAFE_LOADER)]
    return None


def _require_modest(text: str) -> None:
    """Checked on the flat stream of events, before anything recurses."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    total = repeated = 0
    for event in yaml.parse(text, _SAFE_LOADER):
        size = 1
        if isinstance(event, yaml.AliasEvent):
            size = sizes.get(event.anchor, MOST_REPEATED + 1 if event.anchor in dict(opened) else 1)
            repeated += size
        elif isinstance(event, yaml.ScalarEvent):
            size = sizes[event.anchor] = 1 + len(event.value) // 10
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        total += size
        if len(opened) > DEEPEST:
            raise _too_deep()
        if repeated > MOST_REPEATED:
            raise Refusal(f"The aliases of that YAML stand for more than {MOST_REPEATED:,} values.")


def _from_yaml(key: str, node: yaml.Node, depth: int) -> Node:
    line = node.start_mark.line + 1
    if depth > DEEPEST:
        raise _too_deep()
    if isinstance(node, yaml.MappingNode):
        names = ((name.value if isinstance(name, yaml.ScalarNode) else "", each) for name, each in node.value)
        return Node(line, key, "", _merged([_from_yaml(name or " ", each, depth + 1) for name, each in names]))
    if isinstance(node, yaml.SequenceNode):
        return Node(line, key, "", tuple(_from_yaml("", each, depth + 1) for each in node.value))
    return Node(line, key, "" if node.tag.endswith(":null") else str(node.value))


def _merged(pairs: list[Node]) -> tuple[Node, ...]:
    """`<<` brings in the keys that an object lacks."""
    stated = {pair.key for pair in pairs}
    sources = (each for pair in pairs if pair.key == "<<" for each in ([pair] if pair.is_object else pair.children))
    brought = (child for source in sources for child in source.children if child.key not in stated)
    return (*(pair for pair in pairs if pair.key != "<<"), *brought)
