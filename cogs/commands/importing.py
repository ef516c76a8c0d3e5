"""`/character import`, from a file or a paste. Whatever goes wrong, the sheet is one form away."""

from contextlib import suppress

import discord

from bot.connection.requests import REQUEST_FAILURES
from bot.internals import files_in_form
from bot.store import characters, import_reports
from bot.store.characters import Unfinished
from bot.store.import_reports import Report
from cogs.commands.saving import save_characters
from cogs.commands.sheet_forms import paste_form, text_form
from cogs.commands.squads import save_squads
from cogs.interaction.call import Call
from cogs.interaction.routes import answers, route
from cogs.views.routes import ROUTES
from cogs.views.sheets.import_notes import details_post, refusal_post, report_of
from rules.campaign.squad_files import read_squads
from rules.characters import Character
from rules.errors import Refusal
from rules.sheets.decoding import decode
from rules.sheets.importer import import_file, import_text, require_readable
from rules.sheets.labels import GAP
from rules.sheets.reading import Reading, reading_of
from rules.sheets.writer import fits_a_form, write_for_a_form
from rules.terms import one_of


@route("import")
async def _import_form(call: Call) -> None:
    typed = answers(call)
    text, name, file = typed.get("sheet", ""), typed.get("name"), next(iter(files_in_form(call.interaction)), None)
    if file and text:
        await _refuse(call, ["That form has both a text and a file. Send one of them."], Unfinished(pasted=text))
    elif file:
        await import_attachment(call, file, name)
    else:
        await _import(call, text, Unfinished(pasted=text, name=name))


async def import_attachment(call: Call, file: discord.Attachment, name: str | None) -> None:
    try:
        require_readable(file.size, file.filename)
        data = await _downloaded(file)
    except Refusal as refusal:
        await _refuse(call, [str(refusal)], Unfinished(name=name))
    else:
        await _import(call, data, Unfinished(name=name))


async def _downloaded(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except REQUEST_FAILURES:
        raise Refusal("I could not download that file. Please attach it again.") from None


async def _import(call: Call, sheets: bytes | str, given: Unfinished, earlier: Report | None = None) -> bool:
    """Returns whether it was accepted."""

    def read() -> tuple[list[Reading], list[Character], Report]:
        imported = import_file(sheets, given.name) if isinstance(sheets, bytes) else import_text(sheets, given.name)
        whole = [each.character() for each in imported.readings if not each.gaps]
        return imported.readings, whole, report_of(imported, earlier)

    try:
        if squads := await call.bot.work.heavy.run(call.user, lambda: read_squads(sheets, given.name)):
            await save_squads(call, squads)
            return True
        readings, whole, report = await call.bot.work.heavy.run(call.user, read)
    except Refusal as refusal:
        text = await call.bot.work.heavy.run(call.user, lambda: _for_a_form(sheets))
        await _refuse(call, [str(refusal)], Unfinished(pasted=text, name=given.name))
        return False
    report = await call.bot.database.write(import_reports.keep, call.owner, report)
    objections = [objection for reading in readings for objection in reading.objections]
    if not objections:
        try:
            await save_characters(call, whole, report)
            return True
        except Refusal as refusal:
            objections = [str(refusal)]
    in_form, rest = await call.bot.work.heavy.run(call.user, lambda: write_for_a_form(readings))
    await _refuse(call, objections, Unfinished(in_form, rest, given.pasted, given.name), report)
    return False


def _for_a_form(sheets: bytes | str) -> str:
    with suppress(Refusal):
        text = sheets if isinstance(sheets, str) else "" if sheets.startswith(b"%PDF") else decode(sheets)[0]
        return text if fits_a_form(text) else ""
    return ""


async def _refuse(call: Call, objections: list[str], sheets: Unfinished, report: Report | None = None) -> None:
    draft = await call.bot.database.write(characters.keep_unfinished, call.owner, sheets)
    has_paste = bool(sheets.text and sheets.pasted)
    await call.reply_privately(refusal_post(objections, report or Report(), draft, has_paste=has_paste))


@route("import details")
async def _show_details(call: Call, report: str, page: str = "") -> None:
    """The first page is a message of its own, so that the reply keeps its buttons."""
    if not (kept := await call.read(import_reports.by_id, call.owner, report)):
        raise Refusal("Those details have gone: only your last import's are kept. Import the sheet again to see them.")
    shown = await call.bot.work.heavy.run(call.user, lambda: details_post(kept, int(page or 0)))
    await (call.update_private_reply if page else call.reply_privately)(shown)


@route("fix")
async def _open_draft(call: Call, draft: str, part: str = "", report: str = "") -> None:
    kept = await call.read(characters.draft_by_id, call.owner, int(draft))
    if isinstance(kept, list):
        kept = await _as_text(call, kept)
    if kept.form:
        form = text_form("Fix the sheet", kept.text, one_of(kept.form[0], ROUTES), *kept.form[1:])
    elif part == "paste" or not kept.text:
        form = paste_form(kept.pasted, kept.name)
    else:
        label = f"Fill in each {GAP}" if GAP in kept.text else "Sheet"
        form = text_form("Fix the import", kept.text, "fixed", draft, "more" if kept.rest else "", report, label=label)
    await call.open_form(form)


async def _as_text(call: Call, sheets: list[Character]) -> Unfinished:
    return Unfinished(*await call.bot.work.quick.run(call.user, lambda: write_for_a_form([*map(reading_of, sheets)])))


@route("fixed")
async def _import_fixed(call: Call, draft: str, more: str, report: str = "") -> None:
    """With `more`, the draft holds sheets that the form had no room for."""
    text = answers(call).get("sheet", "")
    if more:
        try:
            kept = await call.read(characters.draft_by_id, call.owner, int(draft))
        except Refusal:
            lost = "A later import has taken the place of this one, so only the sheets in the form are left."
            await _refuse(call, [lost], Unfinished(text))
            return
        text += "\n\n" + (await _as_text(call, kept) if isinstance(kept, list) else kept).rest
    earlier = await call.read(import_reports.by_id, call.owner, report)
    if await _import(call, text, Unfinished(), earlier):
        await call.bot.database.write(characters.discard_draft, call.owner, int(draft))
