"""Fighters who act by themselves: `/auto`, and orders to act (C27, C28)."""

from rules import commands as c
from rules.engine import exchanges, sides, turns, who
from rules.errors import Refusal
from rules.events import PlayedAutomatically
from rules.game import GameFight
from rules.model import Action, Fighter
from rules.plans import Plan

MOST_TURNS = 3  # that one command's orders may end


def plan_handing_over(fight: GameFight, fighter: Fighter) -> Plan:
    """`/auto` itself takes nothing. What the tactics then choose does."""
    action = turns.usable_action(fight, fighter)
    if busy := busy_quarry(fight, fighter):
        raise Refusal(f"{fighter.name} would go for {busy.name}, who is in an exchange. Wait for that, or use Act….")
    return Plan(action)


def play_action(fight: GameFight, action: Action, command: c.Auto) -> None:
    fighter = fight[action.fighter]
    usually_smart = fighter.orders.action == "smart" or (fighter.owner is not None and not has_orders(fighter))
    fight.emit(PlayedAutomatically("idle" if command.idle else "asked", fighter=fighter.id))
    while True:
        take_step(fight, action, smart=usually_smart if command.smart is None else command.smart)
        turns.advance(fight, may_end=True)
        if action.id not in [each.id for each in who.ready(fight)] or busy_quarry(fight, fight[fighter.id]):
            return


def follow_orders(fight: GameFight, began_in: int) -> None:
    """`began_in` is the turn in which the command was given."""
    playing = None
    while fight.turn < max(1, began_in) + MOST_TURNS and (action := next_by_orders(fight)):
        if action.id != playing:
            playing = action.id
            fight.emit(PlayedAutomatically("orders", fighter=action.fighter))
        take_step(fight, action, smart=fight[action.fighter].orders.action == "smart")
        turns.advance(fight, may_end=True)


def take_step(fight: GameFight, action: Action, *, smart: bool) -> None:
    fight.note_work(1)
    turns.commit(fight, (fight.tactics.smart if smart else fight.tactics.plain)(fight, fight[action.fighter]))
    exchanges.review(fight)


def has_orders(fighter: Fighter) -> bool:
    return fighter.orders.action != "ask"


def orders_rest(fight: GameFight) -> bool:
    """Once the fight is decided and nobody is left to play by hand, they would only pass for ever."""
    return sides.is_decided(fight) and all(map(has_orders, fight.still_fighting()))


def next_by_orders(fight: GameFight) -> Action | None:
    """With free turns too, orders keep to the list: only a person may act out of order."""
    for action in who.ready(fight)[:1]:
        if fight.free_turns and action != min(who.pending_actions(fight), key=lambda each: each.rank):
            return None
        if has_orders(fighter := fight[action.fighter]) and not busy_quarry(fight, fighter):
            return None if orders_rest(fight) else action
    return None


def awaited(fight: GameFight) -> list[Action]:
    """The ready actions, less those whose orders only wait for their place or their quarry."""
    ready = who.ready(fight)
    if not fight.free_turns or orders_rest(fight):
        return ready
    paused = next_by_orders(fight)
    return [action for action in ready if action is paused or not has_orders(fight[action.fighter])]


def busy_quarry(fight: GameFight, fighter: Fighter) -> Fighter | None:
    quarry = quarry_of(fight, fighter) if fight.exchanges else None
    return quarry if quarry and fight.exchange_of(quarry) else None


def quarry_of(fight: GameFight, fighter: Fighter) -> Fighter | None:
    last = fight.fighters.get(fighter.last_target or 0)
    if last and fight.still_fights(last) and fight.are_enemies(fighter, last):
        return last
    enemies = [each for each in fight.still_fighting() if fight.are_enemies(fighter, each)]
    mates = (each for each in fight.fighters.values() if each.side == fighter.side and each.id != fighter.id)
    taken = [each.last_target for each in mates if each.last_attack and fight.can_act(each)]
    return min(enemies, key=lambda enemy: (abs(enemy.at - fighter.at) or 1, taken.count(enemy.id)), default=None)
