"""A saved character's wounds, from one encounter to the next (C22)."""

from collections.abc import Mapping

from rules import commands as c
from rules.characters import Character
from rules.errors import Refusal, within
from rules.events import Healed
from rules.frozen import replace
from rules.games import GAMES
from rules.model import MOST_DAMAGE, Departure, Fighter, Wounds
from rules.terms import (
    Place,
)


def wounds_of(character: Character) -> Wounds:
    """Wounds from several encounters can add up to a death that none of them saw."""
    game = GAMES[character.game]
    sheet = game.sheets.build(character.values)
    fighter = game.fighter_type(id=0, name=character.name, sheet=sheet, damage=character.damage)
    return Wounds(damage=character.damage, dead=character.dead or game.implied(fighter).dead)


def after_encounter(character: Character, fighter: Fighter | Departure) -> Character:
    """The character as it stands now, with what the encounter changed."""
    came = fighter.came_with
    if came is None:
        return replace(character, damage=fighter.damage, dead=fighter.dead)
    added = {
        where: character.damage.get(where, 0) + fighter.damage.get(where, 0) - came.damage.get(where, 0)
        for where in {**character.damage, **fighter.damage}
    }
    damage = GAMES[character.game].spill_over({where: amount for where, amount in added.items() if amount > 0})
    return replace(character, damage=damage, dead=character.dead if fighter.dead == came.dead else fighter.dead)


def healing(
    damage: Mapping[Place, int], command: c.Heal | c.HealCharacter
) -> tuple[dict[Place, int], dict[Place, int]]:
    """What is healed, and what is left."""
    amount = None if command.amount is None else within("amount", command.amount, 1, MOST_DAMAGE)
    only = command.location or command.track
    healed = {where: min(taken, amount or taken) for where, taken in damage.items() if only in (None, where)}
    return healed, {where: left for where, taken in damage.items() if (left := taken - healed.get(where, 0))}


def nothing_to_heal(name: str, command: c.Heal | c.HealCharacter) -> Refusal:
    only = command.location or command.track
    return Refusal(f"{name} has no {f'{only} ' if only else ''}damage to heal.")


def heal_character(character: Character, command: c.HealCharacter) -> tuple[Character, Healed]:
    healed, left = healing(character.damage, command)
    after = replace(character, damage=left, dead=False)
    was_dead, still_dead = wounds_of(character).dead, wounds_of(after).dead
    if not healed and was_dead == still_dead:
        raise nothing_to_heal(character.name, command)
    event = Healed(sum(healed.values()), healed, left, "rest", was_dead and not still_dead, words=character.name)
    return replace(after, dead=character.dead and still_dead), event
