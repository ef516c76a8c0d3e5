"""What the client loads by name, so that `bot` imports nothing from here."""

from bot.client import Haymaker
from cogs.commands import (
    characters,
    encounter,
    fighting,
    forecast,
    gm,
    help,
    history,
    looking,
    party,
    privacy,
    rolling,
    roster,
    set_aside,
    taps,
)
from cogs.commands.attacks import attack_commands
from cogs.commands.quick_fight import RefusedAttacks
from cogs.housekeeping import Housekeeping
from cogs.interaction import routes, stale
from cogs.messages.keeper import MessageKeeper

__all__ = ["set_aside", "setup", "taps"]  # importing these registers their routes


async def setup(bot: Haymaker) -> None:
    for cog in (
        MessageKeeper(bot),
        Housekeeping(bot),
        encounter.EncounterCommands(),
        encounter.Undo(),
        roster.Roster(),
        RefusedAttacks(),
        gm.Npc(),
        gm.Gm(),
        characters.Characters(),
        party.PartyCommands(),
        fighting.Fighting(),
        looking.Looking(),
        forecast.Forecasts(),
        rolling.Rolling(),
        history.History(),
        help.Help(),
        privacy.Privacy(),
    ):
        await bot.add_cog(cog)
    for command in attack_commands():
        bot.tree.add_command(command)
    bot.add_dynamic_items(routes.Tap)
    bot.add_listener(routes.on_interaction)
    bot.tree.error(stale.on_error)
