"""The buttons of the turn card. **Act…** is a private menu that builds the same command as typing would."""

from collections.abc import Callable
from functools import partial

from bot.store.records import Encounter, MadeFor
from cogs.commands.encounter import ask_to_close
from cogs.interaction.call import Call
from cogs.interaction.delivery import perform
from cogs.interaction.routes import answers, chosen, route
from cogs.views.fight.menu import END, MORE, menu
from cogs.views.fight.menu_draft import Draft, adjustment_form
from rules import commands as c
from rules.engine import turns, who
from rules.frozen import replace
from rules.game import GameFight
from rules.queries import offers

# The turn card's buttons that play at once, given the fighter's id.
_AT_ONCE: dict[str, Callable[[GameFight, int], c.Command]] = {
    "again": lambda fight, fighter: offers.repeatable(fight, who.find(fight, fighter)),
    "auto": lambda _, fighter: c.Auto(actor=fighter),
    "wait": lambda _, fighter: c.Wait(actor=fighter),
    "next": lambda _, fighter: c.Next(actor=fighter),
}


async def _tapped(verb: str, call: Call, encounter_id: str, card_number: str) -> None:
    """Where it is in doubt whom the tap is for, the menu asks."""
    call.made_for = MadeFor(int(encounter_id), int(card_number))
    encounter = await call.encounter()
    fight, caller = encounter.fight, encounter.caller(call.user)
    if verb == "next" and not turns.is_live(fight):
        await perform(call, c.Next())
        return
    fighters = offers.fighters_to_play(fight, caller) if verb else []
    # With free turns the card is everybody's, so a GM's tap is not meant for a player unless the GM says so.
    if len(fighters) == 1 and (who.belongs_to(fighters[0], caller) or not fight.free_turns):
        await perform(call, _AT_ONCE[verb](fight, fighters[0].id))
    else:
        draft = Draft(encounter.id, encounter.tracking.card_number, verb="" if verb == "wait" else verb)
        await _show(call, encounter, draft)


route("act")(partial(_tapped, ""))
route("again")(partial(_tapped, "again"))
route("auto")(partial(_tapped, "auto"))
route("wait")(partial(_tapped, "wait"))
route("pass")(partial(_tapped, "next"))


async def _show(call: Call, encounter: Encounter, draft: Draft) -> None:
    await call.update_private_reply(await call.bot.work.quick.run(call.user, lambda: menu(encounter, call.user, draft)))


@route("menu")
async def _change(call: Call, part: str, *fields: str) -> None:
    draft = Draft.decode(fields)
    call.made_for = MadeFor(draft.encounter, draft.card_number)
    encounter = await call.encounter()
    switches = {"full": "", "pulled": "", "burst": "", "called": encounter.fight.game.vocabulary.called_shot or ""}
    if part == "go":
        await perform(call, draft.command(encounter.fight))
    elif part == "adjust":
        await call.open_form(adjustment_form(encounter, draft))
    elif part == "adjusted":
        given = answers(call)
        modifier, friends = given.get("modifier", ""), given.get("friends", "")
        await _show(call, encounter, replace(draft, modifier=modifier, friends=friends))
    elif (value := switches[part] if part in switches else chosen(call)) == MORE:
        await _show(call, encounter, replace(draft, page=draft.page + 1))
    elif value == END:
        await ask_to_close(call)
    elif part == "actor" and draft.verb in ("next", "auto", "again"):
        await perform(call, _AT_ONCE[draft.verb](encounter.fight, int(value)))
    else:
        await _show(call, encounter, draft.changed(part, value))
