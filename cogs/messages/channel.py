"""Requests to one channel. It remembers what each message shows and what was forbidden, so as not to ask in vain."""

import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import discord

from bot.client import Haymaker
from bot.connection.requests import without_waiting
from bot.encounters.service import now
from bot.store import erasure
from cogs.messages.answer import Answer
from cogs.messages.failures import Cause, Undelivered, delivered, requested
from cogs.messages.tokens import Senders, Token, if_valid
from cogs.views import access
from cogs.views.access import Request
from cogs.views.post import Post

T = TypeVar("T")

ASK_AGAIN_SECONDS = 3600
# A token only saves requests, until the channel is hidden. Then it is the one way to a message.
_TOKENS_KEPT, _TOKENS_KEPT_IF_HIDDEN = 4, 1000
_LAST_CHANCE_SECONDS = 60  # before a token ends
_NEEDS_A_NEW_MESSAGE = (Cause.NO_MESSAGE, Cause.TOO_OLD, Cause.NO_ACCESS)
_MESSAGES_READ = 50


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
        self._last_seen_as: object = None  # from an interaction, which also knows channels that are in no cache
        self._newest = 0  # of the bot's messages; ids grow with time
        self._drawn: dict[int, int] = {}  # the looks of each message that is kept current
        self._follow_ups_resume = 0.0
        self._not_found: int | None = None  # a message that was deleted, or is another bot's
        self._explained: set[str] = set()
        self._advice_owed: set[str] = set()
        self._permissions: discord.Permissions | None = None
        self._latest: Token | None = None
        self._to_follow: Token | None = None

    def note_interaction(self, interaction: discord.Interaction) -> None:
        if self._permissions not in (None, interaction.app_permissions):
            self._forbidden.clear()
        self._is_gone, self._last_seen_as = False, interaction.channel
        self._permissions, self._latest, self._to_follow = interaction.app_permissions, Token.of(interaction), None

    def follow_nothing(self) -> None:
        """For what no command brought about."""
        self._to_follow = None

    def check_again(self) -> None:
        """Permissions may have changed, and messages may have been deleted."""
        self._forbidden.clear()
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
        return not self.is_hidden or self._token_of(message) is not None

    def seconds_to_last_chance(self, message: int | None) -> float | None:
        """In a hidden channel, a message stays as it is for good once its token has ended."""
        token = self.senders.of(message) if self.is_hidden else None
        return None if token is None else token.seconds_left - _LAST_CHANCE_SECONDS

    def is_last_chance(self, message: int | None) -> bool:
        return (seconds := self.seconds_to_last_chance(message)) is not None and seconds < 1

    async def publish(self, answer: Answer, post: Post, *, aside: bool = False) -> int:
        """Show a committed result in public: as the reply if that can be, or else (and with `aside`) as a message."""
        if not aside and (message := await answer.reply_in_public(post)):
            self._to_follow = Token.of(answer.interaction)
            self._answers.note(message, self._to_follow, self._tokens_kept)
            return self.note_posted(message)
        await answer.acknowledge()
        try:
            return await self.post_somehow(post)
        except Undelivered:
            answer.add_privately(Post(access.NOT_SHOWN))
            raise

    async def replace_tapped(self, answer: Answer, post: Post) -> bool:
        if replaced := await answer.replace_tapped(post):
            self._to_follow = Token.of(answer.interaction)
        return replaced

    async def post(self, post: Post) -> int:
        message = await self._request("post", lambda: self._delivered(lambda p: self._place.send(**p.to_send()), post))
        return self.note_posted(message.id)

    async def post_next(self, post: Post) -> int:
        """After a public answer, as its follow-up: Discord counts neither that nor its later changes as requests."""
        if not (token := if_valid(self._to_follow)):
            return await self.post_somehow(post)
        try:
            return await self._send_followup(token, post)
        except Undelivered as failure:
            first = failure
        try:
            return await self.post(post)
        except Undelivered:
            if first.cause is Cause.PASSING:  # so that it is tried again
                raise first from None
            raise

    async def post_somehow(self, post: Post) -> int:
        """Where the bot may not post, it may still follow up the last interaction."""
        try:
            return await self.post(post)
        except Undelivered as failure:
            if failure.cause in (Cause.AUTOMOD, Cause.NO_CHANNEL) or not (token := if_valid(self._latest)):
                raise
        return await self._send_followup(token, post)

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
        if token := self._token_of(message):
            with suppress(Undelivered), self._following_up():
                await self._delivered(lambda p: token.webhook.edit_message(message, **p.to_edit()), post)
                return
        target = self._place.get_partial_message(message)
        try:
            await self._request("edit", lambda: self._delivered(lambda p: target.edit(**p.to_edit()), post))
        except Undelivered as failure:
            if failure.cause is Cause.NO_MESSAGE:
                self._not_found = message
            raise

    async def delete(self, message: int | None) -> None:
        self.forget(message)
        if message is None or message == self._not_found:
            return
        if token := self._token_of(message):
            self.senders.forget(message)
            with suppress(Undelivered), self._following_up():
                await requested(token.webhook.delete_message(message))
                return
        with suppress(Undelivered):
            await self._request("delete", lambda: requested(self._place.get_partial_message(message).delete()))

    async def pin(self, message: int, pinned: bool = True) -> bool:
        """False if it is worth trying again some time."""
        if self._is_voice:
            return True
        target = self._place.get_partial_message(message)
        with suppress(Undelivered):
            await self._request("pin", lambda: requested(target.pin() if pinned else target.unpin()))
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
            return await requested(read())
        return []

    @property
    def _kind(self) -> object:
        return self._last_seen_as or self._bot.get_channel(self._place.id)

    @property
    def _is_voice(self) -> bool:
        return isinstance(self._kind, discord.VoiceChannel | discord.StageChannel)

    def _token_of(self, message: int | None) -> Token | None:
        return self.senders.of(message) or self._answers.of(message)

    async def _delivered(self, send: Callable[[Post], Awaitable[T]], post: Post) -> T:
        return await delivered(send, post, self._bot.registration.ids)

    @contextmanager
    def _following_up(self) -> Iterator[None]:
        """Discord rations a channel's follow-ups, with waits of most of a minute. A plain message needs no wait."""
        if self.is_hidden:  # there is no other way
            yield
            return
        if (seconds := self._follow_ups_resume - time.monotonic()) > 0:
            raise Undelivered(Cause.PASSING, seconds)
        try:
            with without_waiting():
                yield
        except Undelivered as failure:
            self._follow_ups_resume = time.monotonic() + failure.retry_after
            raise

    async def _send_followup(self, token: Token, post: Post) -> int:
        with self._following_up():
            sent: discord.WebhookMessage = await self._delivered(
                lambda p: token.webhook.send(**p.to_send(), wait=True), post
            )
        self.senders.note(sent.id, token, self._tokens_kept)
        return self.note_posted(sent.id)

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
            await self._explain(access.no_access(self._bot.user.id if self._bot.user else 0, self._kind))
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
                with self._following_up():
                    await self._delivered(lambda p: token.webhook.send(**p.to_send(), ephemeral=True), Post(text))
            except Undelivered:
                self._advice_owed.add(text)
