"""The benchmark's forecasts: what a second core gives, and what a forecast costs another table."""

import asyncio
import json
import statistics
import subprocess
import sys

from bot.forecast.cores import usable_cores
from tests.support.process import CHANNEL, GM, ROOT

ROUNDS = 3
LINE_UPS = (("shadowrun", "3 martial artist", "5 guard"), ("twilight", "3 veteran", "5 novice"))
FORECASTING = CHANNEL + 3


def fights_a_second(line_up, tactics, fights, jobs):
    options = ("--tactics", tactics, "--fights", str(fights), "--jobs", str(jobs), "--json")
    command = [sys.executable, "-c", "from bot.cli import main; main()", "forecast", *line_up, *options]
    return fights / json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)["seconds"]


def two_cores(report, rounds=ROUNDS, fights=5000):
    if usable_cores() < 2:
        print("With one core, what a second gives cannot be measured.")
        return
    for line_up in LINE_UPS:
        for tactics in ("plain,plain", "smart,plain"):
            rates = [[fights_a_second(line_up, tactics, fights, jobs) for jobs in (1, 2)] for _ in range(rounds)]
            one, two = map(statistics.median, zip(*rates, strict=True))
            name = f"Two cores against one, {line_up[0]}, {tactics.partition(',')[0]}"
            ratio = statistics.median(two / one for one, two in rates)
            report(name, ratio, 1.7, at_least=True, detail=f"{two:.0f} fights a second against {one:.0f}")


async def during_a_forecast(fake, attack_times, report, rounds=ROUNDS):
    """Each forecast runs to its time limit, and the usual time is taken between them."""
    await fake.slash(FORECASTING, GM, "encounter open", rules="shadowrun")
    await fake.slash(FORECASTING, GM, "join", sheet="martial artist")
    usual, during = [], []
    for _ in range(rounds):
        usual += await attack_times(fake, count=100)
        forecast = asyncio.create_task(fake.slash(FORECASTING, GM, "forecast", against="guard", fights=5000))
        while not forecast.done():
            during += await attack_times(fake, count=2)
        assert (await forecast).files
    ms, times = statistics.median(usual) * 1000, sorted(each * 1000 for each in during)
    detail = f"{ms:.2f} ms usually; 99th pct {times[len(times) * 99 // 100] / ms:.1f} ×, of {len(times)}"
    report("Another table's attack during a forecast", statistics.median(times) / ms, 2, detail=detail)
