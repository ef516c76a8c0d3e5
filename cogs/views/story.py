"""The events of one entry, arranged for a card or told in order."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import cogs.views.games  # noqa: F401
from cogs.views.narration import DAMAGE, DIFFICULTY, LOCATION, RESULT, ROLL, STORY, Phrase, Wording, describe
from rules import events as e

_FIELD_ORDER = (DIFFICULTY, ROLL, LOCATION, DAMAGE, RESULT)


class Arranged(NamedTuple):
    story: list[str]
    fields: dict[str, list[str]]


def _told(events: Iterable[e.Event], wording: Wording) -> Iterator[tuple[str | None, Phrase]]:
    """Each line, with the heading of the change of turn that it belongs to, if any."""
    heading = None
    for event in events:
        if isinstance(event, e.TurnEnded):
            heading = f"End of turn {event.turn}"
        elif isinstance(event, e.TurnBegan):
            heading = f"Turn {event.turn}"
        for said in describe(event, wording):
            yield heading, said


def arranged(events: Sequence[e.Event], wording: Wording, *, working: bool = True) -> Arranged:
    result = Arranged([], {name: [] for name in _FIELD_ORDER})
    for heading, said in _told(events, wording):
        if said.working and (not working or (heading and wording.brief)):
            continue
        section = heading or said.section
        (result.story if section == STORY else result.fields.setdefault(section, [])).append(said.text)
    if not result.story and result.fields[RESULT]:  # standing up, or letting go
        result.story.append(result.fields[RESULT].pop(0))
    elif not result.story:
        result.story.extend(f"The GM ends turn {event.turn}" for event in events if isinstance(event, e.TurnEnded))
    return Arranged(result.story, {name: lines for name, lines in result.fields.items() if lines})


def in_order(events: Sequence[e.Event], wording: Wording, *, working: bool = True) -> list[str]:
    """What an entry adds to the story: it does not repeat the attack that it answers."""
    lines = []
    for event in events:
        if isinstance(event, e.TurnEnded):
            lines.append(f"Turn {event.turn} ends")
        elif isinstance(event, e.TurnBegan):
            lines.append(f"Turn {event.turn} begins")
        elif not event.recap:
            lines += [said.text for said in describe(event, wording) if working or not said.working]
    return lines


def prose(lines: Iterable[str]) -> str:
    return " ".join(line if line.endswith((".", "!", "?", ":")) else f"{line}." for line in lines)
