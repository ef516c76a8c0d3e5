"""The Karma Pool: who is asked, and what a point buys (S32)."""

from rules.errors import Refusal
from rules.events import KarmaSpent
from rules.frozen import replace
from rules.game import Reroll
from rules.shadowrun.model import Fall, Rerolled, RolledTest, ShadowrunFight, ShadowrunFighter, Test
from rules.shadowrun.trials import Successes


def offer(fight: ShadowrunFight, rolled: RolledTest) -> Reroll | None:
    """None if there is nothing to roll again, or no Karma to pay for it."""
    cost, failed = rolled.rerolls + 1, rolled.test.dice - rolled.fall.successes
    if (fight[rolled.fighter].karma or 0) < cost or not failed or rolled.fall.is_all_ones:
        return None
    return Reroll(cost, failed, rolled.secret)


def asks(fight: ShadowrunFight, rolled: RolledTest) -> bool:
    return fight[rolled.fighter].karma_order == "ask" and offer(fight, rolled) is not None


def reroll(fight: ShadowrunFight, rolled: RolledTest) -> RolledTest:
    fighter, cost, test = fight[rolled.fighter], rolled.rerolls + 1, rolled.test
    kept = tuple(faces for faces in rolled.fall.dice if sum(faces) >= test.tn)
    fight.update(fighter, karma_spent=fighter.karma_spent + cost)
    again = fight.dice.draw(Successes(Test((("failed", test.dice - len(kept)),), test.tn_terms)))
    fall = Fall(len(kept) + again.successes, kept + again.dice)
    fight.emit(Rerolled(rolled.purpose, cost, (again, fall.successes), fighter=fighter.id, secret=rolled.secret))
    return replace(rolled, fall=fall, rerolls=cost)


def write_off(fight: ShadowrunFight, fighter: ShadowrunFighter, points: int) -> None:
    if not fighter.karma:
        raise Refusal(f"{fighter.name} has no Karma {'Pool on their sheet' if fighter.karma is None else 'left'}.")
    if not 1 <= points <= fighter.karma:
        raise Refusal(f"{fighter.name} can spend from 1 to {fighter.karma} Karma, not {points}.")
    fight.update(fighter, karma_spent=fighter.karma_spent + points)
    fight.emit(KarmaSpent((points, fighter.karma - points), fighter=fighter.id))
