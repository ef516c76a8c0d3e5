"""The events of one entry, arranged for a card or told in order."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import cogs.views.words.games  # noqa: F401
from cogs.views.words.narration import DAMAGE, DIFFICULTY, LOCATION, RESULT, ROLL, STORY, Phrase, Wording, describe
from rules import events as e
from rules.errors import listing
from rules.frozen import replace

_PLURALS = {"is": "are", "has": "have", "passes": "pass"}
_MOST_NAMED, _MOST_NAMED_ON_A_CARD = 100, 12
_LONGEST_LIST = 1500  # characters, so that a sentence fits a page


class Arranged(NamedTuple):
    story: list[str]
    fields: dict[str, list[str]]


def _sentence(alike: list[Phrase], most: int) -> tuple[str, str]:
    """Its subject and the rest: "A and B" "take 3 Stun (3/10)", or "A (3/10) and B (5/10)" "take 3 Stun"."""
    first = alike[0]
    text, who, detail = first.text, first.who, first.detail
    if len(alike) > 1:
        verb, space, rest = text.partition(" ")
        text = _PLURALS.get(verb, verb.removesuffix("s")) + space + rest
        detail *= all(each.detail == detail for each in alike)
        names = (f"{each.who} ({each.detail})" if each.detail != detail else each.who for each in alike)
        who = listing(names, "and", most=most)
    return f"{first.lead} {who}".strip(), (f"{text} ({detail})".strip() if detail else text)


def _has_room(alike: list[Phrase], said: Phrase) -> bool:
    length = sum(len(each.who) + len(each.detail) + 5 for each in (*alike, said))
    return length <= _LONGEST_LIST and all(each.who != said.who for each in alike)


def _sentences(phrases: Sequence[Phrase], most: int = _MOST_NAMED) -> list[str]:
    """What several do alike is said once. Dice in between keep their results apart, and other news keeps all apart."""
    if len(phrases) == 1:
        return [" ".join(_sentence([phrases[0]], most)).strip()]
    groups: list[list[Phrase]] = []
    growing: dict[tuple[str, str, str], list[Phrase]] = {}
    for said in phrases:
        if not said.who:
            groups.append([said])
            if growing:
                is_news = said.section in (STORY, RESULT)
                growing = {key: each for key, each in growing.items() if key[0] == STORY and not is_news}
        elif (alike := growing.get(key := (said.section, said.lead, said.text))) and _has_room(alike, said):
            alike.append(said)
        else:
            growing[key] = [said]
            groups.append(growing[key])
    lines, last = list[str](), ""
    for alike in groups:
        subject, rest = _sentence(alike, most) if alike[0].who else ("", alike[0].text)
        if last and subject == last and alike[0].section == RESULT:
            lines[-1], last = f"{lines[-1]}, and {rest}", ""
        else:
            lines.append(f"{subject} {rest}".strip())
            last = subject if alike[0].section == STORY and alike[0].text else ""
    return lines


def _phrases(events: Iterable[e.Event], wording: Wording, working: bool) -> list[Phrase]:
    return [said for event in events for said in describe(event, wording) if working or not said.working]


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


def arranged(events: Sequence[e.Event], wording: Wording, *, working: bool = True) -> Arranged:
    """What happened and what came of it make the story. The fields show why."""
    sections: dict[str, list[Phrase]] = {name: [] for name in (STORY, RESULT, DIFFICULTY, ROLL, LOCATION, DAMAGE)}
    for change, part in by_turn(events):
        for said in _phrases(part, wording, working and not (change and (wording.brief or wording.terse))):
            above = sections.setdefault(heading_of(change) if change else said.section, [])
            if wording.terse and said.tail is not None and above and above[-1].working:
                above[-1] = replace(above[-1], text=above[-1].text + said.tail)
            else:
                above.append(said)
    story = _sentences(sections.pop(STORY) + sections.pop(RESULT), _MOST_NAMED_ON_A_CARD)
    fields = {name: _sentences(phrases, _MOST_NAMED_ON_A_CARD) for name, phrases in sections.items() if phrases}
    if DIFFICULTY in fields:
        fields[DIFFICULTY] = list(dict.fromkeys(fields[DIFFICULTY]))  # several shots have the same
    return Arranged(
        story or [f"The GM ends turn {each.turn}" for each in events if isinstance(each, e.TurnEnded)], fields
    )


def in_order(events: Sequence[e.Event], wording: Wording, *, working: bool = True) -> list[str]:
    """What an entry adds to the story: it does not repeat the attack that it answers."""
    lines = []
    for change, part in by_turn(event for event in events if not event.recap):
        if change and (working or isinstance(change, e.TurnBegan)):
            lines.append(f"Turn {change.turn} {'ends' if isinstance(change, e.TurnEnded) else 'begins'}")
        lines += _sentences(_phrases(part, wording, working))
    return lines


def prose(lines: Iterable[str]) -> str:
    return " ".join(line if line.endswith((".", "!", "?", ":", ".”", "!”", "?”")) else f"{line}." for line in lines)


def paragraphs(events: Sequence[e.Event], wording: Wording) -> list[str]:
    """With all the working, and a new one for each action that the bot played."""
    starts = [0, *(index for index, event in enumerate(events) if isinstance(event, e.PlayedAutomatically))]
    told = (prose(in_order(events[start:end], wording)) for start, end in pairwise([*starts, len(events)]))
    return list(filter(None, told))
