"""A page of history."""

from collections.abc import Sequence

from bot.store.records import Entry, Person
from cogs.views import post
from cogs.views.reports.damage import told_or_damaged
from cogs.views.text import clip, mention, safe, size
from cogs.views.words.narration import Wording
from cogs.views.words.story import in_order, prose

_LONGEST_ENTRY = 1800


def name_of(person: Person | None) -> str:
    return "the timer" if person is None else person.name or "an erased user"


def _who(person: Person | None) -> str:
    return mention(person.user) if person and person.user else name_of(person)


def _block(entry: Entry) -> str:
    command = clip(safe(entry.line.text(entry.names)), 300)
    text = prose(in_order(entry.events, Wording(entry.names)))
    if size(text) > _LONGEST_ENTRY:
        text = clip(prose(in_order(entry.events, Wording(entry.names, brief=True))), _LONGEST_ENTRY)
    if entry.undone_by:
        command = f"~~{command}~~ **undone** by {_who(entry.undone_by)}"
    return f"**#{entry.n}** · {_who(entry.by)} · <t:{int(entry.time)}:R>\n{command}\n> {text}"


def blocks_that_fit(entries: Sequence[Entry]) -> list[str]:
    """For as many of the first entries as one page holds."""
    blocks: list[str] = []
    room = post.DESCRIPTION
    for entry in entries:
        room -= size(block := told_or_damaged(_block, entry)) + 2
        if room < 0:
            break
        blocks.append(block)
    return blocks
