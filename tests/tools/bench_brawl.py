"""The benchmark's brawls: the largest run of automatic actions, and the requests that a command causes."""

import itertools
import random
import sqlite3
import statistics
import time
from collections import Counter
from contextlib import closing

from bot.encounters import lifecycle, playing
from bot.encounters.transaction import Transaction
from bot.store import schema
from bot.store.records import Origin
from rules import commands as c
from rules.events import Verdict
from rules.terms import TRACKS
from tests.support.table import Table, labels

ROUNDS = 9
ARMOR = "Suit (99/99)"  # little gets through, so nearly all fight to the end


def largest_run(folder, sheet):
    """The writer's time for it and for an ordinary attack, in milliseconds, and how many attacks it holds.

    Orders go on only while somebody without them is conscious and has no action: here a troll too hurt to get one.
    """
    game = "shadowrun"
    with closing(sqlite3.connect(folder / f"{sheet}.db", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
        schema.migrate(db, 0)

        def timed(channel, step):
            time.sleep(0.015)
            start = time.perf_counter()
            db.execute("BEGIN IMMEDIATE")
            outcome = step(Transaction(db, Origin(1, channel, 0, 1, "gm"), None))
            db.execute("COMMIT")
            return (time.perf_counter() - start) * 1000, outcome

        def play(channel, command):
            return timed(channel, lambda transaction: playing.play(transaction, command))

        def seat(channel, *npcs):
            timed(channel, lambda transaction: lifecycle.open_encounter(transaction, game, None))
            for npc in npcs:
                play(channel, npc)

        runs, attacks, sizes, channels = [], [], [], itertools.count(1)
        while len(runs) < ROUNDS:
            duel, brawl = next(channels), next(channels)
            seat(duel, c.AddNpc(sheet, "A", armor=ARMOR), c.AddNpc(sheet, "B", armor=ARMOR), c.Start())
            play(duel, c.GiveTurn("A"))
            attacks.append(play(duel, c.Attack("kick", "B", actor="A"))[0])
            mobs = [c.AddNpc(sheet, side, n, armor=ARMOR, side=side, auto=True) for side, n in (("A", 24), ("B", 25))]
            wounds = [c.Damage("Troll", 9, track=track) for track in TRACKS]
            seat(brawl, *mobs, c.AddNpc("troll", at=1000), *wounds)
            milliseconds, outcome = play(brawl, c.Start())
            if outcome.encounter.state.turn == 4:
                runs.append(milliseconds)
                sizes.append(sum(isinstance(event, Verdict) for event in outcome.entry.events))
        return statistics.median(runs), statistics.median(attacks), statistics.median(sizes)


async def brawl_by_tapping(folder, game, npcs, turns=10):
    """Three players against five NPCs who fight by themselves. Returns what was counted, from turn 1 on."""
    table, rng, counts = Table(folder / f"{game}.db"), random.Random(1), Counter()
    table.unscripted_die = lambda sides: rng.randint(1, sides)

    async def tap(*lines):
        for line in lines:
            await table.do(line, any_dice=True)
            counts["GM's taps" if line.startswith("gm") else "taps"] += 1
            counts["posts"] += len(table.posts)
            counts["requests"] += sum(each.path.startswith("/channels/") for each in table.requests)

    async with table.running():
        while counts["turns"] < turns:
            await table.do(f"gm /encounter open rules:{game}", "ann [Join]", "bob [Join]", "cat [Join]")
            await table.do(f"gm /npc add sheet:{npcs} auto:True", "gm [Start]", any_dice=True)
            before = len((await table.export())["entries"])
            while not table.with_button("End fight"):
                fight = await table.export()
                if fight["waiting"]:
                    await tap(f"{fight['waiting'][0]} [{labels(table.with_button('Take it')[0])[0]}]")
                elif table.with_button("Again"):
                    await tap(f"{fight['up']} [Again]")
                else:
                    await tap(f"{fight['up']} [Act]")
                    moves = [
                        each.label
                        for _, menu in table.controls(table.member(fight["up"]), table.channel())
                        for each in getattr(menu, "options", ())
                    ]
                    move = next(
                        each
                        for each in ("Stand", "Weapon", "Kick", "Strike", "Pass")
                        if any(label.startswith(each) for label in moves)
                    )
                    await tap(f"{fight['up']} {{{move}}}", f"{fight['up']} [Go]")
            fight = await table.export()
            counts.update(turns=fight["turn"], commands=len(fight["entries"]) - before)
            await table.do("gm [End fight]", "gm [Close encounter]")
    return counts


async def brawls(folder, report):
    for sheet in ("ganger", "samurai"):
        run, attack, size = largest_run(folder, sheet)
        detail = f"{size:.0f} attacks in {run:.0f} ms, against {attack:.2f} ms"
        report(f"The writer's time for a run of 49 × {sheet}", run / attack, 50, detail=detail)
    for game, npcs in (("twilight", "5 novice"), ("shadowrun", "5 ganger")):
        counts = await brawl_by_tapping(folder, game, npcs)
        a_turn = ", ".join(
            f"{counts[each] / counts['turns']:.1f} {each}" for each in ("commands", "taps", "GM's taps", "posts")
        )
        report(
            f"Channel requests for a command, {game}",
            counts["requests"] / counts["commands"],
            2,
            unit="",
            detail=f"a turn: {a_turn}",
        )
