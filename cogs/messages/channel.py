"""Requests to one channel, which remember what was forbidden so as not to ask again every turn."""

import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

import discord

from bot.client import Haymaker
from bot.encounters.service import now
from bot.store import erasure
from cogs.interaction.failures import Cause, Undelivered, delivered, requested
from cogs.views.post import Post

T = TypeVar("T")

ASK_AGAIN_SECONDS = 3600
_TOKEN_SECONDS = 14 * 60  # an interaction takes follow-ups for 15 minutes
_NEEDS = {
    "post": "View Channel, Send Messages (in a thread, Send Messages in Threads) and Embed Links",
    "edit": "View Channel, Read Message History and Embed Links",
    "delete": "View Channel",
    "pin": "Pin Messages",
}


class _Followup(NamedTuple):
    message: int
    webhook: discord.Webhook
    since: float


class Channel:
    def __init__(self, bot: Haymaker, channel_id: int) -> None:
        self._bot = bot
        # Partial, because an archived thread is in no cache.
        self._place = bot.get_partial_messageable(channel_id)
        self._forbidden: dict[str, float] = {}
        self._is_gone = False
        self._explained: set[str] = set()
        self._permissions: discord.Permissions | None = None
        self._webhook: discord.Webhook | None = None
        self._interaction_at = 0.0
        self._to_follow: discord.Webhook | None = None
        self._followups: deque[_Followup] = deque(maxlen=4)

    def note_interaction(self, interaction: discord.Interaction) -> None:
        if self._permissions not in (None, interaction.app_permissions):
            self.ask_again()
        self._is_gone = False
        self._permissions, self._webhook = interaction.app_permissions, interaction.followup
        self._interaction_at = time.monotonic()
        self._to_follow = None

    def follow(self, interaction: discord.Interaction | None) -> None:
        """Name an interaction that has just been answered in public, or None for what no command brought about."""
        self._to_follow = interaction.followup if interaction else None

    async def post_next(self, post: Post) -> int:
        """After a public answer, as its follow-up: Discord counts neither that nor its later changes as requests."""
        if (webhook := self._to_follow) and self._followup():
            since = self._interaction_at
            with suppress(Undelivered):
                message = await self._send_followup(webhook, post)
                self._followups.append(_Followup(message, webhook, since))
                return message
            return await self.post(post)
        return await self.post_somehow(post)

    def ask_again(self) -> None:
        self._forbidden.clear()

    async def _delivered(self, send: Callable[[Post], Awaitable[T]], post: Post) -> T:
        return await delivered(send, post, self._bot.registration.ids)

    async def post(self, post: Post) -> int:
        return (
            await self._request("post", lambda: self._delivered(lambda p: self._place.send(**p.to_send()), post))
        ).id

    async def post_somehow(self, post: Post) -> int:
        """Where the bot may not post, it may still follow up the last interaction."""
        try:
            return await self.post(post)
        except Undelivered as failure:
            if failure.cause in (Cause.AUTOMOD, Cause.NO_CHANNEL) or not (webhook := self._followup()):
                raise
        return await self._send_followup(webhook, post)

    async def _send_followup(self, webhook: discord.Webhook, post: Post) -> int:
        message: discord.WebhookMessage = await self._delivered(lambda p: webhook.send(**p.to_send(), wait=True), post)
        return message.id

    async def edit(self, message: int, post: Post) -> None:
        if webhook := self._sender_of(message):
            with suppress(Undelivered):
                await self._delivered(lambda p: webhook.edit_message(message, **p.to_edit()), post)
                return
        target = self._place.get_partial_message(message)
        await self._request("edit", lambda: self._delivered(lambda p: target.edit(**p.to_edit()), post))

    async def delete(self, message: int) -> None:
        if webhook := self._sender_of(message):
            with suppress(Undelivered):
                await requested(webhook.delete_message(message))
                return
        with suppress(Undelivered):
            await self._request("delete", lambda: requested(self._place.get_partial_message(message).delete()))

    def _sender_of(self, message: int) -> discord.Webhook | None:
        oldest = time.monotonic() - _TOKEN_SECONDS
        return next((each.webhook for each in self._followups if each.message == message and each.since > oldest), None)

    async def pin(self, message: int, pinned: bool = True) -> None:
        target = self._place.get_partial_message(message)
        with suppress(Undelivered):
            await self._request("pin", lambda: requested(target.pin() if pinned else target.unpin()))

    def _followup(self) -> discord.Webhook | None:
        return self._webhook if time.monotonic() - self._interaction_at < _TOKEN_SECONDS else None

    async def _request(self, kind: str, request: Callable[[], Awaitable[T]]) -> T:
        if self._is_gone:
            raise Undelivered(Cause.NO_CHANNEL)
        if kind in self._forbidden and time.monotonic() < self._forbidden[kind]:
            raise Undelivered(Cause.FORBIDDEN)
        await self._bot.pacing.wait()
        try:
            return await request()
        except Undelivered as failure:
            if failure.cause is Cause.NO_CHANNEL:
                self._is_gone = True
                await self._bot.database.write(erasure.mark_channel_gone, self._place.id, now())
            elif failure.cause is Cause.FORBIDDEN:
                self._forbidden[kind] = time.monotonic() + ASK_AGAIN_SECONDS
                await self._explain(
                    f"I may not {kind} my messages here, so I carry on without. For that I need {_NEEDS[kind]}, "
                    "and a thread must not be locked. Once that is mended, use /board."
                )
            elif failure.cause is Cause.AUTOMOD:
                await self._explain("This server's AutoMod blocks my messages, perhaps for a fighter's name.")
            raise

    async def _explain(self, text: str) -> None:
        if text not in self._explained and (webhook := self._followup()):
            self._explained.add(text)
            with suppress(Undelivered):
                await requested(webhook.send(text, ephemeral=True))
