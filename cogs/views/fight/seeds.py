"""An encounter's seeds in words: the one that it opened with, and one more for each restore from a backup."""

from bot.store.records import Encounter, Entry
from cogs.views.post import Control, Post, button
from cogs.views.words.narration import STORY, Phrase, Phrases, Wording, describe
from cogs.views.words.story import in_order, prose
from rules.errors import listing
from rules.record.fairness import Reseeded

_MOST_SEEDS = 20  # in a message. An export has them all


@describe.register
def _(event: Reseeded, wording: Wording) -> Phrases:
    yield Phrase(STORY, "The bot was restored from a backup, so whatever happened after that backup is lost")
    yield Phrase(STORY, f"The dice go on from a new seed, with the hash {event.hash}")


def restored_notice(entry: Entry) -> Post:
    return Post(prose(in_order(entry.events, Wording(entry.names)))).numbered(entry.n)


def proof_of_dice(encounter: Encounter) -> str:
    """In small print, once it has closed. With the seed, anybody could work out a secret NPC's dice."""
    if encounter.keeps_secrets:
        return "-# Its secrets and the dice's seed are kept until a GM reveals them, here or with /encounter reveal."
    seeds = [f"`{seed.value.hex()}`" for seed in encounter.seeds]
    digest = f"digest is `{encounter.digest}`, and their " if encounter.digest else ""
    told = f"seeds are {listing(seeds, 'and', most=_MOST_SEEDS)}" if len(seeds) > 1 else f"seed is {seeds[0]}"
    return f"-# The dice's {digest}{told}: see /help topic:dice."


def reveal_button(encounter: Encounter) -> list[Control]:
    return [button("Reveal", "reveal", encounter.id)] if encounter.keeps_secrets else []
