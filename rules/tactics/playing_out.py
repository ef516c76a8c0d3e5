"""Playing a fight to its end by the real rules, with nobody watching (C38)."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from rules import commands as c
from rules.dice import Die, UnrecordedDice
from rules.engine import automatic, defenses, exchanges, sides, turns, who
from rules.events import Event
from rules.frozen import replace
from rules.game import GameFight
from rules.games import GAMES
from rules.model import Fighter, State
from rules.orders import Orders
from rules.tactics.usual import TACTICS

MOST_TURNS = 40


class Ending(NamedTuple):
    turns: int  # that were played, in whole or in part
    is_finished: bool
    standing: set[int]  # who are all on one side, if it is finished
    fighters: Mapping[int, Fighter]


class OutOfTime(Exception):
    pass


class _Unwatched(GameFight):
    tactics = TACTICS

    def emit(self, event: Event) -> None:
        pass


def with_orders(state: State, is_smart: Callable[[Fighter], bool | None]) -> State:
    """So that nobody is asked anything. Where `is_smart` says None, a fighter keeps what orders they have."""

    def orders(fighter: Fighter) -> Orders:
        given = replace(fighter.orders, karma="never")
        if (smart := is_smart(fighter)) is not None:
            return replace(given, action="smart" if smart else "auto", defense="smart" if smart else "auto")
        given = replace(given, action="auto") if given.action == "ask" else given
        return replace(given, defense="auto") if given.defense == "ask" else given

    return replace(state, fighters=tuple(replace(each, orders=orders(each)) for each in state.fighters))


def play_out(state: State, die: Die, has_time: Callable[[], bool] = lambda: True) -> Ending:
    """For a state that has come from `with_orders`. Time is checked at each step, since a crowd's fight is long."""
    fight = _Unwatched(GAMES[state.game], state, UnrecordedDice(die))
    if fight.phase == "gathering":
        turns.start(fight, c.Start())
        sides.remember(fight)
    first = fight.turn
    _answer_what_waits(fight)
    while not (is_decided := sides.is_decided(fight)):
        if not has_time():
            raise OutOfTime
        playing = fight.turn
        turns.advance(fight, may_end=True)
        if fight.turn != playing and (sides.is_decided(fight) or fight.turn >= first + MOST_TURNS):
            is_decided, fight.turn = sides.is_decided(fight), playing
            break
        if ready := who.ready(fight):
            automatic.take_step(fight, ready[0], smart=fight[ready[0].fighter].orders.action == "smart")
    return Ending(fight.turn - first + 1, is_decided, {each.id for each in fight.still_fighting()}, fight.fighters)


def _answer_what_waits(fight: GameFight) -> None:
    while fight.exchanges:
        exchange = fight.exchanges[0]
        if question := fight.game.exchanges.questions.get(exchange.stage):
            exchanges.resume(fight, exchange, question.declined, "orders")
        else:
            defense = defenses.by_orders(fight, exchange, fight[exchange.target].orders.defense)
            exchanges.defend(fight, exchange, defense, "orders")
        exchanges.review(fight)
