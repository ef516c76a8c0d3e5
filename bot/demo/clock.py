"""The demo's clock. It stands still in a script but for `wait`, and in the browser keeps up with the real one."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from simcord.backend.errors import SetupError
from simcord.preview import Preview

from bot.client import Haymaker
from bot.demo.server import Server

_TICK_SECONDS = 1


class ClockedServer(Server):
    """Left to itself, simcord holds each command's answer back until every timer that is soon due has run."""

    def _new_bot(self) -> Haymaker:
        bot = super()._new_bot()
        bot.work.start_timer = self._start_timer
        return bot

    def _start_timer(self, seconds: float, ring: Callable[[], None]) -> asyncio.Task[None]:
        async def sleep() -> None:
            await self.env.external_wait(asyncio.sleep(seconds), reason="a timer")
            ring()

        return asyncio.create_task(sleep())

    async def keep_time(self, preview: Preview) -> None:
        """Runs until cancelled, and shows the browser whatever a deadline brings about."""
        caught_up = time.monotonic()
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            with suppress(SetupError):  # somebody's command is under way
                now, before = time.monotonic(), len(self.env.http_requests)
                await self.env.advance_time(now - caught_up)
                caught_up = now
                if len(self.env.http_requests) > before:
                    await preview.refresh()
