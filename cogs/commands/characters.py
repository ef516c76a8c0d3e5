"""`/character`: a user's saved sheets and squads. All answers are private, but for healing."""

from functools import partial
from typing import Literal

import discord

from bot.encounters import outside
from bot.store import characters, squads
from bot.store.import_reports import Report
from cogs.commands.importing import import_attachment
from cogs.commands.saving import save_characters, saved
from cogs.commands.sheet_forms import keeping_the_text, one_sheet, paste_form, sheet_form
from cogs.commands.squads import open_squad_editor
from cogs.interaction import suggestions
from cogs.interaction.call import Call
from cogs.interaction.delivery import publish
from cogs.interaction.routes import chosen, route
from cogs.interaction.slash import Described, declare, group, option, slash, slash_for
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
from rules.options import OPTIONS
from rules.sheets.editing import kept_in_step
from rules.sheets.writer import write_sheet
from rules.templates import Saved, Squad
from rules.terms import GameId

_OWN = ("One of your characters or squads", suggestions.own_character_or_squad)

group("character", "Your characters in this server")
group("character create", "Make a character")


def _declare_create(game: GameId, description: str, **own: Described) -> None:
    """Its options are the sheet's fields, as far as they have a description here or in `rules.options`."""
    sheets = GAMES[game].sheets
    fields = {each.key.replace("-", "_"): each for each in sheets.fields}
    options = [option("name", str)]
    for name, field in fields.items():
        if name in own or name in OPTIONS:
            kind = Literal[*sheets.stock] if field.key == sheets.stock_key else int if field.limits else str
            options.append(option(name, kind) if field.required else option(name, kind, None))

    async def create(call: Call, name: str, **given: int | str | None) -> None:
        name, values = names.clean_name(name), stated({fields[each].key: value for each, value in given.items()})
        await save_characters(call, [Character(game, name, sheets.build(values).values())])

    own["name"] = "The character's name (up to 32 characters)"
    declare(f"character create {game}", description, create, options, own)


_declare_create(
    "twilight",
    "Make a Twilight: 2000 character",
    str="Strength (1 to 20)",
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
_declare_create(
    "shadowrun",
    "Make a Shadowrun character",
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


@slash(
    "character import",
    "Read characters or squads from a file or, without one, from pasted text",
    file="Text, markdown, CSV, .xlsx, .ods, JSON or YAML: up to 256 KB and 100 fighters",
    name="The name for a lone sheet or squad, over any name in it",
)
async def _import(call: Call, *, file: discord.Attachment | None = None, name: str | None = None) -> None:
    name = name and names.clean_name(name)
    await (import_attachment(call, file, name) if file else call.open_form(paste_form(name=name)))


async def _pick(call: Call, typed: str | None) -> Saved:
    owned = await call.read(squads.with_characters, call.owner)
    if not owned:
        raise Refusal("You have no characters in this server. Use /character create or /character import.")
    if typed is not None:
        return names.pick(typed, owned, suggestions.namer(owned), "character of yours")
    meant = [each for each in owned if not isinstance(each, Squad)] or owned
    if len(meant) > 1:
        raise Refusal(f"Say which character with sheet: {listing(map(suggestions.namer(owned), meant))}.")
    return meant[0]


@slash("character edit", "Edit a character's sheet, or a squad, as text", sheet=_OWN)
async def _edit_by_name(call: Call, *, sheet: str) -> None:
    picked = await _pick(call, sheet)
    await (open_squad_editor(call, picked) if isinstance(picked, Squad) else _open_editor(call, picked))


@route("edit")
async def _edit_by_id(call: Call, character: str) -> None:
    await _open_editor(call, await call.read(characters.by_id, call.owner, int(character)))


@route("edit chosen")
async def _edit_chosen(call: Call, _menu: str) -> None:
    await _edit_by_id(call, chosen(call))


async def _open_editor(call: Call, character: Character) -> None:
    await call.open_form(sheet_form(f"Edit {character.name}", character, "edit character", character.id))


@route("edit character")
async def _edit(call: Call, character: str) -> None:
    async with keeping_the_text(call):
        before = await call.read(characters.by_id, call.owner, int(character))
        edited, remarks = kept_in_step(before, await one_sheet(call))
        await call.bot.database.write(characters.rewrite, call.owner, int(character), edited)
        await call.reply_privately(await saved(call, [edited], [before], Report(remarks)))


@slash(
    "character show",
    "Show one of your characters or squads",
    sheet=("A character or a squad (not needed if you have one character)", suggestions.own_character_or_squad),
)
async def _show(call: Call, *, sheet: str | None = None) -> None:
    picked = await _pick(call, sheet)
    await call.reply_privately(one_squad(picked) if isinstance(picked, Squad) else one_character(picked))


@slash_for(
    c.HealCharacter,
    "Heal one of your characters between fights; the channel sees it",
    sheet=("One of your characters (not needed if you have only one)", suggestions.own_character),
    amount="How much, from each location or track (usually all of it)",
    location="Twilight: only here",
)
async def _heal_by_name(call: Call, command: c.HealCharacter) -> None:
    if isinstance(picked := await _pick(call, command.sheet), Squad):
        raise Refusal(f"{picked.name} is a squad, which keeps no wounds. In a fight, use /gm heal.")
    await _heal(call, picked, command)


@route("heal")
async def _heal_it_all(call: Call, character: str) -> None:
    await _heal(call, await call.read(characters.by_id, call.owner, int(character)), c.HealCharacter())


async def _heal(call: Call, character: Character, command: c.HealCharacter) -> None:
    appearances = await call.read(characters.appearances, call.owner, [character.id])
    try:
        entry = await call.commit(lambda transaction: outside.heal_character(transaction, character.id, command))
    except NothingToHeal:
        if not (advice := hurt_in_a_fight(character, appearances, command.location or command.track)):
            raise
        await call.reply_privately(advice)
        return
    in_a_fight = any(each.state.phase == "fighting" and fighter.id in each.names for each, fighter in appearances)
    await publish(call, healing_card(entry, in_a_fight=in_a_fight), aside=call.tapped_in_private)


@slash("character export", "Get a character or a squad as a text file that can be imported again", sheet=_OWN)
async def _export(call: Call, *, sheet: str) -> None:
    if isinstance(character := await _pick(call, sheet), Squad):
        await call.reply_privately(squad_file(character))
        return
    file = (file_name(character.name, "txt"), write_sheet(character).encode())
    await call.reply_privately(Post(f"{safe(character.name)}, for /character import.", file=file))


@slash("character list", "List your characters and squads in this server")
@route("characters")
async def _list(call: Call, page: str = "0") -> None:
    await call.update_private_reply(character_list(await call.read(squads.with_characters, call.owner), int(page)))


@slash("character delete", "Delete a character or a squad, after asking", sheet=_OWN)
async def _ask_to_delete(call: Call, *, sheet: str) -> None:
    if isinstance(character := await _pick(call, sheet), Squad):
        await call.reply_privately(deleting_squad_question(character))
        return
    appearances = await call.read(characters.appearances, call.owner, [character.id])
    await call.reply_privately(deleting_question(character, appearances))


@route("delete")
async def _delete(call: Call, id_: str, *, is_squad: bool = False) -> None:
    name = await call.bot.database.write(squads.delete if is_squad else characters.delete, call.owner, int(id_))
    call.took_effect = True
    await call.update_private_reply(Post(f"{safe(name)} is deleted."))


route("delete squad")(partial(_delete, is_squad=True))
