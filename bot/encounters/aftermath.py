"""What the recap of a closed encounter is drawn from."""

import logging
from functools import partial
from sqlite3 import Connection
from typing import NamedTuple

from bot.store import characters, history
from bot.store.database import Database
from bot.store.errors import StoreError
from bot.store.records import Encounter
from rules.campaign.wounds import kept_at_closing
from rules.characters import Character
from rules.queries.highlights import Highlights

_SLICE = 200  # of entries
log = logging.getLogger(__name__)


class Aftermath(NamedTuple):
    highlights: Highlights
    characters: tuple[Character, ...] = ()  # as closing has left them


async def aftermath_of(database: Database, encounter: Encounter) -> Aftermath:
    """The history is read a slice at a time, on the thread that no fight waits on."""
    highlights = Highlights()
    cursor: int | None = 0
    try:
        while cursor is not None:
            cursor = await database.read_at_length(partial(_note_slice, encounter, highlights, cursor))
        return Aftermath(highlights, await database.read(characters.behind, kept_at_closing(encounter.state)))
    except StoreError as error:  # the closing card still has to be posted, for its seed
        log.warning("A recap is cut short, since the database cannot be used: %s", error)
        return Aftermath(Highlights())


def _note_slice(encounter: Encounter, highlights: Highlights, after: int, db: Connection) -> int | None:
    entries = history.page(db, history.Filter(encounter.channel, encounter.id), after, _SLICE, forward=True)
    for entry in entries:
        if entry.undone_by is None:
            highlights.note(encounter.secrecy(None).events(entry.events), entry.names)
    return entries[-1].n if entries else None
