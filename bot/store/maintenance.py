"""Checking and copying a file that a running bot may hold."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from bot.store import encounters, schema
from bot.store.database import as_store_error, open_read_only
from bot.store.errors import StoreError


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(open_read_only(path)) as connection:
            yield connection
    except (sqlite3.Error, OSError) as error:
        raise as_store_error(error) from error


def check(path: Path) -> str:
    """What the file holds, in a few words."""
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
        channels = db.execute("SELECT channel FROM encounters WHERE is_open").fetchall()
        try:
            found = [encounters.required_in(db, channel) for (channel,) in channels]
        except msgspec.DecodeError as error:
            raise StoreError(f"an open encounter is damaged ({error}), and a backup has to be restored") from None
        entries, characters = db.execute(
            "SELECT (SELECT count(*) FROM entries), (SELECT count(*) FROM characters)"
        ).fetchone()
    return f"is sound (open encounters: {len(found):,}, history entries: {entries:,}, characters: {characters:,})"


def backup(path: Path, to: Path) -> None:
    """A checked, self-contained copy. It gets its name only once it is whole."""
    if not path.exists():
        raise StoreError("it does not exist")
    partial = to.with_name(f"{to.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        with _reading(path) as source, closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            schema.version_of(copy, "integrity_check")
        partial.rename(to)
    finally:
        partial.unlink(missing_ok=True)
