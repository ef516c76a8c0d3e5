"""Group commit: writes that arrive while the disk is busy share the next commit, and each can still fail alone."""

import asyncio
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar, cast

from bot.store.errors import StoreError, explained

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], object]
Attempt = tuple[object, Exception | None]

LARGEST_BATCH = 100
CROWD, CROWDED_SECONDS = 20, 1.0  # so many writes in the queue, and for how long that counts
LONGEST_PAUSE_SECONDS = 0.05  # of the event loop, while the writer plays a crowd


class Transact(Protocol):
    def __call__(self, work: Callable[[sqlite3.Connection], T], /) -> Awaitable[T]: ...


class Batches:
    def __init__(self, transact: Transact) -> None:
        self._transact = transact
        self._waiting: deque[tuple[Job, asyncio.Future[object]]] = deque()
        self._worker: asyncio.Task[None] | None = None
        self._writing = asyncio.Lock()
        self.crowded_until = 0.0

    async def run(self, job: Callable[[sqlite3.Connection], T]) -> T:
        """Jobs run in the order of their arrival, and their callers resume in that order, after the commit."""
        if not self._waiting and not self._writing.locked():  # alone, it needs no worker and no savepoint
            async with self._writing:
                return await self._transact(job)
        future: asyncio.Future[object] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, future))
        if len(self._waiting) >= CROWD:
            self.crowded_until = time.monotonic() + CROWDED_SECONDS
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return cast(T, await future)

    async def finish(self) -> None:
        if self._worker:
            await asyncio.wait([self._worker])

    async def _work(self) -> None:
        async with self._writing:
            while self._waiting:
                await self._commit([self._waiting.popleft() for _ in range(min(LARGEST_BATCH, len(self._waiting)))])

    async def _commit(self, batch: list[tuple[Job, asyncio.Future[object]]]) -> None:
        done = threading.Event()

        def attempt_all(db: sqlite3.Connection) -> list[Attempt]:
            try:
                return [_attempt(db, job) for job, _ in batch]
            finally:
                done.set()

        if len(batch) >= CROWD:  # else each SQLite call hands the interpreter to the busy loop, which costs a tenth
            asyncio.get_running_loop().call_soon(done.wait, LONGEST_PAUSE_SECONDS)
        try:
            results = await self._transact(attempt_all)
        except Exception as error:
            results = [(None, error)] * len(batch)
        for (_, future), (value, failure) in zip(batch, results, strict=True):
            if future.cancelled():
                continue
            if failure:
                future.set_exception(failure)
            else:
                future.set_result(value)


def _attempt(db: sqlite3.Connection, job: Job) -> Attempt:
    db.execute("SAVEPOINT job")
    try:
        result: Attempt = job(db), None
    except Exception as error:
        if isinstance(error, sqlite3.Error) and isinstance(explained(error), StoreError):
            raise  # the file is at fault, and SQLite may already have given up the whole transaction
        db.execute("ROLLBACK TO job")
        result = None, error
    db.execute("RELEASE job")
    return result
