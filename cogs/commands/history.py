"""`/history`: the audit trail of this channel, and of no other."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Literal

import discord

from bot.encounters import reading
from bot.store import encounters, history
from cogs.interaction import suggestions
from cogs.interaction.call import Call
from cogs.interaction.packing import packed
from cogs.interaction.routes import route
from cogs.interaction.slash import group, slash
from cogs.views import post
from cogs.views.post import Post, button
from cogs.views.reports.damage import told_or_damaged
from cogs.views.reports.dice_report import dice_report
from cogs.views.reports.exports import FORMATS, OUTSIDE, Format, file_name
from cogs.views.reports.history import blocks_that_fit
from cogs.views.text import safe
from rules.errors import Refusal
from rules.names import fold
from rules.queries.secrecy import PUBLIC

PAGE = 8
# Long jobs go a slice at a time, and a slice of usual entries takes about as long as a command does.
EXPORT_SLICE, TALLY_SLICE = 12, 300
GIVE_WAY_SECONDS = 0.01
_ENCOUNTER = ("An encounter of this channel, by name or #number", suggestions.encounter)
group("history", "What has happened in this channel")


async def _encounter(call: Call, typed: str | None) -> int | None:
    if typed is None:
        return None
    if fold(typed) == fold(OUTSIDE):
        return history.OUTSIDE_ENCOUNTERS
    return await call.read(encounters.pick, call.channel, typed)


@slash(
    "history show",
    "Page through this channel's history, newest first",
    encounter=_ENCOUNTER,
    user="Only this member's commands",
    fighter=("Only what involves this fighter", suggestions.past_fighter),
    only="rulings: only what was changed by hand (corrections, undo, healing, settings, modifiers, edits)",
    entry="Open at this entry: the number after # on its card",
)
async def _show(
    call: Call,
    *,
    encounter: str | None = None,
    user: discord.User | None = None,
    fighter: str | None = None,
    only: Literal["rulings"] | None = None,
    entry: int | None = None,
) -> None:
    named = await call.read(history.pick_fighter, call.channel, fighter) if fighter else None
    wanted = history.Filter(
        call.channel,
        await _encounter(call, encounter),
        user.id if user else None,
        named.key if named else None,
        bool(only),
    )
    cursor = None
    if entry is not None:
        found = await call.read_history(
            lambda db: reading.page(db, wanted, call.user, entry - 1, 1, forward=True, abridged=True), lambda page: page
        )
        if [each.n for each in found.entries] != [entry]:
            last = await call.read(history.last_n, call.channel)
            filtered = " that fits those filters" * (wanted != history.Filter(call.channel))
            raise Refusal(f"This channel has no entry #{entry}{filtered}." + f" Its latest is #{last}." * bool(last))
        cursor = entry + 1 if found.has_more else None
    await _page(call, wanted, named, cursor, forward=False)


@route("history")
async def _turn_page(call: Call, direction: str, *numbers: str) -> None:
    # A button of the first release has only the first five.
    cursor, encounter, user, of, fighter, since, rulings = (int(n) if n else None for n in (*numbers, "", "")[:7])
    named = None
    if of and fighter:
        named = await call.read(history.fighter_by_id, call.channel, of, fighter, since or 0)
    wanted = history.Filter(call.channel, encounter, user, named.key if named else None, bool(rulings))
    await _page(call, wanted, named, cursor, forward=direction == "newer")


async def _page(
    call: Call, wanted: history.Filter, named: history.Named | None, cursor: int | None, *, forward: bool
) -> None:
    (found, more), blocks = await call.read_history(
        lambda db: reading.page(db, wanted, call.user, cursor, PAGE, forward=forward, abridged=True),
        lambda page: (page, blocks_that_fit(page.entries)),
    )
    if not found:
        raise Refusal("There is nothing like that in this channel's history.")
    numbers, more = [entry.n for entry in found[: len(blocks)]], more or len(found) > len(blocks)
    fighter = (named.encounter, named.id, named.since) if named else (None, None, None)
    filters = (wanted.encounter, wanted.user, *fighter, int(wanted.only_rulings))
    has_newer, has_older = (more, True) if forward else (cursor is not None, more)
    buttons = [
        button("Newer", "history", "newer", max(numbers), *filters, disabled=not has_newer),
        button("Older", "history", "older", min(numbers), *filters, disabled=not has_older),
    ]
    title = ("Rulings" if wanted.only_rulings else "History") + (f" of {safe(named.name)}" if named else "")
    embed = post.embed(f"{title}, newest first", "\n\n".join(reversed(blocks) if forward else blocks))
    await call.update_private_reply(Post(embed=embed, controls=buttons if has_newer or has_older else ()))


@slash(
    "history export",
    "Get an encounter as a file: by default the open one, or else the last",
    encounter=_ENCOUNTER,
    format_="markdown to read (usual), csv for a spreadsheet, json for scripts and verify",
)
async def _export(
    call: Call, *, encounter: str | None = None, format_: Literal["markdown", "csv", "json"] = "markdown"
) -> None:
    found, last = await call.read(reading.to_export, call.channel, await _encounter(call, encounter))
    wanted = history.Filter(call.channel, found.id if found else history.OUTSIDE_ENCOUNTERS)
    if found is None and not await call.read(history.sizes, wanted, None, 1):
        raise Refusal("This channel has no history to export yet.")
    writer = FORMATS[format_](found, found.secrecy(call.user) if found else PUBLIC)
    title = found.name if found else OUTSIDE
    async with (
        call.bot.work.heavy.turn_of(call.user),
        aclosing(_pieces(call, writer, wanted, last)) as pieces,
        packed(pieces, file_name(title, writer.suffix), call.upload_limit, call.bot.database.path.parent) as file,
    ):
        await call.reply_privately(Post(f"The history of **{safe(title)}**.", file=file))


async def _give_way(call: Call) -> None:
    if len(call.bot.answering) > 1:
        await asyncio.sleep(GIVE_WAY_SECONDS)


async def _pieces(call: Call, writer: Format, wanted: history.Filter, last: int) -> AsyncGenerator[bytes, None]:
    def tell(page: reading.Page) -> tuple[bytes, int]:
        entries = (entry for entry in page.entries if entry.n <= last)
        told = "".join(told_or_damaged(writer.entry, entry) for entry in entries)
        return told.encode(), page.entries[-1].n if page.has_more else last

    async def slice_after(cursor: int) -> tuple[bytes, int]:
        return await call.read_history(
            lambda db: reading.page(db, wanted, call.user, cursor, EXPORT_SLICE, forward=True), tell
        )

    yield writer.head().encode()
    cursor = 0
    while cursor < last:
        piece, cursor = await slice_after(cursor)
        yield piece
        await _give_way(call)
    yield writer.tail().encode()


@slash("history dice", "How this channel's dice have fallen, against how fair dice would")
async def _dice(call: Call) -> None:
    faces: defaultdict[int, Counter[int]] = defaultdict(Counter)
    cursor: int | None = 0
    async with call.bot.work.heavy.turn_of(call.user):
        while cursor is not None:
            tally = partial(reading.tally, channel=call.channel, after=cursor, limit=TALLY_SLICE)
            counts, cursor = await call.read_history(tally, lambda counted: counted)
            for (sides, face), count in counts.items():
                faces[sides][face] += count
            await _give_way(call)
    await call.reply_privately(dice_report(faces))
