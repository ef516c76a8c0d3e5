"""The exact odds of an exchange and of an escape, as sums over the stages."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, partial

from msgspec import Struct

from rules.plans import NO_TOLL, AttackPlan, Defense, Odds, Toll, weighed
from rules.shadowrun import exchange as exchanges
from rules.shadowrun import shots, stages, wounds
from rules.shadowrun.model import ShadowrunExchange, ShadowrunFight, ShadowrunFighter, Test
from rules.shadowrun.moves import Maneuver, maneuver_of
from rules.shadowrun.ranged import Ranged
from rules.shadowrun.resolution import needs_counter
from rules.shadowrun.stages import success_weights


class _Wins(Struct, frozen=True, eq=False, gc=False):
    """How one side can win a contest. It is remembered, so its identity serves as a quick key."""

    nets: tuple[tuple[int, int], ...]  # each with its weight
    out_of: int
    chance: Fraction


_Harm = Callable[[_Wins], Toll]  # what a maneuver costs the loser


def odds(fight: ShadowrunFight, plan: AttackPlan[ShadowrunExchange], defenses: Iterable[Defense]) -> list[Odds]:
    exchange, rows = plan.exchange, []
    attacker, target = fight[exchange.attacker], fight[exchange.target]
    if exchange.gun:
        return [_shot(fight, plan, exchange.gun, defense) for defense in defenses]
    attack = maneuver_of(exchange.move, exchange.weapon)
    landing = _harm(fight, attacker, target, attack, exchange)
    backfiring: dict[str, _Harm] = {}
    tests = {0: plan.test} if isinstance(plan.test, Test) else {}  # by the reach that the attack meets
    for defense in defenses:
        answer, countered = exchanges.maneuver_used(target, defense), defense.name == "counter"
        if (reach := exchanges.reach_met(target, answer)) not in tests:
            tests[reach] = exchanges.attacker_test(fight, exchange, reach)
        test, against = tests[reach], answer and exchanges.defender_test(fight, exchange, defense, answer)
        lands, backfires = _contest(
            (test.dice, test.tn),
            (against.dice, against.tn) if against else (0, 2),
            needs_net=attack.needs_net,
            needs_counter=needs_counter(fight, attack, countered=countered),
            countered=countered,
        )
        toll, back = landing(lands), NO_TOLL
        if answer and backfires.nets:
            if answer.name not in backfiring:
                backfiring[answer.name] = _harm(fight, target, attacker, answer)
            back = backfiring[answer.name](backfires)
        rows.append(Odds(defense, test, lands.chance, backfires.chance, toll, back))
    return rows


def remarks(fight: ShadowrunFight, exchange: ShadowrunExchange) -> list[str]:
    has_karma = bool(fight[exchange.attacker].karma or fight[exchange.target].karma)
    return [f"friends {exchange.friends:+d}"] * bool(exchange.friends) + ["no Karma"] * has_karma


def chance_of_a_net(first: Test, second: Test) -> Fraction:
    tests = (first.dice, first.tn), (second.dice, second.tn)
    return _contest(*tests, needs_net=True, needs_counter=False, countered=False)[0].chance


def _wins(nets: list[tuple[int, int]], out_of: int) -> _Wins:
    return _Wins(tuple(nets), out_of, Fraction(sum([weight for _, weight in nets]), out_of))


@lru_cache(maxsize=2048)
def _contest(
    first: tuple[int, int], second: tuple[int, int], *, needs_net: bool, needs_counter: bool, countered: bool
) -> tuple[_Wins, _Wins]:
    """Each side is its dice and TN. Returns how it lands, and how it backfires."""
    own, other = success_weights(*first), success_weights(*second)
    # Only the difference counts, except that two sides with no success have no net at all.
    sums, tie = _sums(own, other[::-1]), len(other) - 1
    by_sign = {-1: sums[:tie][::-1], 0: [sums[tie] - own[0] * other[0]], 1: sums[tie + 1 :]}
    nets: dict[stages.Outcome, list[tuple[int, int]]] = {"lands": [], "fails": [], "backfires": []}
    for sign, weights in by_sign.items():
        outcome = stages.outcome_of(sign, needs_net=needs_net, needs_counter=needs_counter, countered=countered)
        nets[outcome] += enumerate(weights, abs(sign))
    out_of = sum(own) * sum(other)
    return _wins(nets["lands"], out_of), _wins(nets["backfires"], out_of)


def _harm(
    fight: ShadowrunFight,
    winner: ShadowrunFighter,
    loser: ShadowrunFighter,
    maneuver: Maneuver,
    attack: ShadowrunExchange | None = None,
) -> _Harm:
    floored = maneuver.floors and not loser.prone
    if (code := wounds.code_of(winner, maneuver, attack)) is None:
        room = loser.sheet.quickness - fight.amount_held(loser)
        return partial(_unhurt, room, floored, maneuver.holds, maneuver.holds and fight.still_fights(loser))
    test = wounds.resistance_test(loser, code, wounds.against_blows(loser.sheet.armor, half=maneuver.half_impact))
    stay_up = None if floored else wounds.knockdown_test(fight, loser, winner, None)
    aimed = attack is not None and attack.aimed is not None
    return partial(_hurt, _victim(fight, loser, test, stay_up, floored), code.level, code.stun, aimed)


def _unhurt(room: int, floored: bool, holds: bool, counts: bool, winning: _Wins) -> Toll:
    """`room` is the Quickness that holds have left them."""
    nets, out_of = winning.nets, winning.out_of
    wins = sum([weight for _, weight in nets])
    down = sum([weight for net, weight in nets if stages.is_immobilized(net, room)])
    gained = sum([weight * min(100, 100 * net // max(1, room)) for net, weight in nets])
    return Toll(0, down * counts, wins * floored, wins * holds, gained * counts, out_of)


@lru_cache(maxsize=4096)
def _hurt(victim: "_Victim", level: int, is_stun: bool, aimed: bool, winning: _Wins) -> Toll:
    by_level = [0] * len(stages.BOXES)
    for net, weight in winning.nets:
        by_level[stages.staged_up(level, net, aimed)] += weight
    tolls = [(weight, _resisted(victim, at, is_stun)) for at, weight in enumerate(by_level) if weight]
    return weighed(tolls, winning.out_of)


def _shot(fight: ShadowrunFight, plan: AttackPlan[ShadowrunExchange], gun: Ranged, defense: Defense) -> Odds:
    exchange, target = plan.exchange, fight[plan.exchange.target]
    if isinstance(plan.test, Test):
        weights = dict(enumerate(success_weights(plan.test.dice, plan.test.tn)))
    else:
        weights = {exchange.shot.fall.successes if exchange.shot else 0: 1}
    code = shots.staging(fight, exchange, gun).code
    test = wounds.resistance_test(target, code, shots.armor_met(target, gun), defense.pool.dice)
    victim = _victim(fight, target, test, wounds.knockdown_test(fight, target, fight[exchange.attacker], code), False)
    dodge = test.dice - target.sheet.body if fight.can_act(target) else 0
    hits = [(against, weight) for against, weight in weights.items() if against]
    toll = weighed(
        [(n, _resisted(victim, code.level, code.stun, against, dodge)) for against, n in hits], sum(weights.values())
    )
    lands = sum(weight * sum(_not_dodged(dodge, test.tn, against)) for against, weight in hits)
    return Odds(
        defense, plan.test, Fraction(lands, sum(weights.values()) * sum(success_weights(dodge, test.tn))), target=toll
    )


def _not_dodged(dice: int, tn: int, against: int) -> list[int]:
    weights = success_weights(dice, tn)
    return [weight for dodged, weight in enumerate(weights) if not stages.is_clean_miss(dodged, against)]


class _Victim(Struct, frozen=True, cache_hash=True, gc=False):
    """All that decides what a level of damage does to one fighter."""

    dice: int
    tn: int
    stay_up: tuple[int, int] | None  # the dice and TN of the knockdown test
    tracks: tuple[int, int]
    body: int
    fights: bool
    standing: bool
    floored: bool  # whatever the damage


def _victim(
    fight: ShadowrunFight, fighter: ShadowrunFighter, test: Test, stay_up: Test | None, floored: bool
) -> _Victim:
    knockdown, tracks = (stay_up.dice, stay_up.tn) if stay_up else None, wounds.tracks(fighter)
    return _Victim(
        test.dice,
        test.tn,
        knockdown,
        tracks,
        fighter.sheet.body,
        fight.still_fights(fighter),
        not fighter.prone,
        floored,
    )


@lru_cache(maxsize=4096)
def _resisted(victim: _Victim, level: int, is_stun: bool, against: int = 0, dodge: int = 0) -> Toll:
    """`dodge` is how many of the victim's dice can make a shot a clean miss."""
    weights: Sequence[int] = success_weights(victim.dice, victim.tn)
    knockdown = success_weights(*victim.stay_up) if victim.stay_up else (0, 1)
    (stun, physical), ways = victim.tracks, sum(knockdown)
    out_of = sum(weights) * ways
    if dodge:
        weights = _sums(success_weights(victim.dice - dodge, victim.tn), _not_dodged(dodge, victim.tn, against))
    damage = down = prone = progress = 0
    for successes, weight in enumerate(weights):
        if not (boxes := stages.boxes_of(stages.level_left(level, against, successes))):
            break
        after = stages.spilled(stun + boxes, physical) if is_stun else (stun, physical + boxes)
        drops = stages.implied_by(*after, victim.body).unconscious
        damage += weight * boxes
        down += weight * drops
        progress += weight * stages.progress(victim.tracks, after)
        prone += weight * (ways if drops else knockdown[0])
    prone, counts = out_of if victim.floored else prone * victim.standing, ways * victim.fights
    return Toll(damage * ways, down * counts, prone, 0, progress * counts, out_of)


def _sums(first: Sequence[int], second: Sequence[int]) -> list[int]:
    """The weights of the sum of two counts."""
    sums = [0] * (len(first) + len(second) - 1)
    for place, weight in enumerate(second):
        for total, other in enumerate(first, place):
            sums[total] += weight * other
    return sums
