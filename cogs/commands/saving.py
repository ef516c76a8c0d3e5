"""Saving characters, and asking first where that would replace one."""

from collections.abc import Sequence
from dataclasses import replace

from bot.store import characters
from cogs.interaction.call import Call
from cogs.interaction.routes import route
from cogs.views.import_notes import Notes
from cogs.views.post import Post, button
from cogs.views.sheet import characters_post, edit_controls
from cogs.views.text import counted, safe
from rules.characters import Character
from rules.errors import listing
from rules.names import fold
from rules.sheets.vocabulary import Unused


async def save_characters(
    call: Call, sheets: Sequence[Character], unused: Sequence[Unused] = (), notes: Notes | None = None
) -> None:
    draft = await call.bot.database.write(characters.add, call.owner, sheets)
    if draft is None:
        await call.reply_privately(await _saved(call, sheets, unused, notes))
        return
    question = f"You already have {listing(map(safe, draft.replaces), 'and')}. Replace? Wounds are kept."
    preview = characters_post("Not saved yet", sheets, unused, notes=notes)
    buttons = [
        button("Replace", "replace", draft.id, style="danger"),
        button("Edit…", "fix", draft.id),
        button("Cancel", "keep", draft.id),
    ]
    await call.reply_privately(Post(question, preview.embed, buttons))


async def _saved(
    call: Call, sheets: Sequence[Character], unused: Sequence[Unused] = (), notes: Notes | None = None
) -> Post:
    call.took_effect = True
    owned = {(each.game, fold(each.name)): each for each in await call.bot.database.read(characters.owned, call.owner)}
    stored = [owned[key] for each in sheets if (key := (each.game, fold(each.name))) in owned]
    shown = characters_post(f"Saved {counted(len(sheets), 'character')}", sheets, unused, notes=notes)
    return replace(shown, controls=edit_controls(stored))


@route("replace")
async def _replace(call: Call, draft: str) -> None:
    sheets = await call.bot.database.write(characters.accept_draft, call.owner, int(draft))
    await call.update_private_reply(await _saved(call, sheets))


@route("keep")
async def _keep(call: Call, draft: str) -> None:
    await call.bot.database.write(characters.discard_draft, call.owner, int(draft))
    await call.update_private_reply(Post("Nothing was saved."))
