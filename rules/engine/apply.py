"""The one way in which an encounter changes."""

from rules import commands as c
from rules.dice import Dice, NoDice, WouldRoll
from rules.engine import (
    actions,
    automatic,
    corrections,
    exchanges,
    groups,
    karma,
    orders,
    roster,
    sides,
    taking_up,
    turns,
)
from rules.errors import Refusal, listing
from rules.events import Event
from rules.game import Game, GameFight
from rules.games import MOVES, fight_of
from rules.model import State
from rules.options import GAME_OPTIONS


def _carry_out(fight: GameFight, command: c.Command) -> None:
    match command:
        case c.Start():
            taking_up.take_up_all(fight, command.characters)
            turns.start(fight, command)
        case c.Wait():
            turns.wait(fight, command)
        case c.Next():
            turns.give_up(fight, command)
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
        case c.Attack():
            exchanges.attack(fight, command)
        case c.Defend():
            exchanges.defend(fight, command)
        case c.GiveOrders():
            orders.give_orders(fight, command)
        case c.Karma():
            karma.use(fight, command)
        case c.Escape():
            actions.escape(fight, command)
        case c.Act():
            actions.act(fight, command)
        case c.Check():
            actions.check(fight, command)
        case c.Release():
            actions.release(fight, command)
        case c.Stand():
            actions.stand(fight, command)
        case c.Wield():
            actions.wield(fight, command)
        case c.Move():
            actions.move(fight, command)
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
        case c.Place():
            corrections.place(fight, command)
        case c.SetSide():
            corrections.change_side(fight, command)
        case c.Note():
            corrections.note(fight, command)
        case c.Edit():
            corrections.edit(fight, command)
        case _:
            raise TypeError(f"/{command.verb} is no command of an encounter")


def apply(
    state: State, command: c.Command, dice: Dice, *, most_steps: int | None = None
) -> tuple[State, tuple[Event, ...]]:
    """Carry out a command, and the orders that it sets going. A `Refusal` is raised before any die is drawn."""
    fight = fight_of(state, dice)
    _play(fight, command)
    begins_quick_fight = isinstance(command, c.Start) and command.first is not None
    if automatic.next_by_orders(fight) and not begins_quick_fight and fight.freeze() != state:
        automatic.follow_orders(fight, state.turn, command.entry, _step, most_steps)
    return fight.freeze(), tuple(fight.events)


def _play(fight: GameFight, command: c.Command) -> None:
    if fight.phase == "closed":
        raise Refusal("That encounter is closed. A GM can begin another with /encounter open.")
    if isinstance(command, c.GmCommand):
        require_gm(command.by, command.verb)
    check_game_has(fight.game, command)
    if isinstance(command, c.Auto):
        automatic.play_action(fight, command, _step)
    else:
        _step(fight, command)


def _step(fight: GameFight, command: c.Command) -> None:
    was_live, turn = turns.is_live(fight), fight.turn
    if members := groups.group_of(fight, command):
        groups.for_each(fight, command, members, _carry_out)
    else:
        _carry_out(fight, command)
    sides.remember(fight)
    exchanges.review(fight)
    turns.advance(fight, may_end=was_live and fight.turn == turn)


def objection(state: State, command: c.Command) -> str | None:
    """Why the rules would refuse a command; None if they would accept it."""
    try:
        _play(fight_of(state, NoDice()), command)
    except Refusal as refusal:
        return str(refusal)
    except WouldRoll:
        pass
    return None


def require_gm(caller: c.Caller, verb: str) -> None:
    if not caller.gm:
        raise Refusal(f"Only a GM of this encounter can use /{verb}. A GM can name more with /encounter gm.")


def check_game_has(game: Game, command: c.Command) -> None:
    verb = command.verb
    if isinstance(command, c.Attack) and verb not in (*game.moves, *game.defenses):
        use = MOVES[command.move].nearest or listing(f"/{move}" for move in game.moves)
        raise Refusal(f"/{verb} belongs to another game. In {game.title}, use {use}.")
    if isinstance(command, c.Karma) and game.karma is None:
        raise Refusal(f"/{verb} belongs to Shadowrun: {game.title} has no Karma.")
    check_options(game, command)


def check_options(game: Game, command: c.Command) -> None:
    verb = command.verb
    allowed = game.options.get(verb, ())
    given = {name: value for name, value in command.options() if value is not False}
    if foreign := [name for name in given if name in GAME_OPTIONS and name not in allowed]:
        takes = f" Here it takes {listing(allowed, 'and')}." if allowed else ""
        raise Refusal(f"In {game.title}, /{verb} has no {listing(foreign)} option: leave that out.{takes}")
    if int(given.get("modifier", 0)) not in game.modifiers:
        low, high = min(game.modifiers), max(game.modifiers)
        raise Refusal(f"In {game.title}, modifier goes from {low} (easier) to +{high} (harder).")
