"""The one way in which an encounter changes."""

from math import inf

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
        return
    match command:
        case c.Answer():
            answers.answer(fight, command)
        case c.Start():
            taking_up.take_up_all(fight, command.characters)
            turns.start(fight, command)
        case c.GiveTurn():
            turns.give_turn(fight, command)
        case c.Join():
            roster.join(fight, command)
        case c.Leave():
            roster.leave(fight, command)
        case c.AddNpc():
            roster.add_npcs(fight, command)
        case c.Remove():
            roster.remove(fight, command)
        case c.GiveOrders():
            orders.give_orders(fight, command)
        case c.Check():
            actions.check(fight, command)
        case c.Set():
            corrections.change_setting(fight, command)
        case c.Damage():
            corrections.damage(fight, command)
        case c.Hit():
            corrections.hit(fight, command)
        case c.Heal():
            corrections.heal(fight, command)
        case c.SetCondition():
            corrections.set_condition(fight, command)
        case c.SetPosition():
            corrections.place(fight, command)
        case c.SetSide():
            corrections.change_side(fight, command)
        case c.Note():
            corrections.note(fight, command)
        case c.SetModifier():
            modifiers.give(fight, command)
        case c.Edit():
            corrections.edit(fight, command)
        case _:
            raise TypeError(f"/{command.verb} is no command of an encounter")
