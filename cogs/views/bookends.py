"""The messages that open and close an encounter."""

from functools import partial

import discord

from bot.records import Table
from cogs.views import post
from cogs.views.board import wounds
from cogs.views.post import Control, Post, button
from cogs.views.text import as_many_as_fit, clip, counted, damage_by_place, safe
from rules.engine.roster import wounds_to_write_back
from rules.errors import listing
from rules.fairness import commitment
from rules.model import Departure, Fighter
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

    def departed(gone: Departure) -> str:
        state = ["dead"] * gone.dead + [damage_by_place(gone.damage)] * bool(gone.damage and detail)
        state = state or ["hurt" if gone.damage else "unhurt"]
        return f"**{safe(gone.name)}**: {', '.join(state)}, landed {counted(gone.landed, 'blow')}"

    down = [each for each in view.fighters.values() if not each.able and each.conditions != ["surprised"]]
    left = [departed(gone) for gone in sorted(table.state.departed, key=lambda gone: gone.owner is None)]
    fields = {
        "Standing": [line(each) for each in view.fighters.values() if each not in down],
        "Down": [line(each) for each in down],
        "Left": left if detail or not left else [as_many_as_fit(left, post.FIELD // 2)],
    }
    length = f"It lasted {counted(view.turn, 'turn')}." if view.turn else "The fight never started."
    practice = " It was practice, so no character has changed." * (view.settings.get("wounds") == "practice")
    dice = f"-# The dice's digest is `{table.digest}`, and their seed `{table.seed.hex()}`: see /help topic:dice."
    return post.embed(f"{clip(safe(table.name), 100)} is over", f"{length}{practice}\n{dice}", fields)


def closing_question(table: Table) -> Post:
    kept = [safe(each.name) for each in wounds_to_write_back(table.state)]
    players = (each for each in (*table.state.fighters, *table.state.departed) if each.owner is not None)
    stock = [safe(each.name) for each in players if each.character is None]
    lines = [
        f"Close **{safe(table.name)}**? It cannot be undone" + ", and secrets end" * table.ledger.has_secrets + "."
    ]
    if table.fight.setting("wounds") == "practice":
        lines.append("This is a practice fight, so no character changes.")
    else:
        lines += [f"This fight's wounds and healing are kept for {listing(kept, 'and', most=10)}."] * bool(kept)
        lines += [f"Nothing is kept for those on stock sheets: {listing(stock, 'and', most=10)}."] * bool(stock)
    buttons = [button("Close encounter", "close", table.id, style="danger"), button("Keep playing", "cancel")]
    return Post("\n".join(lines), controls=buttons)


def offer_of_healing(table: Table, fighter: Fighter) -> Post:
    state = ", ".join(filter(None, (damage_by_place(fighter.damage), "dead" * fighter.dead)))
    text = f"**{safe(fighter.name)}** still carries wounds from before: {state}."
    if table.state.phase != "gathering":
        return Post(f"{text} The fight has started, so only a GM can heal them here, with /gm heal.")
    return Post(
        f"{text} If they have had time to mend, heal them in the open.",
        controls=[button("Heal it all", "fresh", table.id, fighter.id, style="success")],
    )


def closing(table: Table) -> Post:
    view = table.veil(None).overview(table.fight)
    return Post(embed=post.first_that_fits(partial(_closing, table, view, detail) for detail in (1, 0)))
