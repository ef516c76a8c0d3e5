"""An interaction, as a way to put a message in its channel."""

from typing import Protocol

import discord

from cogs.views.post import Post


class Answer(Protocol):
    interaction: discord.Interaction

    @property
    def tapped(self) -> int | None: ...

    async def reply_in_public(self, post: Post) -> int | None: ...

    async def replace_tapped(self, post: Post) -> bool: ...

    async def acknowledge(self) -> None: ...

    def add_privately(self, post: Post) -> None: ...
