"""What the owners of one encounter's messages share."""

from collections.abc import Container

from msgspec import Struct

from bot.store.records import Encounter, Posted
from cogs.messages.channel import Channel


class Ledger(Struct, eq=False):
    encounter: Encounter
    posted: Posted
    channel: Channel
    held: Container[int]  # the channels where an answer is on its way
    unsaved_cards: set[tuple[int, int]] = set()  # each an entry, and a message that shows it

    @property
    def is_held(self) -> bool:
        return self.encounter.channel in self.held

    def is_settled_at(self, encounter: Encounter) -> bool:
        """If not, a pass over that state gives way: another follows the last answer."""
        return self.encounter is encounter and not self.is_held

    def entry_shown(self, entry: int, message: int | None) -> None:
        if entry and message:
            self.unsaved_cards.add((entry, message))
