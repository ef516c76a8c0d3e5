"""One encounter's messages. Each pass compares what is posted with the latest state, and mends the difference."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from bot.client import Haymaker
from bot.encounters import reading
from bot.encounters.waiting import owed
from bot.store.records import Encounter, Posted
from cogs.interaction.failures import Cause, Undelivered
from cogs.messages.channel import Channel
from cogs.views import card
from cogs.views.board import board
from cogs.views.post import Post
from cogs.views.turn_card import reminder, turn_card
from rules.model import Exchange

_NEEDS_A_NEW_MESSAGE = (Cause.NO_MESSAGE, Cause.TOO_OLD)


def _look_alike(first: Post | None, second: Post) -> bool:
    def looks(post: Post) -> object:
        return post.text, post.embed, [getattr(control, "label", None) for control in post.controls]

    return first is not None and looks(first) == looks(second)


class EncounterMessages:
    def __init__(self, bot: Haymaker, encounter: Encounter, posted: Posted) -> None:
        self._bot = bot
        self.encounter = encounter
        self.posted = posted
        self.channel = Channel(bot, encounter.channel)
        self.claimed: set[int] = set()  # exchanges whose cards are on their way, as replies
        self.pings = set(encounter.tracking.pings if posted.prompt != encounter.tracking.prompt else ())
        self.failures = 0
        self.unsaved_cards: set[tuple[int, int]] = set()  # each an entry, and a message that shows it
        self._undone: dict[int, Post] = {}  # by the message that is to be marked
        # By message: the revision that it was checked at, and what it shows.
        self._drawn: dict[int, tuple[int, Post | None]] = {}

    def entry_shown(self, entry: int, message: int | None) -> None:
        if entry and message:
            self.unsaved_cards.add((entry, message))

    def mark_undone(self, entry: int, stored_cards: Iterable[int], post: Post) -> None:
        unsaved = (message for each, message in self.unsaved_cards if each == entry)
        self._undone |= dict.fromkeys((*stored_cards, *unsaved), post)

    async def remind(self, encounter: Encounter, debts: Collection[int]) -> None:
        fighters = owed(encounter.fight) if debts else {}
        if post := reminder(encounter, {each: fighters[each] for each in debts}):
            with suppress(Undelivered):
                await self.channel.post(post)

    def card_shown(self, exchange: Exchange, message: int, encounter: Encounter, shown: Post) -> None:
        if self.posted.cards.get(exchange.id) != message:
            self.entry_shown(exchange.entry, message)
        self.posted.cards[exchange.id] = message
        self._drawn[message] = (encounter.tracking.revision, shown)

    def card_settled(self, exchange: int) -> None:
        self._drawn.pop(self.posted.cards.pop(exchange, 0), None)

    def check_everything(self) -> None:
        """For `/board`: somebody may have deleted a message, and the turn card may be far up the channel."""
        self.channel.ask_again()
        self._drawn = dict.fromkeys(self.posted.cards.values(), (0, None))
        self.posted.revision, self.posted.prompt = 0, -1

    async def update_cards(self) -> None:
        """One card's failure does not hold back the others."""
        failure = None
        for step in (self._show_waiting, self._show_turn_card, self._mark_undone, self._settle_cards):
            try:
                await step()
            except Undelivered as error:
                failure = error
        if failure:
            raise failure

    async def _show_waiting(self) -> None:
        for exchange_id in [each.id for each in self.encounter.state.exchanges]:
            encounter = self.encounter
            exchange = next((each for each in encounter.state.exchanges if each.id == exchange_id), None)
            if exchange is None or exchange_id in self.claimed:
                continue
            message = self.posted.cards.get(exchange_id)
            revision, drawn = self._drawn.get(message or 0, (0, None))
            if message and revision == encounter.tracking.revision:
                continue
            post = card.waiting_card(encounter, exchange)
            if not message or (not _look_alike(drawn, post) and not await self._edited(message, post)):
                message = await self.channel.post_somehow(post)
                self.card_settled(exchange_id)
            self.card_shown(exchange, message, encounter, post)

    async def _mark_undone(self) -> None:
        for message, post in list(self._undone.items()):
            try:
                await self.channel.edit(message, post)
            except Undelivered as failure:
                if failure.cause is Cause.PASSING:
                    raise
            del self._undone[message]
            for exchange in [each for each, shown in self.posted.cards.items() if shown == message]:
                self.card_settled(exchange)

    async def _settle_cards(self) -> None:
        for exchange, message in list(self.posted.cards.items()):
            if exchange not in self.posted.cards or any(each.id == exchange for each in self.encounter.state.exchanges):
                continue
            entry = await self._bot.database.read(reading.settling_entry, self.encounter, exchange)
            post = card.settled_card(entry, exchange) if entry else card.withdrawn_card()
            try:
                await self.channel.edit(message, post)
            except Undelivered as failure:
                if failure.cause is Cause.PASSING:
                    raise
                if entry:
                    message = await self.channel.post_somehow(post)
            self.entry_shown(entry.n if entry else 0, message)
            self.card_settled(exchange)

    async def _show_turn_card(self) -> None:
        encounter, old = self.encounter, self.posted.turn_card
        post = turn_card(encounter)
        if post and old and self.posted.prompt == encounter.tracking.prompt:
            unchanged = _look_alike(self._drawn.get(old, (0, None))[1], post)
            if unchanged or await self._edited(old, replace(post, pings=encounter.tracking.pings)):
                self._drawn[old] = (encounter.tracking.revision, post)
                return
        owed_pings, new = set(self.pings), None
        if post:
            owing = {encounter.player_of(encounter.fight[action.fighter].owner) for action in encounter.state.actions}
            new = await self.channel.post_somehow(replace(post, pings=sorted(owed_pings & owing)))
            self._drawn[new] = (encounter.tracking.revision, post)
        self.pings -= owed_pings
        self.posted.turn_card, self.posted.prompt = new, encounter.tracking.prompt
        if old:
            self._drawn.pop(old, None)
            await self.channel.delete(old)

    async def update_board(self) -> None:
        encounter, old = self.encounter, self.posted.board
        if self.posted.revision == encounter.tracking.revision:
            return
        post = board(encounter)
        if old and await self._edited(old, post):
            if not encounter.is_open:
                await self.channel.pin(old, pinned=False)
        elif encounter.is_open:
            self.posted.board = await self.channel.post(post)
            if old:
                await self.channel.delete(old)
            await self.channel.pin(self.posted.board)
        self.posted.revision = encounter.tracking.revision

    async def _edited(self, message: int, post: Post) -> bool:
        try:
            await self.channel.edit(message, post)
        except Undelivered as failure:
            if failure.cause not in _NEEDS_A_NEW_MESSAGE:
                raise
            return False
        return True
