import asyncio
import os
import signal
import sys

import pytest

from bot.forecast import forecaster as module
from bot.forecast.forecaster import MOST_IN_QUEUE, Forecaster
from bot.limits.background import BackgroundWork
from rules.errors import Refusal
from rules.forecast.answer import answer
from rules.forecast.question import ForecastQuestion
from tests.support.bout import twilight

SHORT, ENDLESS = ForecastQuestion(twilight().state, 2), ForecastQuestion(twilight().state, 10**9)


@pytest.fixture
async def forecaster():
    yield (forecaster := Forecaster(work := BackgroundWork()))
    await forecaster.close()
    await work.finish(10)


async def asking(forecaster, user, question):
    task = asyncio.create_task(forecaster.answer(user, question))
    await asyncio.sleep(0)
    return task


async def test_the_queue_is_bounded_and_a_worker_that_dies_fails_only_its_own_forecast(forecaster):
    assert await forecaster.answer(0, SHORT) == answer(SHORT)
    first, *others = [await asking(forecaster, user, SHORT if user else ENDLESS) for user in range(MOST_IN_QUEUE)]
    with pytest.raises(Refusal, match="Your last forecast"):
        await forecaster.answer(1, SHORT)
    with pytest.raises(Refusal, match="queue of forecasts is full"):
        await forecaster.answer(99, SHORT)
    forecaster.process.kill()
    with pytest.raises(Refusal, match="has failed"):
        await first
    assert [await each for each in others] == [answer(SHORT)] * len(others)
    assert await forecaster.answer(0, SHORT) == answer(SHORT)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
async def test_the_worker_gives_way_and_one_that_hangs_is_ended(forecaster, monkeypatch):
    await forecaster.answer(0, SHORT)
    process = forecaster.process
    assert os.getpriority(os.PRIO_PROCESS, process.pid) > min(18, os.getpriority(os.PRIO_PROCESS, 0))
    process.send_signal(signal.SIGSTOP)
    monkeypatch.setattr(module, "GRACE_SECONDS", 0.1 - module.MOST_SECONDS)
    with pytest.raises(Refusal, match="has failed"):
        await forecaster.answer(0, SHORT)
    assert process.returncode is not None


async def test_a_worker_that_cannot_start_is_an_answer(forecaster, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    with pytest.raises(Refusal, match="has failed"):
        await forecaster.answer(0, SHORT)


@pytest.mark.parametrize("is_starting", [True, False])
async def test_a_shutdown_answers_all_who_wait(forecaster, is_starting):
    if not is_starting:
        await forecaster.answer(0, SHORT)
    waiting = [await asking(forecaster, user, ENDLESS) for user in range(2)]
    await forecaster.close()
    for each in waiting:
        with pytest.raises(Refusal, match="shutting down"):
            await each
    assert forecaster.process is None
