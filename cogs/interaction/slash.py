"""Declaring slash commands. An option that a command does not describe itself is described by `rules.options`.

Ranges are stated but not declared to Discord: the rules know them, and say what is allowed in this game.
"""

from collections.abc import Awaitable, Callable, Sequence
from inspect import Parameter, Signature, signature
from typing import Any, TypeVar, get_type_hints

import discord
from discord import app_commands

from cogs.interaction import suggestions
from cogs.interaction.call import Call, handle
from cogs.interaction.delivery import perform
from cogs.interaction.routes import Handler
from cogs.interaction.suggestions import Suggest
from rules import commands as c
from rules.options import OPTIONS

C = TypeVar("C", bound=c.Command)
Performer = Callable[[Call, C], Awaitable[None]]
Described = str | tuple[str, Suggest | None]  # an option's description, perhaps with its suggestions

COMMANDS: list[app_commands.Command[Any, ..., None] | app_commands.Group] = []  # those that are in no group
_GROUPS: dict[str, app_commands.Group] = {}
_SUGGESTIONS: dict[str, Suggest] = {  # by option, unless a command gives its own
    "as": suggestions.actor,
    "target": suggestions.target,
    "modifier": suggestions.modifier,
    "weapon": suggestions.gear("weapon"),
    "armor": suggestions.gear("armor", several=True),
    "style": suggestions.gear("style"),
    "ranged": suggestions.gear("ranged", several=True),
    "with": suggestions.ranged_weapon,
    "side": suggestions.side,
}


def group(name: str, description: str) -> None:
    """It comes before its commands, whose names begin with its own."""
    parent, _, last = name.rpartition(" ")
    _GROUPS[name] = app_commands.Group(name=last, description=description)
    _add(parent, _GROUPS[name])


def slash(name: str, description: str, /, **own: Described) -> Callable[[Handler], Handler]:
    """The options are the handler's keyword-only parameters."""

    def register(handler: Handler) -> Handler:
        parameters = signature(handler).parameters.values()
        declare(name, description, handler, [each for each in parameters if each.kind is each.KEYWORD_ONLY], own)
        return handler

    return register


def slash_for(
    kind: type[C], description: str, /, first: Sequence[str] = (), **own: Described
) -> Callable[[Performer[C]], Performer[C]]:
    """The name and the options are those of a command of the rules. `first` are shown ahead of the others."""

    def register(handler: Performer[C]) -> Performer[C]:
        options = options_of(kind)
        shown = [options[name] for name in dict.fromkeys((*first, *options))]
        declare(kind.slash, description, lambda call, **given: handler(call, kind(**given)), shown, own)
        return handler

    return register


def played(kind: type[c.Command], description: str, /, first: Sequence[str] = (), **own: Described) -> None:
    """A command that goes to the channel's encounter as it was typed."""
    slash_for(kind, description, first, **own)(perform)


def options_of(kind: type[c.Command]) -> dict[str, Parameter]:
    # `get_type_hints` strips annotations, which discord.py would take for its own.
    types = get_type_hints(kind) | kind.typed_as
    fields = signature(kind).parameters
    return {  # a fighter is typed by name
        field: option(field, str if name in c.FIGHTER_OPTIONS else types[field], fields[field].default)
        for field, name, _ in c.spoken(kind)
    }


def option(name: str, kind: object, default: object = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=default)


def declare(
    name: str,
    description: str,
    handler: Callable[..., Awaitable[None]],
    options: Sequence[Parameter],
    own: dict[str, Described],
) -> None:
    async def callback(interaction: discord.Interaction, **given: object) -> None:
        await handle(interaction, handler, **given)

    # discord.py reads the options from this.
    vars(callback)["__signature__"] = Signature([Parameter("interaction", Parameter.POSITIONAL_ONLY), *options])
    for each in options:
        shown = c.option_name(each.name)
        about = own.get(each.name) or OPTIONS[shown].about
        about, suggest = (about, _SUGGESTIONS.get(shown)) if isinstance(about, str) else about
        app_commands.describe(**{each.name: about})(callback)
        if suggest:
            app_commands.autocomplete(**{each.name: suggest})(callback)
        if shown != each.name:
            app_commands.rename(**{each.name: shown})(callback)
    parent, _, last = name.rpartition(" ")
    _add(parent, app_commands.Command(name=last, description=description, callback=callback))


def _add(parent: str, command: app_commands.Command[Any, ..., None] | app_commands.Group) -> None:
    if parent:
        _GROUPS[parent].add_command(command)
    else:
        COMMANDS.append(command)
