"""What a request to Discord can fail with."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from http import HTTPStatus

import aiohttp
import discord

# discord.py wraps what Discord answers, but lets a broken connection through as it is.
REQUEST_FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
# discord.py sleeps through a shorter rate limit, and raises `RateLimited` for a longer one. It allows no less.
LONGEST_SLEEP_SECONDS = 30.0
_TOO_MANY_OLD_EDITS = 30046
_has_another_way = ContextVar("has_another_way", default=False)


@contextmanager
def without_waiting() -> Iterator[None]:
    """A request in here raises `RateLimited` for any 429. For a follow-up, discord.py would sleep however long."""
    before = _has_another_way.set(True)
    try:
        yield
    finally:
        _has_another_way.reset(before)


def needless_waits_fail_at_once() -> aiohttp.TraceConfig:
    """Also for an edit of a message over an hour old, which Discord rations: a new message needs no wait."""

    async def on_response(_: aiohttp.ClientSession, __: object, request: aiohttp.TraceRequestEndParams) -> None:
        response = request.response
        if response.status == HTTPStatus.TOO_MANY_REQUESTS and response.content_type == "application/json":
            error = discord.HTTPException(response, body := await response.json())
            if error.code == _TOO_MANY_OLD_EDITS:
                raise error
            if _has_another_way.get():
                raise discord.RateLimited(body.get("retry_after", 0))

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(on_response)
    return trace


def in_brief(error: BaseException) -> str:
    """For the log. Never the error's text, which can hold an interaction's token."""
    return f"{error.status}, code {error.code}" if isinstance(error, discord.HTTPException) else type(error).__name__
