"""Attack, Full Attack, Counter-Attack and Parry (S10 to S13, S26)."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import asdict

from rules.commands import Attack, Defend
from rules.errors import NoDefense, Refusal, listing
from rules.events import Declared, Event
from rules.frozen import replace
from rules.game import Defense
from rules.model import WHOLE, Action, Exchange
from rules.shadowrun import friends, maneuvers, resolution
from rules.shadowrun.gear import UNARMED_MANEUVERS
from rules.shadowrun.model import (
    Contest,
    ShadowrunExchange,
    ShadowrunFight,
    Test,
    Tested,
    TestWorking,
)
from rules.shadowrun.moves import MOVES, Maneuver, maneuver_of
from rules.shadowrun.opposed import Side, reach, roll_both, test_against
from rules.terms import (
    ManeuverName,
)


def declare(fight: ShadowrunFight, action: Action, begun: Exchange, command: Attack) -> ShadowrunExchange:
    attacker, target = fight[begun.attacker], fight[begun.target]
    weapon = None if MOVES[command.move].maneuver else attacker.sheet.weapon
    maneuver, full = maneuver_of(command.move, weapon), command.option == "full"
    maneuvers.require_possible(fight, attacker, maneuver)
    if full and attacker.prone:
        raise Refusal(f"{attacker.name} is prone, and cannot make a Full Attack. Leave out option:, or /stand.")
    fight.require_within(attacker, target, 1 + reach(attacker, maneuver))
    fight.spend(action, maneuver.cost)
    more_friends, counted = friends.count(fight, attacker, target, command.friends)
    exchange = ShadowrunExchange(
        **asdict(begun),
        weapon=weapon,
        part=command.part,
        full=full,
        pool=maneuvers.pool_for(attacker, maneuver, command.pool, uncapped=full),
        friends=more_friends,
        counted=counted,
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
        exchange.move,
        exchange.aimed,
        exchange.full,
        fighter=exchange.attacker,
        other=exchange.target,
        words=weapon,
        head_butt=exchange.move == "strike" and maneuvers.are_held(fight, fight[exchange.attacker], "arms"),
    )
    return [declared, *(each for each in exchange.counted if each.fighter in fight.fighters), *exchange.so_far]


def preview(fight: ShadowrunFight, exchange: ShadowrunExchange) -> list[Event]:
    if exchange.asked:
        return resolution.at_stake(fight, exchange)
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
    usual = next(_legal_maneuvers(fight, exchange, parry), None)
    if usual is None:
        raise NoDefense(defender.name, "no maneuver left against this action")
    name = command.maneuver or ("hold" if command.part else usual)
    try:
        maneuver = _defensive_maneuver(fight, exchange, name, parry)
    except Refusal as refusal:
        legal = listing(_legal_maneuvers(fight, exchange, parry))
        raise Refusal(f"{refusal} The {command.defense} can be made with {legal}.") from None
    if command.part and name != "hold":
        raise Refusal("part is only for a hold. Leave it out, or use maneuver:hold.")
    pool = maneuvers.pool_for(defender, maneuver, command.pool, uncapped=parry)
    own_dice = sum(dice for _, dice in maneuvers.dice_terms(defender, maneuver, 0))
    rolls = f"{name}, {own_dice}{f'+{pool}' if pool else ''} dice"
    return Defense("parry" if parry else "counter", rolls, name, command.part, pool, command.modifier or 0)


def _legal_maneuvers(fight: ShadowrunFight, exchange: ShadowrunExchange, parry: bool) -> Iterator[ManeuverName]:
    """In the order in which a defense that names none tries them."""
    defender = fight[exchange.target]
    by_style = (
        sorted(UNARMED_MANEUVERS, key=lambda name: -maneuvers.style_dice(defender, name))
        if defender.sheet.style
        else UNARMED_MANEUVERS
    )
    in_order: list[ManeuverName | None] = [
        defender.orders.maneuver,
        "weapon" if defender.sheet.weapon else None,
        *by_style,
    ]
    for name in dict.fromkeys(filter(None, in_order)):
        with suppress(Refusal):
            yield _defensive_maneuver(fight, exchange, name, parry).name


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


def resolve(fight: ShadowrunFight, exchange: ShadowrunExchange, defense: Defense) -> ShadowrunExchange | None:
    attacker, defender = fight[exchange.attacker], fight[exchange.target]
    weapon = defender.sheet.weapon if defense.maneuver == "weapon" else None
    answer = maneuver_of(defense.maneuver, weapon) if defense.maneuver else None
    defending = _commit_defense(fight, exchange, defense, answer) if answer else None
    attacking = Side(attacker, "attack", _attacker_test(fight, exchange, reach(defender, answer) if answer else 0))
    tests = roll_both(fight, attacking, defending)
    return resolution.judge(
        fight, exchange, Contest(*tests, defense.maneuver, defense.part, weapon and replace(weapon, name=""))
    )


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
