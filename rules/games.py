"""The one place in the rules that knows which games there are."""

from rules.dice import Dice
from rules.fight import AnyFight, Fight
from rules.game import AnyGame
from rules.model import State
from rules.shadowrun.game import SHADOWRUN
from rules.twilight.game import TWILIGHT

GAMES: dict[str, AnyGame] = {TWILIGHT.id: TWILIGHT, SHADOWRUN.id: SHADOWRUN}


def fight_of(state: State, dice: Dice | None = None) -> AnyFight:
    return Fight(GAMES[state.game], state, dice)
