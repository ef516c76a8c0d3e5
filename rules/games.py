"""The one place in the rules that knows which games there are."""

from typing import cast

from rules.dice import Dice
from rules.game import Game, GameFight
from rules.model import State
from rules.shadowrun.game import SHADOWRUN
from rules.terms import GameId
from rules.twilight.game import TWILIGHT

# The engine hands a game only the fighters and exchanges of a state that names that game, which no type can say.
GAMES: dict[GameId, Game] = {game.id: game for game in (cast(Game, TWILIGHT), cast(Game, SHADOWRUN))}
# For a move's words, which are the same in each game that has it.
MOVES = {name: move for game in GAMES.values() for name, move in game.moves.items()}


def fight_of(state: State, dice: Dice | None = None) -> GameFight:
    return GameFight(GAMES[state.game], state, dice)
