"""Holds, what they do to the held, and escaping from one (S22, S24, S25)."""

from rules.commands import Escape
from rules.model import HALF, Action, Hold
from rules.plans import EscapePlan
from rules.shadowrun import maneuvers, opposed, stages
from rules.shadowrun.model import ShadowrunFight, ShadowrunFighter
from rules.shadowrun.moves import maneuver_of
from rules.shadowrun.odds import chance_of_a_net
from rules.shadowrun.trials import roll_test
from rules.terms import ConditionSet


def conditions(fight: ShadowrunFight, fighter: ShadowrunFighter) -> ConditionSet:
    found = ConditionSet(["off-balance"] if fighter.off_balance else [])
    if stages.is_immobilized(fight.amount_held(fighter), fighter.sheet.quickness):
        found.add("immobilized")
    return found


def lowered(fight: ShadowrunFight, fighter: ShadowrunFighter) -> dict[str, int]:
    held = fight.amount_held(fighter)
    return {"Quickness": max(0, fighter.sheet.quickness - held)} if held else {}


def plan_escape(
    fight: ShadowrunFight, fighter: ShadowrunFighter, action: Action, hold: Hold, command: Escape
) -> EscapePlan:
    holder, grip = fight[hold.by], maneuver_of("hold", None)
    pool = maneuvers.pool_for(fighter, maneuvers.rating(fighter.sheet, grip)[1], command.pool, uncapped=False)
    struggle = opposed.test_against(fight, fighter, holder, grip, pool.dice, ("modifier", command.modifier or 0))
    holding = opposed.test_against(fight, holder, fighter, grip, 0)

    def play() -> None:
        maneuvers.spend_pool(fight, fighter, pool.dice)
        tests = roll_test(fight, fighter, "escape", struggle), roll_test(fight, holder, "hold", holding)
        opposed.announce_winner(fight, *tests, holder)
        fight.change_hold(hold, -max(0, opposed.net_of(*tests) or 0))

    return EscapePlan(action, HALF, play, pool, struggle, hold=hold, chance=lambda: chance_of_a_net(struggle, holding))
