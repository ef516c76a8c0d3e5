"""`make bench`: the bot as a real process, against a loopback Discord. docs/speed.md explains each figure."""

import asyncio
import itertools
import platform
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path

from rules.errors import Refusal
from rules.queries.odds import odds_of
from rules.queries.secrecy import PUBLIC
from rules.sheets.importer import MOST_BYTES, import_file, import_text
from tests.support.bout import command_of, shadowrun
from tests.support.fake_discord import DEFER
from tests.support.process import ANN, BOB, CHANNEL, GM, PRIVATE, buttons, hosting, is_private
from tests.tools.bench_brawl import brawls
from tests.tools.bench_forecast import during_a_forecast, two_cores
from tests.tools.bench_rules import against_the_release, cold_decisions

ROUNDS, SAMPLES, TABLES = 27, 20, 200
CROWD, EXPORTED, MANY = CHANNEL + 1, CHANNEL + 2, range(CHANNEL + 1000, CHANNEL + 1000 + TABLES)
# Nobody is ever hurt, so a table can play for ever, with Ann and Bob taking turns.
SHEET = {
    "str": 9,
    "agl": 9,
    "con": 9,
    "initiative": 3,
    "unarmed": 9,
    "ucd": 1,
    "armor": "Suit (1: head, torso, arms, legs)",
}
missed = []


def report(name, value, limit=None, *, at_least=False, unit=" ×", detail=""):
    met = limit is None or (value >= limit if at_least else value <= limit)
    missed.extend([name] * (not met))
    target = "" if limit is None else f"at {'least' if at_least else 'most'} {limit}{unit}"
    print(f"{name:<48}{value:>8.2f}{unit:<4} {target:<17}{'' if met else 'MISSED '}{detail}", flush=True)


async def seat(fake, channel, extras=0):
    await fake.slash(channel, GM, "encounter open", rules="twilight")
    await fake.slash(channel, ANN, "join")
    await fake.slash(channel, BOB, "join")
    if extras:
        await fake.slash(channel, GM, "npc add", sheet="novice", count=extras)
    await fake.slash(channel, GM, "encounter start")


async def started(stack, folder):
    folder.mkdir()
    host = await stack.enter_async_context(hosting(folder))
    await host.start("unlimited", "noop")
    for user, name in ((ANN, "Ann"), (BOB, "Bob")):
        await host.fake.slash(CHANNEL, user, "character create twilight", {"name": name, **SHEET})
    await host.fake.slash(CHANNEL, GM + 99, "roll", dice="d6")
    await seat(host.fake, CHANNEL)
    for _ in range(10):
        await host.fake.slash(CHANNEL, GM, "gm damage", target="Ann", amount=1, location="chest")
        await host.fake.slash(CHANNEL, GM, "gm heal", target="Ann")
    await host.fake.slash(CHANNEL, GM, "npc add", {"sheet": "novice", "name": "Rare"})
    for at in range(1, 10):
        await host.fake.slash(CHANNEL, GM, "gm place", target="Rare", at=at)
    await host.fake.slash(CHANNEL, GM, "npc remove", target="Rare")
    return host


async def one_turn(fake, channel, pause=0.0):
    """Ann kicks and Bob takes it; then Bob kicks Ann, who has no action left to block with."""
    replies = []
    for user, target in ((ANN, "Bob"), (BOB, "Ann")):
        await asyncio.sleep(pause)
        replies.append(attack := await fake.slash(channel, user, "kick", target=target))
        if take_it := buttons(attack.messages[0]).get("Take it"):
            await asyncio.sleep(pause)
            replies.append(await fake.click(attack.messages[0], BOB, take_it))
        elif attack.callback["type"] == DEFER:  # its card, if it has one, goes to the channel
            await fake.slash(channel, BOB, "defend", defense="none")
    assert not any(is_private(reply) and reply.callback["type"] != DEFER for reply in replies)
    return replies


PAUSE = 0.015  # so that a command meets an idle bot, as at a real table


async def attack_times(fake, channel=CHANNEL, count=SAMPLES):
    times = []
    while len(times) < count:
        times += [reply.seconds for reply in await one_turn(fake, channel, PAUSE) if reply.interaction["type"] == 2]
        if channel == CROWD:
            await fake.slash(channel, GM, "gm turn")
    return times


async def command_times(fake, name, **options):
    times = []
    for _ in range(SAMPLES):
        await asyncio.sleep(PAUSE)
        times.append((await fake.slash(CHANNEL, GM, name, options)).seconds)
    return times


async def commit_times(folder):
    times = []
    with closing(sqlite3.connect(folder / "bare.db", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE IF NOT EXISTS t (x)")
        for _ in range(SAMPLES):
            await asyncio.sleep(PAUSE)
            start = time.perf_counter()
            db.execute("INSERT INTO t VALUES (1)")
            times.append(time.perf_counter() - start)
    return times


async def interleaved(**jobs):
    """The median, over rounds that take each job in turn, of each round's median. In milliseconds."""
    medians = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            medians[name].append(statistics.median(await job()) * 1000)
    return {name: statistics.median(values) for name, values in medians.items()}


def pad_history(host, channel, count):
    """Copies of the channel's last attack, with its rows in every index."""
    with closing(sqlite3.connect(host.database)) as db, db:
        [(last, encounter)] = db.execute("SELECT max(n), encounter FROM entries WHERE channel = ?", (channel,))
        same = "channel, encounter, participant, time, user_name, dice_so_far, version, line, rolls, events"
        numbers = (
            f"WITH RECURSIVE new(n) AS (SELECT {last + 1} UNION ALL SELECT n + 1 FROM new WHERE n < {last + count})"
        )
        db.execute(
            f"{numbers} INSERT INTO entries (n, interaction, {same}) SELECT new.n, ? * 10000000 + new.n, {same}"
            " FROM entries e, new WHERE channel = ? AND e.n = ?",
            (channel - CHANNEL, channel, last),
        )
        db.execute(
            f"{numbers} INSERT INTO mentions SELECT encounter, fighter, new.n FROM mentions m, new"
            " WHERE encounter = ? AND m.n = ?",
            (encounter, last),
        )
    host.query("PRAGMA wal_checkpoint(TRUNCATE)")


async def latency(small, large):
    await seat(small.fake, CROWD, extras=48)
    await one_turn(large.fake, CHANNEL)
    await asyncio.to_thread(pad_history, large, CHANNEL, 1_000_000)
    ms = await interleaved(
        noop=lambda: command_times(small.fake, "noop"),
        commit=lambda: commit_times(small.folder),
        attack=lambda: attack_times(small.fake),
        attack_large=lambda: attack_times(large.fake),
        crowd=lambda: attack_times(small.fake, CROWD),
        fighter=lambda: command_times(small.fake, "history show", fighter="Rare"),
        fighter_large=lambda: command_times(large.fake, "history show", fighter="Rare"),
        user=lambda: command_times(small.fake, "history show", user=GM),
        user_large=lambda: command_times(large.fake, "history show", user=GM),
    )
    detail = f"{ms['attack']:.2f} ms against {ms['noop']:.2f} + {ms['commit']:.2f} ms"
    report("An attack, against nothing + a commit", ms["attack"] / (ms["noop"] + ms["commit"]), 1.7, detail=detail)
    cold_decisions(report, ms["attack"])
    report("An attack among 50 fighters", ms["crowd"] / ms["attack"], 10)
    report("An attack with 1,000,000 entries", ms["attack_large"] / ms["attack"], 1.2)
    for name in ("fighter", "user"):
        report(
            f"History by {name} with 1,000,000 entries",
            ms[f"{name}_large"] / ms[name],
            1.2,
            detail=f"{ms[name]:.2f} ms",
        )


async def during_an_export(host):
    usual = (await interleaved(attack=lambda: attack_times(host.fake)))["attack"]
    host.fake.timeout = 600  # the export gives way to every attack
    await seat(host.fake, EXPORTED)
    await one_turn(host.fake, EXPORTED)
    await asyncio.to_thread(pad_history, host, EXPORTED, 100_000)
    export, times = asyncio.create_task(host.fake.slash(EXPORTED, GM, "history export", format="json")), []
    while not export.done():
        times += await attack_times(host.fake, count=2)
    assert any(name.endswith(".zip") for name in (await export).files)
    times = sorted(each * 1000 / usual for each in times)
    detail = f"median {statistics.median(times):.1f} ×, worst {times[-1]:.1f} ×, of {len(times)}"
    report("An attack during an export of 100,000, 99th pct", times[len(times) * 99 // 100], 10, detail=detail)


async def under_load(fake, play, seconds):
    """Every table gives its next command as soon as its last is answered."""
    start, replies = time.perf_counter(), []

    async def table(channel):
        while time.perf_counter() - start < seconds:
            replies.extend(await play(channel))

    await asyncio.gather(*map(table, MANY))
    return len(replies) / (time.perf_counter() - start), replies


async def seconds_to_turn_cards(fake):
    """Until each table's last message is one."""
    start = time.perf_counter()
    async with asyncio.timeout(fake.timeout):
        while True:
            last = {int(each["channel_id"]): each for each in fake.messages.values() if not each["flags"] & PRIVATE}
            if all("Pass" in buttons(last[channel]) for channel in MANY):
                return time.perf_counter() - start
            await asyncio.sleep(0.1)


async def throughput(host):
    fake, ratios, rates, waits, asides, lags = host.fake, [], [], [], [], []

    async def nothing(channel):
        return [await fake.slash(channel, ANN, "noop")]

    for _ in range(9):
        idle, _ = await under_load(fake, nothing, 3)
        fake.requests.clear()
        rate, replies = await under_load(fake, lambda channel: one_turn(fake, channel), 3)
        asides.append(len(fake.requests) / len(replies) - 1)
        lags.append(await seconds_to_turn_cards(fake))
        ratios, rates = [*ratios, rate / idle], [*rates, rate]
        waits += [float("inf") if reply.error else reply.seconds for reply in replies]
        await host.quiet(patience=1.5)
        fake.forget()
    detail = f"{statistics.median(rates):.0f} commands a second, {statistics.median(asides):.2f} more requests each"
    report(
        f"{TABLES} channels at once, against nothing",
        statistics.median(ratios) * 100,
        33,
        at_least=True,
        unit="%",
        detail=detail,
    )
    report("The slowest of those answers", max(waits), 3, unit=" s", detail=f"median {statistics.median(waits):.2f} s")
    report("Every table has its turn card after", max(lags), unit=" s")


async def exports_at_once(host):
    """After `during_an_export`, whose history they export. Each passes the upload limit, and is zipped."""
    before = host.megabytes()
    exports = (host.fake.slash(EXPORTED, GM + n, "history export", format="json") for n in range(6))
    assert all(reply.files for reply in await asyncio.gather(*exports))
    report(
        "Peak memory with six such exports at once",
        host.megabytes("VmHWM"),
        100,
        unit=" MB",
        detail=f"from {before:.0f} MB",
    )


async def memory(host):
    played, sizes, rates = 0, [], []
    while played < 100_000:
        rate, replies = await under_load(host.fake, lambda channel: one_turn(host.fake, channel), 10)
        played, rates = played + len(replies), [*rates, rate]
        assert (await host.fake.slash(MANY[0], ANN, "status")).files
        host.fake.forget()
        sizes.append(host.megabytes())
    report(f"Memory with {TABLES} live tables", max(sizes), 90, unit=" MB")
    detail = f"at {statistics.median(rates):.0f} commands a second"
    report("Its growth over 100,000 commands", sizes[-1] - sizes[0], 5, unit=" MB", detail=detail)


def best_of(runs, job):
    def once():
        start = time.perf_counter()
        with suppress(Refusal):
            job()
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def pure_rules():
    big = {"unarmed": 20, "pool": 20, "body": 30}
    bout = shadowrun("scum /orders pool:10", van=big, scum=big, dice="6 1")
    attack = command_of("van", "/strike target:Scum pool:10")
    times = [best_of(1, lambda: odds_of(bout.state, attack, PUBLIC)) * 1000 for _ in range(ROUNDS)]
    report("Odds of 30 dice against 30, each defense", statistics.median(times), 100, unit=" ms")
    # Time inside a regular expression is invisible to the test that counts the importer's steps.
    starts = ("", "Ann\nSTR 8 AGL 7 CON 6 Init 5\nUnarmed: 1", "Name,STR,AGL,CON,Init\n", '{"name": "')
    units = (" ", ",", "(1", "[a", '"', "*", "a:", "1 ", "STR 1 ", "a\n", "~~a")
    growth = []
    for start, unit in itertools.product(starts, units):
        short, long = (best_of(3, lambda n=n, s=start, u=unit: import_text(s + u * (n // len(u)))) for n in (450, 1800))
        growth.append(long / max(short, 0.0005))
    report("The importer's worst growth, for 4 × the text", max(growth), 8)


def plain_import():
    """The largest file there can be: 100 sheets, each with notes."""
    note = "She grew up near the river, and served two years with the engineers before the war.\n"
    sheets = [f"Name: Soldier {n}\nSTR 8  AGL 7  CON 6  Initiative 5\nUnarmed 5\n" for n in range(100)]
    return "".join(f"{each}{note * (MOST_BYTES // 100 // len(note) - 1)}\n" for each in sheets).encode()


def awkward_imports():
    units = ("a1", "1 ", "a:", "(1", "STR 1 ", "~~a", "a,", "\u0f73", "\u0301\u0316", "\ufdfa")
    for unit in units:
        line = f"{unit * (1900 // len(unit.encode()))}\n".encode()
        yield f"lines of {unit!a}", line * (MOST_BYTES // len(line))
    for start, unit, width in (("", "a|", 25), ("", "knife,", 25), ("Gear: ", "a,", 900)):
        line = f"{start}{(unit * width)[:width]}\n".encode()
        yield (
            f"a sheet with lines of {start}{unit!a}",
            b"Van\nB5 Q6 S6 I4 W4\n" + line * min(9990, MOST_BYTES // len(line) - 1),
        )
    yield (
        "a long JSON list",
        b'{"name":"A","str":8,"agl":7,"con":6,"initiative":5,"skills":[' + b"1," * 120_000 + b"1]}",
    )
    yield "a name of accents", ('{"name": "a' + "\u0301\u0316" * 60_000 + '", "str": 8}').encode()


async def imports(host):
    plain, awkward = plain_import(), dict(awkward_imports())
    assert len(import_file(plain).readings) == 100
    usual = best_of(5, lambda: import_file(plain))
    worst, name = max((best_of(3, lambda data=data: import_file(data)), name) for name, data in awkward.items())
    detail = f"{name}: {worst * 1000:.0f} ms against {usual * 1000:.0f} ms"
    report("Importing 256 KB of awkward text, against plain", worst / usual, 5, detail=detail)

    async def picture():
        start = time.perf_counter()
        assert (await host.fake.slash(CHANNEL, ANN, "status")).files
        return time.perf_counter() - start

    idle, waits = statistics.median([await picture() for _ in range(SAMPLES)]), []
    host.fake.timeout = 600  # imports take turns
    slowest = awkward[name] if worst > usual else plain
    importing = asyncio.gather(*(host.fake.slash(CROWD, GM + n, "character import", file=slowest) for n in range(12)))
    while not importing.done():
        waits.append(await picture())
    await importing
    detail = f"median {statistics.median(waits):.2f} s of {len(waits)}, and {idle:.2f} s on an idle bot"
    report("The slowest picture during twelve imports", max(waits), 1, unit=" s", detail=detail)


async def main(parts):
    print(f"{platform.platform()}, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}")
    if "rules" in parts:
        pure_rules()
        against_the_release(report)
    # Not the system's temporary folder, which may be in memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(dir=Path.cwd(), prefix=".bench") as folder:
        if "brawl" in parts:
            await brawls(Path(folder), report)
        if "latency" in parts:
            async with AsyncExitStack() as stack:
                small, large = [await started(stack, Path(folder) / name) for name in ("small", "large")]
                await latency(small, large)
        if "export" in parts:
            async with AsyncExitStack() as stack:
                await during_an_export(host := await started(stack, Path(folder) / "export"))
                if sys.platform == "linux":
                    await exports_at_once(host)
        if "forecast" in parts:
            two_cores(report)
            async with AsyncExitStack() as stack:
                await during_a_forecast((await started(stack, Path(folder) / "forecast")).fake, attack_times, report)
        if "imports" in parts:
            async with AsyncExitStack() as stack:
                await imports(await started(stack, Path(folder) / "imports"))
        if {"load", "memory"} & set(parts):
            async with AsyncExitStack() as stack:
                host = await started(stack, Path(folder) / "many")
                for channel in MANY:
                    await seat(host.fake, channel)
                await host.quiet(patience=1.5)
                await throughput(host)
                if "memory" in parts and sys.platform == "linux":
                    await memory(host)
    return f"Missed: {', '.join(missed)}" if missed else None


if __name__ == "__main__":
    sys.exit(
        asyncio.run(
            main(sys.argv[1:] or ["rules", "brawl", "forecast", "imports", "latency", "export", "load", "memory"])
        )
    )
