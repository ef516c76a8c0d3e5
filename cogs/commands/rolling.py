"""Rolls that are no attack: `/check` and `/roll`."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.encounters import outside, reading
from bot.store import encounters
from cogs.interaction import suggestions
from cogs.interaction.call import Call, handle
from cogs.interaction.delivery import perform, publish
from cogs.interaction.options import options
from cogs.interaction.routes import route
from cogs.views.fight.card import entry_card
from cogs.views.post import Post, button
from cogs.views.reports.history import name_of
from cogs.views.reports.roll import roll_card
from cogs.views.text import safe
from rules import commands as c
from rules.errors import Refusal
from rules.notation.roll import Rolled
from rules.terms import (
    Difficulty,
)


class Rolling(commands.Cog):
    @app_commands.command(description="Test an attribute or any skill, in or out of a fight; it takes no action")
    @options(
        what=("The attribute or skill; with a rating, any label", suggestions.trait),
        pool="Shadowrun: Combat Pool dice to spend on it (usually none)",
    )
    async def check(
        self,
        interaction: discord.Interaction,
        what: str,
        difficulty: Difficulty | None = None,
        tn: int | None = None,
        modifier: int | None = None,
        pool: int | None = None,
        rating: int | None = None,
        actor: str | None = None,
    ) -> None:
        await handle(
            interaction,
            _check,
            c.Check(what=what, difficulty=difficulty, tn=tn, modifier=modifier, pool=pool, rating=rating, actor=actor),
        )

    @app_commands.command(description="Roll any dice, in or out of a fight")
    @options(dice="Such as 1d20+4, 4d6kh3, 6d6 tn5 or 3x 2d6 # label", secret="Show it only to you and the GMs")
    async def roll(self, interaction: discord.Interaction, dice: str, secret: bool = False) -> None:
        await handle(interaction, _roll, dice, secret)


async def _check(call: Call, command: c.Check) -> None:
    if await call.bot.database.read(encounters.open_in, call.channel):
        await perform(call, command)
    else:
        entry = await call.commit(lambda transaction: outside.check(transaction, command))
        await publish(call, entry_card(entry))


async def _roll(call: Call, dice: str, secret: bool) -> None:
    entry = await call.commit(lambda transaction: outside.roll(transaction, dice, secret))
    result = roll_card(entry, call.display_name)
    if secret:
        await call.reply_privately(result)
        result = Post(f"{safe(call.display_name)} rolls in secret.", controls=[button("Show (GM)", "secret", entry.n)])
        result = result.numbered(entry.n)
    await publish(call, result)


@route("secret")
async def _show_secret_roll(call: Call, n: str) -> None:
    entry = await call.bot.database.read(reading.one_entry, call.channel, call.user, int(n))
    if entry is None:
        raise Refusal("That roll has been erased from the history.")
    if not all(isinstance(event, Rolled) and event.working for event in entry.events):
        raise Refusal("Only the roller and the encounter's GMs can see a secret roll.")
    await call.reply_privately(roll_card(entry, name_of(entry.by)))
