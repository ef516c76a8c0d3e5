"""Letting go of data: at a user's request, and 30 days after its channel or server has gone."""

import logging

from bot.records import Table
from bot.store import erasure
from bot.store.database import Database

log = logging.getLogger(__name__)


async def erase_user(database: Database, user: int) -> list[Table]:
    """A channel at a time, so that other tables play on meanwhile. Returns the open encounters that changed."""
    channels = await database.write(erasure.erase_belongings, user)
    changed = [await database.write(erasure.erase_from_channel, user, channel) for channel in channels]
    await database.empty_log()
    return [table for table in changed if table]


async def sweep(database: Database, now: float) -> None:
    channels = await database.write(erasure.expired_channels, now)
    for channel in channels:
        await database.write(erasure.erase_channel, channel)
    await database.empty_log()
    if channels:
        log.info(
            "Erased the history of %d channels that have been gone for %d days", len(channels), erasure.KEPT_FOR_DAYS
        )
