"""An attack, and each stage at which it waits (C16 to C20)."""

from rules import commands as c
from rules.engine import defenses, turns, who
from rules.errors import Refusal
from rules.events import Answered, Asked, Declared, Dropped, Event, Said
from rules.frozen import replace
from rules.game import GameFight
from rules.model import Exchange, Fighter
from rules.names import clean_name, tidy
from rules.plans import TAKE_IT, AttackPlan, Defense
from rules.terms import HowAnswered

LONGEST_NARRATION = 200
_NOBODY = c.Caller()


def plan_attack(fight: GameFight, attacker: Fighter, command: c.Attack) -> AttackPlan[Exchange]:
    action = turns.usable_action(fight, attacker)
    if command.target is None:
        raise Refusal(f"Say whom to {command.move}, with target:.")
    target = who.find(fight, command.target)
    if target.id == attacker.id:
        raise Refusal(f"{attacker.name} cannot attack themself. Pick another target.")
    if target.dead or target.out:
        raise Refusal(f"{target.name} is {'dead' if target.dead else 'out of the fight'}. Pick another target.")
    if fight.exchanges:
        turns.require_no_exchange(fight, target)
    say = narration(command.say)
    plan = fight.game.exchanges.plan(fight, turns.as_it_begins(fight, action), action, target, command)
    return replace(plan, play=lambda: _attack(fight, plan, command, say))


def narration(typed: str | None) -> str:
    return clean_name(typed, "A line of narration", LONGEST_NARRATION) if typed and tidy(typed) else ""


def _attack(fight: GameFight, plan: AttackPlan[Exchange], command: c.Attack, say: str) -> None:
    fight.current_exchange = fight.new_id()
    begun = replace(plan.exchange, id=fight.current_exchange, entry=fight.entry, attacker_says=say)
    repeatable = replace(command, target=begun.target, actor=None, location=None, say=None, by=_NOBODY, entry=0)
    attacker = fight.update(fight[begun.attacker], last_attack=repeatable, last_attack_turn=fight.turn)
    exchange = fight.game.exchanges.declare(fight, begun, plan.test)
    if say:
        fight.emit(Said(fighter=attacker.id, line=say))
    fight.release(attacker, sparing=begun.target)
    _go_on(fight, exchange, len(fight.exchanges), has_waited=False)


def _go_on(fight: GameFight, exchange: Exchange | None, place: int, *, has_waited: bool = True) -> None:
    """Play an exchange on until it needs a person, and leave it waiting at this place."""
    if exchange and exchange.stage == "defense":
        orders = fight[exchange.target].orders.defense
        ordered = None if orders == "ask" else defenses.by_orders(fight, exchange, orders)
        why = _why_helpless(fight, exchange) if ordered is None or ordered is TAKE_IT else None
        if why is not None:
            exchange = _resolve(fight, exchange, TAKE_IT, "forced", why)
        elif ordered:
            exchange = _resolve(fight, exchange, ordered, "orders")
    if exchange and (has_waited or exchange.stage != "defense"):
        # A new id gives the wait its own card and deadline, and leaves the last one's buttons dead.
        exchange = replace(exchange, id=fight.new_id(), rolled_in=fight.entry)
        fight.emit(Asked(exchange.id, exchange.stage, fighter=exchange.waits_for))
    if exchange:
        fight.exchanges.insert(place, exchange)
    fight.current_exchange = 0


def _why_helpless(fight: GameFight, exchange: Exchange) -> str | None:
    """None if the target has a choice. The reason may be empty."""
    legal, closed = defenses.survey(fight, exchange, first_will_do=True)
    return None if legal else next(reversed(closed.values()), "")


def defend(
    fight: GameFight, exchange: Exchange, defense: Defense, how: HowAnswered, *, why: str = "", say: str = ""
) -> None:
    """Go on with an exchange that has waited for its defense."""
    place = _take_up(fight, exchange)
    if say:
        fight.emit(Said(fighter=exchange.target, line=say))
    _go_on(fight, _resolve(fight, replace(exchange, target_says=say), defense, how, why), place)


def _resolve(
    fight: GameFight, exchange: Exchange, defense: Defense, how: HowAnswered, why: str = ""
) -> Exchange | None:
    target, attacker = exchange.target, exchange.attacker
    weapon = held.name if defense.maneuver == "weapon" and (held := fight[target].sheet.weapon) else ""
    fight.emit(Answered(defense.name, how, defense.maneuver, why or None, weapon, fighter=target, other=attacker))
    return fight.game.exchanges.resolve(fight, exchange, defense)


def resume(fight: GameFight, exchange: Exchange, answer: c.Answer, how: HowAnswered) -> None:
    """Go on with an exchange that has waited at one of its game's own stages."""
    place, question = _take_up(fight, exchange), fight.game.exchanges.questions[exchange.stage]
    _go_on(fight, question.answer(fight, exchange, answer, how), place)


def drop(fight: GameFight, exchange: Exchange) -> None:
    _take_up(fight, exchange)
    fight.emit(Dropped(fighter=exchange.attacker, other=exchange.target))
    fight.current_exchange = 0


def review(fight: GameFight) -> None:
    """Drop or resolve what a change has left unable to wait (C20). One exchange's end can affect another."""
    for exchange in fight.exchanges:
        if not fight.can_act(fight[exchange.attacker]) or fight[exchange.target].dead or fight[exchange.target].out:
            drop(fight, exchange)
        elif question := fight.game.exchanges.questions.get(exchange.stage):
            if question.has_a_choice(fight, exchange):
                continue
            resume(fight, exchange, question.declined, "forced")
        elif (why := _why_helpless(fight, exchange)) is not None:
            defend(fight, exchange, TAKE_IT, "forced", why=why)
        else:
            continue
        review(fight)
        return


def _take_up(fight: GameFight, exchange: Exchange) -> int:
    """End its wait, and repeat what its card has shown. Returns where it waited."""
    fight.current_exchange, place = exchange.id, fight.exchanges.index(exchange)
    for event in _opening(fight, exchange):
        fight.emit(
            replace(event, recap=True, entry=exchange.entry)
            if isinstance(event, Declared)
            else replace(event, recap=True)
        )
    del fight.exchanges[place]
    return place


def _opening(fight: GameFight, exchange: Exchange) -> list[Event]:
    declared, *rest = fight.game.exchanges.opening(fight, exchange)
    lines = (exchange.attacker, exchange.attacker_says), (exchange.target, exchange.target_says)
    return [declared, *(Said(fighter=fighter, line=line) for fighter, line in lines if line), *rest]


def waiting_events(fight: GameFight, exchange: Exchange) -> list[Event]:
    """What the card of an exchange shows while it waits."""
    return list(map(fight.stamp, _opening(fight, exchange) + fight.game.exchanges.preview(fight, exchange)))


def owed(fight: GameFight, exchange: Exchange) -> str:
    question = fight.game.exchanges.questions.get(exchange.stage)
    return question.owed if question else "a defense"
