"""Rolling an attack's defense, and playing the effect that follows (T16, T17, T26, T34)."""

from rules.dice import OneDie
from rules.frozen import replace
from rules.notation.roll import Amount
from rules.plans import Defense
from rules.twilight import defenses, holds, moves, stages, wounds
from rules.twilight.checks import is_outstanding, make_check
from rules.twilight.model import Collided, Harm, HarmWorking, Located, TwilightExchange, TwilightFight
from rules.twilight.moves import MOVES, Blow, Clash


def resolve(fight: TwilightFight, exchange: TwilightExchange, defense: Defense) -> None:
    attacker, target, move = fight[exchange.attacker], fight[exchange.target], MOVES[exchange.move]
    if defense.name == "avoid":
        stopped = make_check(fight, target, "avoid", defenses.first_task(target, exchange, defense.modifier)).success
    else:
        stopped = defense.name != "none" and defenses.block(fight, exchange, defense.modifier)
    if stopped and defense.name == "throw":
        fight.put(replace(fight[target.id], attacked_unarmed=True))
        if make_check(fight, target, "throw", defenses.throw_task(target, defense.modifier)).success:
            _throw(fight, exchange)
            return
    collision = None
    if move.collides and not stopped:
        collision = moves.collision(attacker, target, fight.dice.draw(OneDie(6)))
        fight.emit(Collided(collision, fighter=attacker.id, other=target.id, secret=target.secret))
    made = exchange.check is None or exchange.check.success
    effect = move.effect(
        Clash(fight, exchange, attacker, target, made, is_outstanding(exchange.check), stopped, collision)
    )
    fight.give_verdict(exchange, landed=effect.landed, backfired=effect.backfired)
    if effect.hold:
        holds.tighten(fight, attacker, target, effect.hold)
    for blow in effect.blows:
        _land(fight, exchange, blow)


def _throw(fight: TwilightFight, exchange: TwilightExchange) -> None:
    attacker = fight[exchange.attacker]
    fight.give_verdict(exchange, landed=False, backfired=True)
    lands_well = make_check(fight, attacker, "landing", defenses.landing_task(attacker)).success
    for blow in moves.thrown(attacker, lands_well=lands_well).blows:
        _land(fight, exchange, blow)
    fight.release(attacker)


def _land(fight: TwilightFight, exchange: TwilightExchange, blow: Blow) -> None:
    victim, harm = blow.victim, blow.harm
    if isinstance(harm, int) and blow.floors:
        fight.floor(victim)
    if harm == 0:
        return
    if blow.at:
        fight.emit(Located(blow.at, "aimed" if exchange.aimed else "imposed", fighter=victim.id))
    could_aim = exchange.check is None and victim.id == exchange.target and MOVES[exchange.move].sure_if_off_guard
    location = blow.at or wounds.roll_location(fight, victim, blow.where, free_aim=could_aim)
    damage = harm if isinstance(harm, int) else _work_out(fight, blow, harm)
    if blow.floors:
        fight.floor(victim)
    absorbed = wounds.hit(fight, victim, location, damage, victim.sheet.armor if blow.meets_armor else ())
    if blow.recoils_on and (recoil := stages.recoil(absorbed)):
        fight.emit(Harm(HarmWorking("absorbed", absorbed, recoil), fighter=victim.id))
        wounds.hurt(fight, fight[exchange.attacker], blow.recoils_on, recoil)


def _work_out(fight: TwilightFight, blow: Blow, harm: HarmWorking | Amount) -> int:
    working = wounds.rolled_harm(fight.dice.draw(harm)) if isinstance(harm, Amount) else harm
    if blow.doubled:
        working = replace(working, total=working.total * 2, doubled=True)
    # With the damage that the victim takes, a weapon's dice would tell their armor.
    fight.emit(Harm(working, fighter=blow.source.id, secret=blow.victim.secret and working.dice is not None))
    return working.total
