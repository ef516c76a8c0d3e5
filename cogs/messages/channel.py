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
from cogs.messages.tokens import Senders, Token, if_valid
from cogs.views import access
from cogs.views.access import Request
from cogs.views.post import Post

T = TypeVar("T")

ASK_AGAIN_SECONDS = 3600
# A token only saves requests, until the channel is hidden. Then it is the one way to a message.
_TOKENS_KEPT, _TOKENS_KEPT_IF_HIDDEN = 4, 1000


class Channel:
    def __init__(self, bot: Haymaker, channel_id: int) -> None:
        self._bot = bot
        # Partial, because an archived thread is in no cache.
        self._place = bot.get_partial_messageable(channel_id)
        self.is_hidden = False  # commands come from it, but the bot cannot see it
        self.senders = Senders()  # of follow-ups
        self._answers = Senders()  # of first responses
        self._forbidden: dict[Request, tuple[float, Cause]] = {}  # until when, and why
        self._is_gone = False
        self._is_thread = False
        self._not_found: int | None = None  # a message that was deleted, or is another bot's
        self._explained: set[str] = set()
        self._advice_owed: set[str] = set()
        self._permissions: discord.Permissions | None = None
        self._latest: Token | None = None
        self._to_follow: Token | None = None

    def note_interaction(self, interaction: discord.Interaction) -> None:
        if self._permissions not in (None, interaction.app_permissions):
            self.ask_again()
        self._is_gone, self._is_thread = False, isinstance(interaction.channel, discord.Thread)
        self._permissions, self._latest, self._to_follow = interaction.app_permissions, Token.of(interaction), None

    def follow(self, interaction: discord.Interaction | None, reply: int | None = None) -> None:
        """Name an interaction that has just been answered in public, or None for what no command brought about."""
        self._to_follow = Token.of(interaction) if interaction else None
        if self._to_follow and reply:
            self._answers.note(reply, self._to_follow, self._tokens_kept)

    def ask_again(self) -> None:
        self._forbidden.clear()

    async def post(self, post: Post) -> int:
        message = await self._request("post", lambda: self._delivered(lambda p: self._place.send(**p.to_send()), post))
        return message.id

    async def post_next(self, post: Post) -> int:
        """After a public answer, as its follow-up: Discord counts neither that nor its later changes as requests."""
        if token := if_valid(self._to_follow):
            with suppress(Undelivered):
                return await self._send_followup(token, post)
            return await self.post(post)
        return await self.post_somehow(post)

    async def post_somehow(self, post: Post) -> int:
        """Where the bot may not post, it may still follow up the last interaction."""
        try:
            return await self.post(post)
        except Undelivered as failure:
            if failure.cause in (Cause.AUTOMOD, Cause.NO_CHANNEL) or not (token := if_valid(self._latest)):
                raise
        return await self._send_followup(token, post)

    async def edit(self, message: int, post: Post) -> None:
        if await self._edited_by(self.senders.of(message), message, post):
            return
        target = self._place.get_partial_message(message)
        try:
            await self._request("edit", lambda: self._delivered(lambda p: target.edit(**p.to_edit()), post))
        except Undelivered as failure:
            if failure.cause is Cause.NO_MESSAGE:
                self._not_found = message
            if not (self.is_hidden and await self._edited_by(self._answers.of(message), message, post)):
                raise

    async def delete(self, message: int) -> None:
        if message == self._not_found:
            return
        if token := self.senders.of(message):
            self.senders.forget(message)
            with suppress(Undelivered):
                await requested(token.webhook.delete_message(message))
                return
        with suppress(Undelivered):
            await self._request("delete", lambda: requested(self._place.get_partial_message(message).delete()))

    async def pin(self, message: int, pinned: bool = True) -> bool:
        target = self._place.get_partial_message(message)
        with suppress(Undelivered):
            await self._request("pin", lambda: requested(target.pin() if pinned else target.unpin()))
            return True
        return False

    async def _delivered(self, send: Callable[[Post], Awaitable[T]], post: Post) -> T:
        return await delivered(send, post, self._bot.registration.ids)

    async def _send_followup(self, token: Token, post: Post) -> int:
        sent: discord.WebhookMessage = await self._delivered(
            lambda p: token.webhook.send(**p.to_send(), wait=True), post
        )
        self.senders.note(sent.id, token, self._tokens_kept)
        return sent.id

    async def _edited_by(self, token: Token | None, message: int, post: Post) -> bool:
        if token:
            with suppress(Undelivered):
                await self._delivered(lambda p: token.webhook.edit_message(message, **p.to_edit()), post)
                return True
        return False

    @property
    def _tokens_kept(self) -> int:
        return _TOKENS_KEPT_IF_HIDDEN if self.is_hidden else _TOKENS_KEPT

    async def _request(self, kind: Request, request: Callable[[], Awaitable[T]]) -> T:
        if self._is_gone:
            raise Undelivered(Cause.NO_CHANNEL)
        until, cause = self._forbidden.get(kind, (0, Cause.FORBIDDEN))
        if time.monotonic() < until:
            raise Undelivered(cause)
        await self._bot.pacing.wait()
        try:
            result = await request()
        except Undelivered as failure:
            await self._learn_from(kind, failure.cause)
            raise
        self.is_hidden = False
        return result

    async def _learn_from(self, kind: Request, cause: Cause) -> None:
        refusal = (time.monotonic() + ASK_AGAIN_SECONDS, cause)
        if cause is Cause.NO_CHANNEL:
            self._is_gone = True
            await self._bot.database.write(erasure.mark_channel_gone, self._place.id, now())
        elif cause is Cause.NO_ACCESS and (self.is_hidden or kind != "pin"):
            self.is_hidden = True
            self._forbidden |= {kind: refusal, "pin": refusal}
            await self._explain(access.no_access(self._bot.user.id if self._bot.user else 0, in_thread=self._is_thread))
        # Deleting its own messages takes no permission, so one that it may not delete is another bot's.
        elif cause in (Cause.FORBIDDEN, Cause.NO_ACCESS) and kind != "delete":
            self._forbidden[kind] = refusal
            await self._explain(access.missing_permission(kind))
        elif cause is Cause.AUTOMOD:
            await self._explain(access.BLOCKED_BY_AUTOMOD)

    async def _explain(self, text: str) -> None:
        if text not in self._explained:
            self._explained.add(text)
            self._advice_owed.add(text)
            await self.give_advice_owed()

    async def give_advice_owed(self) -> None:
        """It takes a recent interaction that has been answered, so it may have to wait for the next command."""
        if (token := if_valid(self._latest)) is None:
            return
        owed, self._advice_owed = self._advice_owed, set()
        for text in owed:
            try:
                await self._delivered(lambda p: token.webhook.send(**p.to_send(), ephemeral=True), Post(text))
            except Undelivered:
                self._advice_owed.add(text)
