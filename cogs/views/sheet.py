"""Characters and fighters in full."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import discord

from cogs.views import board, post
from cogs.views.post import Post
from cogs.views.text import as_many_as_fit, clip, counted, safe
from rules.characters import Character, Sheet
from rules.engine.exchanges import describe_orders
from rules.game import AnyGame, Gauge, Health
from rules.games import GAMES
from rules.overview import FighterView, Overview
from rules.sheets.vocabulary import Unused

PICTURE = "wounds.png"


def sheet_lines(game: AnyGame, sheet: Sheet) -> list[str]:
    values = sheet.values()
    stated = [(field, values[field.key]) for field in game.sheets.fields if field.key in values]
    attributes = [f"{field.label} **{value}**" for field, value in stated if field.required]
    figures = [f"{field.label} **{value}**" for field, value in stated if field.limits and not field.required]
    labels = {field.label for field, _ in stated}
    derived = [f"{label} {value}" for label, value in game.sheets.derived(sheet).items() if label not in labels]
    gear = [f"{field.label}: {safe(str(value))}" for field, value in stated if not field.limits]
    return [*(" · ".join(row) for row in (attributes, figures, derived) if row), *gear]


def _character_fields(character: Character) -> tuple[list[str], list[str]]:
    game = GAMES[character.game]
    sheet = game.sheets.build(character.values)
    lines = sheet_lines(game, sheet)
    if hurt := [f"{where} {amount}" for where, amount in character.damage.items()] + ["dead"] * character.dead:
        lines.append(f"Wounds: {', '.join(hurt)}")
    return lines, game.sheets.warnings(sheet)


def _sheets(title: str, characters: Sequence[Character], unused: Sequence[Unused], in_full: bool) -> discord.Embed:
    fields: dict[str, list[str]] = {}
    warned: dict[str, list[str]] = {}
    rows = []
    for character in characters:
        lines, warnings = _character_fields(character)
        fields[f"{safe(character.name)} ({GAMES[character.game].title})"] = lines
        rows.append(f"{safe(character.name)}: {lines[0].replace('**', '')}")
        for warning in warnings:
            warned.setdefault(warning, []).append(safe(character.name))
    notes = [f"{clip(', '.join(names), 200)}. {warning}" for warning, names in warned.items()]
    passed_over = [f"Line {line}: {safe(clip(text, 90))}" for line, text in unused]
    extra = {"Note": notes[:3], "Not used": [as_many_as_fit(passed_over, post.FIELD)] if unused else []}
    if in_full:
        return post.embed(title, fields=fields | extra)
    return post.embed(title, as_many_as_fit(rows, 3000, "… and {} more: see /character show"), extra)


def characters_post(title: str, characters: Sequence[Character], unused: Sequence[Unused] = (), text: str = "") -> Post:
    layouts = (partial(_sheets, title, characters, unused, in_full) for in_full in (True, False))
    return Post(text, embed=post.first_that_fits(layouts))


def character_list(characters: Sequence[Character], page: int, page_size: int = 40) -> Post:
    if not characters:
        return Post("You have no characters in this server. Use /character create or /character import.")
    last = (len(characters) - 1) // page_size
    page = min(page, last)
    lines = [
        f"**{safe(each.name)}** · {GAMES[each.game].title}"
        + (" · dead" if each.dead else " · hurt" * bool(each.damage))
        for each in characters[page * page_size : (page + 1) * page_size]
    ]
    embed = post.embed(f"You have {counted(len(characters), 'character')}", as_many_as_fit(lines, post.DESCRIPTION))
    more = post.button(f"Next page ({page + 1} of {last + 1})", "characters", (page + 1) % (last + 1))
    return Post(embed=embed, controls=[more] if last else [])


def _gauge_text(gauge: Gauge, health: Health) -> str:
    amount = str(gauge.damage) if health.total and gauge is not health.total else f"{gauge.damage}/{gauge.capacity}"
    notes = [gauge.level] * bool(gauge.damage) + [f"armor {gauge.armor}"] * bool(gauge.armor)
    return ", ".join([f"{gauge.name.capitalize()} {amount}", *notes])


def wound_lines(health: Health) -> list[str]:
    return [_gauge_text(gauge, health) for gauge in (*health.gauges, health.total) if gauge]


def status(view: Overview, fighter: FighterView, picture: bytes | None) -> Post:
    state = [fighter.wound, *fighter.conditions, *board.holds(view, fighter), f"at {fighter.at} m"]
    state += [
        f"has {safe(other.name)} in a {hold.kind} ({hold.amount})"
        for other in view.fighters.values()
        for hold in other.holds
        if hold.by == fighter.id
    ]
    title, description = safe(fighter.name), clip(" · ".join(state), 2000)
    if fighter.figures is None:
        taken = [f"{where.capitalize()} {amount}" for where, amount in fighter.damage.items()]
        return Post(
            embed=post.embed(title, description, {"Damage taken": taken}, footer="The rest is the GM's secret.")
        )
    health = fighter.figures.health
    pool = [f"{counted(health.pool, 'die', 'dice')} left"] if health.pool is not None else []
    fields = {
        "Wounds": wound_lines(health),
        "With these wounds": [health.effects] if health.effects else [],
        "Combat Pool": pool,
        "Sheet": sheet_lines(view.game, fighter.figures.sheet),
        "Standing orders": [describe_orders(fighter.figures.orders)],
    }
    footer = "A secret NPC: players see none of these figures." if fighter.secret else ""
    embed = post.first_that_fits([lambda: post.embed(title, description, fields, footer=footer)])
    result = Post(embed=embed)
    if picture is None:
        return result
    embed.set_image(url=f"attachment://{PICTURE}")
    alt_text = clip(f"{fighter.name}'s wounds. {'. '.join(wound_lines(health))}.", 1024)
    return replace(result, file=(PICTURE, picture), alt_text=alt_text)
