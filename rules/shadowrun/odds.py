"""The exact odds of an exchange and of an escape, as sums over the stages."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from rules.plans import NO_TOLL, AttackPlan, Defense, Odds, Toll, weighed
from rules.shadowrun import exchange as exchanges
from rules.shadowrun import stages, wounds
from rules.shadowrun.model import ShadowrunExchange, ShadowrunFight, ShadowrunFighter, Test
from rules.shadowrun.moves import Maneuver, maneuver_of
from rules.shadowrun.resolution import needs_counter
from rules.shadowrun.stages import success_weights

_Nets = tuple[tuple[int, int], ...]  # each net of a winner, with its weight


def odds(fight: ShadowrunFight, plan: AttackPlan[ShadowrunExchange], defenses: Iterable[Defense]) -> list[Odds]:
    exchange, rows = plan.exchange, []
    attacker, target = fight[exchange.attacker], fight[exchange.target]
    attack = maneuver_of(exchange.move, exchange.weapon)
    for defense in defenses:
        answer, countered = exchanges.maneuver_used(target, defense), defense.name == "counter"
        test = exchanges.attacker_test(fight, exchange, answer)
        against = answer and exchanges.defender_test(fight, exchange, defense, answer)
        lands, backfires, out_of = _contest(
            (test.dice, test.tn),
            (against.dice, against.tn) if against else (0, 2),
            needs_net=attack.needs_net,
            needs_counter=needs_counter(fight, attack, countered=countered),
            countered=countered,
        )
        toll = _toll(fight, attacker, target, attack, lands, out_of, full=exchange.full, aimed=bool(exchange.aimed))
        back = _toll(fight, target, attacker, answer, backfires, out_of) if answer and backfires else NO_TOLL
        rows.append(Odds(defense, test, _chance(lands, out_of), _chance(backfires, out_of), toll, back))
    return rows


def remarks(fight: ShadowrunFight, exchange: ShadowrunExchange) -> list[str]:
    has_karma = bool(fight[exchange.attacker].karma or fight[exchange.target].karma)
    return [f"friends {exchange.friends:+d}"] * bool(exchange.friends) + ["no Karma"] * has_karma


def chance_of_a_net(first: Test, second: Test) -> Fraction:
    tests = (first.dice, first.tn), (second.dice, second.tn)
    wins, _, out_of = _contest(*tests, needs_net=True, needs_counter=False, countered=False)
    return _chance(wins, out_of)


def _chance(nets: _Nets, out_of: int) -> Fraction:
    return Fraction(sum([weight for _, weight in nets]), out_of)


@lru_cache(maxsize=512)
def _contest(
    first: tuple[int, int], second: tuple[int, int], *, needs_net: bool, needs_counter: bool, countered: bool
) -> tuple[_Nets, _Nets, int]:
    """Each side is its dice and TN. Returns the nets at which it lands, those at which it backfires, and all ways."""
    own, other = success_weights(*first), success_weights(*second)
    # Only the difference counts, except that two sides with no success have no net at all.
    by_difference = [0] * (len(own) + len(other) - 1)
    for place, weight in enumerate(reversed(other)):
        for successes, own_weight in enumerate(own, place):
            by_difference[successes] += weight * own_weight
    by_difference[len(other) - 1] -= own[0] * other[0]
    nets: dict[stages.Outcome, list[tuple[int, int]]] = {"lands": [], "fails": [], "backfires": []}
    for net, weight in enumerate(by_difference, 1 - len(other)):
        outcome = stages.outcome_of(net, needs_net=needs_net, needs_counter=needs_counter, countered=countered)
        nets[outcome].append((abs(net), weight))
    return tuple(nets["lands"]), tuple(nets["backfires"]), sum(own) * sum(other)


def _toll(
    fight: ShadowrunFight,
    winner: ShadowrunFighter,
    loser: ShadowrunFighter,
    maneuver: Maneuver,
    nets: _Nets,
    out_of: int,
    *,
    full: bool = False,
    aimed: bool = False,
) -> Toll:
    fights, floored = fight.still_fights(loser), maneuver.floors and not loser.prone
    code = wounds.code_of(winner, maneuver, full=full)
    if code is None:
        wins = sum(weight for _, weight in nets)
        held, quickness = fight.amount_held(loser), loser.sheet.quickness
        down = sum(weight for net, weight in nets if stages.is_immobilized(held + net, quickness))
        return Toll(0, down * (maneuver.holds and fights), wins * floored, wins * maneuver.holds, out_of)
    by_level = [0] * len(stages.BOXES)
    for net, weight in nets:
        by_level[stages.staged_up(code.level, net, aimed)] += weight
    test = wounds.resistance_test(loser, code, wounds.against_blows(loser.sheet.armor, half=maneuver.half_impact))
    stay_up = None if floored else wounds.knockdown_test(fight, loser, winner)
    figures = (test.dice, test.tn), stay_up and (stay_up.dice, stay_up.tn), wounds.tracks(loser), loser.sheet.body
    return weighed(
        [
            (weight, _resisted(level, code.stun, *figures, fights, floored, not loser.prone))
            for level, weight in enumerate(by_level)
            if weight
        ],
        out_of,
    )


@lru_cache(maxsize=2048)
def _resisted(
    level: int,
    is_stun: bool,
    test: tuple[int, int],
    stay_up: tuple[int, int] | None,
    tracks: tuple[int, int],
    body: int,
    fights: bool,
    floored: bool,
    standing: bool,
) -> Toll:
    weights, knockdown = success_weights(*test), success_weights(*stay_up) if stay_up else (0, 1)
    (stun, physical), ways = tracks, sum(knockdown)
    damage = down = prone = 0
    for successes, weight in enumerate(weights):
        if not (boxes := stages.boxes_of(stages.level_left(level, 0, successes))):
            break
        after = stages.spilled(stun + boxes, physical) if is_stun else (stun, physical + boxes)
        drops = stages.implied_by(*after, body).unconscious
        damage += weight * boxes
        down += weight * drops
        prone += weight * (ways if drops else knockdown[0])
    out_of = sum(weights) * ways
    return Toll(damage * ways, down * ways * fights, out_of if floored else prone * standing, 0, out_of)
