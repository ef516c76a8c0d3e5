"""Declaring an attack: whether it may be made, and the attacker's check (T8, T10 to T12, T25, T34)."""

from rules.commands import Attack
from rules.errors import Refusal
from rules.events import Declared, Event
from rules.frozen import replace
from rules.model import WHOLE, Action
from rules.plans import AttackPlan, Figures
from rules.terms import MoveName
from rules.twilight import holds, shots
from rules.twilight.checks import make_check, task
from rules.twilight.gear import Weapon
from rules.twilight.model import FORMIDABLE, Task, TwilightExchange, TwilightFight, TwilightFighter, Unchecked
from rules.twilight.moves import MOVES, off_guard

SHORT_REACH, LONG_REACH = 2, 3


def plan(
    fight: TwilightFight, attacker: TwilightFighter, action: Action, target: TwilightFighter, command: Attack
) -> AttackPlan[TwilightExchange]:
    weapon = _weapon(attacker) if MOVES[command.move].armed else None
    _require_allowed(fight, attacker, target, command)
    gun = shots.weapon(attacker, target, command.with_) if MOVES[command.move].ranged else None
    if gun is None:
        _require_in_range(fight, attacker, target, weapon)
    exchange = replace(
        TwilightExchange.of(action, target, command),
        imposed=command.location,
        weapon=weapon,
        gun=gun,
        shots=shots.count(gun, command) if gun else 1,
    )
    needed = shots.to_hit(fight, attacker, target, gun, command) if gun else _task(attacker, target, command, weapon)
    return AttackPlan(action, WHOLE, test=needed, exchange=exchange)


def declare(fight: TwilightFight, exchange: TwilightExchange, needed: Figures | None) -> TwilightExchange | None:
    attacker, move = fight[exchange.attacker], MOVES[exchange.move]
    if not (move.armed or move.ranged):
        fight.put(replace(attacker, attacked_unarmed=True))
    fight.emit(_declared(exchange))
    if not isinstance(needed, Task):
        fight.emit(_unchecked(exchange))
        return exchange
    if exchange.gun:
        shots.fire(fight, exchange, exchange.gun, needed)
        return None
    check = make_check(fight, attacker, "leap" if move.goes_on_after_a_miss else "attack", needed)
    if check.success or move.goes_on_after_a_miss:
        return replace(exchange, check=check)
    fight.give_verdict(exchange, landed=False)
    return None


def opening(fight: TwilightFight, exchange: TwilightExchange) -> list[Event]:
    check = exchange.check
    has_lasting = check and check.working and check.working.task.lasting
    modifiers = fight.modifiers_counted(fight[exchange.attacker]) if has_lasting else []
    return [_declared(exchange), *modifiers, check or _unchecked(exchange)]


def _declared(exchange: TwilightExchange) -> Declared:
    weapon = exchange.weapon or exchange.gun
    return Declared(
        exchange.move,
        exchange.aimed,
        shots=exchange.shots,
        fighter=exchange.attacker,
        other=exchange.target,
        weapon=weapon.name if weapon else "",
    )


def _unchecked(exchange: TwilightExchange) -> Unchecked:
    return Unchecked(MOVES[exchange.move].check is not None, fighter=exchange.attacker, other=exchange.target)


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
    if attacker.attacked_unarmed and not (MOVES[command.move].armed or MOVES[command.move].ranged):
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


def is_kept_at_bay(one: TwilightFighter, other: TwilightFighter) -> bool:
    """Whether it is their first turn of contact, where one of them has a long weapon."""
    return (_is_long(one.sheet.weapon) or _is_long(other.sheet.weapon)) and not _were_in_contact(one, other)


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
    level = FORMIDABLE if command.aimed else level
    return task(attacker, trait, level, command.modifier or 0, weapon.modifier if weapon else 0)


def plainly(attacker: TwilightFighter, target: TwilightFighter, move: MoveName) -> Attack:
    """As plain play makes it: aimed where that is free, and with the shots that cost no recoil (C27)."""
    if not MOVES[move].ranged:
        return Attack(move, target.id, "head" if aim_is_free(move, target) else None)
    try:
        return Attack(move, target.id, shots=shots.most_without_recoil(attacker, shots.weapon(attacker, target, None)))
    except Refusal:
        return Attack(move, target.id)
