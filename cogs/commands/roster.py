"""Joining and leaving, and the buttons of an encounter that is gathering."""

import math

import discord
from discord.ui import Select, TextInput

from bot.store import characters
from cogs.interaction import suggestions
from cogs.interaction.call import Call
from cogs.interaction.delivery import perform
from cogs.interaction.routes import answers, chosen, route
from cogs.interaction.slash import played, slash_for
from cogs.views import post
from cogs.views.post import Post, button, option
from cogs.views.text import clip, safe
from rules import commands as c
from rules.engine import who
from rules.engine.apply import require_gm
from rules.errors import Refusal, listing, quote
from rules.frozen import replace
from rules.game import Game
from rules.model import OPPONENTS
from rules.queries import offers
from rules.terms import FleeOrder

_FAR = 20  # meters


@slash_for(
    c.Join,
    "Join this channel's encounter",
    sheet=(
        "One of your characters, or a stock sheet (not needed if you have one character or none)",
        suggestions.sheet,
    ),
    name="A different name to fight under",
    fresh="Heal all the wounds that the character carries, in the open (before the fight only)",
)
async def _join_as_typed(call: Call, command: c.Join) -> None:
    await perform(call, replace(command, display_name=call.interaction.user.display_name))


played(c.Leave, "Leave the encounter, keeping your wounds")


@route("join", in_encounter=True)
async def _join(call: Call, page: str = "0") -> None:
    encounter = await call.encounter()
    own = [each for each in await call.read(characters.owned, call.owner) if each.game == encounter.state.game]
    if len(own) < 2:
        await perform(call, c.Join(display_name=call.display_name))
        return
    first = int(page) % math.ceil(len(own) / post.MOST_OPTIONS) * post.MOST_OPTIONS
    choices = [option(each.name, each.name) for each in own[first : first + post.MOST_OPTIONS]]
    more = [button("More characters", "join", encounter.id, int(page) + 1)] if len(own) > post.MOST_OPTIONS else []
    await call.update_private_reply(
        Post("Join as whom?", controls=[post.select("Your characters", choices, "join as", encounter.id), *more])
    )


@route("join as", in_encounter=True)
async def _join_as(call: Call) -> None:
    await perform(call, c.Join(sheet=chosen(call)))


@route("fresh", in_encounter=True)
async def _heal_after_joining(call: Call, fighter_id: str) -> None:
    encounter = await call.encounter()
    fighter = who.find(encounter.fight, int(fighter_id))
    if not fighter.damage and not fighter.dead:
        raise Refusal(f"{fighter.name} is unhurt already.")
    if fighter.stock:
        command = c.Join(sheet=fighter.stock, name=fighter.name, fresh=True)
    else:
        command = c.Join(sheet=(await call.read(characters.by_id, call.owner, fighter.character)).name, fresh=True)
    await perform(call, command)


@route("weapon", in_encounter=True)
async def _offer_weapons(call: Call) -> None:
    encounter = await call.encounter()
    fight = encounter.fight
    own = [each for each in fight.fighters.values() if each.owner == call.user]
    if len(own) != 1:
        raise Refusal("This is for a player with one fighter. Tap Join first, or use /wield with as:.")
    [fighter] = own
    if not (weapons := offers.legal_weapons(fight, fighter)):
        raise Refusal("In a fight, changing weapons takes an action: tap Act… when you are up.")
    stock = fight.game.sheets.by_key["weapon"].stock
    choices = [option(name, name, stock.get(name, "")) for name in weapons]
    menu = post.select("Pick a weapon", choices, "wield", encounter.id, fighter.id)
    await call.update_private_reply(
        Post(f"What does **{safe(fighter.name)}** wield? For one of your own, use /wield.", controls=[menu])
    )


@route("wield", in_encounter=True)
async def _wield(call: Call, fighter: str) -> None:
    await perform(call, c.Wield(chosen(call), actor=int(fighter)))


def _nerve(game: Game) -> FleeOrder:
    """Not the lightest wound, which the first scratch would reach."""
    return [*game.plain.flee_levels][1]


@route("npcs", in_encounter=True)
async def _ask_for_npcs(call: Call) -> None:
    encounter = await call.encounter()
    require_gm(encounter.caller(call.user), c.AddNpc.slash)
    game = encounter.fight.game
    first, *others = game.sheets.stock
    examples = clip(
        f"Such as: 3 {first}, {others[-1]}. Also {', '.join(others[:-1])}, or your characters and squads", post.OPTION
    )
    stock = {**game.sheets.by_key["weapon"].stock, **game.sheets.by_key["ranged"].stock}
    weapons = [option(name, name, figures) for name, figures in {"none": "", **stock}.items()][: post.MOST_OPTIONS]
    marks = [
        option("They fight by themselves", "auto", "The bot plays them as soon as they are up", chosen=True),
        option("Smart", "smart", "They fight and defend by the odds"),
        option("They run when hurt", "flee", f"They flee or give up at a {_nerve(game)} wound"),
        option(f"{_FAR} m away", "far", "Too far for a blow, and near enough for a gun"),
        option("Surprised", "surprised", "No action and no defense until this turn ends"),
        option("Secret", "secret", "Players see neither its sheet nor its dice"),
    ]
    inputs: dict[str, post.Input] = {
        "Sheets, and how many of each": TextInput(
            custom_id="sheet", style=discord.TextStyle.paragraph, placeholder=examples, max_length=1000
        ),
        "Name": TextInput(custom_id="name", required=False, placeholder="The sheet's own"),
        "Side": TextInput(custom_id="side", required=False, placeholder=OPPONENTS),
        "A weapon, a gun, or both": Select(
            custom_id="weapon", options=weapons, required=False, min_values=0, max_values=2
        ),
        "Also": Select(custom_id="marks", options=marks, required=False, min_values=0, max_values=len(marks)),
    }
    await call.open_form(post.form("Add NPCs", inputs, "add npcs", encounter.id))


@route("add npcs", in_encounter=True)
async def _add_npcs(call: Call) -> None:
    """`count` comes only from the form of the first release."""
    given = answers(call)
    count, marks = given.get("count", "1").strip(), given.get("marks", "")
    if not count.isdecimal():
        raise Refusal(f"How many has to be a number, not {quote(count)}.")
    game = (await call.encounter()).fight.game
    picked = [each.strip() for each in given.get("weapon", "").split(",") if each.strip()]
    guns = [each for each in picked if each in game.sheets.by_key["ranged"].stock]
    if len(wielded := [each for each in picked if each not in guns]) > 1:
        raise Refusal(f"They can wield only one weapon: pick {listing(wielded)}.")
    command = c.AddNpc(
        sheet="; ".join(filter(None, (line.strip(" ,") for line in given.get("sheet", "").splitlines()))),
        name=given.get("name"),
        count=int(count) if "count" in given else None,
        weapon=wielded[0] if wielded else None,
        ranged="; ".join(guns) or None,
        at=_FAR if "far" in marks else None,
        smart="smart" in marks or None,
        flee=_nerve(game) if "flee" in marks else None,
        surprised="surprised" in marks,
        secret="secret" in marks or None,
        side=given.get("side"),
        auto="auto" in marks,
        keeps_tactics=True,
    )
    await perform(call, command)
