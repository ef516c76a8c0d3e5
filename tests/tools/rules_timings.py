"""Times the rules of the tree in the current folder, which may be this one or the release that it is measured against.

It prints milliseconds of CPU time, as JSON. Each run is a new process, so every cache is cold.
"""

import importlib
import itertools
import json
import random
import sys
import time
from pathlib import Path

sys.path.insert(0, "")

from rules import commands as c
from rules.dice import RecordedDice
from rules.engine import sides
from rules.engine.apply import apply
from rules.games import fight_of
from rules.model import EncounterState
from rules.queries import odds
from rules.queries.secrecy import PUBLIC

GM = c.Caller(gm=True)
FIGHTS = 60
BRAWLS = {"shadowrun": ("3 martial artist", "5 guard"), "twilight": ("3 veteran", "5 novice")}
ODDS = getattr(odds, "odds_of", None) or odds.forecast
TACTICS = [importlib.import_module("rules.tactics.plain").plain] if Path("rules/tactics").is_dir() else []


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


def whole_fight(game):
    """Three against five, with `/auto` for each action."""
    rng, (few, many) = random.Random(1), BRAWLS[game]
    npcs = c.AddNpc(sheet=few, side="Few", by=GM), c.AddNpc(sheet=many, by=GM)
    gathered = played(EncounterState(game=game), None, *npcs)

    def fight():
        dice = RecordedDice(lambda faces: int(rng.random() * faces) + 1)
        state = played(gathered, dice, c.Start(by=GM))
        while not sides.is_decided(fight_of(state)):
            state = played(state, dice, c.Auto(by=GM) if state.actions else c.Next(by=GM))

    return timed(lambda: [fight() for _ in range(FIGHTS)]) / FIGHTS


if __name__ == "__main__":
    print(json.dumps({"odds": hundred_blows(), **{game: whole_fight(game) for game in BRAWLS}}))
