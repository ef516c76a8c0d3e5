"""What each blow and each defense is worth in a scene, from the real plans and their exact odds.

Worth is in fighters: 1 is an enemy put out of the fight, and -1 is being put out oneself. Every function here is one
of its arguments alone, so what is remembered can change only how soon the answer comes.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import add, mul

from msgspec import Struct, structs

from rules import commands as c
from rules.engine import defenses, exchanges
from rules.engine.planning import if_legal
from rules.errors import Refusal
from rules.frozen import replace
from rules.game import GameFight, Move
from rules.games import GAMES
from rules.model import WHOLE, Exchange
from rules.plans import TAKE_IT, AttackPlan, Defense, Odds, PoolDice, Toll
from rules.tactics.scenes import ATTACKER, TARGET, Scene
from rules.terms import PARTS

REMEMBERED = 2048  # scenes, by each function
_MOST_SHOTS = 5
_DELAY = 0.25  # of a lost action's worth: its blow is only put off
_WHILE_HELD = 0.2  # of a hold's worth, to one who will have to let go and see to the next enemy


class WeighedBlow(Struct, frozen=True, gc=False):
    """An attack, against the defense that is expected."""

    command: c.Attack
    cost: int
    pool: PoolDice
    worth: float
    stake: float
    defense: Defense
    lands: float
    backfires: float
    drops: float


class Guard(Struct, frozen=True, gc=False):
    """A defense against one attack, with each number of pool dice that it can take."""

    defense: Defense
    worth: tuple[float, ...]
    stake: tuple[float, ...]
    lands: tuple[float, ...]


class _Scales:
    """Weighs what may happen in one scene."""

    def __init__(self, scene: Scene, *, counts_actions: bool = True) -> None:
        self.fight = scene.fight()
        has_action = counts_actions and scene.target.has_action
        self._their_action = _DELAY * _action_worth(scene.turned()) if has_action else 0
        self._hold_lasts = _WHILE_HELD if scene.is_outnumbered else 1

    def _loss(self, toll: Toll) -> float:
        floored = max(0, toll.prone - toll.down) / toll.out_of
        progress = toll.progress / toll.out_of / 100 * (self._hold_lasts if toll.held else 1)
        return progress + floored * self.fight.game.smart.prone_costs

    def worth(self, odds: Odds) -> float:
        """To the attacker."""
        worth = self._loss(odds.target) - self._loss(odds.attacker)
        return worth + float(odds.action_lost) * self._their_action if self._their_action else worth

    def weigh(self, command: c.Attack, against: Defense | None = None) -> WeighedBlow | None:
        """None for one that is not legal, or that has too many outcomes to count."""
        fight = self.fight
        try:
            plan = exchanges.plan_attack(fight, fight[ATTACKER], command)
            orders = fight[TARGET].orders.defense
            if against:
                expected = [against]
            elif orders == "smart":
                expected = [*defenses.legal(fight, plan.exchange), TAKE_IT]
            else:
                expected = [defenses.by_orders(fight, plan.exchange, "auto" if orders == "ask" else orders)]
            rows = fight.game.exchanges.odds(fight, plan, expected)
        except Refusal:
            return None
        odds = rows[0] if len(rows) == 1 else min(rows, key=self.worth)
        chances = float(odds.lands), float(odds.backfires), odds.target.down / odds.target.out_of
        return WeighedBlow(
            command, plan.cost, plan.pool, self.worth(odds), _stake(odds), odds.defense or TAKE_IT, *chances
        )

    def best(self, blow: WeighedBlow, option: str, values: Iterable[object]) -> WeighedBlow:
        varied = (self.weigh(structs.replace(blow.command, **{option: value})) for value in values)
        return max(filter(None, [blow, *varied]), key=_worth_of)


def _stake(odds: Odds) -> float:
    """The share of what is between the two that is still to be fought for afterwards."""
    target, attacker = odds.target, odds.attacker
    return 1 - (target.progress / target.out_of + attacker.progress / attacker.out_of) / 100


def _worth_of(blow: WeighedBlow) -> float:
    return blow.worth


def _simple_attacks(fight: GameFight) -> Iterator[c.Attack]:
    for name, move in fight.game.moves.items():
        if move.ranged:
            yield from (c.Attack(name, TARGET, with_=str(each)) for each in fight[ATTACKER].sheet.ranged)
        elif name != "attack" or fight[ATTACKER].sheet.weapon:
            yield c.Attack(name, TARGET)


@lru_cache(maxsize=REMEMBERED)
def _action_worth(scene: Scene) -> float:
    scales = _Scales(scene, counts_actions=False)
    return max(0, 0, *(blow.worth for each in _simple_attacks(scales.fight) if (blow := scales.weigh(each))))


@lru_cache(maxsize=REMEMBERED)
def simple_blows(scene: Scene) -> list[WeighedBlow]:
    """Each legal move with no option and the usual pool, the best first."""
    scales = _Scales(scene)
    return sorted(filter(None, map(scales.weigh, _simple_attacks(scales.fight))), key=_worth_of, reverse=True)


def _variations(fight: GameFight, move: Move) -> dict[str, Sequence[object]]:
    every: dict[str, Sequence[object]] = {
        "shots": range(2, _MOST_SHOTS + 1),
        "burst": [True],
        "aimed": fight.game.smart.aims,
        "part": PARTS[1:],
    }
    return {name: values for name, values in every.items() if name in move.options}


@lru_cache(maxsize=REMEMBERED)
def best_blows(scene: Scene) -> list[WeighedBlow]:
    """The best move of each cost with its best options, the best first. Then that one as a Full Attack."""
    scales, moves = _Scales(scene), GAMES[scene.game].moves
    best: dict[int, WeighedBlow] = {}
    for blow in simple_blows(scene):
        variations = _variations(scales.fight, moves[blow.command.move]) if blow.worth >= 0 else {}
        for option, values in variations.items():
            blow = scales.best(blow, option, values)
        best[blow.cost] = max(best.get(blow.cost, blow), blow, key=_worth_of)
    blows = sorted(best.values(), key=_worth_of, reverse=True)
    # One that takes more of the action and is worth less is never the one to make.
    blows = [blow for blow in blows if blow.cost <= blows[0].cost]
    if blows and "option" in moves[blows[0].command.move].options:
        blows[0] = scales.best(blows[0], "option", ["pulled"])
        blows += filter(None, [scales.weigh(replace(blows[0].command, option="full"))])
    return blows


@lru_cache(maxsize=REMEMBERED)
def by_pool(scene: Scene, blow: WeighedBlow) -> list[WeighedBlow]:
    """With each number of pool dice that it can take, against the same defense."""
    scales = _Scales(scene)
    return [
        blow if dice == blow.pool.dice else scales.weigh(replace(blow.command, pool=dice), blow.defense) or blow
        for dice in range(blow.pool.most + 1)
    ]


@lru_cache(maxsize=REMEMBERED)
def guards(scene: Scene, attack: Exchange | c.Attack | None = None) -> list[Guard]:
    """The target's best defense of each kind and cost. The attack is by default the one that they should expect."""
    scales = _Scales(scene)
    fight = scales.fight
    plan = AttackPlan(None, exchange=attack) if isinstance(attack, Exchange) else _expected_attack(fight, attack)
    if plan is None:
        return []

    def weighed(answers: list[Defense]) -> list[tuple[float, float, float]]:
        rows = fight.game.exchanges.odds(fight, plan, answers)
        return [(-scales.worth(row), _stake(row), float(row.lands)) for row in rows]

    best: dict[tuple[str, int], tuple[float, Defense]] = {}
    legal = [TAKE_IT, *defenses.every_way(fight, plan.exchange)]
    for defense, (worth, *_) in zip(legal, weighed(legal), strict=True):
        if worth > best.get((defense.name, defense.cost), (-2, defense))[0]:
            best[defense.name, defense.cost] = worth, defense
    found = []
    for _, defense in best.values():
        most = defense.pool.most
        worths, stakes, lands = zip(
            *weighed([replace(defense, pool=PoolDice(dice, most)) for dice in range(most + 1)]), strict=True
        )
        found.append(Guard(defense, worths, stakes, lands))
    return found


def _expected_attack(fight: GameFight, declared: c.Attack | None = None) -> AttackPlan[Exchange] | None:
    """The one that was declared if it is legal here, or else the one that plain play would make at close quarters."""
    attacker = fight[ATTACKER]
    plain = [c.Attack(move, TARGET) for move in ("attack", *fight.game.plain.attacks(attacker))]
    for attack in filter(None, (declared, *plain)):
        if isinstance(plan := if_legal(fight, attacker, attack), AttackPlan):
            return plan
    return None


@lru_cache(maxsize=REMEMBERED)
def blows_an_action(scene: Scene) -> int:
    plan = _expected_attack(scene.fight())
    return WHOLE // plan.cost if plan else 0


def then(worth: Sequence[float], stake: Sequence[float], afterwards: Sequence[float]) -> list[float]:
    """Each is by the number of pool dice. For each pool, the most that one test and all that follows can be worth."""
    return [max(map(add, worth, map(mul, stake, afterwards[pool::-1]))) for pool in range(len(afterwards))]


def defending(options: list[Guard], blows: int, room: int, afterwards: list[float]) -> list[float]:
    """For each pool, the worth of meeting the blows of one action as well as can be, with `room` for maneuvers."""
    if not blows or not options:
        return afterwards
    rest = {
        cost: defending(options, blows - 1, room - cost, afterwards)
        for cost in {each.defense.cost for each in options}
        if cost <= room
    }
    ways = (then(each.worth, each.stake, rest[each.defense.cost]) for each in options if each.defense.cost <= room)
    return [max(worths) for worths in zip(*ways, strict=True)]


@lru_cache(maxsize=REMEMBERED)
def _guards_after_a_full_attack(scene: Scene) -> list[Guard]:
    """Those that it leaves legal, which are not weighed again."""
    fight = replace(scene, target=scene.target.after(0, full=True)).fight()
    legal = [TAKE_IT, *defenses.legal(fight, plan.exchange)] if (plan := _expected_attack(fight)) else []
    return [guard for guard in guards(scene) if any(each.name == guard.defense.name for each in legal)]


@lru_cache(maxsize=REMEMBERED)
def kept_for_defense(scene: Scene, actions: float, pool: int, *, full: bool) -> list[float]:
    """What the target may expect of this many of the attacker's actions, for each pool that they could have left."""
    if actions <= 0:
        return [0.0] * (pool + 1)
    later = kept_for_defense(scene, actions - 1, pool, full=full)
    options = _guards_after_a_full_attack(scene) if full else guards(scene)
    return [min(1, actions) * each for each in defending(options, blows_an_action(scene), WHOLE, later)]
