"""A limit on how many jobs run at once, which a slow job cannot use up."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

SLOW_SECONDS = 0.5
_give_up: ContextVar[Callable[[], None] | None] = ContextVar("give_up", default=None)


class Slots:
    def __init__(self, count: int) -> None:
        self._free = asyncio.Semaphore(count)

    @asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        held: bool = await self._free.acquire()

        def give_up() -> None:
            nonlocal held
            if held:
                held = False
                self._free.release()

        before = _give_up.set(give_up)
        try:
            yield
        finally:
            _give_up.reset(before)
            give_up()


@contextmanager
def given_up_if_slow() -> Iterator[None]:
    """Around what may wait long, as discord.py does through a rate limit. The task goes on without its slot."""
    give_up, before = _give_up.get(), _give_up.set(None)  # an inner wait needs no timer of its own
    timer = asyncio.get_running_loop().call_later(SLOW_SECONDS, give_up) if give_up else None
    try:
        yield
    finally:
        _give_up.reset(before)
        if timer:
            timer.cancel()
