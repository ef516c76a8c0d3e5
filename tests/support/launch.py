"""`haymaker run`, aimed at a loopback fake: `python -m tests.support.launch URL [flags]`."""

import asyncio
import os
import sys
from datetime import timedelta
from pathlib import Path

import discord
from yarl import URL

from bot import cli, client, service
from bot.connection import registration
from bot.encounters import service as encounters
from bot.limits.flood import Rate
from bot.store import schema

NOBODY = 65534


def point_at(base_url: str) -> None:
    """Aim discord.py at the fake. Call this in the bot's process, before the bot logs in."""
    if URL(base_url).host != "127.0.0.1":
        raise ValueError(f"not a loopback address: {base_url}")
    discord.http.Route.BASE = f"{base_url}/api/v10"  # REST, callbacks and follow-ups
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = URL(base_url).with_scheme("ws")
    discord.Asset.BASE = f"{base_url}/cdn"  # not served: keeps avatar reads off the network


async def noop(interaction: discord.Interaction) -> None:
    """The benchmark's yardstick."""
    await interaction.response.send_message("Nothing.", ephemeral=True)


def main(url, *flags):
    point_at(url)
    if "unlimited" in flags:
        client.USUAL_RATE = Rate(burst=10**9, per_second=1)
    if "impatient" in flags:  # the same retries, with no time between them
        service.RETRY_SECONDS = [0] * len(service.RETRY_SECONDS)
        registration.RETRY_SECONDS = [0.05] * len(registration.RETRY_SECONDS)
        registration.REST_SECONDS = 0
        discord.backoff.ExponentialBackoff.delay = lambda _: 0
    if "sleepy" in flags:  # a file called "slept" puts the clock a day ahead
        encounters.CHECK_CLOCK_SECONDS = 0.05
        encounters.utcnow = lambda: discord.utils.utcnow() + timedelta(days=Path("slept").exists())
    if "noop" in flags:
        setup = client.Haymaker.setup_hook

        async def with_noop(bot):
            bot.tree.add_command(discord.app_commands.Command(name="noop", description="Nothing", callback=noop))
            await setup(bot)

        client.Haymaker.setup_hook = with_noop
    if "unprivileged" in flags and os.geteuid() == 0:  # root can write to anything
        # While Python's own files can still be read.
        cli._version()
        migrations = schema.migrations()
        schema.migrations = lambda: migrations
        asyncio.run(asyncio.to_thread(int))
        os.setuid(NOBODY)
    cli.main(["run"])


if __name__ == "__main__":
    main(*sys.argv[1:])
