"""NPCs, and a GM's corrections."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.store.records import MadeFor
from cogs.commands.saving import save_characters
from cogs.commands.sheet_forms import keeping_the_text, one_sheet, sheet_form
from cogs.commands.squads import save_squads
from cogs.interaction import suggestions
from cogs.interaction.call import Call, handle
from cogs.interaction.delivery import perform, play
from cogs.interaction.options import options
from cogs.interaction.routes import route
from rules import commands as c
from rules.campaign.squads import squad_of
from rules.engine import groups, who
from rules.engine.apply import require_gm
from rules.engine.sheet_choice import as_character
from rules.errors import Refusal
from rules.frozen import replace
from rules.names import clean_name
from rules.sheets.editing import kept_in_step
from rules.terms import (
    FleeOrder,
    Location,
    SettableCondition,
    Track,
)

_ANY_FIGHTER = ("The fighter", suggestions.fighter)
_GROUP = ("A fighter, or a group: * for all, Guard* for a side or for such names, or a list", suggestions.group)


class Npc(commands.GroupCog, group_name="npc", group_description="GM: add and remove fighters"):
    @app_commands.command(description="GM: add one or more NPCs")
    @options(
        sheet=(
            "A stock sheet, or a character or squad of yours; or a list, such as 3 ganger, troll",
            suggestions.sheet_list,
        ),
        name="What to call them (several are numbered)",
        smart="They fight and defend by themselves, weighing every move by its odds",
        at="A position on the line, in meters (-1000 to 1000; usually 0). It is added to a squad's own",
        count="How many (an encounter holds 50 fighters)",
        surprised="No action and no defense until this turn ends",
        secret="Players see neither the sheet nor the dice. Without a name, a stock NPC is Stranger",
    )
    async def add(
        self,
        interaction: discord.Interaction,
        sheet: str,
        name: str | None = None,
        count: int | None = None,
        weapon: str | None = None,
        armor: str | None = None,
        ranged: str | None = None,
        at: int | None = None,
        surprised: bool = False,
        secret: bool | None = None,
        side: str | None = None,
        auto: bool | None = None,
        smart: bool | None = None,
        flee: FleeOrder | None = None,
    ) -> None:
        await play(
            interaction,
            c.AddNpc(
                sheet=sheet,
                name=name,
                count=count,
                weapon=weapon,
                armor=armor,
                at=at,
                surprised=surprised,
                secret=secret,
                side=side,
                auto=auto,
                smart=smart,
                ranged=ranged,
                flee=flee,
            ),
        )

    @app_commands.command(description="GM: take any fighter out of the encounter, a player's too")
    @options(target=_GROUP)
    async def remove(self, interaction: discord.Interaction, target: str) -> None:
        await play(interaction, c.Remove(target))

    @app_commands.command(
        description="GM: keep an NPC as one of your characters, or a group as a squad, to add again later"
    )
    @options(target=_GROUP, name="What to save it as. A squad needs one; an NPC usually keeps its name")
    async def save(self, interaction: discord.Interaction, target: str, name: str | None = None) -> None:
        await handle(interaction, _save_npc, target, name)


class Gm(commands.GroupCog, group_name="gm", group_description="GM: correct the fight"):
    @app_commands.command(description="GM: add damage as it is, with no armor and no test")
    @options(
        target=_GROUP,
        amount="Points in Twilight, boxes in Shadowrun",
        location="Twilight: where (needed)",
        track="Shadowrun: which track (usually stun)",
    )
    async def damage(
        self,
        interaction: discord.Interaction,
        target: str,
        amount: int,
        location: Location | None = None,
        track: Track | None = None,
    ) -> None:
        await play(interaction, c.Damage(target, amount, location, track))

    @app_commands.command(description="GM: a blow from outside the melee, such as a bullet, through armor and wounds")
    @options(
        target=_GROUP,
        damage="Dice in Twilight (2d6), a code in Shadowrun (9M, 6S stun)",
        location="Where (in Twilight it is otherwise rolled)",
        armor="The armor that counts against this blow, instead of the target's own",
        pool="Shadowrun: the target's Combat Pool dice to add to the test (usually none)",
    )
    async def hit(
        self,
        interaction: discord.Interaction,
        target: str,
        damage: str,
        location: Location | None = None,
        armor: str | None = None,
        ballistic: bool | None = None,
        successes: int | None = None,
        pool: int | None = None,
    ) -> None:
        await play(
            interaction,
            c.Hit(
                target=target,
                damage=damage,
                location=location,
                armor=armor,
                ballistic=ballistic,
                successes=successes,
                pool=pool,
            ),
        )

    @app_commands.command(description="GM: edit a fighter's sheet, for this encounter only")
    @options(target=_ANY_FIGHTER)
    async def edit(self, interaction: discord.Interaction, target: str) -> None:
        await handle(interaction, _open_editor, target)

    @app_commands.command(description="GM: remove damage, by default all of it")
    @options(
        target=_GROUP,
        amount="How much, from each location or track",
        location="Twilight: only here",
    )
    async def heal(
        self,
        interaction: discord.Interaction,
        target: str,
        amount: int | None = None,
        location: Location | None = None,
        track: Track | None = None,
    ) -> None:
        await play(interaction, c.Heal(target, amount, location, track))

    @app_commands.command(description="GM: set or remove a condition")
    @options(target=_GROUP, condition="Which. out is for one who has fled or given up", remove="Remove it instead")
    async def condition(
        self,
        interaction: discord.Interaction,
        target: str,
        condition: SettableCondition,
        remove: bool = False,
    ) -> None:
        await play(interaction, c.SetCondition(target, condition, remove))

    @app_commands.command(description="GM: put a fighter at a position")
    @options(target=_GROUP)
    async def place(self, interaction: discord.Interaction, target: str, at: int) -> None:
        await play(interaction, c.SetPosition(target, at))

    @app_commands.command(description="GM: put a fighter on another side")
    @options(target=_GROUP)
    async def side(self, interaction: discord.Interaction, target: str, side: str) -> None:
        await play(interaction, c.SetSide(target, side))

    @app_commands.command(description="GM: put a note beside a fighter on the board")
    @options(target=_GROUP, text="Up to 60 characters, which everybody sees. Leave it out to remove the note")
    async def note(self, interaction: discord.Interaction, target: str, text: str | None = None) -> None:
        await play(interaction, c.Note(target, text))

    @app_commands.command(description="GM: give a fighter an extra action now or, with no target, end the turn")
    @options(target=_ANY_FIGHTER)
    async def turn(self, interaction: discord.Interaction, target: str | None = None) -> None:
        await play(interaction, c.GiveTurn(target))

    @app_commands.command(description="GM: a modifier that lasts, on every attack, defense, escape and check of theirs")
    @options(target=_GROUP, amount=("Harder when positive, as modifier is. 0 removes it", suggestions.modifier))
    async def modifier(
        self,
        interaction: discord.Interaction,
        target: str,
        amount: int,
        reason: str | None = None,
        turns: int | None = None,
    ) -> None:
        await play(interaction, c.SetModifier(target, amount, reason, turns))


async def _save_npc(call: Call, target: str, name: str | None) -> None:
    encounter = await call.encounter()
    require_gm(encounter.caller(call.user), "npc save")
    if group := groups.named(encounter.fight, target):
        players = [each.name for each in group if each.owner is not None]
        await save_squads(call, [squad_of(encounter.fight.game, group, name)], passed_over=players)
        return
    npc = who.find(encounter.fight, target)
    if npc.owner is not None:
        raise Refusal(f"{npc.name} is a player's fighter. Its player can share the sheet with /character export.")
    character = as_character(encounter.fight.game, npc)
    await save_characters(call, [replace(character, name=clean_name(name or npc.name))])


async def _open_editor(call: Call, target: str) -> None:
    encounter = await call.encounter()
    require_gm(encounter.caller(call.user), c.Edit.slash)
    fighter = who.find(encounter.fight, target)
    character = as_character(encounter.fight.game, fighter)
    await call.open_form(sheet_form(f"Edit {fighter.name}", character, "edit fighter", encounter.id, fighter.id))


@route("edit fighter")
async def _edit(call: Call, encounter_id: str, fighter: str) -> None:
    async with keeping_the_text(call):
        encounter = await call.encounter(made_for := MadeFor(int(encounter_id)))
        edited = await one_sheet(call)
        for each in encounter.state.fighters:
            if each.id == int(fighter):
                edited, _ = kept_in_step(as_character(encounter.fight.game, each), edited)
        await perform(call, c.Edit(int(fighter), edited), made_for)
