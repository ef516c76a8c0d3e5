"""Looking at the fight, and rolling outside it."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands
from msgspec import structs

from bot import reading
from cogs import suggestions
from cogs.calls import Call, handle
from cogs.delivery import play, publish
from cogs.options import Location, Option, Part, options
from cogs.routes import route
from cogs.stage.channel import Channel
from cogs.stage.stage import Stage
from cogs.views import card, sheet
from cogs.views.board import board
from cogs.views.games import PICTURES
from cogs.views.history import name_of
from cogs.views.odds import odds_post
from cogs.views.post import Post, button
from cogs.views.text import safe
from rules import commands as c
from rules.engine import who
from rules.errors import Refusal
from rules.notation.roll import Rolled
from rules.odds import forecast

Move = Literal[
    "strike", "kick", "attack", "leapkick", "dive", "grapple", "strangle", "throw", "sweep", "hold", "escape"
]
Difficulty = Literal["Easy", "Average", "Difficult", "Formidable", "Impossible"]


class Looking(commands.Cog):
    @app_commands.command(description="Show the fight as it stands, and bring back any card that is missing")
    async def board(self, interaction: discord.Interaction) -> None:
        await handle(interaction, _board)

    @app_commands.command(description="One fighter in full, with a picture of their wounds")
    @options(target=("The fighter (usually your own)", suggestions.fighter))
    async def status(self, interaction: discord.Interaction, target: str | None = None) -> None:
        await handle(interaction, _status, target)

    @app_commands.command(description="The exact chances of a move, against each legal defense")
    @options(
        move="The move", target="Against whom (usually your likeliest target; for an escape, the strongest holder)"
    )
    async def odds(
        self,
        interaction: discord.Interaction,
        move: Move,
        target: str | None = None,
        aimed: Location | None = None,
        location: Location | None = None,
        part: Part | None = None,
        option: Option | None = None,
        pool: int | None = None,
        friends: int | None = None,
        modifier: int | None = None,
        actor: str | None = None,
    ) -> None:
        await handle(
            interaction,
            _odds,
            c.Attack(move, target, aimed, location, part, option, pool, friends, modifier, actor=actor),
        )

    @app_commands.command(description="Test an attribute or a skill of your fighter; it takes no action")
    @options(
        what=("The attribute or skill", suggestions.trait),
        difficulty="Twilight: how hard (usually Difficult)",
        tn="Shadowrun: the target number (2 to 40; usually 4)",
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
        actor: str | None = None,
    ) -> None:
        await play(interaction, c.Check(what, difficulty, tn, modifier, pool, actor=actor))

    @app_commands.command(description="Roll any dice, in or out of a fight")
    @options(dice="Such as 1d20+4, 4d6kh3, 6d6 tn5 or 3x 2d6 # label", secret="Show it only to you and the GMs")
    async def roll(self, interaction: discord.Interaction, dice: str, secret: bool = False) -> None:
        await handle(interaction, _roll, dice, secret)


async def _board(call: Call) -> None:
    table, stage = await call.table(), Stage.of(call.bot)
    scene = stage.scene(table)
    await call.tell(board(table))
    scene.channel.heard(call.interaction)
    scene.check_everything()
    stage.refresh(scene, table)


async def _status(call: Call, target: str | None) -> None:
    table = await call.table()
    fight, caller = table.fight, table.caller(call.user)
    if target is None:
        own = [fighter for fighter in fight.fighters.values() if who.belongs_to(fighter, caller)]
        up = who.up(fight)
        candidates = [each.id for each in own if each.id in up] or [each.id for each in own] or up
        if len(candidates) != 1:
            raise Refusal("Say which fighter, with target:.")
    view = table.veil(call.user).overview(fight)
    fighter = view.fighters[candidates[0] if target is None else who.find(fight, target).id]
    figures, draw = fighter.figures, PICTURES[view.game.id]
    picture = await call.bot.work.offload(call.user, lambda: draw(figures.health)) if figures else None
    await call.tell(sheet.status(view, fighter, picture))


async def _odds(call: Call, asked: c.Attack) -> None:
    table = await call.table()
    command = structs.replace(asked, by=table.caller(call.user))
    result = await call.bot.work.offload(call.user, lambda: forecast(table.state, command, table.veil(call.user)))
    await call.tell(odds_post(result))


async def _roll(call: Call, dice: str, secret: bool) -> None:
    entry = await call.commit(lambda transaction: transaction.roll(dice, secret))
    channel, result = Channel(call.bot, call.channel), card.roll_card(entry, call.display_name)
    channel.heard(call.interaction)
    if secret:
        await call.tell(result)
        result = Post(f"{safe(call.display_name)} rolls in secret.", controls=[button("Show (GM)", "secret", entry.n)])
    await publish(call, channel, result)


@route("secret")
async def _show_secret_roll(call: Call, n: str) -> None:
    entry = await call.bot.database.read(reading.one_entry, call.channel, call.user, int(n))
    if entry is None:
        raise Refusal("That roll has been erased from the history.")
    if not all(isinstance(event, Rolled) and event.working for event in entry.events):
        raise Refusal("Only the roller and the encounter's GMs can see a secret roll.")
    await call.tell(card.roll_card(entry, name_of(entry.by)))
