"""`haymaker run`: the bot as a long-lived process."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import suppress

import discord

from bot.client import REQUEST_FAILURES, Haymaker, create_bot
from bot.config import HOW_TO_GET_ONE, Config, Failure

# Each interaction leaves cycles behind. Young collections are made rarer, and full ones frequent, to keep memory flat.
COLLECTION_THRESHOLDS = (5_000, 1, 1)
# The store's threads need the interpreter back after each SQLite call, and by default wait 5 ms for it each time.
SWITCH_INTERVAL = 0.0005
log = logging.getLogger(__name__)


class Unreachable(Exception):
    """Discord did not answer. Unlike a `Failure`, this is worth trying again."""


class _WithoutToken(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(self._token, "[token]")


def run(config: Config) -> None:
    token = config.required_token()
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutToken(token))
    # Never DEBUG: at that level the libraries log what they send and store.
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.getLogger("discord.client").setLevel(logging.WARNING)
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(create_bot(config.database), token))


async def _serve(bot: Haymaker, token: str) -> None:
    # Before logging in, so that a bad file costs none of Discord's daily logins.
    await bot.database.open()
    stop = asyncio.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows, where Ctrl-C raises KeyboardInterrupt instead
            asyncio.get_running_loop().add_signal_handler(each, stop.set)
    connected, stopped = asyncio.create_task(_connect(bot, token)), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait((connected, stopped), return_when=asyncio.FIRST_COMPLETED)
        if connected.done():
            connected.result()
        log.info("Stopping, once the commands in flight are done")
    finally:
        await bot.close()
        connected.cancel()
        stopped.cancel()


async def _connect(bot: Haymaker, token: str) -> None:
    try:
        await bot.login(token)
        gc.freeze()  # what is loaded by now is never garbage, so collections need not walk it
        print(f"Logged in as {bot.user}. Invite it to a server with:\n{bot.invite_link}", flush=True)  # noqa: T201
        await bot.connect()
    except discord.LoginFailure:
        raise Failure(f"Discord rejected DISCORD_TOKEN. {HOW_TO_GET_ONE}.") from None
    except (*REQUEST_FAILURES, discord.GatewayNotFound, discord.ConnectionClosed) as error:
        raise Unreachable(f"Cannot reach Discord: {' '.join(str(error).split())[:200]}") from None
