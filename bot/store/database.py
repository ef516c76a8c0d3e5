"""The connections of a running bot."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from bot.internals import Connection
from bot.store import files, schema, traces
from bot.store.batches import Batches
from bot.store.errors import explained, in_words

P = ParamSpec("P")
T = TypeVar("T")
Read = Callable[[sqlite3.Connection], T]

log = logging.getLogger(__name__)


def _transact(connection: sqlite3.Connection, begin: str, work: Callable[[sqlite3.Connection], T]) -> T:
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

    @property
    def is_crowded(self) -> bool:
        """Whether commands have just been arriving faster than this machine plays them."""
        return time.monotonic() < self._batches.crowded_until

    async def open(self) -> None:
        if self._is_open:
            return
        schema.require_recent_sqlite()
        async with AsyncExitStack() as opened:
            with in_words():
                files.require_a_place_for_a_database(self.path)
                opened.callback(files.take_lock(self.path).close)
                afterwards = opened.enter_context(ExitStack())
                self._writer = await self._connect(_open_for_writing, opened)
                self._reader = await self._connect(_open_for_reading, opened)
                self._slow_reader = await self._connect(_open_for_reading, opened)
                self._watch = files.Watch(self.path)
            afterwards.callback(self._watch.close)
            opened.push_async_callback(self._spare_a_copy, afterwards)
            self._opened, self._is_open = opened.pop_all(), True

    async def _connect(self, connect: Callable[[Path], sqlite3.Connection], opened: AsyncExitStack) -> Connection:
        # Opened first: if aiosqlite's own attempt fails, its thread can outlive the event loop and die noisily.
        raw = await asyncio.to_thread(connect, self.path)
        connection = Connection(lambda: raw, iter_chunk_size=64)
        await opened.enter_async_context(connection)
        return connection

    async def _spare_a_copy(self, afterwards: ExitStack) -> None:
        """The last connection to close moves the log into the file, unless it is one that only reads."""
        if self._watch.is_overwritten():
            await self._writer.close()
            afterwards.callback(files.move_log_aside, self.path)

    async def close(self) -> None:
        self._is_open = False
        await self._batches.finish()
        await self._opened.aclose()

    async def _on_the_writer(self, begin: str, work: Callable[[sqlite3.Connection], T]) -> T:
        def if_in_place(db: sqlite3.Connection) -> T:
            self._watch.require_in_place()
            return _transact(db, begin, work)

        return await self._writer.perform(if_in_place)

    def _commit(self, work: Callable[[sqlite3.Connection], T]) -> Awaitable[T]:
        return self._on_the_writer("BEGIN IMMEDIATE", work)

    async def write(
        self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._batches.run(lambda db: work(db, *args, **kwargs))

    async def read(self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._on_a_reader(self._reader, lambda db: work(db, *args, **kwargs))

    async def read_at_length(self, work: Read[T]) -> T:
        """For reading history and putting it in words, which can take seconds. No fight waits on this thread."""
        return await self._on_a_reader(self._slow_reader, work)

    async def _on_a_reader(self, reader: Connection, work: Read[T]) -> T:
        def unless_overwritten(db: sqlite3.Connection) -> T:
            self._watch.require_not_overwritten()  # one that was deleted can be read, so its history can be saved
            return _transact(db, "BEGIN", work)

        return await reader.perform(unless_overwritten)

    async def remove_traces(self) -> bool:
        return await self._on_the_writer("", traces.remove)


def _open_for_writing(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.touch(mode=0o600)  # it holds the seeds of open encounters
    elif not path.stat().st_size:
        log.warning("The database %s is empty, and starts anew. If it held fights, restore a backup.", path)
    elif files.has_left_over_log(path):
        files.move_log_aside(path)
    with ExitStack() as on_failure:
        connection = files.connect(path, "mode=rw")
        on_failure.callback(connection.close)
        version = schema.version_of(connection)
        connection.executescript(f"PRAGMA journal_mode = WAL; {files.DURABLE}; PRAGMA secure_delete = ON")
        schema.migrate(connection, version)
        connection.execute("PRAGMA wal_checkpoint")  # so that the file is newer than any copy from before this start
        on_failure.pop_all()
    return connection


def _open_for_reading(path: Path) -> sqlite3.Connection:
    connection = files.connect(path, "mode=ro")
    connection.execute("PRAGMA user_version").fetchall()  # until its first read, it does not count as a connection
    return connection
