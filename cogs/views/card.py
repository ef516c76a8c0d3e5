"""The card of an exchange, and the public answer to any other command."""

from collections.abc import Sequence
from dataclasses import replace

import discord

from bot.store.records import Encounter, Entry, Names
from cogs.views import post
from cogs.views.history import name_of
from cogs.views.narration import RESULT, Wording
from cogs.views.post import Post, button
from cogs.views.story import Arranged, arranged, in_order, prose
from cogs.views.text import clip, safe, size
from rules import events as e
from rules.errors import listing
from rules.model import Exchange
from rules.queries.secrecy import PUBLIC
from rules.terms import GameId

_SHORT_ENOUGH_FOR_TEXT = 1500


def _color(events: Sequence[e.Event]) -> int:
    for event in events:
        if isinstance(event, e.Verdict):
            return post.BACKFIRE if event.backfired else post.HIT if event.landed else post.MISS
    return post.NEUTRAL


def _embed(events: Sequence[e.Event], told: Arranged) -> discord.Embed:
    (title, *story), fields = told
    return post.embed(title, prose(story), fields, color=_color(events))


def card(events: Sequence[e.Event], names: Names) -> Post:
    """Where there is no working to lay out, a line of text is quieter than an embed."""
    told, brief = arranged(events, Wording(names)), Wording(names, brief=True)
    if not any(event.exchange for event in events) and told.fields.keys() <= {RESULT}:
        text = prose(told.story + told.fields.get(RESULT, []))
        if size(text) <= _SHORT_ENOUGH_FOR_TEXT:
            return Post(text)
    layouts = (
        lambda: _embed(events, told),
        lambda: _embed(events, arranged(events, brief)),
        lambda: _embed(events, arranged(events, brief, working=False)),
    )
    return Post(embed=post.first_that_fits(layouts))


def waiting_card(encounter: Encounter, exchange: Exchange) -> Post:
    waiting = PUBLIC.waiting(encounter.fight, exchange)
    embed = _embed(waiting.events, arranged(waiting.events, Wording(encounter.names)))
    embed.description, embed.color = f"Waiting for {safe(waiting.target.name)} to defend.", post.WAITING
    ids = (encounter.id, exchange.id)
    buttons = [
        button(f"{name.title()}: {rolls}" if rolls else name.title(), "defend", *ids, name, style="primary")
        for name, rolls, *_ in waiting.defenses
    ]
    if encounter.fight.game.maneuvers:
        buttons.append(button("Choose…", "choose", *ids))
    buttons.append(button("Take it", "defend", *ids, "none"))
    player = encounter.player_of(waiting.target.owner)
    return Post(embed=embed, controls=buttons, pings=[player] if player else []).numbered(exchange.entry)


def side_effects(entry: Entry) -> str:
    """What declaring an attack did besides, such as ending a hold."""
    events = [each for each in entry.under(PUBLIC).events if isinstance(each, e.HoldChanged | e.ConditionChanged)]
    return prose(in_order(events, Wording(entry.names)))


def settled_card(entry: Entry, exchange: int) -> Post:
    """The card of an exchange, with what followed from it but not the GM's command that may have ended it."""
    events = entry.under(PUBLIC).events
    first = next(index for index, event in enumerate(events) if event.exchange == exchange)
    own = [event for event in events[first:] if event.exchange in (0, exchange)]
    return card(own, entry.names).numbered(*(each.entry for each in own if isinstance(each, e.Declared)), entry.n)


def exchanges_settled(entry: Entry) -> list[int]:
    """Those that waited from an earlier entry, and so have a card of their own."""
    return list(dict.fromkeys(event.exchange for event in entry.events if event.recap))


def entry_card(entry: Entry) -> Post:
    """A GM's command that ends a waiting exchange only says how: the exchange has a card of its own."""
    events, settled = entry.under(PUBLIC).events, exchanges_settled(entry)
    result = card([event for event in events if event.exchange not in settled] or events, entry.names)
    others = [event for event in events if event.exchange in settled]
    extra = prose(in_order(others, Wording(entry.names, brief=True), working=False))
    return replace(result, text=f"{result.text} {extra}".strip()).numbered(entry.n)


def _outcome(entry: Entry) -> str:
    return prose(in_order(entry.under(PUBLIC).events, Wording(entry.names, brief=True), working=False))


def summary(entry: Entry) -> Post:
    """The outcome alone, for when the working goes onto a card further up."""
    return Post(_outcome(entry)).numbered(entry.n)


def npcs_enter(entry: Entry) -> Post:
    names = [safe(entry.names[event.fighter]) for event in entry.events if isinstance(event, e.Joined)]
    surprised = ", surprised" * any(isinstance(event, e.ConditionChanged) for event in entry.events)
    return Post(f"{listing(names, 'and', most=8)} enter{'s' * (len(names) == 1)} the encounter{surprised}.").numbered(
        entry.n
    )


def player_joins(entry: Entry, game: GameId) -> Post:
    shown = entry_card(entry)
    for stock in (event.borrowed for event in entry.events if isinstance(event, e.Joined) and event.borrowed):
        hint = f"To make your own character, use /character create {game} or /character import."
        shown = replace(shown, text=f"{shown.text}\n-# They use the stock sheet “{stock}”. {hint}")
    return shown


def withdrawn_card() -> Post:
    return Post("This attack no longer waits: it was undone, or the encounter was closed.")


def undo_notice(undone: Entry, undo: Entry) -> Post:
    command = clip(safe(undone.under(PUBLIC).line.text(undone.names)), 1500)
    dice = " Its dice are not rolled back: the next ones are new." if undone.rolls else ""
    return Post(f"Undone: {safe(name_of(undone.by))}'s {command} (#{undone.n}).{dice}").numbered(undo.n)


def undone_card(undone: Entry, undo: Entry) -> Post:
    """What takes the place of a card that no longer counts. The history keeps its working."""
    return Post(f"**Undone** by {safe(name_of(undo.by))}: ~~{clip(_outcome(undone), 1500)}~~").numbered(undone.n)
