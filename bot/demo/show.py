"""Play a script in the terminal, then offer its table in the browser."""

import asyncio
import logging
import sys
import tempfile
from contextlib import suppress
from importlib import resources
from pathlib import Path

from bot.config import Failure
from bot.demo.clock import ClockedServer
from bot.demo.script import ScriptError, read_step, read_wait
from bot.demo.terminal import Terminal, in_words
from bot.forecast.forecaster import MOST_SECONDS
from rules.errors import Refusal
from rules.sheets.decoding import decode
from rules.sheets.layouts.markup import plain_characters

SAMPLES = ("quick.txt", "twilight.txt", "brawl.txt", "shadowrun.txt", "firefight.txt", "post.txt", "evening.txt")
_STARTING_SECONDS = 5  # for the process of a forecast


def sample(name: str) -> str:
    return (resources.files("bot.demo") / name).read_text(encoding="utf-8")


def show(script: str | None, *, browser: bool) -> None:
    text = "\n".join(map(sample, SAMPLES)) if script is None else _read(script)
    logging.basicConfig(level=logging.ERROR)
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        server = ClockedServer(Path(folder) / "demo.db", scripted_dice="|" in text)
        asyncio.run(_run(server, text, browser or (sys.stdin.isatty() and sys.stdout.isatty())))


def _read(script: str) -> str:
    try:
        text, _ = decode(sys.stdin.buffer.read() if script == "-" else Path(script).read_bytes())
        return plain_characters(text)
    except OSError as error:
        raise Failure(f"Cannot read {script}: {error.strerror}.") from None
    except Refusal as refusal:
        raise Failure(f"Cannot read {script}. {refusal}") from None


async def _run(server: ClockedServer, text: str, browser: bool) -> None:
    async with server.running():
        server.env.settle_timeout += MOST_SECONDS + _STARTING_SECONDS  # simcord waits for each answer
        terminal = Terminal(server)
        server.write_commands_plainly()
        for number, line in enumerate(map(str.strip, text.splitlines()), 1):
            try:
                await _play(server, terminal, line)
            except ScriptError as error:
                raise Failure(f"Line {number} of the script, {line[:80]!r}: {error}") from None
            except TimeoutError:
                raise Failure(f"Line {number} of the script, {line[:80]!r}: it takes too long to play") from None
        if browser:
            await _serve(server, terminal)


async def _play(server: ClockedServer, terminal: Terminal, line: str) -> None:
    if line.startswith("#"):
        terminal.comment(line.lstrip("# "))
    elif line == "restart":
        await server.restart()
        terminal.comment("The bot restarts.")
    elif wait := read_wait(line):
        terminal.comment(f"The clock moves on by {in_words(wait.seconds)}.")
        server.faces = wait.faces
        await server.env.advance_time(wait.seconds)
        for channel in server.channels.values():
            terminal.show_changes(None, channel)
    elif line:
        step = read_step(line)
        terminal.typed(step.user, step.action)
        terminal.show_changes(server.member(step.user), server.channel(step.channel), await server.play(step))


async def _serve(server: ClockedServer, terminal: Terminal) -> None:
    server.scripted_dice = False
    await server.restart()
    server.write_commands_plainly()
    viewers = [server.member(name) for name in dict.fromkeys(("gm", "ann", "bob", *server.members))]
    async with server.env.preview(server.channel(), viewers=viewers, layout="channel") as preview:
        terminal.comment(
            "Your turn. Open this in a browser, pick who you are under “Viewing as”, and type /kick target:veteran:"
        )
        terminal.console.print(preview.url, soft_wrap=True)
        terminal.console.print("Ctrl-C ends the demo, and nothing is kept.")
        clock = asyncio.create_task(server.keep_time(preview))
        try:
            await preview.wait_closed()
        finally:
            clock.cancel()
