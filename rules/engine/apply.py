"""The one way in which an encounter changes."""

from collections.abc import Callable
from typing import Any

from rules import commands as c
from rules.dice import Dice, NoDice, WouldRoll
from rules.engine import actions, corrections, exchanges, roster, turns
from rules.errors import Refusal, listing
from rules.events import Event
from rules.fight import AnyFight
from rules.game import GAME_OPTIONS, AnyGame
from rules.games import fight_of
from rules.model import State

_HANDLERS: dict[type[c.Command], Callable[[AnyFight, Any], None]] = {
    c.Start: turns.start,
    c.Wait: turns.wait,
    c.Next: turns.give_up,
    c.GiveTurn: turns.give_turn,
    c.Join: roster.join,
    c.Leave: roster.leave,
    c.AddNpc: roster.add_npcs,
    c.Remove: roster.remove,
    c.Attack: exchanges.attack,
    c.Defend: exchanges.defend,
    c.GiveOrders: exchanges.give_orders,
    c.Escape: actions.escape,
    c.Act: actions.act,
    c.Check: actions.check,
    c.Release: actions.release,
    c.Stand: actions.stand,
    c.Wield: actions.wield,
    c.Move: actions.move,
    c.Set: corrections.change_setting,
    c.Damage: corrections.damage,
    c.Hit: corrections.hit,
    c.Heal: corrections.heal,
    c.SetCondition: corrections.set_condition,
    c.Place: corrections.place,
    c.Edit: corrections.edit,
}


def apply(state: State, command: c.Command, dice: Dice) -> tuple[State, tuple[Event, ...]]:
    """Carry out a command. A `Refusal` is raised before any die is drawn."""
    fight = fight_of(state, dice)
    if fight.phase == "closed":
        raise Refusal("That encounter is closed. A GM can begin another with /encounter open.")
    if isinstance(command, c.GmCommand):
        require_gm(command.by, command.verb)
    check_game_has(fight.game, command)
    was_live = turns.is_live(fight)
    _HANDLERS[type(command)](fight, command)
    exchanges.review(fight)
    turns.advance(fight, may_end=was_live and fight.turn == state.turn)
    return fight.freeze(), tuple(fight.events)


def objection(state: State, command: c.Command) -> str | None:
    """Why the rules would refuse a command; None if they would accept it."""
    try:
        apply(state, command, NoDice())
    except Refusal as refusal:
        return str(refusal)
    except WouldRoll:
        pass
    return None


def require_gm(caller: c.Caller, verb: str) -> None:
    if not caller.gm:
        raise Refusal(f"Only a GM of this encounter can use /{verb}. A GM can name more with /encounter gm.")


def check_game_has(game: AnyGame, command: c.Command) -> None:
    verb = command.verb
    if isinstance(command, c.Attack) and verb not in game.moves + game.defenses:
        use = game.instead.get(verb) or listing(f"/{move}" for move in game.moves)
        raise Refusal(f"/{verb} belongs to another game. In {game.title}, use {use}.")
    check_options(game, command)


def check_options(game: AnyGame, command: c.Command) -> None:
    verb = command.verb
    allowed = game.options.get(verb, ())
    given = dict(command.options())
    if foreign := [name for name in given if name in GAME_OPTIONS and name not in allowed]:
        takes = f" Here it takes {listing(allowed, 'and')}." if allowed else ""
        raise Refusal(f"In {game.title}, /{verb} has no {listing(foreign)} option: leave that out.{takes}")
    if given.get("modifier", 0) not in game.modifiers:
        low, high = min(game.modifiers), max(game.modifiers)
        raise Refusal(f"In {game.title}, modifier goes from {low} (easier) to +{high} (harder).")
