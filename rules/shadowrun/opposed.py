"""The opposed test: each side's target number, and who wins (S15, S16, S25)."""

from typing import NamedTuple

from rules.commands import Escape
from rules.model import HALF, Hold
from rules.shadowrun import maneuvers
from rules.shadowrun.gear import LEVELS
from rules.shadowrun.maneuvers import UNSKILLED_TN
from rules.shadowrun.model import (
    BASE_TN,
    Compared,
    Purpose,
    ShadowrunFight,
    ShadowrunFighter,
    Test,
    Tested,
    TestWorking,
)
from rules.shadowrun.moves import Maneuver, maneuver_of
from rules.shadowrun.trials import Opposed, Successes
from rules.shadowrun.wounds import SUCCESSES_A_LEVEL, named, wound_modifier

_NET_FROM_LIGHT_TO_DEADLY = SUCCESSES_A_LEVEL * (len(LEVELS) - 1)


class Side(NamedTuple):
    fighter: ShadowrunFighter
    purpose: Purpose
    test: Test


def reach(fighter: ShadowrunFighter, maneuver: Maneuver) -> int:
    return maneuver.reach + (fighter.sheet.reach or 0)


def test_against(
    fight: ShadowrunFight,
    fighter: ShadowrunFighter,
    opponent: ShadowrunFighter,
    maneuver: Maneuver,
    pool: int,
    *causes: tuple[str, int],
) -> Test:
    return Test(
        maneuvers.dice_terms(fighter, maneuver, pool),
        named(
            ("base", BASE_TN),
            ("unskilled", 0 if maneuvers.rating(fighter, maneuver)[1] else UNSKILLED_TN),
            ("wounds", wound_modifier(fighter)),
            ("prone opponent", -2 if opponent.prone else 0),
            ("holding", -1 if any(hold.on == opponent.id for hold in fight.holds_by(fighter)) else 0),
            ("held", 1 if fight.holds_on(fighter) else 0),
            *causes,
        ),
    )


def oppose(fight: ShadowrunFight, first: Side, second: Side | None, opponent: ShadowrunFighter) -> int | None:
    """Roll both sides. Returns the first side's net, which is below 0 if they lost, and None if nobody won."""
    falls = fight.dice.draw(
        Opposed(
            Successes(first.test, first.fighter.secret),
            Successes(second.test, second.fighter.secret) if second else None,
            _NET_FROM_LIGHT_TO_DEADLY,
        )
    )
    for side, fall in zip((first, second), falls, strict=True):
        if side:
            fight.emit(Tested(side.purpose, fall.successes > 0, TestWorking(side.test, fall), fighter=side.fighter.id))
    if not falls[0].successes and not falls[1].successes:
        fight.emit(Compared(0))
        return None
    net = falls[0].successes - falls[1].successes
    winner, loser = (first.fighter, opponent) if net >= 0 else (opponent, first.fighter)
    fight.emit(Compared(abs(net), fighter=winner.id, other=loser.id, secret=loser.secret))
    return net


def escape(fight: ShadowrunFight, fighter: ShadowrunFighter, hold: Hold, command: Escape) -> int:
    holder, grip = fight[hold.by], maneuver_of("hold", None)
    pool = maneuvers.pool_for(fighter, grip, command.pool, uncapped=False)
    maneuvers.spend_pool(fight, fighter, pool)
    struggle = test_against(fight, fighter, holder, grip, pool, ("modifier", command.modifier or 0))
    holding = Side(holder, "hold", test_against(fight, holder, fighter, grip, 0))
    net = oppose(fight, Side(fighter, "escape", struggle), holding, holder) or 0
    fight.change_hold(hold, -max(0, net))
    return HALF
