"""The bot's messages in one channel: the cheapest way to post or change each, what it shows, and which is last."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import discord

from bot.client import Haymaker
from cogs.messages.access import Access
from cogs.messages.answer import Answer
from cogs.messages.failures import Cause, Undelivered, delivered, requested
from cogs.messages.tokens import Token, Tokens
from cogs.views.access import NOT_SHOWN
from cogs.views.post import Post

T = TypeVar("T")

_LAST_CHANCE_SECONDS = 60  # before a token ends
_NEEDS_A_NEW_MESSAGE = (Cause.NO_MESSAGE, Cause.TOO_OLD, Cause.NO_ACCESS)
_MESSAGES_READ = 50


class Channel:
    def __init__(self, bot: Haymaker, channel_id: int) -> None:
        self._bot = bot
        # Partial, because an archived thread is in no cache.
        self._place = bot.get_partial_messageable(channel_id)
        self.tokens = Tokens()
        self.access = Access(bot, channel_id, self.tokens)
        self._newest = 0  # ids grow with time
        self._drawn: dict[int, int] = {}  # the looks of each message that is kept current
        self._not_found: int | None = None  # a message that was deleted, or is another bot's

    def note_interaction(self, interaction: discord.Interaction) -> None:
        self.access.note_interaction(interaction)
        self.tokens.note_interaction(interaction)

    def check_again(self) -> None:
        """Permissions may have changed, and messages may have been deleted."""
        self.access.ask_again()
        self._drawn.clear()

    def is_last(self, message: int | None) -> bool:
        return message is not None and message >= self._newest

    def note_posted(self, message: int) -> int:
        self._newest = max(self._newest, message)
        return message

    def note_buried(self, message: int) -> None:
        """Something whose id is not known stands below it, and below all else that has been posted."""
        self._newest = max(self._newest, message) + 1

    def note_drawn(self, message: int, post: Post) -> None:
        self._drawn[message] = post.looks

    def forget(self, message: int | None) -> None:
        self._drawn.pop(message or 0, None)

    def can_change(self, message: int | None) -> bool:
        return not self.access.is_hidden or self.tokens.sender_of(message) is not None

    def seconds_to_last_chance(self, message: int | None) -> float | None:
        """In a hidden channel, a message stays as it is for good once its token has ended."""
        token = self.tokens.sender_of(message) if self.access.is_hidden else None
        return None if token is None else token.seconds_left - _LAST_CHANCE_SECONDS

    def is_last_chance(self, message: int | None) -> bool:
        return (seconds := self.seconds_to_last_chance(message)) is not None and seconds < 1

    async def publish(self, answer: Answer, post: Post, *, aside: bool = False) -> int:
        """Show a committed result in public: as the reply if that can be, or else (and with `aside`) as a message."""
        if not aside and (message := await answer.reply_in_public(post)):
            self.tokens.note_sender(message, self.tokens.note_public_answer(answer.interaction))
            return self.note_posted(message)
        await answer.acknowledge()
        try:
            return await self.post(post)
        except Undelivered:
            answer.add_privately(Post(NOT_SHOWN))
            raise

    async def replace_tapped(self, answer: Answer, post: Post) -> bool:
        if replaced := await answer.replace_tapped(post):
            self.tokens.note_public_answer(answer.interaction)
        return replaced

    async def post(self, post: Post) -> int:
        """Where the bot may not post, it may still follow up the last interaction."""
        try:
            return await self._send(post)
        except Undelivered as failure:
            if failure.cause in (Cause.AUTOMOD, Cause.NO_CHANNEL) or not (token := self.tokens.latest):
                raise
        return await self._follow_up(token, post)

    async def post_next(self, post: Post) -> int:
        """After a public answer, as its follow-up: Discord counts neither that nor its later changes as requests."""
        if not (token := self.tokens.to_follow):
            return await self.post(post)
        try:
            return await self._follow_up(token, post)
        except Undelivered as failure:
            if failure.cause is not Cause.PASSING:
                return await self._send(post)
            with suppress(Undelivered):
                return await self._send(post)
            raise  # the failure that is worth another try

    async def _send(self, post: Post) -> int:
        sent = await self.access.request("post", self._delivery(lambda p: self._place.send(**p.to_send()), post))
        return self.note_posted(sent.id)

    async def _follow_up(self, token: Token, post: Post) -> int:
        sent: discord.WebhookMessage = await self.tokens.used(
            self._delivery(lambda p: token.webhook.send(**p.to_send(), wait=True), post)
        )
        self.tokens.note_sender(sent.id, token)
        return self.note_posted(sent.id)

    async def keep_current(self, message: int, post: Post, *, may_lag: bool = False) -> bool:
        """Edit it if it shows anything else. False if that takes a new message.

        One that `may_lag` has buttons that go on working, so in a hidden channel it is not worth a second.
        """
        looks = post.looks
        if self._drawn.get(message) != looks:
            self.forget(message)  # the request may fail after taking effect
            try:
                await self.edit(message, post)
            except Undelivered as failure:
                if failure.cause not in _NEEDS_A_NEW_MESSAGE:
                    raise
                return may_lag and failure.cause is Cause.NO_ACCESS
            self._drawn[message] = looks
        return True

    async def edit(self, message: int, post: Post) -> None:
        if token := self.tokens.sender_of(message):
            with suppress(Undelivered):
                await self.tokens.used(
                    self._delivery(lambda p: token.webhook.edit_message(message, **p.to_edit()), post)
                )
                return
        target = self._place.get_partial_message(message)
        try:
            await self.access.request("edit", self._delivery(lambda p: target.edit(**p.to_edit()), post))
        except Undelivered as failure:
            if failure.cause is Cause.NO_MESSAGE:
                self._not_found = message
            raise

    async def delete(self, message: int | None) -> None:
        self.forget(message)
        if message is None or message == self._not_found:
            return
        if token := self.tokens.sender_of(message):
            self.tokens.forget(message)
            with suppress(Undelivered):
                await self.tokens.used(lambda: requested(token.webhook.delete_message(message)))
                return
        with suppress(Undelivered):
            await self.access.request("delete", lambda: requested(self._place.get_partial_message(message).delete()))

    async def pin(self, message: int, pinned: bool = True) -> bool:
        """False if that is worth trying again some time. A voice channel's chat has no pins."""
        if self.access.kind == "voice":
            return True
        target = self._place.get_partial_message(message)
        with suppress(Undelivered):
            await self.access.request("pin", lambda: requested(target.pin() if pinned else target.unpin()))
            if pinned:
                self.note_buried(message)  # by Discord's notice of the pin
            return True
        return False

    async def latest_messages(self) -> list[discord.Message]:
        """The bot's own, newest first. None at all where it may not read the channel."""

        async def read() -> list[discord.Message]:
            return [each async for each in self._place.history(limit=_MESSAGES_READ) if each.author == self._bot.user]

        await self._bot.pacing.wait()
        with suppress(Undelivered):
            return [each for each in await requested(read()) if not each.is_system()]
        return []

    def _delivery(self, send: Callable[[Post], Awaitable[T]], post: Post) -> Callable[[], Awaitable[T]]:
        return partial(delivered, send, post, self._bot.registration.ids)
