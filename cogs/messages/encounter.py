"""One encounter's messages. Each pass compares what is posted with the latest state, and mends the difference."""

from collections.abc import Collection, Container, Sequence
from contextlib import suppress

from bot.client import Haymaker
from bot.encounters.waiting import owed
from bot.limits.slots import given_up_if_slow
from bot.store.records import Encounter, Entry, Outcome, Posted
from cogs.messages.board import Board
from cogs.messages.cards import Cards
from cogs.messages.channel import Channel
from cogs.messages.failures import Undelivered
from cogs.messages.ledger import Ledger
from cogs.messages.recovery import recover
from cogs.messages.turn import TurnCard
from cogs.views.fight.turn_card import reminder
from rules.frozen import replace


class EncounterMessages:
    def __init__(
        self, bot: Haymaker, encounter: Encounter, posted: Posted, unshown: Sequence[Entry] | None, held: Container[int]
    ) -> None:
        """`unshown` is None unless an earlier run of the bot has posted here, which may have been cut short."""
        self._database = bot.database
        self.posted, self.channel = posted, Channel(bot, encounter.channel)
        self.ledger = Ledger(encounter, posted, self.channel, held)
        self.board, self.turn_card = Board(self.ledger), TurnCard(self.ledger)
        self.cards = Cards(self.ledger, bot.database)
        self.failures = 0
        self.stored: Posted | None = None  # as it was last saved, but for its revision
        self._unshown = unshown
        self._last_entry = unshown[-1].n if unshown else posted.shown

    @property
    def encounter(self) -> Encounter:
        return self.ledger.encounter

    def note(self, encounter: Encounter, outcome: Outcome | None) -> None:
        self.failures = 0
        if encounter.tracking.revision >= self.encounter.tracking.revision:
            self.ledger.encounter = encounter
        if outcome:
            self._last_entry = max(self._last_entry or 0, outcome.entry.n)
            self.turn_card.ping(outcome.pings)
            if outcome.undone:
                self.cards.undo(outcome.undone, outcome.entry, outcome.undone_cards)

    def note_shown(self) -> None:
        if not self.ledger.is_held and self._unshown is None:
            self.posted.shown = min(self.cards.owed) - 1 if self.cards.owed else self._last_entry

    @property
    def _ending(self) -> int | None:
        """The message that says whose move it is."""
        return self.posted.turn_card or max(self.posted.cards.values(), default=None)

    @property
    def is_buried(self) -> bool:
        return self.encounter.is_open and self._ending is not None and not self.channel.is_last(self._ending)

    @property
    def to_store(self) -> Posted:
        """A card that is about to move is stored as out of date, so that the next start would look for it."""
        card_number = 0 if self.is_buried else self.posted.card_number
        return replace(self.posted, card_number=card_number, cards=dict(self.posted.cards))

    @property
    def is_finished(self) -> bool:
        is_all_shown = not (self.ledger.is_held or self.cards.owed) and self._unshown is None
        return not self.encounter.is_open and is_all_shown and self.posted.is_up_to_date(self.encounter)

    def check_everything(self) -> None:
        """For `/board`: somebody may have deleted a message, and talk may have pushed the cards up the channel."""
        for each in (self.channel, self.board, self.cards):
            each.check_again()
        if self._ending:
            self.channel.note_buried(self._ending)

    async def remind(self, encounter: Encounter, debts: Collection[int]) -> None:
        fighters = owed(encounter.fight) if debts else {}
        if post := reminder(encounter, {each: fighters[each] for each in debts}):
            with suppress(Undelivered):
                await self.channel.post(post)

    async def update_cards(self) -> None:
        """One card's failure does not hold back the others."""
        encounter, failure = self.encounter, None
        if self._unshown is not None and await recover(self.ledger, self.cards, self._unshown, self._database):
            self._unshown = None
        for step in (
            self.show_first_board,
            self.cards.post_owed,
            self.cards.show_waiting,
            self.turn_card.update,
            self.cards.mark_undone,
            self.cards.settle,
            self._retire,
        ):
            if not self.ledger.is_settled_at(encounter):
                break
            try:
                await step(encounter)
            except Undelivered as error:
                failure = error
        self.note_shown()
        await self.channel.access.give_advice_owed()
        if failure:
            raise failure

    async def show_first_board(self, encounter: Encounter) -> None:
        """Above the first card, whose buttons are then the last thing in the channel."""
        if self.posted.board is None and encounter.state.phase == "fighting":
            with suppress(Undelivered), given_up_if_slow():  # its own pass tries again
                await self.board.update()

    def seconds_to_retiring(self) -> float | None:
        due = map(self.channel.seconds_to_last_chance, (self.posted.board, self.posted.turn_card))
        return min((each for each in due if each is not None), default=None)

    async def _retire(self, encounter: Encounter) -> None:
        await self.board.retire()
        await self.turn_card.retire(encounter)
