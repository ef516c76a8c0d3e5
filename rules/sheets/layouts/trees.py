"""JSON and YAML, as one kind of tree whose values are cells of the source."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Any, NamedTuple

from rules.errors import Refusal
from rules.sheets.labels import squashed
from rules.sheets.source import NOTHING, Source, Text, unplaced

DEEPEST = 20
MOST_VALUES = 50_000  # with those that YAML's aliases stand for
_TOO_DEEP = f"That sheet is nested more than {DEEPEST} deep."
_JSON_BEGINS = re.compile(r'^[ \t]*(?:\[\s*)?\{\s*["\'}]|\A\s*(?:\{(?!\|)|\[\s*[{\]])', re.MULTILINE)
_STRING_OR_NEWLINE = re.compile(r'"(?:[^"\\]|\\.)*+"(\s*+:)?|\n')
# Free text is often valid YAML too, but has no keys in lower case with a list or more keys below them.
_YAML = re.compile(
    r"^[ -]*+[a-z_][\w-]*+:[ \t]*+(?:[{\[&]|\n(?: +[^\s:][^:\n]*:| *- ))|\A(?:---\n)?- [&{a-z]"
    r"|^\w+[_.](?i:str|bod)\w*: ",
    re.MULTILINE,
)


class Node(NamedTuple):
    """A value with its key. In a list, the values have none."""

    key: Text = NOTHING
    text: Text = NOTHING
    children: tuple["Node", ...] = ()

    @property
    def is_object(self) -> bool:
        return bool(self.children and self.children[0].key)

    @property
    def fields(self) -> dict[str, Text]:
        return {squashed(child.key): child.text for child in self.children if child.text}

    @property
    def texts(self) -> list[Text]:
        return [text for child in self.children for text in child.texts] or [self.text]

    @property
    def line(self) -> int:
        return self.children[0].line if self.children else self.text.line or 1

    def at(self, *path: str) -> "Node":
        """An empty node if there is none."""
        found = (child for child in self.children if squashed(child.key) == path[0])
        return next(found, Node()).at(*path[1:]) if path else self


class Tally(list[Text]):
    """The sources of a figure, gathered as it is worked out."""

    def __call__(self, node: Node) -> int:
        """0 for anything but a whole number."""
        number = int(node.text) if node.text.removeprefix("-").isdecimal() and len(node.text) < 9 else 0
        self.extend([node.text] if number else [])
        return number


def _node(source: Source, value: Any, line: int, path: tuple[str, ...], lines: Iterator[int] | None) -> Node:
    """From JSON, with the lines of its keys; or from the nodes of YAML, which know theirs."""
    if len(path) > DEEPEST:
        raise Refusal(_TOO_DEEP)
    if len(source.cells) > MOST_VALUES or source.size > 40 * MOST_VALUES:
        raise Refusal(f"That sheet has more than {MOST_VALUES:,} values, with any that its aliases stand for.")
    key, value = unplaced(path[-1] if path else "", line), value if lines else value.value
    if isinstance(value, list | tuple):
        if lines:
            members = (
                (each[0] or " ", next(lines), each[1]) if isinstance(value, tuple) else ("", line, each)
                for each in value
            )
        else:
            pairs = (each if isinstance(each, tuple) else (None, each) for each in value)
            members = (
                (str(name.value)[:99] or " " if name else "", (name or each).start_mark.line + 1, each)
                for name, each in pairs
            )
        return Node(
            key,
            source.add(line, ""),
            _merged([_node(source, each, at, (*path, name), lines) for name, at, each in members]),
        )
    text = "" if value in (None, "null", "~") else value.strip() if isinstance(value, str) else json.dumps(value)
    return Node(key, source.add(line, text, ".".join(name[:40] for name in path[-3:] if name)))


def _merged(pairs: list[Node]) -> tuple[Node, ...]:
    """YAML's `<<` brings in the keys that an object lacks."""
    sources = (each for pair in pairs if pair.key == "<<" for each in ([pair] if pair.is_object else pair.children))
    stated = {pair.key for pair in pairs}
    return (
        *(it for it in pairs if it.key != "<<"),
        *(it for each in sources for it in each.children if it.key not in stated),
    )


def json_trees(source: Source, text: str) -> list[Node]:
    """One for each document. Any text around them is left over."""
    decoder = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=lambda it: it.removesuffix(".0"))
    trees, end, line = list[Node](), 0, 1
    while found := _JSON_BEGINS.search(text, end):
        start = found.end() - len(found[0].lstrip())
        line += source.add(line, text[end:start]).count("\n")
        try:
            data, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise Refusal(f"Line {error.lineno} is not valid JSON: {error.msg.lower()}.") from None
        except RecursionError:
            raise Refusal(_TOO_DEEP) from None
        tokens = list(_STRING_OR_NEWLINE.finditer(text, start, end))
        lines = list(accumulate((token[0].count("\n") for token in tokens), initial=line))
        trees.append(_node(source, data, line, (), (at for token, at in zip(tokens, lines, strict=False) if token[1])))
        line = lines[-1]
    source.add(line, text[end:] if trees else "")
    return trees


def yaml_trees(source: Source, text: str) -> list[Node]:
    """One for each document; none if the text is no YAML. Nothing is constructed, so no tag has any effect."""
    if _YAML.search(text):
        import yaml  # only now, to save memory

        loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
        with suppress(yaml.YAMLError, UnicodeError):
            steps = (
                isinstance(it, yaml.CollectionStartEvent) - isinstance(it, yaml.CollectionEndEvent)
                for it in yaml.parse(text, loader)
            )
            if any(depth > DEEPEST for depth in accumulate(steps)):  # before anything recurses
                raise Refusal(_TOO_DEEP)
            return [_node(source, each, 1, (), None) for each in yaml.compose_all(text, loader)]
    return []
