"""A command's result, worked out with the encounter's dice. It needs no database, so any thread can do it."""

from itertools import count
from math import inf
from typing import NamedTuple

from msgspec import Struct

from rules.commands import Command
from rules.dice import Die, RecordedDice, Roll
from rules.engine.apply import apply
from rules.events import Event
from rules.game import LongRun
from rules.model import State
from rules.record.fairness import FIRST_DIE, chained, seeded_face
from rules.tactics.usual import TACTICS

MOST_STEPS_ON_THE_WRITER = 20  # by fighters' orders: a small mob's turn


class WorkedOut(NamedTuple):
    state: State
    events: tuple[Event, ...]
    rolls: list[Roll]
    digest: str


class Play(Struct, frozen=True):
    """All that decides a result: two equal plays have the same one."""

    state: State
    command: Command
    seed: bytes
    dice_so_far: int
    digest: str
    die: Die | None  # stands in for the seed, in tests and the demo

    def work_out(self, most_steps: float = inf) -> WorkedOut:
        numbers = count(FIRST_DIE + self.dice_so_far)
        dice = RecordedDice(self.die or (lambda sides: seeded_face(self.seed, next(numbers), sides)), self.dice_so_far)
        state, events = apply(self.state, self.command, dice, TACTICS, most_steps=most_steps)
        faces = ((each.n or 0, each.sides, each.value) for each in dice.rolls)
        return WorkedOut(state, events, dice.rolls, chained(self.digest, faces))


class TooLong(Exception):
    """For the writer's thread, where every channel would wait for it."""

    def __init__(self, play: Play) -> None:
        self.play = play


def if_short(play: Play) -> WorkedOut:
    try:
        # Only seeded dice fall the same way a second time.
        return play.work_out(inf if play.die else MOST_STEPS_ON_THE_WRITER)
    except LongRun:
        raise TooLong(play) from None
