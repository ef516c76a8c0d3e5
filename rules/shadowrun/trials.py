"""Success tests and the Rule of Six (S3)."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb

from rules.dice import RecordedDice, by_kind
from rules.shadowrun.model import Fall, Purpose, RolledTest, ShadowrunFight, ShadowrunFighter, Test, Tested, TestWorking


@lru_cache(maxsize=128)
def _weights(dice: int, tn: int) -> tuple[int, ...]:
    """In proportion, the chances of 0, 1, 2… successes. A die needs a run of sixes, and then a last face."""
    sixes, last_face = divmod(tn - 1, 6)
    hits, ways = 6 - last_face, 6 ** (sixes + 1)
    return tuple(comb(dice, n) * hits**n * (ways - hits) ** (dice - n) for n in range(dice + 1))


@dataclass(frozen=True, slots=True)
class Successes:
    test: Test
    kind: Callable[[int], Hashable] = int

    def roll(self, recorded: RecordedDice) -> Fall:
        tn = self.test.tn
        dice: list[tuple[int, ...]] = [(recorded.face(6),) for _ in range(self.test.dice)]
        for reached in range(6, tn, 6):
            dice = [(*faces, recorded.face(6)) if sum(faces) == reached and faces[-1] == 6 else faces for faces in dice]
        return Fall(len([faces for faces in dice if sum(faces) >= tn]), tuple(dice))

    def chances(self) -> list[tuple[Fall, Fraction]]:
        kinds = by_kind(enumerate(_weights(self.test.dice, self.test.tn)), self.kind)
        return [(Fall(successes), chance) for successes, chance in kinds]


def roll_test(
    fight: ShadowrunFight,
    fighter: ShadowrunFighter | None,
    purpose: Purpose,
    test: Test,
    *,
    kind: Callable[[int], Hashable] = bool,
    secret_tn: bool = False,
) -> RolledTest:
    """Roll a test that nobody opposes. `secret_tn` is for a secret NPC's figure, which the dice would give away."""
    subject, secret = (fighter.id, fighter.secret or secret_tn) if fighter else (0, False)
    fall = fight.dice.draw(Successes(test, kind))
    fight.emit(Tested(purpose, fall.successes > 0, TestWorking(test, fall), fighter=subject, secret=secret))
    return RolledTest(subject, purpose, test, fall, secret)


def make_test(
    fight: ShadowrunFight,
    fighter: ShadowrunFighter | None,
    purpose: Purpose,
    test: Test,
    *,
    kind: Callable[[int], Hashable] = bool,
    secret_tn: bool = False,
) -> int:
    """Returns the successes."""
    return roll_test(fight, fighter, purpose, test, kind=kind, secret_tn=secret_tn).fall.successes
