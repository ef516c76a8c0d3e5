"""The d20 check (T2, T4 to T6)."""

from msgspec import Struct

from rules.commands import Check
from rules.dice import RecordedDice
from rules.errors import Refusal, listing
from rules.names import keyword
from rules.terms import DIFFICULTIES
from rules.twilight.model import (
    EASY,
    IMPOSSIBLE,
    Checked,
    CheckWorking,
    Purpose,
    Task,
    Trait,
    TwilightFight,
    TwilightFighter,
)
from rules.twilight.stages import is_by_far, passes
from rules.twilight.wounds import strength

# What `/check` can test, and the asset of each.
TRAITS: dict[str, Trait] = {
    "STR": "STR",
    "AGL": "Agility",
    "CON": "CON",
    "Unarmed": "Unarmed",
    "Armed": "Armed",
    "Acrobatics": "Agility",
    "Small Arms": "Small Arms",
    "Thrown": "Thrown",
}
_MAY_BE_CATASTROPHIC: tuple[Purpose, ...] = ("attack", "leap", "escape", "check")


class D20(Struct, frozen=True, gc=False):
    target: int

    def roll(self, recorded: RecordedDice) -> tuple[int, bool, bool]:
        """The face, whether it passes, and whether it is far from the target."""
        face = recorded.face(20)
        return face, passes(face, self.target), is_by_far(face, self.target)


def task(
    fighter: TwilightFighter, trait: Trait, level: int, modifier: int | None = None, weapon_modifier: int = 0
) -> Task:
    """A check that takes a `modifier:`, even of 0, takes the fighter's lasting ones too."""
    sheet, untrained = fighter.sheet, False
    if trait == "Agility":
        asset = sheet.agility + (sheet.acrobatics or 0)
    elif trait in ("STR", "CON"):
        asset = strength(fighter) if trait == "STR" else sheet.constitution
    else:
        skill = _skill(fighter, trait)
        asset, untrained = max(1, strength(fighter) + (skill or 0) + weapon_modifier), skill is None
    modifier, lasting = (0, 0) if modifier is None else (modifier, fighter.modifier)
    level = _shifted(level + untrained, modifier + lasting)
    return Task(trait, asset, level, untrained, modifier, weapon_modifier, lasting)


def _skill(fighter: TwilightFighter, trait: Trait) -> int | None:
    sheet = fighter.sheet
    if trait in ("Unarmed", "Armed"):
        return sheet.unarmed if trait == "Unarmed" else sheet.armed
    skill = sheet.thrown if trait == "Thrown" else sheet.small_arms
    return sheet.armed if skill is None and fighter.graded else skill


def _shifted(level: int, modifier: int) -> int:
    level += modifier
    return EASY if level < EASY else IMPOSSIBLE if level > IMPOSSIBLE else level


def make_check(fight: TwilightFight, fighter: TwilightFighter | None, purpose: Purpose, task: Task) -> Checked:
    if fighter and task.lasting and purpose not in ("shot", "throw"):  # those are named once for all their checks
        fight.name_modifiers(fighter)
    roll, success, by_far = fight.dice.draw(die := D20(task.needs if purpose == "shot" else task.target))
    second, saved = None, True
    if by_far and not success and purpose in _MAY_BE_CATASTROPHIC:
        second, saved, _ = fight.dice.draw(die)
    working = CheckWorking(task, roll, second, outstanding=success and by_far and purpose != "shot")
    fight.emit(checked := Checked(purpose, success, working, not saved, fighter=fighter.id if fighter else 0))
    return checked


def is_outstanding(checked: Checked | None) -> bool:
    return bool(checked and checked.working and checked.working.outstanding)


def free_check(fight: TwilightFight, fighter: TwilightFighter | None, command: Check) -> None:
    difficulty = keyword(command.difficulty or "Difficult", DIFFICULTIES)
    if difficulty is None:
        raise Refusal(f"The difficulty can be {listing(DIFFICULTIES)}.")
    level, modifier = DIFFICULTIES.index(difficulty), command.modifier or 0
    if fighter and command.rating is None:
        needed = task(fighter, TRAITS[command.what], level, modifier)
    else:
        lasting = fighter.modifier if fighter else 0
        needed = Task(
            "asset", command.rating or 0, _shifted(level, modifier + lasting), modifier=modifier, lasting=lasting
        )
    make_check(fight, fighter, "check", needed)
