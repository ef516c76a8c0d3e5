"""The turn card, which is posted anew whenever the fight moves on or anything is posted below it."""

import asyncio
from collections.abc import Iterable

from bot.encounters.waiting import owed
from bot.store.records import Encounter
from cogs.messages.ledger import Ledger
from cogs.views.access import without_buttons
from cogs.views.fight.turn_card import passing_hint, turn_card
from cogs.views.post import Post
from rules.frozen import replace


class TurnCard:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._posted, self._channel = ledger, ledger.posted, ledger.channel
        self._busy = asyncio.Lock()
        self._pings: set[int] = set()

    def ping(self, users: Iterable[int]) -> None:
        self._pings.update(users)

    def take(self) -> int | None:
        """Its message is to show a result from now on. It cannot while a request about it is on its way."""
        if self._busy.locked() or not self._channel.is_last(message := self._posted.turn_card):
            return None
        self._posted.turn_card = None
        self._channel.forget(message)
        return message

    async def update(self, encounter: Encounter) -> None:
        old, card_number, pings = self._posted.turn_card, encounter.tracking.card_number, set(self._pings)
        if self._posted.card_number != card_number:  # also those that an earlier run of the bot never got to
            pings.update(encounter.tracking.pings)
        post, new = self._post(encounter, pings), None
        async with self._busy:
            if post:
                may_stay = self._posted.card_number == card_number and self._channel.is_last(old)
                if old and may_stay and await self._channel.keep_current(old, post):
                    return
                new = await self._channel.post_next(post)
                self._channel.note_drawn(new, post)
        self._pings -= pings
        self._posted.turn_card, self._posted.card_number = new, card_number
        await self._channel.delete(old)

    def _post(self, encounter: Encounter, pings: set[int]) -> Post | None:
        """None while the channel needs none, as when it ends with the one attack that everybody waits on."""
        fight = encounter.fight
        if fight.phase != "fighting":
            return None
        if fight.exchanges and not fight.free_turns:
            card = self._posted.cards.get(fight.exchanges[0].id)
            if card is None or self._channel.is_last(card):
                return None
        movers = {encounter.player_of(fighter.owner) for fighter in owed(fight).values()}
        mentioned = sorted({*pings, *encounter.tracking.pings} & movers)
        number = encounter.tracking.card_number
        post = turn_card(encounter, hint=self._posted.hinted in (None, number))
        if passing_hint(fight.game) in post.text:
            self._posted.hinted = number
        return replace(post, pings=mentioned, unpinged=set(mentioned) - pings)

    async def retire(self, encounter: Encounter) -> None:
        if (message := self._posted.turn_card) and self._channel.is_last_chance(message):
            async with self._busy:
                try:
                    if post := self._post(encounter, set()):
                        await self._channel.edit(message, without_buttons(post))
                finally:
                    self._channel.forget(message)
                    self._channel.tokens.forget(message)
