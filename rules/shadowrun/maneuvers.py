"""When a maneuver is allowed, and its dice (S4, S10, S23, S26, S33)."""

from rules.errors import Refusal
from rules.frozen import replace
from rules.shadowrun.gear import UNARMED_MANEUVERS
from rules.shadowrun.model import ShadowrunFight, ShadowrunFighter, Terms
from rules.shadowrun.moves import Maneuver
from rules.terms import ManeuverName, Part

UNSKILLED_TN = 4


def are_held(fight: ShadowrunFight, fighter: ShadowrunFighter, limbs: Part | None) -> bool:
    return any(limbs in hold.parts for hold in fight.holds_on(fighter))


def require_limbs(fight: ShadowrunFight, fighter: ShadowrunFighter, limbs: Part | None) -> None:
    if are_held(fight, fighter, limbs):
        raise Refusal(f"{fighter.name}'s {limbs} are held. A strike is always possible, and so is /escape.")


def require_possible(fight: ShadowrunFight, fighter: ShadowrunFighter, maneuver: Maneuver) -> None:
    require_limbs(fight, fighter, maneuver.limbs)
    if maneuver.from_standing and fighter.prone:
        raise Refusal(f"{fighter.name} is prone, and cannot {maneuver.name}.")


def rating(fighter: ShadowrunFighter, maneuver: Maneuver) -> tuple[str, int]:
    sheet = fighter.sheet
    if maneuver.name != "weapon":
        return "Martial art" if sheet.style else "Unarmed", sheet.unarmed_rating
    if not maneuver.implant:
        return "Armed", sheet.armed or 0
    return ("Implants", sheet.implants) if sheet.implants else ("Unarmed", sheet.unarmed or 0)


def style_dice(fighter: ShadowrunFighter, name: ManeuverName) -> int:
    style = fighter.sheet.style
    return style.dice[UNARMED_MANEUVERS.index(name)] if style and name in UNARMED_MANEUVERS else 0


def dice_terms(fighter: ShadowrunFighter, maneuver: Maneuver, pool: int) -> Terms:
    skill, level = rating(fighter, maneuver)
    style = max(1 - level, style_dice(fighter, maneuver.name)) if level else 0
    extras = (("style", style), ("Threat", fighter.sheet.threat or 0), ("pool", pool))
    return ((skill, level) if level else ("Strength", fighter.sheet.strength), *(term for term in extras if term[1]))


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
    if asked and fighter.sheet.threat:
        raise Refusal(f"{fighter.name} has a Threat Rating in place of a Combat Pool: the most is 0.")
    if not 0 <= asked <= most:
        why = "that is all that is left" if most == fighter.pool else "only a Full Attack or a Parry passes the rating"
        raise Refusal(f"{fighter.name} can add from 0 to {most} pool dice, not {asked}: {why}.")
    return asked


def spend_pool(fight: ShadowrunFight, fighter: ShadowrunFighter, dice: int) -> ShadowrunFighter:
    return fight.put(replace(fight[fighter.id], pool_spent=fight[fighter.id].pool_spent + dice))
