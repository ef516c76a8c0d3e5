"""The Discord client."""

from collections.abc import Callable
from pathlib import Path

import discord
from discord import app_commands
from discord.ext import commands

from bot.connection.registration import Registration
from bot.connection.requests import LONGEST_SLEEP_SECONDS, needless_waits_fail_at_once
from bot.connection.tree import Tree
from bot.encounters.restoring import reseed_if_restored
from bot.encounters.retention import Traces
from bot.encounters.service import EncounterService, now
from bot.forecast.forecaster import Forecaster
from bot.internals import silence_voice_warnings
from bot.limits.background import BackgroundWork
from bot.limits.flood import USUAL_RATE, FloodLimit
from bot.limits.pacing import Pacing
from bot.store.database import Database
from rules.commands import Attack

EXTENSION = "cogs.extension"
SHUTDOWN_SECONDS = 15
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    pin_messages=True,
    connect=True,  # a voice channel's chat is closed without it
)


class Haymaker(commands.Bot):
    def __init__(self, database: Path, die: Callable[[int], int] | None) -> None:
        silence_voice_warnings()
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            max_messages=None,
            max_ratelimit_timeout=LONGEST_SLEEP_SECONDS,
            http_trace=needless_waits_fail_at_once(),
            tree_cls=Tree,
        )
        self.database = Database(database)
        self.work = BackgroundWork()
        self.encounters = EncounterService(self.database, self.work, die)
        self.forecaster = Forecaster(self.work)
        self.traces = Traces(self.database, self.work)
        self.registration = Registration(self.tree, self.work)
        self.flood_limit = FloodLimit(USUAL_RATE)
        self.pacing = Pacing()
        self.answering: set[int] = set()  # interactions in flight
        self.refused_attacks: dict[int, Attack] = {}  # each of which may yet begin a quick fight

    async def setup_hook(self) -> None:
        await self.database.open()
        await self.database.write(reseed_if_restored, now())
        await self.load_extension(EXTENSION)
        await self.registration.ensure()
        await self.encounters.arm_stored_deadlines()

    async def close(self) -> None:
        await self.forecaster.close()
        await self.work.finish(SHUTDOWN_SECONDS)
        try:
            await super().close()
        finally:
            await self.database.close()

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)


def create_bot(database: Path, *, die: Callable[[int], int] | None = None) -> Haymaker:
    """`die(sides)` replaces all dice, for tests and the demo."""
    return Haymaker(database, die)
