"""The stages of a blow, each a function of a few integers. Play rolls through them, and the odds sum over them."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from rules.terms import Location

LocationDice = Literal["1d6", "1d6+4", "1d10"]

MARGIN = 10  # of an outstanding success, and of a miss that may be catastrophic
UNHURT, SCRATCH, SLIGHT, SERIOUS, CRITICAL = range(5)
GRADED_SERIOUS, GRADED_DYING, GRADED_DEAD = 21, 40, 60
_LOCATIONS: tuple[Location, ...] = (
    *("head", "right arm", "left arm", "chest", "abdomen"),
    *("abdomen", "right leg", "right leg", "left leg", "left leg"),
)
# Where each face of these dice lands (T28).
LOCATIONS_BY_FACE: dict[LocationDice, tuple[Location, ...]] = {
    "1d6": _LOCATIONS[:6],
    "1d6+4": _LOCATIONS[4:],
    "1d10": _LOCATIONS,
}


def passes(face: int, target: int) -> bool:
    """T4."""
    return face == 1 or (face != 20 and face <= target)


def is_by_far(face: int, target: int) -> bool:
    """T6."""
    return (target - face if passes(face, target) else face - target) >= MARGIN


def recoil(absorbed: int) -> int:
    """What the attacker takes from hitting armor (T14)."""
    return absorbed // 2


def range_band(distance: int, short_range: int) -> int:
    """How many levels harder the distance makes a shot (T38)."""
    return (distance > short_range) + (distance > 2 * short_range)


def dice_stopped(dice: int, armor: int, penetration: int | None, band: int) -> int:
    """Of a bullet's (T39)."""
    return min(dice, armor * (dice if penetration is None or band > 1 else penetration))


def wound_level(damage: int, capacity: int) -> int:
    """T29."""
    return (damage > 0) + (damage > capacity // 2) + (damage > capacity) + (damage > capacity * 2)


def graded_level(total: int) -> int:
    """T32."""
    return total and SLIGHT + (total >= GRADED_SERIOUS) + (total >= GRADED_DYING)


class Spot(Struct, frozen=True, gc=False):
    """All that decides what damage does to one location of one fighter."""

    is_head: bool
    graded: bool
    damage: int  # so far; on a graded NPC's one track
    capacity: int
    armor: int
    con: int | None  # if a blow to the head can stun them
    until_knockdown: int | None  # the damage that they can still take in this turn and stay up


class Wound(Struct, frozen=True, gc=False):
    absorbed: int
    doubled: bool
    amount: int
    level: int
    knocks_out: bool
    kills: bool
    knocks_down: bool
    stuns_from: int | None  # the lowest face of a d6 that stuns, if one is rolled


@lru_cache(maxsize=2048)
def wound(spot: Spot, damage: int) -> Wound:
    """T14, T29, T31, T32 and T37."""
    absorbed, doubled = min(damage, spot.armor * 2), spot.is_head and spot.graded
    amount = (damage - absorbed) * (2 if doubled else 1)
    total = spot.damage + amount
    level = graded_level(total) if spot.graded else wound_level(total, spot.capacity)
    if not amount:
        return Wound(absorbed, False, 0, level, False, False, False, None)
    knocks_out = level == CRITICAL or (level == SERIOUS and spot.is_head and not spot.graded)
    kills = total >= GRADED_DEAD if spot.graded else level == CRITICAL and spot.is_head
    knocks_down = spot.until_knockdown is not None and amount > spot.until_knockdown
    stuns_from = spot.con + 1 - amount if spot.con is not None and not knocks_out else None
    return Wound(absorbed, doubled, amount, level, knocks_out, kills, knocks_down, stuns_from)


def progress(spot: Spot, amount: int) -> int:
    """How much of the way to being knocked out there this damage goes, in percent."""
    knocks_out_at = spot.capacity if spot.graded else spot.capacity * (1 if spot.is_head else 2) + 1
    return min(100, 100 * amount // max(1, knocks_out_at - spot.damage))
