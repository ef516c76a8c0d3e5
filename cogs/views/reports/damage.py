"""A damaged encounter or entry, in words."""

import logging
from collections.abc import Callable
from typing import TypeVar

from bot.store import history
from bot.store.errors import UNREADABLE
from bot.store.records import Encounter, Entry
from cogs.views.fight.seeds import proof_of_dice, reveal_button
from cogs.views.post import Post, button
from cogs.views.text import safe
from cogs.views.words.narration import always
from rules.record.damage import SetAside, Unreadable

T = TypeVar("T")
log = logging.getLogger(__name__)
always(Unreadable, "This entry is damaged in the bot's database, and cannot be shown")
always(SetAside, "The encounter was damaged in the bot's database, and is set aside")


def told_or_damaged(tell: Callable[[Entry], T], entry: Entry) -> T:
    """A bad byte can leave an entry that decodes, and yet cannot be put in words."""
    try:
        return tell(entry)
    except UNREADABLE:
        log.exception("Entry #%d of encounter %s is shown as damaged", entry.n, entry.encounter)
        return tell(history.unreadable(entry))


def offer_to_set_aside(encounter_id: int, effect: str) -> Post:
    return Post(
        f"This channel's encounter is damaged in my database. {effect} Whoever hosts this bot may have a backup.\n"
        "Or its GM, or a member with Manage Server, can set it aside, to free the channel. That closes it for good. "
        "Its history is kept, and no character takes its wounds.",
        controls=[button("Set it aside", "set aside", encounter_id, style="danger")],
    )


def set_aside_notice(encounter: Encounter) -> Post:
    return Post(
        f"**{safe(encounter.name)}** was damaged, and is set aside. /history show has its history, "
        f"and /encounter open begins another.\n{proof_of_dice(encounter)}",
        controls=reveal_button(encounter),
    )
