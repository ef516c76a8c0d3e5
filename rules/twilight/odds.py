"""The exact odds of an exchange, as sums over the stages."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

from rules.notation.roll import Amount
from rules.plans import NO_TOLL, AttackPlan, Defense, Odds, Toll, weighed
from rules.twilight import defenses, holds, moves, shot_odds, stages, wounds
from rules.twilight.checks import is_outstanding
from rules.twilight.model import Task, TwilightExchange, TwilightFight, TwilightFighter
from rules.twilight.moves import MOVES, Blow, Clash, Effect
from rules.twilight.stages import Spot

# An exchange rolls at most four checks and a d6 before its effect is known, so this divides into whole weights.
_WAYS = 20**4 * 6
_Damages = tuple[tuple[int, int], ...]  # each amount, with its weight
_LOCATIONS = {dice: Counter(faces) for dice, faces in stages.LOCATIONS_BY_FACE.items()}


def odds(fight: TwilightFight, plan: AttackPlan[TwilightExchange], answers: Iterable[Defense]) -> list[Odds]:
    exchange, rows = plan.exchange, []
    task = plan.test if isinstance(plan.test, Task) else None
    if exchange.gun and task:
        return [shot_odds.odds(fight, exchange, exchange.gun, task)]
    for defense in answers:
        lands = backfires = 0
        tolls = []
        for weight, effect in _effects(fight, exchange, task, defense):
            lands, backfires = lands + weight * effect.landed, backfires + weight * effect.backfired
            tolls.append((weight, _tolls(fight, exchange, effect)))
        target, attacker = (weighed([(weight, both[side]) for weight, both in tolls], _WAYS) for side in (0, 1))
        chances = Fraction(lands, _WAYS), Fraction(backfires, _WAYS)
        rows.append(Odds(defense, task, *chances, target, attacker, _action_lost(fight, exchange, task, defense)))
    return rows


@lru_cache(maxsize=256)
def _check_weights(target: int) -> Counter[tuple[bool, bool]]:
    """How many faces pass or fail, and are outstanding or not."""
    passed = ((stages.passes(face, target), stages.is_by_far(face, target)) for face in range(1, 21))
    return Counter((success, success and by_far) for success, by_far in passed)


def _action_lost(fight: TwilightFight, exchange: TwilightExchange, task: Task | None, defense: Defense) -> Fraction:
    """To a block that works, and is not outstanding."""
    if defense.name in ("none", "avoid"):
        return Fraction(0)
    block = defenses.first_task(fight[exchange.target], exchange, defense.modifier)
    return Fraction((task.needs if task else 20) * _check_weights(block.target)[True, False], 20 * 20)


def _passing(weight: int, task: Task) -> int:
    return weight // 20 * task.needs


def _effects(
    fight: TwilightFight, exchange: TwilightExchange, task: Task | None, defense: Defense
) -> Iterator[tuple[int, Effect]]:
    attacker, target, move = fight[exchange.attacker], fight[exchange.target], MOVES[exchange.move]
    known = exchange.check is None or exchange.check.success, is_outstanding(exchange.check)
    for (made, outstanding), faces in _check_weights(task.target).items() if task else [(known, 20)]:
        if not made and not move.goes_on_after_a_miss:
            continue
        weight = _WAYS // 20 * faces
        stops = defense.name != "none" and _passing(weight, defenses.first_task(target, exchange, defense.modifier))
        throws = defense.name == "throw" and _passing(stops, defenses.throw_task(target, defense.modifier))
        if throws:
            well = _passing(throws, defenses.landing_task(attacker))
            yield well, moves.thrown(attacker, lands_well=True)
            yield throws - well, moves.thrown(attacker, lands_well=False)
        if stops:
            yield stops - throws, move.effect(Clash(fight, exchange, attacker, target, made, outstanding, True))
        collisions = [moves.collision(attacker, target, face) for face in range(1, 7)] if move.collides else [None]
        for each in collisions:
            clash = Clash(fight, exchange, attacker, target, made, outstanding, False, each)
            yield (weight - stops) // len(collisions), move.effect(clash)


def _tolls(fight: TwilightFight, exchange: TwilightExchange, effect: Effect) -> tuple[Toll, Toll]:
    """The target's and the attacker's. An effect hurts each of them once at most."""
    attacker, target = fight[exchange.attacker], fight[exchange.target]
    tolls = {target.id: NO_TOLL, attacker.id: NO_TOLL}
    if effect.hold:
        chokes = effect.hold == "strangle" and holds.will_control(fight, attacker, target, effect.hold)
        tolls[target.id] = Toll(
            0,
            chokes and not target.unconscious,
            chokes and not target.prone,
            1,
            holds.progress(fight, attacker, target, effect.hold),
        )
    for blow in effect.blows:
        tolls[blow.victim.id], recoil = _blow(fight, attacker, blow)
        if recoil.damage:
            tolls[attacker.id] = recoil
    return tolls[target.id], tolls[attacker.id]


def _blow(fight: TwilightFight, attacker: TwilightFighter, blow: Blow) -> tuple[Toll, Toll]:
    """What it costs its victim, and by recoil the attacker."""
    victim, damages = blow.victim, _damages(blow)
    locations = {blow.at: 1} if blow.at else _LOCATIONS[blow.where]
    armor = victim.sheet.armor if blow.meets_armor else ()
    spots = [(weight, wounds.spot(fight, victim, location, armor)) for location, weight in locations.items()]
    out_of, state = sum(locations.values()), (not victim.unconscious, not victim.prone, blow.floors)
    toll = weighed([(weight, _wounded(spot, damages, *state)) for weight, spot in spots], out_of)
    if not (blow.recoils_on and armor):
        return toll, NO_TOLL
    limb, state = wounds.spot(fight, attacker, blow.recoils_on, ()), (True, not attacker.prone, False)
    recoils = [(weight, _wounded(limb, _recoils(spot, damages), *state)) for weight, spot in spots if spot.armor]
    return toll, weighed(recoils, out_of)


def _damages(blow: Blow) -> _Damages:
    harm, times = blow.harm, 2 if blow.doubled else 1
    if isinstance(harm, Amount):
        return tuple((times * damage, weight) for damage, weight in wounds.harm_weights(harm))
    return ((times * (harm if isinstance(harm, int) else harm.total), 1),)


def _recoils(spot: Spot, damages: _Damages) -> _Damages:
    return tuple((stages.recoil(stages.wound(spot, damage).absorbed), weight) for damage, weight in damages)


@lru_cache(maxsize=2048)
def _wounded(spot: Spot, damages: _Damages, conscious: bool, standing: bool, floored: bool) -> Toll:
    tolls = []
    for damage, weight in damages:
        wound = stages.wound(spot, damage)
        stuns = 0 if wound.stuns_from is None else sum(face >= wound.stuns_from for face in range(1, 7))
        drops = 6 if wound.knocks_out else stuns
        falls = 6 if floored or wound.knocks_down else drops
        progress = 100 * drops + (6 - drops) * stages.progress(spot, wound.amount)
        tolls.append((weight, Toll(wound.amount * 6, drops * conscious, falls * standing, 0, progress * conscious, 6)))
    return weighed(tolls, sum(weight for _, weight in damages))
