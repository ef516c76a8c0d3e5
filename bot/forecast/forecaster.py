"""The queue of forecasts, and the life of the process that plays them.

It is a plain child process, since a pool's would load the bot's main module again, and could not be ended if it hung.
"""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
from asyncio.subprocess import Process
from contextlib import suppress

from bot.forecast import worker
from bot.limits.background import BackgroundWork
from rules.errors import Refusal
from rules.forecast.answer import Forecast
from rules.forecast.question import ForecastQuestion

MOST_SECONDS = 20
GRACE_SECONDS = 40  # beyond those, for a worker to start on a slow machine. Then it counts as hung
IDLE_SECONDS = 60  # a GM often asks again, and smart play is faster for what it remembers
MOST_IN_QUEUE = 6
log = logging.getLogger(__name__)


class Forecaster:
    def __init__(self, work: BackgroundWork) -> None:
        self.process: Process | None = None
        self._work = work
        self._askers: set[int] = set()
        self._turn = asyncio.Lock()
        self._is_closed = False

    async def answer(self, user: int, question: ForecastQuestion) -> Forecast:
        if user in self._askers:
            raise Refusal("Your last forecast is still being played. Ask again once it has come.")
        if len(self._askers) >= MOST_IN_QUEUE:
            raise Refusal(f"The queue of forecasts is full, with {MOST_IN_QUEUE} in it. Try again in a minute.")
        self._askers.add(user)
        try:
            async with self._turn:
                forecast = await self._in_the_worker(question)
        finally:
            self._askers.remove(user)
            self._work.later(self, IDLE_SECONDS, self._end_if_idle)
        if not forecast.outlooks:
            raise Refusal(f"I could not play that fight even once in {MOST_SECONDS} s. Try it with fewer fighters.")
        return forecast

    async def _in_the_worker(self, question: ForecastQuestion) -> Forecast:
        forecast = None
        try:
            if not self._is_closed:
                async with asyncio.timeout(MOST_SECONDS + GRACE_SECONDS):
                    forecast = await self._ask(question)
        except (OSError, EOFError) as error:  # a timeout too
            if not self._is_closed:
                log.warning("The process that plays forecasts gave no answer: %s", type(error).__name__)
        finally:
            if forecast is None:
                await self._end()
        if forecast is None:
            why = "Haymaker is shutting down" if self._is_closed else "The process that plays forecasts has failed"
            raise Refusal(f"{why}, so there is no forecast. Nothing was changed. Try again in a moment.")
        return forecast

    async def _ask(self, question: ForecastQuestion) -> Forecast:
        if self.process is None or self.process.returncode is not None:
            self.process = await _start()
        questions, answers = self.process.stdin, self.process.stdout
        if questions is None or answers is None or self._is_closed:
            raise BrokenPipeError
        questions.write(pickle.dumps((question, MOST_SECONDS)))
        length = int.from_bytes(await answers.readexactly(worker.HEADER))
        forecast: Forecast = pickle.loads(await answers.readexactly(length))  # noqa: S301 (from our own child)
        return forecast

    async def _end_if_idle(self) -> None:
        if not self._askers:
            await self._end()

    async def _end(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def close(self) -> None:
        """Those who wait are told, so a shutdown does not wait for their forecasts."""
        self._is_closed = True
        if self.process and self._askers:
            with suppress(ProcessLookupError):
                self.process.kill()
        else:
            await self._end()


async def _start() -> Process:
    """It finds its modules where the bot does. It is in a group of its own, so that Ctrl-C is the bot's to handle."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", worker.__name__),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        process_group=0,
        creationflags=flags,
    )
