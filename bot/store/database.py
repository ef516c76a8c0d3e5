"""The two connections, and the lock that keeps a second process out."""

import asyncio
import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import aiosqlite

from bot.store import schema, traces
from bot.store.batches import Batches
from bot.store.errors import StoreError, explained

P = ParamSpec("P")
T = TypeVar("T")

BUSY_SECONDS = 5.0
# On macOS, only `fullfsync` makes a commit reach the disk itself. Elsewhere it does nothing.
DURABLE = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
log = logging.getLogger(__name__)


class _Connection(aiosqlite.Connection):
    """Runs a whole function on the connection's thread, where aiosqlite alone would hop there for each statement."""

    async def transact(self, begin: str | None, work: Callable[[sqlite3.Connection], T]) -> T:
        result: T = await self._execute(_transact, self._conn, begin, work)  # type: ignore[no-untyped-call]
        return result


def _transact(connection: sqlite3.Connection, begin: str | None, work: Callable[[sqlite3.Connection], T]) -> T:
    try:
        if begin:
            connection.execute(begin)
        result = work(connection)
        connection.commit()
    except sqlite3.Error as error:
        raise explained(error) from error
    finally:
        if connection.in_transaction:
            connection.rollback()
    return result


class Database:
    """Each `write` runs whole on the writer's thread, and takes effect whole or not at all. None interleave."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_open = False
        self._opened = AsyncExitStack()
        self._batches = Batches(self._commit)
        self._files: dict[Path, os.stat_result] = {}

    async def open(self) -> None:
        if self._is_open:
            return
        schema.require_recent_sqlite()
        try:
            self._opened.callback(_take_lock(self.path).close)
            self._writer = await self._connect(_open_for_writing)
            self._reader = await self._connect(open_read_only)
            self._files = _files_of(self.path)
        except (sqlite3.Error, OSError, StoreError) as error:
            await self.close()
            raise as_store_error(error) from error
        self._is_open = True

    async def _connect(self, connect: Callable[[Path], sqlite3.Connection]) -> _Connection:
        # Opened first: if aiosqlite's own attempt fails, its thread can outlive the event loop and die noisily.
        raw = await asyncio.to_thread(connect, self.path)
        connection = _Connection(lambda: raw, iter_chunk_size=64)
        await self._opened.enter_async_context(connection)
        return connection

    async def _commit(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def if_still_there(db: sqlite3.Connection) -> T:
            _require_same(self._files)
            return work(db)

        return await self._writer.transact("BEGIN IMMEDIATE", if_still_there)

    async def close(self) -> None:
        self._is_open = False
        await self._batches.finish()
        await self._opened.aclose()

    async def write(
        self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._batches.run(lambda db: work(db, *args, **kwargs))

    async def read(self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._reader.transact("BEGIN", lambda db: work(db, *args, **kwargs))

    async def empty_log(self) -> bool:
        return await self._writer.transact(None, traces.empty_log)

    async def remove_traces(self) -> bool:
        return await self._writer.transact(None, traces.remove)


def as_store_error(error: Exception) -> Exception:
    if isinstance(error, OSError):
        return StoreError((error.strerror or str(error)).lower())
    return explained(error) if isinstance(error, sqlite3.Error) else error


def _files_of(path: Path) -> dict[Path, os.stat_result]:
    real = path.resolve()
    return {each: each.stat() for each in (real, real.with_name(f"{real.name}-wal")) if each.exists()}


def _require_same(files: dict[Path, os.stat_result]) -> None:
    """SQLite goes on writing to a file that has been deleted, and all of that is lost when the bot stops."""
    for path, opened in files.items():
        try:
            found = path.stat()
        except OSError:
            found = None
        is_log = path.name.endswith("-wal")
        if found is None or not os.path.samestat(found, opened) or not (found.st_size or is_log):
            which = "its -wal file" if is_log else "its file"
            raise StoreError(f"{which} was deleted, moved or replaced while the bot ran")


def _take_lock(path: Path) -> sqlite3.Connection:
    """An exclusive transaction on an empty side file: portable, and the system frees it if the process dies."""
    real = path.resolve()
    lock = sqlite3.connect(real.with_name(f"{real.name}.lock"), timeout=0, isolation_level=None)
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise StoreError("another Haymaker is already running on it") from None
        raise
    return lock


def _open_for_writing(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.touch(mode=0o600)  # it holds the seeds of open encounters
    elif not path.stat().st_size:
        log.warning("The database %s is empty, and starts anew. If it held fights, restore a backup.", path)
    with ExitStack() as on_failure:
        connection = _connect_to(path, "rw")
        on_failure.callback(connection.close)
        version = schema.version_of(connection)
        connection.executescript(f"PRAGMA journal_mode = WAL; {DURABLE}; PRAGMA secure_delete = ON")
        schema.migrate(connection, version)
        on_failure.pop_all()
    return connection


def open_read_only(path: Path) -> sqlite3.Connection:
    return _connect_to(path, "ro")


def _connect_to(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode={mode}"
    connection = sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    connection.text_factory = lambda text: text.decode(errors="replace")  # a bad byte in a name spoils one letter
    return connection
