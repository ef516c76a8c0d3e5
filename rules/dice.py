"""Where the rules meet chance.

The rules never roll a die themselves. They hand a `Trial` to the `Dice` that they were given, and `RecordedDice` roll
it and keep the faces.
"""

from collections.abc import Callable
from itertools import count, repeat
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

    def faces(self, sides: int, dice: int) -> list[int]:
        values = list(map(self._die, repeat(sides, dice)))
        numbers = repeat(None) if self._drawn is None else count(self._drawn + len(self.rolls) + 1)
        self.rolls += map(Roll, repeat(sides), values, numbers)
        return values

    def draw(self, trial: Trial[T]) -> T:
        return trial.roll(self)

    def tell(self, *, in_secret: bool) -> None:
        if in_secret:
            self.rolls[self._told :] = [replace(roll, secret=True) for roll in self.rolls[self._told :]]
        self._told = len(self.rolls)


class UnrecordedDice(RecordedDice):
    """For a fight that is only imagined."""

    def face(self, sides: int) -> int:
        return self._die(sides)

    def faces(self, sides: int, dice: int) -> list[int]:
        return list(map(self._die, repeat(sides, dice)))


class NoDice:
    """For a fight that is only looked at."""

    def draw(self, trial: Trial[T]) -> NoReturn:
        raise TypeError("a fight that is only looked at draws no dice")

    def tell(self, *, in_secret: bool) -> None:
        pass


class OneDie(Struct, frozen=True, gc=False):
    sides: int

    def roll(self, recorded: RecordedDice) -> int:
        return recorded.face(self.sides)
