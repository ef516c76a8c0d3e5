"""The real bot in a process of its own, and a few ways to play against it."""

import asyncio
import json
import os
import sqlite3
import sys
from contextlib import asynccontextmanager, closing
from pathlib import Path

from tests.support.fake_discord import FakeDiscord

ROOT = Path(__file__).parents[2]
TOKEN = "not.a-real.token"
GM, ANN, BOB, CHANNEL = 10**17 + 11, 10**17 + 12, 10**17 + 13, 10**17 + 1000
PRIVATE = 64


def data_of(reply):
    return reply.callback.get("data") or {}


def is_private(reply):
    return bool(data_of(reply).get("flags", 0) & PRIVATE)


def buttons(message):
    return {
        each.get("label", "").partition(":")[0]: each["custom_id"]
        for row in message.get("components") or []
        for each in row["components"]
    }


class Host:
    def __init__(self, fake, folder):
        self.fake, self.folder = fake, folder
        self.database = folder / "haymaker.db"
        self.process = None
        self._logs = 0

    async def spawn(self, *flags, python=sys.executable, path=ROOT):
        self._logs += 1
        self._log = self.folder / f"{self._logs}.log"
        environment = os.environ | {
            "DISCORD_TOKEN": TOKEN,
            "HAYMAKER_DATABASE": str(self.database),
            "PYTHONPATH": str(path),
        }
        with self._log.open("wb") as log:
            arguments = ("-m", "tests.support.launch", self.fake.base_url, *flags)
            return await asyncio.create_subprocess_exec(
                python, *arguments, cwd=self.folder, env=environment, stdout=log, stderr=log
            )

    async def start(self, *flags, **where):
        self.process = await self.spawn(*flags, **where)
        await self.fake.ready()

    async def fails_to_start(self, *flags):
        process = await self.spawn(*flags)
        try:
            return await asyncio.wait_for(process.wait(), 30), self.log
        finally:
            if process.returncode is None:
                process.kill()

    async def kill(self):
        if self.process and self.process.returncode is None:
            self.process.kill()
            await self.process.wait()

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def megabytes(self, figure="VmRSS"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{figure}:")[2].split()[0]) * 1024 / 1e6

    def query(self, sql, *values):
        with closing(sqlite3.connect(self.database)) as db, db:
            return db.execute(sql, values).fetchall()

    def commands(self, channel=CHANNEL):
        return [
            json.loads(line)[0]
            for (line,) in self.query("SELECT line FROM entries WHERE channel = ? ORDER BY n", channel)
        ]

    def showing(self, label, channel=CHANNEL):
        return [m for m in self.fake.messages.values() if m["channel_id"] == str(channel) and label in buttons(m)]

    def board(self, channel=CHANNEL):
        titles = (
            m["embeds"][0]["title"]
            for m in reversed(self.fake.messages.values())
            if m["channel_id"] == str(channel) and m["embeds"]
        )
        return next((title for title in titles if title.startswith("Encounter 1:")), "")

    async def tap(self, label, user, channel=CHANNEL, **more):
        await self.fake.until(lambda: self.showing(label, channel))
        message = self.showing(label, channel)[-1]
        return await self.fake.click(message, user, buttons(message)[label], **more)

    async def brawl(self, channel=CHANNEL):
        """Shadowrun, where every attack waits for its defense. Ann always goes first."""
        await self.fake.slash(channel, GM, "encounter open", rules="shadowrun")
        await self.fake.slash(channel, ANN, "join", {"sheet": "samurai", "name": "Ann"})
        await self.fake.slash(channel, BOB, "join", {"sheet": "troll", "name": "Bob"})
        await self.fake.slash(channel, GM, "encounter start")
        await self.fake.until(lambda: "Ann is up" in self.board(channel) and len(self.showing("Pass", channel)) == 1)
        await self.quiet()

    async def quiet(self, patience=0.05):
        """Until the bot has made no request for a moment."""
        for _ in range(200):
            seen = len(self.fake.requests)
            await asyncio.sleep(patience)
            if len(self.fake.requests) == seen:
                return


@asynccontextmanager
async def hosting(folder):
    async with FakeDiscord(timeout=60) as fake:
        host = Host(fake, folder)
        try:
            yield host
        finally:
            await host.kill()
