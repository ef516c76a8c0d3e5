"""Why a request to Discord failed, in the kinds that call for different reactions."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from enum import Enum
from typing import TypeVar

import discord

from bot.connection.requests import REQUEST_FAILURES, in_brief
from bot.limits.slots import given_up_if_slow
from cogs.views.mentions import with_tappable_commands
from cogs.views.post import Post

T = TypeVar("T")
log = logging.getLogger(__name__)


class Cause(Enum):
    EXPIRED = (10062, 10015, 50027)
    ALREADY_ANSWERED = (40060,)
    NO_MESSAGE = (10008, 50005)  # deleted, or posted by a bot that had this database before
    NO_CHANNEL = (10003, 10004)
    NO_ACCESS = (50001,)
    FORBIDDEN = (50013, 160005)
    ARCHIVED = (50083,)
    PINS_FULL = (30003,)
    TOO_OLD = (30046,)
    INVALID = (50035, 50006, 40005)
    AUTOMOD = (200000, 200001)
    PASSING = ()  # a 5xx, a 429 that discord.py did not wait out, or a broken connection


def cause_of(error: Exception) -> Cause:
    if not isinstance(error, discord.HTTPException):
        return Cause.PASSING
    by_status = {403: Cause.FORBIDDEN, 400: Cause.INVALID, 413: Cause.INVALID}.get(error.status, Cause.PASSING)
    return next((cause for cause in Cause if error.code in cause.value), by_status)


class Undelivered(Exception):
    def __init__(self, cause: Cause, retry_after: float = 0) -> None:
        super().__init__(cause.name)
        self.cause = cause
        self.retry_after = retry_after


async def requested(request: Awaitable[T]) -> T:
    try:
        with given_up_if_slow():
            return await request
    except REQUEST_FAILURES as error:
        cause = cause_of(error)
        log.warning("A request to Discord failed: %s (%s)", cause.name.lower().replace("_", " "), in_brief(error))
        raise Undelivered(cause, error.retry_after if isinstance(error, discord.RateLimited) else 0) from None


async def delivered(send: Callable[[Post], Awaitable[T]], post: Post, commands: Mapping[str, int] | None = None) -> T:
    """Send a message or, if Discord finds fault with it, a short one in its place. `commands` become tappable."""
    try:
        return await requested(send(with_tappable_commands(post, commands) if commands else post))
    except Undelivered as failure:
        if failure.cause is not Cause.INVALID:
            raise
    return await requested(send(post.shortened()))
