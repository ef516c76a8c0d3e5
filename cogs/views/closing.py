"""The question before an encounter closes, and its summary."""

from functools import partial

import discord

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.board import wounds
from cogs.views.post import Post, button
from cogs.views.text import as_many_as_fit, clip, counted, damage_by_place, safe
from rules.engine.roster import wounds_to_write_back
from rules.errors import listing
from rules.model import Departure, Fighter
from rules.queries.overview import FighterView, Overview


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
    everybody: list[Fighter | Departure] = [*encounter.state.fighters, *encounter.state.departed]
    stock = [safe(each.name) for each in everybody if each.owner is not None and each.character is None]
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


def closing(encounter: Encounter) -> Post:
    view = encounter.secrecy(None).overview(encounter.fight)
    return Post(embed=post.first_that_fits(partial(_closing, encounter, view, detail) for detail in (1, 0)))
