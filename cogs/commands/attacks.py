"""A slash command for each move, and `/odds`. Their options follow from the games' tables of moves."""

import inspect
from collections.abc import Awaitable, Callable, Collection, Iterator
from typing import Any, Literal, get_type_hints

import discord
from discord import app_commands
from discord.ext import commands

from cogs.commands.quick_fight import attack_or_offer
from cogs.interaction.call import Call, handle
from cogs.interaction.options import Described, options
from cogs.views.reports.odds import odds_post
from rules import commands as c
from rules import frozen
from rules.games import GAMES, MOVES
from rules.queries.odds import odds_of
from rules.terms import MoveName

_DESCRIPTIONS: dict[MoveName, str] = {
    "strike": "Punch, elbow or head-butt a fighter",
    "kick": "Melee attack: kick a fighter with your foot (this removes nobody from the server)",
    "attack": "Attack a fighter with the weapon that you wield",
    "leapkick": "Twilight: a flying kick that floors the target, or you",
    "dive": "Twilight: a diving blow, body against body",
    "grapple": "Twilight: grab a fighter, building up hits until you control them",
    "strangle": "Twilight: choke a fighter, twice as hard with a garrote",
    "throw": "Shadowrun: throw a fighter. Twilight: answer an attack with a throw",
    "sweep": "Shadowrun: take a fighter's legs away",
    "hold": "Shadowrun: take or tighten a hold on a fighter",
    "shoot": "Fire a gun at a fighter, or throw a knife",
}
_OWN_OPTIONS: dict[MoveName, dict[str, Described]] = {
    "throw": {
        "target": "Whom to throw (needed in Shadowrun)",
        "aimed": "Shadowrun: a called shot, harder but one level worse",
    }
}


def attack_commands() -> Iterator[app_commands.Command[commands.Cog, ..., None]]:
    every: set[str] = set()
    for move in MOVES:
        taken = {name for game in GAMES.values() for name in game.options.get(move, ())}
        every |= taken
        # A move that is also a defense answers the attack that waits, so it needs no target.
        needed: dict[str, object] = (
            {} if any(move in game.vocabulary.defenses for game in GAMES.values()) else {"target": str}
        )
        yield _command(move, _DESCRIPTIONS[move], attack_or_offer, needed, {*taken, "say"}, _OWN_OPTIONS.get(move, {}))
    yield _command(
        "odds",
        "The exact chances of a move, against each legal defense",
        _odds,
        {"move": Literal[MoveName, "escape"]},
        every,
        {
            "move": "The move",
            "target": "Against whom (usually your likeliest target; for an escape, the strongest holder)",
        },
    )


def _command(
    name: str,
    description: str,
    handler: Callable[[Call, c.Attack], Awaitable[None]],
    needed: dict[str, object],
    taken: Collection[str],
    own: dict[str, Described],
) -> app_commands.Command[commands.Cog, ..., None]:
    async def callback(interaction: discord.Interaction, **given: Any) -> None:
        given.setdefault("move", name)
        await handle(interaction, handler, c.Attack(**given))

    hints = get_type_hints(c.Attack)  # without their annotations, which discord.py would take for its own
    types: dict[str, object] = {name: hints[name] for name in c.Attack.__struct_fields__}
    types |= {"target": str | None, "actor": str | None}  # a fighter is typed by name
    optional = (each for each in types if each.rstrip("_") in ("target", *taken, "actor") and each not in needed)
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [
        inspect.Parameter("interaction", kind, annotation=discord.Interaction),
        *(inspect.Parameter(each, kind, annotation=annotation) for each, annotation in needed.items()),
        *(
            inspect.Parameter(each, kind, default=False if types[each] is bool else None, annotation=types[each])
            for each in optional
        ),
    ]
    vars(callback)["__signature__"] = inspect.Signature(parameters)  # which is what discord.py reads
    return app_commands.Command(name=name, description=description, callback=options(**own)(callback))


async def _odds(call: Call, asked: c.Attack) -> None:
    encounter = await call.encounter()
    command = frozen.replace(asked, by=encounter.caller(call.user))
    result = await call.bot.work.offload_quick(
        call.user, lambda: odds_of(encounter.state, command, encounter.secrecy(call.user))
    )
    await call.reply_privately(odds_post(result))
