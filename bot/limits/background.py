"""Background work. No task is ever parked: each exits when it has nothing to do."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")
_Timer = asyncio.TimerHandle | asyncio.Task[None]

log = logging.getLogger(__name__)


def _on_the_loop(seconds: float, ring: Callable[[], None]) -> _Timer:
    return asyncio.get_running_loop().call_later(seconds, ring)


class Lane:
    """Computes off the event loop, one job at a time, so that the loop has few rivals for the interpreter."""

    def __init__(self) -> None:
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._computing = asyncio.Lock()

    def turn_of(self, user: int) -> asyncio.Lock:
        """So that one who asks for much waits only behind themself."""
        return self._turns.setdefault(user, asyncio.Lock())

    async def run(self, user: int, compute: Callable[[], T]) -> T:
        async with self.turn_of(user), self._computing:
            return await asyncio.to_thread(compute)


class BackgroundWork:
    """Keeps track of commands and jobs in flight, so that a shutdown can wait for them."""

    def __init__(self) -> None:
        self.closing = False
        self._tasks: set[asyncio.Task[object]] = set()
        self._merged: dict[Hashable, Callable[[], Awaitable[object]] | None] = {}
        self._timers: dict[Hashable, _Timer] = {}
        self.start_timer: Callable[[float, Callable[[], None]], _Timer] = _on_the_loop  # the demo has its own clock
        self.heavy = Lane()  # for work that grows with what a user brings, such as an import
        self.quick = Lane()  # for a picture, odds or a menu, which a player waits for in mid-fight
        self.history = Lane()  # whose readers take turns, a slice at a time

    def count(self, task: asyncio.Task[T] | None) -> None:
        if task:
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def start(self, coroutine: Coroutine[object, object, None]) -> asyncio.Task[None]:
        self.count(task := asyncio.create_task(coroutine))
        return task

    def run_merged(self, key: Hashable, job: Callable[[], Awaitable[object]]) -> None:
        """Run a job, one at a time for each key. Any number of requests while it runs make one more run."""
        running = key in self._merged
        self._merged[key] = job
        if not running:
            self.start(self._run_until_done(key))

    async def _run_until_done(self, key: Hashable) -> None:
        try:
            while job := self._merged[key]:
                self._merged[key] = None
                try:
                    await job()
                except Exception:
                    log.exception("Background work failed: %s", key)
        finally:
            del self._merged[key]

    def later(self, key: Hashable, seconds: float | None, job: Callable[[], Awaitable[object]]) -> None:
        """`run_merged` after a delay, in place of any that waits under this key. None only cancels."""
        if timer := self._timers.pop(key, None):
            timer.cancel()
        if seconds is not None and not self.closing:
            self._timers[key] = self.start_timer(max(0, seconds), partial(self._time_is_up, key, job))

    def _time_is_up(self, key: Hashable, job: Callable[[], Awaitable[object]]) -> None:
        del self._timers[key]
        self.run_merged(key, job)

    async def finish(self, patience: float) -> None:
        self.closing = True
        while self._timers:
            self._timers.popitem()[1].cancel()
        loop = asyncio.get_running_loop()
        deadline = loop.time() + patience
        while (pending := self._tasks - {asyncio.current_task()}) and loop.time() < deadline:
            await asyncio.wait(pending, timeout=deadline - loop.time())
        for task in pending:
            task.cancel()
