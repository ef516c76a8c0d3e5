"""From a command to its commit, and on to the channel."""

import asyncio
from collections.abc import Awaitable, Callable

from bot.encounters import playing
from bot.encounters.transaction import Transaction
from bot.store.records import Outcome
from cogs.interaction import presenting
from cogs.interaction.call import Call
from cogs.messages.keeper import MessageKeeper
from cogs.messages.placing import Placing
from cogs.views.post import Post
from rules import commands as c

Presenter = Callable[[presenting.Committed], Awaitable[None]]


async def perform(call: Call, command: c.Command) -> None:
    """Typed or tapped, a command takes this one path."""
    await commit_and_show(call, lambda transaction: playing.play(transaction, command))


async def commit_and_show(call: Call, step: Callable[[Transaction], Outcome], present: Presenter | None = None) -> None:
    loop, drawn = asyncio.get_running_loop(), None

    def draw(outcome: Outcome) -> None:
        nonlocal drawn
        drawn = presenting.likely_card(outcome, tapped=bool(call.tapped))

    def step_then_draw(transaction: Transaction) -> Outcome:
        """The loop draws while the writer waits for the disk. Nothing is sent unless the commit succeeds."""
        if isinstance((outcome := step(transaction)).command, c.Attack | c.Defend) and not present:
            loop.call_soon_threadsafe(draw, outcome)
        return outcome

    with (keeper := MessageKeeper.of(call.bot)).holding(call.channel):
        outcome = await call.commit(step_then_draw)
        messages = keeper.updated(outcome.encounter, call, outcome)
        committed = presenting.Committed(call, Placing(messages, call, outcome), outcome, drawn)
        await (present or presenting.present)(committed)
        if outcome.handed_over:
            await messages.remind(outcome.encounter, outcome.handed_over)


async def publish(call: Call, post: Post, *, aside: bool = False) -> None:
    """Show a committed result that is no part of a fight: as the reply if that can be, and not with `aside`."""
    await MessageKeeper.of(call.bot).publish(call, post, aside=aside)
