"""The two connections, and the lock that keeps a second process out."""

import asyncio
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
        self._batches = Batches(lambda work: self._writer.transact("BEGIN IMMEDIATE", work))

    async def open(self) -> None:
        if self._is_open:
            return
        try:
            self._opened.callback(_take_lock(self.path).close)
            self._writer = await self._connect(_open_for_writing)
            self._reader = await self._connect(open_read_only)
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
    with ExitStack() as on_failure:
        connection = _connect_to(path, "rw")
        on_failure.callback(connection.close)
        version = schema.version_of(connection)
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        schema.migrate(connection, version)
        on_failure.pop_all()
    return connection


def open_read_only(path: Path) -> sqlite3.Connection:
    return _connect_to(path, "ro")


def _connect_to(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode={mode}"
    return sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
