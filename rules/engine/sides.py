"""Who is with whom (C25)."""

from rules import names
from rules.game import GameFight
from rules.model import OPPONENTS, PLAYERS


def known_sides(fight: GameFight) -> list[str]:
    return list(dict.fromkeys([PLAYERS, OPPONENTS, *(fighter.side for fighter in fight.fighters.values())]))


def side_named(fight: GameFight, typed: str) -> str:
    """A side that is already known, in its own spelling, or else a new one."""
    name = names.clean_name(names.without_hint(typed), "A side's name")
    return next((side for side in known_sides(fight) if names.fold(side) == names.fold(name)), name)


def remember(fight: GameFight) -> None:
    """After each command, so that allies stay allies when their last enemy has gone."""
    fight.had_sides = fight.phase == "fighting" and fight.has_sides


def winner(fight: GameFight) -> str | None:
    """The one side of several that is still fighting."""
    left = {each.side for each in fight.still_fighting()}
    return left.pop() if len(left) == 1 and fight.has_sides else None


def victor(fight: GameFight) -> str | None:
    """The side that has won or, where it was everybody against everybody, the fighter."""
    left = fight.still_fighting()
    return winner(fight) or (left[0].name if len(left) == 1 else None)


def is_decided(fight: GameFight) -> bool:
    """Whether those who are still fighting have no enemy among them (C33)."""
    left = fight.still_fighting()
    for each in reversed(left):  # noqa: SIM110 (`any` is slower, and this is asked at every step)
        if fight.are_enemies(left[0], each):
            return False
    return True
