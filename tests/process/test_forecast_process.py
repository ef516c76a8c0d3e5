import asyncio
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.process import ANN, CHANNEL, GM, ROOT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def status(pid):
    """Its state and its parent, unless it is gone."""
    with suppress(OSError):
        state, parent, *_ = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
        return state, int(parent)
    return "Z", 0


async def children_of(process, count):
    async with asyncio.timeout(30):
        while (
            len(found := [each.name for each in Path("/proc").glob("[0-9]*") if status(each.name)[1] == process.pid])
            < count
        ):
            await asyncio.sleep(0.05)
    return found


async def have_ended(pids):
    async with asyncio.timeout(15):  # less than a forecast's limit
        while any(status(pid)[0] != "Z" for pid in pids):
            await asyncio.sleep(0.05)


@on_linux
async def test_the_bot_answers_during_a_forecast_and_its_worker_ends_when_it_is_killed(host):
    await host.start()
    await host.brawl()
    assert not await children_of(host.process, 0)
    await host.fake.slash(CHANNEL, GM, "forecast", fights=1)
    asked = asyncio.create_task(host.fake.slash(CHANNEL, GM, "forecast", against="ganger", fights=5000))
    assert (await host.fake.slash(CHANNEL, ANN, "strike", target="Bob")).messages and not asked.done()
    workers = await children_of(host.process, 1)
    asked.cancel()
    await host.kill()
    await have_ended(workers)


@on_linux
async def test_the_command_lines_processes_end_when_it_is_killed():
    arguments = ("forecast", "twilight", "novice", "novice", "--fights", "100000", "--jobs", "2")
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", "from bot.cli import main; main()", *arguments, cwd=ROOT, stderr=subprocess.DEVNULL
    )
    try:
        workers = await children_of(process, 3)  # one is multiprocessing's own
    finally:
        process.kill()
        await process.wait()
    await have_ended(workers)


def test_no_process_of_a_forecast_loads_discord_py():
    code = "import sys, bot.cli, bot.forecast.worker, bot.forecast.command_line; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "rules.forecast.answer" in loaded.split() and not {"discord", "aiohttp", "PIL"} & set(loaded.split())
