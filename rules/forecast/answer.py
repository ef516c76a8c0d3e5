"""Answering a question: the fights are played in turns, so that all its parts have a fair share if time runs out."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from rules.forecast.question import ForecastQuestion
from rules.forecast.tally import Entrant, Share, Tally, die_for, entrants_of, seed_of
from rules.model import State
from rules.tactics.playing_out import OutOfTime, play_out, with_orders

HOPELESS = 10  # the careful party's chance, in percent, under which no more enemies are tried


class Outlook(NamedTuple):
    """One line-up, played both ways. Without a player's fighter there is only one way, and one tally."""

    entrants: list[Entrant]
    careless: Tally
    careful: Tally

    @property
    def has_players(self) -> bool:
        return self.careless is not self.careful


class Forecast(NamedTuple):
    outlooks: list[Outlook]  # one, or one for each count of `against`; none if time ran out in the first fight
    was_stopped: bool


class _LineUp:
    def __init__(self, state: State) -> None:
        entrants = entrants_of(state)
        ways = (False, True) if any(each.is_a_players for each in entrants) else (False,)
        self._ways = [(_with_players(state, smart=smart), Tally()) for smart in ways]
        self.outlook = Outlook(entrants, self._ways[0][1], self._ways[-1][1])
        self.played = 0

    def play_one(self, seed: str, has_time: Callable[[], bool]) -> None:
        endings = [play_out(state, die_for(seed, self.played), has_time) for state, _ in self._ways]
        for ending, (_, tally) in zip(endings, self._ways, strict=True):
            tally.note(ending, self.outlook.entrants)
        self.played += 1


def _with_players(state: State, *, smart: bool) -> State:
    return with_orders(state, lambda fighter: None if fighter.owner is None else smart)


def answer(question: ForecastQuestion, has_time: Callable[[], bool] = lambda: True) -> Forecast:
    seed, tried = seed_of(question.state), list[_LineUp]()
    with suppress(OutOfTime):
        while (behind := min(_wanted(question, tried), key=lambda each: each.played)).played < question.fights:
            behind.play_one(seed, has_time)
    wanted = _wanted(question, tried)
    return Forecast([each.outlook for each in wanted if each.played], behind.played < question.fights)


def _wanted(question: ForecastQuestion, tried: list[_LineUp]) -> list[_LineUp]:
    """Those up to the first that is hopeless, by the fights so far. If none is, one more is added to `tried`."""
    state, _, against = question
    if against is None:
        tried += [] if tried else [_LineUp(state)]
        return tried
    for count, line_up in enumerate(tried, 1):
        if 100 * line_up.outlook.careful.wins[against.party] < HOPELESS * line_up.played or not line_up.played:
            return tried[:count]
    if len(tried) < against.most:
        tried.append(_LineUp(against.added_to(state, len(tried) + 1)))
    return tried


def most_even(chances: list[Share]) -> int:
    """The count of enemies that gives the chance nearest to a half. Of equal ones, that nearest to the crossing."""

    def unevenness(count: int) -> tuple[float, int]:
        wins, fights = chances[count - 1]
        return abs(wins / fights - 0.5), -count if 2 * wins > fights else count

    return min(range(1, len(chances) + 1), key=unevenness)
