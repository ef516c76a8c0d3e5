"""Initiative, and what else an action buys (S6 to S9)."""

from rules.commands import Act
from rules.dice import OneDie
from rules.errors import Refusal
from rules.events import Attempted
from rules.frozen import replace
from rules.model import HALF, WHOLE, Action
from rules.plans import Plan, PoolDice
from rules.shadowrun import maneuvers
from rules.shadowrun.model import (
    LEAST_TN,
    InitiativeRolled,
    InitiativeWorking,
    PoolSpent,
    ShadowrunFight,
    ShadowrunFighter,
    Test,
)
from rules.shadowrun.trials import roll_test
from rules.shadowrun.wounds import wound_modifier
from rules.terms import MoveName

_ACTION_EVERY = 10
_RUNNING = 3


def draw_up(fight: ShadowrunFight) -> list[Action]:
    actions: list[Action] = []
    for fighter in filter(fight.can_act, list(fight.fighters.values())):
        reaction, wounds = fighter.sheet.current_reaction, wound_modifier(fighter)
        faces = tuple(map(fight.dice.draw, [OneDie(6)] * (fighter.sheet.initiative_dice or 1)))
        total = reaction + sum(faces) - wounds
        fight.emit(InitiativeRolled(InitiativeWorking(reaction, faces, wounds, total), fighter=fighter.id))
        actions += [
            Action(id=fight.new_id(), fighter=fighter.id, initiative=step, rank=rank)
            for rank, step in enumerate(range(total, 0, -_ACTION_EVERY))
        ]
    return sorted(
        actions, key=lambda action: (-(action.initiative or 0), -fight[action.fighter].sheet.current_reaction)
    )


def refreshed(fighter: ShadowrunFighter) -> ShadowrunFighter:
    return replace(fighter, pool_spent=0, off_balance=False)


def plain_attacks(fighter: ShadowrunFighter) -> tuple[MoveName, ...]:
    kicks_better = (style := fighter.sheet.style) and style.dice_for("kick") > style.dice_for("strike")
    return ("kick", "strike") if kicks_better else ("strike", "kick")


def longest_move(fighter: ShadowrunFighter, left: int) -> int:
    return fighter.sheet.quickness * (_RUNNING if left == WHOLE else 1)


def move_cost(fight: ShadowrunFight, fighter: ShadowrunFighter, meters: int) -> int:
    walk = fighter.sheet.quickness
    fight.require_unheld(fighter, "move")
    if fighter.prone:
        raise Refusal(f"{fighter.name} is prone, and cannot move. Use /stand first.")
    if meters > walk * _RUNNING:
        raise Refusal(
            f"That is {meters} m. {fighter.name} can move {walk} m for free, "
            f"or {walk * _RUNNING} m as a complex maneuver."
        )
    return WHOLE if meters > walk else 0


def wield_cost(fight: ShadowrunFight, fighter: ShadowrunFighter) -> int:
    if maneuvers.are_held(fight, fighter, "arms"):
        raise Refusal(maneuvers.limbs_are_held(fighter, "arms"))
    return HALF


def plan_standing_up(fight: ShadowrunFight, fighter: ShadowrunFighter, action: Action) -> Plan:
    fight.require_unheld(fighter, "stand up")
    wounds = wound_modifier(fighter)
    test = Test((("Willpower", fighter.sheet.willpower),), (("base", LEAST_TN), ("wounds", wounds))) if wounds else None

    def play() -> None:
        if test:
            fight.emit(Attempted("stand", fighter=fighter.id))
        if not test or roll_test(fight, fighter, "stand", test).fall.successes:
            fight.stand_up(fighter)

    return Plan(action, HALF, play, test=test)


def plan_act(fight: ShadowrunFight, fighter: ShadowrunFighter, action: Action, command: Act) -> Plan:
    dice = maneuvers.require_pool(fighter, command.pool or 0, fighter.pool)

    def play() -> None:
        if dice:
            maneuvers.spend_pool(fight, fighter, dice)
            fight.emit(PoolSpent(dice, fighter=fighter.id))

    return Plan(action, HALF if command.simple else WHOLE, play, PoolDice(dice, fighter.pool))
