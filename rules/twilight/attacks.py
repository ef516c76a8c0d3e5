"""Declaring an attack: whether it may be made, and the attacker's check (T8, T10 to T12, T25, T34)."""

from msgspec.structs import asdict

from rules.commands import Attack
from rules.errors import Refusal
from rules.events import Declared, Event
from rules.frozen import replace
from rules.model import Action, Exchange
from rules.terms import MoveName
from rules.twilight import holds
from rules.twilight.checks import roll_check, task
from rules.twilight.gear import Weapon
from rules.twilight.model import (
    FORMIDABLE,
    Task,
    TwilightExchange,
    TwilightFight,
    TwilightFighter,
    Unchecked,
)
from rules.twilight.moves import MOVES, off_guard

SHORT_REACH, LONG_REACH = 2, 3


def declare(fight: TwilightFight, action: Action, begun: Exchange, command: Attack) -> TwilightExchange | None:
    attacker, target = fight[begun.attacker], fight[begun.target]
    move = MOVES[command.move]
    weapon = _weapon(attacker) if move.armed else None
    _require_allowed(fight, attacker, target, command)
    _require_in_range(fight, attacker, target, weapon)
    fight.update_action(action.id, left=0)
    if weapon is None:
        fight.put(replace(attacker, attacked_unarmed=True))
    exchange = TwilightExchange(**asdict(begun), imposed=command.location, weapon=weapon)
    declared, unchecked = opening(fight, exchange)
    fight.emit(declared)
    needed = _task(attacker, target, command, weapon)
    check = roll_check(fight, attacker, "leap" if move.goes_on_after_a_miss else "attack", needed) if needed else None
    fight.emit(check or unchecked)
    exchange = replace(exchange, check=check)
    fight.release(attacker, sparing=target.id)
    return None if check and not check.success and not move.goes_on_after_a_miss else exchange


def opening(fight: TwilightFight, exchange: TwilightExchange) -> list[Event]:
    weapon = exchange.weapon.name if exchange.weapon else ""
    return [
        Declared(exchange.move, exchange.aimed, fighter=exchange.attacker, other=exchange.target, words=weapon),
        exchange.check
        or Unchecked(
            surprised=MOVES[exchange.move].check is not None, fighter=exchange.attacker, other=exchange.target
        ),
    ]


def _weapon(attacker: TwilightFighter) -> Weapon:
    weapon = attacker.sheet.weapon
    if weapon is None:
        raise Refusal(f"{attacker.name} wields no weapon. Use /wield, or /strike or /kick.")
    if weapon.range is None:
        raise Refusal("A garrote cannot attack. Use it with /strangle.")
    return weapon


def _require_allowed(fight: TwilightFight, attacker: TwilightFighter, target: TwilightFighter, command: Attack) -> None:
    if command.location and not command.by.gm:
        raise Refusal("Only a GM imposes a location. To choose one yourself, use aimed:.")
    if command.location and command.aimed:
        raise Refusal("Give either aimed: or location:, not both.")
    if command.move != "grapple" or target.id not in holds.controllers(fight, attacker):
        holds.require_free(fight, attacker)
    if not MOVES[command.move].armed and attacker.attacked_unarmed:
        raise Refusal(f"{attacker.name} has made their one unarmed attack of this turn. Use a weapon, or /next.")
    if MOVES[command.move].from_standing and attacker.prone:
        raise Refusal(f"{attacker.name} is prone, and cannot leap or dive. Use /stand first.")


def _is_long(weapon: Weapon | None) -> bool:
    return weapon is not None and weapon.range == "long"


def _require_in_range(
    fight: TwilightFight, attacker: TwilightFighter, target: TwilightFighter, weapon: Weapon | None
) -> None:
    fight.require_within(attacker, target, LONG_REACH if _is_long(weapon) else SHORT_REACH)
    if _is_long(weapon) or not _is_long(target.sheet.weapon) or off_guard(target) or holds.controllers(fight, target):
        return
    if not _were_in_contact(attacker, target):
        raise Refusal(
            f"{target.name} keeps short attacks at bay in the first turn of contact. "
            f"Come within {LONG_REACH} m in this turn, and attack in the next."
        )


def _were_in_contact(one: TwilightFighter, other: TwilightFighter) -> bool:
    """At some moment of the last turn."""
    if one.id in other.left_last_turn or other.id in one.left_last_turn:
        return True
    return one.was_at is not None and other.was_at is not None and abs(one.was_at - other.was_at) <= LONG_REACH


def note_move(fight: TwilightFight, fighter: TwilightFighter, to: int) -> None:
    others = (each for each in fight.fighters.values() if each.id != fighter.id)
    left = {each.id for each in others if abs(each.at - fighter.at) <= LONG_REACH < abs(each.at - to)}
    fight.put(replace(fighter, left_this_turn=tuple(sorted(left.union(fighter.left_this_turn)))))


def aim_is_free(move: MoveName, target: TwilightFighter) -> bool:
    return MOVES[move].sure_if_off_guard and off_guard(target)


def _task(attacker: TwilightFighter, target: TwilightFighter, command: Attack, weapon: Weapon | None) -> Task | None:
    move = MOVES[command.move]
    if move.check is None or aim_is_free(command.move, target):
        return None
    trait, level = move.check
    return task(
        attacker, trait, FORMIDABLE if command.aimed else level, command.modifier, weapon.modifier if weapon else 0
    )
