"""The messages that open and close an encounter."""

from functools import partial

import discord

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.board import wounds
from cogs.views.post import Control, Post, button
from cogs.views.text import as_many_as_fit, clip, counted, damage_by_place, safe
from rules.engine.roster import wounds_to_write_back
from rules.errors import listing
from rules.model import Departure, Fighter
from rules.queries.overview import FighterView, Overview
from rules.queries.secrecy import PUBLIC
from rules.record.fairness import commitment


def gathering_buttons(encounter: Encounter) -> list[Control]:
    return [
        button("Join", "join", encounter.id, style="primary"),
        button("Weapon…", "weapon", encounter.id),
        button("Add NPCs…", "npcs", encounter.id),
        button("Start", "start", encounter.id, style="success"),
    ]


def opening(encounter: Encounter) -> Post:
    game = encounter.fight.game
    description = (
        f"A {game.title} melee. Players tap **Join**: without a character of your own you get a stock one. "
        "The GM adds NPCs, and taps **Start**. New here? Try /help."
    )
    fields = {
        "House rules": [f"{name}: {value}" for name, value in PUBLIC.overview(encounter.fight).settings.items()],
        "Hash of the dice's seed": [f"`{commitment(encounter.seed)}`"],
    }
    return Post(embed=post.embed(safe(encounter.name), description, fields), controls=gathering_buttons(encounter))


def _closing(encounter: Encounter, view: Overview, detail: int) -> discord.Embed:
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
    left = [departed(gone) for gone in sorted(encounter.state.departed, key=lambda gone: gone.owner is None)]
    fields = {
        "Standing": [line(each) for each in view.fighters.values() if each not in down],
        "Down": [line(each) for each in down],
        "Left": left if detail or not left else [as_many_as_fit(left, post.FIELD // 2)],
    }
    length = f"It lasted {counted(view.turn, 'turn')}." if view.turn else "The fight never started."
    practice = " It was practice, so no character has changed." * (view.settings.get("wounds") == "practice")
    dice = (
        f"-# The dice's digest is `{encounter.digest}`, and their seed `{encounter.seed.hex()}`: see /help topic:dice."
    )
    return post.embed(f"{clip(safe(encounter.name), 100)} is over", f"{length}{practice}\n{dice}", fields)


def closing_question(encounter: Encounter) -> Post:
    kept = [safe(each.name) for each in wounds_to_write_back(encounter.state)]
    players = (each for each in (*encounter.state.fighters, *encounter.state.departed) if each.owner is not None)
    stock = [safe(each.name) for each in players if each.character is None]
    lines = [
        f"Close **{safe(encounter.name)}**? It cannot be undone"
        + ", and secrets end" * encounter.tracking.has_secrets
        + "."
    ]
    if encounter.fight.setting("wounds") == "practice":
        lines.append("This is a practice fight, so no character changes.")
    else:
        lines += [f"This fight's wounds and healing are kept for {listing(kept, 'and', most=10)}."] * bool(kept)
        lines += [f"Nothing is kept for those on stock sheets: {listing(stock, 'and', most=10)}."] * bool(stock)
    buttons = [button("Close encounter", "close", encounter.id, style="danger"), button("Keep playing", "cancel")]
    return Post("\n".join(lines), controls=buttons)


def offer_of_healing(encounter: Encounter, fighter: Fighter) -> Post:
    state = ", ".join(filter(None, (damage_by_place(fighter.damage), "dead" * fighter.dead)))
    text = f"**{safe(fighter.name)}** still carries wounds from before: {state}."
    if encounter.state.phase != "gathering":
        return Post(f"{text} The fight has started, so only a GM can heal them here, with /gm heal.")
    return Post(
        f"{text} If they have had time to mend, heal them in the open.",
        controls=[button("Heal it all", "fresh", encounter.id, fighter.id, style="success")],
    )


def closing(encounter: Encounter) -> Post:
    view = encounter.secrecy(None).overview(encounter.fight)
    return Post(embed=post.first_that_fits(partial(_closing, encounter, view, detail) for detail in (1, 0)))
