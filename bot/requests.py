"""What a request to Discord can fail with."""

import aiohttp
import discord

# discord.py wraps what Discord answers, but lets a broken connection through as it is.
REQUEST_FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
# discord.py sleeps through a shorter rate limit, and raises `RateLimited` for a longer one. It allows no less.
LONGEST_SLEEP_SECONDS = 30.0


def in_brief(error: BaseException) -> str:
    """For the log. Never the error's text, which can hold an interaction's token."""
    return f"{error.status}, code {error.code}" if isinstance(error, discord.HTTPException) else type(error).__name__
