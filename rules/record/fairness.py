"""Dice that follow from a seed, and whether a tally of dice looks fair."""

import hashlib
import hmac
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from rules.events import Event
from rules.names import Keyword
from rules.record.transcript import CommandLine

SEED_BYTES = 32
FIRST_DIE = 1
_DIGESTS = 2**256
DIGEST_DIGITS = 16  # as many of the digest as are posted
# Below this many rolls for each face, the chi-squared test misleads.
ROLLS_A_FACE = 5
RESTORED_LINE = CommandLine("(restored)")


class Seed(Struct, frozen=True):
    """It gives the dice from `first_die` on, until a later one takes over."""

    first_die: int
    value: bytes

    def __repr__(self) -> str:
        return f"Seed(first_die={self.first_die})"  # never its value, which must stay out of logs


class Reseeded(Event, frozen=True):
    """The database was restored from a backup."""

    hash: Keyword


def commitment(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def seeded_face(seed: bytes, n: int, sides: int) -> int:
    """Die number `n`. docs/dice.md gives these exact bytes, so they can never change."""
    unbiased_below = _DIGESTS - _DIGESTS % sides
    keyed = _keyed(seed).copy()
    keyed.update(n.to_bytes(8, "big"))
    digest = keyed.digest()
    while (number := int.from_bytes(digest, "big")) >= unbiased_below:
        digest = hmac.digest(seed, digest, "sha256")
    return number % sides + 1


@lru_cache(maxsize=256)
def _keyed(seed: bytes) -> hmac.HMAC:
    """Setting the key is half the cost of a die, and one command can roll thousands."""
    return hmac.new(seed, digestmod="sha256")


def chained(digest: str, dice: Iterable[tuple[int, int, int]]) -> str:
    """The digest so far, after more dice: each its number, sides and face. These bytes are in docs/dice.md too."""
    for n, sides, face in dice:
        digest = hashlib.sha256(f"{digest} {n} {sides} {face}".encode()).hexdigest()
    return digest


def chance_of_as_uneven(counts: Sequence[int]) -> float | None:
    """How often fair dice fall at least this unevenly, by Pearson's test. None if there are too few to tell."""
    total, freedom = sum(counts), len(counts) - 1
    if freedom < 1 or total < ROLLS_A_FACE * len(counts):
        return None
    expected = total / len(counts)
    half = sum((count - expected) ** 2 for count in counts) / expected / 2
    if not half:
        return 1.0
    # The chi-squared tail is a finite sum, plus an erfc term for odd degrees of freedom.
    powers = (k + freedom % 2 / 2 for k in range(freedom // 2))
    tail = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, tail + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0))
