"""The d20 check (T2, T4 to T6)."""

from rules.commands import Check
from rules.dice import OneDie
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
    TwilightFight,
    TwilightFighter,
)
from rules.twilight.wounds import strength

TRAITS = ("STR", "AGL", "CON", "Unarmed", "Armed", "Acrobatics")
MARGIN = 10  # of an outstanding success, and of a miss that may be catastrophic
_MAY_BE_CATASTROPHIC: tuple[Purpose, ...] = ("attack", "leap", "escape", "check")


def task(fighter: TwilightFighter, trait: str, level: int, modifier: int | None = 0, weapon_modifier: int = 0) -> Task:
    """`trait` is Unarmed, Armed, Agility, STR or CON."""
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


def roll_check(fight: TwilightFight, fighter: TwilightFighter | None, purpose: Purpose, task: Task) -> Checked:
    target = task.target
    subject = fighter.id if fighter else 0

    def succeeds(face: int) -> bool:
        return face == 1 or (face != 20 and face <= target)

    def kind(face: int) -> tuple[bool, bool]:
        return succeeds(face), (target - face if succeeds(face) else face - target) >= MARGIN

    roll = fight.dice.draw(OneDie(20, kind))
    success, by_far = kind(roll)
    second = None
    if by_far and not success and purpose in _MAY_BE_CATASTROPHIC:
        second = fight.dice.draw(OneDie(20, succeeds))
    working = CheckWorking(task, roll, second, outstanding=success and by_far)
    return Checked(purpose, success, working, second is not None and not succeeds(second), fighter=subject)


def make_check(fight: TwilightFight, fighter: TwilightFighter | None, purpose: Purpose, task: Task) -> Checked:
    checked = roll_check(fight, fighter, purpose, task)
    fight.emit(checked)
    return checked


def is_outstanding(checked: Checked | None) -> bool:
    return bool(checked and checked.working and checked.working.outstanding)


def free_check(fight: TwilightFight, fighter: TwilightFighter | None, command: Check) -> None:
    difficulty = keyword(command.difficulty or "Difficult", DIFFICULTIES)
    if difficulty is None:
        raise Refusal(f"The difficulty can be {listing(DIFFICULTIES)}.")
    level, modifier = DIFFICULTIES.index(difficulty), command.modifier or 0
    if fighter and command.rating is None:
        needed = task(fighter, "Agility" if command.what in ("AGL", "Acrobatics") else command.what, level, modifier)
    else:
        needed = Task("asset", command.rating or 0, _shifted(level, modifier), modifier=modifier)
    make_check(fight, fighter, "check", needed)
