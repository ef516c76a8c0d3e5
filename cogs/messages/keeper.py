"""Runs the passes over each encounter's messages in the background, and stores the ids."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

import discord
from discord.ext import commands

from bot.client import Haymaker
from bot.limits.slots import Slots
from bot.store import encounters
from bot.store.errors import StoreError
from bot.store.records import Encounter, Outcome, Posted, Reminder
from cogs.interaction.failures import Cause, Undelivered
from cogs.messages.encounter import EncounterMessages
from cogs.views import card
from rules import frozen
from rules.record import codec

# Requests in flight. Under load the rest wait, and are merged with what comes after them; replies never wait.
BOARDS_AT_ONCE, CARDS_AT_ONCE = 4, 16
RETRY_SECONDS, RETRIES = 20, 5
log = logging.getLogger(__name__)


class MessageKeeper(commands.Cog):
    def __init__(self, bot: Haymaker) -> None:
        self._bot = bot
        self._posted: dict[int, Posted] = {}
        self._open: dict[int, EncounterMessages] = {}
        self._stored: dict[int, bytes] = {}
        self._unsaved: set[int] = set()
        self._slots = {"board": Slots(BOARDS_AT_ONCE), "cards": Slots(CARDS_AT_ONCE)}

    @classmethod
    def of(cls, bot: Haymaker) -> "MessageKeeper":
        return cast(MessageKeeper, bot.get_cog(cls.__cog_name__))

    async def cog_load(self) -> None:
        self._posted = await self._bot.database.read(encounters.all_posted)
        self._bot.encounters.on_deadline.append(self.announce)
        self._bot.work.run_merged("catch up", self._catch_up)

    async def _catch_up(self) -> None:
        """Show what a crash or an outage kept from being shown."""
        for encounter_id in list(self._posted):
            encounter = await self._bot.database.read(encounters.by_id, encounter_id)
            if not encounter or encounter_id not in self._posted or encounter_id in self._open:
                continue
            if not (encounter.is_open and self._posted[encounter_id].is_up_to_date(encounter)):
                self.refresh(self.messages_of(encounter), encounter)

    def messages_of(self, encounter: Encounter, interaction: discord.Interaction | None = None) -> EncounterMessages:
        if encounter.id not in self._open:
            posted = self._posted.setdefault(encounter.id, Posted())
            self._open[encounter.id] = EncounterMessages(self._bot, encounter, posted)
        if interaction:
            self._open[encounter.id].channel.note_interaction(interaction)
        return self._open[encounter.id]

    def refresh(self, messages: EncounterMessages, encounter: Encounter, pings: tuple[int, ...] = ()) -> None:
        """Call this once a command has been answered, so that what it posts comes after the answer.

        Take `messages` before that answer: if the encounter closes meanwhile, they would be made anew.
        """
        if encounter.tracking.revision >= messages.encounter.tracking.revision:
            messages.encounter = encounter
        messages.pings.update(pings)
        messages.failures = 0
        self._update(messages, "cards", messages.update_cards)
        self._update(messages, "board", messages.update_board)

    @commands.Cog.listener()
    async def on_thread_join(self, thread: discord.Thread) -> None:
        for messages in list(self._open.values()):
            if messages.encounter.channel == thread.id and messages.channel.is_hidden:
                messages.check_everything()
                self.refresh(messages, messages.encounter)

    def forget_channel(self, channel: int) -> None:
        for messages in [each for each in self._open.values() if each.encounter.channel == channel]:
            self._forget(messages)

    def _update(self, messages: EncounterMessages, part: str, update: Callable[[], Awaitable[None]]) -> None:
        key = (part, messages.encounter.id)

        async def job() -> None:
            try:
                async with self._slots[part].taken():
                    await update()
            except Undelivered as failure:
                if failure.cause is Cause.PASSING:
                    messages.failures += 1
                    seconds = max(RETRY_SECONDS, failure.retry_after)
                    self._bot.work.later(key, seconds if messages.failures <= RETRIES else None, job)
                elif not messages.encounter.is_open:
                    self._forget(messages)
            if not messages.encounter.is_open and messages.posted.is_up_to_date(messages.encounter):
                self._forget(messages)
            self._schedule_retiring(messages)
            self._unsaved.add(messages.encounter.id)
            self._bot.work.run_merged("message ids", self._save)

        self._bot.work.run_merged(key, job)

    def _schedule_retiring(self, messages: EncounterMessages) -> None:
        async def retire() -> None:
            self._update(messages, "cards", messages.update_cards)

        self._bot.work.later(("retire", messages.encounter.id), messages.seconds_to_retiring(), retire)

    def _forget(self, messages: EncounterMessages) -> None:
        self._open.pop(messages.encounter.id, None)
        self._posted.pop(messages.encounter.id, None)

    async def _save(self) -> None:
        """All channels in one commit. A board that was only edited is not worth one: at worst it is edited again."""
        changes: dict[int, bytes | None] = {}
        ids: dict[int, bytes] = {}
        cards: dict[EncounterMessages, set[tuple[int, int]]] = {}
        while self._unsaved:
            encounter = self._unsaved.pop()
            if (messages := self._open.get(encounter)) and messages.unsaved_cards:
                cards[messages] = set(messages.unsaved_cards)
            if (posted := self._posted.get(encounter)) is None:
                changes[encounter] = None
                self._stored.pop(encounter, None)
            elif (now := codec.encode(frozen.replace(posted, revision=0))) != self._stored.get(encounter):
                changes[encounter], ids[encounter] = codec.encode(posted), now
        rows = [(messages.encounter.id, *card) for messages, shown in cards.items() for card in shown]
        try:
            if changes or rows:
                await self._bot.database.write(encounters.save_posted, changes, rows)
        except StoreError as error:
            self._unsaved.update(changes, (messages.encounter.id for messages in cards))
            log.warning("Message ids will be saved later, since the database cannot be used: %s", error)
            return
        self._stored |= ids
        for messages, shown in cards.items():
            messages.unsaved_cards -= shown

    async def announce(self, result: Outcome | Reminder) -> None:
        """Show what no command in the channel brought about."""
        encounter, messages = result.encounter, self.messages_of(result.encounter)
        messages.channel.follow(None)
        # A new message first: it revives an archived thread, where edits would fail.
        if isinstance(result, Reminder):
            await messages.remind(encounter, result.owed)
        else:
            with suppress(Undelivered):
                messages.entry_shown(result.entry.n, await messages.channel.post_somehow(card.summary(result.entry)))
        self.refresh(messages, encounter, result.pings if isinstance(result, Outcome) else ())
