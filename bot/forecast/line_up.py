"""The sides of `haymaker forecast`: lists of stock sheets, sheet files and squads' files (C26, C36)."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from rules import commands as c
from rules.campaign.squad_files import read_squads
from rules.characters import Character, Wounds
from rules.engine import roster, sides, taking_up
from rules.engine.sheet_choice import count_and_name
from rules.errors import QUOTE_LENGTH, Refusal, quote
from rules.frozen import replace
from rules.game import Game, GameFight
from rules.games import fight_of
from rules.model import State
from rules.names import NAME_LENGTH, fold
from rules.sheets.importer import MOST_BYTES, import_file, require_readable
from rules.terms import GameId

Remark = Callable[[str], None]


def line_up(game: GameId, lists: list[str], apart: int, remark: Remark) -> tuple[State, list[str]]:
    """With the names of its sides. `remark` is told what a file's reading left out, or had to choose."""
    fight, names = fight_of(State(game=game)), [f"Side {number}" for number, _ in enumerate(lists, 1)]
    for side, typed in zip(names, lists, strict=True):
        command = c.AddNpc(sheet=typed, side=side, at=0 if side == names[0] else apart)
        parts = [typed] if _file_in(typed) else [part.strip() for part in re.split("[,;]", typed) if part.strip()]
        if not parts:
            raise Refusal(f"{side} is empty. Give it a sheet, such as {fight.game.sheets.newcomer}.")
        for part in parts:
            try:
                _add(fight, replace(command, sheet=part), remark)
            except Refusal as refusal:
                why = str(refusal).partition(" A GM can")[0]
                raise Refusal(f"{side}, {quote(part[-QUOTE_LENGTH:])}: {' '.join(why.split())}") from None
    if sides.is_decided(fight):
        raise Refusal("Nobody who can fight has an enemy: the wounds on those sheets have decided it already.")
    return fight.freeze(), names


def _file_in(part: str) -> tuple[int, Path] | None:
    """How many of which file. Unlike `Path`'s, these functions take a name too long for a file, and any `~`."""
    for count, name in filter(None, ((1, part), count_and_name(part))):
        if os.path.exists(path := os.path.expanduser(name)) and not os.path.isdir(path):  # noqa: PTH110, PTH111, PTH112
            return count, Path(path)
    return None


def _add(fight: GameFight, command: c.AddNpc, remark: Remark) -> None:
    if (found := _file_in(command.sheet)) is None:
        if re.search(r"[./\\]", command.sheet):
            raise Refusal("There is no such file.")
        roster.add_npcs(fight, command)
        return
    count, path = found
    for squad in (squads := read_squads(data := _read(path))):
        if squad.game != fight.game.id:
            raise Refusal(f"{squad.name} is for {squad.game}, not {fight.game.id}.")
        if len({fold(each.side) for each in squad.members}) > 1:
            remark(f"{path}, {squad.name}: it has several sides, and all of them fight for {command.side}.")
        roster.add_npcs(fight, replace(command, sheet=squad.name, count=count, squads=(squad,)))
    for character in () if squads else _characters_in(path, data, fight.game, remark):
        before, own = set(fight.fighters), (replace(character, id=1),)
        roster.add_npcs(fight, replace(command, sheet=character.name, count=count, characters=own))
        for newcomer in [each for each in fight.fighters.values() if each.id not in before]:
            taking_up.bear(fight, newcomer, Wounds(character.damage))


def _read(path: Path) -> bytes:
    try:
        require_readable(path.stat().st_size, path.name)
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise Refusal(f"Cannot read it: {error.strerror}.") from None
    require_readable(len(data), data=data)
    return data


def _characters_in(path: Path, data: bytes, game: Game, remark: Remark) -> Iterator[Character]:
    imported = import_file(data)
    if len(imported.readings) == 1 and not imported.readings[0].name:
        imported = import_file(data, path.stem[:NAME_LENGTH])
    for reading in imported.readings:
        if reading.game is not game:
            raise Refusal(f"{reading.name or 'That sheet'} is for {reading.game.id}, not {game.id}.")
        if reading.dead and not reading.gaps:
            raise Refusal(f"{reading.name} is dead on that sheet, and cannot fight.")
        yield reading.character()
        for each in reading.remarks:
            remark(f"{path}, {reading.name}: {each}")
    for line, text, why in (*(each for reading in imported.readings for each in reading.left_out), *imported.notable):
        remark(f"{path}, line {line}: left out {quote(text)}. {why}")
