"""Saving and editing squads, all in private. `/npc save` and `/character` lead here."""

from collections.abc import Sequence

from bot.store import squads
from cogs.commands.sheet_forms import keeping_the_text, text_form
from cogs.interaction.call import Call
from cogs.interaction.routes import answers, route
from cogs.views.sheets.squad import squads_saved
from rules.campaign.squad_files import HEADING, read_squads, write_squads
from rules.errors import Refusal
from rules.sheets.writer import fits_a_form
from rules.templates import Squad


async def save_squads(
    call: Call, new: Sequence[Squad], *, passed_over: Sequence[str] = (), in_place_of: int | None = None
) -> None:
    replaced = await call.bot.database.write(squads.save, call.owner, new, in_place_of)
    call.took_effect = True
    await call.reply_privately(
        await call.bot.work.heavy.run(call.user, lambda: squads_saved(new, replaced, passed_over))
    )


async def open_squad_editor(call: Call, squad: Squad) -> None:
    if not fits_a_form(text := write_squads([squad])):
        raise Refusal(
            f"{squad.name} is too large for a form. Edit its file from /character export, and import that; "
            "or add it to an encounter, change it there, and /npc save it again."
        )
    await call.open_form(text_form(f"Edit {squad.name}", text, "edit squad", squad.id, label="Squad"))


@route("edit squad")
async def _edit(call: Call, squad: str) -> None:
    async with keeping_the_text(call):
        edited = await call.bot.work.quick.run(call.user, lambda: read_squads(answers(call).get("sheet", "")))
        if len(edited) != 1:
            raise Refusal(f"That form is for one squad, which begins with a line like “{HEADING}: Ambush”.")
        await save_squads(call, edited, in_place_of=int(squad))
