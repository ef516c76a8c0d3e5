"""The defenses that a target has, and the one that their orders give (C17, C18)."""

from functools import cache
from itertools import product

from rules import commands as c
from rules.errors import NoDefense, Refusal, listing, quote
from rules.game import Game, GameFight
from rules.model import Exchange
from rules.plans import TAKE_IT, Defense
from rules.terms import DEFENSE_NAMES, PARTS, DefenseName, DefenseOrder

_AS_USUAL = {name: c.Defend(name) for name in DEFENSE_NAMES}


def plan_defense(fight: GameFight, exchange: Exchange, command: c.Defend) -> Defense:
    if reason := fight.incapacity(target := fight[exchange.target]):
        raise NoDefense(target.name, reason)
    if command.defense not in fight.game.moves[exchange.move].defenses:
        raise Refusal(f"{quote(command.defense)} is no defense against that attack.")
    return fight.game.exchanges.defense(fight, exchange, command)


def if_legal(fight: GameFight, exchange: Exchange, command: c.Defend) -> Defense | None:
    try:
        return plan_defense(fight, exchange, command)
    except Refusal:
        return None


def as_typed(fight: GameFight, exchange: Exchange, command: c.Defend) -> Defense:
    if command.defense == "none":
        if command.maneuver or command.part or command.pool:
            raise Refusal("Taking the blow uses no maneuver and no pool. Leave those out, or pick another defense.")
        return TAKE_IT
    require_known(fight.game, command.defense, ("none",))
    try:
        return plan_defense(fight, exchange, command)
    except Refusal as refusal:
        names = [each.name for each in legal(fight, exchange)]
        hint = "" if command.defense in names else f" The defense can be {listing([*names, 'none'])}."
        raise Refusal(f"{refusal}{hint}") from None


def require_known(game: Game, defense: str, others: tuple[str, ...]) -> None:
    if defense not in (known := (*others, *game.vocabulary.defenses)):
        raise Refusal(f"{game.title} has no defense called {quote(defense)}. Use {listing(known)}.")


def survey(
    fight: GameFight, exchange: Exchange, *, first_will_do: bool = False
) -> tuple[list[Defense], dict[DefenseName, str]]:
    """The legal ones, as they are made when nothing more is said; and those that are closed, with the reason."""
    found, closed = [], {}
    for name in fight.game.moves[exchange.move].defenses:
        try:
            found.append(plan_defense(fight, exchange, _AS_USUAL[name]))
        except NoDefense as refusal:
            closed[name] = refusal.reason
        except Refusal:
            continue
        if found and first_will_do:
            break
    return found, closed


def legal(fight: GameFight, exchange: Exchange) -> list[Defense]:
    """Besides taking the blow."""
    return survey(fight, exchange)[0]


def every_way(fight: GameFight, exchange: Exchange, pool: int | None = None) -> list[Defense]:
    """Each legal defense, with each maneuver that it can use."""
    move, found = fight.game.moves[exchange.move], []
    maneuvers = () if move.ranged else fight.game.vocabulary.maneuvers
    for name, maneuver in product(move.defenses, maneuvers or [None]):
        for part in PARTS if maneuver == "hold" else [None]:
            found.append(if_legal(fight, exchange, c.Defend(name, maneuver, part, pool)))
    return list(filter(None, found))


def by_orders(fight: GameFight, exchange: Exchange, orders: DefenseOrder) -> Defense:
    if orders == "smart":
        return fight.tactics.smart_defense(fight, exchange)
    for command in _in_order(fight.game.moves[exchange.move].defenses, fight.game.plain.shuns, orders):
        if defense := if_legal(fight, exchange, command):
            return defense
    return TAKE_IT


@cache
def _in_order(known: tuple[DefenseName, ...], shunned: tuple[DefenseName, ...], orders: DefenseOrder) -> list[c.Defend]:
    names = [name for name in known if name == orders] + [name for name in known if name not in shunned]
    return [] if orders == "none" else [_AS_USUAL[name] for name in dict.fromkeys(names)]
