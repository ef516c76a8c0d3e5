"""Attack, Full Attack, Counter-Attack and Parry (S10 to S13, S16, S22, S26)."""

from contextlib import suppress

from msgspec.structs import asdict

from rules.commands import Attack, Defend
from rules.errors import NoDefense, Refusal, listing, within
from rules.events import Declared, Event
from rules.frozen import replace
from rules.game import Defense
from rules.model import WHOLE, Action, Exchange
from rules.shadowrun import maneuvers, wounds
from rules.shadowrun.gear import UNARMED_MANEUVERS
from rules.shadowrun.model import (
    Called,
    InVain,
    ShadowrunExchange,
    ShadowrunFight,
    ShadowrunFighter,
    Test,
    Tested,
    TestWorking,
)
from rules.shadowrun.moves import MOVES, Maneuver, maneuver_of
from rules.shadowrun.opposed import Side, oppose, reach, test_against
from rules.terms import (
    ManeuverName,
    Part,
)

MOST_FRIENDS = 4


def declare(fight: ShadowrunFight, action: Action, begun: Exchange, command: Attack) -> ShadowrunExchange:
    attacker, target = fight[begun.attacker], fight[begun.target]
    weapon = None if MOVES[command.move].maneuver else attacker.sheet.weapon
    maneuver, full = maneuver_of(command.move, weapon), command.option == "full"
    maneuvers.require_possible(fight, attacker, maneuver)
    if full and attacker.prone:
        raise Refusal(f"{attacker.name} is prone, and cannot make a Full Attack. Leave out option:, or /stand.")
    fight.require_within(attacker, target, 1 + reach(attacker, maneuver))
    fight.spend(action, maneuver.cost)
    exchange = ShadowrunExchange(
        **asdict(begun),
        weapon=weapon,
        part=command.part,
        full=full,
        pool=maneuvers.pool_for(attacker, maneuver, command.pool, uncapped=full),
        friends=within("friends", command.friends or 0, -MOST_FRIENDS, MOST_FRIENDS),
        modifier=command.modifier or 0,
        second_target=action.last_target not in (None, target.id),
    )
    fight.update_action(action.id, last_target=target.id)
    maneuvers.spend_pool(fight, attacker, exchange.pool)
    for event in opening(fight, exchange):
        fight.emit(event)
    if full and not attacker.off_balance:
        fight.announce(fight.put(replace(fight[attacker.id], off_balance=True)), "off-balance")
    fight.release(attacker, sparing=target.id)
    return exchange


def opening(fight: ShadowrunFight, exchange: ShadowrunExchange) -> list[Event]:
    weapon = exchange.weapon.name if exchange.weapon else ""
    declared = Declared(
        exchange.move, exchange.aimed, exchange.full, fighter=exchange.attacker, other=exchange.target, words=weapon
    )
    return [declared, Called(exchange.aimed, "called shot", fighter=exchange.target)] if exchange.aimed else [declared]


def preview(fight: ShadowrunFight, exchange: ShadowrunExchange) -> list[Event]:
    return [Tested("attack", None, TestWorking(_attacker_test(fight, exchange, 0)), fighter=exchange.attacker)]


def _attacker_test(fight: ShadowrunFight, exchange: ShadowrunExchange, defender_reach: int) -> Test:
    attacker, maneuver = fight[exchange.attacker], maneuver_of(exchange.move, exchange.weapon)
    return test_against(
        fight,
        attacker,
        fight[exchange.target],
        maneuver,
        exchange.pool,
        ("reach", defender_reach - reach(attacker, maneuver)),
        ("second target", 2 if exchange.second_target else 0),
        ("called shot", 4 if exchange.aimed else 0),
        ("friends", -exchange.friends),
        ("modifier", exchange.modifier),
    )


def defense(fight: ShadowrunFight, exchange: ShadowrunExchange, command: Defend) -> Defense:
    defender, parry = fight[exchange.target], command.defense == "parry"
    if defender.off_balance and not parry:
        raise Refusal(f"{defender.name} is off-balance, and can only parry.")
    legal = _legal_maneuvers(fight, exchange, parry)
    if not legal:
        raise NoDefense(defender.name, "no maneuver left against this action")
    name = command.maneuver or ("hold" if command.part else legal[0])
    try:
        maneuver = _defensive_maneuver(fight, exchange, name, parry)
    except Refusal as refusal:
        raise Refusal(f"{refusal} The {command.defense} can be made with {listing(legal)}.") from None
    if command.part and name != "hold":
        raise Refusal("part is only for a hold. Leave it out, or use maneuver:hold.")
    pool = maneuvers.pool_for(defender, maneuver, command.pool, uncapped=parry)
    own_dice = sum(dice for _, dice in maneuvers.dice_terms(defender, maneuver, 0))
    rolls = f"{name}, {own_dice}{f'+{pool}' if pool else ''} dice"
    return Defense("parry" if parry else "counter", rolls, name, command.part, pool, command.modifier or 0)


def _legal_maneuvers(fight: ShadowrunFight, exchange: ShadowrunExchange, parry: bool) -> list[ManeuverName]:
    """In the order in which a defense that names none tries them."""
    defender = fight[exchange.target]
    unarmed = sorted(UNARMED_MANEUVERS, key=lambda name: -maneuvers.style_dice(defender, name))
    legal = []
    in_order: list[ManeuverName | None] = [defender.orders.maneuver, "weapon", *unarmed]
    for name in dict.fromkeys(filter(None, in_order)):
        with suppress(Refusal):
            legal.append(_defensive_maneuver(fight, exchange, name, parry).name)
    return legal


def _defensive_maneuver(
    fight: ShadowrunFight, exchange: ShadowrunExchange, name: ManeuverName, parry: bool
) -> Maneuver:
    defender = fight[exchange.target]
    maneuver = maneuver_of(name, defender.sheet.weapon)
    if parry and not maneuver.all_options:
        raise Refusal(f"A {name} cannot parry.")
    if fight.action(exchange.action).defended.get(defender.id, 0) + maneuver.cost > WHOLE:
        raise Refusal(f"{defender.name} has only a simple maneuver left against this action.")
    maneuvers.require_possible(fight, defender, maneuver)
    return maneuver


def resolve(fight: ShadowrunFight, exchange: ShadowrunExchange, defense: Defense) -> None:
    attacker, defender = fight[exchange.attacker], fight[exchange.target]
    attack = maneuver_of(exchange.move, exchange.weapon)
    answer = maneuver_of(defense.maneuver, defender.sheet.weapon) if defense.maneuver else None
    defending = _commit_defense(fight, exchange, defense, answer) if answer else None
    attacking = Side(attacker, "attack", _attacker_test(fight, exchange, reach(defender, answer) if answer else 0))
    net = oppose(fight, attacking, defending, defender)
    countering, secret = defense.name == "counter", attacker.secret or defender.secret
    landed = net is not None and net >= 0
    if landed and attack.needs_net and not net:
        landed = False
        fight.emit(InVain(attack.name, "net", secret=secret))
    elif landed and attack.name == "throw" and fight.setting("throw") == "counter" and not countering:
        landed = False
        fight.emit(InVain(attack.name, "counter", secret=secret))
    countered = net is not None and net < 0 and countering
    fight.give_verdict(exchange, landed=landed, countered=countered)
    if landed:
        _take_effect(fight, attacker, defender, attack, net or 0, exchange.part, exchange)
    elif countered and answer:
        _take_effect(fight, defender, attacker, answer, -(net or 0), defense.part, None)


def _commit_defense(fight: ShadowrunFight, exchange: ShadowrunExchange, defense: Defense, maneuver: Maneuver) -> Side:
    attacker, defender = fight[exchange.attacker], maneuvers.spend_pool(fight, fight[exchange.target], defense.pool)
    spent = fight.action(exchange.action).defended
    fight.update_action(exchange.action, defended={**spent, defender.id: spent.get(defender.id, 0) + maneuver.cost})
    if defense.name == "counter":
        fight.release(defender, sparing=attacker.id)
    test = test_against(
        fight,
        defender,
        attacker,
        maneuver,
        defense.pool,
        ("reach", reach(attacker, maneuver_of(exchange.move, exchange.weapon)) - reach(defender, maneuver)),
        ("parry", -1 if defense.name == "parry" else 0),
        ("friends", exchange.friends),
        ("modifier", defense.modifier),
    )
    return Side(defender, "parry" if defense.name == "parry" else "counter", test)


def _take_effect(
    fight: ShadowrunFight,
    winner: ShadowrunFighter,
    loser: ShadowrunFighter,
    maneuver: Maneuver,
    net: int,
    part: Part | None,
    attack: ShadowrunExchange | None,
) -> None:
    if maneuver.floors:
        fight.floor(loser)
    if maneuver.effect:
        maneuver.effect(fight, winner, loser, net, part)
    if maneuver.damage:
        full, aimed = (attack.full, attack.aimed is not None) if attack else (False, False)
        wounds.deal(fight, winner, loser, maneuver.damage, net, full=full, aimed=aimed)
