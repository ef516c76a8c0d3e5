"""What a legal move takes and is likely to do, worked out before anything changes or any die is drawn."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import lcm
from typing import Generic, Protocol

from msgspec import Struct

from rules.model import Action, Hold, X
from rules.terms import DefenseName, ManeuverName, Part


class PoolDice(Struct, frozen=True, gc=False):
    dice: int = 0  # that go into the test
    most: int = 0  # that could


class Figures(Protocol):
    """A test before it is rolled, as its game writes one."""

    @property
    def in_brief(self) -> str: ...


class Plan(Struct, frozen=True):
    """`play` changes the fight that the plan was made for, and must come before any other change to it."""

    action: Action | None  # None for what takes none
    cost: int = 0
    play: Callable[[], None] = lambda: None
    pool: PoolDice = PoolDice()
    test: Figures | None = None


class AttackPlan(Plan, Generic[X], frozen=True, kw_only=True):
    """Its `test` is against a target who takes the blow."""

    exchange: X  # which has no id yet


class EscapePlan(Plan, frozen=True, kw_only=True):
    hold: Hold
    chance: Callable[[], Fraction]  # that it loosens or ends the hold


class MovePlan(Plan, frozen=True, kw_only=True):
    meters: int


class Defense(Struct, frozen=True, gc=False):
    """One legal answer to an attack, with nothing left open."""

    name: DefenseName
    rolls: str = ""  # what will be rolled, in a few words
    maneuver: ManeuverName | None = None
    part: Part | None = None
    pool: PoolDice = PoolDice()
    modifier: int = 0
    cost: int = 0  # of what a defender has against one action of an attacker's


TAKE_IT = Defense("none")


class Toll(Struct, frozen=True, gc=False):
    """What an exchange costs one fighter. Each figure is a weight, and exact once it is divided by `out_of`."""

    damage: int = 0  # on average
    down: int = 0  # that it leaves them unconscious, dead or immobilized, if they were not
    prone: int = 0  # that it floors them
    held: int = 0  # that it begins or tightens a hold on them
    progress: int = 0  # how much of the way to being out of the fight, on average, in percent
    out_of: int = 1

    def exact(self, weight: int) -> Fraction:
        return Fraction(weight, self.out_of)


NO_TOLL = Toll()


def weighed(tolls: Iterable[tuple[int, Toll]], out_of: int) -> Toll:
    """The average of tolls, each with its weight. What the weights leave of `out_of` costs nothing."""
    damage = down = prone = held = progress = 0
    common = 1
    for weight, toll in tolls:
        if common % toll.out_of:
            scale = lcm(common, toll.out_of) // common
            damage, down, prone, held = damage * scale, down * scale, prone * scale, held * scale
            progress, common = progress * scale, common * scale
        weight *= common // toll.out_of
        damage += weight * toll.damage
        down += weight * toll.down
        prone += weight * toll.prone
        held += weight * toll.held
        progress += weight * toll.progress
    return Toll(damage, down, prone, held, progress, common * out_of)


class Odds(Struct, frozen=True, gc=False):
    """Of an attack against one defense."""

    defense: Defense | None  # None for an escape, which the holder does not answer
    test: Figures | None  # the attacker's
    lands: Fraction
    backfires: Fraction = Fraction(0)
    target: Toll = NO_TOLL
    attacker: Toll = NO_TOLL
    action_lost: Fraction = Fraction(0)  # that the defense costs the target one
