"""Twilight's table of moves, and what each does once its defense has been rolled (T11 to T13, T18 to T27, T34)."""

from collections.abc import Callable
from dataclasses import dataclass

from rules.dice import OneDie
from rules.frozen import replace
from rules.game import Move
from rules.notation.roll import Amount
from rules.terms import (
    DefenseName,
    Location,
)
from rules.twilight import holds
from rules.twilight.checks import is_outstanding
from rules.twilight.gear import damage_dice
from rules.twilight.model import (
    AVERAGE,
    DIFFICULT,
    FORMIDABLE,
    Collided,
    CollisionWorking,
    Harm,
    HarmWorking,
    Located,
    LocationDice,
    TwilightExchange,
    TwilightFight,
    TwilightFighter,
)
from rules.twilight.wounds import fall, hit_through_armor, hurt, roll_location, rolled_harm, strength, ucd


@dataclass(frozen=True, kw_only=True)
class TwilightMove(Move):
    check: tuple[str, int] | None  # the attacker's trait and difficulty
    defenses: tuple[DefenseName, ...]
    defense_check: tuple[str, int] = ("Unarmed", FORMIDABLE)  # to block or to avoid it
    effect: Callable[[TwilightFight, TwilightExchange, bool], None]  # given whether it was blocked or avoided
    armed: bool = False
    sure_if_off_guard: bool = False
    from_standing: bool = False
    goes_on_after_a_miss: bool = False


def off_guard(fighter: TwilightFighter) -> bool:
    return fighter.surprised or fighter.unconscious


def _strike(fight: TwilightFight, exchange: TwilightExchange, blocked: bool) -> None:
    if location := _where_it_lands(fight, exchange, blocked, "1d6"):
        base = ucd(fight[exchange.attacker])
        _recoil(fight, exchange, _harm(fight, exchange, location, HarmWorking("UCD", base, base)), "right arm")


def _kick(fight: TwilightFight, exchange: TwilightExchange, blocked: bool) -> None:
    if location := _where_it_lands(fight, exchange, blocked, "1d6+4"):
        base = ucd(fight[exchange.attacker])
        harm = HarmWorking("UCD", base, base * 3 // 2, times="1.5")
        _recoil(fight, exchange, _harm(fight, exchange, location, harm), "right leg")


def _weapon_attack(fight: TwilightFight, exchange: TwilightExchange, blocked: bool) -> None:
    if (location := _where_it_lands(fight, exchange, blocked, "1d10")) and exchange.weapon:
        attacker = fight[exchange.attacker]
        dice = Amount(damage_dice(exchange.weapon.damage), strength(attacker))
        _harm(fight, exchange, location, rolled_harm(fight.dice.draw(dice)))


def _where_it_lands(
    fight: TwilightFight, exchange: TwilightExchange, blocked: bool, dice: LocationDice
) -> Location | None:
    fight.give_verdict(exchange, landed=not blocked)
    if blocked:
        return None
    if location := exchange.aimed or exchange.imposed:
        fight.emit(Located(location, "aimed" if exchange.aimed else "imposed", fighter=exchange.target))
    return location or roll_location(fight, fight[exchange.target], dice, free_aim=exchange.check is None)


def _harm(fight: TwilightFight, exchange: TwilightExchange, location: Location, harm: HarmWorking) -> int:
    """Returns what armor absorbed."""
    if fight.setting("outstanding-damage") == "on" and is_outstanding(exchange.check):
        harm = replace(harm, total=harm.total * 2, doubled=True)
    target = fight[exchange.target]
    # With the damage that the target takes, a weapon's dice would tell their armor.
    fight.emit(Harm(harm, fighter=exchange.attacker, secret=target.secret and harm.dice is not None))
    return hit_through_armor(fight, target, location, harm.total, target.sheet.armor)


def _recoil(fight: TwilightFight, exchange: TwilightExchange, absorbed: int, limb: Location) -> None:
    if recoil := absorbed // 2:
        fight.emit(Harm(HarmWorking("absorbed", absorbed, recoil), fighter=exchange.target))
        hurt(fight, fight[exchange.attacker], limb, recoil)


def _grapple(fight: TwilightFight, exchange: TwilightExchange, _blocked: bool) -> None:
    """The block that begins a throw does not stop a grapple by itself."""
    fight.give_verdict(exchange, landed=True)
    holds.tighten(fight, fight[exchange.attacker], fight[exchange.target], "grapple")


def _strangle(fight: TwilightFight, exchange: TwilightExchange, blocked: bool) -> None:
    fight.give_verdict(exchange, landed=not blocked)
    if not blocked:
        holds.tighten(fight, fight[exchange.attacker], fight[exchange.target], "strangle")


def _leap(fight: TwilightFight, exchange: TwilightExchange, avoided: bool) -> None:
    attacker, target = fight[exchange.attacker], fight[exchange.target]
    made = exchange.check is not None and exchange.check.success
    fight.give_verdict(exchange, landed=not avoided, backfired=not made)
    if made and not avoided:
        source = attacker if fight.setting("leapkick-con") == "attacker" else target
        _recoil(fight, exchange, fall(fight, target, source, 2), "right leg")
    elif not made:
        for faller in [attacker] if avoided else [target, attacker]:
            fall(fight, faller, faller, 1)


def _dive(fight: TwilightFight, exchange: TwilightExchange, avoided: bool) -> None:
    attacker, target = fight[exchange.attacker], fight[exchange.target]
    margin = 0
    if not avoided:
        roll = fight.dice.draw(OneDie(6))
        braced = 0 if off_guard(target) else strength(target)
        working = CollisionWorking(roll, attacker.sheet.constitution, braced, target.sheet.constitution)
        fight.emit(Collided(working, fighter=attacker.id, other=target.id, secret=target.secret))
        margin = roll + 2 * working.attacker_con - braced - working.target_con
    fight.give_verdict(exchange, landed=margin > 0, backfired=margin <= 0)
    loser = target if margin > 0 else attacker
    fight.floor(loser)
    if margin:
        hit_through_armor(fight, loser, roll_location(fight, loser), abs(margin), ())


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
    )
}
