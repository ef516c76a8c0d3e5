"""`/privacy`: what is stored, and erasing it."""

import discord
from discord import app_commands
from discord.ext import commands

from bot import retention
from bot.store import erasure
from bot.transaction import Transaction, require_manager
from cogs.calls import Call, handle
from cogs.delivery import publish
from cogs.routes import route
from cogs.stage.channel import Channel
from cogs.stage.stage import Stage
from cogs.views import post
from cogs.views.post import Post, button
from cogs.views.text import counted, safe

_STORED = (
    "Haymaker stores your characters and house rules, and each channel's fights with their history: who gave which "
    "command (Discord id and display name), when, with what text, and the dice. It cannot read your messages. "
    "The data is in one file on its host's machine, and goes nowhere else.\n\n"
    f"It is kept until it is erased here, or until {erasure.KEPT_FOR_DAYS} days after its channel is deleted "
    "or the bot leaves the server."
)


class Privacy(commands.Cog):
    @app_commands.command(description="What Haymaker stores about you, and erasing it")
    async def privacy(self, interaction: discord.Interaction) -> None:
        await handle(interaction, _explain)


async def _explain(call: Call) -> None:
    stored = await call.bot.database.read(erasure.stored_about, call.user)
    yours = (
        f"{counted(stored.characters, 'character')}, and {counted(stored.entries, 'history entry', 'history entries')} "
        f"in {counted(stored.channels, 'channel')}."
    )
    buttons = [button("Erase my data…", "ask erase me")]
    if call.origin.manages_server:
        buttons.append(button("Erase this channel's history…", "ask erase channel"))
    await call.tell(Post(embed=post.embed("Privacy", _STORED, {"Yours, in all servers": [yours]}), controls=buttons))


def _confirmation(question: str, route_name: str) -> Post:
    text = f"{question} Messages already in Discord stay there. **This cannot be undone.**"
    return Post(text, controls=[button("Erase for good", route_name, style="danger"), button("Cancel", "cancel")])


@route("ask erase me")
async def _ask_to_erase_user(call: Call) -> None:
    question = (
        "Erase your characters and house rules in every server, and your id, name and typed text from every history? "
        "The dice stay. Your fighters in open encounters become nameless NPCs, and you stop being a GM."
    )
    await call.show(_confirmation(question, "erase me"))


@route("erase me")
async def _erase_user(call: Call) -> None:
    changed = await retention.erase_user(call.bot.database, call.user)
    call.took_effect = True
    stage = Stage.of(call.bot)
    for table in changed:
        stage.refresh(stage.scene(table), table)
    await call.show(Post("Your data is erased."))


@route("ask erase channel")
async def _ask_to_erase_channel(call: Call) -> None:
    require_manager(call.origin)
    question = "Erase every encounter and roll of this channel? A line that says you did it will be left."
    await call.show(_confirmation(question, "erase channel"))


@route("erase channel")
async def _erase_channel(call: Call) -> None:
    await call.commit(Transaction.erase_channel)
    await call.bot.database.empty_log()
    channel = Channel(call.bot, call.channel)
    channel.heard(call.interaction)
    await publish(call, channel, Post(f"{safe(call.display_name)} erased this channel's history."), aside=True)
