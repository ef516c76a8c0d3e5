"""The messages that open and close an encounter."""

from functools import partial

import discord

from bot.records import Table
from cogs.views import post
from cogs.views.board import wounds
from cogs.views.post import Control, Post, button
from cogs.views.text import clip, counted, safe
from rules.fairness import commitment
from rules.overview import FighterView, Overview
from rules.secrecy import PUBLIC


def gathering_buttons(table: Table) -> list[Control]:
    return [
        button("Join", "join", table.id, style="primary"),
        button("Weapon…", "weapon", table.id),
        button("Add NPCs…", "npcs", table.id),
        button("Start", "start", table.id, style="success"),
    ]


def opening(table: Table) -> Post:
    game = table.fight.game
    description = (
        f"A {game.title} melee. Players tap **Join**: without a character of your own you get a stock one. "
        "The GM adds NPCs, and taps **Start**. New here? Try /help."
    )
    fields = {
        "House rules": [f"{name}: {value}" for name, value in PUBLIC.overview(table.fight).settings.items()],
        "Hash of the dice's seed": [f"`{commitment(table.seed)}`"],
    }
    return Post(embed=post.embed(safe(table.name), description, fields), controls=gathering_buttons(table))


def _closing(table: Table, view: Overview, detail: int) -> discord.Embed:
    def line(fighter: FighterView) -> str:
        blows = f"landed {counted(fighter.landed, 'blow')}"
        if not detail:
            return clip(f"{safe(fighter.name)}: {fighter.wound}, {blows}", 100)
        return f"**{safe(fighter.name)}**: {', '.join([*fighter.conditions, wounds(fighter), blows])}"

    down = [each for each in view.fighters.values() if not each.able and each.conditions != ["surprised"]]
    fields = {
        "Standing": [line(each) for each in view.fighters.values() if each not in down],
        "Down": [line(each) for each in down],
    }
    length = f"It lasted {counted(view.turn, 'turn')}." if view.turn else "The fight never started."
    seed = f"The dice's seed was `{table.seed.hex()}`. /help topic:dice shows how to check them."
    return post.embed(f"{clip(safe(table.name), 100)} is over", f"{length}\n{seed}", fields)


def closing(table: Table) -> Post:
    view = table.veil(None).overview(table.fight)
    return Post(embed=post.first_that_fits(partial(_closing, table, view, detail) for detail in (1, 0)))
