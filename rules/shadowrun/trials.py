"""Rolling a success test, with the Rule of Six (S3)."""

from msgspec import Struct

from rules.dice import RecordedDice
from rules.shadowrun.model import Fall, Purpose, RolledTest, ShadowrunFight, ShadowrunFighter, Test, Tested, TestWorking


class Successes(Struct, frozen=True, gc=False):
    dice: int
    tn: int

    def roll(self, recorded: RecordedDice) -> Fall:
        tn, totals = self.tn, recorded.faces(6, self.dice)
        dice: list[tuple[int, ...]] = list(zip(totals))
        for reached in range(6, tn, 6):
            for place, total in enumerate(totals):
                if total == reached:
                    dice[place] += (face := recorded.face(6),)
                    totals[place] += face
        return Fall(sum(map(tn.__le__, totals)), tuple(dice))


def roll_test(
    fight: ShadowrunFight, fighter: ShadowrunFighter | None, purpose: Purpose, test: Test, *, secret_tn: bool = False
) -> RolledTest:
    """`secret_tn` is for a secret NPC's figure, which the dice would give away."""
    subject, secret = (fighter.id, fighter.secret or secret_tn) if fighter else (0, False)
    if fighter and fighter.modifiers and test.tn_terms[-1][0] == "lasting":
        fight.name_modifiers(fighter)
    fall = fight.dice.draw(Successes(test.dice, test.tn))
    fight.emit(Tested(purpose, fall.successes > 0, TestWorking(test, fall), fighter=subject, secret=secret))
    return RolledTest(subject, purpose, test, fall, secret)
