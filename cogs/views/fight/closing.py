"""The question before an encounter closes, and its summary."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import discord

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.fight.board import wounds
from cogs.views.fight.seeds import proof_of_dice, reveal_button, with_proof
from cogs.views.post import Post, button
from cogs.views.text import as_many_as_fit, clip, counted, damage_by_place, safe
from rules.campaign.wounds import kept_at_closing
from rules.characters import Character
from rules.engine import sides
from rules.errors import listing
from rules.model import Departure, Fighter
from rules.queries.overview import FighterView, Overview
from rules.queries.secrecy import PUBLIC
from rules.settings import WOUNDS

_MOST_SIDES = 8  # that get a field each


class _Team(NamedTuple):
    present: list[FighterView]
    beaten: list[Departure]  # and then cleared away


def _teams(encounter: Encounter, view: Overview) -> dict[str, _Team]:
    teams = {side: _Team(fighters, []) for side, fighters in view.by_side.items()}
    for gone in encounter.state.departed:
        if gone.beaten:
            teams.setdefault(gone.side, _Team([], [])).beaten.append(gone)
    return teams


def _closing(encounter: Encounter, view: Overview, detail: int) -> discord.Embed:
    def line(fighter: FighterView) -> str:
        blows = f"landed {counted(fighter.landed, 'blow')}"
        if not detail:
            return clip(
                f"{safe(fighter.name)}: {fighter.conditions[0] if is_down(fighter) else fighter.wound}, {blows}", 90
            )
        return f"**{safe(fighter.name)}**: {', '.join([*fighter.conditions, wounds(fighter), blows])}"

    def departed(gone: Departure) -> str:
        condition = "dead" if gone.dead else gone.beaten
        state = list(filter(None, [condition, damage_by_place(gone.damage) * detail]))
        state = state or ["hurt" if gone.damage else "unhurt"]
        return f"**{safe(gone.name)}**: {', '.join(state)}, landed {counted(gone.landed, 'blow')}"

    def is_down(fighter: FighterView) -> bool:
        return not fighter.able and fighter.conditions != ["surprised"]

    def listed(gone: list[Departure]) -> list[str]:
        lines = list(map(departed, gone))
        return lines if detail or not lines else [as_many_as_fit(lines, post.FIELD // 2)]

    teams = _teams(encounter, view)
    if len(teams) > _MOST_SIDES:
        fallen = [gone for gone in encounter.state.departed if gone.beaten]
        teams = {"All sides": _Team(list(view.fighters.values()), fallen)}
    fields = {
        f"{safe(side)}: {sum(not is_down(each) for each in present)} of {len(present) + len(beaten)} standing": [
            *(line(each) for each in sorted(present, key=is_down)),
            *listed(beaten),
        ]
        for side, (present, beaten) in teams.items()
    }
    left = (gone for gone in encounter.state.departed if not gone.beaten)
    fields["Left"] = listed(sorted(left, key=lambda gone: gone.owner is None))
    length = f"It lasted {counted(view.turn, 'turn')}." if view.turn else "The fight never started."
    if view.turn and (winner := sides.winner(encounter.fight)):
        length += f" The last side standing: **{safe(winner)}**."
    practice = " It was practice, so no character has changed." * (WOUNDS.among(view.settings) == "practice")
    return post.embed(f"{clip(safe(encounter.name), 100)} is over", f"{length}{practice}", fields)


def closing_question(encounter: Encounter, characters: Sequence[Character], user: int) -> Post:
    """`characters` are those of its fighters that still exist."""
    saved = {character.id for character in characters}
    kept = [safe(each.name) for each in kept_at_closing(encounter.state) if each.character in saved]
    deleted = [safe(each.name) for each in kept_at_closing(encounter.state) if each.character not in saved]
    everybody: list[Fighter | Departure] = [*encounter.state.fighters, *encounter.state.departed]
    stock = [safe(each.name) for each in everybody if each.owner is not None and each.character is None]
    lines = [f"Close **{safe(encounter.name)}**? It cannot be undone."]
    if len(teams := _teams(encounter, PUBLIC.overview(encounter.fight))) > 1:
        standing = {
            safe(side): sum(encounter.fight.still_fights(encounter.fight[each.id]) for each in team.present)
            for side, team in teams.items()
        }
        lines.append(
            f"Still fighting: {listing((f'{side} {count}' for side, count in standing.items()), 'and', most=8)}."
        )
    if encounter.fight.setting(WOUNDS) == "practice":
        lines.append("This is a practice fight, so no character changes.")
    else:
        lines += [f"This fight's wounds and healing are kept for {listing(kept, 'and', most=10)}."] * bool(kept)
        lines += [f"Nothing is kept for those on stock sheets: {listing(stock, 'and', most=10)}."] * bool(stock)
        lines += [f"Nothing is kept for characters that were deleted: {listing(deleted, 'and', most=10)}."] * bool(
            deleted
        )
    buttons = [button("Close encounter", "close", encounter.id, style="danger")]
    if encounter.tracking.has_secrets:
        lines.append("Its secrets stay hidden, and so does the dice's seed, until a GM reveals them.")
        if encounter.is_gm(user):
            buttons.append(button("Reveal and close", "close", encounter.id, "reveal", style="danger"))
    return Post("\n".join(lines), controls=[*buttons, button("Keep playing", "cancel")])


def closing(encounter: Encounter) -> Post:
    view = encounter.secrecy(None).overview(encounter.fight)
    embed = post.first_that_fits(partial(_closing, encounter, view, detail) for detail in (1, 0))
    return Post(embed=with_proof(embed, encounter), controls=reveal_button(encounter))


def reveal_question(encounter: Encounter) -> Post:
    return Post(
        f"Reveal the secrets of **{safe(encounter.name)}**? Everybody can then read its secret NPCs' sheets, "
        "real names and dice. It cannot be undone.",
        controls=[*reveal_button(encounter), button("Cancel", "cancel")],
    )


def reveal_notice(encounter: Encounter) -> Post:
    return Post(
        f"The secrets of **{safe(encounter.name)}** are revealed. /history show and /history export have them, "
        f"under encounter:#{encounter.number}.\n{proof_of_dice(encounter)}"
    )
