"""Letting go of data: at a user's request, and 30 days after its channel or server has gone."""

import logging
import time
from sqlite3 import Connection

from bot.encounters import service
from bot.encounters.set_aside import set_aside
from bot.encounters.transaction import Transaction
from bot.encounters.waiting import handed_over
from bot.limits.background import BackgroundWork
from bot.store import damage, encounters, erasure, user_erasure
from bot.store.database import Database
from bot.store.errors import UNREADABLE, StoreError
from bot.store.records import Origin, Reminder

RETRY_SECONDS = 30
# Rebuilding the file holds up every table. Beyond a moment, it may take only this share of the time.
_A_MOMENT, _LARGEST_SHARE = 0.25, 0.01
log = logging.getLogger(__name__)


async def erase_user(database: Database, user: int) -> list[Reminder]:
    """In one commit. Returns the open encounters that changed, with what has passed to somebody else."""
    mentioning = await _channels_that_mention(database, user)
    try:
        return await database.write(_erase_user, user, mentioning)
    except UNREADABLE:
        return await database.write(_erase_user_despite_damage, user, mentioning)


async def _channels_that_mention(database: Database, user: int) -> set[int]:
    """This reads all history, so it goes a slice at a time, and leaves the writer alone."""
    found: set[int] = set()
    cursor: tuple[int, int] | None = (0, 0)
    while cursor:
        channels, cursor = await database.read(user_erasure.mentioned_in, user, cursor)
        found |= channels
    return found


def _erase_user(db: Connection, user: int, mentioning: set[int]) -> list[Reminder]:
    changed = user_erasure.erase_user(db, user, mentioning)
    return [Reminder(after, handed_over(before, after)) for before, after in changed]


def _erase_user_despite_damage(db: Connection, user: int, mentioning: set[int]) -> list[Reminder]:
    """A user's words cannot be picked out of what cannot be read, so all of that goes."""
    closed = []
    for channel in {*user_erasure.erase_belongings(db, user), *mentioning}:
        damage.blank_entries(db, channel)
        if encounter := damage.encounter_in(db, channel):
            set_aside(Transaction(db, Origin(guild=0, channel=channel, time=service.now()), None), encounter)
            closed.append(encounter)
    changed = _erase_user(db, user, mentioning)
    return changed + [Reminder(encounters.as_stored(db, each), []) for each in closed]


async def sweep(database: Database, now: float) -> None:
    expired = await database.write(erasure.expired_channels, now)
    if count := sum([await database.write(erasure.erase_if_expired, channel, now) for channel in expired]):
        log.info("Erased the history of %d channels that have been gone for %d days", count, erasure.KEPT_FOR_DAYS)


class Traces:
    def __init__(self, database: Database, work: BackgroundWork) -> None:
        self._database = database
        self._work = work
        self._rest_until = 0.0

    async def remove(self) -> bool:
        """Whether erased data has left the file's bytes. If not, this goes on trying."""
        start, gone = time.monotonic(), False
        if start >= self._rest_until:
            try:
                gone = await self._database.remove_traces()
            except StoreError as error:
                log.warning("Erased data will be cleared from the file later, since it cannot be used: %s", error)
            self._rest_until = start + (time.monotonic() - start - _A_MOMENT) / _LARGEST_SHARE
        if not gone:
            self._work.later("traces", RETRY_SECONDS, self.remove)
        return gone
