"""The Discord client."""

import hashlib
import json
import logging
from collections.abc import Callable
from pathlib import Path

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.encounters.retention import Traces
from bot.encounters.service import EncounterService
from bot.limits.background import BackgroundWork
from bot.limits.flood import USUAL_RATE, FloodLimit
from bot.limits.pacing import Pacing
from bot.store import meta
from bot.store.database import Database

EXTENSION = "cogs.extension"
SHUTDOWN_SECONDS = 15
# discord.py wraps what Discord answers, but lets a broken connection through as it is.
REQUEST_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    pin_messages=True,
)

log = logging.getLogger(__name__)


class Haymaker(commands.Bot):
    def __init__(self, database: Path, die: Callable[[int], int] | None) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            max_messages=None,
        )
        self.database = Database(database)
        self.work = BackgroundWork()
        self.encounters = EncounterService(self.database, self.work, die)
        self.traces = Traces(self.database, self.work)
        self.flood_limit = FloodLimit(USUAL_RATE)
        self.pacing = Pacing()
        self.answering: set[int] = set()  # interactions in flight

    async def setup_hook(self) -> None:
        await self.database.open()
        await self.load_extension(EXTENSION)
        await self._sync_if_changed()
        await self.encounters.arm_stored_deadlines()

    async def close(self) -> None:
        await self.work.finish(SHUTDOWN_SECONDS)
        try:
            await super().close()
        finally:
            await self.database.close()

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def _sync_if_changed(self) -> None:
        tree = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps([self.application_id, tree], sort_keys=True).encode()).hexdigest()
        if await self.database.read(meta.get, "commands") == digest and not await self._commands_are_missing():
            return
        try:
            await self.tree.sync()
        except REQUEST_FAILURES as error:
            log.error("The slash commands could not be registered, and will be at the next start: %s", error)
        else:
            await self.database.write(meta.put, "commands", digest)
            log.info("Registered %d slash commands", len(tree))

    async def _commands_are_missing(self) -> bool:
        """Another program with the same token may have replaced them."""
        try:
            registered = await self.tree.fetch_commands()
        except REQUEST_FAILURES:
            return False
        return {command.name for command in registered} != {command.name for command in self.tree.get_commands()}


def create_bot(database: Path, *, die: Callable[[int], int] | None = None) -> Haymaker:
    """`die(sides)` replaces all dice, for tests and the demo."""
    return Haymaker(database, die)
