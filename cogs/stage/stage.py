"""Runs the passes over each scene in the background, and stores the ids of their messages."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

from discord.ext import commands
from msgspec import structs

from bot.client import Haymaker
from bot.records import Outcome, Posted, Reminder, Table
from bot.store import encounters
from bot.store.errors import StoreError
from cogs.stage.scene import Scene
from cogs.trouble import Trouble, Undelivered
from cogs.views import card
from rules import codec

# Requests in flight. Under load the rest wait, and are merged with what comes after them; replies never wait.
BOARDS_AT_ONCE, CARDS_AT_ONCE = 4, 16
RETRY_SECONDS, RETRIES = 20, 5
log = logging.getLogger(__name__)


class Stage(commands.Cog):
    def __init__(self, bot: Haymaker) -> None:
        self._bot = bot
        self._posted: dict[int, Posted] = {}
        self._scenes: dict[int, Scene] = {}
        self._stored: dict[int, bytes] = {}
        self._unsaved: set[int] = set()
        self._slots = {"board": asyncio.Semaphore(BOARDS_AT_ONCE), "cards": asyncio.Semaphore(CARDS_AT_ONCE)}

    @classmethod
    def of(cls, bot: Haymaker) -> "Stage":
        return cast(Stage, bot.get_cog(cls.__cog_name__))

    async def cog_load(self) -> None:
        self._posted = await self._bot.database.read(encounters.all_posted)
        self._bot.tables.on_deadline.append(self.announce)
        self._bot.work.chore("catch up", self._catch_up)

    async def _catch_up(self) -> None:
        """Show what a crash or an outage kept from being shown."""
        for encounter in list(self._posted):
            table = await self._bot.database.read(encounters.table_by_id, encounter)
            if table and encounter in self._posted and encounter not in self._scenes:
                scene = Scene(self._bot, table, self._posted[encounter])
                if not (table.is_open and scene.is_up_to_date()):
                    self.refresh(self.scene(table), table)

    def scene(self, table: Table) -> Scene:
        if table.id not in self._scenes:
            self._scenes[table.id] = Scene(self._bot, table, self._posted.setdefault(table.id, Posted()))
        return self._scenes[table.id]

    def refresh(self, scene: Scene, table: Table, pings: tuple[int, ...] = ()) -> None:
        """Call this once a command has been answered, so that what it posts comes after the answer.

        Take the scene before that answer: if the encounter closes meanwhile, it would be made anew.
        """
        if table.ledger.revision >= scene.table.ledger.revision:
            scene.table = table
        scene.pings.update(pings)
        scene.failures = 0
        self._tend(scene, "cards", scene.tend_cards)
        self._tend(scene, "board", scene.tend_board)

    def forget_channel(self, channel: int) -> None:
        for scene in [each for each in self._scenes.values() if each.table.channel == channel]:
            self._retire(scene)

    def _tend(self, scene: Scene, part: str, tend: Callable[[], Awaitable[None]]) -> None:
        key = (part, scene.table.id)

        async def job() -> None:
            try:
                async with self._slots[part]:
                    await tend()
            except Undelivered as failure:
                if failure.trouble is Trouble.PASSING:
                    scene.failures += 1
                    self._bot.work.later(key, RETRY_SECONDS if scene.failures <= RETRIES else None, job)
                elif not scene.table.is_open:
                    self._retire(scene)
            if not scene.table.is_open and scene.is_up_to_date():
                self._retire(scene)
            self._unsaved.add(scene.table.id)
            self._bot.work.chore("message ids", self._save)

        self._bot.work.chore(key, job)

    def _retire(self, scene: Scene) -> None:
        self._scenes.pop(scene.table.id, None)
        self._posted.pop(scene.table.id, None)

    async def _save(self) -> None:
        """All channels in one commit. A board that was only edited is not worth one: at worst it is edited again."""
        changes: dict[int, bytes | None] = {}
        ids: dict[int, bytes] = {}
        cards: dict[Scene, set[tuple[int, int]]] = {}
        while self._unsaved:
            encounter = self._unsaved.pop()
            if (scene := self._scenes.get(encounter)) and scene.unsaved_cards:
                cards[scene] = set(scene.unsaved_cards)
            if (posted := self._posted.get(encounter)) is None:
                changes[encounter] = None
                self._stored.pop(encounter, None)
            elif (now := codec.encode(structs.replace(posted, revision=0))) != self._stored.get(encounter):
                changes[encounter], ids[encounter] = codec.encode(posted), now
        rows = [(scene.table.id, *card) for scene, shown in cards.items() for card in shown]
        try:
            if changes or rows:
                await self._bot.database.write(encounters.save_posted, changes, rows)
        except StoreError as error:
            self._unsaved.update(changes, (scene.table.id for scene in cards))
            log.warning("Message ids will be saved later, since the database cannot be used: %s", error)
            return
        self._stored |= ids
        for scene, shown in cards.items():
            scene.unsaved_cards -= shown

    async def announce(self, result: Outcome | Reminder) -> None:
        """Show what no command in the channel brought about."""
        table, scene = result.table, self.scene(result.table)
        # A new message first: it revives an archived thread, where edits would fail.
        if isinstance(result, Reminder):
            await scene.remind(table, result.owed)
        else:
            with suppress(Undelivered):
                scene.entry_shown(result.entry.n, await scene.channel.post(card.summary(result.entry)))
        self.refresh(scene, table, result.pings if isinstance(result, Outcome) else ())
