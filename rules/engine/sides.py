"""Who is with whom (C25)."""

from rules import names
from rules.game import GameFight
from rules.model import OPPONENTS, PLAYERS, Fighter


def known_sides(fight: GameFight) -> list[str]:
    return list(dict.fromkeys([PLAYERS, OPPONENTS, *(fighter.side for fighter in fight.fighters.values())]))


def side_named(fight: GameFight, typed: str) -> str:
    """A side that is already known, in its own spelling, or else a new one."""
    name = names.clean_name(typed.partition(names.HINT_SEPARATOR)[0], "A side's name")
    return next((side for side in known_sides(fight) if names.fold(side) == names.fold(name)), name)


def enemies_of(fight: GameFight, fighter: Fighter) -> list[Fighter]:
    fighters = fight.fighters.values()
    return [each for each in fighters if each.side != fighter.side] or [
        each for each in fighters if each.id != fighter.id
    ]


def is_decided(fight: GameFight) -> bool:
    """Whether one fighter is all that is left, or one side of several."""
    left = list(filter(fight.still_fights, fight.fighters.values()))
    sides = {each.side for each in fight.fighters.values()} | {
        gone.side for gone in fight.departed if gone.owner is None
    }
    return len(left) < 2 or len({each.side for each in left}) == 1 < len(sides)
