"""**Act…**: a private menu that builds the same command as typing would."""

from dataclasses import replace

from bot.store.records import Encounter, MadeFor
from cogs.commands.encounter import ask_to_close
from cogs.interaction.call import Call
from cogs.interaction.delivery import perform
from cogs.interaction.routes import answers, chosen, route
from cogs.views.fight.menu import END, MORE, menu
from cogs.views.fight.menu_draft import Draft, adjustment_form
from rules import commands as c
from rules.engine import who
from rules.queries import offers


async def open_menu(call: Call, encounter: Encounter, verb: str = "") -> None:
    await _show(call, encounter, Draft(encounter.id, encounter.tracking.card_number, verb=verb))


async def _show(call: Call, encounter: Encounter, draft: Draft) -> None:
    await call.update_private_reply(
        await call.bot.work.offload_quick(call.user, lambda: menu(encounter, call.user, draft))
    )


@route("menu")
async def _change(call: Call, part: str, *fields: str) -> None:
    draft = Draft.decode(fields)
    encounter = await call.encounter(made_for := MadeFor(draft.encounter, draft.card_number))
    if part == "go":
        await perform(call, draft.command(encounter.fight), made_for)
        return
    if part == "adjust":
        await call.open_form(adjustment_form(encounter, draft))
        return
    if part == "adjusted":
        given = answers(call)
        await _show(
            call, encounter, replace(draft, modifier=given.get("modifier", ""), friends=given.get("friends", ""))
        )
        return
    switches = {"full": "", "pulled": "", "burst": "", "called": encounter.fight.game.vocabulary.called_shot or ""}
    value = switches[part] if part in switches else chosen(call)
    if value == MORE:
        await _show(call, encounter, replace(draft, page=draft.page + 1))
    elif value == END:
        await ask_to_close(call)
    elif part == "actor" and draft.verb == "next":
        await perform(call, c.Next(actor=int(value)), made_for)
    elif part == "actor" and draft.verb == "auto":
        await perform(call, c.Auto(actor=int(value)), made_for)
    elif part == "actor" and draft.verb == "again":
        await perform(call, offers.repeatable(encounter.fight, who.find(encounter.fight, int(value))), made_for)
    else:
        await _show(call, encounter, draft.changed(part, value))
