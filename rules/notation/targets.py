"""Rolls against a target number: which dice it is for, and what a modifier after it moves."""

from collections.abc import Iterator

from rules.errors import Refusal
from rules.frozen import replace
from rules.notation.tree import OPERATORS, Arithmetic, Brackets, Node, Pool, constant, pools, walk

LOWEST_TARGET = 2
Term = tuple[str, Node]  # with the sign before it


def as_test(pool: Pool, target: int) -> Pool:
    return replace(pool, explode="compound", at_least=target, is_test=True)


def can_be_tested(node: Node) -> bool:
    """Whether it is only plain d6, added together."""
    return all(
        (isinstance(each, Pool) and each == Pool(each.count, 6, explode=each.explode) and each.explode != "add")
        or (isinstance(each, Arithmetic) and each.operator == "+")
        or isinstance(each, Brackets)
        for each in walk(node)
    )


def tested(node: Node, target: int) -> Node:
    match node:
        case Arithmetic(left, symbol, right):
            return Arithmetic(tested(left, target), symbol, tested(right, target))
        case Brackets(inner):
            return Brackets(tested(inner, target))
    return as_test(node, max(LOWEST_TARGET, target)) if isinstance(node, Pool) else node


def with_targets_settled(node: Node) -> Node:
    """`2d6+3d6 tn4+1` is five dice against 5."""
    settled = _settled(node)
    if len({pool.counts_successes for pool in pools(settled)}) > 1:
        raise Refusal(
            "That would mix pips with successes. Put the target after all the dice that it is for, as in "
            "2d6+3d6 tn4, or make separate rolls with ;"
        )
    return settled


def _settled(node: Node) -> Node:
    terms: list[Term] = []
    for sign, term in _terms(node):
        last_sign, last = terms[-1] if terms else ("+", None)
        if isinstance(last, Pool) and last.is_test and (modifier := constant(term)) is not None:
            terms[-1] = last_sign, replace(last, at_least=OPERATORS[sign](last.at_least or 0, modifier))
        else:
            terms.append((sign, _inside(term)))
    target: Pool | None = None
    for index, (sign, term) in reversed(list(enumerate(terms))):
        if isinstance(term, Pool) and term.is_test:
            term = replace(term, at_least=max(LOWEST_TARGET, term.at_least or 0))
        elif isinstance(term, Pool) and target and _can_share(term, target) and sign == "+":
            term = replace(target, count=term.count, sides=term.sides)
        target = term if isinstance(term, Pool) and term.counts_successes and sign == "+" else None
        terms[index] = sign, term
    total = terms[0][1]
    for sign, term in terms[1:]:
        total = Arithmetic(total, sign, term)
    return total


def _terms(node: Node) -> Iterator[Term]:
    if isinstance(node, Arithmetic) and node.operator in "+-":
        yield from _terms(node.left)
        yield node.operator, node.right
    else:
        yield "+", node


def _inside(term: Node) -> Node:
    match term:
        case Brackets(inner):
            return Brackets(_settled(inner))
        case Arithmetic(left, symbol, right):
            return Arithmetic(_settled(left), symbol, _settled(right))
    return term


def _can_share(pool: Pool, target: Pool) -> bool:
    is_plain = pool == Pool(pool.count, pool.sides, explode=pool.explode) and pool.explode in (None, target.explode)
    return is_plain and not target.keep and (pool.sides == target.sides or not (target.explode or target.reroll))
