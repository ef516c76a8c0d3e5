"""Healing at rest (T40)."""

from rules.campaign.time_span import DAY
from rules.characters import HealingStep
from rules.dice import Dice
from rules.events import Event
from rules.game import RestRules
from rules.terms import LOCATIONS, Place
from rules.twilight.model import TwilightFighter
from rules.twilight.stages import SCRATCH, SERIOUS, SLIGHT
from rules.twilight.wounds import level_at


def _step(
    fighter: TwilightFighter, location: Place, begun: HealingStep | None, dice: Dice
) -> tuple[HealingStep, list[Event]]:
    """Worked out anew each time, since a new sheet has new capacities. Time spent on another level does not count."""
    capacity = fighter.sheet.capacity(location)
    days, leaves = {SERIOUS: (4, capacity), SLIGHT: (3, capacity // 2), SCRATCH: (1, 0)}[level_at(fighter, location)]
    return HealingStep(days * DAY, leaves, begun.spent if begun and begun.minutes == days * DAY else 0), []


REST = RestRules(queues=tuple((location,) for location in LOCATIONS), step=_step)
