"""Checking and copying a file that a running bot may hold."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bot.store import damage, schema
from bot.store.database import DURABLE, as_store_error, open_read_only
from bot.store.errors import StoreError
from rules.errors import listing

_EMPTY = "it is empty. If it held fights, restore a backup; otherwise the next start sets it up"
# The source is only read, so these come from the copy.
_WRITE_FAILED = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_FSYNC)


class DamagedRows(Exception):
    """The file can be used, but not all that is in it. The message lists what."""


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        if not path.stat().st_size:  # before SQLite sees it, which would discard the log beside it
            raise StoreError(_EMPTY)
        with closing(open_read_only(path)) as connection:
            connection.execute("BEGIN")  # one snapshot, whatever the bot does meanwhile
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise StoreError(_EMPTY)
            yield connection
    except (sqlite3.Error, OSError) as error:
        raise as_store_error(error) from error


def check(path: Path) -> str:
    """What the file holds, in a few words."""
    schema.require_recent_sqlite()
    if not os.access(path.resolve().parent, os.W_OK):
        raise StoreError("its folder is missing or not writable")
    if not path.exists():
        return "does not exist yet, and will be made at the first start"
    if not os.access(path, os.W_OK):
        raise StoreError("it is read-only")
    with _reading(path) as db:
        version = schema.version_of(db, "integrity_check")
        if version < len(schema.migrations()):
            return "is sound, and will be brought up to date at the next start"
        if damaged := list(damage.everywhere(db)):
            raise DamagedRows(listing(damaged, "and", most=10))
        encounters, entries, characters = db.execute(
            "SELECT (SELECT count(*) FROM encounters WHERE is_open), (SELECT count(*) FROM entries),"
            " (SELECT count(*) FROM characters)"
        ).fetchone()
    return f"is sound (open encounters: {encounters:,}, history entries: {entries:,}, characters: {characters:,})"


def backup(path: Path, to: Path) -> None:
    """A checked, self-contained copy. It gets its name only once it is whole."""
    if not path.exists():
        raise StoreError("it does not exist")
    partial = to.with_name(f"{to.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        with _reading(path) as source:
            had_room = _copy(source, partial)
        if not had_room:
            raise OSError(errno.ENOSPC, "its disk is full or failing")
        partial.rename(to)
    finally:
        partial.unlink(missing_ok=True)


def _copy(source: sqlite3.Connection, to: Path) -> bool:
    """False if the copy could not be written."""
    try:
        with closing(sqlite3.connect(to)) as copy:
            copy.executescript(DURABLE)
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            schema.version_of(copy, "integrity_check")
    except sqlite3.Error as error:
        if error.sqlite_errorcode not in _WRITE_FAILED:
            raise
        return False
    return True
