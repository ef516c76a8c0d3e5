"""Where a committed command is shown: on a message that is there if that will do, and else in a new one."""

from contextlib import suppress

from msgspec import Struct

from bot.store.records import Outcome
from cogs.messages.answer import Answer
from cogs.messages.encounter import EncounterMessages
from cogs.messages.failures import Undelivered
from cogs.views.post import Post
from rules.frozen import replace
from rules.model import Exchange
from rules.queries.secrecy import PUBLIC


class Placing(Struct, frozen=True):
    _messages: EncounterMessages
    _answer: Answer
    _outcome: Outcome

    @property
    def has_opening(self) -> bool:
        return self._messages.posted.opening is not None

    @property
    def ends_turn_card(self) -> bool:
        return self._messages.posted.card_number != self._outcome.encounter.tracking.card_number

    def has_card(self, exchange: int) -> bool:
        return exchange in self._messages.posted.cards

    @property
    def _is_aside(self) -> bool:
        """A reply would show a command's secret options to anybody, or point at a message that is about to go."""
        if self._answer.tapped:
            return self._answer.tapped != self._messages.posted.opening
        return PUBLIC.line(line := self._outcome.entry.line) != line

    async def publish(self, post: Post) -> int | None:
        with suppress(Undelivered):
            return await self._messages.channel.publish(self._answer, post, aside=self._is_aside)
        return None

    def _shown_in(self, message: int) -> None:
        self._messages.ledger.entry_shown(self._outcome.entry.n, message)

    async def result(self, post: Post) -> int | None:
        publish = self._messages.channel.publish(self._answer, post, aside=self._is_aside)
        return await self._messages.cards.sent_or_owed(self._outcome.entry.n, post, publish)

    async def result_on_turn_card(self, post: Post) -> None:
        """The turn card that a tap has used up becomes its result."""
        answer, channel = self._answer, self._messages.channel
        if message := self._messages.turn_card.take():
            with suppress(Undelivered):
                if answer.tapped != message or not await channel.replace_tapped(answer, post):
                    await answer.acknowledge()
                    await channel.edit(message, post)
                self._shown_in(message)
                return
            await channel.delete(message)
        await self.result(post)

    async def follow_up(self, post: Post) -> None:
        """Once the command itself has been answered."""
        await self._messages.cards.sent_or_owed(self._outcome.entry.n, post, self._messages.channel.post_next(post))

    async def opening(self, post: Post) -> None:
        if message := await self.publish(post):
            self._messages.board.opening_shown(message, self._outcome.encounter)

    async def on_opening(self, post: Post) -> None:
        """At once if that card was tapped. Otherwise the board's pass brings it up to date."""
        message = self._answer.tapped
        if message and message == self._messages.posted.opening and await self._answer.replace_tapped(post):
            self._messages.board.opening_shown(message, self._outcome.encounter)
        else:
            await self._answer.acknowledge()

    async def board_first(self) -> None:
        await self._messages.show_first_board(self._outcome.encounter)

    async def with_hash(self, post: Post) -> None:
        """A result that also bears the hash of the seed, which has to outlast an undo."""
        self._messages.posted.hash_card = await self.result(post)

    async def wait(self, exchange: Exchange, post: Post, text: str) -> None:
        if message := await self.publish(replace(post, text=text)):
            self._messages.cards.shown(exchange, message, self._outcome.encounter, post)

    async def on_tapped_card(self, exchange: int, post: Post, next_wait: Exchange | None) -> bool:
        """Not on one whose place another card has taken."""
        messages, tapped = self._messages, self._answer.tapped
        if not tapped or messages.posted.cards.get(exchange, tapped) != tapped:
            return False
        if not await messages.channel.replace_tapped(self._answer, post):
            return False
        self._shown_in(tapped)
        messages.cards.settled(exchange)
        if next_wait:
            messages.cards.shown(next_wait, tapped, self._outcome.encounter, post)
        return True
