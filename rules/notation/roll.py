"""Roll an expression, keeping each die for show."""

from collections import Counter
from itertools import product

from msgspec import Struct, field

from rules.dice import Die, RecordedDice
from rules.errors import Refusal
from rules.events import Noticed
from rules.names import Keyword
from rules.notation.parse import MOST_DICE, TOO_MANY_DICE
from rules.notation.tree import (
    OPERATORS,
    SYMBOLS,
    Arithmetic,
    Brackets,
    Negative,
    Node,
    Number,
    Pool,
    Request,
    Strength,
    pools,
    reading,
)
from rules.typed_text import Typed

MOST_TOTALS = 200  # of a damage expression whose odds are asked for


class Shown(Struct, frozen=True, array_like=True, omit_defaults=True):
    faces: tuple[int, ...]  # several, for a die that adds up its explosions
    dropped: bool = False
    success: bool = False


class Total(Struct, frozen=True, omit_defaults=True):
    total: int
    reading: Keyword = ""
    parts: tuple[Keyword | tuple[Shown, ...], ...] = ()  # the expression, with each pool replaced by its dice
    successes: bool = False


class Rolled(Noticed, frozen=True):
    """One request of a `/roll`."""

    working: tuple[Total, ...] | None
    label: Typed = field(default="", name="words")


def roll_requests(requests: list[Request], recorded: RecordedDice, *, secret: bool) -> list[Rolled]:
    """This can be refused half way, so the dice must not be the seeded ones."""

    def die(sides: int) -> int:
        if len(recorded.rolls) >= MOST_DICE:
            raise Refusal(TOO_MANY_DICE)
        return recorded.face(sides)

    events = [
        Rolled(tuple(evaluate(each.expression, die) for _ in range(each.times)), label=each.label, secret=secret)
        for each in requests
    ]
    recorded.tell(in_secret=secret)
    return events


def evaluate(expression: Node, die: Die, strength: int = 0) -> Total:
    parts: list[str | tuple[Shown, ...]] = []

    def value(node: Node) -> int:
        match node:
            case Number() | Strength():
                number = node.value if isinstance(node, Number) else strength
                parts.append(str(number))
                return number
            case Negative(inner):
                parts.append("−")
                return -value(inner)
            case Brackets(inner):
                parts.append("(")
                total = value(inner)
                parts.append(")")
                return total
            case Arithmetic(left, symbol, right):
                first = value(left)
                parts.append(f" {SYMBOLS[symbol]} ")
                second = value(right)
                if symbol == "/" and not second:
                    raise Refusal("The dice made that a division by zero. Divide by something that cannot be 0.")
                return OPERATORS[symbol](first, second)
            case Pool():
                dice = roll_pool(node, die)
                parts.append(dice)
                return sum(d.success if node.counts_successes else sum(d.faces) for d in dice if not d.dropped)

    total = value(expression)
    return Total(total, reading(expression), tuple(parts), all(p.counts_successes for p in pools(expression)))


def roll_pool(pool: Pool, die: Die) -> tuple[Shown, ...]:
    """All the dice first, then the rerolls, then the explosions round by round."""
    dice = [[die(pool.sides)] for _ in range(pool.count)]
    dropped = {index for index, faces in enumerate(dice) if faces[0] in pool.reroll}
    dice += [[die(pool.sides)] for _ in dropped]
    live = [faces for index, faces in enumerate(dice) if index not in dropped]
    # As in Shadowrun, a die that has reached the target has no need to go on.
    enough = pool.at_least if pool.explode == "compound" and not pool.keep else None
    lowest = pool.explodes_from or pool.sides
    while live := [f for f in live if pool.explode and f[-1] >= lowest and (enough is None or sum(f) < enough)]:
        if pool.explode == "add":
            live = [[die(pool.sides)] for _ in live]
            dice += live
        else:
            for faces in live:
                faces.append(die(pool.sides))
    if pool.keep:
        verb, end, number = pool.keep
        ranked = sorted(set(range(len(dice))) - dropped, key=lambda i: sum(dice[i]), reverse=end == "highest")
        dropped.update(ranked[number:] if verb == "keep" else ranked[:number])
    return tuple(
        Shown(tuple(faces), index in dropped, index not in dropped and _succeeds(pool, sum(faces)))
        for index, faces in enumerate(dice)
    )


def _succeeds(pool: Pool, total: int) -> bool:
    return total >= pool.at_least if pool.at_least is not None else pool.at_most is not None and total <= pool.at_most


class Amount(Struct, frozen=True):
    """A roll of plain arithmetic, as a trial."""

    expression: Node
    strength: int = 0

    def roll(self, recorded: RecordedDice) -> Total:
        return evaluate(self.expression, recorded.face, self.strength)

    def weights(self) -> Counter[int]:
        """Of each total."""
        return self._weights(self.expression)

    def _weights(self, node: Node) -> Counter[int]:
        match node:
            case Number() | Strength():
                return Counter([node.value if isinstance(node, Number) else self.strength])
            case Brackets(inner):
                return self._weights(inner)
            case Negative(inner):
                return _combined(Counter([0]), "-", self._weights(inner))
            case Arithmetic(left, symbol, right):
                return _combined(self._weights(left), symbol, self._weights(right))
            case Pool():
                weights = Counter([0])
                for _ in range(node.count):
                    weights = _combined(weights, "+", Counter(range(1, node.sides + 1)))
                return weights


def _combined(left: Counter[int], symbol: str, right: Counter[int]) -> Counter[int]:
    weights: Counter[int] = Counter()
    for first, second in product(left, right):
        weights[OPERATORS[symbol](first, second)] += left[first] * right[second]
        if len(weights) > MOST_TOTALS:
            raise Refusal(f"I work out odds only for damage that has at most {MOST_TOTALS} different totals.")
    return weights
