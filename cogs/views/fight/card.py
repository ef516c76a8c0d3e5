"""The card of an exchange, and the public answer to any other command."""

from collections.abc import Iterator, Sequence

from bot.store.records import Entry, Names
from cogs.views import post
from cogs.views.fight import run
from cogs.views.post import Post, button
from cogs.views.reports.history import name_of
from cogs.views.text import as_many_as_fit, clip, safe, size
from cogs.views.words.narration import Wording
from cogs.views.words.story import Arranged, arranged, in_order, prose
from rules import events as e
from rules.errors import listing
from rules.frozen import replace
from rules.queries.secrecy import PUBLIC, Secrecy
from rules.terms import GameId

_SHORT_ENOUGH_FOR_TEXT, _LONGEST_UNDONE = 1500, 100


def _color(events: Sequence[e.Event]) -> int:
    for event in events:
        if isinstance(event, e.Verdict):
            return post.BACKFIRE if event.backfired else post.HIT if event.landed else post.MISS
    return post.NEUTRAL


def embed_of(events: Sequence[e.Event], told: Arranged, more: run.Fields | None = None) -> post.Embed:
    (title, *story), fields = told
    return post.embed(title, prose(story), fields | (more or {}), color=_color(events))


def card(events: Sequence[e.Event], names: Names, then: Sequence[e.Event] = ()) -> Post:
    """Where there is no working to lay out, a line of text is quieter than an embed. `then` is a run that followed."""
    is_exchange = any(event.exchange for event in events)
    told = arranged(events, Wording(names, terse=is_exchange or bool(then)))
    if not is_exchange and not told.fields and size(text := prose(told.story)) <= _SHORT_ENOUGH_FOR_TEXT:
        return Post(text, _run_embed(then, names))

    def layouts() -> Iterator[post.Embed]:
        for more in run.layouts(then, names) if then else [{}]:
            yield embed_of(events, told, more)
        for working in (True, False):
            yield embed_of(events, arranged(events, Wording(names, brief=True), working=working), more)

    return Post(embed=post.first_that_fits(layouts()))


def _run_embed(events: Sequence[e.Event], names: Names) -> post.Embed | None:
    if not events:
        return None
    embed = post.first_that_fits(post.embed("", "", fields) for fields in run.layouts(events, names))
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
    effects = [each for each in own if isinstance(each, e.HoldChanged | e.ConditionChanged)]
    if not effects or any(isinstance(event, e.Asked) for event in own):
        return ""
    return prose(in_order(effects, Wording(entry.names)))


def settled_card(entry: Entry, exchange: int, *, with_run: bool = False) -> Post | None:
    """With what followed from the exchange, but not a GM's command that ended it. None if a new card asks more."""
    events, then = _parts(entry)
    if not any(event.exchange == exchange for event in events):  # the run left it no defense
        events, then = [event for event in then if event.exchange == exchange], []
    first = next(index for index, event in enumerate(events) if event.exchange == exchange)
    own, then = [event for event in events[first:] if event.exchange in (0, exchange)], then if with_run else []
    if any(isinstance(event, e.Asked) for event in own):
        return None
    declared = next(each for each in own if isinstance(each, e.Declared))
    return _finished(card(own, entry.names, then), entry, then, declared.entry)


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
    fields = arranged(_parts(entry)[0], Wording(entry.names)).fields
    lines = [f"-# {line}" for lines in fields.values() for line in lines]
    return as_many_as_fit(lines, _SHORT_ENOUGH_FOR_TEXT, "-# … and {} more, in /history show")


def entry_card(entry: Entry) -> Post:
    """A GM's command that ends a waiting exchange only says how: the exchange has a card of its own."""
    (events, then), settled = _parts(entry), exchanges_settled(entry)
    result = card([event for event in events if event.exchange not in settled] or events, entry.names, then)
    others = [event for event in events if event.exchange in settled]
    extra = _outcome(others, entry.names) if others else ""
    return _finished(replace(result, text=f"{result.text} {extra}".strip()), entry, then)


def run_card(entry: Entry) -> Post | None:
    """For when the command's own part is shown elsewhere. None if there is nothing to tell."""
    _, then = _parts(entry)
    embed = _run_embed(then, entry.names)
    return _finished(Post(embed=embed), entry, then) if embed else None


def _outcome(events: Sequence[e.Event], names: Names) -> str:
    return prose(in_order(events, Wording(names, brief=True), working=False))


def summary(entry: Entry) -> Post:
    """The outcome alone, for when the working goes onto a card further up."""
    own, then = _parts(entry)
    return _finished(Post(_outcome(own, entry.names), _run_embed(then, entry.names)), entry, then)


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
    command = clip(safe(undone.under(PUBLIC).line.text(undone.names)), _LONGEST_UNDONE)
    played = (each for each in undone.events if isinstance(each, e.PlayedAutomatically) and each.why == "orders")
    mob = listing(dict.fromkeys(safe(undone.names[each.fighter]) for each in played), "and", most=3)
    also = f", and the turn that the bot played for {mob}" * bool(mob)
    return Post(f"Undone: {safe(name_of(undone.by))}'s {command} (#{undone.n}){also}.").numbered(undo.n)


def undone_card(undone: Entry, undo: Entry) -> Post:
    """What takes the place of a card that no longer counts. The history keeps the rest."""
    start = in_order(PUBLIC.events(undone.events), Wording(undone.names, brief=True), working=False)[:1]
    struck = "".join(f": ~~{clip(each, _LONGEST_UNDONE)}~~" for each in start)
    return Post(f"**Undone** by {safe(name_of(undo.by))}{struck}").numbered(undone.n)
