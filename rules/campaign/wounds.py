"""A saved character's wounds, from one encounter to the next (C22).

A character can be in several encounters at once, and be healed in each. So that no wound is healed twice, the
character's wounds keep their age, and a fighter's healing reaches only those that are as old as the ones it came with.
"""

from collections import Counter

from rules import commands as c
from rules.characters import Character, Damage, WoundAges, Wounds
from rules.errors import Refusal, within
from rules.events import Healed
from rules.fight import Implied
from rules.frozen import replace
from rules.game import Game
from rules.games import GAMES
from rules.model import MOST_DAMAGE, CameWith, Departure, Fighter, State
from rules.settings import WOUNDS
from rules.terms import Place


class NothingToHeal(Refusal):
    def __init__(self, name: str, command: c.Heal | c.HealCharacter) -> None:
        only = command.location or command.track
        super().__init__(f"{name} has no {f'{only} ' if only else ''}damage to heal.")


def _plus(damage: Damage, more: Damage) -> Damage:
    return dict(Counter(damage) + Counter(more))


def _minus(damage: Damage, less: Damage) -> Damage:
    """Never below 0."""
    return dict(Counter(damage) - Counter(less))


def as_fighter(character: Character) -> Fighter:
    """A player's, so that a grade on the sheet does not give it an NPC's single track (T32)."""
    game = GAMES[character.game]
    sheet = game.sheets.build(character.values)
    return game.types.fighter(id=0, name=character.name, sheet=sheet, owner=0, damage=character.damage)


def implied_for(character: Character) -> Implied:
    return GAMES[character.game].conditions.implied(as_fighter(character))


def is_dead(character: Character) -> bool:
    """Wounds from several encounters can add up to a death that none of them saw."""
    return character.dead or (bool(character.damage) and implied_for(character).dead)


def _with_damage(character: Character, damage: Damage) -> Character:
    """A wound that changes loses the step of healing that it had begun (C37)."""
    kept = {
        place: step for place, step in character.unfinished.items() if damage.get(place) == character.damage.get(place)
    }
    return replace(character, damage=damage, unfinished=kept)


def _healed(character: Character, cure: Wounds, as_of: int) -> Character:
    """Newest first, among the wounds that the character had after its first `as_of` encounters."""
    ages, to_heal = character.ages, cure.damage
    added, out_of_reach = dict(ages.added), Counter[Place]()
    for number, damage in sorted(ages.added.items(), reverse=True):
        if number > as_of:
            out_of_reach.update(damage)
        else:
            added[number], to_heal = _minus(damage, to_heal), _minus(to_heal, damage)
    healed = Counter(cure.damage) & (Counter(character.damage) - out_of_reach)
    return replace(
        _with_damage(character, _minus(character.damage, healed)),
        dead=character.dead and not (cure.dead and ages.died_in <= as_of),
        ages=replace(ages, added={number: damage for number, damage in added.items() if damage}),
    )


def healed_to(character: Character, left: Damage) -> Character:
    return _healed(character, Wounds(_minus(character.damage, left)), character.ages.encounters)


def with_healing_noted(fighter: Fighter | Departure) -> CameWith:
    """After any healing. It takes the newest damage first, so what the fighter came with is the last to go."""
    came = fighter.came_with
    gone, revived = _minus(came.damage, fighter.damage), came.dead and not fighter.dead
    if not gone and not revived:
        return came
    so_far = came.healed.get(came.as_of, Wounds())
    cure = Wounds(_plus(so_far.damage, gone), so_far.dead or revived)
    return replace(
        came,
        damage=_minus(came.damage, gone),
        dead=came.dead and not revived,
        died_too=came.died_too and not revived,
        healed={**came.healed, came.as_of: cure},
    )


def _reckoned(character: Character, fighter: Fighter | Departure) -> tuple[Character, Wounds]:
    """The character less what the encounter has healed, and the wounds that the encounter has dealt."""
    came = fighter.came_with
    for as_of, cure in sorted(came.healed.items()):
        character = _healed(character, cure, as_of)
    return character, Wounds(_minus(fighter.damage, came.damage), fighter.dead and (came.died_too or not came.dead))


def taken_up(game: Game, character: Character, fighter: Fighter) -> tuple[CameWith, Wounds]:
    """A fighter as if they had come just now: what they would have come with, and all their wounds."""
    older, dealt = _reckoned(character, fighter)
    came_dead = older.dead or game.conditions.implied(replace(fighter, damage=older.damage)).dead
    came = replace(
        fighter.came_with,
        damage=older.damage,
        dead=came_dead,
        died_too=came_dead and dealt.dead,
        as_of=character.ages.encounters,
    )
    damage = game.wounds.spill_over(_plus(older.damage, dealt.damage))
    return came, Wounds(
        damage, came_dead or dealt.dead or game.conditions.implied(replace(fighter, damage=damage)).dead
    )


def after_encounter(character: Character, fighter: Fighter | Departure) -> Character:
    """The character as it stands now, with what the encounter changed."""
    older, dealt = _reckoned(character, fighter)
    if dealt == Wounds():
        return older
    damage = GAMES[character.game].wounds.spill_over(_plus(older.damage, dealt.damage))
    number = older.ages.encounters + 1
    added = {**older.ages.added, number: _minus(damage, older.damage)}
    ages = WoundAges(number, added, number if dealt.dead else older.ages.died_in)
    return replace(_with_damage(older, damage), dead=older.dead or dealt.dead, ages=ages)


def kept_at_closing(state: State) -> list[Fighter | Departure]:
    """Those whose wounds go back to a character."""
    everybody: list[Fighter | Departure] = [*state.departed, *state.fighters]
    return [each for each in everybody if each.character is not None and WOUNDS.among(state.settings) == "kept"]


def healing(name: str, damage: Damage, command: c.Heal | c.HealCharacter) -> tuple[Damage, Damage]:
    """What is healed, and what is left. Healing a place that is unhurt would do nothing, not even revive."""
    amount = None if command.amount is None else within("The amount", command.amount, 1, MOST_DAMAGE)
    only = command.location or command.track
    healed = {where: min(taken, amount or taken) for where, taken in damage.items() if only in (None, where)}
    if only and not healed:
        raise NothingToHeal(name, command)
    return healed, _minus(damage, healed)


def heal_character(character: Character, command: c.HealCharacter) -> tuple[Character, Healed]:
    healed, left = healing(character.name, character.damage, command)
    if not healed and not character.dead:
        raise NothingToHeal(character.name, command)
    still_dead = is_dead(replace(character, damage=left, dead=False))
    after = _healed(character, Wounds(healed, dead=not still_dead), character.ages.encounters)
    revived = is_dead(character) and not still_dead
    return after, Healed(sum(healed.values()), healed, left, "rest", revived, character=character.name)
