"""`/check`: a test of an attribute, a skill or a rating (S3, S24)."""

from rules.commands import Check
from rules.errors import Refusal, within
from rules.shadowrun import maneuvers
from rules.shadowrun.holds import lowered
from rules.shadowrun.model import BASE_TN, LEAST_TN, ShadowrunFight, ShadowrunFighter, Test, named
from rules.shadowrun.trials import roll_test
from rules.shadowrun.wounds import wound_modifier

TRAITS = (
    "Body",
    "Quickness",
    "Strength",
    "Intelligence",
    "Willpower",
    "Reaction",
    "Unarmed",
    "Armed",
    "Firearms",
    "Throwing",
)
HIGHEST_TN = 40


def free_check(fight: ShadowrunFight, fighter: ShadowrunFighter | None, command: Check) -> None:
    tn = ("base", within("The target number", BASE_TN if command.tn is None else command.tn, LEAST_TN, HIGHEST_TN))
    modifier = ("modifier", command.modifier or 0)
    if fighter is None:
        if command.pool:
            raise Refusal("pool needs a fighter: give as:, or add those dice to the rating.")
        roll_test(fight, None, "check", Test((("rating", command.rating or 0),), named(tn, modifier)))
        return
    trait, level = ("rating", command.rating) if command.rating else _trait(fighter, command.what)
    held = level - lowered(fight, fighter).get(trait, level)
    if held and held == level:
        raise Refusal(f"{fighter.name} is immobilized, and has no {trait} left to roll.")
    pool = maneuvers.pool_for(fighter, level, command.pool or 0, uncapped=True).dice
    maneuvers.spend_pool(fight, fighter, pool)
    dice = named((trait, level) if level else _default(fighter, trait), ("held", -held), ("pool", pool))
    unskilled = ("unskilled", 0 if level else maneuvers.UNSKILLED_TN)
    test = Test(
        dice, named(tn, unskilled, ("wounds", wound_modifier(fighter)), modifier, ("lasting", fighter.modifier))
    )
    # The number of dice would tell the strength of a secret NPC's hold.
    is_secret = bool(held) and any(fight[hold.by].secret for hold in fight.holds_on(fighter))
    roll_test(fight, fighter, "check", test, secret_tn=is_secret)


def _trait(fighter: ShadowrunFighter, name: str) -> tuple[str, int]:
    sheet = fighter.sheet
    if name == "Unarmed" and not sheet.unarmed and sheet.style:
        return "Martial art", sheet.unarmed_rating
    return name, sheet.current_reaction if name == "Reaction" else getattr(sheet, name.lower()) or 0


def _default(fighter: ShadowrunFighter, skill: str) -> tuple[str, int]:
    """What is rolled in place of a skill that they lack (S4, S36)."""
    sheet = fighter.sheet
    return ("Quickness", sheet.quickness) if skill in ("Firearms", "Throwing") else ("Strength", sheet.strength)
