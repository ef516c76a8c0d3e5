"""Giving a fighter standing orders (C18, C28, S26, S32)."""

from msgspec import structs

from rules import commands as c
from rules.engine import defenses, who
from rules.engine.checking import require_known_options
from rules.errors import Refusal, listing, within
from rules.events import OrdersGiven
from rules.frozen import replace
from rules.game import Game, GameFight
from rules.orders import Orders
from rules.terms import FleeOrder

MOST_ORDERED_POOL = 99


def give_orders(fight: GameFight, command: c.GiveOrders) -> None:
    fighter = who.actor(fight, command)
    require_possible(fight.game, command)
    before = replace(fighter, orders=default_orders(fighter.owner)) if command.reset else fighter
    given = ((name, getattr(command, name), usual) for name, usual in structs.asdict(before.orders_in_force).items())
    orders = structs.replace(before.orders, **{name: new for name, new, usual in given if new not in (None, usual)})
    if orders == fighter.orders:
        raise Refusal(f"{fighter.name}'s orders are: {describe_orders(orders)}. Give an option to change them.")
    fight.update(fighter, orders=orders)
    fight.emit(OrdersGiven(orders, fighter=fighter.id))


def require_possible(game: Game, command: c.GiveOrders) -> None:
    require_known_options(game, command)
    if command.defense is not None:
        defenses.require_known(game, command.defense, ("ask", "auto", "smart", "none"))
    within("The number of pool dice", command.pool or 0, 0, MOST_ORDERED_POOL)
    if command.action not in (None, *(known := ("ask", "auto", "smart", "defend", *game.moves))):
        raise Refusal(f"In {game.title}, the order “action” can be {listing(known)}.")
    require_known_flee(game, command.flee)


def require_known_flee(game: Game, order: FleeOrder | None) -> None:
    if order not in (None, *(known := ("never", *game.plain.flee_levels))):
        raise Refusal(f"In {game.title}, the order “flee” can be {listing(known)}.")


def default_orders(owner: int | None) -> Orders:
    return Orders(defense="auto" if owner is None else "ask")


def describe_orders(orders: Orders) -> str:
    told = structs.asdict(orders) | ({} if orders.action != "ask" else {"action": None})
    return ", ".join(f"{name} {value}" for name, value in told.items() if value is not None)
