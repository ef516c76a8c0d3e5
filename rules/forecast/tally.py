"""How many imagined fights ended in each way."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from hashlib import shake_128
from itertools import chain, count
from math import ceil, sqrt
from struct import Struct
from typing import NamedTuple

from rules.dice import Die
from rules.games import fight_of
from rules.model import State
from rules.tactics.playing_out import Ending, play_out

_WORDS = Struct("<128I")
_Z = 1.96  # for 95% confidence


class Entrant(NamedTuple):
    """A fighter, as the forecast begins."""

    id: int
    name: str
    side: str  # their own name, where everybody is everybody's enemy (C25)
    is_a_players: bool
    is_down: bool


class Share(NamedTuple):
    times: int
    out_of: int

    @property
    def percent(self) -> int:
        """What happened only nearly always, or nearly never, is not rounded to seem so."""
        rounded = round(100 * self.times / self.out_of)
        return min(99, max(1, rounded)) if 0 < self.times < self.out_of else rounded

    @property
    def margin(self) -> int:
        """In points: to the farther end of Wilson's interval, which has a width even at 0% and 100%."""
        share, weight = self.times / self.out_of, _Z**2 / self.out_of
        middle = (share + weight / 2) / (1 + weight)
        half = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
        return ceil(100 * (abs(middle - share) + half))


@dataclass
class Tally:
    unfinished: int = 0
    nobody: int = 0
    wins: Counter[str] = field(default_factory=Counter)  # by side
    turns: Counter[int] = field(default_factory=Counter)  # by how many a fight took
    down: Counter[int] = field(default_factory=Counter)  # by fighter; the dead too
    dead: Counter[int] = field(default_factory=Counter)
    fled: Counter[int] = field(default_factory=Counter)

    @property
    def fights(self) -> int:
        return self.turns.total()

    def share(self, times: int) -> Share:
        return Share(times, self.fights)

    def chance(self, side: str) -> Share:
        return self.share(self.wins[side])

    def turns_within(self, percent: int) -> int:
        """The fewest turns in which this many of the fights were over."""
        return sorted(self.turns.elements())[ceil(self.fights * percent / 100) - 1]

    def note(self, ending: Ending, entrants: Iterable[Entrant]) -> None:
        self.turns[ending.turns] += 1
        winner = None
        for entrant in entrants:
            fighter = ending.fighters[entrant.id]
            if entrant.id in ending.standing:
                winner = entrant.side
            else:
                (self.fled if fighter.out else self.down)[entrant.id] += 1
                self.dead[entrant.id] += fighter.dead
        if not ending.is_finished:
            self.unfinished += 1
        elif winner is None:
            self.nobody += 1
        else:
            self.wins[winner] += 1

    def add(self, other: "Tally") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


def entrants_of(state: State) -> list[Entrant]:
    """All but those who are dead or out already."""
    fight = fight_of(state)
    has_sides = fight.has_sides
    return [
        Entrant(each.id, each.name, each.side if has_sides else each.name, each.owner is not None, each.unconscious)
        for each in state.fighters
        if not each.dead and not each.out
    ]


def seed_of(state: State) -> str:
    """From what the whole table can see. Names and ids are left out, so that a renaming or an undo keeps the answer."""
    return repr((state.game, state.turn, [(each.at, sorted(each.damage.items())) for each in state.fighters]))


def die_for(seed: str, fight: int) -> Die:
    """Each fight has dice of its own, so it ends the same way whoever plays it, and in whatever order."""
    blocks = (shake_128(f"{seed}/{fight}/{block}".encode()).digest(_WORDS.size) for block in count())
    draw: Callable[[], int] = chain.from_iterable(map(_WORDS.unpack, blocks)).__next__
    return lambda sides: draw() % sides + 1


def tally_of(state: State, seed: str, fights: range) -> Tally:
    """For a state that has come from `with_orders`."""
    tally, entrants = Tally(), entrants_of(state)
    for number in fights:
        tally.note(play_out(state, die_for(seed, number)), entrants)
    return tally
