"""Where the rules meet chance.

The rules never roll a die themselves. They hand a `Trial` to the `Dice` that they were given: `RecordedDice` roll it
and keep the faces, and `rules.queries.odds` tries each of its outcomes in turn.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NoReturn, Protocol, TypeVar

from msgspec import Struct

from rules.frozen import replace

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Die = Callable[[int], int]


class Roll(Struct, frozen=True, omit_defaults=True, gc=False):
    sides: int
    value: int
    n: int | None = None  # its place in the encounter's seeded sequence; None for a die from the OS
    secret: bool = False


class Trial(Protocol[T_co]):
    def roll(self, recorded: "RecordedDice") -> T_co: ...

    def chances(self) -> Iterable[tuple[T_co, Fraction]]:
        """One example of each result that the rules tell apart, with the chance of its kind."""


class Dice(Protocol):
    def draw(self, trial: Trial[T]) -> T: ...

    def tell(self, *, in_secret: bool) -> None:
        """The dice drawn since the last call have been told of, by an event that players do or do not see them in."""


class RecordedDice:
    """Real dice, and the record of how they fell. `drawn` is how many seeded dice came before."""

    def __init__(self, die: Die, drawn: int | None = None) -> None:
        self._die = die
        self._drawn = drawn
        self._told = 0
        self.rolls: list[Roll] = []

    def face(self, sides: int) -> int:
        n = None if self._drawn is None else self._drawn + len(self.rolls) + 1
        self.rolls.append(Roll(sides, value := self._die(sides), n))
        return value

    def draw(self, trial: Trial[T]) -> T:
        return trial.roll(self)

    def tell(self, *, in_secret: bool) -> None:
        if in_secret:
            self.rolls[self._told :] = [replace(roll, secret=True) for roll in self.rolls[self._told :]]
        self._told = len(self.rolls)


class WouldRoll(Exception):
    """A command got as far as its dice. Refusals come first, so it is legal."""


class NoDice:
    def draw(self, trial: Trial[T]) -> NoReturn:
        raise WouldRoll

    def tell(self, *, in_secret: bool) -> None:
        pass


def by_kind(results: Iterable[tuple[T, int]], kind: Callable[[T], Hashable]) -> list[tuple[T, Fraction]]:
    """Merge weighted results that the rules treat alike, keeping the first of each kind."""
    examples: dict[Hashable, T] = {}
    weights: dict[Hashable, int] = {}
    for result, weight in results:
        if weight:
            key = kind(result)
            examples.setdefault(key, result)
            weights[key] = weights.get(key, 0) + weight
    total = sum(weights.values())
    return [(examples[key], Fraction(weight, total)) for key, weight in weights.items()]


@dataclass(frozen=True, slots=True)
class OneDie:
    sides: int
    kind: Callable[[int], Hashable] = int

    def roll(self, recorded: RecordedDice) -> int:
        return recorded.face(self.sides)

    def chances(self) -> list[tuple[int, Fraction]]:
        return by_kind(((face, 1) for face in range(1, self.sides + 1)), self.kind)
