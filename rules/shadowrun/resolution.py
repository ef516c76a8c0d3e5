"""From an exchange's opposed test to its end, stopping wherever Karma is asked about (S16, S21, S32, S34)."""

from typing import Literal

from rules.events import Event
from rules.frozen import replace
from rules.game import Reroll
from rules.shadowrun import karma, opposed, wounds
from rules.shadowrun.model import (
    AtStake,
    Called,
    Contest,
    InVain,
    Resistance,
    RolledTest,
    ShadowrunExchange,
    ShadowrunFight,
    ShadowrunFighter,
    ToldSoFar,
)
from rules.shadowrun.moves import Maneuver, maneuver_of
from rules.terms import Part


def judge(fight: ShadowrunFight, exchange: ShadowrunExchange, contest: Contest) -> ShadowrunExchange | None:
    """Returns the exchange if it has to wait."""
    opposed.announce_winner(fight, contest.attack, contest.defense, fight[exchange.target])
    losing = contest.defense if _outcome(fight, exchange, contest) == "lands" else contest.attack
    if losing and karma.asks(fight, losing):
        return _asking(fight, replace(exchange, contest=contest), losing)
    return _conclude(fight, exchange, contest)


def offer(fight: ShadowrunFight, exchange: ShadowrunExchange) -> Reroll | None:
    if exchange.resistance and not fight.can_act(fight[exchange.asked]):
        return None
    rolled = exchange.resistance.rolled if exchange.resistance else _in_question(exchange)
    return karma.offer(fight, rolled) if rolled else None


def answer(fight: ShadowrunFight, exchange: ShadowrunExchange, reroll: bool) -> ShadowrunExchange | None:
    resistance, contest, rolled = exchange.resistance, exchange.contest, _in_question(exchange)
    if resistance and reroll:
        return _resist(fight, exchange, replace(resistance, rolled=karma.reroll(fight, resistance.rolled)))
    if resistance:
        wounds.take(fight, resistance)
    elif contest and rolled and reroll:
        better = karma.reroll(fight, rolled)
        improved = replace(contest, attack=better) if rolled is contest.attack else replace(contest, defense=better)
        return judge(fight, exchange, improved)
    elif contest:
        return _conclude(fight, exchange, contest)
    return None


def at_stake(fight: ShadowrunFight, exchange: ShadowrunExchange) -> list[Event]:
    if resistance := exchange.resistance:
        return [AtStake(wounds.track_of(resistance.code), wounds.boxes_left(resistance), fighter=exchange.asked)]
    contest = exchange.contest
    return [AtStake(_outcome(fight, exchange, contest), fighter=exchange.attacker)] if contest else []


def _in_question(exchange: ShadowrunExchange) -> RolledTest | None:
    if exchange.contest is None:
        return None
    return exchange.contest.attack if exchange.asked == exchange.attacker else exchange.contest.defense


def _asking(fight: ShadowrunFight, exchange: ShadowrunExchange, rolled: RolledTest) -> ShadowrunExchange:
    new = (
        each for each in fight.events if isinstance(each, ToldSoFar) and each.exchange == exchange.id and not each.recap
    )
    return replace(exchange, asked=rolled.fighter, so_far=(*exchange.so_far, *new))


def _is_counter(contest: Contest) -> bool:
    return contest.defense is not None and contest.defense.purpose == "counter"


def _outcome(
    fight: ShadowrunFight, exchange: ShadowrunExchange, contest: Contest
) -> Literal["lands", "fails", "backfires"]:
    net = opposed.net_of(contest.attack, contest.defense)
    if net is not None and net >= 0:
        return "fails" if _lacks(fight, exchange, contest, net) else "lands"
    return "backfires" if net and _is_counter(contest) else "fails"


def _lacks(
    fight: ShadowrunFight, exchange: ShadowrunExchange, contest: Contest, net: int
) -> Literal["net", "counter"] | None:
    """What an attack that has won its test still needs."""
    attack = maneuver_of(exchange.move, exchange.weapon)
    if attack.needs_net and not net:
        return "net"
    return (
        "counter"
        if attack.name == "throw" and fight.setting("throw") == "counter" and not _is_counter(contest)
        else None
    )


def _conclude(fight: ShadowrunFight, exchange: ShadowrunExchange, contest: Contest) -> ShadowrunExchange | None:
    attacker, defender = fight[exchange.attacker], fight[exchange.target]
    attack = maneuver_of(exchange.move, exchange.weapon)
    net, outcome = opposed.net_of(contest.attack, contest.defense), _outcome(fight, exchange, contest)
    if net is not None and net >= 0 and (needs := _lacks(fight, exchange, contest, net)):
        fight.emit(InVain(attack.name, needs, secret=attacker.secret or defender.secret))
    fight.give_verdict(exchange, landed=outcome == "lands", countered=outcome == "backfires")
    resistance = None
    if outcome == "lands":
        if exchange.aimed:
            fight.emit(Called(exchange.aimed, "called shot", fighter=defender.id))
        resistance = _take_effect(fight, attacker, defender, attack, net or 0, exchange.part, exchange)
    elif outcome == "backfires" and contest.maneuver:
        counter = maneuver_of(contest.maneuver, contest.weapon)
        resistance = _take_effect(fight, defender, attacker, counter, -(net or 0), contest.part, None)
    return _resist(fight, exchange, resistance) if resistance else None


def _take_effect(
    fight: ShadowrunFight,
    winner: ShadowrunFighter,
    loser: ShadowrunFighter,
    maneuver: Maneuver,
    net: int,
    part: Part | None,
    attack: ShadowrunExchange | None,
) -> Resistance | None:
    if maneuver.floors:
        fight.floor(loser)
    if maneuver.effect:
        maneuver.effect(fight, winner, loser, net, part)
    if maneuver.damage is None:
        return None
    code = (winner.sheet.unarmed_damage if maneuver.name in ("strike", "kick") else None) or maneuver.damage
    full, aimed = (attack.full, attack.aimed is not None) if attack else (False, False)
    staged = wounds.stage(fight, winner, loser, code, net, full=full, aimed=aimed)
    return wounds.roll_resistance(
        fight, loser, staged, wounds.against_blows(loser.sheet.armor, half=maneuver.half_impact), dealer=winner
    )


def _resist(fight: ShadowrunFight, exchange: ShadowrunExchange, resistance: Resistance) -> ShadowrunExchange | None:
    rolled = resistance.rolled
    if wounds.boxes_left(resistance) and fight.can_act(fight[rolled.fighter]) and karma.asks(fight, rolled):
        return _asking(fight, replace(exchange, contest=None, resistance=resistance), rolled)
    wounds.take(fight, resistance)
    return None
