"""One encounter's messages. Each pass compares what is posted with the latest state, and mends the difference."""

import asyncio
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from bot.client import Haymaker
from bot.encounters import reading
from bot.encounters.waiting import owed
from bot.limits.slots import given_up_if_slow
from bot.store.records import Encounter, Posted
from cogs.interaction.failures import Cause, Undelivered
from cogs.messages.channel import Channel
from cogs.views import card
from cogs.views.access import without_buttons
from cogs.views.board import board
from cogs.views.opening import hash_in_small_print, opening
from cogs.views.post import Post
from cogs.views.turn_card import reminder, turn_card
from cogs.views.waiting_card import waiting_card
from rules.model import Exchange

_NEEDS_A_NEW_MESSAGE = (Cause.NO_MESSAGE, Cause.TOO_OLD, Cause.NO_ACCESS)
_LAST_CHANCE_SECONDS = 60  # before a token ends


def _look_alike(first: Post | None, second: Post) -> bool:
    def looks(post: Post) -> object:
        return post.text, post.embed, list(post.pings), [getattr(control, "label", None) for control in post.controls]

    return first is not None and looks(first) == looks(second)


class EncounterMessages:
    def __init__(self, bot: Haymaker, encounter: Encounter, posted: Posted) -> None:
        self._bot = bot
        self.encounter = encounter
        self.posted = posted
        self.channel = Channel(bot, encounter.channel)
        self.claimed: set[int] = set()  # exchanges whose cards are on their way, as replies
        self.opening_is_claimed = False  # likewise
        self.pings = set(encounter.tracking.pings if posted.prompt != encounter.tracking.prompt else ())
        self.failures = 0
        self._drawing_turn_card = False
        self._drawing_board = asyncio.Lock()
        self._pin_failed = self._pin_again = False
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
                await self.channel.post_somehow(post)

    def card_shown(self, exchange: Exchange, message: int, encounter: Encounter, shown: Post) -> None:
        if self.posted.cards.get(exchange.id) != message:
            self.entry_shown(exchange.entry, message)
        self.posted.cards[exchange.id] = message
        self._drawn[message] = (encounter.tracking.revision, shown)

    def card_settled(self, exchange: int) -> None:
        self._drawn.pop(self.posted.cards.pop(exchange, 0), None)

    def opening_shown(self, message: int, encounter: Encounter) -> None:
        self.posted.opening = message
        self._drawn[message] = (encounter.tracking.revision, opening(encounter))

    def take_turn_card(self) -> int | None:
        """Its message is to show a result from now on. It cannot while a request about it is on its way."""
        if self._drawing_turn_card:
            return None
        message, self.posted.turn_card = self.posted.turn_card, None
        self._drawn.pop(message or 0, None)
        return message

    def check_everything(self) -> None:
        """For `/board`: somebody may have deleted a message, and the turn card may be far up the channel."""
        self.channel.ask_again()
        self._pin_again = self._pin_failed
        self._drawn = dict.fromkeys(self.posted.cards.values(), (0, None))
        self.posted.revision, self.posted.prompt = 0, -1

    async def update_cards(self) -> None:
        """One card's failure does not hold back the others."""
        failure = None
        for step in (
            self._show_first_board,
            self._show_waiting,
            self._show_turn_card,
            self._mark_undone,
            self._settle_cards,
            self._retire,
            self.channel.give_advice_owed,
        ):
            try:
                await step()
            except Undelivered as error:
                failure = error
        if failure:
            raise failure

    async def _show_first_board(self) -> None:
        """Above the first card, whose buttons are then the last thing in the channel."""
        if self.posted.board is None and self.encounter.state.phase == "fighting":
            with suppress(Undelivered), given_up_if_slow():  # its own pass tries again
                await self.update_board()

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
            post = waiting_card(encounter, exchange)
            if not message or not (_look_alike(drawn, post) or await self._edited(message, post, may_lag=bool(drawn))):
                message = await self.channel.post_next(post)
                self.card_settled(exchange_id)
            self.card_shown(exchange, message, encounter, post)

    async def _mark_undone(self) -> None:
        for message, post in list(self._undone.items()):
            small_print = f"\n{hash_in_small_print(self.encounter)}" * (message == self.posted.hash_card)
            try:
                await self.channel.edit(message, replace(post, text=post.text + small_print))
            except Undelivered as failure:
                if failure.cause is Cause.PASSING:
                    raise
            del self._undone[message]
            for exchange in [each for each, shown in self.posted.cards.items() if shown == message]:
                self.card_settled(exchange)

    async def _settle_cards(self) -> None:
        for exchange, message in list(self.posted.cards.items()):
            waits = any(each.id == exchange for each in self.encounter.state.exchanges)
            if waits or exchange not in self.posted.cards or exchange in self.claimed:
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
        self._drawing_turn_card = True
        try:
            old = await self._draw_turn_card()
        finally:
            self._drawing_turn_card = False
        if old:
            self._drawn.pop(old, None)
            await self.channel.delete(old)

    async def _draw_turn_card(self) -> int | None:
        """Returns the message of one that is no longer needed."""
        encounter, old = self.encounter, self.posted.turn_card
        post, fight = turn_card(encounter), encounter.fight
        owing = {encounter.player_of(fight[action.fighter].owner) for action in fight.actions if action.left}
        if post and old and self.posted.prompt == encounter.tracking.prompt:
            post = replace(post, pings=sorted(set(encounter.tracking.pings) & owing))
            if await self._is_current(old, post):
                return None
        owed_pings, new = set(self.pings), None
        if post:
            post = replace(post, pings=sorted(owed_pings & owing))
            new = await self.channel.post_next(post)
            self._drawn[new] = (encounter.tracking.revision, post)
        self.pings -= owed_pings
        self.posted.turn_card, self.posted.prompt = new, encounter.tracking.prompt
        return old

    async def update_board(self) -> None:
        """While an encounter gathers, its opening card stands in for a board."""
        async with self._drawing_board:
            encounter = self.encounter
            if self.posted.revision == encounter.tracking.revision:
                return
            if encounter.state.phase != "gathering" or self.posted.board:
                await self._show_board(encounter)
            await self._show_opening(encounter)
            self.posted.revision = encounter.tracking.revision

    async def _show_board(self, encounter: Encounter) -> None:
        old, post = self.posted.board, board(encounter)
        if old and await self._is_current(old, post):
            if not encounter.is_open:
                await self.channel.pin(old, pinned=False)
            elif self._pin_again:
                await self._pin(old)
        elif encounter.is_open:
            self.posted.board = await self.channel.post_somehow(post)
            self._drawn[self.posted.board] = (encounter.tracking.revision, post)
            if old:
                await self.channel.delete(old)
            await self._pin(self.posted.board)

    async def _pin(self, message: int) -> None:
        self._pin_again = False
        self._pin_failed = not await self.channel.pin(message)

    async def _show_opening(self, encounter: Encounter) -> None:
        old, gathering = self.posted.opening, encounter.state.phase == "gathering"
        if (
            self.opening_is_claimed
            or not (old or gathering)
            or (old and await self._is_current(old, opening(encounter), may_lag=True))
        ):
            return
        self.posted.opening = None
        if gathering:
            self.opening_shown(await self.channel.post_somehow(opening(encounter)), encounter)
            if old:
                await self.channel.delete(old)

    def seconds_to_retiring(self) -> float | None:
        due = map(self._seconds_to_last_chance, (self.posted.board, self.posted.turn_card))
        return min((each for each in due if each is not None), default=None)

    def _seconds_to_last_chance(self, message: int | None) -> float | None:
        token = self.channel.senders.of(message) if self.channel.is_hidden else None
        return None if token is None else token.seconds_left - _LAST_CHANCE_SECONDS

    def _is_last_chance(self, message: int) -> bool:
        return (seconds := self._seconds_to_last_chance(message)) is not None and seconds < 1

    async def _retire(self) -> None:
        """In a hidden channel, a board or turn card would stay as it is for good once its token has ended."""
        if (message := self.posted.board) and self._is_last_chance(message):
            self.posted.board = None
            self._drawn.pop(message, None)
            await self.channel.delete(message)
        if (message := self.posted.turn_card) and self._is_last_chance(message):
            self._drawing_turn_card = True
            try:
                if shown := self._drawn.get(message, (0, None))[1]:
                    await self.channel.edit(message, without_buttons(shown))
            finally:
                self._drawing_turn_card = False
                self.channel.senders.forget(message)

    async def _is_current(self, message: int, post: Post, *, may_lag: bool = False) -> bool:
        """Edit it if it shows anything else. False if that takes a new message."""
        if _look_alike(self._drawn.get(message, (0, None))[1], post):
            return True
        self._drawn.pop(message, None)  # the request may fail after taking effect
        if edited := await self._edited(message, post, may_lag=may_lag):
            self._drawn[message] = (self.encounter.tracking.revision, post)
        return edited

    async def _edited(self, message: int, post: Post, *, may_lag: bool) -> bool:
        """One that `may_lag` has buttons that go on working, so in a hidden channel it is not worth a second."""
        try:
            await self.channel.edit(message, post)
        except Undelivered as failure:
            if failure.cause not in _NEEDS_A_NEW_MESSAGE:
                raise
            return may_lag and failure.cause is Cause.NO_ACCESS
        return True
