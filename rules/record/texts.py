"""Finding every text of a user's in a stored value, by the types of its fields."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import repeat
from typing import NamedTuple, TypeVar, cast

from msgspec import Struct, inspect, structs

from rules.events import Event
from rules.model import Departure, Exchange, Fighter, FormerName
from rules.typed_text import TextKind

T = TypeVar("T")


class FoundText(NamedTuple):
    text: str
    kind: TextKind
    holder: object  # the value that it is a field of
    fighter: int  # whom that is about, or 0
    other: int  # and, in an exchange, whom they attack


def rewritten(value: T, change: Callable[[FoundText], str]) -> T:
    """A copy in which each text is what `change` makes of it. Keywords and empty texts are passed over."""
    return cast(T, _rewritten(value, inspect.AnyType(), FoundText("", "words", None, 0, 0), change))


def texts_in(value: object) -> list[FoundText]:
    found: list[FoundText] = []

    def note(each: FoundText) -> str:
        found.append(each)
        return each.text

    rewritten(value, note)
    return found


@cache
def field_types(kind: type[Struct]) -> dict[str, inspect.Type]:
    return {field.name: field.type for field in cast(inspect.StructType, inspect.type_info(kind)).fields}


def _rewritten(value: object, declared: inspect.Type, at: FoundText, change: Callable[[FoundText], str]) -> object:
    options = declared.types if isinstance(declared, inspect.UnionType) else (declared,)
    match value:
        case str():
            kind = _kind_of_text(options)
            return change(at._replace(text=value, kind=kind)) if kind and value else value
        case Struct():
            at, types = _within(value, at), field_types(type(value))
            return structs.replace(
                value, **{name: _rewritten(getattr(value, name), each, at, change) for name, each in types.items()}
            )
        case tuple():
            fixed = next((each.item_types for each in options if isinstance(each, inspect.TupleType)), None)
            item = next((each.item_type for each in options if isinstance(each, inspect.VarTupleType)), declared)
            return tuple(_rewritten(*pair, at, change) for pair in zip(value, fixed or repeat(item), strict=False))
        case Mapping():
            [pairs] = (each for each in options if isinstance(each, inspect.DictType))
            return {
                _rewritten(key, pairs.key_type, at, change): _rewritten(item, pairs.value_type, at, change)
                for key, item in value.items()
            }
        case int() | float() | None:
            return value
    raise NotImplementedError(f"erasure cannot look inside a {type(value).__name__}")


def _kind_of_text(options: tuple[inspect.Type, ...]) -> TextKind | None:
    """None for the rules' own words."""
    for each in options:
        match each:
            case inspect.Metadata(extra={"typed": kind}):
                return cast(TextKind, kind)
            case inspect.StrType() | inspect.AnyType():
                return "words"
    return None


def _within(value: Struct, at: FoundText) -> FoundText:
    match value:
        case Fighter() | Departure() | FormerName():
            at = at._replace(fighter=value.id, other=0)
        case Exchange():
            at = at._replace(fighter=value.attacker, other=value.target)
        case Event():
            at = at._replace(fighter=value.fighter, other=0)
    return at._replace(holder=value)
