"""The board, and the words for a fighter's state that other views share with it."""

from collections.abc import Iterable, Iterator

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import clip, counted, safe, sentence, signed
from cogs.views.words.narration import modifier_in_words
from cogs.views.words.state import conditions_in_words, state_in_words, wound_in_words
from rules.errors import listing
from rules.model import WHOLE
from rules.queries.overview import FighterView, HoldView, Overview

HALF_AN_ACTION = "one simple maneuver left"
_MOST_ACTIONS_SHOWN = 6
_MOST_SIDES_IN_BRIEF = 3
_MOST_GUNS_SHOWN = 2
_BAREST_LINE = 76  # fifty of these always fit
_PHONE_LINE = 40  # with its markdown
_LAYOUTS = ((2, True), (2, False), (1, True), (1, False), (0, False))  # detail and notes: no wound gives way to a note


def wounds(fighter: FighterView) -> str:
    """Their level, unless a condition tells it, and whatever figures there are. Empty for the unhurt."""
    level = ", ".join(wound_in_words(fighter))
    if not fighter.figures or not fighter.damage:
        return level
    health = fighter.figures.health
    hurt = [each for each in ([health.total] if health.total else health.gauges) if each.damage]
    if health.pool is not None:  # a track's boxes say it all
        return " · ".join(f"{each.name.title()} {each.damage}/{each.capacity}" for each in hurt)
    return f"{level} ({', '.join(f'{each.name} {each.damage}/{each.capacity}' for each in hurt)})".strip()


def state_of(fighter: FighterView, seen_from: int | None = None) -> str:
    away = [f"{abs(fighter.at - seen_from)} m away"] if seen_from is not None and seen_from != fighter.at else []
    return ", ".join([*(state_in_words(fighter) or [fighter.wound]), *["held"] * bool(fighter.holds), *away])


def reserves(fighter: FighterView) -> list[str]:
    """The pool and the Karma that they have left, if any."""
    if not fighter.figures:
        return []
    left = {"pool": fighter.figures.health.pool, "Karma": fighter.figures.health.karma}
    return [f"{name} {amount}" for name, amount in left.items() if amount]


def holds(view: Overview, fighter: FighterView) -> Iterator[str]:
    for hold in fighter.holds:
        yield f"in {safe(view.fighters[hold.by].name)}'s {hold_in_words(hold)}"


def modifiers(fighter: FighterView) -> list[str]:
    lasting = fighter.figures.modifiers if fighter.figures else ()
    return [modifier_in_words(safe(each.reason), each.amount, each.turns) for each in lasting]


def arms(fighter: FighterView) -> list[str]:
    """What they wield, and the first of their ranged weapons."""
    if not (figures := fighter.figures):
        return []
    ranged = [each.name for each in figures.sheet.ranged]
    more = f" and {len(ranged) - _MOST_GUNS_SHOWN} more" * (len(ranged) > _MOST_GUNS_SHOWN)
    return list(filter(None, (safe(figures.weapon or ""), ", ".join(map(safe, ranged[:_MOST_GUNS_SHOWN])) + more)))


def hold_in_words(hold: HoldView) -> str:
    details = ", ".join(filter(None, (str(hold.amount or ""), " and ".join(hold.parts))))
    return f"{hold.kind} ({details})" if details else hold.kind


def _actions(view: Overview, fighter: FighterView) -> str:
    own = [action for action in view.actions if action.fighter == fighter.id and action.left]
    if not own:
        return "done" if fighter.able and view.phase == "fighting" else ""
    if not fighter.figures:
        text = "still to act"
    elif any(action.initiative is None for action in own) or len(own) > _MOST_ACTIONS_SHOWN:
        text = counted(len(own), "action")
    else:
        text = f"acts at {', '.join(str(action.initiative) for action in own)}"
    return text + (f", {HALF_AN_ACTION}" if any(action.left < WHOLE for action in own) else "")


def _line(view: Overview, fighter: FighterView, detail: int, notes: bool) -> str:
    """`detail` goes from 2 (everything) down to 0 (the name and the worst of it)."""
    marker = "▶ " if fighter.id in view.awaited else ""
    if not detail:
        ending = "".join(f" · {each}" for each in state_in_words(fighter)[:1])
        return marker + clip(safe(fighter.name), _BAREST_LINE - len(ending)) + ending
    head = [f"{marker}**{safe(fighter.name)}**", _actions(view, fighter)]
    if any(other.at for other in view.fighters.values()):
        head.append(f"at {fighter.at} m")
    note = [f"*{safe(fighter.note)}*"] * bool(notes and fighter.note)
    if detail == 1:
        lasting = sum(each.amount for each in fighter.figures.modifiers) if fighter.figures else 0
        return " · ".join(filter(None, [*head, *state_in_words(fighter), signed(lasting) * bool(lasting), *note]))
    state = [*(f"**{each}**" for each in conditions_in_words(fighter.conditions)), wounds(fighter)]
    state += [*holds(view, fighter), *modifiers(fighter)]
    if fighter.able or "surprised" in fighter.conditions:
        head, state = head + reserves(fighter), state + arms(fighter)
    first, second = (" · ".join(filter(None, each)) for each in (head, state + note))
    return (" · " if len(first + second) <= _PHONE_LINE else "\n\u2003").join(filter(None, (first, second)))


def _by_side(view: Overview, detail: int, notes: bool) -> list[str]:
    """With one side there is no need to name it, and in the barest layout no room to name a great many."""
    order = {
        each: place for place, each in enumerate(dict.fromkeys([*(a.fighter for a in view.actions), *view.fighters]))
    }
    sides = view.by_side
    named = len(sides) > 1 and (detail or len(sides) <= _MOST_SIDES_IN_BRIEF)
    lines = []
    for side, fighters in sides.items():
        lines += [f"__{safe(side)}__"] * bool(named)
        lines += [_line(view, fighter, detail, notes) for fighter in sorted(fighters, key=lambda each: order[each.id])]
    return lines


def names_of(view: Overview, ids: Iterable[int], most: int = 8) -> str:
    return listing((safe(view.fighters[each].name) for each in dict.fromkeys(ids)), "and", most=most)


def answers_owed(view: Overview) -> list[str]:
    kinds = sorted({what for _, what in view.owing}, key=str.casefold)
    return [
        f"{sentence(kind)} from {names_of(view, (each for each, what in view.owing if what == kind))}" for kind in kinds
    ]


def _turn_fields(view: Overview) -> dict[str, list[str]]:
    if view.free_turns:
        ready = names_of(view, view.awaited)
        return {"Waiting for": answers_owed(view) + [f"An action from {ready}"] * bool(ready)}
    names = [safe(view.fighters[each].name) for each in dict.fromkeys(action.fighter for action in view.actions)][1:]
    order = ", ".join(names[:_MOST_ACTIONS_SHOWN]) + ", …" * (len(names) > _MOST_ACTIONS_SHOWN)
    return {"Waiting for": answers_owed(view), "Next": [order] if order and len(view.by_side) > 1 else []}


def _board(encounter: Encounter, view: Overview, detail: int, notes: bool) -> post.Embed:
    moment = {"gathering": "gathering", "fighting": f"turn {view.turn}", "closed": "closed"}[view.phase]
    up = f", {safe(view.up.name)} is up" if view.up else ""
    lines = _by_side(view, detail, notes) or ["Nobody has joined yet."]
    settings = [f"{name}: {value}" for name, value in view.settings.items()]
    footer = " · ".join([view.game.title, *settings])
    footer += " · notes are in /status" * (not notes and any(each.note for each in view.fighters.values()))
    title = f"{clip(safe(encounter.name), 100)}: {moment}{up}"
    return post.embed(title, "\n".join(lines), _turn_fields(view), footer=footer)


def board(encounter: Encounter) -> Post:
    view = encounter.secrecy(None).overview(encounter.fight)
    return Post(embed=post.first_that_fits(_board(encounter, view, *layout) for layout in _LAYOUTS))
