"""The button that any command offers in a damaged encounter."""

from bot.encounters.set_aside import set_aside
from bot.store.records import Reminder
from cogs.interaction.call import Call
from cogs.interaction.delivery import publish
from cogs.interaction.routes import route
from cogs.messages.keeper import MessageKeeper
from cogs.views.reports.damage import set_aside_notice


@route("set aside")
async def _set_aside(call: Call, encounter_id: str) -> None:
    outcome = await call.commit(lambda transaction: set_aside(transaction, int(encounter_id)))
    await publish(call, set_aside_notice(outcome.encounter).numbered(outcome.entry.n), aside=True)
    await MessageKeeper.of(call.bot).announce(Reminder(outcome.encounter, []))
