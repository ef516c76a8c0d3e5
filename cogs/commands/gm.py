"""NPCs, and a GM's corrections."""

from cogs.commands.saving import save_characters
from cogs.commands.sheet_forms import keeping_the_text, one_sheet, sheet_form
from cogs.commands.squads import save_squads
from cogs.interaction import suggestions
from cogs.interaction.call import Call
from cogs.interaction.delivery import perform
from cogs.interaction.routes import route
from cogs.interaction.slash import group, played, slash
from rules import commands as c
from rules.campaign.squads import squad_of
from rules.engine import groups, who
from rules.engine.apply import require_gm
from rules.engine.sheet_choice import as_character
from rules.errors import Refusal
from rules.frozen import replace
from rules.names import clean_name
from rules.sheets.editing import kept_in_step

_ANY_FIGHTER = ("The fighter", suggestions.fighter)
_GROUP = ("A fighter, or a group: * for all, Guard* for a side or for such names, or a list", suggestions.group)

group("npc", "GM: add and remove fighters")
played(
    c.AddNpc,
    "GM: add one or more NPCs",
    first=("sheet", "name", "count", "weapon", "armor", "ranged", "at", "surprised", "secret", "side", "auto", "smart"),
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
played(c.Remove, "GM: take any fighter out of the encounter, a player's too", target=_GROUP)


@slash(
    "npc save",
    "GM: keep an NPC as one of your characters, or a group as a squad, to add again later",
    target=_GROUP,
    name="What to save it as. A squad needs one; an NPC usually keeps its name",
)
async def _save_npc(call: Call, *, target: str, name: str | None = None) -> None:
    encounter = await call.encounter()
    require_gm(encounter.caller(call.user), "npc save")
    if named := groups.named(encounter.fight, target):
        players = [each.name for each in named if each.owner is not None]
        await save_squads(call, [squad_of(encounter.fight.game, named, name)], passed_over=players)
        return
    npc = who.find(encounter.fight, target)
    if npc.owner is not None:
        raise Refusal(f"{npc.name} is a player's fighter. Its player can share the sheet with /character export.")
    character = as_character(encounter.fight.game, npc)
    await save_characters(call, [replace(character, name=clean_name(name or npc.name))])


group("gm", "GM: correct the fight")
played(
    c.Damage,
    "GM: add damage as it is, with no armor and no test",
    target=_GROUP,
    amount="Points in Twilight, boxes in Shadowrun",
    location="Twilight: where (needed)",
    track="Shadowrun: which track (usually stun)",
)
played(
    c.Hit,
    "GM: a blow from outside the melee, such as a bullet, through armor and wounds",
    target=_GROUP,
    damage="Dice in Twilight (2d6), a code in Shadowrun (9M, 6S stun)",
    location="Where (in Twilight it is otherwise rolled)",
    armor="The armor that counts against this blow, instead of the target's own",
    pool="Shadowrun: the target's Combat Pool dice to add to the test (usually none)",
)


@slash(c.Edit.slash, "GM: edit a fighter's sheet, for this encounter only", target=_ANY_FIGHTER)
async def _open_editor(call: Call, *, target: str) -> None:
    encounter = await call.encounter()
    require_gm(encounter.caller(call.user), c.Edit.slash)
    fighter = who.find(encounter.fight, target)
    character = as_character(encounter.fight.game, fighter)
    await call.open_form(sheet_form(f"Edit {fighter.name}", character, "edit fighter", encounter.id, fighter.id))


@route("edit fighter", in_encounter=True)
async def _edit(call: Call, fighter: str) -> None:
    async with keeping_the_text(call):
        encounter = await call.encounter()
        edited = await one_sheet(call)
        for each in encounter.state.fighters:
            if each.id == int(fighter):
                edited, _ = kept_in_step(as_character(encounter.fight.game, each), edited)
        await perform(call, c.Edit(int(fighter), edited))


played(
    c.Heal,
    "GM: remove damage, by default all of it",
    target=_GROUP,
    amount="How much, from each location or track",
    location="Twilight: only here",
)
played(
    c.SetCondition,
    "GM: set or remove a condition",
    target=_GROUP,
    condition="Which. out is for one who has fled or given up",
    remove="Remove it instead",
)
played(c.SetPosition, "GM: put a fighter at a position", target=_GROUP)
played(c.SetSide, "GM: put a fighter on another side", target=_GROUP)
played(
    c.Note,
    "GM: put a note beside a fighter on the board",
    target=_GROUP,
    text="Up to 60 characters, which everybody sees. Leave it out to remove the note",
)
played(c.GiveTurn, "GM: give a fighter an extra action now or, with no target, end the turn", target=_ANY_FIGHTER)
played(
    c.SetModifier,
    "GM: a modifier that lasts, on every attack, defense, escape and check of theirs",
    target=_GROUP,
    amount=("Harder when positive, as modifier is. 0 removes it", suggestions.modifier),
)
