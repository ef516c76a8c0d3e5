"""An attack, the wait for its defense, and standing orders (C16 to C20)."""

from contextlib import suppress

from rules import commands as c
from rules.engine import turns, who
from rules.errors import NoDefense, Refusal, listing, within
from rules.events import Answered, Declared, Dropped, Event, OrdersGiven, Verdict
from rules.frozen import replace
from rules.game import Defense, GameFight
from rules.model import Exchange, Orders
from rules.terms import (
    DefenseOrder,
    HowAnswered,
    one_of,
)

TAKE_IT = Defense("none")
MOST_ORDERED_POOL = 99


def attack(fight: GameFight, command: c.Attack) -> None:
    if command.move not in fight.game.moves:
        defend(fight, as_defense(fight, command))
    elif exchange := declare(fight, command):
        orders = fight[exchange.target].orders.defense
        if not legal_defenses(fight, exchange):
            resolve(fight, exchange, TAKE_IT, "forced")
        elif orders != "ask":
            resolve(fight, exchange, by_orders(fight, exchange, orders), "orders")
    fight.current_exchange = 0


def declare(fight: GameFight, command: c.Attack) -> Exchange | None:
    """Make the attack, up to the point where the target chooses. Returns its exchange, unless it has missed."""
    attacker = who.actor(fight, command)
    action = turns.take_action(fight, attacker)
    if command.target is None:
        raise Refusal(f"Say whom to {command.move}, with target:.")
    target = who.find(fight, command.target)
    if target.id == attacker.id:
        raise Refusal(f"{attacker.name} cannot attack themself. Pick another target.")
    if target.dead:
        raise Refusal(f"{target.name} is dead. Pick another target.")
    turns.require_no_exchange(fight, target)
    fight.current_exchange = fight.new_id()
    repeatable = replace(command, target=target.id, actor=None, location=None, by=c.Caller(), entry=0)
    fight.update(attacker, last_attack=repeatable)
    begun = Exchange(
        id=fight.current_exchange,
        action=action.id,
        attacker=attacker.id,
        target=target.id,
        move=command.move,
        aimed=command.aimed,
        entry=command.entry,
    )
    exchange = fight.game.declare(fight, action, begun, command)
    if exchange is None:
        fight.emit(Verdict(landed=False, fighter=attacker.id, other=target.id))
    else:
        fight.exchanges.append(exchange)
    return exchange


def as_defense(fight: GameFight, command: c.Attack) -> c.Defend:
    """Twilight's `/throw` is a defense."""
    answer = c.Defend(
        one_of(command.move, fight.game.defenses), modifier=command.modifier, actor=command.actor, by=command.by
    )
    if command.target is not None:
        attacker = who.find(fight, command.target)
        waiting = fight.exchange_of(attacker)
        if waiting is None or waiting.attacker != attacker.id:
            raise Refusal(f"In {fight.game.title} a {command.move} answers an attack, and {attacker.name} made none.")
        if command.actor is None:
            who.default_actor(fight, command.by, [waiting.target])
        answer = replace(answer, exchange=waiting.id)
    return answer


def defend(fight: GameFight, command: c.Defend) -> None:
    exchange = exchange_to_answer(fight, command)
    if command.timed_out:
        defense = by_orders(fight, exchange, "auto")
    elif command.defense == "none":
        if command.maneuver or command.part or command.pool:
            raise Refusal("Taking the blow uses no maneuver and no pool. Leave those out, or pick another defense.")
        defense = TAKE_IT
    else:
        _require_known(fight, command.defense, ("none",))
        try:
            defense = _checked(fight, exchange, command)
        except Refusal as refusal:
            legal = [each.name for each in legal_defenses(fight, exchange)]
            hint = "" if command.defense in legal else f" The defense can be {listing([*legal, 'none'])}."
            raise Refusal(f"{refusal}{hint}") from None
    _recap(fight, exchange)
    resolve(fight, exchange, defense, "timeout" if command.timed_out else "chosen")


def exchange_to_answer(fight: GameFight, command: c.Defend) -> Exchange:
    waiting = fight.exchanges
    if command.exchange is None:
        fighter = who.actor(fight, command, who.attacked(fight))
        for exchange in waiting:
            if exchange.target == fighter.id:
                return exchange
        raise Refusal(f"Nobody is attacking {fighter.name}. A defense answers an attack that waits.")
    for exchange in waiting:
        if exchange.id == command.exchange and (
            command.actor is None or who.find(fight, command.actor).id == exchange.target
        ):
            who.require_control(fight[exchange.target], command.by)
            return exchange
    raise Refusal("That attack is no longer waiting for a defense. /board shows the fight as it stands.")


def _require_known(fight: GameFight, defense: str, others: tuple[str, ...]) -> None:
    if defense not in (known := (*others, *fight.game.defenses)):
        raise Refusal(f"{fight.game.title} has no {defense} defense. Use {listing(known)}.")


def _checked(fight: GameFight, exchange: Exchange, command: c.Defend) -> Defense:
    target = fight[exchange.target]
    if reason := fight.incapacity(target):
        raise NoDefense(target.name, reason)
    return fight.game.defense(fight, exchange, command)


def legal_defenses(fight: GameFight, exchange: Exchange) -> list[Defense]:
    """Each defense that the target has, besides taking the blow, as it is made when nothing more is said."""
    found = []
    for name in fight.game.defenses:
        with suppress(Refusal):
            found.append(_checked(fight, exchange, c.Defend(name)))
    return found


def _why_defenseless(fight: GameFight, exchange: Exchange) -> str | None:
    for name in reversed(fight.game.defenses):
        try:
            _checked(fight, exchange, c.Defend(name))
        except NoDefense as closed:
            return closed.reason
        except Refusal:
            continue
    return None


def by_orders(fight: GameFight, exchange: Exchange, orders: DefenseOrder) -> Defense:
    choices = [*legal_defenses(fight, exchange), TAKE_IT]
    automatic = next(choice for choice in choices if choice.name not in fight.game.never_automatic)
    return next((choice for choice in choices if choice.name == orders), automatic)


def resolve(fight: GameFight, exchange: Exchange, defense: Defense, how: HowAnswered) -> None:
    fight.current_exchange = exchange.id
    why = _why_defenseless(fight, exchange) if how == "forced" else None
    fight.exchanges.remove(exchange)
    fight.emit(Answered(defense.name, how, defense.maneuver, why, fighter=exchange.target, other=exchange.attacker))
    fight.game.resolve(fight, exchange, defense)
    fight.current_exchange = 0


def drop(fight: GameFight, exchange: Exchange) -> None:
    _recap(fight, exchange)
    fight.exchanges.remove(exchange)
    fight.emit(Dropped(fighter=exchange.attacker, other=exchange.target))
    fight.current_exchange = 0


def review(fight: GameFight) -> None:
    """Drop or resolve what a change has left unable to wait (C20). One exchange's end can affect another."""
    for exchange in fight.exchanges:
        if not fight.can_act(fight[exchange.attacker]) or fight[exchange.target].dead:
            drop(fight, exchange)
        elif not legal_defenses(fight, exchange):
            _recap(fight, exchange)
            resolve(fight, exchange, TAKE_IT, "forced")
        else:
            continue
        review(fight)
        return


def _recap(fight: GameFight, exchange: Exchange) -> None:
    fight.current_exchange = exchange.id
    for event in fight.game.opening(fight, exchange):
        fight.emit(
            replace(event, recap=True, entry=exchange.entry)
            if isinstance(event, Declared)
            else replace(event, recap=True)
        )


def waiting_events(fight: GameFight, exchange: Exchange) -> list[Event]:
    """What the card of an exchange shows while it waits."""
    previews = fight.game.preview(fight, exchange) if fight.game.preview else []
    return [fight.stamp(event) for event in fight.game.opening(fight, exchange) + previews]


def give_orders(fight: GameFight, command: c.GiveOrders) -> None:
    fighter = who.actor(fight, command)
    orders = default_orders(fighter.owner) if command.reset else fighter.orders
    if command.defense is not None:
        _require_known(fight, command.defense, ("ask", "auto", "none"))
        orders = replace(orders, defense=command.defense)
    if command.maneuver is not None:
        orders = replace(orders, maneuver=command.maneuver)
    if command.pool is not None:
        orders = replace(orders, pool=within("pool", command.pool, 0, MOST_ORDERED_POOL))
    if orders == fighter.orders:
        raise Refusal(f"{fighter.name}'s orders are: {describe_orders(orders)}. Give an option to change them.")
    fight.update(fighter, orders=orders)
    fight.emit(OrdersGiven(orders, fighter=fighter.id))


def default_orders(owner: int | None) -> Orders:
    return Orders(defense="auto" if owner is None else "ask")


def describe_orders(orders: Orders) -> str:
    parts = {"defense": orders.defense, "maneuver": orders.maneuver, "pool": orders.pool}
    return ", ".join(f"{name} {value}" for name, value in parts.items() if value is not None)
