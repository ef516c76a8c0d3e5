"""An encounter's seeds in words: the one that it opened with, and one more for each restore from a backup."""

from bot.store.records import Entry
from cogs.views.narration import STORY, Phrase, Phrases, Wording, describe
from cogs.views.post import Post
from cogs.views.story import in_order, prose
from rules.record.fairness import Reseeded


@describe.register
def _(event: Reseeded, wording: Wording) -> Phrases:
    yield Phrase(STORY, "The bot was restored from a backup, so whatever happened after that backup is lost")
    yield Phrase(STORY, f"The dice go on from a new seed, with the hash {event.hash}")


def restored_notice(entry: Entry) -> Post:
    return Post(prose(in_order(entry.events, Wording(entry.names)))).numbered(entry.n)
