"""The board, and the opening card that stands in for it while an encounter gathers."""

import asyncio

from bot.store.records import Encounter
from cogs.messages.ledger import Ledger
from cogs.views.fight.board import board
from cogs.views.fight.opening import facts_on_opening, opening


class Board:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._posted, self._channel = ledger, ledger.posted, ledger.channel
        self._drawing = asyncio.Lock()
        self._pin_failed = self._pin_again = False
        self._on_opening: int | None = None

    def opening_shown(self, message: int, encounter: Encounter) -> None:
        self._posted.opening, self._on_opening = message, facts_on_opening(encounter)
        self._channel.note_drawn(message, opening(encounter))

    def check_again(self) -> None:
        self._pin_again, self._on_opening, self._posted.revision = self._pin_failed, None, 0

    async def update(self) -> None:
        async with self._drawing:
            encounter = self._ledger.encounter
            if self._posted.revision == encounter.tracking.revision:
                return
            if encounter.state.phase != "gathering" or self._posted.board:
                await self._show_board(encounter)
            if self._ledger.is_settled_at(encounter):
                await self._show_opening(encounter)
                self._posted.revision = encounter.tracking.revision

    async def _show_board(self, encounter: Encounter) -> None:
        old, post = self._posted.board, board(encounter)
        if old and await self._channel.keep_current(old, post):
            if not encounter.is_open:
                await self._channel.pin(old, pinned=False)
            elif self._pin_again:
                await self._pin(old)
        elif encounter.is_open:
            self._posted.board = await self._channel.post(post)
            self._channel.note_drawn(self._posted.board, post)
            await self._channel.delete(old)
            await self._pin(self._posted.board)

    async def _pin(self, message: int) -> None:
        self._pin_again = False
        self._pin_failed = not await self._channel.pin(message)

    async def _show_opening(self, encounter: Encounter) -> None:
        old, gathering = self._posted.opening, encounter.state.phase == "gathering"
        if not (old or gathering) or (facts := facts_on_opening(encounter)) == self._on_opening:
            return
        self._on_opening = None
        if old and await self._channel.keep_current(old, opening(encounter), may_lag=True):
            self._on_opening = facts
            return
        self._posted.opening = None
        if gathering:
            self.opening_shown(await self._channel.post(opening(encounter)), encounter)
            await self._channel.delete(old)

    async def retire(self) -> None:
        if self._channel.is_last_chance(message := self._posted.board):
            self._posted.board = None
            await self._channel.delete(message)
