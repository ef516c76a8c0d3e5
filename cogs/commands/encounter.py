"""`/encounter`: opening one, its settings and GMs, and closing it."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.encounters import lifecycle, playing, revealing
from bot.encounters.permissions import require_gm_or_manager
from bot.store import characters, encounters
from bot.store.records import MadeFor
from cogs.interaction import suggestions
from cogs.interaction.call import Call, handle
from cogs.interaction.delivery import commit_and_show, perform, play, publish
from cogs.interaction.options import options
from cogs.interaction.routes import route
from cogs.views.fight.closing import closing_question, reveal_notice, reveal_question
from cogs.views.post import Post
from rules import commands as c
from rules.campaign.wounds import kept_at_closing
from rules.errors import Refusal
from rules.names import tidy
from rules.terms import GameId


class EncounterCommands(commands.GroupCog, group_name="encounter", group_description="Run a fight in this channel"):
    @app_commands.command(description="Open an encounter in this channel, with you as its GM")
    @options(
        rules="Which game to play",
        name="What to call it in the history",
        by_post="Play by post: free turns, a reminder after 12h, and the bot defends after 24h and acts after 2d",
    )
    async def open(
        self, interaction: discord.Interaction, rules: GameId, name: str | None = None, by_post: bool | None = None
    ) -> None:
        await handle(
            interaction,
            commit_and_show,
            lambda transaction: lifecycle.open_encounter(transaction, rules, name, by_post=by_post),
        )

    @app_commands.command(description="GM: begin turn 1")
    async def start(self, interaction: discord.Interaction) -> None:
        await play(interaction, c.Start())

    @app_commands.command(description="GM: change the turn order, time limits, reminders, or a house rule")
    @options(
        setting=("What to change", suggestions.setting),
        value=("Its new value", suggestions.setting_value),
        save="Also make this your default for this game, in this server",
    )
    async def set(self, interaction: discord.Interaction, setting: str, value: str, save: bool = False) -> None:
        await play(interaction, c.Set(setting, value, save))

    @app_commands.command(description="GM or Manage Server: name another GM, or remove one")
    @options(user="The member", remove="Remove them instead")
    async def gm(self, interaction: discord.Interaction, user: discord.User, remove: bool = False) -> None:
        await handle(interaction, _name_gm, user, remove)

    @app_commands.command(description="GM or Manage Server: end the encounter for good, and post its recap")
    async def close(self, interaction: discord.Interaction) -> None:
        await handle(interaction, ask_to_close)

    @app_commands.command(description="GM: show everybody a closed encounter's secret NPCs, and its dice's seed")
    @options(encounter=("Which one (usually the latest that has secrets)", suggestions.encounter))
    async def reveal(self, interaction: discord.Interaction, encounter: str | None = None) -> None:
        await handle(interaction, _ask_to_reveal, encounter)


class Undo(commands.Cog):
    @app_commands.command(description="Take back the last command: a GM any, a player their own if it rolled nothing")
    async def undo(self, interaction: discord.Interaction) -> None:
        await handle(interaction, commit_and_show, playing.undo)


async def _name_gm(call: Call, user: discord.User, remove: bool) -> None:
    if user.bot:
        raise Refusal("A bot cannot be a GM. Pick a member.")
    await commit_and_show(
        call, lambda transaction: lifecycle.name_gm(transaction, user.id, tidy(user.display_name) or "A member", remove)
    )


@route("end")
async def ask_to_close(call: Call, encounter_id: str | None = None) -> None:
    encounter = await call.encounter(MadeFor(int(encounter_id)) if encounter_id else None)
    require_gm_or_manager(encounter, call.origin, c.Close.slash)
    saved = await call.bot.database.read(characters.behind, kept_at_closing(encounter.state))
    await call.update_private_reply(closing_question(encounter, saved, call.user))


@route("close")
async def _close(call: Call, encounter_id: str, reveal: str = "") -> None:
    made_for = MadeFor(int(encounter_id))
    await commit_and_show(call, lambda transaction: lifecycle.close(transaction, made_for, reveal=bool(reveal)))


async def _ask_to_reveal(call: Call, typed: str | None) -> None:
    named = await call.bot.database.read(encounters.pick, call.channel, typed) if typed else None
    await call.reply_privately(reveal_question(await call.bot.database.read(revealing.to_reveal, call.origin, named)))


@route("reveal")
async def _reveal(call: Call, encounter_id: str) -> None:
    encounter, entry = await call.commit(lambda transaction: revealing.reveal(transaction, int(encounter_id)))
    await publish(call, reveal_notice(encounter).numbered(entry.n), aside=call.tapped_in_private)


@route("cancel")
async def _cancel(call: Call) -> None:
    await call.update_private_reply(Post("Nothing was changed."))


@route("start")
async def _start(call: Call, encounter_id: str) -> None:
    await perform(call, c.Start(), MadeFor(int(encounter_id)))
