"""The events of one entry, arranged for a card or told in order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import cogs.views.words.games  # noqa: F401
from cogs.views.words.narration import DAMAGE, DIFFICULTY, LOCATION, RESULT, ROLL, STORY, Phrase, Wording, describe
from rules import events as e

_FIELD_ORDER = (DIFFICULTY, ROLL, LOCATION, DAMAGE, RESULT)


class Arranged(NamedTuple):
    story: list[str]
    fields: dict[str, list[str]]


def _phrases(events: Iterable[e.Event], wording: Wording) -> Iterator[Phrase]:
    said = (phrase for event in events for phrase in describe(event, wording))
    for lead, alike in groupby(said, key=lambda phrase: phrase.lead):
        phrases = list(alike)
        if lead:
            phrases = [phrases[0]._replace(text=f"{lead}: {', '.join(each.text for each in phrases)}")]
        yield from phrases


def by_turn(events: Iterable[e.Event]) -> list[tuple[e.TurnEnded | e.TurnBegan | None, list[e.Event]]]:
    """Split at each change of turn."""
    parts: list[tuple[e.TurnEnded | e.TurnBegan | None, list[e.Event]]] = [(None, [])]
    for event in events:
        if isinstance(event, e.TurnEnded | e.TurnBegan):
            parts.append((event, []))
        else:
            parts[-1][1].append(event)
    return parts


def heading_of(change: e.TurnEnded | e.TurnBegan) -> str:
    return f"{'End of turn' if isinstance(change, e.TurnEnded) else 'Turn'} {change.turn}"


def _told(events: Iterable[e.Event], wording: Wording) -> Iterator[tuple[str | None, Phrase]]:
    """Each line, with the heading of the change of turn that it belongs to, if any."""
    for change, part in by_turn(events):
        yield from ((heading_of(change) if change else None, said) for said in _phrases(part, wording))


def arranged(events: Sequence[e.Event], wording: Wording, *, working: bool = True) -> Arranged:
    result = Arranged([], {name: [] for name in _FIELD_ORDER})
    for heading, said in _told(events, wording):
        if said.working and (not working or (heading and wording.brief)):
            continue
        section = heading or said.section
        lines = result.story if section == STORY else result.fields.setdefault(section, [])
        if section != DIFFICULTY or said.text not in lines:  # several shots have the same
            lines.append(said.text)
    if not result.story and result.fields[RESULT]:  # standing up, or letting go
        result.story.append(result.fields[RESULT].pop(0))
    elif not result.story:
        result.story.extend(f"The GM ends turn {event.turn}" for event in events if isinstance(event, e.TurnEnded))
    return Arranged(result.story, {name: lines for name, lines in result.fields.items() if lines})


def in_order(events: Sequence[e.Event], wording: Wording, *, working: bool = True) -> list[str]:
    """What an entry adds to the story: it does not repeat the attack that it answers."""
    lines = []
    for change, part in by_turn(event for event in events if not event.recap):
        if change:
            lines.append(f"Turn {change.turn} {'ends' if isinstance(change, e.TurnEnded) else 'begins'}")
        lines += [said.text for said in _phrases(part, wording) if working or not said.working]
    return lines


def prose(lines: Iterable[str]) -> str:
    return " ".join(line if line.endswith((".", "!", "?", ":", ".”", "!”", "?”")) else f"{line}." for line in lines)


def paragraphs(events: Sequence[e.Event], wording: Wording) -> list[str]:
    """With all the working, and a new one for each action that the bot played."""
    starts = [0, *(index for index, event in enumerate(events) if isinstance(event, e.PlayedAutomatically))]
    told = (prose(in_order(events[start:end], wording)) for start, end in pairwise([*starts, len(events)]))
    return list(filter(None, told))
