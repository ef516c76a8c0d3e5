"""Which defenses are open, what they roll, and what a block costs (T15, T16, T18, T19, T24, T26)."""

from rules.commands import Defend
from rules.errors import NoDefense
from rules.frozen import replace
from rules.plans import Defense
from rules.terms import one_of
from rules.twilight import holds
from rules.twilight.checks import is_outstanding, make_check, task
from rules.twilight.model import (
    DIFFICULT,
    FORMIDABLE,
    BlockCost,
    BlockPaid,
    Purpose,
    Task,
    TwilightExchange,
    TwilightFight,
    TwilightFighter,
)
from rules.twilight.moves import MOVES
from rules.twilight.settings import LATE_BLOCK


def first_task(defender: TwilightFighter, exchange: TwilightExchange, modifier: int | None) -> Task:
    """The check to avoid or block."""
    return task(defender, *MOVES[exchange.move].defense_check, modifier or 0)


def throw_task(defender: TwilightFighter, modifier: int | None) -> Task:
    return task(defender, "Unarmed", FORMIDABLE, modifier or 0)


def landing_task(thrown: TwilightFighter) -> Task:
    return task(thrown, "Agility", DIFFICULT)


def defense(fight: TwilightFight, exchange: TwilightExchange, command: Defend) -> Defense:
    defender, name = fight[exchange.target], one_of(command.defense, MOVES[exchange.move].defenses)
    if holds.controllers(fight, defender):
        raise NoDefense(defender.name, "controlled")
    if name != "avoid" and not _can_pay(fight, defender):
        raise NoDefense(defender.name, "no action left to block with")
    if MOVES[exchange.move].armed and not (defender.sheet.weapon and defender.sheet.weapon.range):
        raise NoDefense(defender.name, "no weapon to block with")
    rolls = f"{first_task(defender, exchange, command.modifier).needs} or less"
    if name == "throw":
        if defender.attacked_unarmed:
            raise NoDefense(defender.name, "a throw would be a second unarmed attack this turn")
        if defender.prone:
            raise NoDefense(defender.name, "nobody throws while prone")
        rolls += f", then {throw_task(defender, command.modifier).needs}"
    return Defense(name, rolls, modifier=command.modifier or 0)


def _can_pay(fight: TwilightFight, defender: TwilightFighter) -> bool:
    return fight.next_action(defender) is not None or (fight.setting(LATE_BLOCK) == "on" and not defender.owes_action)


def block(fight: TwilightFight, exchange: TwilightExchange, modifier: int) -> bool:
    defender = fight[exchange.target]
    # Against what cannot be blocked, the check only opens the way for a throw.
    purpose: Purpose = "block" if "block" in MOVES[exchange.move].defenses else "catch"
    checked = make_check(fight, defender, purpose, first_task(defender, exchange, modifier))
    if not checked.success:
        return False
    if is_outstanding(checked):
        cost: BlockCost = "nothing"
    elif action := fight.next_action(defender):
        cost = "action"
        fight.actions.remove(action)
    else:
        cost = "debt"
        fight.put(replace(defender, owes_action=True))
    fight.emit(BlockPaid(cost, fighter=defender.id))
    return True
