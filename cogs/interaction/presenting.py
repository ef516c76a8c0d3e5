"""Where a committed command is shown: on the message that was tapped if that will do, and else in a new one."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bot.store.records import Outcome
from cogs.interaction.call import Call
from cogs.interaction.failures import Undelivered
from cogs.messages.channel import Channel
from cogs.messages.encounter import EncounterMessages
from cogs.views import card, closing, opening
from cogs.views.post import Post
from cogs.views.waiting_card import own_wait, waiting_card
from rules import commands as c
from rules import events as e
from rules.model import Exchange
from rules.queries.secrecy import PUBLIC


@dataclass(frozen=True)
class Result:
    call: Call
    messages: EncounterMessages
    outcome: Outcome

    @property
    def is_discreet(self) -> bool:
        """Anybody can see the options of a command that was answered in public."""
        line = self.outcome.entry.line
        return not self.call.tapped and PUBLIC.line(line) != line

    @property
    def ends_turn_card(self) -> bool:
        return self.messages.posted.prompt != self.outcome.encounter.tracking.prompt

    @property
    def is_aside(self) -> bool:
        """Also where the tapped message will go away, so that a reply to it would point at nothing."""
        on_turn_card = self.call.tapped is not None and self.call.tapped == self.messages.posted.turn_card
        return self.is_discreet or self.call.tapped_in_private or (on_turn_card and self.ends_turn_card)

    async def publish(self, post: Post) -> int | None:
        return await publish(self.call, self.messages.channel, post, aside=self.is_aside)

    async def replace_tapped(self, post: Post) -> bool:
        if replaced := await self.call.replace_tapped(post):
            self.messages.channel.follow(self.call.interaction)
        return replaced

    def shown_in(self, message: int | None) -> None:
        self.messages.entry_shown(self.outcome.entry.n, message)


async def present(result: Result) -> None:
    call, encounter, entry, command = (
        result.call,
        result.outcome.encounter,
        result.outcome.entry,
        result.outcome.command,
    )
    if isinstance(command, c.Attack | c.Defend | c.Karma) and (answered := card.exchanges_answered(entry)):
        await _present_answer(result, answered[0])
    elif isinstance(command, c.Attack | c.Auto) and (waiting := own_wait(entry, encounter)):
        await present_wait(result, waiting)
    elif isinstance(command, c.Open):
        await present_opening(result, opening.opening(encounter))
    elif isinstance(command, c.GiveOrders):
        await call.reply_privately(card.orders_given(entry, encounter.secrecy(call.user)))
        await _present_run(result)
    elif not await _present_quietly(result):
        await _present_in_full(result, _post_for(result.outcome))
    await _advise_newcomer(result)


async def _advise_newcomer(result: Result) -> None:
    encounter = result.outcome.encounter
    for event in result.outcome.entry.events:
        if isinstance(event, e.Joined) and not event.npc:
            if event.borrowed and result.call.tapped:
                hint = card.stock_sheet_hint(event.borrowed, encounter.state.game)
                await result.call.reply_privately(Post(f"You use {hint}"))
            if (joined := encounter.fight[event.fighter]).damage or joined.dead:
                await result.call.reply_privately(opening.offer_of_healing(encounter, joined))


async def present_opening(result: Result, post: Post) -> None:
    result.messages.opening_is_claimed = True
    try:
        if message := await result.publish(post):
            result.messages.opening_shown(message, result.outcome.encounter)
    finally:
        result.messages.opening_is_claimed = False


async def _present_quietly(result: Result) -> bool:
    """A tap that only changes who is there, or who is still to act, needs no more than the cards that say so."""
    call, posted, outcome = result.call, result.messages.posted, result.outcome
    events, command = outcome.entry.events, outcome.command
    if not call.tapped or any(isinstance(event, e.Healed | e.PlayedAutomatically) for event in events):
        return False
    is_setting_up = isinstance(command, c.Join | c.AddNpc | c.Start) or outcome.encounter.state.phase == "gathering"
    if is_setting_up and posted.opening:
        news = card.first_initiative(outcome.entry) if isinstance(command, c.Start) else ""
        shown = opening.opening(outcome.encounter, news)
        if call.tapped == posted.opening and await call.replace_tapped(shown):
            result.messages.opening_shown(posted.opening, outcome.encounter)
            return True
    elif result.ends_turn_card or not all(isinstance(event, e.Passed) for event in events):
        return False
    await call.acknowledge()
    return True


async def _present_in_full(result: Result, post: Post) -> None:
    """The turn card that a tap has used up becomes its result."""
    call, messages = result.call, result.messages
    is_a_play = isinstance(result.outcome.command, c.FighterCommand) and not result.outcome.encounter.fight.free_turns
    if (
        is_a_play
        and call.tapped
        and result.is_aside
        and result.ends_turn_card
        and (message := messages.take_turn_card())
    ):
        with suppress(Undelivered):
            if call.tapped != message or not await result.replace_tapped(post):
                await call.acknowledge()
                await messages.channel.edit(message, post)
            result.shown_in(message)
            return
        await messages.channel.delete(message)
        result.shown_in(await publish(call, messages.channel, post, aside=True))
    else:
        result.shown_in(await result.publish(post))


async def present_wait(result: Result, waiting: Exchange) -> None:
    messages, outcome = result.messages, result.outcome
    messages.claimed.add(waiting.id)
    try:
        shown = waiting_card(outcome.encounter, waiting)
        if message := await result.publish(replace(shown, text=card.side_effects(outcome.entry))):
            messages.card_shown(waiting, message, outcome.encounter, shown)
    finally:
        messages.claimed.discard(waiting.id)
    await _present_run(result)


async def _present_answer(result: Result, exchange: int) -> None:
    call, messages, encounter, entry = result.call, result.messages, result.outcome.encounter, result.outcome.entry
    known, asking = messages.posted.cards.get(exchange), own_wait(entry, encounter)
    # Somebody else has to be pinged, which takes a new message.
    asks_them_again = asking and encounter.player_of(encounter.fight[asking.asked].owner) == call.user
    with_run = not encounter.fight.free_turns  # or else the card may be far up the channel
    shown = (
        waiting_card(encounter, asking)
        if asking and asks_them_again
        else card.settled_card(entry, exchange, with_run=with_run)
    )
    if asking and not call.tapped:
        await present_wait(result, asking)
    elif call.tapped and await _answer_on_card(result, exchange, shown, asking if asks_them_again else None):
        if not with_run:
            await _present_run(result)
    elif call.tapped and known:
        await call.acknowledge()  # the message keeper puts the result on the card
        await _present_run(result)
    else:
        post = card.summary(entry) if known else card.settled_card(entry, exchange, with_run=True)
        result.shown_in(await result.publish(post))


async def _answer_on_card(result: Result, exchange: int, shown: Post, next_wait: Exchange | None) -> bool:
    messages, tapped = result.messages, result.call.tapped or 0
    waits = {exchange, *([next_wait.id] if next_wait else [])}
    messages.claimed |= waits
    try:
        if not await result.replace_tapped(shown):
            return False
        result.shown_in(tapped)
        if messages.posted.cards.get(exchange) == tapped:
            messages.card_settled(exchange)
        if next_wait:
            messages.card_shown(next_wait, tapped, result.outcome.encounter, shown)
        return True
    finally:
        messages.claimed -= waits


async def _present_run(result: Result) -> None:
    """Once the command itself has been answered."""
    if post := card.run_card(result.outcome.entry):
        with suppress(Undelivered):
            result.shown_in(await result.messages.channel.post_next(post))


def _post_for(outcome: Outcome) -> Post:
    match outcome.command:
        case c.Close():
            return closing.closing(outcome.encounter).numbered(outcome.entry.n)
        case c.Undo() if outcome.undone:
            return card.undo_notice(outcome.undone, outcome.entry)
        case c.AddNpc():
            return card.npcs_enter(outcome.entry)
        case c.Join():
            return card.player_joins(outcome.entry, outcome.encounter.state.game)
    return card.entry_card(outcome.entry)


async def publish(call: Call, channel: Channel, post: Post, *, aside: bool = False) -> int | None:
    """Show a committed result in public: as the reply if that can be, or else (and with `aside`) as a message."""
    if not aside and (message := await call.reply_in_public(post)):
        channel.follow(call.interaction, message)
        return message
    await call.acknowledge()
    try:
        return await channel.post_somehow(post)
    except Undelivered:
        await call.reply_privately(
            Post("That took effect, but I could not show it in the channel. See /board or /history show.")
        )
        return None
