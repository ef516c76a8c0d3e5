"""Taking a person out of states, events and commands, and leaving the dice."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count
from typing import TypeVar

from msgspec import Struct, inspect

from rules.commands import FIGHTER_OPTIONS, Attack
from rules.events import (
    Acted,
    Answered,
    Declared,
    Event,
    Healed,
    Joined,
    Rested,
    Said,
    SheetEdited,
    SideChanged,
    Wielded,
)
from rules.frozen import replace
from rules.games import GAMES
from rules.gear import telling_ending
from rules.model import OPPONENTS, PLAYERS, CameWith, Fighter, State
from rules.names import fold, tidy
from rules.options import option
from rules.record.texts import FoundText, field_types, rewritten, texts_in
from rules.record.transcript import CommandLine
from rules.terms import SHOCK

T = TypeVar("T")

ERASED = "(erased)"
_STOCK = {SHOCK, *(name for game in GAMES.values() for each in game.sheets.fields for name in each.stock)}


class Marks(Struct):
    """What a user has left in one encounter. A fighter is `in` it if their gear may bear names that the user gave."""

    brought: set[int] = set()
    equipped: set[int] = set()
    names: set[tuple[int, str]] = set()  # that the user gave to others' fighters
    words: set[tuple[int, str]] = set()  # what they typed, with whom it is about
    sides: set[str] = set()  # that they were the first to name

    def __contains__(self, fighter: int) -> bool:
        return fighter in self.brought or fighter in self.equipped


def anonymous(fighter: int) -> str:
    return f"Erased #{fighter}"


def mention_of(user: int) -> re.Pattern[str]:
    return re.compile(rf"<@!?{user}>|(?<![0-9]){user}(?![0-9])")


def without_mentions(value: T, user: int) -> T:
    return rewritten(value, lambda each: mention_of(user).sub(ERASED, each.text))


def leaves_words_on_fighter(event: Event) -> bool:
    """Whether what its user typed is now part of that fighter, who may be somebody else's."""
    if isinstance(event, Wielded):
        return event.armed and not any(event.weapon in game.sheets.by_key["weapon"].stock for game in GAMES.values())
    return isinstance(event, SheetEdited)


def _guns_named(line: CommandLine, events: Iterable[Event]) -> set[tuple[int, str]]:
    """The command's `with:` as it was typed, which **Again** repeats, with the shooter."""
    shooters = [event.fighter for event in events if isinstance(event, Declared) and not event.recap][:1]
    return {(shooter, str(value)) for name, value in line.options if name == "with" for shooter in shooters}


def typed_words(line: CommandLine, events: Sequence[Event]) -> set[tuple[int, str]]:
    """Each with whom it is about. An entry also repeats others' words, which are not its user's to erase."""
    typed = [fold(str(value)) for name, value in line.options if not option(name).kept]
    told = {(each.fighter, each.text) for each in texts_in(tuple(events)) if each.fighter} if typed else set()
    own = {(fighter, text) for fighter, text in told if any(fold(text) in each for each in typed)}
    return {(fighter, text) for fighter, text in own | _guns_named(line, events) if text not in _STOCK}


def without_repeats(line: CommandLine, events: Sequence[Event], marks: Marks) -> tuple[CommandLine, tuple[Event, ...]]:
    """Somebody else's entry, without the user's words and the names of their fighters' gear."""

    def erased(event: Event) -> Event:
        # What a player says of their own fighter is theirs, whoever has edited that fighter.
        if event.fighter in (marks.brought if isinstance(event, Acted | Said) else marks):
            return erased_event(event)
        return rewritten(event, lambda each: "" if (each.fighter, each.text) in marks.words else each.text)

    is_theirs = marks.brought or marks.equipped
    names_them = (is_theirs and line.names_a_group) or any(
        isinstance(value, int) and value in marks for _, value in line.options
    )
    if names_them or any(leaves_words_on_fighter(event) and event.fighter in marks for event in events):
        line = erased_line(line)
    elif any(named in marks.words or named[0] in marks for named in _guns_named(line, events)):
        line = replace(line, options=tuple((name, ERASED if name == "with" else value) for name, value in line.options))
    return line, tuple(map(erased, events))


def sides_named(events: Iterable[Event]) -> set[str]:
    return {event.side for event in events if isinstance(event, Joined | SideChanged)} - {"", PLAYERS, OPPONENTS}


def erased_state(state: State, user: int, marks: Marks) -> State:
    """Each text of the user's goes as its type says. Figures stay, and their fighters stay as nameless NPCs."""
    sheets, mention = GAMES[state.game].sheets, mention_of(user)
    sides = [each.text for each in texts_in(state) if each.kind == "side"]
    unused = (name for n in count(1) if fold(name := f"Side #{n}") not in map(fold, sides))
    numbered = {side: next(unused) for side in dict.fromkeys(sides) if side in marks.sides or mention.search(side)}

    def erased(found: FoundText) -> str:
        text, kind, holder, fighter, other = found
        is_theirs = fighter in marks.brought
        they_typed = not marks.words.isdisjoint({(fighter, tidy(text)), (other, tidy(text))})
        match kind:
            case "side":
                return numbered.get(text, text)
            case "fighter" if is_theirs or (fighter, text) in marks.names or mention.search(text):
                return anonymous(fighter)
            case "gear" | "words" if text in _STOCK:
                return text
            case "gear" if fighter in marks or mention.search(text) or (other and they_typed):
                gear = type(holder).__name__.lower().replace("ranged", "ranged weapon")
                return f"custom {telling_ending(text) or gear}"
            case "words" if is_theirs or they_typed or (isinstance(holder, Attack | Answered) and fighter in marks):
                return ""
        return mention.sub(ERASED, text)

    def disowned(fighter: Fighter) -> Fighter:
        """Without the stock sheet or grade by which, as an NPC, they would have other rules."""
        if fighter.owner != user:
            return fighter
        values = {key: value for key, value in fighter.sheet.values().items() if key != sheets.stock_key}
        return replace(
            fighter, owner=None, character=None, stock=None, came_with=CameWith(), sheet=sheets.build(values)
        )

    departed = tuple(gone for gone in state.departed if gone.owner != user)
    state = rewritten(replace(state, fighters=tuple(map(disowned, state.fighters)), departed=departed), erased)
    return replace(state, fighters=tuple(map(_without_a_blank_gun, state.fighters)))


def _without_a_blank_gun(fighter: Fighter) -> Fighter:
    attack = fighter.last_attack
    return replace(fighter, last_attack=replace(attack, with_=None)) if attack and attack.with_ == "" else fighter


def owner_of(event: Event) -> int:
    """The participant whose character it names, where a GM heals or rests the party. Otherwise 0."""
    return event.owner if isinstance(event, Healed | Rested) else 0


def without_characters_of(participant: int, events: Iterable[Event]) -> tuple[Event, ...]:
    return tuple(_without_text(each) if owner_of(each) == participant else each for each in events)


def erased_event(event: Event) -> Event:
    """For the erasure of the entry's user, who did not name the party's characters."""
    return event if owner_of(event) else _without_text(event)


def _without_text(event: Event) -> Event:
    return event.keeping(_fields_without_free_text(type(event)))


def erased_line(line: CommandLine) -> CommandLine:
    def is_kept(name: str, value: str | int) -> bool:
        return isinstance(value, int) if name in FIGHTER_OPTIONS else option(name).kept

    return replace(
        line, options=tuple((name, value if is_kept(name, value) else ERASED) for name, value in line.options)
    )


@cache
def _fields_without_free_text(kind: type[Event]) -> frozenset[str]:
    return frozenset(name for name, declared in field_types(kind).items() if _is_safe(declared))


def _is_safe(kind: inspect.Type) -> bool:
    """Numbers and keywords are safe, and whatever is made of those alone."""
    match kind:
        case inspect.IntType() | inspect.BoolType() | inspect.NoneType() | inspect.LiteralType():
            return True
        case inspect.Metadata(extra={"keyword": True}):
            return True
        case inspect.UnionType(types=parts) | inspect.TupleType(item_types=parts):
            return all(map(_is_safe, parts))
        case inspect.VarTupleType(item_type=item):
            return _is_safe(item)
        case inspect.DictType(key_type=key, value_type=value):
            return _is_safe(key) and _is_safe(value)
        case inspect.StructType(fields=fields):
            return all(_is_safe(field.type) for field in fields)
    return False
