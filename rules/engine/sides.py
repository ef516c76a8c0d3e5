"""Who is with whom."""

from rules.game import GameFight
from rules.model import Fighter


def side_of(fighter: Fighter) -> str:
    return "Opponents" if fighter.owner is None else "Players"


def is_decided(fight: GameFight) -> bool:
    """Whether one fighter is all that is left, or one side of several."""
    fighters = fight.fighters.values()
    left = [each for each in fighters if fight.can_act(each) or each.surprised]
    return len(left) < 2 or set(map(side_of, left)) != set(map(side_of, fighters))
