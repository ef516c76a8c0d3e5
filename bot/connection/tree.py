"""What happens to a slash command or a request for suggestions before its own code runs."""

import logging
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands

from bot.connection.requests import REQUEST_FAILURES, in_brief
from bot.limits.lengths import require_short
from rules.errors import Refusal

if TYPE_CHECKING:
    from bot.client import Haymaker

# Discord sent a command as another release, or another copy of the bot, declares it.
STALE_COMMAND = (app_commands.CommandNotFound, app_commands.CommandSignatureMismatch, app_commands.TransformerError)
_INVALID_BODY = 50035
log = logging.getLogger(__name__)


class Tree(app_commands.CommandTree["Haymaker"]):
    async def interaction_check(self, interaction: discord.Interaction["Haymaker"], /) -> bool:
        if interaction.type is not discord.InteractionType.autocomplete:
            _require_as_declared(interaction)
            return True
        if not self.client.flood_limit.admits_suggestions(interaction.user.id):
            return False
        try:
            require_short(interaction)
        except Refusal:
            await suggest_nothing(interaction)
            return False
        return True


@lru_cache
def _choices_by_option(command: app_commands.Command[Any, ..., Any]) -> dict[str, list[object]]:
    return {each.display_name: [choice.value for choice in each.choices] for each in command.parameters}


def _require_as_declared(interaction: discord.Interaction) -> None:
    """discord.py would drop an option that it does not know, and let through a choice that it never offered."""
    if isinstance(command := interaction.command, app_commands.Command):
        choices = _choices_by_option(command)
        for name, value in interaction.namespace:
            if name not in choices or (choices[name] and value not in choices[name]):
                raise app_commands.CommandSignatureMismatch(command)


async def suggest_nothing(interaction: discord.Interaction) -> None:
    with suppress(*REQUEST_FAILURES):
        await interaction.response.autocomplete([])


def _is_our_fault(record: logging.LogRecord) -> bool:
    """discord.py logs whatever goes wrong with suggestions as an ERROR, and has no hook for it."""
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, REQUEST_FAILURES + STALE_COMMAND) and getattr(error, "code", None) != _INVALID_BODY:
        log.warning("Suggestions were not delivered (%s)", in_brief(error))
        return False
    return True


logging.getLogger("discord.app_commands.tree").addFilter(_is_our_fault)
