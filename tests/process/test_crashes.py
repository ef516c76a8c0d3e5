import asyncio
import os
import random
import sqlite3
from contextlib import closing, suppress

from msgspec import structs

from bot.store import encounters, history
from rules.dice import RecordedDice
from rules.engine.apply import apply
from rules.model import EncounterState
from rules.tactics.usual import TACTICS
from tests.support.bout import command_of
from tests.support.fake_discord import Fault
from tests.support.process import CHANNEL, GM, buttons, is_private

KILLS = int(os.environ.get("HAYMAKER_KILLS", "4"))
CHANNELS = range(CHANNEL, CHANNEL + 8)


async def keep_playing(fake, channel, answered):
    def note(reply):
        if not is_private(reply) and not reply.error:
            answered.add(int(reply.interaction["id"]))
        return reply

    with suppress(ConnectionError):
        for _ in range(10_000):
            for target in ("Troll 1", "Troll 2"):
                reply = note(await fake.slash(channel, GM, "strike", target=target))
                if "Nobody has an action" in reply.messages[0]["content"] or "as:" in reply.messages[0]["content"]:
                    note(await fake.slash(channel, GM, "gm turn"))
                if parry := buttons(card := reply.messages[0]).get("Parry"):
                    note(await fake.click(card, GM, parry))
                note(await fake.slash(channel, GM, "gm heal", target=target))


def replayed(db, channel, since):
    """The state that the history leads to, from its commands and dice alone."""
    n, state = since
    for entry in history.walk(db, history.Filter(channel), n, forward=True):
        faces = [roll.value for roll in entry.rolls]
        command = structs.replace(command_of("gm", entry.line.text(entry.names)), entry=entry.n)
        state, _ = apply(state, command, RecordedDice(lambda _, faces=faces: faces.pop(0)), TACTICS)
        assert entry.n == (n := n + 1) and not faces
    return n, state


async def test_kill_9_under_load_loses_nothing(host):
    rng, fake, answered, taps = random.Random(9), host.fake, set(), 0
    await host.start("unlimited")
    for channel in CHANNELS:
        await fake.slash(channel, GM, "encounter open", rules="shadowrun")
        await fake.slash(channel, GM, "npc add", sheet="troll", count=2)
        for name in ("Troll 1", "Troll 2"):
            await fake.slash(channel, GM, "orders", {"defense": "ask", "as": name})
        await fake.slash(channel, GM, "encounter start")
    histories = dict.fromkeys(CHANNELS, (1, EncounterState(game="shadowrun")))
    for _ in range(KILLS):
        players = [asyncio.create_task(keep_playing(fake, channel, answered)) for channel in CHANNELS]
        goal = len(answered) + rng.randint(10, 120)
        await fake.until(lambda goal=goal: len(answered) >= goal)
        await host.kill()
        await asyncio.gather(*players)
        with closing(sqlite3.connect(host.database)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert answered <= {each for (each,) in db.execute("SELECT interaction FROM entries")}
            tables = [encounters.open_in(db, channel) for channel in CHANNELS]
            for table in tables:
                histories[table.channel] = replayed(db, table.channel, histories[table.channel])
                assert histories[table.channel][1] == table.state
        fake.forget()
        await host.start("unlimited")
        await fake.until(lambda: all(len(host.showing("Parry", c) + host.showing("Pass", c)) == 1 for c in CHANNELS))
        for table in tables:
            for exchange in table.state.exchanges:
                parry = f"hm:defend:{table.id}:{exchange.id}:parry"

                def cards(table=table, parry=parry):
                    return [each for each in host.showing("Parry", table.channel) if buttons(each)["Parry"] == parry]

                await fake.until(cards)
                assert not is_private(await fake.click(cards()[0], GM, parry))
                taps += 1
    assert taps
    print(f"\n{KILLS} kills, {len(answered)} answered commands, {taps} waiting cards answered after a restart")


async def test_a_turn_card_that_a_kill_left_buried_comes_down_at_the_next_start(host):
    await host.start()
    await host.brawl()
    [old] = host.showing("Pass")
    host.fake.faults.append(Fault(r"POST (webhooks|channels)/.*", 429, times=100, retry_after=60))
    await host.fake.slash(CHANNEL, GM, "gm damage", target="Bob", amount=1)
    await host.fake.until(lambda: b'"shown":5' in host.query("SELECT posted FROM messages")[0][0])
    await host.quiet(patience=0.2)
    await host.kill()
    host.fake.faults.clear()
    await host.start()
    await host.fake.until(lambda: [each["id"] > old["id"] for each in host.showing("Pass")] == [True])


async def test_a_turn_card_whose_id_a_kill_lost_does_not_stay_beside_the_next(host):
    await host.start()
    await host.brawl()
    [(stored,)] = host.query("SELECT posted FROM messages")
    await host.fake.slash(CHANNEL, GM, "roll", dice="d6")  # which moves the card, and leaves the fight as it was
    await host.quiet(patience=0.2)
    await host.kill()
    host.query("UPDATE messages SET posted = ?", stored)
    await host.start()
    reply = await host.fake.slash(CHANNEL, GM, "gm damage", target="Bob", amount=1)
    await host.fake.until(lambda: [each["id"] > reply.messages[0]["id"] for each in host.showing("Pass")] == [True])
