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
}
_MAY_BE_CATASTROPHIC: tuple[Purpose, ...] = ("attack", "leap", "escape", "check")


class D20(Struct, frozen=True):
    target: int

    def roll(self, recorded: RecordedDice) -> tuple[int, bool, bool]:
        """The face, whether it passes, and whether it is far from the target."""
        face = recorded.face(20)
        return face, passes(face, self.target), is_by_far(face, self.target)


def task(
    fighter: TwilightFighter, trait: Trait, level: int, modifier: int | None = 0, weapon_modifier: int = 0
) -> Task:
    sheet = fighter.sheet
    untrained = False
    if trait in ("Unarmed", "Armed"):
        skill = sheet.unarmed if trait == "Unarmed" else sheet.armed
        asset, untrained = max(1, strength(fighter) + (skill or 0) + weapon_modifier), skill is None
    elif trait == "Agility":
        asset = sheet.agility + (sheet.acrobatics or 0)
    else:
        asset = strength(fighter) if trait == "STR" else sheet.constitution
    return Task(trait, asset, _shifted(level + untrained, modifier), untrained, modifier or 0, weapon_modifier)


def _shifted(level: int, modifier: int | None) -> int:
    return min(IMPOSSIBLE, max(EASY, level + (modifier or 0)))


def make_check(fight: TwilightFight, fighter: TwilightFighter | None, purpose: Purpose, task: Task) -> Checked:
    roll, success, by_far = fight.dice.draw(die := D20(task.target))
    second, saved = None, True
    if by_far and not success and purpose in _MAY_BE_CATASTROPHIC:
        second, saved, _ = fight.dice.draw(die)
    working = CheckWorking(task, roll, second, outstanding=success and by_far)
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
        needed = Task("asset", command.rating or 0, _shifted(level, modifier), modifier=modifier)
    make_check(fight, fighter, "check", needed)
