"""From an exchange's opposed test to its end, stopping wherever Karma is asked about (S16, S21, S22, S32)."""

from rules.commands import Answer, Karma
from rules.events import Declared, Event
from rules.frozen import replace
from rules.shadowrun import karma, opposed, stages, wounds
from rules.shadowrun.model import (
    AtStake,
    Called,
    Contest,
    InVain,
    KarmaKept,
    Resistance,
    RolledTest,
    ShadowrunExchange,
    ShadowrunFight,
    ShadowrunFighter,
    Staged,
    StagingWorking,
    ToldSoFar,
)
from rules.shadowrun.moves import Maneuver, maneuver_of
from rules.shadowrun.settings import THROW
from rules.terms import PARTS, HowAnswered, Part


def judge(fight: ShadowrunFight, exchange: ShadowrunExchange, contest: Contest) -> ShadowrunExchange | None:
    """Returns the exchange if it has to wait."""
    opposed.announce_winner(fight, contest.attack, contest.defense, fight[exchange.target])
    outcome = _outcome(fight, exchange, contest)
    losing = contest.defense if outcome == "lands" else contest.attack
    if losing and karma.asks(fight, losing):
        return _asking(fight, replace(exchange, contest=contest), losing)
    return _conclude(fight, exchange, contest, outcome)


def judge_shot(fight: ShadowrunFight, exchange: ShadowrunExchange, shot: RolledTest) -> ShadowrunExchange | None:
    """A hit goes on to the target's defense."""
    exchange = replace(exchange, shot=shot)
    if shot.fall.successes:
        return replace(exchange, stage="defense", asked=0, so_far=_told_so_far(fight))
    if karma.asks(fight, shot):
        return _asking(fight, exchange, shot)
    fight.give_verdict(exchange, landed=False)
    return None


def has_a_choice(fight: ShadowrunFight, exchange: ShadowrunExchange) -> bool:
    """Whether the fighter who was asked about Karma can still spend it."""
    if exchange.resistance and not fight.can_act(fight[exchange.asked]):
        return False
    rolled = _in_question(exchange)
    return rolled is not None and karma.can_reroll(fight, rolled)


def answer(
    fight: ShadowrunFight, exchange: ShadowrunExchange, command: Answer, how: HowAnswered
) -> ShadowrunExchange | None:
    resistance, contest, rolled = exchange.resistance, exchange.contest, _in_question(exchange)
    until_serious = isinstance(command, Karma) and command.serious
    if rolled and isinstance(command, Karma) and not (command.keep or until_serious):
        better = karma.reroll(fight, rolled)
        if resistance:
            return resist(fight, exchange, replace(resistance, rolled=better))
        if contest is None:
            return judge_shot(fight, exchange, better)
        improved = replace(contest, attack=better) if rolled is contest.attack else replace(contest, defense=better)
        return judge(fight, exchange, improved)
    if until_serious:
        fight.update(fight[exchange.asked], orders=replace(fight[exchange.asked].orders, karma="serious"))
    fight.emit(KarmaKept(how, until_serious, fighter=exchange.asked))
    if contest:
        return _conclude(fight, exchange, contest, _outcome(fight, exchange, contest))
    if resistance:
        wounds.take(fight, resistance)
    else:
        fight.give_verdict(exchange, landed=False)
    return None


def at_stake(fight: ShadowrunFight, exchange: ShadowrunExchange) -> list[Event]:
    if resistance := exchange.resistance:
        stake = AtStake(wounds.track_of(resistance.code), wounds.boxes_left(resistance), fighter=exchange.asked)
    else:
        outcome = _outcome(fight, exchange, exchange.contest) if exchange.contest else "fails"
        stake = AtStake(outcome, fighter=exchange.attacker)
    return [stake, karma.offer(rolled)] if (rolled := _in_question(exchange)) else [stake]


def _in_question(exchange: ShadowrunExchange) -> RolledTest | None:
    if exchange.contest is None:
        return exchange.resistance.rolled if exchange.resistance else exchange.shot
    return exchange.contest.attack if exchange.asked == exchange.attacker else exchange.contest.defense


def _asking(fight: ShadowrunFight, exchange: ShadowrunExchange, rolled: RolledTest) -> ShadowrunExchange:
    return replace(exchange, stage="karma", asked=rolled.fighter, so_far=_told_so_far(fight))


def _told_so_far(fight: ShadowrunFight) -> tuple[ToldSoFar, ...]:
    """Since the attack was last told of, whether as news or as a recap."""
    start = max((place for place, each in enumerate(fight.events) if isinstance(each, Declared)), default=0)
    return tuple(each for each in fight.events[start:] if isinstance(each, ToldSoFar))


def needs_counter(fight: ShadowrunFight, attack: Maneuver, *, countered: bool) -> bool:
    return attack.name == "throw" and not countered and fight.setting(THROW) == "counter"


def _outcome(fight: ShadowrunFight, exchange: ShadowrunExchange, contest: Contest) -> stages.Outcome:
    attack, countered = maneuver_of(exchange.move, exchange.weapon), contest.is_countered
    return stages.outcome_of(
        opposed.net_of(contest.attack, contest.defense),
        needs_net=attack.needs_net,
        needs_counter=needs_counter(fight, attack, countered=countered),
        countered=countered,
    )


def _conclude(
    fight: ShadowrunFight, exchange: ShadowrunExchange, contest: Contest, outcome: stages.Outcome
) -> ShadowrunExchange | None:
    attacker, defender = fight[exchange.attacker], fight[exchange.target]
    attack, net = maneuver_of(exchange.move, exchange.weapon), opposed.net_of(contest.attack, contest.defense)
    if outcome == "fails" and net is not None and net >= 0:
        secret = attacker.secret or defender.secret
        fight.emit(InVain(attack.name, "net" if attack.needs_net and not net else "counter", secret=secret))
    fight.give_verdict(exchange, landed=outcome == "lands", backfired=outcome == "backfires")
    resistance = None
    if outcome == "lands":
        if exchange.aimed:
            fight.emit(Called(exchange.aimed, "called shot", fighter=defender.id))
        resistance = _take_effect(fight, attacker, defender, attack, net or 0, exchange.part, exchange)
    elif outcome == "backfires" and contest.maneuver:
        counter = maneuver_of(contest.maneuver, contest.weapon)
        resistance = _take_effect(fight, defender, attacker, counter, -(net or 0), contest.part, None)
    return resist(fight, exchange, resistance) if resistance else None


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
    if maneuver.breaks_holds:
        fight.release(loser)
    if maneuver.holds:
        hold = fight.hold_between(winner, loser, "hold")
        parts = tuple(each for each in PARTS if each in (*hold.parts, part or "arms"))
        fight.change_hold(hold, net, loser.sheet.quickness - fight.amount_held(loser) + hold.amount, parts=parts)
    if (code := wounds.code_of(winner, maneuver, attack)) is None:
        return None
    full, aimed = (attack.full, attack.aimed is not None) if attack else (False, False)
    staging = StagingWorking(code, stages.staged_up(code.level, net, aimed), net, full, aimed)
    fight.emit(Staged(staging, fighter=winner.id, other=loser.id, secret=loser.secret))
    armor = wounds.against_blows(loser.sheet.armor, half=maneuver.half_impact)
    resistance = wounds.roll_resistance(fight, loser, staging.code, armor, dealer=winner)
    return replace(resistance, shocks=True) if maneuver.shocks else resistance


def resist(fight: ShadowrunFight, exchange: ShadowrunExchange, resistance: Resistance) -> ShadowrunExchange | None:
    rolled = resistance.rolled
    if karma.asks_to_resist(fight, resistance) and fight.can_act(fight[rolled.fighter]):
        return _asking(fight, replace(exchange, contest=None, resistance=resistance), rolled)
    wounds.take(fight, resistance)
    return None
