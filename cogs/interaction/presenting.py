"""What a committed command shows. `cogs.messages` decides where that goes."""

from typing import NamedTuple

from bot.encounters.aftermath import aftermath_of
from bot.store.records import Outcome
from cogs.interaction.call import Call
from cogs.messages.placing import Placing
from cogs.views.fight import card, opening
from cogs.views.fight.closing import closing
from cogs.views.fight.results import result_of
from cogs.views.fight.waiting_card import is_quick_to_draw, own_wait, waiting_card, waiting_card_off_the_loop
from cogs.views.post import Post
from cogs.views.reports.damage import told_or_damaged
from rules import commands as c
from rules import events as e
from rules.engine import who
from rules.model import Exchange


class Committed(NamedTuple):
    call: Call
    show: Placing
    outcome: Outcome
    drawn: Post | None  # by `likely_card`


def likely_card(outcome: Outcome, *, tapped: bool) -> Post | None:
    """The one that `present` will need, where that is sure and quick to draw."""
    encounter, entry = outcome.encounter, outcome.entry
    if waiting := own_wait(entry, encounter):
        return waiting_card(encounter, waiting) if is_quick_to_draw(encounter, waiting) else None
    if answered := card.exchanges_answered(entry):
        return card.settled_card(entry, answered[0], with_run=not encounter.fight.free_turns) if tapped else None
    return result_of(entry, encounter)


async def present(result: Committed) -> None:
    call, show, outcome, drawn = result
    encounter, entry, command = outcome.encounter, outcome.entry, outcome.command
    if isinstance(command, c.Attack | c.Defend | c.Karma) and (answered := card.exchanges_answered(entry)):
        await _present_answer(result, answered[0])
    elif isinstance(command, c.Attack | c.Auto) and (waiting := own_wait(entry, encounter)):
        await present_wait(result, waiting)
    elif isinstance(command, c.Open):
        await show.opening(opening.opening(encounter))
    elif isinstance(command, c.Close):
        await show.result(closing(encounter, *await aftermath_of(call.bot.database, encounter)).numbered(entry.n))
    elif isinstance(command, c.GiveOrders):
        await call.reply_privately(card.orders_given(entry, encounter.secrecy(call.user)))
        await _present_run(result)
    elif outcome.undone:
        await show.result(told_or_damaged(lambda undone: card.undo_notice(undone, entry), outcome.undone))
    elif call.tapped and show.has_opening and _only_sets_up(outcome):
        news = card.first_initiative(entry) if isinstance(command, c.Start) else ""
        await show.on_opening(opening.opening(encounter, news))
        _hint_at_stock_sheet(result)
    elif call.tapped and not show.ends_turn_card and _only_leaves_the_turn_card(outcome):
        await call.acknowledge()
    elif call.tapped and isinstance(command, c.FighterCommand):
        await show.result_on_turn_card(drawn or result_of(entry, encounter))
    else:
        await show.result(drawn or result_of(entry, encounter))
    _offer_healing(result)


def _only_sets_up(outcome: Outcome) -> bool:
    """So that the opening card tells all of it."""
    is_setting_up = isinstance(outcome.command, c.Start) or outcome.encounter.state.phase == "gathering"
    return is_setting_up and not any(
        isinstance(each, e.Healed | e.WoundsTakenUp | e.SheetEdited | e.PlayedAutomatically)
        for each in outcome.entry.events
    )


def _only_leaves_the_turn_card(outcome: Outcome) -> bool:
    """A pass that shows as a name going from the list of those who may act."""
    ready = {action.fighter for action in who.ready(outcome.encounter.fight)}
    return all(isinstance(event, e.Passed) and event.fighter not in ready for event in outcome.entry.events)


def _newcomers(outcome: Outcome) -> list[e.Joined]:
    return [event for event in outcome.entry.events if isinstance(event, e.Joined) and not event.npc]


def _hint_at_stock_sheet(result: Committed) -> None:
    for event in _newcomers(result.outcome):
        if event.borrowed:
            hint = card.stock_sheet_hint(event.borrowed, result.outcome.encounter.state.game)
            result.call.add_privately(Post(f"You use {hint}"))


def _offer_healing(result: Committed) -> None:
    encounter = result.outcome.encounter
    for event in _newcomers(result.outcome):
        if (joined := encounter.fight[event.fighter]).damage or joined.dead:
            result.call.add_privately(opening.offer_of_healing(encounter, joined))


async def present_wait(result: Committed, waiting: Exchange) -> None:
    shown = result.drawn or await waiting_card_off_the_loop(result.outcome.encounter, waiting)
    await result.show.wait(waiting, shown, card.side_effects(result.outcome.entry))
    await _present_run(result)


async def _present_answer(result: Committed, exchange: int) -> None:
    call, show, outcome, drawn = result
    encounter, entry = outcome.encounter, outcome.entry
    known, asking = show.has_card(exchange), own_wait(entry, encounter)
    # Anybody else has to be pinged, which takes a new message.
    if asking and not (call.tapped and encounter.player_of(encounter.fight[asking.waits_for].owner) == call.user):
        await present_wait(result, asking)
        return
    if call.tapped:
        with_run = not encounter.fight.free_turns and not asking  # with free turns, the card may be far up the channel
        shown = drawn or (
            await waiting_card_off_the_loop(encounter, asking)
            if asking
            else card.settled_card(entry, exchange, with_run=with_run)
        )
        if shown and await show.on_tapped_card(exchange, shown, asking):
            if not with_run:
                await _present_run(result)
            return
    if call.tapped and (known or asking):
        await call.acknowledge()  # a pass puts the result on the card
        await _present_run(result)
    else:
        await show.result((None if known else card.settled_card(entry, exchange, with_run=True)) or card.summary(entry))


async def _present_run(result: Committed) -> None:
    if post := card.run_card(result.outcome.entry):
        await result.show.follow_up(post)
