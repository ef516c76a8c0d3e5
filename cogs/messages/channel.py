"""Requests to one channel, which remember what was forbidden so as not to ask again every turn."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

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

    def note_interaction(self, interaction: discord.Interaction) -> None:
        if self._permissions not in (None, interaction.app_permissions):
            self.ask_again()
        self._is_gone = False
        self._permissions, self._webhook = interaction.app_permissions, interaction.followup
        self._interaction_at = time.monotonic()

    def ask_again(self) -> None:
        self._forbidden.clear()

    async def post(self, post: Post) -> int:
        return (await self._request("post", lambda: delivered(lambda p: self._place.send(**p.to_send()), post))).id

    async def post_somehow(self, post: Post) -> int:
        """Where the bot may not post, it may still follow up the last interaction."""
        try:
            return await self.post(post)
        except Undelivered as failure:
            if failure.cause in (Cause.AUTOMOD, Cause.NO_CHANNEL) or not (webhook := self._followup()):
                raise
        message: discord.WebhookMessage = await delivered(lambda p: webhook.send(**p.to_send(), wait=True), post)
        return message.id

    async def edit(self, message: int, post: Post) -> None:
        target = self._place.get_partial_message(message)
        await self._request("edit", lambda: delivered(lambda p: target.edit(**p.to_edit()), post))

    async def delete(self, message: int) -> None:
        with suppress(Undelivered):
            await self._request("delete", lambda: requested(self._place.get_partial_message(message).delete()))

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
