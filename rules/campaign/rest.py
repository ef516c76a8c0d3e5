"""Healing with time (C37). Each game says what one step of it takes and leaves."""

from rules.campaign.wounds import as_fighter, healed_to, implied_for, is_dead
from rules.characters import Character
from rules.dice import Dice
from rules.events import Event, NoRest, Rested
from rules.frozen import replace
from rules.games import GAMES


def passed_over_as(character: Character) -> NoRest | None:
    if is_dead(character):
        return "dead"
    if not character.damage:
        return "unhurt"
    return "dying" if implied_for(character).dying else None


def rest(character: Character, minutes: int, dice: Dice) -> tuple[Character, Rested, list[Event]]:
    """The character afterwards, what the rest came to, and its working."""
    if why := passed_over_as(character):
        return character, Rested(minutes, passed_over=why), []
    rules, fighter = GAMES[character.game].rest, as_fighter(character)
    damage, unfinished, working = dict(character.damage), dict(character.unfinished), list[Event]()
    for queue in rules.queues:
        left = minutes
        for place in queue:
            while left and place in damage:
                step, told = rules.step(replace(fighter, damage=damage), place, unfinished.pop(place, None), dice)
                working += told
                if left < step.to_go:
                    unfinished[place], left = replace(step, spent=step.spent + left), 0
                    break
                left -= step.to_go
                damage = {where: taken for where, taken in (damage | {place: step.leaves}).items() if taken}
    after = replace(healed_to(character, damage), unfinished=unfinished)
    return after, Rested(minutes, character.damage, damage, unfinished), working
