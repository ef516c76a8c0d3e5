"""One encounter's messages. Each pass compares what is posted with the latest state, and mends the difference."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from bot import attention, reading
from bot.client import Haymaker
from bot.records import Posted, Table
from cogs.stage.channel import Channel
from cogs.trouble import Trouble, Undelivered
from cogs.views import card
from cogs.views.board import board
from cogs.views.post import Post
from cogs.views.turn_card import reminder, turn_card
from rules.model import Exchange

_NEEDS_A_NEW_MESSAGE = (Trouble.NO_MESSAGE, Trouble.TOO_OLD)


def _look_alike(first: Post | None, second: Post) -> bool:
    def looks(post: Post) -> object:
        return post.text, post.embed, [getattr(control, "label", None) for control in post.controls]

    return first is not None and looks(first) == looks(second)


class Scene:
    def __init__(self, bot: Haymaker, table: Table, posted: Posted) -> None:
        self._bot = bot
        self.table = table
        self.posted = posted
        self.channel = Channel(bot, table.channel)
        self.claimed: set[int] = set()  # exchanges whose cards are on their way, as replies
        self.pings = set(table.ledger.pings if posted.prompt != table.ledger.prompt else ())
        self.failures = 0
        self.unsaved_cards: set[tuple[int, int]] = set()  # each an entry, and a message that shows it
        self._undone: dict[int, Post] = {}  # by the message that is to be marked
        # By message: the revision that it was checked at, and what it shows.
        self._drawn: dict[int, tuple[int, Post | None]] = {}

    def is_up_to_date(self) -> bool:
        ledger, waiting = self.table.ledger, {exchange.id for exchange in self.table.state.exchanges}
        return (self.posted.revision, self.posted.prompt, set(self.posted.cards)) == (
            ledger.revision,
            ledger.prompt,
            waiting,
        )

    def entry_shown(self, entry: int, message: int | None) -> None:
        if entry and message:
            self.unsaved_cards.add((entry, message))

    def mark_undone(self, entry: int, stored_cards: Iterable[int], post: Post) -> None:
        unsaved = (message for each, message in self.unsaved_cards if each == entry)
        self._undone |= dict.fromkeys((*stored_cards, *unsaved), post)

    async def remind(self, table: Table, owed: Collection[int]) -> None:
        fighters = attention.owed(table.fight) if owed else {}
        if post := reminder(table, {each: fighters[each] for each in owed}):
            with suppress(Undelivered):
                await self.channel.post(post)

    def card_shown(self, exchange: Exchange, message: int, table: Table, shown: Post) -> None:
        if self.posted.cards.get(exchange.id) != message:
            self.entry_shown(exchange.entry, message)
        self.posted.cards[exchange.id] = message
        self._drawn[message] = (table.ledger.revision, shown)

    def card_settled(self, exchange: int) -> None:
        self._drawn.pop(self.posted.cards.pop(exchange, 0), None)

    def check_everything(self) -> None:
        """For `/board`: somebody may have deleted a message, and the turn card may be far up the channel."""
        self.channel.ask_again()
        self._drawn = dict.fromkeys(self.posted.cards.values(), (0, None))
        self.posted.revision, self.posted.prompt = 0, -1

    async def tend_cards(self) -> None:
        """One card's trouble does not hold back the others."""
        failure = None
        for step in (self._show_waiting, self._show_turn_card, self._mark_undone, self._settle_cards):
            try:
                await step()
            except Undelivered as error:
                failure = error
        if failure:
            raise failure

    async def _show_waiting(self) -> None:
        for exchange_id in [each.id for each in self.table.state.exchanges]:
            table = self.table
            exchange = next((each for each in table.state.exchanges if each.id == exchange_id), None)
            if exchange is None or exchange_id in self.claimed:
                continue
            message = self.posted.cards.get(exchange_id)
            revision, drawn = self._drawn.get(message or 0, (0, None))
            if message and revision == table.ledger.revision:
                continue
            post = card.waiting_card(table, exchange)
            if not message or (not _look_alike(drawn, post) and not await self._edited(message, post)):
                message = await self.channel.post_somehow(post)
                self.card_settled(exchange_id)
            self.card_shown(exchange, message, table, post)

    async def _mark_undone(self) -> None:
        for message, post in list(self._undone.items()):
            try:
                await self.channel.edit(message, post)
            except Undelivered as failure:
                if failure.trouble is Trouble.PASSING:
                    raise
            del self._undone[message]
            for exchange in [each for each, shown in self.posted.cards.items() if shown == message]:
                self.card_settled(exchange)

    async def _settle_cards(self) -> None:
        for exchange, message in list(self.posted.cards.items()):
            if exchange not in self.posted.cards or any(each.id == exchange for each in self.table.state.exchanges):
                continue
            entry = await self._bot.database.read(reading.settling_entry, self.table, exchange)
            post = card.settled_card(entry, exchange) if entry else card.withdrawn_card()
            try:
                await self.channel.edit(message, post)
            except Undelivered as failure:
                if failure.trouble is Trouble.PASSING:
                    raise
                if entry:
                    message = await self.channel.post_somehow(post)
            self.entry_shown(entry.n if entry else 0, message)
            self.card_settled(exchange)

    async def _show_turn_card(self) -> None:
        table, old = self.table, self.posted.turn_card
        post = turn_card(table)
        if post and old and self.posted.prompt == table.ledger.prompt:
            unchanged = _look_alike(self._drawn.get(old, (0, None))[1], post)
            if unchanged or await self._edited(old, replace(post, pings=table.ledger.pings)):
                self._drawn[old] = (table.ledger.revision, post)
                return
        owed_pings, new = set(self.pings), None
        if post:
            owing = {table.player_of(table.fight[action.fighter].owner) for action in table.state.actions}
            new = await self.channel.post_somehow(replace(post, pings=sorted(owed_pings & owing)))
            self._drawn[new] = (table.ledger.revision, post)
        self.pings -= owed_pings
        self.posted.turn_card, self.posted.prompt = new, table.ledger.prompt
        if old:
            self._drawn.pop(old, None)
            await self.channel.delete(old)

    async def tend_board(self) -> None:
        table, old = self.table, self.posted.board
        if self.posted.revision == table.ledger.revision:
            return
        post = board(table)
        if old and await self._edited(old, post):
            if not table.is_open:
                await self.channel.pin(old, pinned=False)
        elif table.is_open:
            self.posted.board = await self.channel.post(post)
            if old:
                await self.channel.delete(old)
            await self.channel.pin(self.posted.board)
        self.posted.revision = table.ledger.revision

    async def _edited(self, message: int, post: Post) -> bool:
        try:
            await self.channel.edit(message, post)
        except Undelivered as failure:
            if failure.trouble not in _NEEDS_A_NEW_MESSAGE:
                raise
            return False
        return True
