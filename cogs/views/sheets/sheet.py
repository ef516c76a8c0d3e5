"""Saved characters."""

from collections import Counter
from collections.abc import Sequence

from bot.store.import_reports import Report
from bot.store.records import Entry
from cogs.views import post
from cogs.views.fight.card import entry_card
from cogs.views.post import Post
from cogs.views.reports.history import name_of
from cogs.views.sheets.import_notes import leading_fields
from cogs.views.text import as_many_as_fit, clip, counted, damage_by_place, safe
from rules.campaign.wounds import is_dead
from rules.characters import Character, Sheet
from rules.frozen import replace
from rules.game import Game
from rules.games import GAMES
from rules.templates import Saved, Squad


def sheet_lines(game: Game, sheet: Sheet) -> list[str]:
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
    if character.damage or character.dead:
        hurt = (damage_by_place(character.damage), "dead" * is_dead(character))
        lines.append(f"Wounds: {', '.join(filter(None, hurt))}")
    return lines, game.sheets.warnings(sheet)


def _sheets(
    title: str, characters: Sequence[Character], unused: str, first: dict[str, list[str]], in_full: bool
) -> post.Embed:
    fields: dict[str, list[str]] = {}
    warned: dict[str, list[str]] = {}
    rows = []
    for character in characters:
        lines, warnings = _character_fields(character)
        fields[f"{safe(character.name)} ({GAMES[character.game].title})"] = lines
        rows.append(f"{safe(character.name)}: {lines[0].replace('**', '')}")
        for warning in warnings:
            warned.setdefault(warning, []).append(safe(character.name))
    cautions = [f"{clip(', '.join(names), 200)}. {warning}" for warning, names in warned.items()]
    last = {"Note": cautions[:3], "Not used": [unused] if unused else []}
    if not in_full:
        fields = {"Sheets": as_many_as_fit(rows, 2000, "… and {} more: see /character show").split("\n")}
    return post.embed(title, fields=first | fields | last)


def characters_post(
    title: str,
    characters: Sequence[Character],
    text: str = "",
    report: Report | None = None,
    changes: Sequence[str] = (),
) -> Post:
    report = report or Report()
    first = {"Replacing": [as_many_as_fit(changes, post.FIELD)] if changes else []} | leading_fields(report)
    layouts = (_sheets(title, characters, report.unused, first, in_full) for in_full in (True, False))
    return Post(text, embed=post.first_that_fits(layouts))


def edit_controls(characters: Sequence[Character]) -> list[post.Control]:
    """A menu for each 25, if there are several."""
    if len(characters) == 1:
        return [post.button("Edit…", "edit", characters[0].id)]
    runs = [characters[first : first + post.MOST_OPTIONS] for first in range(0, len(characters), post.MOST_OPTIONS)]
    return [
        post.select(
            "Edit…" if len(runs) == 1 else f"Edit… {run[0].name} to {run[-1].name}",
            [post.option(each.name, each.id, GAMES[each.game].title) for each in run],
            "edit chosen",
            number,
        )
        for number, run in enumerate(runs)
    ]


def one_character(character: Character) -> Post:
    shown = characters_post("Your character", [character])
    if not character.damage and not character.dead:
        return shown
    hint = "Between fights, heal it all with the button, or a part with /character heal. The channel sees either."
    return replace(shown, text=hint, controls=[post.button("Heal it all", "heal", character.id, style="success")])


def healing_card(entry: Entry, *, in_a_fight: bool) -> Post:
    shown = entry_card(entry)
    note = "\n-# Their fighter in a fight that is under way keeps the wounds that it has there."
    return replace(shown, text=f"{safe(name_of(entry.by))}'s character {shown.text}{note * in_a_fight}")


def squad_summary(squad: Squad) -> str:
    return f"squad of {len(squad.members)} · {GAMES[squad.game].title}"


def _in_a_list(saved: Saved) -> str:
    if isinstance(saved, Squad):
        return squad_summary(saved)
    return GAMES[saved.game].title + (" · dead" if is_dead(saved) else " · hurt" * bool(saved.damage))


def character_list(owned: Sequence[Saved], page: int, page_size: int = 40) -> Post:
    if not owned:
        return Post("You have no characters in this server. Use /character create or /character import.")
    last = (len(owned) - 1) // page_size
    page = min(page, last)
    lines = [f"**{safe(each.name)}** · {_in_a_list(each)}" for each in owned[page * page_size : (page + 1) * page_size]]
    kinds = Counter("squad" if isinstance(each, Squad) else "character" for each in owned)
    title = f"You have {' and '.join(counted(count, kind) for kind, count in kinds.items())}"
    more = post.button(f"Next page ({page + 1} of {last + 1})", "characters", (page + 1) % (last + 1))
    return Post(embed=post.embed(title, as_many_as_fit(lines, post.DESCRIPTION)), controls=[more] if last else [])
