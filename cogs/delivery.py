"""From a command to its commit, and from its outcome to the channel."""

from collections.abc import Callable
from dataclasses import replace

import discord

from bot.records import Outcome, Ticket
from bot.transaction import Transaction
from cogs.calls import Call, handle
from cogs.stage.channel import Channel
from cogs.stage.scene import Scene
from cogs.stage.stage import Stage
from cogs.trouble import Undelivered
from cogs.views import bookends, card
from cogs.views.post import Post
from rules import commands as c
from rules import events as e
from rules.secrecy import PUBLIC


async def play(interaction: discord.Interaction, command: c.Command) -> None:
    await handle(interaction, perform, command)


async def perform(call: Call, command: c.Command, ticket: Ticket | None = None) -> None:
    """Typed or tapped, a command takes this one path."""
    await carry_out(call, lambda transaction: transaction.play(command, ticket))


async def carry_out(call: Call, step: Callable[[Transaction], Outcome]) -> None:
    outcome = await call.commit(step)
    stage = Stage.of(call.bot)
    scene = stage.scene(outcome.table)
    scene.channel.heard(call.interaction)
    if outcome.undone:
        scene.mark_undone(outcome.undone.n, outcome.undone_cards, card.undone_card(outcome.undone, outcome.entry))
    try:
        await _present(call, scene, outcome)
        if outcome.handed_over:
            await scene.remind(outcome.table, outcome.handed_over)
    finally:
        stage.refresh(scene, outcome.table, outcome.pings)


async def _present(call: Call, scene: Scene, outcome: Outcome) -> None:
    table, entry, first = outcome.table, outcome.entry, outcome.entry.events[0]
    # Anybody can see the options of a command that was answered in public.
    discreet = not call.tapped and PUBLIC.line(entry.line) != entry.line
    if waiting := next((each for each in table.state.exchanges if each.id == first.exchange), None):
        scene.claimed.add(waiting.id)
        try:
            shown = card.waiting_card(table, waiting)
            post = replace(shown, text=card.side_effects(entry))
            if message := await publish(call, scene.channel, post, aside=discreet or _is_passing(call, scene)):
                scene.card_shown(waiting, message, table, shown)
        finally:
            scene.claimed.discard(waiting.id)
    elif first.recap:
        await _present_defense(call, scene, outcome, discreet)
    elif isinstance(first, e.OrdersGiven):
        await call.tell(card.card(entry.behind(table.veil(call.user)).events, entry.names).numbered(entry.n))
    else:
        message = await publish(call, scene.channel, _post_for(outcome), aside=discreet or _is_passing(call, scene))
        scene.entry_shown(entry.n, message)
    if isinstance(first, e.Joined) and ((joined := table.fight[first.fighter]).damage or joined.dead):
        await call.tell(bookends.offer_of_healing(table, joined))


def _is_passing(call: Call, scene: Scene) -> bool:
    """Whether the tapped message will go away, so that a reply to it would point at nothing."""
    return call.tapped_in_private or (call.tapped is not None and call.tapped == scene.posted.turn_card)


async def _present_defense(call: Call, scene: Scene, outcome: Outcome, discreet: bool) -> None:
    exchange = outcome.entry.events[0].exchange
    known, result = scene.posted.cards.get(exchange), card.settled_card(outcome.entry, exchange)
    if call.tapped and await call.replace_tapped(result):
        scene.entry_shown(outcome.entry.n, call.tapped)
        if known == call.tapped:
            scene.card_settled(exchange)
    elif call.tapped and known:
        await call.acknowledge()  # the stage puts the result on the card
    else:
        post = card.summary(outcome.entry) if known else result
        scene.entry_shown(outcome.entry.n, await publish(call, scene.channel, post, aside=discreet))


def _post_for(outcome: Outcome) -> Post:
    match outcome.entry.events[0]:
        case e.Opened():
            return bookends.opening(outcome.table).numbered(outcome.entry.n)
        case e.Closed():
            return bookends.closing(outcome.table).numbered(outcome.entry.n)
        case e.Undone() if outcome.undone:
            return card.undo_notice(outcome.undone, outcome.entry)
        case e.Joined(npc=True):
            return card.npcs_enter(outcome.entry)
        case e.Joined(borrowed=str(stock)):
            post = card.entry_card(outcome.entry)
            hint = f"To make your own character, use /character create {outcome.table.state.game} or /character import."
            return replace(post, text=f"{post.text}\n-# They use the stock sheet “{stock}”. {hint}")
    return card.entry_card(outcome.entry)


async def publish(call: Call, channel: Channel, post: Post, *, aside: bool = False) -> int | None:
    """Show a committed result in public: as the reply if that can be, or else (and with `aside`) as a message."""
    if not aside and (message := await call.respond(post)):
        return message
    await call.acknowledge()
    try:
        return await channel.post_somehow(post)
    except Undelivered:
        await call.tell(Post("That took effect, but I could not show it in the channel. See /board or /history show."))
        return None
