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
from rules.queries.secrecy import PUBLIC

_MOST_SIDES = 8  # that get a field each


def _closing(encounter: Encounter, view: Overview, detail: int) -> discord.Embed:
    def line(fighter: FighterView) -> str:
        blows = f"landed {counted(fighter.landed, 'blow')}"
        if not detail:
            return clip(
                f"{safe(fighter.name)}: {fighter.conditions[0] if is_down(fighter) else fighter.wound}, {blows}", 90
            )
        return f"**{safe(fighter.name)}**: {', '.join([*fighter.conditions, wounds(fighter), blows])}"

    def departed(gone: Departure) -> str:
        state = ["dead"] * gone.dead + [damage_by_place(gone.damage)] * bool(gone.damage and detail)
        state = state or ["hurt" if gone.damage else "unhurt"]
        return f"**{safe(gone.name)}**: {', '.join(state)}, landed {counted(gone.landed, 'blow')}"

    def is_down(fighter: FighterView) -> bool:
        return not fighter.able and fighter.conditions != ["surprised"]

    left = [departed(gone) for gone in sorted(encounter.state.departed, key=lambda gone: gone.owner is None)]
    sides = view.by_side if len(view.by_side) <= _MOST_SIDES else {"All sides": list(view.fighters.values())}
    fields = {
        f"{safe(side)}: {sum(not is_down(each) for each in fighters)} of {len(fighters)} standing": [
            line(each) for each in sorted(fighters, key=is_down)
        ]
        for side, fighters in sides.items()
    }
    fields["Left"] = left if detail or not left else [as_many_as_fit(left, post.FIELD // 2)]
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
    if len(sides := PUBLIC.overview(encounter.fight).by_side) > 1:
        standing = {
            safe(side): sum(encounter.fight.still_fights(encounter.fight[each.id]) for each in fighters)
            for side, fighters in sides.items()
        }
        lines.append(
            f"Still fighting: {listing((f'{side} {count}' for side, count in standing.items()), 'and', most=8)}."
        )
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
