"""The stage of meaning: from the items of a record to a sheet. No needed figure is ever guessed."""

import re
from collections import defaultdict

from rules.characters import Character, Field
from rules.errors import Refusal, listing
from rules.game import Game
from rules.games import GAMES
from rules.sheets.gear_words import may_be_gear
from rules.sheets.meaning.armor import read_armor, stated_ratings
from rules.sheets.meaning.body import read_implants, read_reach
from rules.sheets.meaning.equipment import entries_of, is_read_as_written
from rules.sheets.meaning.naming import read_name
from rules.sheets.meaning.numbers import read_numbers
from rules.sheets.meaning.styles import read_style
from rules.sheets.meaning.weapons import read_weapon
from rules.sheets.meaning.wounds import read_wounds
from rules.sheets.reading import Reading
from rules.sheets.sections import FIGURES, THINGS, Section
from rules.sheets.vocabulary import (
    BALLISTIC,
    DAMAGE,
    DEAD,
    GAME,
    IMPACT,
    LABELS,
    LONGEST_VALUE,
    METATYPE,
    NAME,
    OTHER_NAME,
    Item,
    Record,
    Unused,
    is_blank,
    key_of,
)

_KINDS = ("archetype", "type", "role", "concept")  # labels whose text may give a metatype
_GEAR_FIELDS = ("weapon", "armor")


def interpret(record: Record) -> tuple[Character, list[Unused]]:
    """For a caller that wants a whole character or a refusal."""
    reading = read_record(record)
    return reading.character(), reading.not_on_the_sheet


def read_record(record: Record) -> Reading:
    reading = Reading(game_of(record), record.line, remarks=list(record.remarks))
    stated, gear, others = _sorted(reading.game, record.items)
    read_name(reading, record, stated[NAME.key] + stated[OTHER_NAME.key])
    read_wounds(reading, stated[DAMAGE.key], stated[DEAD.key])
    reading.pass_over(item for item in others if item.section not in FIGURES)
    rest = [item for item in others if item.section in FIGURES]
    branches = read_numbers(reading, stated, rest, record.footnotes)
    for field in reading.game.sheets.fields:
        if field.rated_by:
            styles = read_style(reading, field, stated[field.key], branches + rest)
            branches, rest = ([item for item in items if item not in styles] for items in (branches, rest))
        elif not field.limits and field.key not in _GEAR_FIELDS:
            _read_text(reading, field, stated[field.key])
    rest = _without_near_misses(reading, rest)
    reading.pass_over(_without_near_misses(reading, branches))
    _read_gear(reading, gear + stated_ratings(stated[BALLISTIC.key], stated[IMPACT.key]), rest)
    read_reach(
        reading,
        stated[METATYPE.key],
        [record.title, *(item.value for item in rest if item.loose or item.key in _KINDS)],
    )
    reading.unused.sort(key=lambda each: each.line)
    return reading


def game_of(record: Record) -> Game:
    keys = {item.key: item for item in record.items}

    def fit(game: Game) -> tuple[bool, float, int]:
        found = {LABELS[game.id][key].key: item for key, item in keys.items() if key in LABELS[game.id]}
        required = [each.key for each in game.sheets.fields if each.required]
        named = GAME.key in found and game.id in found[GAME.key].value[:LONGEST_VALUE].lower()
        return named, sum(key in found for key in required) / len(required), len(found)

    best, second = sorted(GAMES.values(), key=fit, reverse=True)[:2]
    if fit(best)[:2] == fit(second)[:2] == (False, 1):
        raise Refusal(f"Line {record.line}: this sheet fits both games. Add a line such as Game: {best.id}.")
    if not fit(best)[0] and not fit(best)[1]:
        needs = (
            f"{listing([f.label for f in g.sheets.fields if f.required], 'and')} ({g.title})" for g in GAMES.values()
        )
        raise Refusal(f"Line {record.line}: I find no sheet here. A sheet needs {'; or '.join(needs)}.")
    return best


def _sorted(game: Game, items: list[Item]) -> tuple[defaultdict[str, list[Item]], list[Item], list[Item]]:
    """The items of each field, the gear, and the rest."""
    stated: defaultdict[str, list[Item]] = defaultdict(list)
    gear, rest = [], []
    for item in items:
        field = LABELS[game.id].get(item.key)
        if item.section in THINGS:
            gear.append(item)
        elif field is None or (item.key in field.near and item.section is not Section.POOLS):
            rest.append(item)
        elif field.key in _GEAR_FIELDS:
            gear.append(item._replace(section=Section.ARMOR if field.key == "armor" else Section.WEAPONS))
        else:
            stated[field.key].append(item)
    return stated, gear, rest


def _without_near_misses(reading: Reading, items: list[Item]) -> list[Item]:
    """Name what its writer may have meant for a field that has stayed empty."""
    empty = (field for field in reading.game.sheets.fields if field.key not in reading.values)
    near = {key_of(label): field for field in empty for label in field.near}
    rest = []
    for item in items:
        if (field := near.get(item.key)) and re.match("[1-9]", item.value):
            reading.leave_out(item.line, item.text, f"Not taken for {field.label}, which is empty.")
        else:
            rest.append(item)
    return rest


def _read_text(reading: Reading, field: Field, items: list[Item]) -> None:
    for item in items:
        try:
            if not is_blank(item.value) and (value := field.checked(item.value[:LONGEST_VALUE].rstrip("."))):
                reading.values.setdefault(field.key, value)
        except Refusal as refusal:
            if field.key == reading.game.sheets.stock_key and re.search("[0-9]", item.value):  # a rank, such as E-6
                reading.pass_over([item])
            else:
                reading.leave_out(item.line, item.text, str(refusal))


def _read_gear(reading: Reading, gear: list[Item], rest: list[Item]) -> None:
    """Each reader takes its own entries, and hands on the others."""
    loose = [item for item in rest if may_be_gear(item.text)]
    reading.pass_over(item for item in rest if not may_be_gear(item.text))
    unread = [item for item in gear if not is_read_as_written(reading, item)]
    entries = entries_of(sorted(unread + loose, key=lambda item: item.line))
    for read in (read_implants, read_weapon, read_armor):
        entries = read(reading, entries)
    reading.unused += (Unused(entry.line, entry.text) for entry in entries)
