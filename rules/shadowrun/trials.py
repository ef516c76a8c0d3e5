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
    secret: bool
    kind: Callable[[int], Hashable] = bool

    def roll(self, recorded: RecordedDice) -> Fall:
        tn = self.test.tn
        dice: list[tuple[int, ...]] = [(recorded.face(6, self.secret),) for _ in range(self.test.dice)]
        for reached in range(6, tn, 6):
            dice = [
                (*faces, recorded.face(6, self.secret)) if sum(faces) == reached and faces[-1] == 6 else faces
                for faces in dice
            ]
        return Fall(len([faces for faces in dice if sum(faces) >= tn]), tuple(dice))

    def chances(self) -> list[tuple[Fall, Fraction]]:
        kinds = by_kind(enumerate(_weights(self.test.dice, self.test.tn)), self.kind)
        return [(Fall(successes), chance) for successes, chance in kinds]


@dataclass(frozen=True, slots=True)
class Opposed:
    first: Successes
    second: Successes | None
    widest_net: int  # beyond this, a wider margin changes no outcome that odds are given for

    def roll(self, recorded: RecordedDice) -> tuple[Fall, Fall]:
        return self.first.roll(recorded), self.second.roll(recorded) if self.second else Fall(0)

    def chances(self) -> list[tuple[tuple[Fall, Fall], Fraction]]:
        first = _weights(self.first.test.dice, self.first.test.tn)
        second = _weights(self.second.test.dice, self.second.test.tn) if self.second else (1,)
        pairs = (((a, b), first[a] * second[b]) for a in range(len(first)) for b in range(len(second)))
        kinds = by_kind(pairs, lambda ab: (max(-self.widest_net, min(self.widest_net, ab[0] - ab[1])), ab == (0, 0)))
        return [((Fall(a), Fall(b)), chance) for (a, b), chance in kinds]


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
    fall = fight.dice.draw(Successes(test, secret, kind))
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
