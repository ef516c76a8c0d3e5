"""Which ranged weapon a shot is made with (C31)."""

from collections.abc import Callable, Sequence

from rules import names
from rules.errors import Refusal
from rules.gear import Catalog, T
from rules.model import Fighter


def weapon_for(
    shooter: Fighter,
    target: Fighter,
    typed: str | None,
    own: Sequence[T],
    catalog: Catalog[T],
    reach: Callable[[T], int],
) -> T:
    """The one that was typed, or else the first of the shooter's own that reaches."""
    candidates, distance = own if typed is None else _named(typed, own, catalog), abs(shooter.at - target.at)
    if not candidates:
        raise Refusal(f"{shooter.name} has no ranged weapon. Name one in with:, such as {next(iter(catalog.stock))}.")
    for weapon in candidates:
        if distance <= reach(weapon):
            return weapon
    longest = max(candidates, key=reach)
    raise Refusal(f"{target.name} is {distance} m away, and the {longest.name} reaches {reach(longest)} m.")


def _named(typed: str, own: Sequence[T], catalog: Catalog[T]) -> list[T]:
    """A whole name comes before the beginning of one, and their own before a stock one."""
    theirs, name = names.matches(typed, own, _name), names.without_hint(typed)
    if theirs and (names.fold(theirs[0].name) == names.fold(name) or not catalog.find(name)):
        return [theirs[0] if len(set(map(_name, theirs))) == 1 else names.pick(typed, own, _name, catalog.kind)]
    return [weapon] if (weapon := catalog.read(typed)) else []


def _name(weapon: T) -> str:
    return weapon.name
