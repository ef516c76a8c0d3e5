"""The database as files on a disk: the lock, the log beside it, and noticing that it has been replaced."""

import logging
import os
import sqlite3
import threading
import time
from itertools import count
from pathlib import Path
from urllib.parse import quote

from bot.store.errors import StoreError

BUSY_SECONDS = 5.0
# On macOS, only `fullfsync` makes a commit reach the disk itself. Elsewhere it does nothing.
DURABLE = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
_JOURNALS = ("-wal", "-journal")
# Places in SQLite's header. The schema's version, the count of changes and the size never fall, compared in that order.
_HEADER_BYTES, _JOURNAL_MODE, _AGE = 100, slice(18, 20), (slice(40, 44), slice(24, 32))
_WITH_LOG, _WITHOUT_LOG = b"\2\2", b"\1\1"
log = logging.getLogger(__name__)


class InUse(StoreError):
    """Another process holds the lock."""


def beside(path: Path, suffix: str) -> Path:
    return Path(f"{path.resolve()}{suffix}")


def require_no_folder(path: Path) -> None:
    if path.is_dir():
        raise StoreError(f"it is a folder, so name a file, such as {path / 'haymaker.db'}")


def require_a_place_for_a_database(path: Path) -> None:
    # Resolved too, as Windows shows a share that has a drive letter for what it is only then.
    if any(str(each).startswith("\\\\") for each in (path, path.resolve())):
        raise StoreError("it is on a network share, where SQLite cannot keep it safe, so name a file on a local disk")
    require_no_folder(path)


def connect(path: Path, parameters: str) -> sqlite3.Connection:
    address = f"file:{quote(bytes(path.resolve()))}?{parameters}"
    connection = sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    connection.text_factory = lambda text: text.decode(errors="replace")  # a bad byte in a name spoils one letter
    connection.execute("PRAGMA cache_size = -1024")  # KB. The system caches the file anyway
    return connection


def take_lock(path: Path) -> sqlite3.Connection:
    """An exclusive transaction on an empty side file: portable, and the system frees it if the process dies."""
    lock = sqlite3.connect(beside(path, ".lock"), timeout=0, isolation_level=None)
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InUse("another Haymaker is already running on it") from None
        raise
    return lock


def has_left_over_log(path: Path) -> bool:
    """A backup keeps no log, so one beside it is that of the file it replaced. SQLite would apply it all the same."""
    if not beside(path, "-wal").exists():
        return False
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES)[_JOURNAL_MODE] == _WITHOUT_LOG


def move_aside(path: Path, suffixes: tuple[str, ...] = ("", *_JOURNALS)) -> Path:
    """Under a new name, with which they still belong together. Hold the lock for this."""
    names = (beside(path, f".replaced-{time.strftime('%Y-%m-%d')}-{number}") for number in count(1))
    aside = next(name for name in names if not any(beside(name, each).exists() for each in ("", *_JOURNALS)))
    for suffix in suffixes:
        if (file := beside(path, suffix)).exists():
            file.rename(beside(aside, suffix))
    beside(path, "-shm").unlink(missing_ok=True)
    return aside


def move_log_aside(path: Path) -> None:
    log.warning("The log beside %s was that of another file, and is now %s-wal", path, move_aside(path, ("-wal",)))


class Watch:
    """SQLite goes on writing to a file that has been deleted or copied over, which loses that work or damages the copy.

    Close it after the connections: closing any handle of a file gives up all of the process's locks on it.
    """

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._opened = {each: each.stat() for each in (self._path, beside(path, "-wal")) if each.exists()}
        self._file, self._reading = path.open("rb", buffering=0), threading.Lock()
        self._age = b""
        self.is_overwritten()

    def close(self) -> None:
        self._file.close()

    def is_overwritten(self) -> bool:
        """A copy goes into the same file, so only its content tells: it is a backup, or older than what was there."""
        with self._reading:
            self._file.seek(0)
            header = self._file.read(_HEADER_BYTES)
            age = b"".join(header[place] for place in _AGE)
            if header[_JOURNAL_MODE] != _WITH_LOG or age < self._age:
                return True
            self._age = age
            return False

    def require_not_overwritten(self) -> None:
        if self.is_overwritten():
            raise StoreError("its file was overwritten while the bot ran, so restart the bot")

    def require_in_place(self) -> None:
        for path, opened in self._opened.items():
            try:
                is_same = os.path.samestat(path.stat(), opened)
            except OSError:
                is_same = False
            if not is_same:
                which = "its file" if path == self._path else "its -wal file"
                raise StoreError(f"{which} was deleted, moved or replaced while the bot ran")
        self.require_not_overwritten()
