"""Initiative, and what else an action buys (S6 to S9, S24)."""

from rules.commands import Act, Check
from rules.dice import OneDie
from rules.errors import Refusal, within
from rules.events import Attempted
from rules.frozen import replace
from rules.model import HALF, WHOLE, Action
from rules.shadowrun import maneuvers
from rules.shadowrun.model import (
    BASE_TN,
    LEAST_TN,
    InitiativeRolled,
    InitiativeWorking,
    PoolSpent,
    ShadowrunFight,
    ShadowrunFighter,
    Test,
)
from rules.shadowrun.trials import make_test
from rules.shadowrun.wounds import named, wound_modifier
from rules.terms import (
    Condition,
)

TRAITS = ("Body", "Quickness", "Strength", "Intelligence", "Willpower", "Reaction", "Unarmed", "Armed")
HIGHEST_TN = 40
_ACTION_EVERY = 10
_RUNNING = 3


def draw_up(fight: ShadowrunFight) -> list[Action]:
    actions: list[Action] = []
    for fighter in filter(fight.can_act, list(fight.fighters.values())):
        reaction, wounds = fighter.sheet.current_reaction, wound_modifier(fighter)
        faces = tuple(fight.dice.draw(OneDie(6, fighter.secret)) for _ in range(fighter.sheet.initiative_dice or 1))
        total = reaction + sum(faces) - wounds
        fight.emit(InitiativeRolled(InitiativeWorking(reaction, faces, wounds, total), fighter=fighter.id))
        actions += [
            Action(id=fight.new_id(), fighter=fighter.id, initiative=step, rank=rank)
            for rank, step in enumerate(range(total, 0, -_ACTION_EVERY))
        ]
    return sorted(
        actions, key=lambda action: (-(action.initiative or 0), -fight[action.fighter].sheet.current_reaction)
    )


def refresh(fight: ShadowrunFight, fighter: ShadowrunFighter) -> None:
    fight.put(replace(fight[fighter.id], pool_spent=0, off_balance=False))


def conditions(fight: ShadowrunFight, fighter: ShadowrunFighter) -> set[Condition]:
    found: set[Condition] = {"off-balance"} if fighter.off_balance else set()
    if sum(hold.amount for hold in fight.holds_on(fighter)) >= fighter.sheet.quickness:
        found.add("immobilized")
    return found


def move_cost(fight: ShadowrunFight, fighter: ShadowrunFighter, meters: int) -> int:
    walk = fighter.sheet.quickness
    if fighter.prone:
        raise Refusal(f"{fighter.name} is prone, and cannot move. Use /stand first.")
    if meters > walk * _RUNNING:
        raise Refusal(
            f"That is {meters} m. {fighter.name} can move {walk} m for free, "
            f"or {walk * _RUNNING} m as a complex maneuver."
        )
    return WHOLE if meters > walk else 0


def wield_cost(fight: ShadowrunFight, fighter: ShadowrunFighter) -> int:
    maneuvers.require_limbs(fight, fighter, "arms")
    return HALF


def stand(fight: ShadowrunFight, fighter: ShadowrunFighter) -> int:
    if fight.holds_on(fighter):
        raise Refusal(f"{fighter.name} is held, and cannot stand up. Try /escape.")
    wounds = wound_modifier(fighter)
    test = Test((("Willpower", fighter.sheet.willpower),), (("base", LEAST_TN), ("wounds", wounds)))
    if wounds:
        fight.emit(Attempted("stand", fighter=fighter.id))
    if not wounds or make_test(fight, fighter, "stand", test):
        fight.announce(fight.update(fighter, prone=False), "prone", gained=False)
    return HALF


def act(fight: ShadowrunFight, fighter: ShadowrunFighter, command: Act) -> int:
    if command.pool:
        maneuvers.spend_pool(fight, fighter, maneuvers.require_pool(fighter, command.pool, fighter.pool))
        fight.emit(PoolSpent(command.pool, fighter=fighter.id))
    return HALF if command.simple else WHOLE


def free_check(fight: ShadowrunFight, fighter: ShadowrunFighter, command: Check) -> None:
    sheet, trait = fighter.sheet, command.what
    level: int = sheet.current_reaction if trait == "Reaction" else getattr(sheet, trait.lower()) or 0
    tn = within("tn", BASE_TN if command.tn is None else command.tn, LEAST_TN, HIGHEST_TN)
    if command.pool and not level:
        raise Refusal(f"{fighter.name} is unskilled at that, and can add no pool dice: the most is 0.")
    pool = maneuvers.require_pool(fighter, command.pool or 0, fighter.pool)
    maneuvers.spend_pool(fight, fighter, pool)
    dice = named((trait, level) if level else ("Strength", sheet.strength), ("pool", pool))
    causes = named(
        ("base", tn),
        ("unskilled", 0 if level else maneuvers.UNSKILLED_TN),
        ("wounds", wound_modifier(fighter)),
        ("modifier", command.modifier or 0),
    )
    make_test(fight, fighter, "check", Test(dice, causes))
