"""Defenses, and the uses of an action that are no attack."""

import discord
from discord import app_commands
from discord.ext import commands

from cogs.interaction import suggestions
from cogs.interaction.delivery import play
from cogs.interaction.options import options
from rules import commands as c
from rules.terms import (
    ActionOrder,
    DefenseName,
    DefenseOrder,
    FleeOrder,
    KarmaOrder,
    ManeuverName,
    Part,
)


class Fighting(commands.Cog):
    @app_commands.command(description="Try to break a hold on you")
    @options(target="Whose hold (usually the strongest)")
    async def escape(
        self,
        interaction: discord.Interaction,
        target: str | None = None,
        pool: int | None = None,
        modifier: int | None = None,
        actor: str | None = None,
    ) -> None:
        await play(interaction, c.Escape(target=target, pool=pool, modifier=modifier, actor=actor))

    @app_commands.command(description="Answer the attack on you, as its buttons do, but with options")
    @options(defense="Twilight: block, avoid or throw. Shadowrun: counter, parry or dodge. none takes the blow")
    async def defend(
        self,
        interaction: discord.Interaction,
        defense: DefenseName,
        maneuver: ManeuverName | None = None,
        part: Part | None = None,
        pool: int | None = None,
        modifier: int | None = None,
        say: str | None = None,
        actor: str | None = None,
    ) -> None:
        await play(interaction, c.Defend(defense, maneuver, part, pool, modifier, say, actor=actor))

    @app_commands.command(description="Standing orders, which answer attacks for you or fight for you")
    @options(
        defense="ask shows buttons; auto is the usual defense; smart weighs the odds; a named one falls back on auto",
        pool="Shadowrun: pool dice for each attack, defense and escape that names none (0 to 99)",
        reset="First go back to the usual orders",
        actor=("The fighter, if you have several. A GM may name a group, such as Guard*", suggestions.actor_or_group),
    )
    async def orders(
        self,
        interaction: discord.Interaction,
        defense: DefenseOrder | None = None,
        action: ActionOrder | None = None,
        maneuver: ManeuverName | None = None,
        pool: int | None = None,
        karma: KarmaOrder | None = None,
        flee: FleeOrder | None = None,
        reset: bool = False,
        actor: str | None = None,
    ) -> None:
        await play(
            interaction,
            c.GiveOrders(
                defense=defense,
                maneuver=maneuver,
                pool=pool,
                reset=reset,
                action=action,
                karma=karma,
                flee=flee,
                actor=actor,
            ),
        )

    @app_commands.command(description="Shadowrun: spend Karma to roll your failed dice again, when a card asks")
    @options()
    async def karma(
        self,
        interaction: discord.Interaction,
        keep: bool = False,
        spend: int | None = None,
        serious: bool = False,
        actor: str | None = None,
    ) -> None:
        await play(interaction, c.Karma(keep=keep, spend=spend, serious=serious, actor=actor))

    @app_commands.command(description="Let the bot play the rest of your action, by the odds")
    @options()
    async def auto(self, interaction: discord.Interaction, smart: bool | None = None, actor: str | None = None) -> None:
        await play(interaction, c.Auto(smart, actor=actor))

    @app_commands.command(description="Spend your action on anything else, in words")
    @options(
        what="What you do (up to 500 characters)",
        pool="Shadowrun: Combat Pool dice that it uses up",
    )
    async def act(
        self,
        interaction: discord.Interaction,
        what: str,
        simple: bool = False,
        pool: int | None = None,
        actor: str | None = None,
    ) -> None:
        await play(interaction, c.Act(what, simple, pool, actor=actor))

    @app_commands.command(description="Let go of everybody you hold; free, even out of turn")
    @options()
    async def release(self, interaction: discord.Interaction, actor: str | None = None) -> None:
        await play(interaction, c.Release(actor=actor))

    @app_commands.command(description="Get up from the ground")
    @options()
    async def stand(self, interaction: discord.Interaction, actor: str | None = None) -> None:
        await play(interaction, c.Stand(actor=actor))

    @app_commands.command(description="Take up a weapon, or put it away with none")
    @options()
    async def wield(self, interaction: discord.Interaction, weapon: str, actor: str | None = None) -> None:
        await play(interaction, c.Wield(weapon, actor=actor))

    @app_commands.command(description="Move along the line, once an action")
    @options(
        to="A position, in meters", toward=("Go to 1 m from this fighter, or as near as you can", suggestions.target)
    )
    async def move(
        self,
        interaction: discord.Interaction,
        to: int | None = None,
        toward: str | None = None,
        actor: str | None = None,
    ) -> None:
        await play(interaction, c.Move(to=to, toward=toward, actor=actor))

    @app_commands.command(description="Move your action to the end of the turn")
    @options()
    async def wait(self, interaction: discord.Interaction, actor: str | None = None) -> None:
        await play(interaction, c.Wait(actor=actor))

    @app_commands.command(description="Give up the rest of your action (a GM: of whoever is up)")
    @options()
    async def next(self, interaction: discord.Interaction, actor: str | None = None) -> None:
        await play(interaction, c.Next(actor=actor))
