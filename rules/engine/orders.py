"""Giving a fighter standing orders (C18, C28, S26, S32)."""

from rules import commands as c
from rules.engine import who
from rules.engine.exchanges import require_known_defense
from rules.errors import Refusal, listing, within
from rules.events import OrdersGiven
from rules.frozen import replace
from rules.game import GameFight
from rules.model import Orders

MOST_ORDERED_POOL = 99


def give_orders(fight: GameFight, command: c.GiveOrders) -> None:
    fighter = who.actor(fight, command)
    orders = default_orders(fighter.owner) if command.reset else fighter.orders
    if command.defense is not None:
        require_known_defense(fight, command.defense, ("ask", "auto", "none"))
        orders = replace(orders, defense=command.defense)
    if command.maneuver is not None:
        orders = replace(orders, maneuver=command.maneuver)
    if command.pool is not None:
        orders = replace(orders, pool=within("pool", command.pool, 0, MOST_ORDERED_POOL))
    if command.action is not None:
        if command.action not in (known := ("ask", "auto", *fight.game.moves)):
            raise Refusal(f"In {fight.game.title}, action can be {listing(known)}.")
        orders = replace(orders, action=command.action)
    if command.karma not in (None, replace(fighter, orders=orders).karma_order):
        orders = replace(orders, karma=command.karma)
    if orders == fighter.orders:
        raise Refusal(f"{fighter.name}'s orders are: {describe_orders(orders)}. Give an option to change them.")
    fight.update(fighter, orders=orders)
    fight.emit(OrdersGiven(orders, fighter=fighter.id))


def default_orders(owner: int | None) -> Orders:
    return Orders(defense="auto" if owner is None else "ask")


def describe_orders(orders: Orders) -> str:
    action = None if orders.action == "ask" else orders.action
    parts = {
        "defense": orders.defense,
        "action": action,
        "maneuver": orders.maneuver,
        "pool": orders.pool,
        "karma": orders.karma,
    }
    return ", ".join(f"{name} {value}" for name, value in parts.items() if value is not None)
