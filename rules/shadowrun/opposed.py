"""The opposed test: each side's target number, and who wins (S15, S16, S25)."""

from typing import NamedTuple

from rules.commands import Escape
from rules.model import HALF, Hold
from rules.shadowrun import maneuvers
from rules.shadowrun.maneuvers import UNSKILLED_TN
from rules.shadowrun.model import (
    BASE_TN,
    Compared,
    Purpose,
    RolledTest,
    ShadowrunFight,
    ShadowrunFighter,
    Test,
)
from rules.shadowrun.moves import Maneuver, maneuver_of
from rules.shadowrun.trials import roll_test
from rules.shadowrun.wounds import named, wound_modifier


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
    holds = [(hold.by, hold.on) for hold in fight.holds]
    return Test(
        maneuvers.dice_terms(fighter, maneuver, pool),
        named(
            ("base", BASE_TN),
            ("unskilled", 0 if maneuvers.rating(fighter, maneuver)[1] else UNSKILLED_TN),
            ("wounds", wound_modifier(fighter)),
            ("prone opponent", -2 if opponent.prone else 0),
            ("holding", -1 if (fighter.id, opponent.id) in holds else 0),
            ("held", 1 if holds and fight.holds_on(fighter) else 0),
            *causes,
        ),
    )


def roll_both(fight: ShadowrunFight, first: Side, second: Side | None) -> tuple[RolledTest, RolledTest | None]:
    return roll_test(fight, *first, kind=int), roll_test(fight, *second, kind=int) if second else None


def net_of(first: RolledTest, second: RolledTest | None) -> int | None:
    """The first side's net, which is below 0 if they lost, and None if nobody won."""
    own, other = first.fall.successes, second.fall.successes if second else 0
    return own - other if own or other else None


def announce_winner(
    fight: ShadowrunFight, first: RolledTest, second: RolledTest | None, opponent: ShadowrunFighter
) -> None:
    if (net := net_of(first, second)) is None:
        fight.emit(Compared(0))
        return
    winner, loser = (fight[first.fighter], opponent) if net >= 0 else (opponent, fight[first.fighter])
    fight.emit(Compared(abs(net), fighter=winner.id, other=loser.id, secret=loser.secret))


def oppose(fight: ShadowrunFight, first: Side, second: Side | None, opponent: ShadowrunFighter) -> int | None:
    """A whole opposed test, where nobody is asked about Karma. Returns the net."""
    tests = roll_both(fight, first, second)
    announce_winner(fight, *tests, opponent)
    return net_of(*tests)


def escape(fight: ShadowrunFight, fighter: ShadowrunFighter, hold: Hold, command: Escape) -> int:
    holder, grip = fight[hold.by], maneuver_of("hold", None)
    pool = maneuvers.pool_for(fighter, grip, command.pool, uncapped=False)
    maneuvers.spend_pool(fight, fighter, pool)
    struggle = test_against(fight, fighter, holder, grip, pool, ("modifier", command.modifier or 0))
    holding = Side(holder, "hold", test_against(fight, holder, fighter, grip, 0))
    net = oppose(fight, Side(fighter, "escape", struggle), holding, holder) or 0
    fight.change_hold(hold, -max(0, net))
    return HALF
