"""Every use of what discord.py and aiosqlite do not promise. tests/bot/test_internals.py tries each."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import aiosqlite
import discord

T = TypeVar("T")


class Connection(aiosqlite.Connection):
    async def perform(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """A whole function on the connection's thread, where aiosqlite alone would hop there for each statement.

        Not `run`: before 0.22 a connection is a `Thread`, whose own that is.
        """
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


async def registered_commands(client: discord.Client) -> Sequence[Mapping[str, Any]]:
    """As Discord sends them. `fetch_commands` misreads where a command may be used."""
    return await client.http.get_global_commands(client.application_id or 0)


async def forget_failed_login(client: discord.Client) -> None:
    """Each login opens a session of its own, and closing that closes the connector too."""
    await client.http.close()
    client.http.connector = discord.utils.MISSING


def response_to(interaction: discord.Interaction) -> discord.InteractionResponse:
    """Its own `response` makes a cycle with it, which would leave all that it holds to the garbage collector."""
    return discord.InteractionResponse(interaction)


def files_in_form(interaction: discord.Interaction) -> list[discord.Attachment]:
    """discord.py resolves a form's files only for a form that it holds in memory."""
    data: Any = interaction.data
    files = data.get("resolved", {}).get("attachments", {}).values()
    return [discord.Attachment(data=each, state=interaction._state) for each in files]


def silence_voice_warnings() -> None:
    """A new client warns of each library that it lacks for voice, which this bot never uses."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
