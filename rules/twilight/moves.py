"""Twilight's table of moves, and what each does once its defense has been rolled (T11 to T13, T17 to T27).

An effect only says what happens. `resolution` plays that, and `odds` weighs it.
"""

from collections.abc import Callable

from msgspec import Struct

from rules.game import Move
from rules.notation.roll import Amount
from rules.terms import HoldKind, Location
from rules.twilight.gear import damage_dice
from rules.twilight.model import (
    AVERAGE,
    DIFFICULT,
    FORMIDABLE,
    CollisionWorking,
    HarmWorking,
    Trait,
    TwilightExchange,
    TwilightFight,
    TwilightFighter,
)
from rules.twilight.settings import LEAPKICK_CON, OUTSTANDING_DAMAGE
from rules.twilight.stages import LocationDice
from rules.twilight.wounds import strength, ucd


class Clash(Struct, frozen=True):
    """An exchange whose checks have been rolled."""

    fight: TwilightFight
    exchange: TwilightExchange
    attacker: TwilightFighter
    target: TwilightFighter
    made: bool  # the attacker's check
    outstanding: bool
    stopped: bool  # it was blocked or avoided
    collision: CollisionWorking | None = None


class Blow(Struct, frozen=True, gc=False):
    victim: TwilightFighter
    harm: HarmWorking | Amount | int  # a bare number has had its working shown; at 0 no location is rolled
    source: TwilightFighter  # whose figures it comes from
    where: LocationDice = "1d10"
    at: Location | None = None  # in place of those dice
    doubled: bool = False
    floors: bool = False
    meets_armor: bool = True
    recoils_on: Location | None = None  # the attacker's limb


class Effect(Struct, frozen=True, gc=False):
    landed: bool
    backfired: bool = False
    blows: tuple[Blow, ...] = ()
    hold: HoldKind | None = None


STOPPED = Effect(landed=False)


class TwilightMove(Move, frozen=True, kw_only=True):
    check: tuple[Trait, int] | None  # the attacker's trait and difficulty
    defense_check: tuple[Trait, int] = ("Unarmed", FORMIDABLE)  # to block or to avoid it
    effect: Callable[[Clash], Effect] = lambda _: STOPPED  # a shot has its own stages
    armed: bool = False
    sure_if_off_guard: bool = False
    from_standing: bool = False
    goes_on_after_a_miss: bool = False
    collides: bool = False  # a d6 is rolled for it, unless it is avoided


def off_guard(fighter: TwilightFighter) -> bool:
    return fighter.surprised or fighter.unconscious


def collision(attacker: TwilightFighter, target: TwilightFighter, face: int) -> CollisionWorking:
    braced = 0 if off_guard(target) else strength(target)
    return CollisionWorking(face, attacker.sheet.constitution, braced, target.sheet.constitution)


def _strike(clash: Clash) -> Effect:
    base = ucd(clash.attacker)
    return _unless_blocked(clash, HarmWorking("UCD", base, base), "1d6", "right arm")


def _kick(clash: Clash) -> Effect:
    base = ucd(clash.attacker)
    return _unless_blocked(clash, HarmWorking("UCD", base, base * 3 // 2, times="1.5"), "1d6+4", "right leg")


def _weapon_attack(clash: Clash) -> Effect:
    weapon = clash.exchange.weapon
    return _unless_blocked(clash, Amount(damage_dice(weapon.damage), strength(clash.attacker)) if weapon else 0, "1d10")


def _unless_blocked(
    clash: Clash, harm: HarmWorking | Amount | int, where: LocationDice, limb: Location | None = None
) -> Effect:
    if clash.stopped:
        return STOPPED
    at = clash.exchange.aimed or clash.exchange.imposed
    doubled = clash.outstanding and clash.fight.setting(OUTSTANDING_DAMAGE) == "on"
    return Effect(True, blows=(Blow(clash.target, harm, clash.attacker, where, at, doubled, recoils_on=limb),))


def _grapple(_: Clash) -> Effect:
    """The block that begins a throw does not stop a grapple by itself."""
    return Effect(True, hold="grapple")


def _strangle(clash: Clash) -> Effect:
    return STOPPED if clash.stopped else Effect(True, hold="strangle")


def _fall(
    victim: TwilightFighter, source: TwilightFighter, times: int, *, halved: bool = False, limb: Location | None = None
) -> Blow:
    con = source.sheet.constitution
    harm = HarmWorking("CON", con, con * times // (2 if halved else 1), "2" if times == 2 else "", halved=halved)
    return Blow(victim, harm, source, floors=True, recoils_on=limb)


def thrown(attacker: TwilightFighter, *, lands_well: bool) -> Effect:
    return Effect(False, backfired=True, blows=(_fall(attacker, attacker, 2, halved=lands_well),))


def _leap(clash: Clash) -> Effect:
    attacker, target = clash.attacker, clash.target
    if not clash.made:
        fallers = [attacker] if clash.stopped else [target, attacker]
        return Effect(not clash.stopped, backfired=True, blows=tuple(_fall(each, each, 1) for each in fallers))
    source = attacker if clash.fight.setting(LEAPKICK_CON) == "attacker" else target
    return STOPPED if clash.stopped else Effect(True, blows=(_fall(target, source, 2, limb="right leg"),))


def _dive(clash: Clash) -> Effect:
    met = clash.collision
    margin = met.roll + 2 * met.attacker_con - met.target_str - met.target_con if met else 0
    loser = clash.target if margin > 0 else clash.attacker
    return Effect(margin > 0, margin <= 0, (Blow(loser, abs(margin), loser, floors=True, meets_armor=False),))


_BLOW_OPTIONS = ("aimed", "location", "modifier")

MOVES = {
    move.name: move
    for move in (
        TwilightMove(
            name="strike",
            title="Strike",
            does="strikes",
            options=_BLOW_OPTIONS,
            check=("Unarmed", DIFFICULT),
            defenses=("block", "throw"),
            effect=_strike,
            sure_if_off_guard=True,
        ),
        TwilightMove(
            name="kick",
            title="Kick",
            does="kicks",
            options=_BLOW_OPTIONS,
            check=("Unarmed", DIFFICULT),
            defenses=("block", "throw"),
            effect=_kick,
            sure_if_off_guard=True,
        ),
        TwilightMove(
            name="attack",
            title="Weapon attack",
            does="attacks",
            options=_BLOW_OPTIONS,
            check=("Armed", DIFFICULT),
            defenses=("block",),
            defense_check=("Armed", FORMIDABLE),
            effect=_weapon_attack,
            armed=True,
            sure_if_off_guard=True,
        ),
        TwilightMove(
            name="leapkick",
            title="Leaping kick",
            does="makes a leaping kick at",
            options=("modifier",),
            nearest="/kick option:full",
            check=("Agility", DIFFICULT),
            defenses=("avoid",),
            defense_check=("Agility", DIFFICULT),
            effect=_leap,
            from_standing=True,
            goes_on_after_a_miss=True,
        ),
        TwilightMove(
            name="dive",
            title="Diving blow",
            does="dives at",
            options=(),
            nearest="/throw or /sweep",
            check=None,
            defenses=("avoid",),
            defense_check=("Agility", AVERAGE),
            effect=_dive,
            collides=True,
            from_standing=True,
        ),
        TwilightMove(
            name="grapple",
            title="Grapple",
            does="grapples",
            options=("modifier",),
            nearest="/hold",
            check=("Agility", AVERAGE),
            defenses=("throw",),
            effect=_grapple,
        ),
        TwilightMove(
            name="strangle",
            title="Strangle",
            does="strangles",
            options=("modifier",),
            nearest="/hold",
            check=("Agility", AVERAGE),
            defenses=("block", "throw"),
            defense_check=("Agility", AVERAGE),
            effect=_strangle,
        ),
        TwilightMove(
            name="shoot",
            title="Shoot",
            does="shoots at",
            options=("with", "aimed", "shots", "modifier"),
            check=None,
            defenses=(),
            ranged=True,
        ),
    )
}
