"""Fighters' names, which a fight does not give out twice (C4)."""

import re

from rules import names
from rules.game import GameFight
from rules.model import Fighter, FormerName

MOST_FORMER_NAMES = 200  # `Guard 1` to `Guard 40` count as one


def free_names(fight: GameFight, name: str, count: int) -> list[str]:
    taken = [each.name for each in fight.fighters.values()] + [each.name for each in fight.former_names]
    return names.numbered(name, count, taken)


def own_name(fight: GameFight, name: str) -> str:
    """A squad's member keeps their name. If it is taken, or may have been, they are numbered on from it (C36)."""
    stem, number = names.stem_and_number(name)
    former = (names.stem_and_number(each.name) for each in fight.former_names)
    is_taken = any(names.stem_and_number(each.name) == (stem, number) for each in fight.fighters.values())
    if is_taken or any(stem == was and number <= highest for was, highest in former):
        name = re.sub(r" [0-9]+$", "", name)
    return free_names(fight, name, 1)[0]


def is_borne(fight: GameFight, name: str) -> bool:
    return any(each.name.casefold() == name.casefold() for each in fight.fighters.values())


def retire_name(fight: GameFight, fighter: Fighter) -> None:
    """As a fighter leaves the fight, or is renamed. Of names that differ only in their number, the highest is kept."""
    if fight.phase == "fighting":
        former = [*fight.former_names, FormerName(id=fighter.id, name=fighter.name)]
        highest: dict[str, FormerName] = {}
        for each in former:
            stem, number = names.stem_and_number(each.name)
            if stem not in highest or number >= names.stem_and_number(highest[stem].name)[1]:
                highest[stem] = each
        fight.former_names = tuple(highest.values())[-MOST_FORMER_NAMES:]
