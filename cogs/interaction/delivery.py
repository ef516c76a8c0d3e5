"""From a command to its commit, and from its outcome to the channel."""

from collections.abc import Callable
from dataclasses import replace

import discord

from bot.encounters import playing
from bot.encounters.transaction import Transaction
from bot.store.records import Entry, MadeFor, Outcome
from cogs.interaction.call import Call, handle
from cogs.interaction.failures import Undelivered
from cogs.messages.channel import Channel
from cogs.messages.encounter import EncounterMessages
from cogs.messages.keeper import MessageKeeper
from cogs.views import card, closing, opening
from cogs.views.post import Post
from rules import commands as c
from rules import events as e
from rules.model import Exchange
from rules.queries.secrecy import PUBLIC


async def play(interaction: discord.Interaction, command: c.Command) -> None:
    await handle(interaction, perform, command)


async def perform(call: Call, command: c.Command, made_for: MadeFor | None = None) -> None:
    """Typed or tapped, a command takes this one path."""
    await commit_and_show(call, lambda transaction: playing.play(transaction, command, made_for))


async def commit_and_show(call: Call, step: Callable[[Transaction], Outcome]) -> None:
    outcome = await call.commit(step)
    keeper = MessageKeeper.of(call.bot)
    messages = keeper.messages_of(outcome.encounter, call.interaction)
    if outcome.undone:
        messages.mark_undone(outcome.undone.n, outcome.undone_cards, card.undone_card(outcome.undone, outcome.entry))
    try:
        await _present(call, messages, outcome)
        if outcome.handed_over:
            await messages.remind(outcome.encounter, outcome.handed_over)
    finally:
        keeper.refresh(messages, outcome.encounter, outcome.pings)


async def _present(call: Call, messages: EncounterMessages, outcome: Outcome) -> None:
    encounter, entry, command = outcome.encounter, outcome.entry, outcome.command
    # Anybody can see the options of a command that was answered in public.
    discreet = not call.tapped and PUBLIC.line(entry.line) != entry.line
    aside = discreet or _is_passing(call, messages)
    if isinstance(command, c.Attack | c.Defend) and (answered := card.exchanges_settled(entry)):
        await _present_defense(call, messages, entry, answered[0], discreet)
    elif waiting := next((each for each in encounter.state.exchanges if each.entry == entry.n), None):
        await _present_attack(call, messages, outcome, waiting, aside)
    elif isinstance(command, c.GiveOrders):
        events = entry.under(encounter.secrecy(call.user)).events
        await call.reply_privately(card.card(events, entry.names).numbered(entry.n))
    else:
        messages.entry_shown(entry.n, await publish(call, messages.channel, _post_for(outcome), aside=aside))
    for joined in (encounter.fight[event.fighter] for event in entry.events if isinstance(event, e.Joined)):
        if joined.damage or joined.dead:
            await call.reply_privately(opening.offer_of_healing(encounter, joined))


def _is_passing(call: Call, messages: EncounterMessages) -> bool:
    """Whether the tapped message will go away, so that a reply to it would point at nothing."""
    return call.tapped_in_private or (call.tapped is not None and call.tapped == messages.posted.turn_card)


async def _present_attack(
    call: Call, messages: EncounterMessages, outcome: Outcome, waiting: Exchange, aside: bool
) -> None:
    messages.claimed.add(waiting.id)
    try:
        shown = card.waiting_card(outcome.encounter, waiting)
        post = replace(shown, text=card.side_effects(outcome.entry))
        if message := await publish(call, messages.channel, post, aside=aside):
            messages.card_shown(waiting, message, outcome.encounter, shown)
    finally:
        messages.claimed.discard(waiting.id)


async def _present_defense(
    call: Call, messages: EncounterMessages, entry: Entry, exchange: int, discreet: bool
) -> None:
    known = messages.posted.cards.get(exchange)
    if call.tapped and await call.replace_tapped(card.settled_card(entry, exchange)):
        messages.entry_shown(entry.n, call.tapped)
        if known == call.tapped:
            messages.card_settled(exchange)
    elif call.tapped and known:
        await call.acknowledge()  # the message keeper puts the result on the card
    else:
        post = card.summary(entry) if known else card.settled_card(entry, exchange)
        messages.entry_shown(entry.n, await publish(call, messages.channel, post, aside=discreet))


def _post_for(outcome: Outcome) -> Post:
    match outcome.command:
        case c.Open():
            return opening.opening(outcome.encounter).numbered(outcome.entry.n)
        case c.Close():
            return closing.closing(outcome.encounter).numbered(outcome.entry.n)
        case c.Undo() if outcome.undone:
            return card.undo_notice(outcome.undone, outcome.entry)
        case c.AddNpc():
            return card.npcs_enter(outcome.entry)
        case c.Join():
            return card.player_joins(outcome.entry, outcome.encounter.state.game)
    return card.entry_card(outcome.entry)


def channel_of(call: Call) -> Channel:
    """For a result that belongs to no encounter's messages."""
    channel = Channel(call.bot, call.channel)
    channel.note_interaction(call.interaction)
    return channel


async def publish(call: Call, channel: Channel, post: Post, *, aside: bool = False) -> int | None:
    """Show a committed result in public: as the reply if that can be, or else (and with `aside`) as a message."""
    if not aside and (message := await call.reply_in_public(post)):
        return message
    await call.acknowledge()
    try:
        return await channel.post_somehow(post)
    except Undelivered:
        await call.reply_privately(
            Post("That took effect, but I could not show it in the channel. See /board or /history show.")
        )
        return None
