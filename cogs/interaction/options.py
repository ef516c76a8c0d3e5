"""The options that many commands share: each is described, and given its suggestions, once."""

import inspect
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from discord import app_commands

from cogs.interaction import suggestions
from cogs.interaction.suggestions import Suggest

Callback = TypeVar("Callback", bound=Callable[..., Any])

Location = Literal["head", "chest", "abdomen", "right arm", "left arm", "right leg", "left leg"]
Option = Literal["attack", "full"]
Maneuver = Literal["strike", "kick", "throw", "sweep", "hold", "weapon"]
Part = Literal["arms", "legs"]
Track = Literal["stun", "physical"]

_DESCRIPTIONS = {
    "actor": "The fighter to act for, if you have several or are a GM",
    "target": "Whom to attack",
    "aimed": "Aim for this location: harder to hit",
    "location": "Twilight, GM only: impose this location, at no penalty",
    "option": "Shadowrun: full allows any pool and adds 2 Power, but then you can only parry",
    "pool": "Shadowrun: Combat Pool dice to add (usually half of what is left)",
    "friends": "Shadowrun: how many more friends you have in this melee than they have (-4 to 4)",
    "modifier": "Harder when positive: up to 4 levels in Twilight, 20 TN in Shadowrun",
    "maneuver": "Shadowrun: the maneuver to defend with",
    "part": "Shadowrun: what a hold takes (usually the arms)",
    "weapon": "A stock weapon, none, or your own with its figures in brackets",
    "armor": "Stock armor or your own, several pieces separated by ;",
    "at": "A position on the line, in meters (-1000 to 1000; usually 0)",
}
_SUGGESTIONS: dict[str, Suggest] = {
    "actor": suggestions.actor,
    "target": suggestions.target,
    "modifier": suggestions.modifier,
    "weapon": suggestions.gear("weapon"),
    "armor": suggestions.gear("armor", several=True),
    "style": suggestions.gear("style"),
}
_NAMES = {"actor": "as", "str_": "str", "format_": "format"}


def options(**own: str | tuple[str, Suggest | None]) -> Callable[[Callback], Callback]:
    """Describe a command's options. Each of its own is a description, or a description and its suggestions.

    Ranges are stated but not declared to Discord: the rules know them, and say what is allowed in this game.
    """

    def decorate(callback: Callback) -> Callback:
        descriptions, suggesting, names = {}, {}, {}
        for name in list(inspect.signature(callback).parameters)[2:]:
            given = own.get(name) or _DESCRIPTIONS[name]
            descriptions[name], suggest = (given, _SUGGESTIONS.get(name)) if isinstance(given, str) else given
            if suggest:
                suggesting[name] = suggest
            if "_" in name or name in _NAMES:
                names[name] = _NAMES.get(name, name.replace("_", "-"))
        app_commands.describe(**descriptions)(callback)
        app_commands.rename(**names)(callback)
        app_commands.autocomplete(**suggesting)(callback)
        return callback

    return decorate
