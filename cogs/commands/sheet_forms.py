"""The forms that hold a sheet as text. What is typed into one survives a refusal."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord
from discord.ui import FileUpload, TextInput

from bot.store import characters
from bot.store.characters import Unfinished
from cogs.interaction.call import Call, custom_id_of
from cogs.interaction.routes import answers
from cogs.views import post
from cogs.views.routes import Route
from rules.characters import Character
from rules.errors import Refusal
from rules.frozen import replace
from rules.sheets.editing import read_edited
from rules.sheets.importer import MOST_BYTES
from rules.sheets.writer import FORM_LENGTH, write_sheet

_EXAMPLES = "Ann: STR 8 AGL 7 CON 6 Init 5\nVan: B5 Q6 S6 I4 W4, Unarmed 5"  # a phone shows three lines
_LONGEST_NAME = 100  # as typed


def _unique() -> str:
    """Phones keep what was typed into a form by its id, and would show that in place of the sheet."""
    return f"~{secrets.token_hex(4)}"


def _sheet_input(text: str, *, required: bool = True) -> TextInput[discord.ui.Modal]:
    return TextInput(
        custom_id="sheet",
        style=discord.TextStyle.paragraph,
        default=text or None,
        placeholder=_EXAMPLES,
        max_length=FORM_LENGTH,
        required=required,
    )


def text_form(title: str, text: str, route_name: Route, *arguments: object, label: str = "Sheet") -> discord.ui.Modal:
    return post.form(title, {label: _sheet_input(text)}, route_name, *arguments, _unique())


def sheet_form(title: str, character: Character, route_name: Route, *arguments: object) -> discord.ui.Modal:
    return text_form(title, write_sheet(character, with_blanks=True), route_name, *arguments)


def paste_form(text: str = "", name: str | None = None) -> discord.ui.Modal:
    inputs: dict[str, post.Input] = {
        "A Twilight or Shadowrun sheet": _sheet_input(text, required=False),
        f"Or a file, up to {MOST_BYTES // 1024} KB": FileUpload(custom_id="file", required=False),
        "Name, if the sheet has none or another": TextInput(
            custom_id="name", default=name, required=False, max_length=_LONGEST_NAME
        ),
    }
    return post.form("Import characters", inputs, "import", _unique())


async def one_sheet(call: Call) -> Character:
    """From a form that edits one sheet."""
    text = answers(call).get("sheet", "")
    return await call.bot.work.quick.run(call.user, lambda: read_edited(text))


@asynccontextmanager
async def keeping_the_text(call: Call) -> AsyncIterator[None]:
    """Around the handling of an edit form. A refusal gets a button that opens the form again as it was sent."""
    try:
        yield
    except Refusal as refusal:
        form = tuple(part for part in custom_id_of(call.interaction).split(":")[1:] if not part.startswith("~"))
        typed = Unfinished(answers(call).get("sheet", ""), form=form)
        draft = await call.bot.database.write(characters.keep_unfinished, call.owner, typed)
        fix = post.button("Fix…", "fix", draft, style="primary")
        await call.reply_privately(replace(post.plain(str(refusal)), controls=[fix]))
