"""The cards of exchanges and the results of commands: those that wait, are settled, are undone, or are still owed."""

from collections.abc import Awaitable, Iterable
from contextlib import suppress
from functools import partial

from bot.encounters import reading
from bot.store.database import Database
from bot.store.errors import or_else
from bot.store.records import Encounter, Entry
from cogs.messages.failures import Cause, Undelivered
from cogs.messages.ledger import Ledger
from cogs.views.fight import card
from cogs.views.fight.seeds import hash_in_small_print
from cogs.views.fight.waiting_card import waiting_card_off_the_loop
from cogs.views.post import Post
from cogs.views.reports.damage import told_or_damaged
from rules.frozen import replace
from rules.model import Exchange

_HOPELESS = (Cause.AUTOMOD, Cause.INVALID, Cause.NO_CHANNEL)


class Cards:
    def __init__(self, ledger: Ledger, database: Database) -> None:
        self._ledger, self._posted, self._channel = ledger, ledger.posted, ledger.channel
        self._database = database
        self.owed: dict[int, Post] = {}  # results that have yet to reach the channel, by entry
        self._undone: dict[int, Post] = {}  # by the message that is to be marked
        self._checked_at: dict[int, int] = {}  # the revision, by exchange

    def shown(self, exchange: Exchange, message: int, encounter: Encounter, post: Post) -> None:
        if self._posted.cards.get(exchange.id) != message:
            self._ledger.entry_shown(exchange.entry, message)
        self._posted.cards[exchange.id], self._checked_at[exchange.id] = message, encounter.tracking.revision
        self._channel.note_drawn(message, post)

    def settled(self, exchange: int) -> None:
        self._checked_at.pop(exchange, None)
        self._channel.forget(self._posted.cards.pop(exchange, None))

    def check_again(self) -> None:
        self._checked_at.clear()

    def undo(self, undone: Entry, by: Entry, stored_cards: Iterable[int]) -> None:
        unsaved = (message for entry, message in self._ledger.unsaved_cards if entry == undone.n)
        post = told_or_damaged(lambda entry: card.undone_card(entry, by), undone)
        self._undone |= dict.fromkeys((*stored_cards, *unsaved), post)

    async def sent_or_owed(self, entry: int, post: Post, sending: Awaitable[int]) -> int | None:
        """A result that does not get through is left to the next pass."""
        try:
            message = await sending
        except Undelivered as failure:
            if failure.cause not in _HOPELESS:
                self.owed[entry] = post
            return None
        self._ledger.entry_shown(entry, message)
        return message

    async def post_owed(self, _: Encounter) -> None:
        for entry in sorted(self.owed):
            try:
                self._ledger.entry_shown(entry, await self._channel.post_next(self.owed[entry]))
            except Undelivered as failure:
                if failure.cause not in _HOPELESS:
                    raise
            del self.owed[entry]

    async def put_owed_on(self, message: int) -> None:
        entry = min(self.owed)
        with suppress(Undelivered):
            await self._channel.edit(message, self.owed[entry])
            self._ledger.entry_shown(entry, message)
            del self.owed[entry]

    async def show_waiting(self, encounter: Encounter) -> None:
        for exchange in encounter.state.exchanges:
            if not self._ledger.is_settled_at(encounter):
                return
            old = self._posted.cards.get(exchange.id)
            # With ordered turns there is no turn card meanwhile, so this is the one that ends the channel.
            comes_down = (
                not self._channel.is_last(old) and not encounter.fight.free_turns and self._channel.can_change(old)
            )
            if old and not comes_down and self._checked_at.get(exchange.id) == encounter.tracking.revision:
                continue
            post = await waiting_card_off_the_loop(encounter, exchange)
            if not self._ledger.is_settled_at(encounter):
                return
            if old and not comes_down and await self._channel.keep_current(old, post, may_lag=True):
                self.shown(exchange, old, encounter, post)
                continue
            # One that moves is no follow-up, which would be drawn as part of the command that buried it.
            new = await (
                self._channel.post(replace(post, unpinged=post.pings)) if old else self._channel.post_next(post)
            )
            if old and exchange.id not in (each.id for each in self._ledger.encounter.state.exchanges):
                await self._channel.delete(new)  # the old one was answered meanwhile
            else:
                self.shown(exchange, new, encounter, post)
                await self._channel.delete(old)

    async def mark_undone(self, encounter: Encounter) -> None:
        for message, post in list(self._undone.items()):
            small_print = f"\n{hash_in_small_print(encounter)}" * (message == self._posted.hash_card)
            await self._edited(message, replace(post, text=post.text + small_print))
            del self._undone[message]
            for exchange in [each for each, shown in self._posted.cards.items() if shown == message]:
                self.settled(exchange)

    async def settle(self, encounter: Encounter) -> None:
        for exchange in self._posted.cards.keys() - {each.id for each in encounter.state.exchanges}:
            entry = await self._database.read(reading.settling_entry, encounter, exchange)
            if not self._ledger.is_settled_at(encounter):
                return
            withdrawn = card.withdrawn_card
            post = or_else(partial(card.settled_card, entry, exchange), withdrawn) if entry else withdrawn()
            message = self._posted.cards[exchange]
            if post is None:  # the card of the next question has all that this one had
                await self._channel.delete(message)
            else:
                if not await self._edited(message, post) and entry:
                    message = await self._channel.post(post)
                self._ledger.entry_shown(entry.n if entry else 0, message)
            self.settled(exchange)

    async def _edited(self, message: int, post: Post) -> bool:
        try:
            await self._channel.edit(message, post)
        except Undelivered as failure:
            if failure.cause is Cause.PASSING:
                raise
            return False
        return True
