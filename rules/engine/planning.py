"""Plan, then commit: whatever a fighter does is first worked out, with no change and no die."""

from rules import commands as c
from rules.engine import actions, automatic, exchanges, turns, who
from rules.engine.checking import require_known
from rules.errors import Refusal
from rules.game import GameFight
from rules.model import Fighter
from rules.plans import Plan


def plan(fight: GameFight, command: c.Deed) -> Plan:
    """What a caller's command takes, or the `Refusal` that they would get."""
    require_known(fight.game, command)
    if isinstance(command, c.Next):
        turns.require_fighting(fight)
        return turns.plan_passing(fight, turns.passer(fight, command))
    return plan_for(fight, who.actor(fight, command), command)


def plan_for(fight: GameFight, fighter: Fighter, command: c.Deed) -> Plan:
    """For whoever controls this fighter."""
    found = _plan_for(fight, fighter, command)
    if found.action:
        found.action.require(found.cost)
    return found


def _plan_for(fight: GameFight, fighter: Fighter, command: c.Deed) -> Plan:
    match command:
        case c.Attack():
            return exchanges.plan_attack(fight, fighter, command)
        case c.Auto():
            return automatic.plan_handing_over(fight, fighter)
        case c.Next():
            return turns.plan_passing(fight, fighter)
        case c.Move():
            return actions.plan_moving(fight, fighter, command)
        case c.Stand():
            return actions.plan_standing_up(fight, fighter)
        case c.Escape():
            return actions.plan_escape(fight, fighter, command)
        case c.Wait():
            return turns.plan_waiting(fight, fighter)
        case c.Release():
            return actions.plan_release(fight, fighter)
        case c.Wield():
            return actions.plan_wielding(fight, fighter, command)
        case c.Act():
            return actions.plan_act(fight, fighter, command)


def if_legal(fight: GameFight, fighter: Fighter, command: c.Deed) -> Plan | None:
    try:
        return plan_for(fight, fighter, command)
    except Refusal:
        return None


def objection(fight: GameFight, fighter: Fighter, command: c.Deed) -> str | None:
    """Why the rules would refuse it; None if they would not."""
    try:
        require_known(fight.game, command)
        plan_for(fight, fighter, command)
    except Refusal as refusal:
        return str(refusal)
    return None
