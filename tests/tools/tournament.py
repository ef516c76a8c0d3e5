"""Smart play against its double in plain play, from both seats: `python -m tests.tools.tournament [FIGHTS] [NAME]`."""

import random
import sys
import time

from rules import commands as c
from rules.engine.apply import apply
from rules.model import EncounterState
from rules.tactics.playing_out import play_out, with_orders
from rules.tactics.usual import TACTICS

GM = c.Caller(gm=True)
# Each with the best share of fights that any fixed orders were found to win.
DOUBLES = [
    ("shadowrun", "martial artist", 89),
    ("shadowrun", "troll", 88),
    ("shadowrun", "2 ganger", 100),
    ("shadowrun", "samurai", 68),
    ("shadowrun", "3 guard", 75),
    ("twilight", "veteran", 95),
    ("twilight", "2 experienced", 97),
]


def wins(game, smart, other, fights, *orders):
    """The share of fights, in percent, that the smart side wins. Each side is the options of `/npc add`."""
    rng, won = random.Random(1), 0
    for seats in (("Smart", "Other"), ("Other", "Smart")):
        state = EncounterState(game=game)
        adds = (c.AddNpc(**(smart if side == "Smart" else other), side=side, by=GM) for side in seats)
        for command in (*adds, *orders):
            state, _ = apply(state, command, None, TACTICS)
        state = with_orders(state, lambda fighter: fighter.side == "Smart" or None)
        for _ in range(fights // 2):
            ending = play_out(state, lambda faces: int(rng.random() * faces) + 1)
            won += ending.is_finished and any(ending.fighters[each].side == "Smart" for each in ending.standing)
    return 100 * won / fights


def main(fights="2000", only=""):
    for game, sheet, fixed in DOUBLES:
        if only in f"{game} {sheet}":
            start = time.process_time()
            share = wins(game, {"sheet": sheet}, {"sheet": sheet}, int(fights))
            print(f"{sheet:<16}{share:5.1f}% (fixed orders: {fixed}%), {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
