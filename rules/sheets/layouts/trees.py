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
_NESTING = {"MappingStartEvent": 1, "SequenceStartEvent": 1, "MappingEndEvent": -1, "SequenceEndEvent": -1}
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


class Sources(list[Text]):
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
    value, children = value if lines else value.value, list[Node]()
    for member in value if isinstance(value, list | tuple) else ():
        name, each = member if isinstance(value if lines else member, tuple) else (None, member)
        at = (line if name is None else next(lines)) if lines else (name or each).start_mark.line + 1
        key = "" if name is None else (name if lines else str(name.value)[:99]) or " "
        children.append(_node(source, each, at, (*path, key), lines))
    for merged in [child for child in children if child.key == "<<"]:  # it brings in the keys that an object lacks
        stated, members = {child.key for child in children}, [merged] if merged.is_object else merged.children
        children += (child for each in members for child in each.children if child.key not in stated)
    text = value.strip() if isinstance(value, str) else json.dumps(value) if isinstance(value, bool | float) else ""
    cell = source.add(line, "" if text in ("null", "~") else text, ".".join(name[:40] for name in path[-3:] if name))
    return Node(unplaced(path[-1] if path else "", line), cell, tuple(it for it in children if it.key != "<<"))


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
    if _YAML.search(text := text.replace("\u00a0", " ").expandtabs(2)):
        import yaml  # only now, to save memory

        loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
        with suppress(yaml.YAMLError, UnicodeError):
            steps = (_NESTING.get(type(event).__name__, 0) for event in yaml.parse(text, loader))
            if any(depth > DEEPEST for depth in accumulate(steps)):  # before anything recurses
                raise Refusal(_TOO_DEEP)
            return [_node(source, each, 1, (), None) for each in yaml.compose_all(text, loader)]
    return []
