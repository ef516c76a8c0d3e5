"""Taking a person out of states, events and commands, and leaving the dice."""

from collections.abc import Collection, Iterable
from functools import cache

from msgspec import inspect

from rules.commands import FIGHTER_OPTIONS
from rules.events import Event, Joined, Noted, SheetEdited, SideChanged, Wielded
from rules.frozen import replace
from rules.games import GAMES
from rules.gear import without_own_names
from rules.model import OPPONENTS, PLAYERS, CameWith, Departure, Fighter, State
from rules.options import option
from rules.record.transcript import Line

ERASED = "(erased)"


def anonymous(fighter: int) -> str:
    return f"Erased #{fighter}"


def leaves_words_on_fighter(event: Event) -> bool:
    """Whether what its user typed is now part of that fighter, who may be somebody else's."""
    if isinstance(event, Wielded):
        return event.armed and not any(event.words in game.sheets.by_key["weapon"].stock for game in GAMES.values())
    return isinstance(event, SheetEdited)


def labels_in(events: Iterable[Event]) -> set[str]:
    """The sides and notes that their user typed."""
    return {event.words for event in events if isinstance(event, Joined | SideChanged | Noted)} - {
        "",
        PLAYERS,
        OPPONENTS,
    }


def erased_state(
    state: State,
    user: int,
    theirs: Collection[int],
    equipped: Collection[int] = (),
    named: Collection[int] = (),
    labels: Collection[str] = (),
) -> State:
    """`theirs` are the fighters that the user brought, who stay as nameless NPCs with the same figures.

    Of others' fighters, those that the user `equipped` lose the names of their gear, and those `named` their own.
    A note among their `labels` goes, and such a side gets a number.
    """
    sheets = GAMES[state.game].sheets
    everybody: list[Fighter | Departure] = [*state.fighters, *state.departed]
    sides = {each.side: f"Side #{each.id}" if each.side in labels else each.side for each in everybody}

    def erased(fighter: Fighter) -> Fighter:
        loses_note = fighter.note in labels or fighter.id in theirs
        fighter = replace(fighter, side=sides[fighter.side], note="" if loses_note else fighter.note)
        if fighter.id in (*theirs, *equipped):
            values = {
                key: without_own_names(str(value), key) if sheets.by_key[key].stock else value
                for key, value in fighter.sheet.values().items()
                if key != sheets.stock_key or fighter.owner is None
            }
            fighter = replace(fighter, sheet=sheets.build(values))
        if fighter.id in (*theirs, *named):
            fighter = replace(fighter, name=anonymous(fighter.id))
        if fighter.id in theirs and fighter.owner is not None:
            fighter = replace(fighter, owner=None, character=None, stock=None, came_with=CameWith())
        return fighter

    departed = (
        replace(gone, name=anonymous(gone.id) if gone.id in named else gone.name, side=sides[gone.side])
        for gone in state.departed
        if gone.owner != user and gone.id not in theirs
    )
    return replace(
        state,
        fighters=tuple(map(erased, state.fighters)),
        exchanges=tuple(x.without_own_names() if x.attacker in (*theirs, *equipped) else x for x in state.exchanges),
        departed=tuple(departed),
        former_names=tuple(each for each in state.former_names if each.id not in (*theirs, *named)),
    )


def erased_event(event: Event) -> Event:
    return event.keeping(_fields_without_free_text(type(event)))


def erased_line(line: Line) -> Line:
    def is_kept(name: str, value: str | int) -> bool:
        return isinstance(value, int) if name in FIGHTER_OPTIONS else option(name).kept

    return replace(
        line, options=tuple((name, value if is_kept(name, value) else ERASED) for name, value in line.options)
    )


@cache
def _fields_without_free_text(kind: type[Event]) -> frozenset[str]:
    struct = inspect.type_info(kind)
    fields = struct.fields if isinstance(struct, inspect.StructType) else ()
    return frozenset(field.name for field in fields if _is_safe(field.type))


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
