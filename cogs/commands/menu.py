"""**Act…**: a private menu that builds the same command as typing would."""

from dataclasses import replace

from bot.records import Table, Ticket
from cogs.calls import Call
from cogs.commands.encounter import ask_to_close
from cogs.delivery import perform
from cogs.routes import chosen, route
from cogs.views.menu import END, MORE, Draft, menu
from rules import commands as c
from rules import offers
from rules.engine import who


async def open_menu(call: Call, table: Table, verb: str = "") -> None:
    await _show(call, table, Draft(table.id, table.ledger.prompt, verb=verb))


async def _show(call: Call, table: Table, draft: Draft) -> None:
    await call.show(await call.bot.work.offload(call.user, lambda: menu(table, call.user, draft)))


@route("menu")
async def _change(call: Call, part: str, *fields: str) -> None:
    draft = Draft.decode(fields)
    table = await call.table(ticket := Ticket(draft.encounter, draft.prompt))
    if part == "go":
        await perform(call, draft.command(), ticket)
        return
    value = "" if part == "full" else chosen(call)
    if value == MORE:
        await _show(call, table, replace(draft, page=draft.page + 1))
    elif value == END:
        await ask_to_close(call)
    elif part == "actor" and draft.verb == "next":
        await perform(call, c.Next(actor=int(value)), ticket)
    elif part == "actor" and draft.verb == "again":
        await perform(call, offers.again(who.find(table.fight, int(value))), ticket)
    else:
        await _show(call, table, draft.changed(part, value))
