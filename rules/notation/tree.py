"""A dice expression, once it has been read."""

import operator
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct

OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
SYMBOLS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


class Number(Struct, frozen=True):
    value: int


class Strength(Struct, frozen=True):
    pass


class Pool(Struct, frozen=True):
    count: int
    sides: int
    reroll: range = range(0)
    explode: Literal["add", "compound"] | None = None
    keep: tuple[Literal["keep", "drop"], Literal["highest", "lowest"], int] | None = None
    at_least: int | None = None
    at_most: int | None = None
    explodes_from: int | None = None  # if not only on the highest face
    is_test: bool = False  # written with tn, so a modifier moves the target

    @property
    def counts_successes(self) -> bool:
        return self.at_least is not None or self.at_most is not None


class Negative(Struct, frozen=True):
    inner: "Node"


class Brackets(Struct, frozen=True):
    inner: "Node"


class Arithmetic(Struct, frozen=True):
    left: "Node"
    operator: str
    right: "Node"


Node = Number | Strength | Pool | Negative | Brackets | Arithmetic


class Request(Struct, frozen=True):
    expression: Node
    label: str = ""
    times: int = 1


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Arithmetic):
        yield from walk(node.left)
        yield from walk(node.right)
    elif isinstance(node, Negative | Brackets):
        yield from walk(node.inner)


def pools(node: Node) -> list[Pool]:
    return [each for each in walk(node) if isinstance(each, Pool)]


def constant(node: Node) -> int | None:
    """Its value, if it has no dice."""
    match node:
        case Number(value):
            return value
        case Brackets(inner):
            return constant(inner)
        case Negative(inner):
            return constant(Arithmetic(Number(0), "-", inner))
        case Arithmetic(left, symbol, right):
            first, second = constant(left), constant(right)
            return None if first is None or second is None else OPERATORS[symbol](first, second)
    return None


def reading(node: Node) -> str:
    """How an expression was understood, with its modifiers in words."""
    match node:
        case Number(value):
            return str(value)
        case Strength():
            return "STR"
        case Negative(inner):
            return f"−{reading(inner)}"
        case Brackets(inner):
            return f"({reading(inner)})"
        case Arithmetic(left, symbol, right):
            return f"{reading(left)} {SYMBOLS[symbol]} {reading(right)}"
        case Pool():
            notes = ", ".join(_notes(node))
            return f"{node.count}d{node.sides}" + (f" ({notes})" if notes else "")


def _notes(pool: Pool) -> Iterator[str]:
    if pool.reroll:
        first, last = pool.reroll[0], pool.reroll[-1]
        yield f"roll {first if first == last else f'{first} to {last}'} again once"
    if pool.explodes_from:
        yield f"each {pool.explodes_from} or more adds a die"
    elif pool.explode:
        yield f"each {pool.sides} adds a die" if pool.explode == "add" else f"each die adds up its {pool.sides}s"
    if pool.keep:
        yield "{} the {} {}".format(*pool.keep)
    if pool.at_least is not None:
        yield f"count {pool.at_least} or more"
    if pool.at_most is not None:
        yield f"count {pool.at_most} or less"
