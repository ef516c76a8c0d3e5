"""From a command to its commit, and on to the channel."""

from collections.abc import Awaitable, Callable

import discord

from bot.encounters import playing
from bot.encounters.transaction import Transaction
from bot.store.records import MadeFor, Outcome
from cogs.interaction import presenting
from cogs.interaction.call import Call, handle
from cogs.interaction.presenting import publish
from cogs.messages.channel import Channel
from cogs.messages.keeper import MessageKeeper
from cogs.views import card
from rules import commands as c

__all__ = ["channel_of", "commit_and_show", "perform", "play", "publish"]

Presenter = Callable[[presenting.Result], Awaitable[None]]


async def play(interaction: discord.Interaction, command: c.Command) -> None:
    await handle(interaction, perform, command)


async def perform(call: Call, command: c.Command, made_for: MadeFor | None = None) -> None:
    """Typed or tapped, a command takes this one path."""
    await commit_and_show(call, lambda transaction: playing.play(transaction, command, made_for))


async def commit_and_show(call: Call, step: Callable[[Transaction], Outcome], present: Presenter | None = None) -> None:
    outcome = await call.commit(step)
    keeper = MessageKeeper.of(call.bot)
    messages = keeper.messages_of(outcome.encounter, call.interaction)
    if outcome.undone:
        messages.mark_undone(outcome.undone.n, outcome.undone_cards, card.undone_card(outcome.undone, outcome.entry))
    try:
        await (present or presenting.present)(presenting.Result(call, messages, outcome))
        if outcome.handed_over:
            await messages.remind(outcome.encounter, outcome.handed_over)
    finally:
        keeper.refresh(messages, outcome.encounter, outcome.pings)


def channel_of(call: Call) -> Channel:
    """For a result that belongs to no encounter's messages."""
    channel = Channel(call.bot, call.channel)
    channel.note_interaction(call.interaction)
    return channel
