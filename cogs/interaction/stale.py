"""Slash commands that never reached their own code."""

from typing import cast

import discord
from discord import app_commands

from bot.client import Haymaker
from bot.connection.tree import STALE_COMMAND, suggest_nothing
from cogs.interaction.call import Call, handle
from rules.errors import Refusal

OUT_OF_DATE = "Discord's copy of that command is out of date, so nothing was done. Reload Discord, and try again."


async def on_error(interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
    if isinstance(error, STALE_COMMAND):
        cast(Haymaker, interaction.client).registration.look_again()
    if interaction.type is discord.InteractionType.autocomplete:
        await suggest_nothing(interaction)
    else:
        await handle(interaction, _fail, Refusal(OUT_OF_DATE) if isinstance(error, STALE_COMMAND) else error)


async def _fail(_: Call, error: Exception) -> None:
    raise error
