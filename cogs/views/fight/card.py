"""The card of an exchange, and the public answer to any other command."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import discord

from bot.store.records import Entry, Names
from cogs.views import post
from cogs.views.fight import run
from cogs.views.post import Post, button
from cogs.views.reports.history import name_of
from cogs.views.text import as_many_as_fit, clip, safe, size
from cogs.views.words.narration import RESULT, Wording
from cogs.views.words.story import Arranged, arranged, in_order, prose
from rules import events as e
from rules.errors import listing
from rules.queries.secrecy import PUBLIC, Secrecy
from rules.terms import GameId

_SHORT_ENOUGH_FOR_TEXT = 1500


def _color(events: Sequence[e.Event]) -> int:
    for event in events:
        if isinstance(event, e.Verdict):
            return post.BACKFIRE if event.backfired else post.HIT if event.landed else post.MISS
    return post.NEUTRAL


def embed_of(events: Sequence[e.Event], told: Arranged, more: run.Fields | None = None) -> discord.Embed:
    (title, *story), fields = told
    return post.embed(title, prose(story), fields | (more or {}), color=_color(events))


def card(events: Sequence[e.Event], names: Names, then: Sequence[e.Event] = ()) -> Post:
    """Where there is no working to lay out, a line of text is quieter than an embed. `then` is a run that followed."""
    told, brief = arranged(events, Wording(names)), Wording(names, brief=True)
    runs = run.layouts(then, names) if then else [dict]
    if not any(event.exchange for event in events) and told.fields.keys() <= {RESULT}:
        text = prose(told.story + told.fields.get(RESULT, []))
        if size(text) <= _SHORT_ENOUGH_FOR_TEXT:
            return Post(text, _run_embed(then, names))

    def layout(then_fields: Callable[[], run.Fields], *, in_brief: bool = False, working: bool = True) -> discord.Embed:
        return embed_of(events, arranged(events, brief, working=working) if in_brief else told, then_fields())

    barer = (partial(layout, runs[-1], in_brief=True, working=working) for working in (True, False))
    return Post(embed=post.first_that_fits([*(partial(layout, each) for each in runs), *barer]))


def _run_embed(events: Sequence[e.Event], names: Names) -> discord.Embed | None:
    if not events:
        return None
    embed = post.first_that_fits(
        partial(lambda layout: post.embed("", "", layout()), each) for each in run.layouts(events, names)
    )
    return embed if embed.fields else None


def _finished(shown: Post, entry: Entry, then: Sequence[e.Event], *earlier: int) -> Post:
    """With its number, and a way to the working that a run's lines leave out."""
    if any(isinstance(event, e.Verdict) for event in then) and shown.embed:
        shown = replace(shown, controls=[button("Show the working", "working", entry.n, 0)])
    return shown.numbered(*earlier, entry.n)


def _parts(entry: Entry) -> tuple[list[e.Event], list[e.Event]]:
    return run.split(PUBLIC.events(entry.events))


def side_effects(entry: Entry) -> str:
    """What declaring an attack did besides, such as ending a hold. A question about Karma repeats those itself."""
    own, _ = _parts(entry)
    if any(isinstance(event, e.Asked) for event in own):
        return ""
    return prose(
        in_order([each for each in own if isinstance(each, e.HoldChanged | e.ConditionChanged)], Wording(entry.names))
    )


def settled_card(entry: Entry, exchange: int, *, with_run: bool = False) -> Post:
    """The card of an exchange, with what followed from it but not the GM's command that may have ended it."""
    events, then = _parts(entry)
    if not any(event.exchange == exchange for event in events):  # the run left it no defense
        events, then = [event for event in then if event.exchange == exchange], []
    first = next(index for index, event in enumerate(events) if event.exchange == exchange)
    own, then = [event for event in events[first:] if event.exchange in (0, exchange)], then if with_run else []
    declared = [each for each in own if isinstance(each, e.Declared)]
    if any(isinstance(event, e.Asked) for event in own):
        attack = prose(arranged(declared, Wording(entry.names)).story)
        return Post(f"{attack} The dice so far are on the next card.").numbered(declared[0].entry, entry.n)
    return _finished(card(own, entry.names, then), entry, then, declared[0].entry)


def exchanges_settled(entry: Entry) -> list[int]:
    """Those that waited from an earlier entry, and so have a card of their own."""
    return list(dict.fromkeys(event.exchange for event in entry.events if event.recap))


def exchanges_answered(entry: Entry) -> list[int]:
    """As `exchanges_settled`, unless the command made an attack of its own, which only happened to settle others."""
    own, _ = run.split(entry.events)
    return [] if any(isinstance(event, e.Declared) and not event.recap for event in own) else exchanges_settled(entry)


def orders_given(entry: Entry, secrecy: Secrecy) -> Post:
    return card(run.split(secrecy.events(entry.events))[0], entry.names).numbered(entry.n)


def first_initiative(entry: Entry) -> str:
    """In small print, for the opening card. A game that rolls none has nothing to say."""
    lines = [
        f"-# {line}" for lines in arranged(_parts(entry)[0], Wording(entry.names)).fields.values() for line in lines
    ]
    return as_many_as_fit(lines, _SHORT_ENOUGH_FOR_TEXT, "-# … and {} more, in /history show")


def entry_card(entry: Entry) -> Post:
    """A GM's command that ends a waiting exchange only says how: the exchange has a card of its own."""
    (events, then), settled = _parts(entry), exchanges_settled(entry)
    result = card([event for event in events if event.exchange not in settled] or events, entry.names, then)
    others = [event for event in events if event.exchange in settled]
    extra = prose(in_order(others, Wording(entry.names, brief=True), working=False))
    return _finished(replace(result, text=f"{result.text} {extra}".strip()), entry, then)


def run_card(entry: Entry) -> Post | None:
    """For when the command's own part is shown elsewhere. None if there is nothing to tell."""
    _, then = _parts(entry)
    embed = _run_embed(then, entry.names)
    return _finished(Post(embed=embed), entry, then) if embed else None


def _outcome(events: Sequence[e.Event], names: Names) -> str:
    return prose(in_order(events, Wording(names, brief=True), working=False))


def _with_run(text: str, entry: Entry) -> Post:
    _, then = _parts(entry)
    return _finished(Post(text, _run_embed(then, entry.names)), entry, then)


def summary(entry: Entry) -> Post:
    """The outcome alone, for when the working goes onto a card further up."""
    return _with_run(_outcome(_parts(entry)[0], entry.names), entry)


def npcs_enter(entry: Entry) -> Post:
    own, _ = _parts(entry)
    joined = [event for event in own if isinstance(event, e.Joined)]
    names = listing((safe(entry.names[event.fighter]) for event in joined), "and", most=8)
    side = (
        f", on the side {safe(joined[0].side)}" if joined[0].side and len({each.side for each in joined}) == 1 else ""
    )
    surprised = ", surprised" * any(isinstance(event, e.ConditionChanged) for event in own)
    return _with_run(f"{names} enter{'s' * (len(joined) == 1)} the encounter{side}{surprised}.", entry)


def stock_sheet_hint(stock: str, game: GameId) -> str:
    return f"the stock sheet “{stock}”. To make your own character, use /character create {game} or /character import."


def player_joins(entry: Entry, game: GameId) -> Post:
    shown = entry_card(entry)
    for stock in (event.borrowed for event in entry.events if isinstance(event, e.Joined) and event.borrowed):
        shown = replace(shown, text=f"{shown.text}\n-# They use {stock_sheet_hint(stock, game)}")
    return shown


def withdrawn_card() -> Post:
    return Post("This attack no longer waits: it was undone, or the encounter was closed.")


def undo_notice(undone: Entry, undo: Entry) -> Post:
    command = clip(safe(undone.under(PUBLIC).line.text(undone.names)), 1500)
    dice = " Its dice are not rolled back: the next ones are new." if undone.rolls else ""
    return Post(f"Undone: {safe(name_of(undone.by))}'s {command} (#{undone.n}).{dice}").numbered(undo.n)


def undone_card(undone: Entry, undo: Entry) -> Post:
    """What takes the place of a card that no longer counts. The history keeps its working."""
    outcome = _outcome(PUBLIC.events(undone.events), undone.names)
    return Post(f"**Undone** by {safe(name_of(undo.by))}: ~~{clip(outcome, 1500)}~~").numbered(undone.n)
