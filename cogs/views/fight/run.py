"""A run of actions that the bot played: a line or two for each exchange or, for many, a tally."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.store.records import Entry, Names
from cogs.views import post
from cogs.views.post import Post, button
from cogs.views.text import as_many_as_fit, chunks, counted
from cogs.views.words.narration import Wording, describe, in_brief, verdict_in_words
from cogs.views.words.state import conditions_in_words
from cogs.views.words.story import by_turn, heading_of, in_order, paragraphs, prose
from rules import events as e
from rules.errors import listing
from rules.frozen import replace
from rules.terms import Condition

Fields = dict[str, list[str]]

HEADING = "Played by the bot"
_MOST_WITH_DICE, _MOST_EXCHANGES_TOLD = 4, 8
_LONGEST_TALLY = 3000


def split(events: Sequence[e.Event]) -> tuple[list[e.Event], list[e.Event]]:
    """What the command itself did, and the run that followed. One attack by `/auto` counts as the command's own."""
    starts = [index for index, event in enumerate(events) if isinstance(event, e.PlayedAutomatically)]
    if not starts:
        return list(events), []
    first, second, *_ = *starts, len(events)
    action = events[first:second]
    if isinstance(action[0], e.PlayedAutomatically) and action[0].why == "asked":
        exchanges = {event.exchange for event in action if isinstance(event, e.Declared)}
        if len(exchanges) == 1 and isinstance(
            next(each for each in action[1:] if not isinstance(each, e.Reasoned)), e.Declared
        ):
            return list(action[1:]), list(events[second:])
    return list(events[:first]), list(events[first:])


def layouts(events: Sequence[e.Event], names: Names) -> Iterator[Fields]:
    """The richest first. An exchange that still waits has a card of its own, so it is left out."""
    ended = {event.exchange for event in events if isinstance(event, e.Verdict)}
    ended -= {event.exchange for event in events if isinstance(event, e.Asked)}
    told = [
        replace(event, recap=False) if event.recap else event  # which `in_order` would pass over
        for event in events
        if event.exchange in ended or not event.exchange or isinstance(event, e.HoldChanged)
    ]
    wording = Wording(names, brief=True)
    if len(ended) <= _MOST_EXCHANGES_TOLD:
        yield _lines(told, wording, dice=len(ended) <= _MOST_WITH_DICE)
    yield _tally(told, wording)


def _lines(events: Sequence[e.Event], wording: Wording, *, dice: bool) -> Fields:
    fields = {}
    for change, part in by_turn(events):
        runs = (list(run) for _, run in groupby(part, key=lambda event: event.exchange))
        fields[heading_of(change) if change else HEADING] = [
            f"• {text}" for run in runs if (text := _told(run, wording, dice))
        ]
    return {heading: lines for heading, lines in fields.items() if lines}


def _told(events: list[e.Event], wording: Wording, dice: bool) -> str:
    verdict = next((event for event in events if isinstance(event, e.Verdict)), None)
    if verdict is None:
        fled = {event.fighter for event in events if isinstance(event, e.Fled)}  # which says that they are out
        events = [each for each in events if not (isinstance(each, e.ConditionChanged) and each.fighter in fled)]
        return prose(in_order(events, wording, working=False))
    rolls: dict[int, list[str]] = {verdict.fighter: []}
    attack, outcome = "", []
    for event in events:
        if isinstance(event, e.Declared):
            attack = next(describe(event if dice else replace(event, weapon=""), wording)).text
        elif (rolled := in_brief(event, wording)) is not None:
            rolls.setdefault(event.fighter, []).extend(rolled)
        elif event is not verdict:
            outcome.append(event)
    how = "; ".join(", ".join(each) for each in rolls.values() if each and dice)
    end, after = wording.strong(verdict_in_words(verdict)), in_order(outcome, wording, working=False)
    if not dice and after and after[0].startswith(takes := f"{wording.name(verdict.other)} takes "):
        end = after.pop(0).removeprefix(takes).partition(" (")[0]  # which says that it landed
    return prose([f"{attack}: {end}" + f" ({how})" * bool(how), *after])


def _tally(events: Sequence[e.Event], wording: Wording) -> Fields:
    verdicts = [event for event in events if isinstance(event, e.Verdict)]
    attacked = Counter(each.other for each in verdicts)
    holds = {(each.other, each.fighter, each.kind): each.way for each in events if isinstance(each, e.HoldChanged)}
    harm: Counter[int] = Counter()
    conditions: defaultdict[int, dict[Condition, bool]] = defaultdict(dict)
    for event in events:
        harm[event.fighter] += event.harm
        if isinstance(event, e.ConditionChanged):
            conditions[event.fighter][event.condition] = event.gained

    def line(fighter: int) -> str:
        hits = [wording.name(each.fighter) for each in verdicts if each.other == fighter and each.landed]
        by = f" ({listing(dict.fromkeys(hits), 'and', most=3)})" * bool(hits)
        facts = [f"hit by {len(hits)} of {counted(attacked[fighter], 'attack')}{by}"] * bool(attacked[fighter])
        facts += [f"takes {wording.strong(harm[fighter])}"] * bool(harm[fighter])
        facts += conditions_in_words(name for name, gained in conditions[fighter].items() if gained)
        facts += ["held"] * any(held == fighter and way != "ends" for (held, *_), way in holds.items())
        facts += [f"no longer {name}" for name, gained in conditions[fighter].items() if not gained]
        return f"• {wording.name(fighter)}: {', '.join(facts)}"

    actions = sum(isinstance(event, e.PlayedAutomatically) for event in events)
    turns = [event.turn for event in events if isinstance(event, e.TurnBegan)]
    total = f"{counted(actions, 'action')}, with {counted(len(verdicts), 'attack')}" + (
        f", up to turn {turns[-1]}." if turns else "."
    )
    affected = sorted({*attacked, *+harm, *conditions}, key=lambda fighter: (-harm[fighter], fighter))
    return {HEADING: [total, *as_many_as_fit([line(each) for each in affected], _LONGEST_TALLY).splitlines()]}


def working_page(entry: Entry, page: int) -> Post:
    """With what the entry repeats, so that an exchange's dice are all there."""
    events = [replace(event, recap=False) for event in entry.events]
    pages = list(chunks(paragraphs(events, Wording(entry.names)), post.DESCRIPTION // 2))
    page %= len(pages)
    embed = post.embed(f"The working of #{entry.n}", "\n\n".join(pages[page]))
    turns = (("Back", page - 1), (f"Next ({page + 1} of {len(pages)})", page + 1))
    return Post(embed=embed, controls=[button(label, "working", entry.n, to) for label, to in turns if len(pages) > 1])
