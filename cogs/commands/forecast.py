"""`/forecast`, and its button on the opening card."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.store import characters, squads
from bot.store.records import MadeFor
from cogs.interaction import suggestions
from cogs.interaction.call import Call, handle
from cogs.interaction.options import options
from cogs.interaction.routes import route
from cogs.views.reports.forecast import forecast_post
from rules.forecast.question import MOST_FIGHTS, USUAL_FIGHTS, question_about


class Forecasts(commands.Cog):
    @app_commands.command(description="Play this fight many times, in private, to see who would win")
    @options(
        add=("More NPCs, for the forecast alone: a squad, or a list such as 3 ganger, troll", suggestions.sheet_list),
        against=("One sheet or squad, of which to try 1, 2, 3… and find an even fight", suggestions.sheet_or_squad),
        fights=f"How many to play each way (1 to {MOST_FIGHTS:,}; usually {USUAL_FIGHTS})",
    )
    async def forecast(
        self,
        interaction: discord.Interaction,
        add: str | None = None,
        against: str | None = None,
        fights: int = USUAL_FIGHTS,
    ) -> None:
        await handle(interaction, _forecast, None, add, against, fights)


@route("forecast")
async def _tapped(call: Call, encounter_id: str) -> None:
    await _forecast(call, MadeFor(int(encounter_id)), None, None, USUAL_FIGHTS)


async def _forecast(call: Call, made_for: MadeFor | None, add: str | None, against: str | None, fights: int) -> None:
    encounter, read, offload = await call.encounter(made_for), call.bot.database.read, call.bot.work.offload_quick
    state, secrecy = encounter.state, encounter.secrecy(call.user)
    own, behind = await read(squads.with_characters, call.owner), await read(characters.behind, state.fighters)
    question = await offload(
        call.user,
        lambda: question_about(state, secrecy, add=add, against=against, fights=fights, own=own, behind=behind),
    )
    forecast = await call.bot.forecaster.answer(call.user, question)
    await call.reply_privately(await offload(call.user, lambda: forecast_post(encounter.name, question, forecast)))
