"""A shot: its check, and what armor does to a bullet (T38, T39)."""

from rules.commands import Attack
from rules.errors import Refusal, within
from rules.frozen import replace
from rules.notation.roll import Amount
from rules.ranged import weapon_for
from rules.terms import Location
from rules.twilight import stages, wounds
from rules.twilight.checks import make_check, task
from rules.twilight.gear import best_armor, damage_dice
from rules.twilight.model import DIFFICULT, Harm, Located, Task, TwilightExchange, TwilightFight, TwilightFighter
from rules.twilight.ranged import RANGED, Ranged

MOST_SHOTS = 5
_HIGHEST_HIT = 16
_BANDS = ("", "beyond its range", "beyond twice its range")


def weapon(shooter: TwilightFighter, target: TwilightFighter, typed: str | None) -> Ranged:
    def reach(each: Ranged) -> int:
        return each.short_range(wounds.strength(shooter)) * (2 if each.thrown else 4)

    return weapon_for(shooter, target, typed, shooter.sheet.ranged, RANGED, reach)


def count(gun: Ranged, command: Attack) -> int:
    shots = within("The number of shots", 1 if command.shots is None else command.shots, 1, MOST_SHOTS)
    if gun.thrown and shots > 1:
        raise Refusal(f"The {gun.name} is thrown once in an action. Leave out shots:.")
    return shots


def most_without_recoil(shooter: TwilightFighter, gun: Ranged) -> int:
    if gun.thrown:
        return 1
    return max(1, min(MOST_SHOTS, wounds.strength(shooter) // gun.recoil)) if gun.recoil else MOST_SHOTS


def _band(shooter: TwilightFighter, target: TwilightFighter, gun: Ranged) -> int:
    return stages.range_band(abs(shooter.at - target.at), gun.short_range(wounds.strength(shooter)))


def to_hit(
    fight: TwilightFight, shooter: TwilightFighter, target: TwilightFighter, gun: Ranged, command: Attack
) -> Task:
    band, recoil = _band(shooter, target, gun), max(0, count(gun, command) * gun.recoil - wounds.strength(shooter))
    shifts = (
        (_BANDS[band], band),
        ("aimed", command.aimed is not None),
        ("an enemy on them", fight.enemies_on(shooter) > 0),
    )
    level = DIFFICULT + sum(by for _, by in shifts)
    needed = task(shooter, "Thrown" if gun.thrown else "Small Arms", level, command.modifier or 0, -recoil)
    reasons = tuple(reason for reason, by in shifts if by)
    return replace(needed, weapon_modifier=0, recoil=recoil, reasons=reasons, highest=_HIGHEST_HIT)


def damage_at(fight: TwilightFight, exchange: TwilightExchange, gun: Ranged, location: Location) -> tuple[Amount, int]:
    """What is rolled for a hit there, and how many dice armor has stopped. Each of those does 1."""
    shooter, target = fight[exchange.attacker], fight[exchange.target]
    if gun.thrown:
        return Amount(damage_dice(gun.damage), wounds.strength(shooter)), 0
    (dice, rest), armor = gun.bullet, best_armor(target.sheet.armor, location)
    stopped = stages.dice_stopped(dice, armor.value if armor else 0, gun.penetration, _band(shooter, target, gun))
    left = f"{dice - stopped}{rest}" if stopped < dice else "0" + rest.lstrip("d0123456789")
    return Amount(damage_dice(f"{left}+{stopped}" if stopped else gun.damage)), stopped


def fire(fight: TwilightFight, exchange: TwilightExchange, gun: Ranged, needed: Task) -> None:
    shooter, target, hits = fight[exchange.attacker], fight[exchange.target], 0
    fight.name_modifiers(shooter)
    for _ in range(exchange.shots):
        if fight[target.id].dead or not make_check(fight, shooter, "shot", needed).success:
            continue
        hits += 1
        if exchange.aimed:
            fight.emit(Located(exchange.aimed, "aimed", fighter=target.id))
        location = exchange.aimed or wounds.roll_location(fight, target)
        dice, stopped = damage_at(fight, exchange, gun, location)
        harm = replace(wounds.rolled_harm(fight.dice.draw(dice)), stopped=stopped)
        fight.emit(Harm(harm, fighter=shooter.id, secret=target.secret))
        wounds.hit(fight, target, location, harm.total, target.sheet.armor if gun.thrown else ())
    fight.give_verdict(exchange, landed=hits > 0)
