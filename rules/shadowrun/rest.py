"""Healing at rest (S40)."""

from typing import NamedTuple

from rules.campaign.time_span import DAY, HOUR
from rules.characters import HealingStep
from rules.dice import Dice
from rules.events import Event
from rules.game import RestRules
from rules.shadowrun.model import LEAST_TN, HealingTested, ShadowrunFighter, Test, named
from rules.shadowrun.trials import Successes
from rules.shadowrun.wounds import hardiness, wound_modifier
from rules.terms import TRACKS, Place


class _Level(NamedTuple):
    from_boxes: int
    tn: int
    minutes: int
    at_least: int
    leaves: int


_PHYSICAL = (_Level(6, 8, 20 * DAY, 2 * DAY, 3), _Level(3, 6, 10 * DAY, DAY, 1), _Level(1, 4, DAY, 2 * HOUR, 0))


def _step(
    fighter: ShadowrunFighter, track: Place, begun: HealingStep | None, dice: Dice
) -> tuple[HealingStep, list[Event]]:
    if begun:
        return begun, []
    boxes = fighter.damage[track]
    if track == "stun":
        level = _Level(boxes, LEAST_TN, HOUR, 1, boxes - 1)
        test = Test((hardiness(fighter),), named(("base", level.tn), ("wounds", wound_modifier(fighter))))
    else:
        level = next(each for each in _PHYSICAL if boxes >= each.from_boxes)
        test = Test((("Body", fighter.sheet.body),), (("base", level.tn),))
    fall = dice.draw(Successes(test.dice, test.tn))
    step = HealingStep(level.minutes, boxes)
    if fall.successes:
        step = HealingStep(max(level.at_least, level.minutes // fall.successes), level.leaves)
    return step, [HealingTested(track, boxes, test, fall, step)]


REST = RestRules(queues=(TRACKS,), step=_step)
