"""Smart play against its double in plain play, from both seats: `python -m tests.tools.tournament [FIGHTS] [NAME]`."""

import random
import sys
from functools import partial
from itertools import permutations

from rules import commands as c
from rules.engine.apply import apply
from rules.games import GAMES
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
MIXED = [
    ("shadowrun", {"sheet": "guard", "ranged": "Uzi III"}, {"sheet": "guard", "ranged": "Uzi III", "at": 30}),
    ("shadowrun", {"sheet": "samurai"}, {"sheet": "3 guard", "ranged": "Ares Predator", "at": 20}),
    ("shadowrun", {"sheet": "martial artist"}, {"sheet": "3 ganger"}),
    ("shadowrun", {"sheet": "3 martial artist"}, {"sheet": "5 guard"}),
    ("twilight", {"sheet": "veteran", "ranged": "pistol"}, {"sheet": "veteran", "ranged": "pistol", "at": 25}),
    ("twilight", {"sheet": "2 veteran"}, {"sheet": "3 experienced"}),
    ("twilight", {"sheet": "3 veteran"}, {"sheet": "5 novice"}),
]
SMART, PLAIN = {"action": "smart", "defense": "smart"}, {"action": "auto", "defense": "auto"}


def wins(game, own, other, fights, orders=SMART, against=PLAIN):
    """The share of fights, in percent, that a side wins. Each side is the options of `/npc add`."""
    rng, won = random.Random(1), 0
    sides = {"Own": (own, orders), "Other": (other, against)}
    for seats in permutations(sides):
        state = EncounterState(game=game)
        for side in seats:
            state, _ = apply(state, c.AddNpc(**sides[side][0], side=side, by=GM), None, TACTICS)
        for each in state.fighters:
            state, _ = apply(state, c.GiveOrders(**sides[each.side][1], actor=each.id, by=GM), None, TACTICS)
        state = with_orders(state, lambda _: None)
        for _ in range(fights // 2):
            ending = play_out(state, lambda faces: int(rng.random() * faces) + 1)
            won += ending.is_finished and any(ending.fighters[each].side == "Own" for each in ending.standing)
    return 100 * won / fights


def best_fixed_orders(game, side, fights):
    """The move that does best against plain play, and then the defense that does best with it."""
    rules, orders = GAMES[game], PLAIN
    for order, values in (("action", rules.moves), ("defense", ["auto", *rules.vocabulary.defenses])):
        orders = max(({**orders, order: each} for each in values), key=partial(wins, game, side, side, fights))
    return orders


def main(fights="2000", only=""):
    fights = int(fights)
    for game, sheet, known in DOUBLES:
        if only in f"{game} {sheet}":
            side = {"sheet": sheet}
            fixed = best_fixed_orders(game, side, fights // 20)
            print(f"{sheet}: {wins(game, side, side, fights):.1f}% against plain play (fixed orders: {known}%)")
            print(f"  {wins(game, side, side, fights // 4, against=fixed):.1f}% against {fixed}", flush=True)
    for game, own, other in MIXED:
        if only in f"{game} mixed":
            smart, plain = (wins(game, own, other, fights // 4, orders) for orders in (SMART, PLAIN))
            print(f"{own} against {other}: {smart:.1f}% smart, {plain:.1f}% plain", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
