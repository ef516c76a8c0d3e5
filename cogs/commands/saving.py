"""Saving characters, and asking first where that would replace one."""

from collections.abc import Sequence

from bot.store import characters, import_reports
from bot.store.import_reports import Report
from cogs.interaction.call import Call
from cogs.interaction.delivery import perform
from cogs.interaction.routes import route
from cogs.views.post import Post, button
from cogs.views.sheets import character_changes
from cogs.views.sheets.import_notes import details_button
from cogs.views.sheets.sheet import characters_post, edit_controls
from cogs.views.text import as_many_as_fit, counted, safe
from rules import commands as c
from rules.characters import Character
from rules.errors import listing
from rules.frozen import replace
from rules.names import fold

_ROOM_FOR_WARNINGS = 600


async def save_characters(call: Call, sheets: Sequence[Character], report: Report | None = None) -> None:
    draft = await call.bot.database.write(characters.add, call.owner, sheets)
    if draft is None:
        await call.reply_privately(await saved(call, sheets, (), report))
        return
    owned = await call.read(characters.owned, call.owner)
    olds = {_key(each): each for each in owned}
    sheets = [replace(old, name=new.name, values=new.values) if (old := olds.get(_key(new))) else new for new in sheets]
    question = f"You already have {listing(map(safe, draft.replaces), 'and')}. Replace? Wounds are kept."
    pairs = _replaced(owned, sheets)
    changes = [character_changes.differences(old, new) for old, new in pairs]
    text = "\n".join([question, *_warnings(pairs)])
    preview = characters_post("Not saved yet", sheets, text, report, changes)
    buttons = [
        button("Replace", "replace", draft.id, report and report.id, style="danger"),
        button("Edit…", "fix", draft.id, "", report and report.id),
        button("Cancel", "keep", draft.id),
        *details_button(report),
    ]
    await call.reply_privately(replace(preview, controls=buttons))


def _key(character: Character) -> tuple[str, str]:
    return character.game, fold(character.name)


def _replaced(before: Sequence[Character], after: Sequence[Character]) -> list[tuple[Character, Character]]:
    olds = {each.id: each for each in before}
    return [(olds[new.id], new) for new in after if new.id in olds]


def _warnings(pairs: Sequence[tuple[Character, Character]]) -> list[str]:
    lines = [line for old, new in pairs for line in character_changes.worse_off(old, new)]
    return [as_many_as_fit(lines, _ROOM_FOR_WARNINGS)] if lines else []


async def saved(
    call: Call, sheets: Sequence[Character], before: Sequence[Character], report: Report | None = None
) -> Post:
    """The sheets as they are now stored. `before` has the characters that they may have replaced."""
    call.took_effect = True
    owned = {_key(each): each for each in await call.read(characters.owned, call.owner)}
    stored = [owned[_key(each)] for each in sheets if _key(each) in owned]
    pairs = _replaced(before, stored)
    changed = {new.id for old, new in pairs if old.values != new.values}
    appearances = await call.read(characters.appearances, call.owner, changed)
    lines, offers = character_changes.old_sheet_kept(appearances, call.channel)
    text = "\n".join([*_warnings(pairs), *lines])
    shown = characters_post(f"Saved {counted(len(sheets), 'character')}", stored, text, report)
    return replace(shown, controls=[*edit_controls(stored), *details_button(report), *offers])


@route("replace")
async def _replace(call: Call, draft: str, report: str = "") -> None:
    before = await call.read(characters.owned, call.owner)
    sheets = await call.bot.database.write(characters.accept_draft, call.owner, int(draft))
    kept = await call.read(import_reports.by_id, call.owner, report)
    await call.update_private_reply(await saved(call, sheets, before, kept))


@route("new sheet", in_encounter=True)
async def _use_new_sheet(call: Call, character_id: str) -> None:
    character = await call.read(characters.by_id, call.owner, int(character_id))
    await perform(call, c.Join(sheet=character.name, new_sheet=True))


@route("keep")
async def _keep(call: Call, draft: str) -> None:
    await call.bot.database.write(characters.discard_draft, call.owner, int(draft))
    await call.update_private_reply(Post("Nothing was saved."))
