"""Checking and copying a file that a running bot may hold, and putting a copy back."""

import errno
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from bot.store import damage, files, meta, schema
from bot.store.errors import StoreError, in_words

_EMPTY = "it is empty. If it held fights, restore a backup; otherwise the next start sets it up"
# The source is only read, so these come from the copy.
_WRITE_FAILED = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_FSYNC)
_MARK = "backup"


class Contents(NamedTuple):
    open_encounters: int
    entries: int
    characters: int
    squads: int
    damaged: list[str]  # each row that cannot be read, in words
    is_outdated: bool  # in the format of an earlier release


class Copy(NamedTuple):
    path: Path
    contents: Contents


def require_usable(path: Path) -> None:
    """As the place of the bot's database, which need not exist yet."""
    schema.require_recent_sqlite()
    with in_words():
        files.require_a_place_for_a_database(path)
    if not os.access(path.resolve().parent, os.W_OK):
        raise StoreError("its folder is missing or not writable")


def check(path: Path) -> Contents | None:
    """None if there is no file yet."""
    require_usable(path)
    if not path.exists():
        return None
    if not os.access(path, os.W_OK):
        raise StoreError("it is read-only")
    with in_words(), closing(_snapshot(path)) as db:
        return _contents(db)


def backup(path: Path, to: Path) -> Contents:
    with in_words():
        files.require_a_place_for_a_database(path)
    with checked_copy(path, to) as copy:
        copy.path.rename(to)
        return copy.contents


@contextmanager
def checked_copy(path: Path, to: Path) -> Iterator[Copy]:
    """Self-contained, and marked as a backup. It lies beside `to`, and is deleted unless it gets that name.

    A `StoreError` is about the original, and an `OSError` about the copy.
    """
    schema.require_recent_sqlite()
    partial = files.beside(to, ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        with in_words(), closing(_snapshot(path)) as source:
            contents = _copy(source, partial)
        if contents is None:
            raise OSError(errno.ENOSPC, "its disk is full or failing")
        yield Copy(partial, contents)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    require_usable(path)
    with in_words():
        lock = files.take_lock(path)
    with closing(lock):
        _give_to_the_owner(path, files.beside(path, ".lock"))
        yield


def put_in_place(copy: Copy, path: Path) -> Path | None:
    """While it is `locked`. Returns where the file that was there has gone."""
    _give_to_the_owner(path, copy.path)
    aside = files.move_aside(path)
    copy.path.rename(path.resolve())
    return aside if aside.exists() else None


def take_mark(db: sqlite3.Connection) -> list[int]:
    """The open encounters, if this is a backup that no bot has run on yet."""
    if meta.get(db, _MARK) is None:
        return []
    meta.remove(db, _MARK)
    return [encounter for (encounter,) in db.execute("SELECT id FROM encounters WHERE is_open")]


def _give_to_the_owner(database: Path, file: Path) -> None:
    """A bot that runs as a user of its own could not open what root has made."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = (database if database.exists() else database.resolve().parent).stat()
        os.chown(file, owner.st_uid, owner.st_gid)


def _snapshot(path: Path) -> sqlite3.Connection:
    """It stays as it is, whatever the bot does meanwhile."""
    files.require_no_folder(path)
    if not path.exists():
        raise StoreError("it does not exist")
    if not path.stat().st_size:  # before SQLite sees it, which would discard the log beside it
        raise StoreError(_EMPTY)
    db = files.connect(path, "immutable=1" if files.has_left_over_log(path) else "mode=ro")
    try:
        db.execute("BEGIN")
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise StoreError(_EMPTY)
    except Exception:
        db.close()
        raise
    return db


def _copy(source: sqlite3.Connection, to: Path) -> Contents | None:
    """None if the copy could not be written."""
    try:
        with closing(files.connect(to, "mode=rw")) as copy:
            copy.executescript(files.DURABLE)
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            contents = _contents(copy)
            meta.put(copy, _MARK, "")
    except sqlite3.Error as error:
        if error.sqlite_errorcode not in _WRITE_FAILED:
            raise
        return None
    return contents


def _contents(db: sqlite3.Connection) -> Contents:
    version = schema.version_of(db, "integrity_check")
    if version < len(schema.migrations()):
        # Rows can be read only in today's format, and this file has to stay one that its own release opens.
        with closing(sqlite3.connect("", isolation_level=None)) as scratch:
            scratch.text_factory = db.text_factory
            db.backup(scratch)
            schema.migrate(scratch, version)
            return _contents(scratch)._replace(is_outdated=True)
    encounters, entries, characters, squads = db.execute(
        "SELECT (SELECT count(*) FROM encounters WHERE is_open), (SELECT count(*) FROM entries),"
        " (SELECT count(*) FROM characters), (SELECT count(*) FROM squads)"
    ).fetchone()
    return Contents(encounters, entries, characters, squads, list(damage.everywhere(db)), is_outdated=False)
