"""`/character`: a user's saved sheets and squads. All answers are private, but for healing."""

from typing import Literal, cast

import discord
from discord import app_commands
from discord.ext import commands

from bot.encounters import outside
from bot.store import characters, squads
from bot.store.import_reports import Report
from cogs.commands.importing import begin_import
from cogs.commands.saving import save_characters, saved
from cogs.commands.sheet_forms import keeping_the_text, one_sheet, sheet_form
from cogs.commands.squads import open_squad_editor
from cogs.interaction import suggestions
from cogs.interaction.call import Call, handle
from cogs.interaction.delivery import publish
from cogs.interaction.options import options
from cogs.interaction.routes import chosen, route
from cogs.views.post import Post
from cogs.views.reports.exports import file_name
from cogs.views.sheets.character_changes import deleting_question, hurt_in_a_fight
from cogs.views.sheets.sheet import character_list, healing_card, one_character
from cogs.views.sheets.squad import deleting_squad_question, one_squad, squad_file
from cogs.views.text import safe
from rules import commands as c
from rules import names
from rules.campaign.wounds import NothingToHeal
from rules.characters import Character, stated
from rules.errors import Refusal, listing
from rules.games import GAMES
from rules.sheets.editing import kept_in_step
from rules.sheets.writer import write_sheet
from rules.templates import Saved, Squad
from rules.terms import (
    GameId,
    Location,
    SheetKey,
    Track,
)

_OWN = ("One of your characters or squads", suggestions.own_character_or_squad)
_NAME = "The character's name (up to 32 characters)"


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
        small_arms="Small Arms: the level, not the asset (0 to 20; leave out if untrained)",
        thrown="Thrown Weapon: the level, not the asset (0 to 20; leave out if untrained)",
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
        small_arms: int | None = None,
        thrown: int | None = None,
        ranged: str | None = None,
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
        firearms="Firearms (0 to 20)",
        throwing="Throwing Weapons (0 to 20)",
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
        firearms: int | None = None,
        throwing: int | None = None,
        ranged: str | None = None,
    ) -> None:
        await handle(interaction, _create, "shadowrun")

    @app_commands.command(
        name="import", description="Read characters or squads from a file or, without one, from pasted text"
    )
    @options(
        file="Text, markdown, CSV, .xlsx, .ods, JSON or YAML: up to 256 KB and 100 fighters",
        name="The name for a lone sheet or squad, over any name in it",
    )
    async def import_(
        self, interaction: discord.Interaction, file: discord.Attachment | None = None, name: str | None = None
    ) -> None:
        await handle(interaction, begin_import, file, name)

    @app_commands.command(description="Edit a character's sheet, or a squad, as text")
    @options(sheet=_OWN)
    async def edit(self, interaction: discord.Interaction, sheet: str) -> None:
        await handle(interaction, _edit_by_name, sheet)

    @app_commands.command(description="Show one of your characters or squads")
    @options(
        sheet=("A character or a squad (not needed if you have one character)", suggestions.own_character_or_squad)
    )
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

    @app_commands.command(description="Get a character or a squad as a text file that can be imported again")
    @options(sheet=_OWN)
    async def export(self, interaction: discord.Interaction, sheet: str) -> None:
        await handle(interaction, _export, sheet)

    @app_commands.command(name="list", description="List your characters and squads in this server")
    async def list_(self, interaction: discord.Interaction) -> None:
        await handle(interaction, _list)

    @app_commands.command(description="Delete a character or a squad, after asking")
    @options(sheet=_OWN)
    async def delete(self, interaction: discord.Interaction, sheet: str) -> None:
        await handle(interaction, _ask_to_delete, sheet)


async def _create(call: Call, game: GameId) -> None:
    """The command's options are named as the sheet's keys are."""
    values = stated({cast("SheetKey", key): value for key, value in call.interaction.namespace})
    name = names.clean_name(str(values.pop("name", "")))
    await save_characters(call, [Character(game, name, GAMES[game].sheets.build(values).values())])


async def _pick(call: Call, typed: str | None) -> Saved:
    owned = await call.bot.database.read(squads.with_characters, call.owner)
    if not owned:
        raise Refusal("You have no characters in this server. Use /character create or /character import.")
    if typed is not None:
        return names.pick(typed, owned, suggestions.namer(owned), "character of yours")
    meant = [each for each in owned if not isinstance(each, Squad)] or owned
    if len(meant) > 1:
        raise Refusal(f"Say which character with sheet: {listing(map(suggestions.namer(owned), meant))}.")
    return meant[0]


async def _edit_by_name(call: Call, typed: str) -> None:
    picked = await _pick(call, typed)
    await (open_squad_editor(call, picked) if isinstance(picked, Squad) else _open_editor(call, picked))


@route("edit")
async def _edit_by_id(call: Call, character: str) -> None:
    await _open_editor(call, await call.bot.database.read(characters.by_id, call.owner, int(character)))


@route("edit chosen")
async def _edit_chosen(call: Call, _menu: str) -> None:
    await _edit_by_id(call, chosen(call))


async def _open_editor(call: Call, character: Character) -> None:
    await call.open_form(sheet_form(f"Edit {character.name}", character, "edit character", character.id))


@route("edit character")
async def _edit(call: Call, character: str) -> None:
    async with keeping_the_text(call):
        before = await call.bot.database.read(characters.by_id, call.owner, int(character))
        edited, remarks = kept_in_step(before, await one_sheet(call))
        await call.bot.database.write(characters.rewrite, call.owner, int(character), edited)
        await call.reply_privately(await saved(call, [edited], [before], Report(remarks)))


async def _show(call: Call, typed: str | None) -> None:
    picked = await _pick(call, typed)
    await call.reply_privately(one_squad(picked) if isinstance(picked, Squad) else one_character(picked))


async def _heal_by_name(call: Call, command: c.HealCharacter) -> None:
    if isinstance(picked := await _pick(call, command.sheet), Squad):
        raise Refusal(f"{picked.name} is a squad, which keeps no wounds. In a fight, use /gm heal.")
    await _heal(call, picked, command)


@route("heal")
async def _heal_it_all(call: Call, character: str) -> None:
    await _heal(call, await call.bot.database.read(characters.by_id, call.owner, int(character)), c.HealCharacter())


async def _heal(call: Call, character: Character, command: c.HealCharacter) -> None:
    appearances = await call.bot.database.read(characters.appearances, call.owner, [character.id])
    try:
        entry = await call.commit(lambda transaction: outside.heal_character(transaction, character.id, command))
    except NothingToHeal:
        if not (advice := hurt_in_a_fight(character, appearances, command.location or command.track)):
            raise
        await call.reply_privately(advice)
        return
    in_a_fight = any(each.state.phase == "fighting" and fighter.id in each.names for each, fighter in appearances)
    await publish(call, healing_card(entry, in_a_fight=in_a_fight), aside=call.tapped_in_private)


async def _export(call: Call, typed: str) -> None:
    if isinstance(character := await _pick(call, typed), Squad):
        await call.reply_privately(squad_file(character))
        return
    file = (file_name(character.name, "txt"), write_sheet(character).encode())
    await call.reply_privately(Post(f"{safe(character.name)}, for /character import.", file=file))


@route("characters")
async def _list(call: Call, page: str = "0") -> None:
    await call.update_private_reply(
        character_list(await call.bot.database.read(squads.with_characters, call.owner), int(page))
    )


async def _ask_to_delete(call: Call, typed: str) -> None:
    if isinstance(character := await _pick(call, typed), Squad):
        await call.reply_privately(deleting_squad_question(character))
        return
    appearances = await call.bot.database.read(characters.appearances, call.owner, [character.id])
    await call.reply_privately(deleting_question(character, appearances))


@route("delete")
async def _delete(call: Call, character: str) -> None:
    name = await call.bot.database.write(characters.delete, call.owner, int(character))
    call.took_effect = True
    await call.update_private_reply(Post(f"{safe(name)} is deleted."))
