"""A rest in words."""

from collections.abc import Mapping

from cogs.views.text import counted
from cogs.views.words.narration import STORY, Phrase, Phrases, Wording, describe
from rules.campaign.time_span import DAY, HOUR, as_typed
from rules.characters import Damage, HealingStep
from rules.events import Rested
from rules.terms import Place


def time_in_words(minutes: int) -> str:
    parts = {"day": minutes // DAY, "hour": minutes % DAY // HOUR, "minute": minutes % HOUR}
    return " ".join(counted(count, unit) for unit, count in parts.items() if count)


def next_steps(damage: Damage, unfinished: Mapping[Place, HealingStep]) -> str:
    def next_step(place: Place, step: HealingStep) -> str:
        result = "is tested again" if step.leaves == damage.get(place) else f"to {step.leaves}"
        return f"{place} {result if step.leaves else 'heals'} in {as_typed(step.to_go)}"

    return "Next: " + ", ".join(next_step(*each) for each in unfinished.items())


def what_rest_did(event: Rested, separator: str) -> str:
    changes = ", ".join(
        f"{place} {was} → {now}" if (now := event.after.get(place, 0)) != was else f"{place} still {was}"
        for place, was in event.before.items()
    )
    changes += ", and is unhurt" * (not event.after)
    return changes + (f"{separator}{next_steps(event.after, event.unfinished)}" if event.unfinished else "")


@describe.register
def _(event: Rested, wording: Wording) -> Phrases:
    name = wording.strong(wording.text(event.character) or "A character")
    if event.passed_over:
        yield Phrase(STORY, f"{name} is {event.passed_over}, and is passed over")
    else:
        yield Phrase(STORY, f"{name} rests for {time_in_words(event.minutes)}: {what_rest_did(event, '. ')}")
