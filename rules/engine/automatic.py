"""Fighters who act by themselves: `/auto`, and orders to act (C27, C28)."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from rules import commands as c
from rules.engine import sides, turns, who
from rules.errors import Refusal
from rules.events import PlayedAutomatically
from rules.frozen import replace
from rules.game import GameFight
from rules.model import Action, Fighter
from rules.terms import among

MOST_TURNS = 3  # that one command's orders may end

# Plays one command, as if a person had given it.
Step = Callable[[GameFight, c.Command], None]


class LongRun(Exception):
    """Orders would take more steps than the caller allowed."""


def play_action(fight: GameFight, command: c.Auto, step: Step) -> None:
    fighter = who.actor(fight, command)
    action = turns.take_action(fight, fighter)
    if busy := busy_quarry(fight, fighter):
        raise Refusal(f"{fighter.name} would go for {busy.name}, who is in an exchange. Wait for that, or use Act….")
    fight.emit(PlayedAutomatically("idle" if command.idle else "asked", fighter=fighter.id))
    while any(each.id == action.id for each in who.ready(fight)) and not busy_quarry(fight, fight[fighter.id]):
        _take_step(fight, fight[fighter.id], command.entry, step)


def follow_orders(fight: GameFight, began_in: int, entry: int, step: Step, most_steps: int | None) -> None:
    """`began_in` is the turn in which the command was given."""
    playing, steps = None, 0
    while fight.turn < max(1, began_in) + MOST_TURNS and (action := next_by_orders(fight)):
        if steps == most_steps:
            raise LongRun
        steps += 1
        if action.id != playing:
            playing = action.id
            fight.emit(PlayedAutomatically("orders", fighter=action.fighter))
        _take_step(fight, fight[action.fighter], entry, step)


def has_orders(fighter: Fighter) -> bool:
    return fighter.orders.action != "ask"


def orders_rest(fight: GameFight) -> bool:
    """Once the fight is decided and nobody is left to play by hand, they would only pass for ever."""
    return all(map(has_orders, filter(fight.still_fights, fight.fighters.values()))) and sides.is_decided(fight)


def next_by_orders(fight: GameFight) -> Action | None:
    for action in who.ready(fight):
        if has_orders(fighter := fight[action.fighter]) and not busy_quarry(fight, fighter):
            return None if orders_rest(fight) else action
    return None


def busy_quarry(fight: GameFight, fighter: Fighter) -> Fighter | None:
    quarry = quarry_of(fight, fighter) if fight.exchanges else None
    return quarry if quarry and fight.exchange_of(quarry) else None


def quarry_of(fight: GameFight, fighter: Fighter) -> Fighter | None:
    enemies, last = sides.enemies_of(fight, fighter), fighter.last_target
    for enemy in enemies:
        if enemy.id == last and fight.still_fights(enemy):
            return enemy
    attackers = Counter(
        each.last_target
        for each in fight.fighters.values()
        if each.side == fighter.side and each.id != fighter.id and fight.can_act(each)
    )
    return min(
        filter(fight.still_fights, enemies),
        key=lambda enemy: (abs(enemy.at - fighter.at) or 1, attackers.get(enemy.id, 0)),
        default=None,
    )


def _take_step(fight: GameFight, fighter: Fighter, entry: int, step: Step) -> None:
    by = c.Caller(gm=True)
    for command in _preferences(fight, fighter):
        if fight.refusal_of(partial(step, fight, replace(command, actor=fighter.id, by=by, entry=entry))) is None:
            return
    step(fight, c.Next(actor=fighter.id, by=by, entry=entry))


def _preferences(fight: GameFight, fighter: Fighter) -> Iterator[c.FighterCommand]:
    if fight.game.must_escape(fight, fighter):
        yield c.Escape()
    if fighter.prone:
        yield c.Stand()
    if quarry := quarry_of(fight, fighter):
        if ordered := among(fighter.orders.action, fight.game.moves):
            yield c.Attack(ordered, quarry.id)
        if fighter.sheet.weapon:
            yield c.Attack("attack", quarry.id)
        yield from (c.Attack(move, quarry.id) for move in fight.game.plain_attacks(fighter))
        yield c.Move(toward=quarry.id)
