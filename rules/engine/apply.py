"""The one way in which an encounter changes."""

from collections.abc import Callable
from math import inf
from typing import get_type_hints

from rules import commands as c
from rules.dice import Dice
from rules.engine import (
    actions,
    answers,
    automatic,
    corrections,
    exchanges,
    groups,
    modifiers,
    orders,
    roster,
    sides,
    taking_up,
    turns,
)
from rules.engine.checking import require_known
from rules.engine.planning import plan
from rules.errors import Refusal
from rules.events import Event
from rules.game import GameFight, Tactics
from rules.games import fight_of
from rules.model import State


def apply(
    state: State, command: c.Command, dice: Dice, tactics: Tactics, *, most_steps: float = inf
) -> tuple[State, tuple[Event, ...]]:
    """Carry out a command, and the orders that it sets going. A `Refusal` is raised before any die is drawn."""
    fight = fight_of(state, dice)
    fight.entry, fight.tactics, fight.work_allowed = command.entry, tactics, most_steps
    if fight.phase == "closed":
        raise Refusal("That encounter is closed. A GM can begin another with /encounter open.")
    if isinstance(command, c.GmCommand):
        require_gm(command.by, command.verb)
    if not isinstance(command, c.Auto):
        _step(fight, command)
    elif action := plan(fight, command).action:
        automatic.play_action(fight, action, command)
    begins_quick_fight = isinstance(command, c.Start) and command.first is not None
    if automatic.next_by_orders(fight) and not begins_quick_fight and fight.freeze() != state:
        automatic.follow_orders(fight, state.turn)
    return fight.freeze(), tuple(fight.events)


def require_gm(caller: c.Caller, verb: str) -> None:
    if not caller.gm:
        raise Refusal(f"Only a GM of this encounter can use /{verb}. A GM can name more with /encounter gm.")


def _step(fight: GameFight, command: c.Command) -> None:
    require_known(fight.game, command)
    was_live, turn = turns.is_live(fight), fight.turn
    if members := groups.group_of(fight, command):
        groups.for_each(fight, command, members, carry_out)
    else:
        carry_out(fight, answers.as_meant(fight, command))
    sides.remember(fight)
    exchanges.review(fight)
    turns.advance(fight, may_end=was_live and fight.turn == turn)


def carry_out(fight: GameFight, command: c.Command) -> None:
    """Whatever refuses does so before it changes anything."""
    if isinstance(command, c.Deed):
        turns.commit(fight, plan(fight, command))
    elif isinstance(command, c.Answer):
        answers.answer(fight, command)
    else:
        _HANDLERS[type(command)](fight, command)


def _start(fight: GameFight, command: c.Start) -> None:
    taking_up.take_up_all(fight, command.characters)
    turns.start(fight, command)


def _by_command(*handlers: Callable[..., None]) -> dict[type[c.Command], Callable[..., None]]:
    return {get_type_hints(each)["command"]: each for each in handlers}


_HANDLERS = _by_command(
    *(_start, turns.give_turn, orders.give_orders, actions.check, modifiers.give),
    *(roster.join, roster.leave, roster.add_npcs, roster.remove),
    *(corrections.change_setting, corrections.damage, corrections.hit, corrections.heal, corrections.set_condition),
    *(corrections.place, corrections.change_side, corrections.note, corrections.edit),
)
