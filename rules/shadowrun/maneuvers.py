"""When a maneuver is allowed, and its dice (S4, S10, S23, S26, S33)."""

from functools import lru_cache

from rules.errors import Refusal
from rules.frozen import replace
from rules.plans import PoolDice
from rules.shadowrun.model import ShadowrunFight, ShadowrunFighter, Terms, named
from rules.shadowrun.moves import Maneuver
from rules.shadowrun.sheet import Sheet
from rules.terms import Part

UNSKILLED_DICE, UNSKILLED_TN = "Strength", 4


def are_held(fight: ShadowrunFight, fighter: ShadowrunFighter, limbs: Part | None) -> bool:
    return bool(fight.holds) and any(limbs in hold.parts for hold in fight.holds_on(fighter))


def limbs_are_held(fighter: ShadowrunFighter, limbs: Part | None) -> str:
    return f"{fighter.name}'s {limbs} are held. A strike is always possible, and so is /escape."


def obstacle(fight: ShadowrunFight, fighter: ShadowrunFighter, maneuver: Maneuver) -> str | None:
    """Why a fighter cannot make a maneuver, if that is so."""
    if fight.holds and are_held(fight, fighter, maneuver.limbs):
        return limbs_are_held(fighter, maneuver.limbs)
    if maneuver.from_standing and fighter.prone:
        return f"{fighter.name} is prone, and cannot {maneuver.name}."
    return None


def rating(sheet: Sheet, maneuver: Maneuver) -> tuple[str, int]:
    if maneuver.name != "weapon":
        return "Martial art" if sheet.style else "Unarmed", sheet.unarmed_rating
    if not maneuver.implant:
        return "Armed", sheet.armed or 0
    return ("Implants", sheet.implants) if sheet.implants else ("Unarmed", sheet.unarmed or 0)


@lru_cache(maxsize=1024)
def dice_terms(sheet: Sheet, maneuver: Maneuver, pool: int) -> Terms:
    skill, level = rating(sheet, maneuver)
    style = max(1 - level, sheet.style.dice_for(maneuver.name)) if level and sheet.style else 0
    own = (skill, level) if level else (UNSKILLED_DICE, sheet.strength)
    return named(own, ("style", style), ("Threat", sheet.threat or 0), ("pool", pool))


def pool_for(fighter: ShadowrunFighter, level: int, asked: int | None, *, uncapped: bool) -> PoolDice:
    """The pool dice that go into a test are those asked for, or else the usual number. `level` is the skill's."""
    left = fighter.pool
    most = left if uncapped and level else min(left, level)
    if asked is None:
        return PoolDice(min(most, (left + 1) // 2 if fighter.orders.pool is None else fighter.orders.pool), most)
    if not level and asked:
        raise Refusal(f"{fighter.name} is unskilled at that, and can add no pool dice: the most is 0.")
    return PoolDice(require_pool(fighter, asked, most), most)


def require_pool(fighter: ShadowrunFighter, asked: int, most: int) -> int:
    if asked and fighter.sheet.threat:
        raise Refusal(f"{fighter.name} has a Threat Rating in place of a Combat Pool: the most is 0.")
    if not 0 <= asked <= most:
        why = "that is all that is left" if most == fighter.pool else "only a Full Attack or a Parry passes the rating"
        raise Refusal(f"{fighter.name} can add from 0 to {most} pool dice, not {asked}: {why}.")
    return asked


def spend_pool(fight: ShadowrunFight, fighter: ShadowrunFighter, dice: int) -> None:
    if dice:
        fight.put(replace(fight[fighter.id], pool_spent=fight[fighter.id].pool_spent + dice))
