"""`/character`: a user's saved sheets. All answers are private, but for healing."""

from collections.abc import Sequence
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands
from discord.ui import TextInput

from bot.client import REQUEST_FAILURES
from bot.encounters import outside
from bot.store import characters
from cogs.interaction import suggestions
from cogs.interaction.call import Call, handle
from cogs.interaction.delivery import channel_of, publish
from cogs.interaction.options import options
from cogs.interaction.routes import answers, route
from cogs.views import post
from cogs.views.exports import file_name
from cogs.views.post import Post, button
from cogs.views.sheet import character_list, characters_post, healing_card, one_character
from cogs.views.text import counted, safe
from rules import commands as c
from rules import names
from rules.characters import Character, stated
from rules.errors import Refusal, listing, quote
from rules.games import GAMES
from rules.sheets.importer import read_file, read_sheets, require_small
from rules.sheets.vocabulary import Unused
from rules.sheets.writer import write_sheet
from rules.terms import (
    GameId,
    Location,
    Track,
)

_OWN = ("One of your characters", suggestions.own_character)
_NAME = "The character's name (up to 32 characters)"
_FORM_LENGTH = 4000


class Characters(commands.GroupCog, group_name="character", group_description="Your characters in this server"):
    create = app_commands.Group(name="create", description="Make a character")

    @create.command(description="Make a Twilight: 2000 character")
    @options(
        name=_NAME,
        str_="Strength (1 to 20)",
        agl="Agility (1 to 20)",
        con="Constitution (1 to 20)",
        initiative="Initiative (1 to 20)",
        unarmed="Unarmed Martial Arts: the level, not the asset (0 to 20; leave out if untrained)",
        armed="Armed Martial Arts: the level, not the asset (0 to 20; leave out if untrained)",
        acrobatics="Acrobatics: the level (0 to 20)",
        ucd="Unarmed combat damage, if it is not STR × Unarmed ÷ 10 (1 to 100)",
        grade="For an NPC: added as one, it has a single track of wounds, as the stock grades have",
    )
    async def twilight(
        self,
        interaction: discord.Interaction,
        name: str,
        str_: int,
        agl: int,
        con: int,
        initiative: int,
        unarmed: int | None = None,
        armed: int | None = None,
        acrobatics: int | None = None,
        ucd: int | None = None,
        weapon: str | None = None,
        armor: str | None = None,
        grade: Literal["novice", "experienced", "veteran", "elite"] | None = None,
    ) -> None:
        await handle(interaction, _create, "twilight")

    @create.command(description="Make a Shadowrun character")
    @options(
        name=_NAME,
        body="Body (1 to 30)",
        quickness="Quickness (1 to 30)",
        strength="Strength (1 to 30)",
        intelligence="Intelligence (1 to 30)",
        willpower="Willpower (1 to 30)",
        unarmed="Unarmed Combat (0 to 20)",
        armed="Armed Combat (0 to 20)",
        style_rating="The style's rating, if it is not the Unarmed skill (0 to 20)",
        implants="Cyber-Implant Weapons (0 to 20)",
        reaction="Reaction, if it is not (Quickness + Intelligence) ÷ 2 (1 to 60)",
        initiative_dice="Initiative dice (1 to 5; usually 1)",
        pool="Combat Pool, if it is not (Quickness + Intelligence + Willpower) ÷ 2 (0 to 60)",
        reach="Natural reach (0 to 2; a troll has 1)",
        karma="The Karma Pool, for rerolls; not Karma to spend (0 to 20)",
        threat="An NPC's Threat Rating: extra dice, in place of a Combat Pool (1 to 20)",
        unarmed_damage="Of strikes and kicks, if it is not (STR)M stun: (STR)S for Killing Hands",
    )
    async def shadowrun(
        self,
        interaction: discord.Interaction,
        name: str,
        body: int,
        quickness: int,
        strength: int,
        intelligence: int,
        willpower: int,
        unarmed: int | None = None,
        armed: int | None = None,
        style: str | None = None,
        style_rating: int | None = None,
        implants: int | None = None,
        reaction: int | None = None,
        initiative_dice: int | None = None,
        pool: int | None = None,
        reach: int | None = None,
        weapon: str | None = None,
        armor: str | None = None,
        karma: int | None = None,
        threat: int | None = None,
        unarmed_damage: str | None = None,
    ) -> None:
        await handle(interaction, _create, "shadowrun")

    @app_commands.command(name="import", description="Read characters from a file or, without one, from pasted text")
    @options(file="Text, JSON, CSV or TSV: up to 256 KB and 100 fighters")
    async def import_(self, interaction: discord.Interaction, file: discord.Attachment | None = None) -> None:
        await handle(interaction, _import, file)

    @app_commands.command(description="Edit a character's sheet as text")
    @options(sheet=_OWN)
    async def edit(self, interaction: discord.Interaction, sheet: str) -> None:
        await handle(interaction, _open_editor, sheet)

    @app_commands.command(description="Show one of your characters")
    @options(sheet=("One of your characters (not needed if you have only one)", suggestions.own_character))
    async def show(self, interaction: discord.Interaction, sheet: str | None = None) -> None:
        await handle(interaction, _show, sheet)

    @app_commands.command(description="Heal one of your characters between fights; the channel sees it")
    @options(
        sheet=("One of your characters (not needed if you have only one)", suggestions.own_character),
        amount="How much, from each location or track (usually all of it)",
        location="Twilight: only here",
    )
    async def heal(
        self,
        interaction: discord.Interaction,
        sheet: str | None = None,
        amount: int | None = None,
        location: Location | None = None,
        track: Track | None = None,
    ) -> None:
        await handle(interaction, _heal_by_name, c.HealCharacter(sheet, amount, location, track))

    @app_commands.command(description="Get a character as a text file that can be imported again")
    @options(sheet=_OWN)
    async def export(self, interaction: discord.Interaction, sheet: str) -> None:
        await handle(interaction, _export, sheet)

    @app_commands.command(name="list", description="List your characters in this server")
    async def list_(self, interaction: discord.Interaction) -> None:
        await handle(interaction, _list)

    @app_commands.command(description="Delete a character, after asking")
    @options(sheet=_OWN)
    async def delete(self, interaction: discord.Interaction, sheet: str) -> None:
        await handle(interaction, _ask_to_delete, sheet)


async def _create(call: Call, game: GameId) -> None:
    """The command's options are named as the sheet's keys are."""
    values = stated(dict(iter(call.interaction.namespace)))
    name = names.clean_name(str(values.pop("name", "")))
    await save_characters(call, [Character(game, name, GAMES[game].sheets.build(values).values())])


async def save_characters(call: Call, sheets: Sequence[Character], unused: Sequence[Unused] = ()) -> None:
    draft = await call.bot.database.write(characters.add, call.owner, sheets)
    if draft is None:
        call.took_effect = True
        await call.reply_privately(_saved(sheets, unused))
        return
    question = f"You already have {listing(map(safe, draft.replaces), 'and')}. Replace? Wounds are kept."
    preview = characters_post("Not saved yet", sheets, unused)
    buttons = [button("Replace", "replace", draft.id, style="danger"), button("Cancel", "keep", draft.id)]
    await call.reply_privately(Post(question, preview.embed, buttons))


def _saved(sheets: Sequence[Character], unused: Sequence[Unused] = ()) -> Post:
    return characters_post(f"Saved {counted(len(sheets), 'character')}", sheets, unused)


@route("replace")
async def _replace(call: Call, draft: str) -> None:
    sheets = await call.bot.database.write(characters.accept_draft, call.owner, int(draft))
    call.took_effect = True
    await call.update_private_reply(_saved(sheets))


@route("keep")
async def _keep(call: Call, draft: str) -> None:
    await call.bot.database.write(characters.discard_draft, call.owner, int(draft))
    await call.update_private_reply(Post("Nothing was saved."))


async def _import(call: Call, file: discord.Attachment | None) -> None:
    if file is None:
        await call.open_form(sheet_form("Paste a character sheet", None, "import"))
        return
    require_small(file.size)
    try:
        data = await file.read()
    except REQUEST_FAILURES:
        raise Refusal("I could not download that file. Please attach it again.") from None
    await save_characters(call, *await call.bot.work.offload(call.user, lambda: read_file(data)))


@route("import")
async def _import_pasted(call: Call) -> None:
    text = answers(call).get("sheet", "")
    await save_characters(call, *await call.bot.work.offload(call.user, lambda: read_sheets(text)))


def sheet_form(title: str, character: Character | None, route_name: str, *arguments: object) -> discord.ui.Modal:
    text: TextInput[discord.ui.Modal] = TextInput(
        custom_id="sheet",
        style=discord.TextStyle.paragraph,
        default=write_sheet(character, with_blanks=True) if character else None,
        placeholder="Name: Ann\nSTR 8  AGL 7  CON 6  Initiative 5\nUnarmed 5",
        max_length=_FORM_LENGTH,
    )
    return post.form(title, {"Sheet": text}, route_name, *arguments)


async def one_sheet(call: Call) -> Character:
    """From a form that edits one sheet. A line that is not understood there is a slip, so it is refused."""
    text = answers(call).get("sheet", "")
    sheets, unused = await call.bot.work.offload(call.user, lambda: read_sheets(text))
    if len(sheets) > 1:
        raise Refusal("That form is for one sheet. For several, use /character import.")
    if unused:
        raise Refusal(f"Line {unused[0].line}: I do not understand {quote(unused[0].text)}. Nothing was changed.")
    return sheets[0]


async def _pick(call: Call, typed: str | None) -> Character:
    owned = await call.bot.database.read(characters.owned, call.owner)
    if not owned:
        raise Refusal("You have no characters in this server. Use /character create or /character import.")
    if typed is None:
        if len(owned) > 1:
            raise Refusal(f"Say which character with sheet: {listing(map(suggestions.namer(owned), owned))}.")
        return owned[0]
    return names.pick(typed, owned, suggestions.namer(owned), "character of yours")


async def _open_editor(call: Call, typed: str) -> None:
    character = await _pick(call, typed)
    await call.open_form(sheet_form(f"Edit {character.name}", character, "edit character", character.id))


@route("edit character")
async def _edit(call: Call, character: str) -> None:
    edited = await one_sheet(call)
    await call.bot.database.write(characters.rewrite, call.owner, int(character), edited)
    call.took_effect = True
    await call.reply_privately(
        characters_post("Saved", [edited], text="An encounter that it is already in keeps the old sheet.")
    )


async def _show(call: Call, typed: str | None) -> None:
    await call.reply_privately(one_character(await _pick(call, typed)))


async def _heal_by_name(call: Call, command: c.HealCharacter) -> None:
    await _heal(call, (await _pick(call, command.sheet)).id, command)


@route("heal")
async def _heal_it_all(call: Call, character: str) -> None:
    await _heal(call, int(character), c.HealCharacter())


async def _heal(call: Call, character: int | None, command: c.HealCharacter) -> None:
    entry = await call.commit(lambda transaction: outside.heal_character(transaction, character, command))
    await publish(call, channel_of(call), healing_card(entry), aside=call.tapped_in_private)


async def _export(call: Call, typed: str) -> None:
    character = await _pick(call, typed)
    file = (file_name(character.name, "txt"), write_sheet(character).encode())
    await call.reply_privately(Post(f"{safe(character.name)}, for /character import.", file=file))


@route("characters")
async def _list(call: Call, page: str = "0") -> None:
    await call.update_private_reply(
        character_list(await call.bot.database.read(characters.owned, call.owner), int(page))
    )


async def _ask_to_delete(call: Call, typed: str) -> None:
    character = await _pick(call, typed)
    buttons = [button("Delete character", "delete", character.id, style="danger"), button("Cancel", "cancel")]
    await call.reply_privately(
        Post(f"Delete **{safe(character.name)}** for good? /character export keeps a copy.", controls=buttons)
    )


@route("delete")
async def _delete(call: Call, character: str) -> None:
    name = await call.bot.database.write(characters.delete, call.owner, int(character))
    call.took_effect = True
    await call.update_private_reply(Post(f"{safe(name)} is deleted."))
