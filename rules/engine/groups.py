"""One command for several fighters (C26)."""

import re
from collections.abc import Callable

from msgspec import structs

from rules import commands as c
from rules import names
from rules.engine import who
from rules.errors import Refusal, quote
from rules.events import PassedOver
from rules.game import GameFight
from rules.model import MOST_FIGHTERS, Fighter

EVERYBODY = "*"


def group_of(fight: GameFight, command: c.Command) -> list[Fighter] | None:
    """In order of joining. None if the command is for one fighter."""
    typed = getattr(command, command.group_option) if command.group_option and command.by.gm else None
    return named(fight, typed) if isinstance(typed, str) else None


def named(fight: GameFight, typed: str) -> list[Fighter] | None:
    """None if that is no group, but one fighter's name."""
    whole_names = {names.fold(fighter.name) for fighter in fight.fighters.values()}
    text = names.without_hint(typed).strip()
    if not ("," in text or text.endswith(EVERYBODY)) or whole_names & {names.fold(typed), names.fold(text)}:
        return None
    try:
        members = {fighter.id for part in _parts(text, whole_names) for fighter in _members(fight, part, whole_names)}
    except Refusal:
        if len(names.matches(text, fight.fighters.values(), lambda fighter: fighter.name)) == 1:
            return None  # the beginning of a name with a comma in it
        raise
    if not members:
        raise Refusal(f"{quote(text)} names nobody. /board shows who is here.")
    return [fighter for fighter in fight.fighters.values() if fighter.id in members]


def _parts(text: str, whole_names: set[str]) -> list[str]:
    if text.count(",") >= 2 * MOST_FIGHTERS:
        raise Refusal(f"A group can list at most {2 * MOST_FIGHTERS} names. For everybody, use {EVERYBODY}.")
    return names.listed(text, lambda part: names.fold(part) in whole_names)


def _members(fight: GameFight, part: str, whole_names: set[str]) -> list[Fighter]:
    if not part.endswith(EVERYBODY) or names.fold(part) in whole_names:
        return [who.find(fight, part)]
    start, fighters = names.fold(part.removesuffix(EVERYBODY)), fight.fighters.values()
    found = [each for each in fighters if names.fold(each.side) == start] or [
        each for each in fighters if names.fold(each.name).startswith(start)
    ]
    if start and not found:
        raise Refusal(f"Nobody is on a side called {quote(part.removesuffix(EVERYBODY))}, and no name begins so.")
    return found


def on_offer(fight: GameFight) -> dict[str, int]:
    """The groups worth suggesting, with their sizes: everybody, the sides, and those who are numbered alike."""
    fighters = fight.fighters.values()
    starts = ["", *(each.side for each in fighters), *(re.sub(r" [0-9]+$", "", each.name) for each in fighters)]
    sizes = {name: len(_members(fight, name, set())) for name in {start + EVERYBODY: None for start in starts}}
    return {name: size for name, size in sizes.items() if size > 1}


def for_each(
    fight: GameFight, command: c.Command, members: list[Fighter], carry_out: Callable[[GameFight, c.Command], None]
) -> None:
    refusals: dict[int, Refusal] = {}
    for member in members:
        own = structs.replace(command, **{str(command.group_option): member.id})
        try:
            carry_out(fight, own)
        except Refusal as refusal:  # which comes before any change
            refusals[member.id] = refusal
    if len(refusals) == len(members):
        reason = refusals[members[0].id]
        raise Refusal(f"That can be done for nobody in the group. {reason}") if len(members) > 1 else reason
    for member_id in refusals:
        fight.emit(PassedOver(fighter=member_id))
