"""Commands go in, committed outcomes come out, and deadlines are kept."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from discord.utils import utcnow

from bot.encounters.deadlines import settle_overdue
from bot.encounters.transaction import Transaction
from bot.encounters.waiting import next_deadline
from bot.encounters.working_out import Play, TooLong, WorkedOut, if_short
from bot.limits.background import BackgroundWork
from bot.store import encounters
from bot.store.database import Database
from bot.store.errors import DamagedEncounter, StoreError
from bot.store.records import Encounter, Origin, Outcome, Reminder
from rules.dice import Die

T = TypeVar("T")

RETRY_SECONDS = 60
CHECK_CLOCK_SECONDS, _A_JUMP = 10, 2
log = logging.getLogger(__name__)


def now() -> float:
    return utcnow().timestamp()


class EncounterService:
    def __init__(self, database: Database, work: BackgroundWork, die: Die | None) -> None:
        self._database = database
        self._work = work
        self._die = die
        self.on_deadline: list[Callable[[Outcome | Reminder], Awaitable[None]]] = []

    async def run(self, origin: Origin, step: Callable[[Transaction], T]) -> T:
        """Returns only once the step is on the disk."""
        try:
            result = await self._write(origin, step, if_short)
        except TooLong as too_long:
            result = await self._write_long_run(origin, step, too_long.play)
        if isinstance(result, Outcome | Reminder):
            self._arm(origin.channel, next_deadline(result.encounter))
        return result

    async def _write(
        self, origin: Origin, step: Callable[[Transaction], T], work_out: Callable[[Play], WorkedOut]
    ) -> T:
        return await self._database.write(lambda db: step(Transaction(db, origin, self._die, work_out)))

    async def _write_long_run(self, origin: Origin, step: Callable[[Transaction], T], long_run: Play) -> T:
        """It is worked out beside the writer. If the fight changes meanwhile, the writer works it out anew."""
        result = await self._work.quick.run(origin.user or 0, long_run.work_out)
        return await self._write(origin, step, lambda play: result if play == long_run else play.work_out())

    async def required_in(self, channel: int) -> Encounter:
        return await self._database.read(encounters.required_in, channel)

    async def if_any_in(self, channel: int) -> Encounter | None:
        """For what has to go on even if the encounter, or the database, cannot be read."""
        with suppress(StoreError):
            return await self._database.read(encounters.readable_in, channel)
        return None

    async def arm_stored_deadlines(self) -> None:
        for channel, due in await self._database.read(encounters.deadlines):
            self._arm(channel, due)

    async def follow_the_clock(self) -> None:
        """Runs until cancelled. Timers stand still while the machine sleeps, and miss its clock being set."""
        armed_at = now() - time.monotonic()
        while True:
            await asyncio.sleep(CHECK_CLOCK_SECONDS)
            if abs((offset := now() - time.monotonic()) - armed_at) > _A_JUMP:
                with suppress(StoreError):
                    await self.arm_stored_deadlines()
                    armed_at = offset

    def _arm(self, channel: int, due: float | None) -> None:
        self._work.later(("deadline", channel), due and due - now(), lambda: self._deadline(channel))

    async def _deadline(self, channel: int) -> None:
        try:
            result = await self.run(Origin(guild=0, channel=channel, time=now()), settle_overdue)
        except DamagedEncounter:
            log.error("A deadline in channel %s is dropped, since its encounter is damaged", channel)
            return
        except StoreError as error:
            log.error("A deadline in channel %s has to wait, since the database cannot be used: %s", channel, error)
            self._arm(channel, now() + RETRY_SECONDS)
            return
        if result is not None:
            for listener in self.on_deadline:
                await listener(result)
