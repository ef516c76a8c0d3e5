"""Read dice notation. What is not understood is refused, never rolled as something else."""

import re
from functools import cache
from typing import Any, Literal

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from rules.errors import Refusal, quote
from rules.frozen import replace
from rules.names import tidy
from rules.notation.labels import objection_to, split_target
from rules.notation.targets import as_test, can_be_tested, tested, with_targets_settled
from rules.notation.tree import (
    Arithmetic,
    Brackets,
    Negative,
    Node,
    Number,
    Pool,
    Request,
    Strength,
    constant,
    pools,
    walk,
)

MOST_CHARACTERS = 200
MOST_DICE = 500
MOST_SIDES = 10_000
MOST_ROLLS = 20
MOST_DEPTH = 10
TOO_MANY_DICE = f"That is more than {MOST_DICE} dice, counting those that explosions and rerolls add."

_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "*", "÷": "/"})
_EXAMPLES = "Try 1d20+4, 4d6kh3 or 6d6 tn5; /help topic:roll has the rest."
_TAG = r"\[[^\[\]]*\]"
# After #, a semicolon starts a new roll only if dice follow it.
_ROLL = re.compile(rf"(?:{_TAG}|#(?:{_TAG}|[^;]|;(?![0-9 x({{+*/-]*d[0-9%]|[ ;]*$))*|[^;])+", re.IGNORECASE)
_REPEAT = re.compile(r" ?([0-9]+)(?: ?x ?| (?=[0-9({]))", re.IGNORECASE)
_SPACED_COUNT = re.compile(r" ?([0-9]+) d([0-9]+|%)", re.IGNORECASE)


@cache
def _parser() -> Lark:
    return Lark.open_from_package("rules.notation", "grammar.lark", parser="lalr")


def parse(typed: str) -> list[Request]:
    """The rolls that `/roll` was asked for."""
    text = _prepared(typed)
    requests = [_request(text, *piece.span()) for piece in _ROLL.finditer(text) if piece[0].strip()]
    if not requests:
        raise Refusal(f"Say what to roll. {_EXAMPLES}")
    if sum(request.times for request in requests) > MOST_ROLLS:
        raise Refusal(f"That is more than {MOST_ROLLS} separate rolls.")
    for request in requests:
        if any(isinstance(node, Strength) for node in walk(request.expression)):
            raise Refusal("/roll does not know your STR. Type the number, or use /check.")
        if not pools(request.expression):
            raise Refusal(f"There is a roll without dice in {quote(text)}. {_EXAMPLES}")
    if sum(pool.count * request.times for request in requests for pool in pools(request.expression)) > MOST_DICE:
        raise Refusal(TOO_MANY_DICE)
    return requests


def parse_arithmetic(typed: str) -> Node:
    """Plain dice arithmetic with STR, which cannot fail once it is rolled."""
    text = _prepared(typed)
    request = _request(text, 0, len(text))
    if request.label or _REPEAT.match(text) or any(p != Pool(p.count, p.sides) for p in pools(request.expression)):
        raise Refusal(f"{quote(text)} is not plain dice arithmetic, such as 1d6+STR/2.")
    for node in walk(request.expression):
        if isinstance(node, Arithmetic) and node.operator == "/" and not isinstance(node.right, Number):
            raise Refusal("Damage can be divided only by a number, as in 1d6+STR/2.")
    if sum(pool.count for pool in pools(request.expression)) > MOST_DICE:
        raise Refusal(TOO_MANY_DICE)
    return request.expression


def _prepared(typed: str) -> str:
    if len(typed) > MOST_CHARACTERS:
        raise Refusal(f"A dice expression can have at most {MOST_CHARACTERS} characters; that has {len(typed)}.")
    return tidy(typed).translate(_TYPOGRAPHY)


def _request(text: str, start: int, end: int) -> Request:
    times = 1
    if spaced := _SPACED_COUNT.match(text, start, end):
        count, sides = spaced.groups()
        raise Refusal(f"Write {count}d{sides} for one roll, or {count}x 1d{sides} for {count} separate ones.")
    if repeat := _REPEAT.match(text, start, end):
        times, start = int(repeat[1]), repeat.end()
        if not times:
            raise Refusal("A roll cannot be made 0 times.")
    try:
        # Padding keeps the parser's positions those of the whole text.
        tree = _parser().parse(" " * start + text[start:end])
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise Refusal(f"{quote(text[start:end])} stops short at its end. {_EXAMPLES}") from None
        raise _unclear(text, error.pos_in_stream or 0, _EXAMPLES) from None
    labels: list[str] = []
    expression = _node(tree.children[0], labels, 0)
    for token in tree.children[1:]:
        if isinstance(token, Token):
            expression, label = _with_its_words(expression, text, token)
            labels.append(label)
    return Request(with_targets_settled(expression), ", ".join(filter(None, labels)), times)


def _unclear(text: str, place: int, hint: str) -> Refusal:
    return Refusal(f"I do not understand {quote(text[place:])}, at character {place + 1}. {hint}")


def _with_its_words(expression: Node, text: str, token: Token) -> tuple[Node, str]:
    """The expression, against a target if the words begin with one, and its label."""
    words = str(token)
    if (target := split_target(words)) and can_be_tested(expression):
        expression, words = tested(expression, target[0]), target[1]
        if not words:
            return expression, ""
    label = words[words.startswith(("#", "!")) :].strip()
    if not words.startswith("#") and (objection := objection_to(label, expression)):
        raise _unclear(text, token.start_pos or 0, f"{objection} {_EXAMPLES}")
    return expression, label


def _node(tree: Any, labels: list[str], depth: int) -> Node:
    parts: list[Any] = tree.children if isinstance(tree, Tree) else []
    match tree.data:
        case "number":
            return Number(int(parts[0]))
        case "strength":
            return Strength()
        case "dice":
            return _pool(parts[0], parts[1:])
        case "positive":
            return _node(parts[1], labels, depth)
        case "negative":
            return Negative(_node(parts[1], labels, depth))
        case "tagged":
            inner = _node(parts[0], labels, depth)
            labels.append(parts[1][1:-1].strip())
            return inner
        case "brackets":
            if depth == MOST_DEPTH:
                raise Refusal(f"That is more than {MOST_DEPTH} levels of brackets.")
            return Brackets(_node(parts[0], labels, depth + 1))
    left, right = _node(parts[0], labels, depth), _node(parts[2], labels, depth)
    if parts[1] == "/" and constant(right) == 0:
        raise Refusal(f"That divides by zero, at character {parts[1].start_pos + 1}.")
    return Arithmetic(left, str(parts[1]), right)


def _pool(dice: Token, modifiers: list[Token]) -> Pool:
    count, _, sides = dice.lower().partition("d")
    pool = Pool(int(count or 1), 100 if sides == "%" else int(sides))
    if not 1 <= pool.sides <= MOST_SIDES:
        raise _at(dice, f"a die has from 1 to {MOST_SIDES:,} sides.")
    if not 1 <= pool.count <= MOST_DICE:
        raise _at(dice, f"a roll has from 1 to {MOST_DICE} dice.")
    seen = set()
    for token in modifiers:
        if token.type in seen:
            raise _at(token, "those dice already have a modifier of that kind.")
        seen.add(token.type)
        word = re.sub(r"[0-9\s]", "", token.lower())
        digits = re.sub(r"[^0-9]", "", token)
        pool = _MODIFIERS[token.type](pool, token, word, int(digits) if digits else None)
    if pool.explode and pool.sides == 1:
        raise _at(dice, "a die with one side would explode for ever.")
    return pool


def _at(token: Token, reason: str) -> Refusal:
    return Refusal(f"I cannot roll {quote(token)}, at character {(token.start_pos or 0) + 1}: {reason}")


def _keep(pool: Pool, token: Token, word: str, number: int | None) -> Pool:
    number = 1 if number is None else number
    verb: Literal["keep", "drop"] = "keep" if word[0] == "k" else "drop"
    if not 1 <= number <= pool.count - (verb == "drop"):
        raise _at(token, f"I cannot {verb} {number} of {pool.count} dice. To add more dice, put + before them.")
    return replace(pool, keep=(verb, "highest" if word == "k" or word.endswith("h") else "lowest", number))


def _explode(pool: Pool, token: Token, word: str, number: int | None) -> Pool:
    lowest = number if word == "ie" and number and 1 < number < pool.sides else None
    if number not in (None, pool.sides, lowest):
        raise _at(token, f"dice explode on their highest face, as in e{pool.sides}, or from a face up, as in ie2.")
    if pool.explode or pool.keep or pool.counts_successes:
        raise _at(token, "write the explosion before keeping or counting, as in 4d6!k3.")
    return replace(pool, explode="compound" if word == "!!" else "add", explodes_from=lowest)


def _reroll(pool: Pool, token: Token, word: str, number: int | None) -> Pool:
    face = number or 0
    faces = {"ro<": range(1, face), "ro<=": range(1, face + 1)}.get(word, range(face, face + 1))
    if not faces or faces[0] < 1 or faces[-1] > pool.sides:
        raise _at(token, f"a d{pool.sides} has no such face to roll again.")
    if pool.explode or pool.keep or pool.counts_successes:
        raise _at(token, "write the reroll first, as in 4d6ro1k3.")
    return replace(pool, reroll=faces)


def _count(pool: Pool, token: Token, word: str, number: int | None) -> Pool:
    if word != "tn":
        return replace(pool, at_most=number) if word == "<=" else replace(pool, at_least=number)
    if pool.sides != 6 or pool.explode == "add":
        raise _at(token, "tn is Shadowrun's test, on plain d6. For other dice write t or >=.")
    return as_test(pool, number or 0)


_MODIFIERS = {"KEEP": _keep, "EXPLODE": _explode, "REROLL": _reroll, "COUNT": _count}
