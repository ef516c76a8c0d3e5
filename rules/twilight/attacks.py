"""Declaring an attack: whether it may be made, and the attacker's check (T8, T10 to T12, T25, T34)."""

from msgspec.structs import asdict

from rules.commands import Attack
from rules.errors import Refusal
from rules.events import Declared, Event
from rules.model import Action, Exchange
from rules.twilight import holds
from rules.twilight.checks import roll_check, task
from rules.twilight.gear import Weapon
from rules.twilight.model import AVERAGE, DIFFICULT, FORMIDABLE, Blow, Melee, Soldier, Task, Unchecked

SHORT_REACH, LONG_REACH = 2, 3


def off_guard(fighter: Soldier) -> bool:
    return fighter.surprised or fighter.unconscious


def declare(fight: Melee, action: Action, begun: Exchange, command: Attack) -> Blow | None:
    attacker, target = fight[begun.attacker], fight[begun.target]
    weapon = _weapon(attacker) if command.move == "attack" else None
    _require_allowed(fight, attacker, target, command)
    _require_in_range(fight, attacker, target, weapon)
    fight.update_action(action.id, left=0)
    if weapon is None:
        fight.update(attacker, attacked_unarmed=True)
    needed = _task(attacker, target, command, weapon)
    check = roll_check(fight, attacker, "attack", needed) if needed else None
    blow = Blow(**asdict(begun), imposed=command.location, weapon=weapon, check=check)
    for event in opening(fight, blow):
        fight.emit(event)
    fight.release(attacker, sparing=target.id)
    return None if check and not check.success and command.move != "leapkick" else blow


def opening(fight: Melee, blow: Blow) -> list[Event]:
    weapon = blow.weapon.name if blow.weapon else ""
    return [
        Declared(blow.move, blow.aimed, fighter=blow.attacker, other=blow.target, words=weapon),
        blow.check or Unchecked(surprised=blow.move != "dive", fighter=blow.attacker, other=blow.target),
    ]


def _weapon(attacker: Soldier) -> Weapon:
    weapon = attacker.sheet.weapon
    if weapon is None:
        raise Refusal(f"{attacker.name} wields no weapon. Use /wield, or /strike or /kick.")
    if weapon.range is None:
        raise Refusal("A garrote cannot attack. Use it with /strangle.")
    return weapon


def _require_allowed(fight: Melee, attacker: Soldier, target: Soldier, command: Attack) -> None:
    if command.location and not command.by.gm:
        raise Refusal("Only a GM imposes a location. To choose one yourself, use aimed:.")
    if command.location and command.aimed:
        raise Refusal("Give either aimed: or location:, not both.")
    if command.move != "grapple" or target.id not in holds.controllers(fight, attacker):
        holds.require_free(fight, attacker)
    if command.move != "attack" and attacker.attacked_unarmed:
        raise Refusal(f"{attacker.name} has made their one unarmed attack of this turn. Use a weapon, or /next.")
    if command.move in ("leapkick", "dive") and attacker.prone:
        raise Refusal(f"{attacker.name} is prone, and cannot leap or dive. Use /stand first.")


def _is_long(weapon: Weapon | None) -> bool:
    return weapon is not None and weapon.range == "long"


def _require_in_range(fight: Melee, attacker: Soldier, target: Soldier, weapon: Weapon | None) -> None:
    fight.require_within(attacker, target, LONG_REACH if _is_long(weapon) else SHORT_REACH)
    if _is_long(weapon) or not _is_long(target.sheet.weapon) or off_guard(target) or holds.controllers(fight, target):
        return
    if attacker.was_at is None or target.was_at is None or abs(attacker.was_at - target.was_at) > LONG_REACH:
        raise Refusal(
            f"{target.name} keeps short attacks at bay in the first turn of contact. "
            f"End this turn within {LONG_REACH} m, and attack in the next."
        )


def _task(attacker: Soldier, target: Soldier, command: Attack, weapon: Weapon | None) -> Task | None:
    if command.move == "leapkick":
        return task(attacker, "Agility", DIFFICULT, command.modifier)
    if command.move in ("grapple", "strangle"):
        return task(attacker, "Agility", AVERAGE, command.modifier)
    if command.move == "dive" or off_guard(target):
        return None
    level = FORMIDABLE if command.aimed else DIFFICULT
    if weapon:
        return task(attacker, "Armed", level, command.modifier, weapon.modifier)
    return task(attacker, "Unarmed", level, command.modifier)
