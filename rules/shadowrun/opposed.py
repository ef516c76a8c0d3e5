"""The opposed test: each side's target number, and who wins (S15, S16)."""

from rules.shadowrun import maneuvers
from rules.shadowrun.maneuvers import UNSKILLED_TN
from rules.shadowrun.model import BASE_TN, Compared, RolledTest, ShadowrunFight, ShadowrunFighter, Test, named
from rules.shadowrun.moves import Maneuver
from rules.shadowrun.wounds import wound_modifier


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
    dice = maneuvers.dice_terms(fighter.sheet, maneuver, pool)
    terms = named(
        ("base", BASE_TN),
        ("unskilled", UNSKILLED_TN if dice[0][0] == maneuvers.UNSKILLED_DICE else 0),
        ("wounds", wound_modifier(fighter)),
        ("prone opponent", -2 if opponent.prone else 0),
        ("holding", -1 if fight.holds and fight.hold_between(fighter, opponent, "hold").amount else 0),
        ("held", 1 if fight.holds and fight.holds_on(fighter) else 0),
        *causes,
        ("lasting", fighter.modifier),
    )
    return Test(dice, terms)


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
