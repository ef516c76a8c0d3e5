"""Runs the passes over each encounter's messages in the background, and stores the ids."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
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
from cogs.messages.placing import Placing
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
        self._posted: dict[int, Posted] = {}
        self._unshown: dict[int, list[Entry]] = {}  # by encounter, until its messages from before this run are checked
        self._open: dict[int, EncounterMessages] = {}
        self._stored: dict[int, bytes] = {}
        self._unsaved: set[int] = set()
        self._expected = Counter[int]()  # commands that have arrived and are not yet answered, by channel
        self._put_off: dict[int, set[EncounterMessages]] = {}
        self._slots = {"board": Slots(BOARDS_AT_ONCE), "cards": Slots(CARDS_AT_ONCE)}

    @classmethod
    def of(cls, bot: Haymaker) -> "MessageKeeper":
        return cast(MessageKeeper, bot.get_cog(cls.__cog_name__))

    async def cog_load(self) -> None:
        self._posted = await self._bot.database.read(encounters.all_posted)
        self._unshown = await self._bot.database.read(reading.unshown, self._posted)
        self._bot.encounters.on_deadline.append(self.announce)
        self._bot.work.run_merged("catch up", self._catch_up)

    async def _catch_up(self) -> None:
        """Show what a crash or an outage kept from being shown."""
        for encounter_id in list(self._posted):
            encounter = await self._bot.database.read(encounters.by_id, encounter_id)
            if not encounter or not (posted := self._posted.get(encounter_id)) or encounter_id in self._open:
                continue
            if self._unshown.get(encounter_id) or not (encounter.is_open and posted.is_up_to_date(encounter)):
                self._refresh(self._messages_of(encounter))

    def _messages_of(self, encounter: Encounter) -> EncounterMessages:
        if encounter.id not in self._open:
            posted, unshown = self._posted.setdefault(encounter.id, Posted()), self._unshown.pop(encounter.id, None)
            self._open[encounter.id] = EncounterMessages(self._bot, encounter, posted, unshown)
        return self._open[encounter.id]

    @contextmanager
    def _answering(
        self, encounter: Encounter, answer: Answer | None, outcome: Outcome | None = None
    ) -> Iterator[EncounterMessages]:
        messages = self._messages_of(encounter)
        if answer:
            messages.channel.note_interaction(answer.interaction)
        else:
            messages.channel.tokens.follow_nothing()
        try:
            with messages.answering(encounter, outcome):
                yield messages
        finally:
            self._refresh(messages)

    @contextmanager
    def expecting(self, channel: int) -> Iterator[None]:
        """Around a command. No pass begins there meanwhile: what it posted would be out of date at once."""
        self._expected[channel] += 1
        try:
            yield
        finally:
            self._expected[channel] -= 1
            if not self._expected[channel]:
                del self._expected[channel]
            for messages in self._put_off.pop(channel, ()):
                self._refresh(messages)

    async def show(self, outcome: Outcome, answer: Answer, present: Callable[[Placing], Awaitable[None]]) -> None:
        with self._answering(outcome.encounter, answer, outcome) as messages:
            await present(Placing(messages, answer, outcome))
            if outcome.handed_over:
                await messages.remind(outcome.encounter, outcome.handed_over)

    async def publish(self, answer: Answer, post: Post, *, aside: bool) -> None:
        """For a result that is no part of a fight. One that goes on in the channel comes back below it."""
        channel_id = answer.interaction.channel_id or 0
        with suppress(Undelivered):
            if encounter := await self._open_in(channel_id):
                with self._answering(encounter, answer) as messages:
                    await messages.channel.publish(answer, post, aside=aside)
            else:
                channel = Channel(self._bot, channel_id)
                channel.note_interaction(answer.interaction)
                await channel.publish(answer, post, aside=aside)

    async def _open_in(self, channel: int) -> Encounter | None:
        with suppress(StoreError):
            return await self._bot.database.read(encounters.readable_in, channel)
        return None

    async def announce(self, result: Outcome | Reminder) -> None:
        """Show what no command in the channel brought about."""
        # A new message first: it revives an archived thread, where edits would fail.
        with self._answering(result.encounter, None, result if isinstance(result, Outcome) else None) as messages:
            if isinstance(result, Reminder):
                await messages.remind(result.encounter, result.owed)
            else:
                post = card.summary(result.entry)
                await messages.cards.sent_or_owed(result.entry.n, post, messages.channel.post(post))

    @contextmanager
    def checking_everything(self, encounter: Encounter, answer: Answer) -> Iterator[None]:
        """Around the answer to `/board`."""
        with self._answering(encounter, answer) as messages:
            yield
            messages.check_everything()

    def _refresh(self, messages: EncounterMessages) -> None:
        self._update(messages, "cards")
        self._update(messages, "board")

    @commands.Cog.listener()
    async def on_thread_join(self, thread: discord.Thread) -> None:
        for messages in list(self._open.values()):
            if messages.encounter.channel == thread.id and messages.channel.access.is_hidden:
                messages.check_everything()
                self._refresh(messages)

    def forget_channel(self, channel: int) -> None:
        for messages in [each for each in self._open.values() if each.encounter.channel == channel]:
            self._forget(messages)

    def _update(self, messages: EncounterMessages, part: _Part) -> None:
        self._bot.work.run_merged((part, messages.encounter.id), partial(self._make_pass, messages, part))

    async def _make_pass(self, messages: EncounterMessages, part: _Part) -> None:
        work, encounter_id = self._bot.work, messages.encounter.id
        try:
            async with self._slots[part].taken():
                if self._bot.database.is_crowded:
                    await asyncio.sleep(GIVE_WAY_SECONDS)
                if (channel := messages.encounter.channel) in self._expected:
                    self._put_off.setdefault(channel, set()).add(messages)
                else:
                    await (messages.update_cards() if part == "cards" else messages.update_board())
                    if messages.is_buried and not messages.ledger.answering:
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
        self._unsaved.add(encounter_id)
        work.run_merged("message ids", self._save)

    async def _retire(self, messages: EncounterMessages) -> None:
        self._update(messages, "cards")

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
            if (messages := self._open.get(encounter)) and messages.ledger.unsaved_cards:
                cards[messages] = set(messages.ledger.unsaved_cards)
            if (posted := messages.to_store if messages else self._posted.get(encounter)) is None:
                changes[encounter] = None
                self._stored.pop(encounter, None)
            elif (now := codec.encode(replace(posted, revision=0))) != self._stored.get(encounter):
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
            messages.ledger.unsaved_cards -= shown
