"""From a command to its commit, and from its outcome to the channel."""

from collections.abc import Callable
from dataclasses import replace

import discord

from bot.encounters.transaction import Transaction
from bot.store.records import MadeFor, Outcome
from cogs.interaction.call import Call, handle
from cogs.interaction.failures import Undelivered
from cogs.messages.channel import Channel
from cogs.messages.encounter import EncounterMessages
from cogs.messages.keeper import MessageKeeper
from cogs.views import bookends, card
from cogs.views.post import Post
from rules import commands as c
from rules import events as e
from rules.queries.secrecy import PUBLIC


async def play(interaction: discord.Interaction, command: c.Command) -> None:
    await handle(interaction, perform, command)


async def perform(call: Call, command: c.Command, made_for: MadeFor | None = None) -> None:
    """Typed or tapped, a command takes this one path."""
    await commit_and_show(call, lambda transaction: transaction.play(command, made_for))


async def commit_and_show(call: Call, step: Callable[[Transaction], Outcome]) -> None:
    outcome = await call.commit(step)
    keeper = MessageKeeper.of(call.bot)
    messages = keeper.messages_of(outcome.encounter)
    messages.channel.note_interaction(call.interaction)
    if outcome.undone:
        messages.mark_undone(outcome.undone.n, outcome.undone_cards, card.undone_card(outcome.undone, outcome.entry))
    try:
        await _present(call, messages, outcome)
        if outcome.handed_over:
            await messages.remind(outcome.encounter, outcome.handed_over)
    finally:
        keeper.refresh(messages, outcome.encounter, outcome.pings)


async def _present(call: Call, messages: EncounterMessages, outcome: Outcome) -> None:
    encounter, entry, first = outcome.encounter, outcome.entry, outcome.entry.events[0]
    # Anybody can see the options of a command that was answered in public.
    discreet = not call.tapped and PUBLIC.line(entry.line) != entry.line
    if waiting := next((each for each in encounter.state.exchanges if each.id == first.exchange), None):
        messages.claimed.add(waiting.id)
        try:
            shown = card.waiting_card(encounter, waiting)
            post = replace(shown, text=card.side_effects(entry))
            if message := await publish(call, messages.channel, post, aside=discreet or _is_passing(call, messages)):
                messages.card_shown(waiting, message, encounter, shown)
        finally:
            messages.claimed.discard(waiting.id)
    elif first.recap:
        await _present_defense(call, messages, outcome, discreet)
    elif isinstance(first, e.OrdersGiven):
        await call.reply_privately(
            card.card(entry.under(encounter.secrecy(call.user)).events, entry.names).numbered(entry.n)
        )
    else:
        message = await publish(
            call, messages.channel, _post_for(outcome), aside=discreet or _is_passing(call, messages)
        )
        messages.entry_shown(entry.n, message)
    if isinstance(first, e.Joined) and ((joined := encounter.fight[first.fighter]).damage or joined.dead):
        await call.reply_privately(bookends.offer_of_healing(encounter, joined))


def _is_passing(call: Call, messages: EncounterMessages) -> bool:
    """Whether the tapped message will go away, so that a reply to it would point at nothing."""
    return call.tapped_in_private or (call.tapped is not None and call.tapped == messages.posted.turn_card)


async def _present_defense(call: Call, messages: EncounterMessages, outcome: Outcome, discreet: bool) -> None:
    exchange = outcome.entry.events[0].exchange
    known, result = messages.posted.cards.get(exchange), card.settled_card(outcome.entry, exchange)
    if call.tapped and await call.replace_tapped(result):
        messages.entry_shown(outcome.entry.n, call.tapped)
        if known == call.tapped:
            messages.card_settled(exchange)
    elif call.tapped and known:
        await call.acknowledge()  # the message keeper puts the result on the card
    else:
        post = card.summary(outcome.entry) if known else result
        messages.entry_shown(outcome.entry.n, await publish(call, messages.channel, post, aside=discreet))


def _post_for(outcome: Outcome) -> Post:
    match outcome.entry.events[0]:
        case e.Opened():
            return bookends.opening(outcome.encounter).numbered(outcome.entry.n)
        case e.Closed():
            return bookends.closing(outcome.encounter).numbered(outcome.entry.n)
        case e.Undone() if outcome.undone:
            return card.undo_notice(outcome.undone, outcome.entry)
        case e.Joined(npc=True):
            return card.npcs_enter(outcome.entry)
        case e.Joined(borrowed=str(stock)):
            post = card.entry_card(outcome.entry)
            game = outcome.encounter.state.game
            hint = f"To make your own character, use /character create {game} or /character import."
            return replace(post, text=f"{post.text}\n-# They use the stock sheet “{stock}”. {hint}")
    return card.entry_card(outcome.entry)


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
