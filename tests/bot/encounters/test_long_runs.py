import asyncio

import pytest

from bot.encounters import lifecycle, playing
from bot.encounters.service import EncounterService
from bot.encounters.transaction import Transaction
from bot.limits.background import BackgroundWork, Lane
from bot.store.database import Database
from bot.store.records import Origin
from rules import commands as c
from rules.record import audit
from tests.support.table import Table

GM = Origin(1, 1, 0, 1, "gm")


class HeldLane(Lane):
    """Work beside the writer waits until it is let go."""

    def __init__(self):
        super().__init__()
        self.begun, self.let_go = asyncio.Event(), asyncio.Event()

    async def run(self, user, compute):
        self.begun.set()
        await self.let_go.wait()
        return await super().run(user, compute)


class Brawl:
    def __init__(self, path):
        self.store, self.work = Database(path), BackgroundWork()
        self.work.quick = HeldLane()
        self.service = EncounterService(self.store, self.work, None)

    async def play(self, command):
        return await self.service.run(GM, lambda transaction: playing.play(transaction, command))

    async def seat(self, a_side):
        """Two mobs, and one fighter without orders who acts after them all."""
        await self.service.run(GM, lambda transaction: lifecycle.open_encounter(transaction, c.Open("twilight")))
        for side in "AB":
            await self.play(
                c.AddNpc(sheet="elite", name=side, count=a_side, armor="Suit (99: head, torso)", side=side, auto=True)
            )
        await self.play(c.AddNpc(sheet="novice", at=1000))

    async def on_the_writer_alone(self, command):
        """What a command comes to there. Nothing is kept."""

        def work(db):
            db.execute("SAVEPOINT trial")
            outcome = playing.play(Transaction(db, GM, None), command)
            db.execute("ROLLBACK TO trial")
            return outcome

        return await self.store.write(work)

    async def begin_a_long_run(self):
        await self.seat(20)
        run = asyncio.create_task(self.play(c.Start()))
        await asyncio.wait_for(self.work.quick.begun.wait(), 10)
        return run


@pytest.fixture
async def brawl(tmp_path):
    brawl = Brawl(tmp_path / "haymaker.db")
    await brawl.store.open()
    yield brawl
    await brawl.store.close()


async def test_a_small_mobs_turn_stays_on_the_writer(brawl):
    await brawl.seat(2)
    brawl.work.quick.let_go.set()
    assert (await brawl.play(c.Start())).entry.rolls and not brawl.work.quick.begun.is_set()


async def test_a_long_run_leaves_the_writer_free_and_comes_to_the_same(brawl):
    run = await brawl.begin_a_long_run()
    expected = await brawl.on_the_writer_alone(c.Start())
    brawl.work.quick.let_go.set()
    assert await run == expected
    assert await brawl.service.required_in(1) == expected.encounter


async def test_a_change_during_a_long_run_is_not_lost(brawl):
    run = await brawl.begin_a_long_run()
    await brawl.play(c.Remove("A 1"))
    expected = await brawl.on_the_writer_alone(c.Start())
    brawl.work.quick.let_go.set()
    assert await run == expected and "A 1" not in [each.name for each in expected.encounter.state.fighters]


async def test_a_long_runs_dice_verify(tmp_path):
    table = Table(tmp_path / "haymaker.db", scripted_dice=False)
    async with table.running():
        await table.do("gm /encounter open rules:twilight", "gm /npc add sheet:novice at:1000")
        await table.do(*(f"gm /npc add sheet:elite name:{side} count:20 side:{side} auto:True" for side in "AB"))
        await table.do("gm /encounter start", "gm /encounter close", "gm [Close encounter]")
        closing = table.said
        assert audit.verify(await table.file("gm /history export format:json")).digest in closing
        assert (await table.export())["dice"]["count"] > 40
