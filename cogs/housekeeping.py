"""Noticing that a channel or a server has gone, and sweeping its data away when its time is up."""

import discord
from discord.ext import commands

from bot.client import Haymaker
from bot.encounters import retention
from bot.encounters.service import now
from bot.store import erasure
from bot.store.errors import StoreError
from cogs.messages.failures import Cause, Undelivered, requested
from cogs.messages.keeper import MessageKeeper

SWEEP_EVERY_SECONDS = 86_400


class Housekeeping(commands.Cog):
    def __init__(self, bot: Haymaker) -> None:
        self._bot = bot
        self._in_use: set[int] = set()  # channels whose use has been noted since the last sweep

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        guild, channel = interaction.guild_id, interaction.channel_id
        if guild and channel and channel not in self._in_use and not self._bot.work.closing:
            self._in_use.add(channel)
            self._bot.work.run_merged(("in use", channel), lambda: self._mark_in_use(guild, channel))

    async def _mark_in_use(self, guild: int, channel: int) -> None:
        try:
            await self._bot.database.write(erasure.mark_in_use, guild, channel)
        except StoreError:
            self._in_use.discard(channel)  # the command meets the same fault, and reports it

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        self._bot.work.later("sweep", 0, self._sweep)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_remove")
    async def _servers_changed(self, _: discord.Guild) -> None:
        self._bot.work.run_merged("servers", self._mark_servers)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._gone(channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, payload: discord.RawThreadDeleteEvent) -> None:
        await self._gone(payload.thread_id)

    async def _gone(self, channel: int) -> None:
        MessageKeeper.of(self._bot).forget_channel(channel)
        await self._bot.database.write(erasure.mark_channel_gone, channel, now())

    async def _mark_servers(self) -> None:
        # A server in an outage is still listed, so its data stays.
        if self._bot.is_ready() and not self._bot.work.closing:
            self._in_use.clear()
            await self._bot.database.write(erasure.mark_guilds, [guild.id for guild in self._bot.guilds], now())

    async def _sweep(self) -> None:
        self._bot.work.later("sweep", SWEEP_EVERY_SECONDS, self._sweep)
        if self._bot.is_ready():
            await self._mark_servers()
            await self._find_deleted_channels()
            await retention.sweep(self._bot.database, now())
            await self._bot.traces.remove()

    async def _find_deleted_channels(self) -> None:
        """Those deleted while the bot was down. Only Discord's word counts: a gap in the cache proves nothing."""
        for guild_id, channel in await self._bot.database.read(erasure.present_channels):
            guild = self._bot.get_guild(guild_id)
            if guild and not guild.unavailable and guild.get_channel(channel) is None:
                try:
                    await requested(self._bot.fetch_channel(channel))
                except Undelivered as failure:
                    if failure.cause is Cause.NO_CHANNEL:
                        await self._gone(channel)
