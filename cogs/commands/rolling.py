"""Rolls that are no attack: `/check` and `/roll`."""

from bot.encounters import outside, reading
from bot.store import encounters
from cogs.interaction import suggestions
from cogs.interaction.call import Call
from cogs.interaction.delivery import perform, publish
from cogs.interaction.routes import route
from cogs.interaction.slash import slash, slash_for
from cogs.views.fight.card import entry_card
from cogs.views.post import Post, button
from cogs.views.reports.history import name_of
from cogs.views.reports.roll import roll_card
from cogs.views.text import safe
from rules import commands as c
from rules.errors import Refusal
from rules.notation.roll import Rolled


@slash_for(
    c.Check,
    "Test an attribute or any skill, in or out of a fight; it takes no action",
    what=("The attribute or skill; with a rating, any label", suggestions.trait),
    pool="Shadowrun: Combat Pool dice to spend on it (usually none)",
)
async def _check(call: Call, command: c.Check) -> None:
    if await call.read(encounters.open_in, call.channel):
        await perform(call, command)
    else:
        entry = await call.commit(lambda transaction: outside.check(transaction, command))
        await publish(call, entry_card(entry))


@slash(
    "roll",
    "Roll any dice, in or out of a fight",
    dice="Such as 1d20+4, 4d6kh3, 6d6 tn5 or 3x 2d6 # label",
    secret="Show it only to you and the GMs",
)
async def _roll(call: Call, *, dice: str, secret: bool = False) -> None:
    entry = await call.commit(lambda transaction: outside.roll(transaction, dice, secret))
    result = roll_card(entry, call.display_name)
    if secret:
        await call.reply_privately(result)
        result = Post(f"{safe(call.display_name)} rolls in secret.", controls=[button("Show (GM)", "secret", entry.n)])
        result = result.numbered(entry.n)
    await publish(call, result)


@route("secret")
async def _show_secret_roll(call: Call, n: str) -> None:
    entry = await call.read(reading.one_entry, call.channel, call.user, int(n))
    if entry is None:
        raise Refusal("That roll has been erased from the history.")
    if not all(isinstance(event, Rolled) and event.working for event in entry.events):
        raise Refusal("Only the roller and the encounter's GMs can see a secret roll.")
    await call.reply_privately(roll_card(entry, name_of(entry.by)))
