"""A shot, up to the target's test (S36, S37)."""

from zlib import crc32

from rules.commands import Attack, Defend
from rules.errors import NoDefense, Refusal
from rules.frozen import replace
from rules.model import HALF, Action
from rules.plans import AttackPlan, Defense
from rules.ranged import weapon_for
from rules.shadowrun import maneuvers, stages, wounds
from rules.shadowrun.gear import Code, ballistic
from rules.shadowrun.model import (
    Called,
    CleanMiss,
    Resistance,
    RolledTest,
    ShadowrunExchange,
    ShadowrunFight,
    ShadowrunFighter,
    Staged,
    StagingWorking,
    Test,
    named,
)
from rules.shadowrun.ranged import RANGED, Ranged

_BANDS = (("short range", 4), ("medium range", 5), ("long range", 6), ("extreme range", 9))
_BURST_POWER = _BURST_RECOIL = 3
_LASER_REACH = 50


def plan(
    fight: ShadowrunFight, shooter: ShadowrunFighter, action: Action, target: ShadowrunFighter, command: Attack
) -> AttackPlan[ShadowrunExchange]:
    sheet = shooter.sheet
    gun = weapon_for(shooter, target, command.with_, sheet.ranged, RANGED, lambda each: each.ranges(sheet.strength)[-1])
    if maneuvers.are_held(fight, shooter, "arms"):
        raise Refusal(maneuvers.limbs_are_held(shooter, "arms"))
    if command.burst and not gun.burst:
        raise Refusal(f"The {gun.name} cannot fire a burst. Leave out burst:, or name another gun in with:.")
    if gun.single and action.fired == _checksum(gun):
        raise Refusal(f"The {gun.name} fires once in an action.")
    name, skill = ("Throwing", sheet.throwing or 0) if gun.is_thrown else ("Firearms", sheet.firearms or 0)
    pool = maneuvers.pool_for(shooter, skill, command.pool, uncapped=False)
    exchange = replace(ShadowrunExchange.of(action, target, command), pool=pool.dice, gun=gun, burst=command.burst)
    own = (name, skill) if skill else ("Quickness", sheet.quickness)
    dice = named(own, ("Threat", sheet.threat or 0), ("pool", pool.dice))
    distance = abs(shooter.at - target.at)
    recoil = 0 if gun.is_thrown else max(0, action.recoil + _BURST_RECOIL * command.burst - gun.recoil)
    tn = named(
        next(band for band, limit in zip(_BANDS, gun.ranges(sheet.strength), strict=True) if distance <= limit),
        ("unskilled", 0 if skill else maneuvers.UNSKILLED_TN),
        ("wounds", wounds.wound_modifier(shooter)),
        ("held", 1 if fight.holds_on(shooter) else 0),
        ("second target", 0 if action.last_target in (None, target.id) else 2),
        ("called shot", 4 if command.aimed else 0),
        ("recoil", recoil * (2 if gun.kind == "shotgun" else 1)),
        ("smartlink", -2) if gun.smartlink else ("laser sight", -1 if gun.laser and distance <= _LASER_REACH else 0),
        ("enemies on them", 2 * fight.enemies_on(shooter)),
        ("moved", 1 if action.moved else 0),
        ("modifier", command.modifier or 0),
        ("lasting", shooter.modifier),
    )
    return AttackPlan(action, HALF, pool=pool, test=Test(dice, tn), exchange=exchange)


def _checksum(gun: Ranged) -> int:
    """It tells guns apart, and keeps no name that somebody typed."""
    return crc32(str(gun).encode())


def note_recoil(fight: ShadowrunFight, exchange: ShadowrunExchange, gun: Ranged) -> None:
    if not gun.is_thrown:
        recoil = fight.action(exchange.action).recoil + (_BURST_RECOIL if exchange.burst else 1)
        fight.update_action(exchange.action, recoil=recoil, fired=_checksum(gun))


def dodge(fight: ShadowrunFight, exchange: ShadowrunExchange, command: Defend) -> Defense:
    target = fight[exchange.target]
    if not target.pool:
        raise NoDefense(target.name, "no pool left to dodge with")
    if command.maneuver or command.part or command.modifier:
        raise Refusal("A dodge takes only pool:. It uses no maneuver, and no modifier changes its test.")
    pool = maneuvers.pool_for(target, 1, command.pool, uncapped=True)
    return Defense("dodge", f"Body {target.sheet.body}, +{pool.dice} from the pool", pool=pool)


def staging(fight: ShadowrunFight, exchange: ShadowrunExchange, gun: Ranged) -> StagingWorking:
    code, aimed = gun.damage, exchange.aimed is not None
    power = code.power + fight[exchange.attacker].sheet.strength * code.adds_strength + _BURST_POWER * exchange.burst
    level = stages.staged_up(code.level + exchange.burst, 0, aimed)
    return StagingWorking(Code(power, code.level, code.stun), level, aimed=aimed, burst=exchange.burst)


def staged(fight: ShadowrunFight, exchange: ShadowrunExchange, gun: Ranged) -> Staged:
    target = fight[exchange.target]
    return Staged(staging(fight, exchange, gun), fighter=exchange.attacker, other=target.id, secret=target.secret)


def armor_met(target: ShadowrunFighter, gun: Ranged) -> tuple[str, int]:
    if gun.is_thrown or gun.shocks:
        return wounds.against_blows(target.sheet.armor, half=gun.shocks)
    return "Ballistic", -ballistic(target.sheet.armor)


def meet(
    fight: ShadowrunFight, exchange: ShadowrunExchange, gun: Ranged, shot: RolledTest, defense: Defense
) -> Resistance | None:
    """Roll the target's test. None for a clean miss."""
    shooter, target, against = fight[exchange.attacker], fight[exchange.target], shot.fall.successes
    maneuvers.spend_pool(fight, target, defense.pool.dice)
    fight.emit(staged(fight, exchange, gun))
    code = staging(fight, exchange, gun).code
    resistance = wounds.roll_resistance(
        fight, target, code, armor_met(target, gun), dealer=shooter, pool=defense.pool.dice, against=against
    )
    rolled = resistance.rolled
    dodged = rolled.fall.successes_after(target.sheet.body, rolled.test.tn)
    if is_miss := fight.can_act(target) and stages.is_clean_miss(dodged, against):
        fight.emit(CleanMiss((dodged, against), fighter=target.id, secret=rolled.secret))
    fight.give_verdict(exchange, landed=not is_miss)
    if exchange.aimed and not is_miss:
        fight.emit(Called(exchange.aimed, "called shot", fighter=target.id))
    return None if is_miss else replace(resistance, is_shot=True, shocks=gun.shocks)
