"""Taking a person out of states, events and commands, and leaving the dice."""

from collections.abc import Collection

from msgspec.structs import replace

from rules.events import Event
from rules.games import GAMES
from rules.gear import without_own_names
from rules.model import State
from rules.transcript import Line

ERASED = "(erased)"
_TYPED_OPTIONS = frozenset({"name", "sheet", "weapon", "armor", "what", "dice", "damage", "user"})


def anonymous(fighter: int) -> str:
    return f"Erased #{fighter}"


def erased_state(state: State, user: int, theirs: Collection[int]) -> State:
    """`theirs` are the fighters that the user brought. They stay in the fight, as nameless NPCs."""
    sheets = GAMES[state.game].sheets
    fighters = []
    for fighter in state.fighters:
        if fighter.id in theirs:
            values = {k: without_own_names(v) if isinstance(v, str) else v for k, v in fighter.sheet.values().items()}
            stock = fighter.stock if fighter.owner is None else None
            changes = {"name": anonymous(fighter.id), "owner": None, "character": None, "stock": stock}
            fighters.append(replace(fighter, sheet=sheets.build(values), **changes))
        else:
            fighters.append(fighter)
    exchanges = tuple(
        replace(each, weapon=replace(each.weapon, name="weapon")) if each.attacker in theirs and each.weapon else each
        for each in state.exchanges
    )
    departed = tuple(gone for gone in state.departed if gone.owner != user)
    return replace(state, fighters=tuple(fighters), exchanges=exchanges, departed=departed)


def erased_event(event: Event) -> Event:
    return replace(event, words=ERASED) if event.words else event


def erased_line(line: Line) -> Line:
    return replace(line, options=tuple((name, ERASED if name in _TYPED_OPTIONS else v) for name, v in line.options))
