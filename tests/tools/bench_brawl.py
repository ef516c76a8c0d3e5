"""The benchmark's brawls: the largest run of automatic actions, and the requests that a command causes."""

import asyncio
import itertools
import random
import statistics
import time
from collections import Counter
from unittest import mock

from bot.encounters import lifecycle, playing
from bot.encounters.service import EncounterService
from bot.encounters.waiting import owed
from bot.limits.background import BackgroundWork
from bot.store import database
from bot.store.records import Origin
from rules import commands as c
from rules.events import Verdict
from rules.queries.offers import repeatable_by
from rules.terms import TRACKS
from tests.support.table import Table, labels

ROUNDS = 9
ORDERS = ("ordered", "free")
ARMOR = "Suit (99/99)"  # little gets through, so nearly all fight to the end


async def largest_run(folder, sheet):
    """Milliseconds on the writer for it and for an ordinary attack, its whole time, and how many attacks it holds.

    Orders go on only while somebody without them is conscious and has no action: here a troll too hurt to get one.
    """
    store, transact, on_the_writer = database.Database(folder / f"{sheet}.db"), database._transact, []
    service = EncounterService(store, BackgroundWork(), None)

    def timed_transaction(*arguments):
        start = time.perf_counter()
        result = transact(*arguments)
        on_the_writer.append(time.perf_counter() - start)
        return result

    async def timed(channel, step):
        await asyncio.sleep(0.015)
        on_the_writer.clear()
        start = time.perf_counter()
        outcome = await service.run(Origin(1, channel, 0, 1, "gm"), step)
        return sum(on_the_writer) * 1000, (time.perf_counter() - start) * 1000, outcome

    async def play(channel, command):
        return await timed(channel, lambda transaction: playing.play(transaction, command))

    async def seat(channel, *commands):
        await timed(channel, lambda transaction: lifecycle.open_encounter(transaction, c.Open("shadowrun")))
        for command in commands:
            await play(channel, command)

    await store.open()
    rounds, channels = [], itertools.count(1)
    with mock.patch.object(database, "_transact", timed_transaction):
        while len(rounds) < ROUNDS:
            duel, brawl = next(channels), next(channels)
            await seat(
                duel, *(c.AddNpc(sheet=sheet, name=name, armor=ARMOR) for name in "AB"), c.Start(), c.GiveTurn("A")
            )
            attack, _, _ = await play(duel, c.Attack("kick", "B", actor="A"))
            mobs = [
                c.AddNpc(sheet=sheet, name=side, count=n, armor=ARMOR, side=side, auto=True)
                for side, n in (("A", 24), ("B", 25))
            ]
            wounds = [c.Damage("Troll", 9, track=track) for track in TRACKS]
            await seat(brawl, *mobs, c.AddNpc(sheet="troll", at=1000), *wounds)
            run, whole, outcome = await play(brawl, c.Start())
            if outcome.encounter.state.turn == 4:
                rounds.append((run, attack, whole, sum(isinstance(event, Verdict) for event in outcome.entry.events)))
    await store.close()
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


async def brawl_by_tapping(folder, game, npcs, order, turns=10):
    """Three players against five NPCs who fight by themselves. Returns what was counted, from turn 1 on."""
    table, rng, counts = Table(folder / f"{game} {order}.db"), random.Random(1), Counter()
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
            await table.do(f"gm /npc add sheet:{npcs} auto:True", f"gm /encounter set setting:turns value:{order}")
            await table.do("gm [Start]", any_dice=True)
            before = len((await table.export())["entries"])
            while not table.with_button("Close encounter…"):
                fight = (await table.bot.encounters.required_in(table.channel().id)).fight
                up = (
                    fight[fight.exchanges[-1].waits_for] if fight.exchanges else next(iter(owed(fight).values()))
                ).name
                if fight.exchanges:
                    await tap(f"{up} [{labels(table.with_button('Take it')[-1])[0]}]")
                elif any(fight[each].name == up for each in repeatable_by(fight)):
                    await tap(f"{up} [Again]")
                else:
                    await tap(f"{up} [Act]")
                    moves = [
                        each.label
                        for _, menu in table.controls(table.member(up), table.channel())
                        for each in getattr(menu, "options", ())
                    ]
                    move = next(
                        each
                        for each in ("Stand", "Weapon", "Kick", "Strike", "Pass")
                        if any(label.startswith(each) for label in moves)
                    )
                    await tap(f"{up} {{{move}}}", f"{up} [Go]")
            fight = await table.export()
            counts.update(turns=fight["turn"], commands=len(fight["entries"]) - before)
            await table.do("gm [Close encounter…]", "gm [Close encounter]")
    return counts


async def brawls(folder, report):
    for sheet in ("ganger", "samurai"):
        run, attack, whole, size = await largest_run(folder, sheet)
        detail = f"{run:.0f} ms against {attack:.2f} ms; {size:.0f} attacks, {whole:.0f} ms in all"
        report(f"The writer's time for a run of 49 × {sheet}", run / attack, 50, detail=detail)
    for (game, npcs), order in itertools.product((("twilight", "5 novice"), ("shadowrun", "5 ganger")), ORDERS):
        counts = await brawl_by_tapping(folder, game, npcs, order)
        a_turn = ", ".join(
            f"{counts[each] / counts['turns']:.1f} {each}" for each in ("commands", "taps", "GM's taps", "posts")
        )
        report(
            f"Channel requests for a command, {game}, {order}",
            counts["requests"] / counts["commands"],
            2 if order == "ordered" else None,  # a free turn posts a card for each of the mob's attacks at once
            unit="",
            detail=f"a turn: {a_turn}",
        )
