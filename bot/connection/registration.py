"""Keeping Discord's list of slash commands the same as the bot's own."""

import logging
import time
from collections.abc import Iterable, Mapping

import discord
from discord import app_commands

from bot.connection.requests import REQUEST_FAILURES, in_brief
from bot.internals import registered_commands
from bot.limits.background import BackgroundWork

RETRY_SECONDS = (5, 30, 120, 600, 3600, 6 * 3600, 18 * 3600)  # they span a day, as Discord's limit on new commands does
# Two copies of the bot on one token would otherwise replace each other's commands without end.
REST_SECONDS = 600
_COMPARED = frozenset(
    {"name", "type", "description", "options", "required", "autocomplete", "choices", "value", "channel_types"}
    | {"min_value", "max_value", "min_length", "max_length", "contexts", "integration_types"}
    | {"nsfw", "default_member_permissions"}
)
log = logging.getLogger(__name__)


class Registration:
    def __init__(self, tree: app_commands.CommandTree[discord.Client], work: BackgroundWork) -> None:
        self._tree = tree
        self._work = work
        self._rest_until = 0.0
        self.ids: Mapping[str, int] = {}  # by the full name of each command that can be run, such as "gm heal"

    async def ensure(self, failures: int = 0) -> None:
        try:
            ids = await self._ids_if_ours() or await self._register()
        except REQUEST_FAILURES as error:
            self._try_again(error, failures)
            return
        names = (each.qualified_name for each in self._tree.walk_commands() if isinstance(each, app_commands.Command))
        self.ids = {name: ids[root] for name in names if (root := name.partition(" ")[0]) in ids}

    def look_again(self) -> None:
        """For when Discord has sent a command that is not as this bot declares it."""
        self._work.later("registration", self._rest_until - time.monotonic(), self._ensure_and_rest)

    async def _ensure_and_rest(self) -> None:
        self._rest_until = time.monotonic() + REST_SECONDS
        await self.ensure()

    async def _ids_if_ours(self) -> dict[str, int]:
        try:
            registered = await registered_commands(self._tree.client)
        except REQUEST_FAILURES:
            return {}  # registering the same commands again does no harm
        if _by_name(registered) != _by_name(command.to_dict(self._tree) for command in self._tree.get_commands()):
            return {}
        return {command["name"]: int(command["id"]) for command in registered}

    async def _register(self) -> dict[str, int]:
        registered = await self._tree.sync()
        log.info("Registered %d slash commands", len(registered))
        return {command.name: command.id for command in registered}

    def _try_again(self, error: Exception, failures: int) -> None:
        if isinstance(error, app_commands.CommandSyncFailure) or failures == len(RETRY_SECONDS):
            log.error("The slash commands could not be registered, and will be at the next start: %s", error)
            return
        seconds = RETRY_SECONDS[failures]
        log.warning(
            "The slash commands could not be registered (%s). The next try is in %g s", in_brief(error), seconds
        )
        self._work.later("registration", seconds, lambda: self.ensure(failures + 1))


def _by_name(commands: Iterable[Mapping[str, object]]) -> dict[object, object]:
    return {command["name"]: _essence(command) for command in commands}


def _essence(node: object) -> object:
    """Without what Discord adds, and without the empty values that it may leave out."""
    if isinstance(node, list):
        return [_essence(each) for each in node]
    if isinstance(node, Mapping):
        given = ((key, value) for key, value in node.items() if value is not False and value not in (None, []))
        return {key: _essence(value) for key, value in given if key in _COMPARED}
    return node
