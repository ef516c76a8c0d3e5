"""One interaction, from its arrival to its answer, whatever goes wrong in between."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import discord

from bot.client import Haymaker
from bot.encounters.permissions import require_current
from bot.encounters.service import now
from bot.encounters.transaction import Transaction
from bot.internals import response_to
from bot.limits.flood import Verdict
from bot.limits.lengths import require_short
from bot.limits.slots import given_up_if_slow
from bot.store import damage
from bot.store.characters import Owner
from bot.store.database import Read
from bot.store.errors import DamagedEncounter, StoreError
from bot.store.records import AlreadyApplied, Encounter, MadeFor, Origin
from cogs.messages.failures import Cause, Undelivered, delivered, requested
from cogs.views.post import Post, plain
from cogs.views.reports.damage import offer_to_set_aside
from rules.errors import Refusal
from rules.names import tidy

P = ParamSpec("P")
T = TypeVar("T")
U = TypeVar("U")

DEFER_AFTER_SECONDS = 2.0  # Discord gives 3
LARGEST_UPLOAD = 25 * 2**20 - 2**16  # Discord's limit for a whole request, less room for the message
BLOCKED_BY_AUTOMOD = "That took effect, but this server's AutoMod blocked my message. /history show has the result."
_DONE = Post("Done. The result is in the channel.")
log = logging.getLogger(__name__)


class Call:
    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction = interaction
        self.bot = cast(Haymaker, interaction.client)
        self.read = self.bot.database.read
        self.user = interaction.user.id
        self.channel = interaction.channel_id or 0
        self.owner = Owner(self.user, interaction.guild_id or 0)
        self.display_name = tidy(interaction.user.display_name)
        self.made_for: MadeFor | None = None
        self.took_effect = False
        self._response = response_to(interaction)
        self._answered = False
        self._thinking = False  # deferred, and the "thinking" message still has to be filled in
        self._deferral: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER_SECONDS, self._start_deferral)

    @property
    def origin(self) -> Origin:
        permissions = self.interaction.permissions
        return Origin(
            guild=self.owner.guild,
            channel=self.channel,
            time=now(),
            user=self.user,
            name=self.display_name,
            parent=getattr(self.interaction.channel, "parent_id", None),
            manages_server=permissions.manage_guild or permissions.administrator,
            interaction=self.interaction.id,
            made_for=self.made_for,
        )

    @property
    def tapped(self) -> int | None:
        """The message whose button or menu this came from."""
        return self.interaction.message.id if self.interaction.message else None

    @property
    def tapped_in_private(self) -> bool:
        return self.interaction.message is not None and self.interaction.message.flags.ephemeral

    @property
    def upload_limit(self) -> int:
        return min(self.interaction.filesize_limit, LARGEST_UPLOAD)

    async def commit(self, step: Callable[[Transaction], T]) -> T:
        result = await self.bot.encounters.run(self.origin, step)
        self.took_effect = True
        return result

    async def read_history(self, read: Read[T], tell: Callable[[T], U]) -> U:
        """Both run on a thread that no fight waits on, since one entry can take seconds."""
        async with self.bot.work.history.turn_of(self.user):
            return await self.bot.database.read_at_length(lambda db: tell(read(db)))

    async def encounter(self) -> Encounter:
        encounter = await self.bot.encounters.required_in(self.channel)
        require_current(encounter, self.made_for)
        return encounter

    async def _delivered(self, send: Callable[[Post], Awaitable[T]], post: Post) -> T:
        return await delivered(send, post, self.bot.registration.ids)

    def _start_deferral(self) -> None:
        if self._deferral is None and not self._answered:
            self._deferral = self.bot.work.start(self._defer())

    async def _defer(self) -> None:
        # Privately: a public deferral could not become a private refusal, and could not ping.
        with suppress(Undelivered):
            await requested(self._response.defer(ephemeral=True, thinking=True))
            self._thinking = True

    async def take_first_response(self, post: Post | None = None) -> bool:
        """Whether an interaction's one first response is still to be had, for this post. After this call it is not."""
        self._timer.cancel()
        if post and post.file:  # the 3 seconds would include its upload
            self._start_deferral()
        if self._deferral:
            await self._deferral
        free, self._answered = not self._answered and self._deferral is None, True
        return free

    async def reply_privately(self, post: Post) -> None:
        first = await self.take_first_response(post)
        thinking, self._thinking = self._thinking, False
        with suppress(Undelivered):
            if thinking:
                await self._fill_in(post)
            elif first or not self._response.is_done():
                await self._delivered(lambda p: self._response.send_message(**p.to_send(), ephemeral=True), post)
            else:
                await self._delivered(lambda p: self.interaction.followup.send(**p.to_send(), ephemeral=True), post)

    def add_privately(self, post: Post) -> None:
        """After the answer. Nothing waits for it, since Discord may hold a follow-up back for most of a minute."""
        self.bot.work.start(self.reply_privately(post))

    async def update_private_reply(self, post: Post) -> None:
        """Answer privately, in place of the private message that was tapped, if one was."""
        if not (self.tapped_in_private and await self.replace_tapped(post)):
            await self.reply_privately(post)

    async def open_form(self, form: discord.ui.Modal) -> None:
        if not await self.take_first_response():
            raise Refusal("I was too slow to open the form. Please try again.")
        with suppress(Undelivered):
            await requested(self._response.send_modal(form))

    async def replace_tapped(self, post: Post) -> bool:
        if await self.take_first_response(post):
            with suppress(Undelivered):
                await self._delivered(lambda p: self._response.edit_message(**p.to_edit()), post)
                return True
        return False

    async def reply_in_public(self, post: Post) -> int | None:
        """Answer in public. Returns the message, or None if it has to reach the channel in another way."""
        if not await self.take_first_response(post):
            return None
        try:
            return (await self._delivered(lambda p: self._response.send_message(**p.to_send()), post)).message_id
        except Undelivered as failure:
            if failure.cause is Cause.AUTOMOD:
                await self.reply_privately(Post(BLOCKED_BY_AUTOMOD))
            return None

    async def acknowledge(self) -> None:
        """Answer with as little as Discord allows, since the real answer goes elsewhere."""
        first = await self.take_first_response()
        if first and self.tapped:
            with suppress(Undelivered):
                await requested(self._response.defer())
                if self.tapped_in_private:
                    self.bot.work.start(self._dismiss())
        elif first:
            await self.reply_privately(_DONE)
        elif self._thinking:
            self._thinking = False
            self.bot.work.start(self._fill_in(_DONE))

    async def _dismiss(self) -> None:
        with suppress(Undelivered):
            await requested(self.interaction.delete_original_response())

    async def _fill_in(self, post: Post) -> None:
        with suppress(Undelivered):
            await self._delivered(lambda p: self.interaction.edit_original_response(**p.to_fill_in()), post)

    def stop_waiting(self) -> None:
        self._timer.cancel()


async def handle(
    interaction: discord.Interaction,
    handler: Callable[Concatenate[Call, P], Awaitable[None]],
    *args: P.args,
    **kwargs: P.kwargs,
) -> None:
    """Every command, button and form goes through here."""
    bot = cast(Haymaker, interaction.client)
    if interaction.id in bot.answering or (verdict := bot.flood_limit.judge(interaction.user.id)) == "ignored":
        return
    bot.answering.add(interaction.id)
    call = Call(interaction)
    bot.work.count(asyncio.current_task())
    try:
        _admit(call, verdict)
        async with bot.flood_limit.slots_of(call.user).taken():
            with given_up_if_slow():
                await handler(call, *args, **kwargs)
    except Exception as error:
        await call.reply_privately(await _answer_to(call, error))
    finally:
        call.stop_waiting()
        bot.answering.discard(interaction.id)


def custom_id_of(interaction: discord.Interaction) -> str:
    data: Any = interaction.data or {}
    return str(data.get("custom_id", ""))


def _admit(call: Call, verdict: Verdict) -> None:
    if not call.owner.guild:
        raise Refusal("Haymaker works only in servers.")
    if call.bot.work.closing:
        raise Refusal("Haymaker is shutting down, so nothing was done. Try again when it is back.")
    if verdict == "refused":
        rate = call.bot.flood_limit.rate
        raise Refusal(
            f"Slow down: that was not done. After a burst of {rate.burst} commands, "
            f"I take {rate.per_second:g} a second from each user."
        )
    require_short(call.interaction)


async def _answer_to(call: Call, error: Exception) -> Post:
    if isinstance(error, Refusal) and not isinstance(error, DamagedEncounter):
        return plain(str(error))
    if isinstance(error, AlreadyApplied):
        return plain("That was already done. /history show has the result.")
    command = call.interaction.command
    what = f"/{command.qualified_name}" if command else custom_id_of(call.interaction)
    context = f"{what} in channel {call.channel} of server {call.owner.guild} (interaction {call.interaction.id})"
    effect = "It did take effect: see /board or /history show." if call.took_effect else "Nothing was changed."
    if isinstance(error, StoreError):
        log.error("The database cannot be used: %s. Failed: %s", error, context)
        return plain(f"I cannot use my database: {error}. {effect} Please tell whoever hosts this bot.")
    with suppress(StoreError):
        if encounter := await call.read(damage.encounter_in, call.channel):
            log.error("An open encounter is damaged: run `haymaker check`. Failed with %r: %s", error, context)
            return offer_to_set_aside(encounter, effect)
    log.error("Unexpected error in %s; took effect: %s", context, call.took_effect, exc_info=error)
    return plain(f"Something went wrong on my side, and is in my log. {effect}")
