"""The table service: commands go in, committed outcomes come out, and deadlines are kept."""

import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from discord.utils import utcnow

from bot import attention
from bot.records import Origin, Outcome, Reminder, Table
from bot.store import encounters
from bot.store.database import Database
from bot.store.errors import StoreError
from bot.transaction import Transaction
from bot.work import Work
from rules.dice import Die

T = TypeVar("T")

RETRY_SECONDS = 60
log = logging.getLogger(__name__)


def now() -> float:
    return utcnow().timestamp()


class Tables:
    def __init__(self, database: Database, work: Work, die: Die | None) -> None:
        self._database = database
        self._work = work
        self._die = die
        self.on_deadline: list[Callable[[Outcome | Reminder], Awaitable[None]]] = []

    async def run(self, origin: Origin, step: Callable[[Transaction], T]) -> T:
        """Returns only once the step is on the disk."""
        result = await self._database.write(lambda db: step(Transaction(db, origin, self._die)))
        if isinstance(result, Outcome | Reminder):
            self._arm(origin.channel, attention.next_deadline(result.table))
        return result

    async def required_in(self, channel: int) -> Table:
        return await self._database.read(encounters.required_table, channel)

    async def arm_stored_deadlines(self) -> None:
        for channel, due in await self._database.read(encounters.deadlines):
            self._arm(channel, due)

    def _arm(self, channel: int, due: float | None) -> None:
        self._work.later(("deadline", channel), due and due - now(), lambda: self._deadline(channel))

    async def _deadline(self, channel: int) -> None:
        try:
            result = await self.run(Origin(guild=0, channel=channel, time=now()), Transaction.deadline)
        except StoreError as error:
            log.error("A deadline in channel %s has to wait, since the database cannot be used: %s", channel, error)
            self._arm(channel, now() + RETRY_SECONDS)
            return
        if result is not None:
            for listener in self.on_deadline:
                await listener(result)
