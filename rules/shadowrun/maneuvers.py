"""The maneuvers: what each takes, when it is allowed, and its dice (S4, S10, S14, S23, S26)."""

from typing import NamedTuple

from rules.errors import Refusal
from rules.model import HALF, WHOLE
from rules.shadowrun.gear import UNARMED_MANEUVERS, Code, Weapon
from rules.shadowrun.model import ShadowrunFight, ShadowrunFighter, Terms

MANEUVERS = (*UNARMED_MANEUVERS, "weapon")
UNSKILLED_TN = 4


class Maneuver(NamedTuple):
    name: str
    cost: int
    reach: int = 0
    damage: Code | None = None
    all_options: bool = True  # otherwise no Full Attack and no Parry
    needs_net: bool = False
    floors: bool = False
    limbs: str | None = None
    implant: bool = False


_UNARMED = {
    each.name: each
    for each in (
        Maneuver("strike", HALF, damage=Code(0, 1, stun=True, adds_strength=True)),
        Maneuver("kick", WHOLE, 1, Code(0, 1, stun=True, adds_strength=True), limbs="legs"),
        Maneuver(
            "throw",
            WHOLE,
            damage=Code(0, 0, stun=True, adds_strength=True),
            all_options=False,
            needs_net=True,
            floors=True,
            limbs="arms",
        ),
        Maneuver("sweep", HALF, all_options=False, needs_net=True, floors=True, limbs="legs"),
        Maneuver("hold", HALF, needs_net=True, limbs="arms"),
    )
}


def maneuver_of(name: str, weapon: Weapon | None) -> Maneuver:
    """`name` is a maneuver, or `attack` for the weapon."""
    if name in _UNARMED:
        return _UNARMED[name]
    if weapon is None:
        raise Refusal("That needs a wielded weapon. Use /wield, or an unarmed maneuver.")
    cost = WHOLE if weapon.reach else HALF
    return Maneuver("weapon", cost, weapon.reach, weapon.damage, limbs="arms", implant=weapon.implant)


def require_limbs(fight: ShadowrunFight, fighter: ShadowrunFighter, limbs: str | None) -> None:
    if any(limbs in hold.parts for hold in fight.holds_on(fighter)):
        raise Refusal(f"{fighter.name}'s {limbs} are held. A strike is always possible, and so is /escape.")


def require_possible(fight: ShadowrunFight, fighter: ShadowrunFighter, maneuver: Maneuver) -> None:
    require_limbs(fight, fighter, maneuver.limbs)
    if maneuver.name == "throw" and fighter.prone:
        raise Refusal(f"{fighter.name} is prone, and cannot throw.")


def rating(fighter: ShadowrunFighter, maneuver: Maneuver) -> tuple[str, int]:
    sheet = fighter.sheet
    if maneuver.name != "weapon":
        return "Martial art" if sheet.style else "Unarmed", sheet.unarmed_rating
    if not maneuver.implant:
        return "Armed", sheet.armed or 0
    return ("Implants", sheet.implants) if sheet.implants else ("Unarmed", sheet.unarmed or 0)


def style_dice(fighter: ShadowrunFighter, name: str) -> int:
    style = fighter.sheet.style
    return style.dice[UNARMED_MANEUVERS.index(name)] if style and name in UNARMED_MANEUVERS else 0


def dice_terms(fighter: ShadowrunFighter, maneuver: Maneuver, pool: int) -> Terms:
    skill, level = rating(fighter, maneuver)
    if not level:
        return (("Strength", fighter.sheet.strength),)
    extras = (("style", max(1 - level, style_dice(fighter, maneuver.name))), ("pool", pool))
    return ((skill, level), *(term for term in extras if term[1]))


def pool_for(fighter: ShadowrunFighter, maneuver: Maneuver, asked: int | None, *, uncapped: bool) -> int:
    """The pool dice that go into a test: those asked for, or else the usual number."""
    level = rating(fighter, maneuver)[1]
    most = fighter.pool if uncapped and level else min(fighter.pool, level)
    if asked is None:
        return min(most, (fighter.pool + 1) // 2 if fighter.orders.pool is None else fighter.orders.pool)
    if not level and asked:
        raise Refusal(f"{fighter.name} is unskilled at that, and can add no pool dice: the most is 0.")
    return require_pool(fighter, asked, most)


def require_pool(fighter: ShadowrunFighter, asked: int, most: int) -> int:
    if not 0 <= asked <= most:
        why = "that is all that is left" if most == fighter.pool else "only a Full Attack or a Parry passes the rating"
        raise Refusal(f"{fighter.name} can add from 0 to {most} pool dice, not {asked}: {why}.")
    return asked


def spend_pool(fight: ShadowrunFight, fighter: ShadowrunFighter, dice: int) -> ShadowrunFighter:
    return fight.update(fighter, pool_spent=fight[fighter.id].pool_spent + dice)
