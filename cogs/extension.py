"""What the client loads by name, so that `bot` imports nothing from here."""

from bot.client import Haymaker
from cogs.commands import (  # noqa: F401 (importing them declares their commands and routes)
    attacks,
    characters,
    encounter,
    fighting,
    forecast,
    gm,
    help,
    history,
    looking,
    menu,
    party,
    privacy,
    rolling,
    roster,
    set_aside,
    taps,
)
from cogs.housekeeping import Housekeeping
from cogs.interaction import routes, slash, stale
from cogs.messages.keeper import MessageKeeper


async def setup(bot: Haymaker) -> None:
    for cog in (MessageKeeper(bot), Housekeeping(bot)):
        await bot.add_cog(cog)
    for command in slash.COMMANDS:
        bot.tree.add_command(command)
    bot.add_listener(routes.on_interaction)
    bot.tree.error(stale.on_error)
