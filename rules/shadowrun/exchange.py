"""Attack, Full Attack, Counter-Attack and Parry (S10 to S13, S26)."""

from collections.abc import Iterator
from functools import lru_cache

from rules.commands import Attack, Defend
from rules.errors import NoDefense, Refusal, listing
from rules.events import Declared, Event
from rules.frozen import replace
from rules.model import WHOLE, Action
from rules.plans import AttackPlan, Defense, Figures
from rules.shadowrun import friends, maneuvers, resolution, shots
from rules.shadowrun.gear import UNARMED_MANEUVERS, Style
from rules.shadowrun.model import (
    Contest,
    ShadowrunExchange,
    ShadowrunFight,
    ShadowrunFighter,
    Test,
    Tested,
    TestWorking,
)
from rules.shadowrun.moves import MOVES, Maneuver, maneuver_of
from rules.shadowrun.opposed import reach, test_against
from rules.shadowrun.sheet import Sheet
from rules.shadowrun.trials import roll_test
from rules.terms import ManeuverName


def plan(
    fight: ShadowrunFight, attacker: ShadowrunFighter, action: Action, target: ShadowrunFighter, command: Attack
) -> AttackPlan[ShadowrunExchange]:
    if (move := MOVES[command.move]).ranged:
        return shots.plan(fight, attacker, action, target, command)
    weapon = None if move.maneuver else attacker.sheet.weapon
    maneuver, full = maneuver_of(command.move, weapon), command.option == "full"
    if obstacle := maneuvers.obstacle(fight, attacker, maneuver):
        raise Refusal(obstacle)
    if full and attacker.prone:
        raise Refusal(f"{attacker.name} is prone, and cannot make a Full Attack. Leave out option:, or /stand.")
    if command.option == "pulled" and maneuver.name not in ("strike", "kick"):
        raise Refusal("Only a strike or a kick can be pulled. Leave out option:.")
    fight.require_within(attacker, target, 1 + reach(attacker, maneuver))
    action.require(maneuver.cost)
    more_friends, counted = friends.count(fight, attacker, target, command.friends)
    pool = maneuvers.pool_for(attacker, maneuvers.rating(attacker.sheet, maneuver)[1], command.pool, uncapped=full)
    exchange = replace(
        ShadowrunExchange.of(action, target, command),
        weapon=weapon,
        part=command.part,
        full=full,
        pulled=command.option == "pulled",
        pool=pool.dice,
        friends=more_friends,
        counted=counted,
        modifier=command.modifier or 0,
        second_target=action.last_target not in (None, target.id),
    )
    return AttackPlan(action, maneuver.cost, pool=pool, test=attacker_test(fight, exchange), exchange=exchange)


def declare(fight: ShadowrunFight, exchange: ShadowrunExchange, test: Figures | None) -> ShadowrunExchange | None:
    attacker = fight[exchange.attacker]
    fight.update_action(exchange.action, last_target=exchange.target)
    maneuvers.spend_pool(fight, attacker, exchange.pool)
    for event in opening(fight, exchange):
        fight.emit(event)
    if exchange.full and not attacker.off_balance:
        fight.announce(fight.put(replace(fight[attacker.id], off_balance=True)), "off-balance")
    if exchange.gun and isinstance(test, Test):
        shots.note_recoil(fight, exchange, exchange.gun)
        return resolution.judge_shot(fight, exchange, roll_test(fight, attacker, "shot", test))
    return exchange


def opening(fight: ShadowrunFight, exchange: ShadowrunExchange) -> list[Event]:
    weapon = exchange.weapon or exchange.gun
    declared = Declared(
        exchange.move,
        exchange.aimed,
        exchange.full,
        fighter=exchange.attacker,
        other=exchange.target,
        weapon=weapon.name if weapon else "",
        pulled=exchange.pulled,
        burst=exchange.burst,
        head_butt=exchange.move == "strike" and maneuvers.are_held(fight, fight[exchange.attacker], "arms"),
    )
    return [declared, *[each for each in exchange.counted if each.fighter in fight.fighters], *exchange.so_far]


def preview(fight: ShadowrunFight, exchange: ShadowrunExchange) -> list[Event]:
    if exchange.stage == "karma":
        return resolution.at_stake(fight, exchange)
    if exchange.gun:
        return [shots.staged(fight, exchange, exchange.gun)]
    test = Tested("attack", None, TestWorking(attacker_test(fight, exchange)), fighter=exchange.attacker)
    return [*fight.modifiers_counted(fight[exchange.attacker]), test]


def reach_met(defender: ShadowrunFighter, answer: Maneuver | None) -> int:
    return reach(defender, answer) if answer else 0


def attacker_test(fight: ShadowrunFight, exchange: ShadowrunExchange, their_reach: int = 0) -> Test:
    attacker, target = fight[exchange.attacker], fight[exchange.target]
    maneuver = maneuver_of(exchange.move, exchange.weapon)
    return test_against(
        fight,
        attacker,
        target,
        maneuver,
        exchange.pool,
        ("reach", their_reach - reach(attacker, maneuver)),
        ("second target", 2 if exchange.second_target else 0),
        ("called shot", 4 if exchange.aimed else 0),
        ("friends", -exchange.friends),
        ("modifier", exchange.modifier),
    )


def defender_test(fight: ShadowrunFight, exchange: ShadowrunExchange, defense: Defense, answer: Maneuver) -> Test:
    attacker, defender = fight[exchange.attacker], fight[exchange.target]
    return test_against(
        fight,
        defender,
        attacker,
        answer,
        defense.pool.dice,
        ("reach", reach(attacker, maneuver_of(exchange.move, exchange.weapon)) - reach(defender, answer)),
        ("parry", -1 if defense.name == "parry" else 0),
        ("friends", exchange.friends),
        ("modifier", defense.modifier),
    )


def maneuver_used(defender: ShadowrunFighter, defense: Defense) -> Maneuver | None:
    return defense.maneuver and maneuver_of(defense.maneuver, defender.sheet.weapon)


def defense(fight: ShadowrunFight, exchange: ShadowrunExchange, command: Defend) -> Defense:
    if exchange.gun:
        return shots.dodge(fight, exchange, command)
    defender, parry = fight[exchange.target], command.defense == "parry"
    if defender.off_balance and not parry:
        raise Refusal(f"{defender.name} is off-balance, and can only parry.")
    maneuver = next(_legal_maneuvers(fight, exchange, parry), None)
    if maneuver is None:
        raise NoDefense(defender.name, "no maneuver left against this action")
    if name := command.maneuver or (command.part and "hold"):
        try:
            maneuver = maneuver_of(name, defender.sheet.weapon)
            if obstacle := _obstacle(fight, exchange, maneuver, parry):
                raise Refusal(obstacle)
        except Refusal as refusal:
            legal = listing(each.name for each in _legal_maneuvers(fight, exchange, parry))
            raise Refusal(f"{refusal} The {command.defense} can be made with {legal}.") from None
    if command.part and not maneuver.holds:
        raise Refusal("part is only for a hold. Leave it out, or use maneuver:hold.")
    pool = maneuvers.pool_for(defender, maneuvers.rating(defender.sheet, maneuver)[1], command.pool, uncapped=parry)
    rolls = _in_words(defender.sheet, maneuver, pool.dice)
    return Defense(
        "parry" if parry else "counter", rolls, maneuver.name, command.part, pool, command.modifier or 0, maneuver.cost
    )


@lru_cache(maxsize=1024)
def _in_words(sheet: Sheet, maneuver: Maneuver, pool: int) -> str:
    own_dice = Test(maneuvers.dice_terms(sheet, maneuver, 0), ()).dice
    return f"{maneuver.name}, {own_dice}{f'+{pool}' if pool else ''} dice"


def _legal_maneuvers(fight: ShadowrunFight, exchange: ShadowrunExchange, parry: bool) -> Iterator[Maneuver]:
    defender = fight[exchange.target]
    weapon = defender.sheet.weapon
    for name in _by_preference(defender.orders.maneuver, weapon is not None, defender.sheet.style):
        if not _obstacle(fight, exchange, maneuver := maneuver_of(name, weapon), parry):
            yield maneuver


@lru_cache(maxsize=64)
def _by_preference(ordered: ManeuverName | None, armed: bool, style: Style | None) -> list[ManeuverName]:
    """The order in which a defense that names no maneuver tries them."""
    unarmed = sorted(UNARMED_MANEUVERS, key=lambda name: -style.dice_for(name) if style else 0)
    usable: list[ManeuverName] = ["weapon", *unarmed] if armed else unarmed
    return sorted(usable, key=lambda name: name != ordered)


def _obstacle(fight: ShadowrunFight, exchange: ShadowrunExchange, maneuver: Maneuver, parry: bool) -> str | None:
    defender = fight[exchange.target]
    if parry and not maneuver.all_options:
        return f"A {maneuver.name} cannot parry."
    if fight.action(exchange.action).defended.get(defender.id, 0) + maneuver.cost > WHOLE:
        return f"{defender.name} has only a simple maneuver left against this action."
    return maneuvers.obstacle(fight, defender, maneuver)


def resolve(fight: ShadowrunFight, exchange: ShadowrunExchange, defense: Defense) -> ShadowrunExchange | None:
    attacker, defender = fight[exchange.attacker], fight[exchange.target]
    if exchange.gun and exchange.shot:
        resistance = shots.meet(fight, exchange, exchange.gun, exchange.shot, defense)
        return resolution.resist(fight, exchange, resistance) if resistance else None
    if answer := maneuver_used(defender, defense):
        maneuvers.spend_pool(fight, defender, defense.pool.dice)
        spent = fight.action(exchange.action).defended
        fight.update_action(exchange.action, defended={**spent, defender.id: spent.get(defender.id, 0) + answer.cost})
        if defense.name == "counter":
            fight.release(defender, sparing=attacker.id)
    test = attacker_test(fight, exchange, reach_met(defender, answer))
    contest = Contest(roll_test(fight, attacker, "attack", test))
    if answer:
        test = defender_test(fight, exchange, defense, answer)
        rolled = roll_test(fight, defender, "parry" if defense.name == "parry" else "counter", test)
        weapon = defender.sheet.weapon if answer.name == "weapon" else None
        contest = Contest(contest.attack, rolled, answer.name, defense.part, weapon and replace(weapon, name=""))
    return resolution.judge(fight, exchange, contest)
