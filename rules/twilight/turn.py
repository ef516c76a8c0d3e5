"""The order of a turn, its end, and what else an action buys (T7 to T9, T30)."""

from rules.commands import Act
from rules.errors import Refusal
from rules.frozen import replace
from rules.model import WHOLE, Action
from rules.plans import Plan
from rules.twilight import holds, wounds
from rules.twilight.checks import make_check, task
from rules.twilight.model import DIFFICULT, FORMIDABLE, TwilightFight, TwilightFighter
from rules.twilight.settings import HOLDS
from rules.twilight.stages import SERIOUS

SECOND_ACTION_FROM = 6
CRAWL, WALK, RUN = 2, 20, 30


def draw_up(fight: TwilightFight) -> list[Action]:
    actions: list[Action] = []
    for fighter in list(fight.fighters.values()):
        if fight.can_act(fighter):
            first = wounds.initiative(fighter)
            steps = [first, first // 2] if first >= SECOND_ACTION_FROM else [first]
            own = [Action(id=fight.new_id(), fighter=fighter.id, initiative=at, rank=i) for i, at in enumerate(steps)]
            actions += own[1:] if fighter.owes_action else own
        fight.put(replace(fighter, attacked_unarmed=False, owes_action=False, damage_this_turn=0))
    return sorted(actions, key=lambda action: (-(action.initiative or 0), -fight[action.fighter].sheet.agility))


def end_turn(fight: TwilightFight) -> None:
    for fighter_id in list(fight.fighters):
        fighter = fight[fighter_id]
        fighter = fight.put(
            replace(fighter, was_at=fighter.at, left_last_turn=fighter.left_this_turn, left_this_turn=())
        )
        if fighter.dead or fighter.out or holds.choke(fight, fighter):
            continue
        if fighter.unconscious:
            _try_to_wake(fight, fighter)
        elif wounds.worst(fighter) >= SERIOUS and not fighter.graded:
            endures = make_check(fight, fighter, "endure", task(fighter, "CON", DIFFICULT)).success
            if not endures:
                fight.knock_out(fighter)


def _try_to_wake(fight: TwilightFight, fighter: TwilightFighter) -> None:
    stun = fighter.stun
    if wounds.implied(fighter).dying or (stun and stun.turn == fight.turn):
        return
    if make_check(fight, fighter, "wake", task(fighter, "CON", stun.level if stun else FORMIDABLE)).success:
        fight.wake(fighter)


def longest_move(fighter: TwilightFighter, _left: int) -> int:
    return CRAWL if fighter.prone else RUN


def move_cost(fight: TwilightFight, fighter: TwilightFighter, meters: int) -> int:
    holds.require_free(fight, fighter)
    if fight.setting(HOLDS) == "pin":
        fight.require_unheld(fighter, "move")
    if fighter.prone and meters > CRAWL:
        raise Refusal(f"{fighter.name} is prone, and can crawl {CRAWL} m, not {meters}. Use /stand first.")
    if meters > RUN:
        raise Refusal(f"That is {meters} m. A fighter can move {WALK} m and still act, or {RUN} m for the action.")
    return WHOLE if fighter.prone or meters > WALK or fight.holds_on(fighter) else 0


def wield_cost(fight: TwilightFight, fighter: TwilightFighter) -> int:
    holds.require_free(fight, fighter)
    return WHOLE


def plan_standing_up(fight: TwilightFight, fighter: TwilightFighter, action: Action) -> Plan:
    holds.require_free(fight, fighter)
    return Plan(action, WHOLE, lambda: fight.stand_up(fighter))


def plan_act(fight: TwilightFight, fighter: TwilightFighter, action: Action, command: Act) -> Plan:
    return Plan(action, WHOLE)
