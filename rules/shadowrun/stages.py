"""The stages of a blow, each a function of a few integers. Play rolls through them, and the odds sum over them."""

from bisect import bisect_right
from functools import lru_cache
from math import comb, gcd
from typing import Literal

from rules.fight import Implied

Outcome = Literal["lands", "fails", "backfires"]

BOXES = (1, 3, 6, 10)  # for each level of damage
FULL_TRACK = BOXES[-1]
DEADLY, NOTHING = len(BOXES) - 1, -1
SUCCESSES_A_LEVEL = 2
_KEPT_A_POINT = 0.7  # of a fighter's worth, with each point of wound modifier: a die then succeeds about a third less


@lru_cache(maxsize=512)
def success_weights(dice: int, tn: int) -> tuple[int, ...]:
    """In proportion, the chances of 0, 1, 2… successes. A die needs a run of sixes, and then a last face (S3)."""
    sixes, last_face = divmod(tn - 1, 6)
    hits, ways = 6 - last_face, 6 ** (sixes + 1)
    hits, ways = hits // gcd(hits, ways), ways // gcd(hits, ways)  # small numbers multiply faster
    return tuple([comb(dice, n) * hits**n * (ways - hits) ** (dice - n) for n in range(dice + 1)])


def outcome_of(net: int | None, *, needs_net: bool, needs_counter: bool, countered: bool) -> Outcome:
    if net is not None and net >= 0:
        return "fails" if needs_counter or (needs_net and not net) else "lands"
    return "backfires" if net and countered else "fails"


@lru_cache(maxsize=512)
def staged_up(level: int, net: int, aimed: bool) -> int:
    """S17."""
    return min(DEADLY, level + net // SUCCESSES_A_LEVEL + aimed)


@lru_cache(maxsize=512)
def level_left(level: int, against: int, successes: int) -> int:
    """After the resistance test. `against` is a shooter's successes (S18, S35)."""
    return max(NOTHING, min(DEADLY, level + int((against - successes) / SUCCESSES_A_LEVEL)))


def is_clean_miss(dodged: int, against: int) -> bool:
    """`dodged` counts the successes of the dice after Body's (S37)."""
    return dodged > against


def shock_turns(power: int, impact: int, successes: int) -> int:
    """S41."""
    return max(0, power - impact // 2 - successes)


def boxes_of(level: int) -> int:
    return 0 if level == NOTHING else BOXES[level]


def spilled(stun: int, physical: int) -> tuple[int, int]:
    """Stun beyond its track is Physical (S19)."""
    return min(stun, FULL_TRACK), physical + max(0, stun - FULL_TRACK)


@lru_cache(maxsize=512)
def wound_modifier(stun: int, physical: int, unfelt: int = 0) -> int:
    """S20."""
    return min(3, bisect_right(BOXES, stun - unfelt)) + min(3, bisect_right(BOXES, physical - unfelt))


@lru_cache(maxsize=512)
def progress(before: tuple[int, int], after: tuple[int, int]) -> int:
    """A judgment, in percent, of how much of the fight that was left in a fighter these boxes take out."""
    room = max(0, FULL_TRACK - max(after)) / max(1, FULL_TRACK - max(before))
    return round(100 * (1 - room * _KEPT_A_POINT ** (wound_modifier(*after) - wound_modifier(*before))))


def implied_by(stun: int, physical: int, body: int) -> Implied:
    return Implied(max(stun, physical) >= FULL_TRACK, physical >= FULL_TRACK, physical > FULL_TRACK + body)


def is_immobilized(held: int, quickness: int) -> bool:
    """S24."""
    return held >= quickness
