"""`haymaker run`: the bot as a long-lived process."""

import asyncio
import ctypes
import gc
import logging
import platform
import signal
import ssl
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

import aiohttp
import discord

from bot.client import Haymaker, create_bot
from bot.config import HOW_TO_GET_ONE, Config, Failure, Unreachable
from bot.connection.requests import REQUEST_FAILURES
from bot.internals import forget_failed_login

# Buttons and suggestions leave cycles. Young collections are made rarer, and full ones frequent, to keep memory flat.
COLLECTION_THRESHOLDS = (5_000, 1, 1)
# The store's threads need the interpreter back after each SQLite call, and by default wait 5 ms for it each time.
SWITCH_INTERVAL = 0.0005
# glibc's M_TRIM_THRESHOLD, M_MMAP_THRESHOLD and M_ARENA_MAX. Left to itself, it keeps each picture's 5 MB for good.
MALLOC_OPTIONS = {-1: 2**20, -3: 2**19, -8: 1}
# Between tries at the first connection. Once it is made, discord.py reconnects by itself.
RETRY_SECONDS = (1, 2, 4, 8, 15, 30, 60, 60, 60, 60)
_BAD_TOKEN, _SHARDING_REQUIRED = 4004, 4011
_NO_ROOT_CERTIFICATE = 20  # OpenSSL's "unable to get local issuer certificate"
_REJECTED = f"Discord rejected DISCORD_TOKEN. {HOW_TO_GET_ONE}."
log = logging.getLogger(__name__)


class _WithoutToken(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(self._token, "[token]")


def _is_not_a_reconnect(record: logging.LogRecord) -> bool:
    """discord.py logs an outage as an ERROR with a traceback, though it needs nothing of the host."""
    if record.exc_info and str(record.msg).startswith("Attempting a reconnect"):
        log.warning("No connection to Discord's gateway: %s", _one_line(record.exc_info[1]))
        return False
    return True


def _one_line(error: BaseException | None) -> str:
    return " ".join(str(error).split())[:200] or type(error).__name__


def run(config: Config) -> None:
    token = config.required_token()
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutToken(token))
    # Never DEBUG: at that level the libraries log what they send and store.
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.getLogger("discord.client").setLevel(logging.WARNING)
    logging.getLogger("discord.client").addFilter(_is_not_a_reconnect)
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    if platform.libc_ver()[0] == "glibc":
        for option in MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(*option)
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
    await _with_retries(lambda: _log_in(bot, token))
    gc.freeze()  # what is loaded by now is never garbage, so collections need not walk it
    print(f"Logged in as {bot.user}. Invite it to a server with:\n{bot.invite_link}", flush=True)  # noqa: T201
    clock = asyncio.create_task(bot.encounters.follow_the_clock())
    try:
        await _with_retries(lambda: _listen(bot))
    finally:
        clock.cancel()


async def _with_retries(step: Callable[[], Awaitable[None]]) -> None:
    for seconds in (*RETRY_SECONDS, None):
        try:
            await step()
            return
        except REQUEST_FAILURES as error:
            if _lacks_root_certificates(error):
                raise Unreachable(
                    "Cannot reach Discord: this Python has no root certificate that vouches for it. "
                    "On macOS, run Install Certificates.command in Python's folder under Applications."
                ) from None
            if seconds is None:
                raise Unreachable(f"Cannot reach Discord: {_one_line(error)}") from None
            log.warning("Cannot reach Discord: %s. Trying again in %g s", _one_line(error), seconds)
            await asyncio.sleep(seconds)


def _lacks_root_certificates(error: Exception) -> bool:
    cause = error.certificate_error if isinstance(error, aiohttp.ClientConnectorCertificateError) else None
    return isinstance(cause, ssl.SSLCertVerificationError) and cause.verify_code == _NO_ROOT_CERTIFICATE


async def _log_in(bot: Haymaker, token: str) -> None:
    try:
        await bot.login(token)
    except discord.LoginFailure:
        raise Failure(_REJECTED) from None
    except REQUEST_FAILURES:
        await forget_failed_login(bot)
        raise


async def _listen(bot: Haymaker) -> None:
    try:
        await bot.connect()
    except AttributeError:
        # When the first handshake fails, discord.py tries to resume a session that it never had.
        if bot.ws is not None:
            raise
        raise ConnectionError("the handshake failed") from None
    except discord.ConnectionClosed as closed:
        # discord.py reconnects by itself after any close that is worth it.
        reasons = {
            _BAD_TOKEN: _REJECTED,
            _SHARDING_REQUIRED: "A bot in 2,500 servers needs shards, which Haymaker lacks. Leave some servers.",
        }
        other = f"Discord refused the connection for good, with code {closed.code}. Upgrade Haymaker."
        raise Failure(reasons.get(closed.code, other)) from None
