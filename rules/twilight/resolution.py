"""What an attack does, once its defense is chosen (T13, T14, T16 to T19, T27, T34)."""

from rules.dice import OneDie
from rules.game import Defense
from rules.notation.roll import Amount
from rules.twilight import defenses, holds
from rules.twilight.attacks import off_guard
from rules.twilight.checks import is_outstanding, make_check, task
from rules.twilight.gear import damage_dice
from rules.twilight.model import (
    DIFFICULT,
    Collided,
    CollisionWorking,
    Harm,
    HarmWorking,
    Located,
    TwilightExchange,
    TwilightFight,
    TwilightFighter,
)
from rules.twilight.wounds import hit_through_armor, hurt, roll_location, rolled_harm, strength, ucd

_LOCATION_DICE = {"strike": "1d6", "kick": "1d6+4", "attack": "1d10"}


def resolve(fight: TwilightFight, exchange: TwilightExchange, defense: Defense) -> None:
    attacker, target = fight[exchange.attacker], fight[exchange.target]
    if exchange.move in ("leapkick", "dive"):
        avoiding = defenses.first_task(target, exchange, defense.modifier)
        avoided = defense.name == "avoid" and make_check(fight, target, "avoid", avoiding).success
        (_leap if exchange.move == "leapkick" else _dive)(fight, exchange, avoided)
        return
    blocked = defense.name != "none" and defenses.block(fight, exchange, defense.modifier)
    if blocked and defense.name == "throw":
        fight.update(target, attacked_unarmed=True)
        if make_check(fight, target, "throw", defenses.throw_task(target, defense.modifier)).success:
            fight.give_verdict(exchange, landed=False, countered=True)
            _throw(fight, attacker)
            return
    landed = not blocked or exchange.move == "grapple"
    fight.give_verdict(exchange, landed=landed)
    if landed and exchange.move in ("grapple", "strangle"):
        holds.tighten(fight, attacker, target, exchange.move)
    elif landed:
        _hit(fight, exchange)


def _hit(fight: TwilightFight, exchange: TwilightExchange) -> None:
    attacker, target = fight[exchange.attacker], fight[exchange.target]
    if location := exchange.aimed or exchange.imposed:
        fight.emit(Located(location, "aimed" if exchange.aimed else "imposed", fighter=target.id))
    else:
        location = roll_location(fight, target, _LOCATION_DICE[exchange.move])
    doubled = fight.setting("outstanding-damage") == "on" and is_outstanding(exchange.check)
    if exchange.weapon:
        dice = Amount(damage_dice(exchange.weapon.damage), strength(attacker), secret=attacker.secret)
        harm = rolled_harm(fight.dice.draw(dice), doubled)
    else:
        base, kick = ucd(attacker), exchange.move == "kick"
        total = (base * 3 // 2 if kick else base) * (2 if doubled else 1)
        harm = HarmWorking("UCD", base, total, times="1.5" if kick else "", doubled=doubled)
    fight.emit(Harm(harm, fighter=attacker.id))
    absorbed = hit_through_armor(fight, target, location, harm.total, target.sheet.armor)
    if not exchange.weapon:
        _recoil(fight, exchange, absorbed)


def _recoil(fight: TwilightFight, exchange: TwilightExchange, absorbed: int) -> None:
    if recoil := absorbed // 2:
        fight.emit(Harm(HarmWorking("absorbed", absorbed, recoil), fighter=exchange.target))
        hurt(fight, fight[exchange.attacker], "right arm" if exchange.move == "strike" else "right leg", recoil)


def _fall(
    fight: TwilightFight, victim: TwilightFighter, source: TwilightFighter, times: int, halved: bool = False
) -> int:
    """Floor the victim, for a multiple of `source`'s CON. Returns what armor absorbed."""
    location = roll_location(fight, victim)
    con = source.sheet.constitution
    harm = HarmWorking("CON", con, con * times // (2 if halved else 1), "2" if times == 2 else "", halved=halved)
    fight.emit(Harm(harm, fighter=source.id))
    fight.floor(victim)
    return hit_through_armor(fight, victim, location, harm.total, victim.sheet.armor)


def _throw(fight: TwilightFight, thrown: TwilightFighter) -> None:
    rolls_with_it = make_check(fight, thrown, "landing", task(thrown, "Agility", DIFFICULT)).success
    _fall(fight, thrown, thrown, 2, halved=rolls_with_it)
    fight.release(thrown)


def _leap(fight: TwilightFight, exchange: TwilightExchange, avoided: bool) -> None:
    attacker, target = fight[exchange.attacker], fight[exchange.target]
    made = exchange.check is not None and exchange.check.success
    fight.give_verdict(exchange, landed=not avoided, backfired=not made)
    if made and not avoided:
        source = attacker if fight.setting("leapkick-con") == "attacker" else target
        _recoil(fight, exchange, _fall(fight, target, source, 2))
    elif not made:
        for faller in [attacker] if avoided else [target, attacker]:
            _fall(fight, faller, faller, 1)


def _dive(fight: TwilightFight, exchange: TwilightExchange, avoided: bool) -> None:
    attacker, target = fight[exchange.attacker], fight[exchange.target]
    margin = 0
    if not avoided:
        roll = fight.dice.draw(OneDie(6, attacker.secret))
        braced = 0 if off_guard(target) else strength(target)
        working = CollisionWorking(roll, attacker.sheet.constitution, braced, target.sheet.constitution)
        fight.emit(Collided(working, fighter=attacker.id, other=target.id, secret=target.secret))
        margin = roll + 2 * working.attacker_con - braced - working.target_con
    fight.give_verdict(exchange, landed=margin > 0, backfired=margin <= 0)
    loser = target if margin > 0 else attacker
    fight.floor(loser)
    if margin:
        hit_through_armor(fight, loser, roll_location(fight, loser), abs(margin), ())
