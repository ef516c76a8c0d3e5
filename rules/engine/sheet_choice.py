"""Which sheets a command means: a character, a squad, a stock sheet, or a list of them (C23, C26, C36)."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from rules import commands as c
from rules import names
from rules.characters import Character
from rules.errors import Refusal, listing, within
from rules.game import Game
from rules.model import MOST_FIGHTERS, Fighter
from rules.templates import Saved, Squad

S = TypeVar("S", bound=Saved)

_COUNTED = re.compile(
    r"(?P<before>[0-9]{1,9}) ?(?:[x×] )?(?P<first>.+)|(?P<second>.+?) ?[x×] ?(?P<after>[0-9]{1,9})", re.IGNORECASE
)


def sheet_to_join_with(game: Game, command: c.Join) -> tuple[Character, bool]:
    """The sheet, and whether it is only lent to a player who has none."""
    if command.sheet is not None:
        return pick_sheet(game, command.sheet, command.characters, command.squads), False
    own = [character for character in command.characters if character.game == game.id]
    if len(own) > 1:
        raise Refusal(f"Say which character with /join sheet: {listing(each.name for each in own)}.")
    return (own[0], False) if own else (pick_sheet(game, game.sheets.newcomer, ()), True)


def sheets_on_offer(game: Game, saved: Sequence[S]) -> list[S | Character]:
    """A user's own for this game, then the stock sheets whose names those do not hide."""
    own = [each for each in saved if each.game == game.id]
    hidden = {names.fold(each.name) for each in own}
    stock = (Character(game.id, name, values) for name, values in game.sheets.stock.items() if name not in hidden)
    return [*own, *stock]


def pick_sheet(game: Game, typed: str, saved: Sequence[S], unfit: Sequence[Squad] = ()) -> S | Character:
    offered = sheets_on_offer(game, saved)
    if not names.matches(typed, offered, _name):
        for other in names.matches(typed, saved, _name):
            way = f"Make one with /character create {game.id}"
            if isinstance(other, Squad):
                way = "Save one here with /npc save"
            raise Refusal(f"{other.name} is for another game. {way}.")
        for squad in names.matches(typed, unfit, _name):
            raise Refusal(f"{squad.name} is a squad of NPCs, which a GM brings in with /npc add.")
    return names.pick(typed, offered, _name, "sheet")


def as_character(game: Game, fighter: Fighter) -> Character:
    """A sheet from which the same fighter can be made again."""
    values, key = fighter.sheet.values(), game.sheets.stock_key
    if key and fighter.stock and fighter.owner is None:
        values = {key: fighter.stock, **values}
    return Character(game.id, fighter.name, values)


def _name(sheet: Saved) -> str:
    return sheet.name


def count_and_name(typed: str) -> tuple[int, str] | None:
    """Of `3 ganger` or `ganger x3`."""
    found = _COUNTED.fullmatch(typed)
    return (int(found["before"] or found["after"]), found["first"] or found["second"]) if found else None


def _is_whole(whole: set[str], typed: str) -> bool:
    """A whole name, with or without a count."""
    counted = count_and_name(typed)
    return names.fold(typed) in whole or bool(counted and names.fold(counted[1]) in whole)


def sheets_wanted(game: Game, command: c.AddNpc) -> list[tuple[Saved, int]]:
    """One sheet, or a list such as `3 ganger, troll`. A name that only looks like a list comes first."""
    own: tuple[Saved, ...] = (*command.characters, *(command.squads or ()))
    known = [*sheets_on_offer(game, own), *(each for each in own if each.game != game.id)]
    usual = within("The count", 1 if command.count is None else command.count, 1, MOST_FIGHTERS)
    parts = [command.sheet]
    if not names.matches(command.sheet, known, _name):
        whole = {names.fold(each.name) for each in known if "," in each.name}
        runs = names.without_hint(command.sheet).split(";")
        parts = [part for run in runs for part in names.listed(run, partial(_is_whole, whole))] or parts
    within("The number of sheets in a list", len(parts), 1, MOST_FIGHTERS)
    wanted = []
    for typed in parts:
        count = usual
        if not names.matches(typed, known, _name) and (counted := count_and_name(typed)):
            if command.count is not None:
                raise Refusal("Give the number either in sheet: or in count:, not in both.")
            count, typed = within("A number of NPCs", counted[0], 1, MOST_FIGHTERS), counted[1]
        if not names.matches(typed, known, _name) and names.matches(typed.rstrip("sS"), known, _name):
            typed = typed.rstrip("sS")
        wanted.append((pick_sheet(game, typed, own), count))
    return wanted
