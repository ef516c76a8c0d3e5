"""What can go wrong with the file, in words."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from rules.errors import Refusal

T = TypeVar("T")

# What reading a row's JSON, or making sense of it, can raise once a byte of it has gone bad.
UNREADABLE = (msgspec.DecodeError, ValueError, LookupError, TypeError, ArithmeticError, Refusal)
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_BUSY: "another program has locked it",
    sqlite3.SQLITE_LOCKED: "another program has locked it",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_PERM: "it is read-only",
    sqlite3.SQLITE_CORRUPT: "it is damaged, and a backup has to be restored",
    sqlite3.SQLITE_NOTADB: "it is damaged, or is not a database",
    sqlite3.SQLITE_CANTOPEN: "its folder is missing or not writable, or it is not a file",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
}


class StoreError(Exception):
    """The database cannot be used. The message is the cause, and completes "The database cannot be used: …"."""


class DamagedEncounter(Refusal):
    """An open encounter's row cannot be read. The rest of the file is unaffected."""

    def __init__(self, encounter: int) -> None:
        super().__init__("An open encounter is damaged in my database. /board, in its channel, shows the way out.")
        self.encounter = encounter


def or_else(read: Callable[[], T], fallback: Callable[[], T]) -> T:
    """The fallback is for what is damaged."""
    try:
        return read()
    except UNREADABLE:
        return fallback()


def explained(error: sqlite3.Error) -> Exception:
    """A fault of the file or the machine becomes a `StoreError`. A fault of our SQL stays what it is."""
    cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    return StoreError(cause) if cause else error


@contextmanager
def in_words() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError((error.strerror or str(error)).lower()) from error
    except sqlite3.Error as error:
        raise explained(error) from error
