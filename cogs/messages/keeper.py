"""Runs the passes over each encounter's messages in the background, and stores the ids."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Literal, cast

import discord
from discord.ext import commands

from bot.client import Haymaker
from bot.encounters import reading
from bot.limits.slots import Slots
from bot.store import encounters
from bot.store.errors import StoreError
from bot.store.records import Encounter, Entry, Outcome, Posted, Reminder
from cogs.messages.answer import Answer
from cogs.messages.channel import Channel
from cogs.messages.encounter import EncounterMessages
from cogs.messages.failures import Cause, Undelivered
from cogs.views.fight import card
from cogs.views.post import Post
from rules.frozen import replace
from rules.record import codec

# Requests in flight. Under load the rest wait, and are merged with what comes after them; replies never wait.
BOARDS_AT_ONCE, CARDS_AT_ONCE = 4, 16
GIVE_WAY_SECONDS = 1  # by each pass, on a machine that is behind: only replies have a deadline
RETRY_SECONDS, RETRIES = 20, 5
_Part = Literal["cards", "board"]
log = logging.getLogger(__name__)


class MessageKeeper(commands.Cog):
    def __init__(self, bot: Haymaker) -> None:
        self._bot = bot
        self._from_before: dict[int, tuple[Posted, list[Entry]]] = {}  # an earlier run's, until they are taken up
        self._open: dict[int, dict[int, EncounterMessages]] = {}  # by channel and encounter
        self._held = Counter[int]()  # the answers that are on their way, by channel
        self._unsaved: set[EncounterMessages] = set()
        self._slots = {"board": Slots(BOARDS_AT_ONCE), "cards": Slots(CARDS_AT_ONCE)}

    @classmethod
    def of(cls, bot: Haymaker) -> "MessageKeeper":
        return cast(MessageKeeper, bot.get_cog(cls.__cog_name__))

    async def cog_load(self) -> None:
        self._from_before = await self._bot.database.read(reading.posted_and_unshown)
        self._bot.encounters.on_deadline.append(self.announce)
        self._bot.work.run_merged("catch up", self._catch_up)

    async def _catch_up(self) -> None:
        """Show what a crash or an outage kept from being shown."""
        for encounter_id, (posted, unshown) in list(self._from_before.items()):
            encounter = await self._bot.database.read(encounters.by_id, encounter_id)
            if not encounter or encounter_id not in self._from_before:
                continue
            if unshown or not (encounter.is_open and posted.is_up_to_date(encounter)):
                self._refresh(self._messages_of(encounter))

    def _messages_of(self, encounter: Encounter) -> EncounterMessages:
        in_channel = self._open.setdefault(encounter.channel, {})
        if encounter.id not in in_channel:
            posted, unshown = self._from_before.pop(encounter.id, None) or (Posted(), None)
            in_channel[encounter.id] = EncounterMessages(self._bot, encounter, posted, unshown, self._held)
        return in_channel[encounter.id]

    @contextmanager
    def holding(self, channel: int) -> Iterator[None]:
        """From a command's arrival to its answer. Passes hold still, so as to repeat none of it, and post below it."""
        self._held[channel] += 1
        try:
            yield
        finally:
            self._held[channel] -= 1
            if not self._held[channel]:
                del self._held[channel]
                for messages in self._open.get(channel, {}).values():
                    messages.note_shown()
                    self._refresh(messages)

    def updated(self, encounter: Encounter, answer: Answer | None, outcome: Outcome | None = None) -> EncounterMessages:
        """Its messages, told of the latest state. The caller is `holding` their channel."""
        messages = self._messages_of(encounter)
        if answer:
            messages.channel.note_interaction(answer.interaction)
        else:
            messages.channel.tokens.follow_nothing()
        messages.note(encounter, outcome)
        return messages

    async def publish(self, answer: Answer, post: Post, *, aside: bool) -> None:
        """For a result that is no part of a fight. One that goes on in the channel comes back below it."""
        channel_id = answer.interaction.channel_id or 0
        with self.holding(channel_id), suppress(Undelivered):
            if encounter := await self._bot.encounters.if_any_in(channel_id):
                channel = self.updated(encounter, answer).channel
            else:
                channel = Channel(self._bot, channel_id)
                channel.note_interaction(answer.interaction)
            await channel.publish(answer, post, aside=aside)

    async def announce(self, result: Outcome | Reminder) -> None:
        """Show what no command in the channel brought about."""
        # A new message first: it revives an archived thread, where edits would fail.
        with self.holding(result.encounter.channel):
            if isinstance(result, Reminder):
                await self.updated(result.encounter, None).remind(result.encounter, result.owed)
            else:
                messages, post = self.updated(result.encounter, None, result), card.summary(result.entry)
                await messages.cards.sent_or_owed(result.entry.n, post, messages.channel.post(post))

    def _refresh(self, messages: EncounterMessages) -> None:
        self._update(messages, "cards")
        self._update(messages, "board")

    @commands.Cog.listener()
    async def on_thread_join(self, thread: discord.Thread) -> None:
        for messages in self._open.get(thread.id, {}).values():
            if messages.channel.access.is_hidden:
                messages.check_everything()
                self._refresh(messages)

    def forget_channel(self, channel: int) -> None:
        self._open.pop(channel, None)

    def _update(self, messages: EncounterMessages, part: _Part) -> None:
        self._bot.work.run_merged((part, messages.encounter.id), partial(self._make_pass, messages, part))

    async def _make_pass(self, messages: EncounterMessages, part: _Part) -> None:
        work, encounter_id = self._bot.work, messages.encounter.id
        try:
            async with self._slots[part].taken():
                if self._bot.database.is_crowded:
                    await asyncio.sleep(GIVE_WAY_SECONDS)
                if not messages.ledger.is_held:
                    await (messages.update_cards() if part == "cards" else messages.board.update())
                    if messages.is_buried and not messages.ledger.is_held:
                        self._update(messages, "cards")
        except Undelivered as failure:
            if failure.cause is Cause.PASSING:
                messages.failures += 1
                seconds = (failure.retry_after or RETRY_SECONDS) if messages.failures <= RETRIES else None
                work.later((part, encounter_id), seconds, partial(self._make_pass, messages, part))
            elif not messages.encounter.is_open:
                self._forget(messages)
        if messages.is_finished:
            self._forget(messages)
        work.later(("retire", encounter_id), messages.seconds_to_retiring(), partial(self._retire, messages))
        self._unsaved.add(messages)
        work.run_merged("message ids", self._save)

    async def _retire(self, messages: EncounterMessages) -> None:
        self._update(messages, "cards")

    def _forget(self, messages: EncounterMessages) -> None:
        in_channel = self._open.get(channel := messages.encounter.channel, {})
        in_channel.pop(messages.encounter.id, None)
        if not in_channel:
            self.forget_channel(channel)

    async def _save(self) -> None:
        """All channels in one commit. A board that was only edited is not worth one: at worst it is edited again."""
        changes: dict[int, bytes | None] = {}
        saving = {each: (each.to_store, set(each.ledger.unsaved_cards)) for each in self._unsaved}
        self._unsaved.clear()
        for messages, (posted, _) in saving.items():
            if messages.encounter.id not in self._open.get(messages.encounter.channel, ()):
                changes[messages.encounter.id] = None
            elif replace(posted, revision=0) != messages.stored:
                changes[messages.encounter.id] = codec.encode(posted)
        rows = [(messages.encounter.id, *card) for messages, (_, shown) in saving.items() for card in shown]
        try:
            if changes or rows:
                await self._bot.database.write(encounters.save_posted, changes, rows)
        except StoreError as error:
            self._unsaved.update(saving)
            log.warning("Message ids will be saved later, since the database cannot be used: %s", error)
            return
        for messages, (posted, shown) in saving.items():
            messages.stored = replace(posted, revision=0)
            messages.ledger.unsaved_cards -= shown
