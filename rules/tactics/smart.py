"""Smart play: the choice that is worth most to the fighter's side, looking ahead to the blows to come (C34)."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rules import commands as c
from rules.engine import defenses, sides, turns
from rules.engine.actions import plan_fleeing
from rules.engine.planning import if_legal, plan_for
from rules.events import Reasoned
from rules.frozen import replace
from rules.game import GameFight
from rules.games import GAMES
from rules.model import HALF, WHOLE, Action, Exchange, Fighter
from rules.plans import TAKE_IT, Defense, EscapePlan, MovePlan, Plan
from rules.tactics import weighing
from rules.tactics.scenes import ATTACKER, TARGET, Onlooker, Scene, as_in_a_scene
from rules.tactics.weighing import REMEMBERED, WeighedBlow

# What a blow is worth if the fighter has to move first: in this action, and if it must wait for another.
_AFTER_MOVING, _LATER = 0.9, 0.1
_NEXT_SHOT = 0.7  # of the one that has hit: it has more recoil, and may miss or go elsewhere
_PRESSING_HOME = 3  # a blow at anybody else gives up what a hold has gained


class Choice(NamedTuple):
    worth: float  # beyond that of holding back
    command: c.Deed
    reason: Reasoned


def play(fight: GameFight, fighter: Fighter) -> Plan:
    if fleeing := plan_fleeing(fight, fighter):
        return fleeing
    choice, plan = choose(fight, fighter)

    def with_its_reason() -> None:
        fight.emit(choice.reason)
        plan.play()

    return replace(plan, play=with_its_reason)


def choose(fight: GameFight, fighter: Fighter) -> tuple[Choice, Plan]:
    """For a fighter who may act. What was weighed against a stand-in for a secret NPC may prove not to be legal."""
    action = turns.usable_action(fight, fighter)
    choices = sorted(_choices(fight, turns.as_it_begins(fight, action), action), key=lambda each: -each.worth)
    for choice in choices:
        if (choice.worth > 0 or _must_attack(fight, fighter)) and (plan := if_legal(fight, fighter, choice.command)):
            return choice, plan
    blows = (each.reason for each in choices if each.reason.to == "attack")
    reason = replace(next(blows, Reasoned("hold back", fighter=fighter.id)), to="hold back")
    if choices and fight.game.turns.waiting_keeps and (waiting := if_legal(fight, fighter, c.Wait())):
        return Choice(0, c.Wait(), reason), waiting
    return Choice(0, c.Next(), reason), plan_for(fight, fighter, c.Next())


def _work_of_a_scene(fight: GameFight, fighter: Fighter) -> int:
    """From cold, in steps of plain play. Each gun and each pool die is more to weigh."""
    return 4 * (1 + len(fighter.sheet.ranged) + fight.game.smart.pool(fighter) // 10)


def is_quick_for(fight: GameFight, fighter: Fighter) -> bool:
    """Whether their defense is chosen in a few milliseconds, even from cold."""
    return not fighter.sheet.ranged and not fight.game.smart.pool(fighter)


def _must_attack(fight: GameFight, fighter: Fighter) -> bool:
    """An NPC must, if nobody has in the whole of the last turn, or since."""
    last = max(each.last_attack_turn or 0 for each in fight.fighters.values())
    return fighter.owner is None and last < fight.turn - 1


def _choices(fight: GameFight, fighter: Fighter, action: Action) -> Iterator[Choice]:
    enemies = [each for each in fight.still_fighting() if fight.are_enemies(fighter, each)]
    if not enemies and sides.is_decided(fight) and any(hold.kind == "strangle" for hold in fight.holds_by(fighter)):
        yield Choice(1, c.Release(), Reasoned("let go", fighter=fighter.id))
    if fighter.prone:
        yield Choice(fight.game.smart.prone_costs, c.Stand(), Reasoned("stand", fighter=fighter.id))
    if not enemies:
        return
    onlooker = Onlooker(fight, fighter)
    if fight.holds and isinstance(plan := if_legal(fight, fighter, c.Escape()), EscapePlan):
        yield _escape(fight, fighter, plan, onlooker)
    present = [each for each in fight.fighters.values() if not (each.dead or each.out)]  # the unconscious may wake
    is_outnumbered = 2 * sum([fight.are_enemies(fighter, each) for each in present]) > len(present)
    # Of targets who are alike, the first will do: the last one attacked, or else the nearest.
    targets: dict[Scene, Fighter] = {}
    for enemy in sorted(enemies, key=lambda each: (each.id != fighter.last_target, abs(each.at - fighter.at))):
        if not fight.exchanges or not fight.exchange_of(enemy):
            targets.setdefault(onlooker.scene(fighter, enemy, action, is_outnumbered), enemy)
    fight.note_work(_work_of_a_scene(fight, fighter) * (len(targets) + 2))
    near = {scene: simple[0].worth for scene in targets if (simple := weighing.simple_blows(scene))}
    head_start = 0.0  # what looking ahead adds to a blow, as it would to one that is made after moving
    if near:
        held = {hold.on for hold in fight.holds_by(fighter)}
        scene = max(near, key=lambda each: near[each] * (_PRESSING_HOME if targets[each].id in held else 1))
        threat = _threat(fight, fighter, enemies, onlooker) if (pool := fight.game.smart.pool(fighter)) else None
        blows = _with_the_pool(scene, pool, threat)
        head_start = max(0, blows[0][0] - max(0, near[scene]))
        yield from (_attack(fighter, targets[scene], blow, worth) for worth, blow in blows)
    for scene, enemy in targets.items():
        if scene.distance > 1 and isinstance(move := if_legal(fight, fighter, c.Move(toward=enemy.id)), MovePlan):
            arrives = not move.cost and move.meters == abs(enemy.at - fighter.at) - 1
            close_by = weighing.simple_blows(replace(scene, distance=1, moved=bool(fighter.sheet.ranged)))
            # Being kept off in the first turn of contact is no reason to stay away.
            worth = head_start + (close_by[0].worth if close_by else 0.01) * (_AFTER_MOVING if arrives else _LATER)
            yield Choice(worth, c.Move(toward=enemy.id), Reasoned("close in", fighter=fighter.id, other=enemy.id))


def _attack(fighter: Fighter, target: Fighter, blow: WeighedBlow, worth: float) -> Choice:
    command = replace(blow.command, target=target.id, pool=blow.pool.dice if blow.pool.most else None)
    chances = (round(100 * each) for each in (blow.lands, blow.backfires, blow.drops))
    reason = Reasoned("attack", command.move, *chances, fighter=fighter.id, other=target.id, secret=target.secret)
    return Choice(worth, command, reason)


def _escape(fight: GameFight, fighter: Fighter, plan: EscapePlan, onlooker: Onlooker) -> Choice:
    """It is worth what the holder's next try at the same hold would gain."""
    holder = fight[plan.hold.by]
    scene = onlooker.scene(fighter, holder, None)
    supposed = scene.fight()
    known = if_legal(supposed, supposed[ATTACKER], c.Escape(target=TARGET))
    chance = float(known.chance()) if isinstance(known, EscapePlan) else 0
    danger = max(
        (each.worth for each in weighing.simple_blows(scene.turned()) if each.command.move == plan.hold.kind), default=0
    )
    reason = Reasoned("escape", lands=round(100 * chance), fighter=fighter.id, other=holder.id, secret=holder.secret)
    return Choice(chance * max(danger, fight.game.smart.prone_costs), c.Escape(), reason)


def _threat(fight: GameFight, fighter: Fighter, enemies: list[Fighter], onlooker: Onlooker) -> tuple[Scene, float]:
    """Who is likeliest to attack them before their next action, and how many such actions they may expect."""
    theirs = [each for each in enemies if each.last_target == fighter.id]
    standing = {each.id for each in fight.still_fighting()}
    undecided = sum(each.last_target not in standing for each in enemies)
    expected = len(theirs) + undecided / max(1, len(standing) - len(enemies))
    scene = onlooker.scene((theirs or enemies)[0], fighter, None)
    return replace(scene, distance=1, target=scene.target.rested()), min(3, round(2 * expected) / 2)


@lru_cache(maxsize=REMEMBERED)
def _with_the_pool(scene: Scene, pool: int, threat: tuple[Scene, float] | None) -> list[tuple[float, WeighedBlow]]:
    """The best way to make each of the best blows, counting the action's second blow and the defenses to come."""

    def kept(*, full: bool) -> list[float]:
        return weighing.kept_for_defense(*threat, pool, full=full) if threat else [0.0] * (pool + 1)

    holding_back, found = kept(full=False)[pool], []
    for first in weighing.best_blows(scene):
        afterwards = rest = kept(full=first.command.option == "full")
        if first.cost < scene.left:
            second = replace(
                scene,
                target=scene.target.after(first.defense.pool.dice),
                left=scene.left - first.cost,
                last_target="same",
                defended=scene.defended + first.defense.cost,
            )
            for follows in weighing.simple_blows(second)[:1]:
                each = weighing.by_pool(second, follows)
                together = weighing.then([blow.worth for blow in each], [blow.stake for blow in each], rest)
                afterwards = list(map(max, rest, together))
        affordable = weighing.by_pool(scene, first)[: pool + 1]
        ways = ((blow.worth + blow.stake * afterwards[pool - dice], blow) for dice, blow in enumerate(affordable))
        worth, blow = max(ways, key=lambda way: way[0])
        found.append((worth - holding_back, blow))
    return sorted(found, key=lambda each: -each[0])


def defend(fight: GameFight, exchange: Exchange) -> Defense:
    defense, reason = choose_defense(fight, exchange)
    if reason:
        fight.emit(reason)
    return defense


def choose_defense(fight: GameFight, exchange: Exchange) -> tuple[Defense, Reasoned | None]:
    """There is no reason where there is no choice."""
    attacker, fighter = fight[exchange.attacker], fight[exchange.target]
    if not fight.can_act(fighter):
        return TAKE_IT, None
    fight.note_work(2 * _work_of_a_scene(fight, fighter))
    onlooker, action = Onlooker(fight, fighter, exchange.move), fight.action(exchange.action)
    scene = onlooker.scene(attacker, fighter, replace(action, left=WHOLE, last_target=None))
    scene = replace(scene, distance=1, target=scene.target.rested())
    if attacker.secret and fighter.owner is not None:
        # Only what was declared in the open is known of the attack.
        known: Exchange | c.Attack = c.Attack(exchange.move, TARGET, exchange.aimed)
    else:
        known = as_in_a_scene(fight.game.smart.bare(exchange))
    pool = fight.game.smart.pool(fighter)
    later = _actions_to_come(fight, fighter, action) if pool else 0
    for command, lands in _ranked_defenses(scene, known, pool, action.left, later):
        if command.defense == "none":
            break
        if defense := defenses.if_legal(fight, exchange, command):
            return defense, Reasoned("defend", exchange.move, lands, fighter=fighter.id, secret=attacker.secret)
    return TAKE_IT, None


def _actions_to_come(fight: GameFight, fighter: Fighter, now: Action) -> float:
    """How many more enemies are likely to go for them before their own next action."""
    theirs = {each.id for each in fight.still_fighting() if each.last_target == fighter.id}
    ahead: set[int] = set()
    for action in fight.actions:
        if action.fighter == fighter.id and action.left:
            return min(3, len(ahead & theirs))
        if action.id != now.id:
            ahead.add(action.fighter)
    return min(3, len(ahead & theirs) + len(theirs) / 2)


@lru_cache(maxsize=REMEMBERED)
def _ranked_defenses(
    scene: Scene, attack: Exchange | c.Attack, pool: int, left: int, later: float
) -> list[tuple[c.Defend, int]]:
    kept = weighing.kept_for_defense(replace(scene, defended=0), later, pool, full=False)
    options, ranked = weighing.guards(scene, attack), []
    likely = _NEXT_SHOT if GAMES[scene.game].moves[attack.move].ranged else 1
    for guard in options:
        defense = guard.defense
        afterwards = weighing.defending(options, left // HALF, WHOLE - scene.defended - defense.cost, kept)
        worths = [
            now + likely * stake * then
            for now, stake, then in zip(guard.worth, guard.stake, afterwards[::-1], strict=False)
        ]
        dice = worths.index(max(worths))
        command = c.Defend(defense.name, defense.maneuver, defense.part, dice if defense.pool.most else None)
        ranked.append((worths[dice], command, round(100 * guard.lands[dice])))
    return [(command, lands) for _, command, lands in sorted(ranked, key=lambda each: -each[0])]
