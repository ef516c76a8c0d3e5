"""Bringing a fighter up to date with their saved character (C22)."""

from collections.abc import Iterable

from rules.campaign import wounds
from rules.characters import Character, Wounds
from rules.events import Healed, WoundsTakenUp
from rules.frozen import replace
from rules.game import GameFight
from rules.model import Fighter


def take_up_all(fight: GameFight, characters: Iterable[Character]) -> None:
    by_id = {character.id: character for character in characters}
    for fighter in list(fight.fighters.values()):
        if character := by_id.get(fighter.character):
            take_up(fight, fighter, character)


def take_up(fight: GameFight, before: Fighter, character: Character) -> None:
    """`before` is the fighter as the channel last saw them."""
    came_with, now = wounds.taken_up(fight.game, character, fight[before.id])
    fight.put(replace(fight[before.id], came_with=came_with))
    tell_of_change(fight, before, now)
    bear(fight, before, now)


def tell_of_change(fight: GameFight, before: Fighter, now: Wounds) -> None:
    if now != Wounds(before.damage, before.dead):
        fight.emit(WoundsTakenUp(now.damage, before.dead and not now.dead, fighter=before.id))


def bear(fight: GameFight, before: Fighter, now: Wounds) -> None:
    """With the conditions that these wounds force, and without those that only the earlier ones did."""
    fighter = fight.update(before, damage=now.damage)
    if now.dead:
        fight.kill(fighter)
    elif before.dead or fight.game.conditions.implied(before).unconscious:
        still_down = fight.game.conditions.implied(fighter).unconscious
        fight.update(fighter, dead=False, unconscious=still_down, prone=still_down)
    fight.suffer(before)


def heal_fresh(fight: GameFight, fighter: Fighter, now: Wounds) -> None:
    fighter = fight.update(
        fighter, damage={}, dead=False, unconscious=False, prone=fighter.prone and not fighter.unconscious
    )
    fight.put(replace(fighter, came_with=wounds.with_healing_noted(fighter)))
    if now != Wounds():
        fight.emit(Healed(sum(now.damage.values()), now.damage, {}, "fresh", now.dead, fighter=fighter.id))
