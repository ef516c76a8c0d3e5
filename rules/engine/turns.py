"""The list of actions: who may act, and when the turn ends (C8 to C12)."""

from rules import commands as c
from rules.engine import who
from rules.errors import Refusal, listing
from rules.events import ActionGiven, Passed, Started, TurnBegan, TurnEnded, Waited
from rules.frozen import replace
from rules.game import GameFight
from rules.model import WHOLE, Action, Fighter, Modifier
from rules.plans import Plan


def start(fight: GameFight, command: c.Start) -> None:
    if fight.phase != "gathering":
        raise Refusal("The fight has already started. /board shows who is up.")
    if len(fight.fighters) < 2:
        raise Refusal("A fight needs two fighters. Players use /join, and a GM adds NPCs with /npc add.")
    fight.phase = "fighting"
    fight.emit(Started(fighter=command.first or 0))
    if refreshed := fight.game.turns.refreshed:
        fight.fighters = {each: refreshed(fighter) for each, fighter in fight.fighters.items()}
    _begin_turn(fight)
    if command.first is not None:
        first = fight.next_action(fight[command.first]) or Action(id=fight.new_id(), fighter=command.first)
        fight.actions = [first, *(action for action in fight.actions if action is not first)]


def usable_action(fight: GameFight, fighter: Fighter) -> Action:
    """The action that a fighter may use now, or the reason why there is none."""
    require_fighting(fight)
    if reason := fight.incapacity(fighter):
        raise Refusal(f"{fighter.name} is {reason}, and cannot act.")
    for action in who.ready(fight):
        if action.fighter == fighter.id:
            return action
    if not fight.free_turns or fight.exchange_of(fighter):
        require_no_exchange(fight, fighter if fight.free_turns else None)
    if not fight.actions:
        raise Refusal("Nobody has an action in this turn. A GM ends it with /next.")
    if not fight.free_turns:
        raise Refusal(f"{fight[fight.actions[0].fighter].name} is up, not {fighter.name}. You will be pinged.")
    own = fight.next_action(fighter)
    if own is None:
        raise Refusal(f"{fighter.name} has no action left in this turn. You will be pinged for the next.")
    ahead = dict.fromkeys(fight[a.fighter].name for a in who.pending_actions(fight) if a.rank < own.rank)
    raise Refusal(f"{fighter.name}'s next action has to wait for {listing(ahead, 'and')}.")


def as_it_begins(fight: GameFight, action: Action) -> Fighter:
    """An action's owner, as they are once it has come up."""
    refreshed = fight.game.turns.refreshed
    return refreshed(fight[action.fighter]) if refreshed and not action.begun else fight[action.fighter]


def begin(fight: GameFight, action: Action) -> None:
    if fight.game.turns.refreshed and not action.begun:
        fight.put(as_it_begins(fight, action))
        fight.update_action(action.id, begun=True)


def commit(fight: GameFight, plan: Plan) -> None:
    if action := plan.action:
        begin(fight, action)
        if plan.cost:
            fight.update_action(action.id, left=action.left - plan.cost)
    plan.play()


def require_fighting(fight: GameFight) -> None:
    if fight.phase != "fighting":
        raise Refusal("The fight has not started. A GM starts it with /encounter start.")


def require_no_exchange(fight: GameFight, fighter: Fighter | None = None) -> None:
    """Refuse while this fighter's exchange waits or, with no fighter, while any does."""
    if exchange := fight.exchange_of(fighter) if fighter else next(iter(fight.exchanges), None):
        attacker, target = fight[exchange.attacker].name, fight[exchange.target].name
        if question := fight.game.exchanges.questions.get(exchange.stage):
            asked, verb = fight[exchange.asked].name, question.declined.verb
            raise Refusal(f"{asked} must first {question.choice}, on its card or with /{verb}. A GM may do it.")
        raise Refusal(f"{target} must first answer {attacker}'s attack, on its card or with /defend. A GM may do it.")


def plan_waiting(fight: GameFight, fighter: Fighter) -> Plan:
    if fight.free_turns:
        raise Refusal("With free turns there is no order to wait in: act whenever you like.")
    action = usable_action(fight, fighter)
    if action.waited:
        raise Refusal(f"{fighter.name} has already waited with this action. Use it, or give it up with /next.")
    if action.moved or action.left < WHOLE:
        raise Refusal(f"{fighter.name} has begun to use this action. Finish it, or give it up with /next.")
    if len(who.pending_actions(fight)) == 1:
        raise Refusal(f"{fighter.name} is already last in this turn. Act, or give the action up with /next.")

    def play() -> None:
        fight.update_action(action.id, waited=True)
        fight.actions.append(fight.actions.pop(0))
        fight.emit(Waited(fighter=fighter.id))

    return Plan(action, 0, play)


def passer(fight: GameFight, command: c.Next) -> Fighter | None:
    """None where a GM ends a turn in which nobody can act."""
    for_anybody = command.by.gm and command.actor is None
    if for_anybody and not is_live(fight):
        return None
    return fight[fight.actions[0].fighter] if for_anybody and not fight.free_turns else who.actor(fight, command)


def plan_passing(fight: GameFight, fighter: Fighter | None) -> Plan:
    if fighter is None:
        return Plan(None, 0, lambda: _end_turn(fight))
    action = usable_action(fight, fighter)
    return Plan(action, action.left, lambda: fight.emit(Passed(fighter=fighter.id)))


def give_turn(fight: GameFight, command: c.GiveTurn) -> None:
    require_fighting(fight)
    require_no_exchange(fight)
    if command.target is None:
        _end_turn(fight)
        return
    fighter = who.find(fight, command.target)
    if reason := fight.incapacity(fighter):
        raise Refusal(f"{fighter.name} is {reason}, and could not use an action.")
    put_first(fight, fighter)
    fight.emit(ActionGiven(fighter=fighter.id))


def put_first(fight: GameFight, fighter: Fighter) -> None:
    rank = min([0, *(action.rank for action in fight.actions)]) - 1
    fight.actions.insert(0, Action(id=fight.new_id(), fighter=fighter.id, rank=rank))


def is_live(fight: GameFight) -> bool:
    """Whether anybody still has something to do in this turn."""
    for action in fight.actions:
        if fight.can_act(fight[action.fighter]):
            return True
    return bool(fight.exchanges)


def advance(fight: GameFight, *, may_end: bool) -> None:
    """After any command: clear away what is spent or lost, and bring the next action up."""
    if fight.phase != "fighting":
        return
    awaiting = {exchange.action for exchange in fight.exchanges} if fight.exchanges else ()
    fight.actions = [action for action in fight.actions if action.left or action.id in awaiting]
    if may_end and not is_live(fight):
        _end_turn(fight)
    if not fight.free_turns:
        while fight.actions and not fight.can_act(fight[fight.actions[0].fighter]):
            del fight.actions[0]
        if fight.actions:
            begin(fight, fight.actions[0])


def _end_turn(fight: GameFight) -> None:
    fight.emit(TurnEnded(fight.turn))
    if fight.game.turns.end:
        fight.game.turns.end(fight)
    end_surprise(fight)
    for fighter in [each for each in fight.fighters.values() if each.modifiers]:
        _count_down_modifiers(fight, fighter)
    _begin_turn(fight)


def _count_down_modifiers(fight: GameFight, fighter: Fighter) -> None:
    left = [replace(each, turns=each.turns - 1) if each.turns else each for each in fighter.modifiers]
    fight.update(fighter, modifiers=tuple(left))
    for each in left:
        if each.turns == 0:
            fight.set_modifier(fighter, Modifier(amount=0, reason=each.reason))


def end_surprise(fight: GameFight) -> None:
    for fighter in [each for each in fight.fighters.values() if each.surprised]:
        fight.update(fighter, surprised=False)


def _begin_turn(fight: GameFight) -> None:
    fight.turn += 1
    fight.emit(TurnBegan(fight.turn))
    fight.actions = list(fight.game.turns.draw_up(fight))
    for fighter in [each for each in fight.fighters.values() if each.out != each.missed_the_draw]:
        fight.update(fighter, missed_the_draw=fighter.out)


def give_newcomers_action(fight: GameFight, fighter: Fighter) -> None:
    """C11."""
    if fight.phase == "fighting":
        fight.actions.append(Action(id=fight.new_id(), fighter=fighter.id))
