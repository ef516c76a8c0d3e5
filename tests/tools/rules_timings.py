"""Times the rules of the tree in the current folder, which may be this one or the release that it is measured against.

It prints the milliseconds of CPU time of one of `TIMINGS`. Each run is a new process, so every cache is cold.
"""

import gc
import importlib
import itertools
import random
import statistics
import sys
import time
from functools import cache, partial
from pathlib import Path

sys.path.insert(0, "")

from rules import commands as c
from rules.dice import RecordedDice
from rules.engine import sides
from rules.engine.apply import apply
from rules.games import GAMES, fight_of
from rules.model import EncounterState
from rules.queries import odds
from rules.queries.secrecy import PUBLIC

GM = c.Caller(gm=True)
FIGHTS, FORECAST_FIGHTS = 150, 1000
BRAWLS = {"shadowrun": ("3 martial artist", "5 guard"), "twilight": ("3 veteran", "5 novice")}
ODDS = getattr(odds, "odds_of", None) or odds.forecast
IS_THE_RELEASE = not Path("rules/tactics").is_dir()
TACTICS = [] if IS_THE_RELEASE else [importlib.import_module("rules.tactics.usual").TACTICS]


def played(state, dice, *commands):
    for command in commands:
        state, _ = apply(state, command, dice, *TACTICS)
    return state


def timed(work):
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def hundred_blows():
    """What one fighter could do to five others: each against every legal defense."""
    npcs = [c.AddNpc(sheet=each, by=GM) for each in ("samurai", "ganger, guard, martial artist, troll, samurai")]
    state = played(EncounterState(game="shadowrun"), RecordedDice(lambda _: 3), *npcs, c.Start(by=GM))
    attacker, *targets = (each.id for each in state.fighters)
    moves = itertools.product(targets, ("strike", "kick", "attack", "throw", "hold"), (0, 2, 4, 6))
    blows = [c.Attack(move, target, pool=pool, actor=attacker, by=GM) for target, move, pool in moves]
    assert len(blows) == 100
    return timed(lambda: [ODDS(state, blow, PUBLIC) for blow in blows])


def gathered(game):
    few, many = BRAWLS[game]
    return played(EncounterState(game=game), None, c.AddNpc(sheet=few, side="Few", by=GM), c.AddNpc(sheet=many, by=GM))


def seeded_die():
    draw = random.Random(1).random
    return lambda faces: int(draw() * faces) + 1


def whole_fight(game):
    """Three against five, with `/auto` for each action."""
    start, die = gathered(game), seeded_die()

    def fight():
        state = played(start, dice := RecordedDice(die), c.Start(by=GM))
        while not sides.is_decided(fight_of(state)):
            state = played(state, dice, c.Auto(by=GM) if state.actions else c.Next(by=GM))

    return timed(lambda: [fight() for _ in range(FIGHTS)]) / FIGHTS


def played_out(game, smart):
    """As a forecast plays that fight, with the three in plain or in smart play."""
    from rules.tactics.playing_out import play_out, with_orders

    start, die = with_orders(gathered(game), lambda fighter: smart and fighter.side == "Few"), seeded_die()
    return timed(lambda: [play_out(start, die) for _ in range(FORECAST_FIGHTS)]) / FORECAST_FIGHTS


def cold_decision(game):
    """Among eight fighters, of whom no two enemies are alike. All that is remembered is forgotten each time."""
    from rules.tactics.smart import choose

    few, many = BRAWLS[game][0], ", ".join([*GAMES[game].sheets.stock, BRAWLS[game][1][2:]][:5])
    npcs = c.AddNpc(sheet=few, name="Few", side="Few", by=GM), c.AddNpc(sheet=many, by=GM)
    state = played(
        EncounterState(game=game), RecordedDice(seeded_die()), *npcs, c.Start(by=GM), c.GiveTurn("Few 1", by=GM)
    )
    caches = [each for each in gc.get_objects() if isinstance(each, type(cache(int))) and each.cache_info().maxsize]

    def once():
        for each in caches:
            each.cache_clear()
        return timed(lambda: choose(fight_of(state), state.fighters[0]))

    return statistics.median(once() for _ in range(9))


TIMINGS = {
    "odds": hundred_blows,
    "fight": whole_fight,
    "plain": partial(played_out, smart=False),
    "smart": partial(played_out, smart=True),
    "decision": cold_decision,
}

if __name__ == "__main__":
    print(TIMINGS[sys.argv[1]](*sys.argv[2:]))
