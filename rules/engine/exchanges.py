"""An attack, and each stage at which it waits (C16 to C20)."""

from rules import commands as c
from rules.engine import defenses, turns, who
from rules.errors import Refusal
from rules.events import Answered, Asked, Declared, Dropped, Event, Verdict
from rules.frozen import replace
from rules.game import GameFight
from rules.model import Exchange, Fighter
from rules.plans import TAKE_IT, AttackPlan, Defense
from rules.terms import HowAnswered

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
    plan = fight.game.exchanges.plan(fight, turns.as_it_begins(fight, action), action, target, command)
    return replace(plan, play=lambda: _attack(fight, plan, command))


def _attack(fight: GameFight, plan: AttackPlan[Exchange], command: c.Attack) -> None:
    planned = plan.exchange
    attacker, fight.current_exchange = fight[planned.attacker], fight.new_id()
    repeatable = replace(command, target=planned.target, actor=None, location=None, by=_NOBODY, entry=0)
    fight.update(attacker, last_attack=repeatable, last_attack_turn=fight.turn)
    exchange = fight.game.exchanges.declare(
        fight, replace(planned, id=fight.current_exchange, entry=fight.entry), plan.test
    )
    fight.release(attacker, sparing=planned.target)
    if exchange is None:
        fight.emit(Verdict(landed=False, fighter=attacker.id, other=planned.target))
    else:
        fight.exchanges.append(exchange)
        orders = fight[exchange.target].orders.defense
        ordered = None if orders == "ask" else defenses.by_orders(fight, exchange, orders)
        why = _why_helpless(fight, exchange) if ordered is None or ordered is TAKE_IT else None
        if why is not None:
            _resolve(fight, exchange, TAKE_IT, "forced", why)
        elif ordered:
            _resolve(fight, exchange, ordered, "orders")
    fight.current_exchange = 0


def _why_helpless(fight: GameFight, exchange: Exchange) -> str | None:
    """None if the target has a choice. The reason may be empty."""
    legal, closed = defenses.survey(fight, exchange)
    return None if legal else next(reversed(closed.values()), "")


def defend(fight: GameFight, exchange: Exchange, defense: Defense, how: HowAnswered, why: str = "") -> None:
    """Go on with an exchange that has waited for its defense."""
    _recap(fight, exchange)
    _resolve(fight, exchange, defense, how, why)


def _resolve(fight: GameFight, exchange: Exchange, defense: Defense, how: HowAnswered, why: str = "") -> None:
    place = _stop_waiting(fight, exchange)
    fight.emit(
        Answered(defense.name, how, defense.maneuver, why or None, fighter=exchange.target, other=exchange.attacker)
    )
    _wait_again(fight, fight.game.exchanges.resolve(fight, exchange, defense), place)


def resume(fight: GameFight, exchange: Exchange, how: HowAnswered, *, takes_the_offer: bool) -> None:
    """Go on with an exchange that has waited at one of its game's own stages."""
    _recap(fight, exchange)
    place, question = _stop_waiting(fight, exchange), fight.game.exchanges.questions[exchange.stage]
    _wait_again(fight, question.answer(fight, exchange, takes_the_offer, how), place)


def _stop_waiting(fight: GameFight, exchange: Exchange) -> int:
    place = fight.exchanges.index(exchange)
    del fight.exchanges[place]
    return place


def _wait_again(fight: GameFight, exchange: Exchange | None, place: int) -> None:
    if exchange:
        # A new id gives the question its own card and deadline, and leaves the last one's buttons dead.
        fight.exchanges.insert(place, exchange := replace(exchange, id=fight.new_id()))
        fight.emit(Asked(exchange.id, exchange.stage, fighter=exchange.asked))
    fight.current_exchange = 0


def drop(fight: GameFight, exchange: Exchange) -> None:
    _recap(fight, exchange)
    fight.exchanges.remove(exchange)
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
            resume(fight, exchange, "forced", takes_the_offer=False)
        elif (why := _why_helpless(fight, exchange)) is not None:
            defend(fight, exchange, TAKE_IT, "forced", why)
        else:
            continue
        review(fight)
        return


def _recap(fight: GameFight, exchange: Exchange) -> None:
    fight.current_exchange = exchange.id
    for event in fight.game.exchanges.opening(fight, exchange):
        fight.emit(
            replace(event, recap=True, entry=exchange.entry)
            if isinstance(event, Declared)
            else replace(event, recap=True)
        )


def waiting_events(fight: GameFight, exchange: Exchange) -> list[Event]:
    """What the card of an exchange shows while it waits."""
    rules = fight.game.exchanges
    previews = rules.preview(fight, exchange) if rules.preview else []
    return [fight.stamp(event) for event in rules.opening(fight, exchange) + previews]


def owed(fight: GameFight, exchange: Exchange) -> str:
    question = fight.game.exchanges.questions.get(exchange.stage)
    return question.owed if question else "a defense"
