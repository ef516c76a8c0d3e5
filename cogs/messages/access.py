"""What the bot may do in one channel. It remembers what was forbidden, so as not to ask again every turn."""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import discord

from bot.client import Haymaker
from bot.encounters.service import now
from bot.store import erasure
from cogs.messages.failures import Cause, Undelivered, delivered
from cogs.messages.tokens import Token, Tokens
from cogs.views import access
from cogs.views.access import ChannelKind, Request
from cogs.views.post import Post

T = TypeVar("T")

ASK_AGAIN_SECONDS = 3600


def _kind_of(channel: object) -> ChannelKind:
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        return "voice"
    return "thread" if isinstance(channel, discord.Thread) else "text"


class Access:
    def __init__(self, bot: Haymaker, channel_id: int, tokens: Tokens) -> None:
        self._bot, self._channel_id, self._tokens = bot, channel_id, tokens
        self._kind: ChannelKind | None = None
        self._forbidden: dict[Request, tuple[float, Cause]] = {}  # until when, and why
        self._is_gone = False
        self._permissions: discord.Permissions | None = None
        self._advice: dict[str, bool] = {}  # and whether each has got through

    @property
    def kind(self) -> ChannelKind:
        return self._kind or _kind_of(self._bot.get_channel(self._channel_id))

    @property
    def is_hidden(self) -> bool:
        """Commands come from it, but the bot cannot see it."""
        return self._tokens.are_the_only_way

    def note_interaction(self, interaction: discord.Interaction) -> None:
        if self._permissions not in (None, permissions := interaction.app_permissions):
            self.ask_again()
        self._is_gone, self._kind, self._permissions = False, self._kind or _kind_of(interaction.channel), permissions

    def ask_again(self) -> None:
        self._forbidden.clear()

    async def request(self, kind: Request, request: Callable[[], Awaitable[T]]) -> T:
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
        self._tokens.are_the_only_way = False
        return result

    async def _learn_from(self, kind: Request, cause: Cause) -> None:
        refusal = (time.monotonic() + ASK_AGAIN_SECONDS, cause)
        if cause is Cause.NO_CHANNEL:
            self._is_gone = True
            await self._bot.database.write(erasure.mark_channel_gone, self._channel_id, now())
        elif cause is Cause.NO_ACCESS and (self.is_hidden or kind != "pin"):
            self._tokens.are_the_only_way = True
            self._forbidden |= {kind: refusal, "pin": refusal}
            await self._explain(access.no_access(self._bot.user.id if self._bot.user else 0, self.kind))
        # Deleting its own messages takes no permission, so one that it may not delete is another bot's.
        elif cause in (Cause.FORBIDDEN, Cause.NO_ACCESS) and kind != "delete":
            self._forbidden[kind] = refusal
            await self._explain(access.missing_permission(kind))
        elif cause is Cause.AUTOMOD:
            await self._explain(access.BLOCKED_BY_AUTOMOD)

    async def _explain(self, text: str) -> None:
        if text not in self._advice:
            self._advice[text] = False
            await self.give_advice_owed()

    async def give_advice_owed(self) -> None:
        """It takes a recent interaction that has been answered, so it may have to wait for the next command."""
        for text in list(self._advice):
            if not self._advice[text] and (token := self._tokens.latest):
                self._advice[text] = True
                try:
                    await self._tokens.used(partial(self._send_privately, token, text))
                except Undelivered:
                    self._advice[text] = False

    async def _send_privately(self, token: Token, text: str) -> None:
        commands = self._bot.registration.ids
        await delivered(lambda p: token.webhook.send(**p.to_send(), ephemeral=True), Post(text), commands)
