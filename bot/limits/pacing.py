"""Staying under Discord's limit of 50 requests a second, from which replies are exempt."""

import asyncio
import time
from collections import deque

REQUESTS_A_SECOND = 48


class Pacing:
    """Waiting here, rather than being told to by Discord, lets edits merge meanwhile and leaves the CPU to replies."""

    def __init__(self, a_second: int = REQUESTS_A_SECOND) -> None:
        self._granted: deque[float] = deque(maxlen=a_second)

    async def wait(self) -> None:
        now = time.perf_counter()
        turn = max(now, self._granted[0] + 1) if len(self._granted) == self._granted.maxlen else now
        self._granted.append(turn)
        if turn > now:
            await asyncio.sleep(turn - now)
