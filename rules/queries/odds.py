"""Exact odds, found by playing every outcome of the dice through the real rules."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeVar, cast

from rules import commands as c
from rules.dice import Trial
from rules.engine import actions, exchanges, turns, who
from rules.engine.apply import check_game_has, check_options
from rules.errors import Refusal
from rules.events import HoldChanged, Verdict
from rules.frozen import replace
from rules.game import Defense, GameFight
from rules.games import fight_of
from rules.model import Exchange, Fighter, State
from rules.queries.offers import targets_for
from rules.queries.secrecy import Secrecy
from rules.terms import (
    one_of,
)

T = TypeVar("T")
_Choice = tuple[object, Fraction]


class Odds(NamedTuple):
    defense: Defense | None  # None for an escape, which the holder does not answer
    lands: Fraction
    backfires: Fraction = Fraction(0)
    damage: Fraction = Fraction(0)  # expected, to the target
    damage_back: Fraction = Fraction(0)  # expected, to the attacker


class Forecast(NamedTuple):
    move: str
    attacker: str
    target: str
    rows: list[Odds]
    remarks: tuple[str, ...] = ()


class _Path:
    """Dice that replay some choices, then take each trial's first outcome and note the others."""

    def __init__(self, replay: list[_Choice]) -> None:
        self._replay = replay
        self.taken: list[_Choice] = []
        self.branches: list[list[_Choice]] = []

    def draw(self, trial: Trial[T]) -> T:
        if len(self.taken) < len(self._replay):
            choice = self._replay[len(self.taken)]
        else:
            choice, *others = ((result, self.chance * chance) for result, chance in trial.chances())
            self.branches += [[*self.taken, other] for other in others]
        self.taken.append(choice)
        return cast(T, choice[0])  # a replay meets the same trials in the same order

    def tell(self, *, in_secret: bool) -> None:
        pass

    @property
    def chance(self) -> Fraction:
        return self.taken[-1][1] if self.taken else Fraction(1)


def _outcomes(state: State, play: Callable[[GameFight], object]) -> Iterator[tuple[GameFight, Fraction]]:
    unexplored: list[list[_Choice]] = [[]]
    while unexplored:
        path = _Path(unexplored.pop())
        fight = fight_of(state, path)
        play(fight)
        unexplored += path.branches
        yield fight, path.chance


def forecast(state: State, command: c.Attack | c.Escape, secrecy: Secrecy, *, only_auto: bool = False) -> Forecast:
    """The odds of a move against each legal defense, or only against the one that `auto` orders would choose."""
    without_karma = tuple(replace(each, orders=replace(each.orders, karma="never")) for each in state.fighters)
    fight = fight_of(replace(state, fighters=without_karma), _Path([]))
    if isinstance(command, c.Attack) and command.verb == c.Escape.slash:
        check_options(fight.game, command)
        command = c.Escape(command.target, command.pool, command.modifier, actor=command.actor, by=command.by)
    check_game_has(fight.game, command)
    actor = who.actor(fight, command)
    command = replace(command, actor=actor.id)
    if isinstance(command, c.Escape):
        _bring_up(fight, actor)
        return _escape(fight.freeze(), command, secrecy)
    target = who.find(fight, command.target or next(iter(targets_for(fight, actor)), actor.id))
    command = replace(command, target=target.id)
    secrecy.forbid_odds(actor, target)
    if command.move not in fight.game.moves:
        return _as_a_defense(fight, actor, target, command)
    _bring_up(fight, actor)
    return _attack(fight.freeze(), command, only_auto)


def _bring_up(fight: GameFight, actor: Fighter) -> None:
    """Odds may be asked out of turn, so suppose that the actor's next action has come."""
    if any(action.fighter == actor.id for action in who.ready(fight)) and not fight.exchanges:
        return
    fight.exchanges = []
    fight.actions = [action for action in fight.actions if action.left]
    if fight.next_action(actor) is None:
        if fight.phase == "fighting":
            turns.end_surprise(fight)
        fight.phase, fight.actions = "fighting", list(fight.game.draw_up(fight))
    turns.put_first(fight, actor)


def _attack(state: State, command: c.Attack, only_auto: bool = False) -> Forecast:
    declared = _outcomes(state, lambda fight: exchanges.declare(fight, command))
    hits = [(fight, chance) for fight, chance in declared if fight.exchanges]
    fight, exchange = hits[0][0], hits[0][0].exchanges[0]
    every = [*exchanges.legal_defenses(fight, exchange), exchanges.TAKE_IT]
    defenses = [exchanges.by_orders(fight, exchange, "auto")] if only_auto else every
    states = [(fight.freeze(), chance) for fight, chance in hits]
    rows = [_against(states, defense) for defense in defenses]
    return Forecast(
        command.move,
        fight[exchange.attacker].name,
        fight[exchange.target].name,
        rows,
        (*exchange.remarks, *_karma_remark(fight, exchange)),
    )


def _karma_remark(fight: GameFight, exchange: Exchange) -> list[str]:
    return ["no Karma"] * any(fight.game.health(fight[each]).karma for each in (exchange.attacker, exchange.target))


def _against(hits: list[tuple[State, Fraction]], defense: Defense) -> Odds:
    sums = [Fraction(0)] * 4
    for state, chance_of_hit in hits:
        before, exchange = fight_of(state), state.exchanges[0]
        for fight, chance in _outcomes(state, lambda f: exchanges.resolve(f, f.exchanges[0], defense, "chosen")):
            verdict = next(event for event in fight.events if isinstance(event, Verdict))
            harm = (_damage(fight, each) - _damage(before, each) for each in (exchange.target, exchange.attacker))
            for index, amount in enumerate((verdict.landed, verdict.backfired, *harm)):
                if amount:
                    sums[index] += chance_of_hit * chance * amount
    return Odds(defense, *sums)


def _damage(fight: GameFight, fighter: int) -> int:
    return sum(fight[fighter].damage.values())


def _as_a_defense(fight: GameFight, defender: Fighter, attacker: Fighter, command: c.Attack) -> Forecast:
    """Twilight's throw: against the attack that waits, or else against the target's plainest one."""
    waiting = fight.exchange_of(defender)
    if waiting and (waiting.attacker, waiting.target) == (attacker.id, defender.id):
        move, fight.exchanges = waiting.move, [waiting]
    else:
        move = next(iter(fight.game.moves))
        _bring_up(fight, attacker)
        attack = c.Attack(move, defender.id, actor=attacker.id, by=c.Caller(gm=True))
        declared = _outcomes(fight.freeze(), lambda each: exchanges.declare(each, attack))
        fight = next(each for each, _ in declared if each.exchanges)
    exchange = fight.exchanges[0]
    if not fight.can_act(defender):
        raise Refusal(f"{defender.name} is {fight.incapacity(defender)}, and has no defense.")
    defense = fight.game.defense(
        fight, exchange, c.Defend(one_of(command.move, fight.game.defenses), modifier=command.modifier)
    )
    row = _against([(fight.freeze(), Fraction(1))], defense)
    return Forecast(f"{move}, once it has hit", attacker.name, defender.name, [row])


def _escape(state: State, command: c.Escape, secrecy: Secrecy) -> Forecast:
    before = fight_of(state)
    escaper = who.actor(before, command)
    turns.take_action(before, escaper)
    holder = before[actions.hold_to_escape(before, escaper, command).by]
    secrecy.forbid_odds(escaper, holder)
    loosens = Fraction(0)
    for fight, chance in _outcomes(state, lambda fight: actions.escape(fight, command)):
        loosens += chance * any(
            isinstance(event, HoldChanged) and event.way in ("loosens", "ends") for event in fight.events
        )
    return Forecast("escape", escaper.name, holder.name, [Odds(None, loosens)])
