"""Whether a command and its options belong to this game."""

from rules import commands as c
from rules.errors import Refusal, listing, quote
from rules.game import Game
from rules.games import GAMES, MOVES
from rules.options import GAME_OPTIONS


def require_known(game: Game, command: c.Command) -> None:
    verb = command.verb
    if isinstance(command, c.Attack) and verb not in game.moves and verb not in game.vocabulary.defenses:
        use = MOVES[command.move].nearest or listing(f"/{move}" for move in game.moves)
        raise Refusal(f"/{verb} belongs to another game. In {game.title}, use {use}.")
    if isinstance(command, c.Answer) and command.stage not in ("defense", *game.exchanges.questions):
        other = next(each for each in GAMES.values() if command.stage in each.exchanges.questions)
        about = other.exchanges.questions[command.stage].about
        raise Refusal(f"/{verb} belongs to {other.title}: {game.title} has no {about}.")
    require_known_options(game, command)


def require_known_options(game: Game, command: c.Command) -> None:
    if not (given := {name: value for name, value in command.options() if value is not False}):
        return
    allowed = game.options.get(verb := command.verb, ())
    if foreign := [name for name in given if name in GAME_OPTIONS and name not in allowed]:
        typed = listing(quote(f"{name}:{given[name]}") for name in foreign)
        takes = f" It does take {listing((f'{name}:' for name in allowed), 'and')}." if allowed else ""
        raise Refusal(f"In {game.title}, /{verb} does not take {typed}. Leave that out.{takes}")
    require_modifier(game, "modifier", int(given.get("modifier", 0)))


def require_modifier(game: Game, option: str, amount: int) -> None:
    if amount not in (known := game.vocabulary.modifiers):
        raise Refusal(f"In {game.title}, the {option} goes from {min(known)} (easier) to +{max(known)} (harder).")
