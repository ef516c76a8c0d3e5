"""Buttons, menus and forms. Each carries a route and ids, and everything else is looked up afresh."""

from collections.abc import Awaitable, Callable, Iterator
from typing import Any, TypeVar

import discord

from bot.store.records import MadeFor
from cogs.interaction.call import Call, custom_id_of, handle
from cogs.views.routes import Route
from rules.errors import Refusal

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])

_ROUTES: dict[str, tuple[Callable[..., Awaitable[None]], bool]] = {}


def route(name: Route, *, in_encounter: bool = False) -> Callable[[Handler], Handler]:
    """A route's name and arguments are in buttons already posted, so they can never change.

    With `in_encounter` the first is an encounter's id. The handler is not given it, and can reach no other encounter.
    """

    def register(handler: Handler) -> Handler:
        _ROUTES[name] = handler, in_encounter
        return handler

    return register


async def _follow(call: Call, custom_id: str) -> None:
    _, name, *arguments = custom_id.split(":")
    if name not in _ROUTES:
        raise Refusal("This release of Haymaker does not know that button. Use /board.")
    # A last argument that begins with ~ only makes the id unique, so that a phone does not fill in an earlier answer.
    if arguments and arguments[-1].startswith("~"):
        arguments.pop()
    handler, in_encounter = _ROUTES[name]
    if in_encounter:
        call.made_for = MadeFor(int(arguments.pop(0)))
    await handler(call, *arguments)


async def on_interaction(interaction: discord.Interaction) -> None:
    """Not by `DynamicItem`, which serves no forms, and rebuilds all of a message's buttons for each tap."""
    if (custom_id := custom_id_of(interaction)).startswith("hm:"):
        await handle(interaction, _follow, custom_id)


def chosen(call: Call) -> str:
    """The option that was picked in a menu."""
    data: Any = call.interaction.data
    return str(data["values"][0])


def answers(call: Call) -> dict[str, str]:
    """What was entered in a form, by the id of each input. Blanks are left out."""
    return {key: value for key, value in _inputs(call.interaction.data) if value.strip()}


def _inputs(node: Any) -> Iterator[tuple[str, str]]:
    if "value" in node or "values" in node:
        yield node["custom_id"], ",".join(node.get("values") or [str(node.get("value") or "")])
    for child in node.get("components") or ([node["component"]] if "component" in node else []):
        yield from _inputs(child)
