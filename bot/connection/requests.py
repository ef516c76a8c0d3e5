"""What a request to Discord can fail with."""

from http import HTTPStatus

import aiohttp
import discord

# discord.py wraps what Discord answers, but lets a broken connection through as it is.
REQUEST_FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
# discord.py sleeps through a shorter rate limit, and raises `RateLimited` for a longer one. It allows no less.
LONGEST_SLEEP_SECONDS = 30.0
_TOO_MANY_OLD_EDITS = 30046


def old_edits_fail_at_once() -> aiohttp.TraceConfig:
    """Discord rations edits of messages over an hour old. discord.py would wait, where a new message needs no wait."""

    async def on_response(_: aiohttp.ClientSession, __: object, request: aiohttp.TraceRequestEndParams) -> None:
        response = request.response
        if response.status == HTTPStatus.TOO_MANY_REQUESTS and response.content_type == "application/json":
            error = discord.HTTPException(response, await response.json())
            if error.code == _TOO_MANY_OLD_EDITS:
                raise error

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(on_response)
    return trace


def in_brief(error: BaseException) -> str:
    """For the log. Never the error's text, which can hold an interaction's token."""
    return f"{error.status}, code {error.code}" if isinstance(error, discord.HTTPException) else type(error).__name__
