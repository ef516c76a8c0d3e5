"""Giving a slash command's options their descriptions and suggestions, from `rules.options`."""

import inspect
from collections.abc import Callable, Coroutine
from typing import TypeVar

from discord import app_commands

from cogs.interaction import suggestions
from cogs.interaction.suggestions import Suggest
from rules.options import OPTIONS, Suggestions

Callback = TypeVar("Callback", bound=Callable[..., Coroutine[object, object, None]])
Described = str | tuple[str, Suggest | None]

_SUGGESTIONS: dict[Suggestions | None, Suggest | None] = {
    None: None,
    "actor": suggestions.actor,
    "target": suggestions.target,
    "modifier": suggestions.modifier,
    "weapon": suggestions.gear("weapon"),
    "armor": suggestions.gear("armor", several=True),
    "style": suggestions.gear("style"),
    "ranged": suggestions.gear("ranged", several=True),
    "with": suggestions.ranged_weapon,
    "side": suggestions.side,
}


def options(**own: Described) -> Callable[[Callback], Callback]:
    """Describe a command's options. Each of its own is a description, or a description and its suggestions.

    Ranges are stated but not declared to Discord: the rules know them, and say what is allowed in this game.
    """

    def decorate(callback: Callback) -> Callback:
        descriptions, suggesting, names = {}, {}, {}
        for parameter in inspect.signature(callback).parameters:
            if parameter in ("self", "interaction"):
                continue
            name = "as" if parameter == "actor" else parameter.rstrip("_").replace("_", "-")
            given = own.get(parameter) or OPTIONS[name].about
            usual = _SUGGESTIONS[OPTIONS[name].suggestions] if name in OPTIONS else None
            descriptions[parameter], suggest = (given, usual) if isinstance(given, str) else given
            if suggest:
                suggesting[parameter] = suggest
            if name != parameter:
                names[parameter] = name
        app_commands.describe(**descriptions)(callback)
        app_commands.rename(**names)(callback)
        app_commands.autocomplete(**suggesting)(callback)
        return callback

    return decorate
