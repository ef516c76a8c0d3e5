"""Interactions' tokens, which post follow-ups and change what they posted, even where the bot has no access."""

import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

import discord

from bot.connection.requests import without_waiting
from cogs.messages.failures import Cause, Undelivered

T = TypeVar("T")

TOKEN_SECONDS = 14 * 60  # Discord gives 15 minutes
# A token only saves requests, until the channel is hidden. Then it is the one way to a message.
_KEPT, _KEPT_IF_HIDDEN = 6, 1000


class Token(NamedTuple):
    webhook: discord.Webhook
    since: float

    @property
    def seconds_left(self) -> float:
        return self.since + TOKEN_SECONDS - time.monotonic()


def _if_valid(token: Token | None) -> Token | None:
    return token if token and token.seconds_left > 0 else None


class Tokens:
    """Those of one channel."""

    def __init__(self) -> None:
        self.are_the_only_way = False
        self._latest: Token | None = None
        self._to_follow: Token | None = None
        self._senders: dict[int, Token] = {}  # by the message that each has posted
        self._rationed_until = 0.0

    def note_interaction(self, interaction: discord.Interaction) -> None:
        self._latest, self._to_follow = Token(interaction.followup, time.monotonic()), None

    def note_public_answer(self, interaction: discord.Interaction) -> Token:
        self._to_follow = Token(interaction.followup, time.monotonic())
        return self._to_follow

    def follow_nothing(self) -> None:
        self._to_follow = None

    @property
    def latest(self) -> Token | None:
        return _if_valid(self._latest)

    @property
    def to_follow(self) -> Token | None:
        """A follow-up is drawn as a reply to the first answer, so that has to be public, and to stay."""
        return _if_valid(self._to_follow)

    def note_sender(self, message: int, token: Token) -> None:
        self._senders[message] = token
        while len(self._senders) > (_KEPT_IF_HIDDEN if self.are_the_only_way else _KEPT):
            del self._senders[next(iter(self._senders))]

    def sender_of(self, message: int | None) -> Token | None:
        return _if_valid(self._senders.get(message or 0))

    def forget(self, message: int) -> None:
        self._senders.pop(message, None)

    async def used(self, request: Callable[[], Awaitable[T]]) -> T:
        """Discord rations a channel's follow-ups, with waits of most of a minute. A plain request needs no wait."""
        if self.are_the_only_way:
            return await request()
        if (seconds := self._rationed_until - time.monotonic()) > 0:
            raise Undelivered(Cause.PASSING, seconds)
        try:
            with without_waiting():
                return await request()
        except Undelivered as failure:
            self._rationed_until = time.monotonic() + failure.retry_after
            raise
