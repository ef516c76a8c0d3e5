"""An encounter's seeds in words: the one that it opened with, and one more for each restore from a backup."""

from bot.store.records import Encounter, Entry
from cogs.views.post import Control, Embed, Post, button, with_foot
from cogs.views.words.narration import STORY, Phrase, Phrases, Wording, describe
from cogs.views.words.story import in_order, prose
from rules.record.fairness import Reseeded, commitment

_HASH = "Hash of the dice's seed"
_MOST_SEEDS = 20


@describe.register
def _(event: Reseeded, wording: Wording) -> Phrases:
    yield Phrase(STORY, "The bot was restored from a backup, so whatever happened after that backup is lost")
    yield Phrase(STORY, f"The dice go on from a new seed, with the hash {event.hash}")


def restored_notice(entry: Entry) -> Post:
    return Post(prose(in_order(entry.events, Wording(entry.names)))).numbered(entry.n)


def hash_in_small_print(encounter: Encounter) -> str:
    return f"-# {_HASH}: `{commitment(encounter.seed)}`"


def with_hash(card: Embed, encounter: Encounter) -> Embed:
    """In its last field, since a phone cannot copy a footer."""
    return with_foot(card, {_HASH: [f"`{commitment(encounter.seed)}`"]})


def _proof(encounter: Encounter) -> list[str]:
    """Once it has closed. With the seed, anybody could work out a secret NPC's dice."""
    if encounter.keeps_secrets:
        return ["The seed is kept with the secrets, until a GM taps **Reveal**."]
    seeds = [f"Seed `{seed.value.hex()}`" for seed in encounter.seeds]
    more = [f"An export has {len(seeds) - _MOST_SEEDS} more."] * (len(seeds) > _MOST_SEEDS)
    digest = f"Digest `{encounter.digest}` · " if encounter.digest else ""
    return [*seeds[:_MOST_SEEDS], *more, f"{digest}/help topic:dice"]


def with_proof(card: Embed, encounter: Encounter) -> Embed:
    return with_foot(card, {"Proof of the dice": _proof(encounter)})


def proof_of_dice(encounter: Encounter) -> str:
    """For the end of a plain message."""
    return "\n".join(f"-# {line}" for line in _proof(encounter))


def reveal_button(encounter: Encounter) -> list[Control]:
    return [button("Reveal", "reveal", encounter.id)] if encounter.keeps_secrets else []
