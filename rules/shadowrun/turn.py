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
    ConditionSet,
    MoveName,
)

TRAITS = ("Body", "Quickness", "Strength", "Intelligence", "Willpower", "Reaction", "Unarmed", "Armed")
HIGHEST_TN = 40
_ACTION_EVERY = 10
_RUNNING = 3


def draw_up(fight: ShadowrunFight) -> list[Action]:
    actions: list[Action] = []
    for fighter in filter(fight.can_act, list(fight.fighters.values())):
        reaction, wounds = fighter.sheet.current_reaction, wound_modifier(fighter)
        faces = tuple(fight.dice.draw(OneDie(6)) for _ in range(fighter.sheet.initiative_dice or 1))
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


def conditions(fight: ShadowrunFight, fighter: ShadowrunFighter) -> ConditionSet:
    found = ConditionSet(["off-balance"] if fighter.off_balance else [])
    if sum(hold.amount for hold in fight.holds_on(fighter)) >= fighter.sheet.quickness:
        found.add("immobilized")
    return found


def lowered(fight: ShadowrunFight, fighter: ShadowrunFighter) -> dict[str, int]:
    held = sum(hold.amount for hold in fight.holds_on(fighter))
    return {"Quickness": max(0, fighter.sheet.quickness - held)} if held else {}


def plain_attacks(fighter: ShadowrunFighter) -> tuple[MoveName, ...]:
    kicks_better = maneuvers.style_dice(fighter, "kick") > maneuvers.style_dice(fighter, "strike")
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
    maneuvers.require_limbs(fight, fighter, "arms")
    return HALF


def stand(fight: ShadowrunFight, fighter: ShadowrunFighter) -> int:
    fight.require_unheld(fighter, "stand up")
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


def free_check(fight: ShadowrunFight, fighter: ShadowrunFighter | None, command: Check) -> None:
    tn = ("base", within("tn", BASE_TN if command.tn is None else command.tn, LEAST_TN, HIGHEST_TN))
    modifier = ("modifier", command.modifier or 0)
    if fighter is None:
        if command.pool:
            raise Refusal("pool needs a fighter: give as:, or add those dice to the rating.")
        make_test(fight, None, "check", Test((("rating", command.rating or 0),), named(tn, modifier)))
        return
    trait, level = ("rating", command.rating) if command.rating else _trait(fighter, command.what)
    held = level - lowered(fight, fighter).get(trait, level)
    if held and held == level:
        raise Refusal(f"{fighter.name} is immobilized, and has no {trait} left to roll.")
    if command.pool and not level:
        raise Refusal(f"{fighter.name} is unskilled at that, and can add no pool dice: the most is 0.")
    pool = maneuvers.require_pool(fighter, command.pool or 0, fighter.pool)
    maneuvers.spend_pool(fight, fighter, pool)
    dice = named((trait, level) if level else ("Strength", fighter.sheet.strength), ("held", -held), ("pool", pool))
    unskilled = ("unskilled", 0 if level else maneuvers.UNSKILLED_TN)
    test = Test(dice, named(tn, unskilled, ("wounds", wound_modifier(fighter)), modifier))
    # The number of dice would tell the strength of a secret NPC's hold.
    is_secret = bool(held) and any(fight[hold.by].secret for hold in fight.holds_on(fighter))
    make_test(fight, fighter, "check", test, secret_tn=is_secret)


def _trait(fighter: ShadowrunFighter, name: str) -> tuple[str, int]:
    sheet = fighter.sheet
    if name == "Unarmed" and not sheet.unarmed and sheet.style:
        return "Martial art", sheet.unarmed_rating
    return name, sheet.current_reaction if name == "Reaction" else getattr(sheet, name.lower()) or 0
