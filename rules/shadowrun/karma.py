"""The Karma Pool: who is asked, and what a point buys (S32)."""

from rules.commands import Answer, Karma
from rules.errors import Refusal
from rules.frozen import replace
from rules.shadowrun import wounds
from rules.shadowrun.model import (
    Fall,
    KarmaSpent,
    Rerolled,
    RerollOffered,
    Resistance,
    RolledTest,
    ShadowrunFight,
    ShadowrunFighter,
)
from rules.shadowrun.stages import BOXES, FULL_TRACK
from rules.shadowrun.trials import Successes

_SERIOUS = BOXES[2]


def offer(rolled: RolledTest) -> RerollOffered:
    failed = rolled.test.dice - rolled.fall.successes
    return RerollOffered(rolled.rerolls + 1, failed, fighter=rolled.fighter, secret=rolled.secret)


def can_reroll(fight: ShadowrunFight, rolled: RolledTest) -> bool:
    can_pay = (fight[rolled.fighter].karma or 0) > rolled.rerolls
    return can_pay and rolled.fall.successes < rolled.test.dice and not rolled.fall.is_all_ones


def asks(fight: ShadowrunFight, rolled: RolledTest) -> bool:
    return can_reroll(fight, rolled) and fight[rolled.fighter].karma_order == "ask"


def asks_to_resist(fight: ShadowrunFight, resistance: Resistance) -> bool:
    victim = fight[resistance.rolled.fighter]
    if not can_reroll(fight, resistance.rolled) or not (boxes := wounds.boxes_left(resistance)):
        return False
    is_serious = boxes >= _SERIOUS or boxes + victim.damage.get(wounds.track_of(resistance.code), 0) >= FULL_TRACK
    return victim.karma_order == "ask" or (victim.karma_order == "serious" and is_serious)


def reroll(fight: ShadowrunFight, rolled: RolledTest) -> RolledTest:
    fighter, cost, test = fight[rolled.fighter], rolled.rerolls + 1, rolled.test
    kept = tuple(faces for faces in rolled.fall.dice if sum(faces) >= test.tn)
    fight.update(fighter, karma_spent=fighter.karma_spent + cost)
    again = fight.dice.draw(Successes(test.dice - len(kept), test.tn))
    fall = Fall(len(kept) + again.successes, kept + again.dice)
    fight.emit(
        Rerolled(
            rolled.purpose, cost, (again, fall.successes), again.successes > 0, fighter=fighter.id, secret=rolled.secret
        )
    )
    return replace(rolled, fall=fall, rerolls=cost)


def write_off(fight: ShadowrunFight, fighter: ShadowrunFighter, command: Answer) -> None:
    points = command.spend if isinstance(command, Karma) else None
    if not fighter.karma:
        raise Refusal(f"{fighter.name} has no Karma {'Pool on their sheet' if fighter.karma is None else 'left'}.")
    if points is None or not 1 <= points <= fighter.karma:
        raise Refusal(f"{fighter.name} can spend from 1 to {fighter.karma} Karma, not {points}.")
    fight.update(fighter, karma_spent=fighter.karma_spent + points)
    fight.emit(KarmaSpent((points, fighter.karma - points), fighter=fighter.id))
