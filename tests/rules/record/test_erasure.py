"""Erasure goes by the types of a state's fields, so these tests are built from those types too."""

import pytest
from msgspec import inspect

from rules.games import GAMES
from rules.model import EncounterState
from rules.record import codec
from rules.record.erasure import Marks, erased_state
from tests.support.bout import twilight

MARKER, FIGHTER, USER = "Zq7mark", 1, 10**17


def state_type(game):
    return inspect.type_info(EncounterState[GAMES[game].types.fighter, GAMES[game].types.exchange])


def parts(declared):
    match declared:
        case inspect.StructType():
            return [(f".{field.name}", field.type) for field in declared.fields]
        case inspect.UnionType(types=inner) | inspect.TupleType(item_types=inner):
            return [("", each) for each in inner]
        case inspect.VarTupleType():
            return [("", declared.item_type)]
        case inspect.DictType():
            return [("", declared.key_type), ("", declared.value_type)]
    return []


def untyped(declared, path):
    """The fields that are neither numbers, keywords, nor text of a declared kind."""
    plain = (inspect.IntType, inspect.BoolType, inspect.NoneType, inspect.LiteralType)
    if isinstance(declared, inspect.Metadata) and {"keyword", "typed"} & set(declared.extra or ()):
        return []
    if not parts(declared):
        return [] if isinstance(declared, plain) else [path]
    return [found for name, each in parts(declared) for found in untyped(each, path + name)]


def filled(declared):
    """Values of a type that between them fill every field. Each text that a user could have typed is the marker."""
    match declared:
        case inspect.Metadata(extra={"keyword": True}):
            return ["keyword"]
        case inspect.Metadata() | inspect.StrType():
            return [MARKER]
        case inspect.LiteralType():
            return [declared.values[0]]
        case inspect.UnionType():
            return [value for each in declared.types for value in filled(each) if value is not None]
        case inspect.VarTupleType():
            return [tuple(filled(declared.item_type))]
        case inspect.DictType():
            return [dict(zip(filled(declared.key_type), filled(declared.value_type), strict=False))]
        case inspect.TupleType():
            return [tuple(filled(each)[-1] for each in declared.item_types)]
        case inspect.StructType():
            options = {field.name: filled(field.type) for field in declared.fields}
            kind = getattr(declared.cls, "__origin__", declared.cls)
            return [
                kind(**{name: values[index % len(values)] for name, values in options.items()})
                for index in range(max(map(len, options.values())))
            ]
    return [{inspect.IntType: FIGHTER, inspect.BoolType: True, inspect.NoneType: None}[type(declared)]]


@pytest.mark.parametrize("game", GAMES)
def test_every_text_in_a_state_says_whether_a_user_typed_it(game):
    assert untyped(state_type(game), "state") == []


@pytest.mark.parametrize("game", GAMES)
def test_no_field_of_a_state_keeps_the_words_of_an_erased_user_or_loses_anothers(game):
    for state in filled(state_type(game)):
        assert codec.encode(state).count(MARKER.encode()) > 10
        assert MARKER.encode() not in codec.encode(erased_state(state, USER, Marks({FIGHTER}, sides={MARKER})))
        assert erased_state(state, USER, Marks({FIGHTER + 1})) == state


def test_a_new_field_is_erased_before_anybody_has_thought_of_it():
    class Taunter(GAMES["twilight"].types.fighter, frozen=True, kw_only=True):
        taunts: tuple[str, ...] = ()

    sheet = twilight()["Ann"].sheet
    fighters = tuple(Taunter(id=each, name="Ann", sheet=sheet, taunts=("oaf", "fool")) for each in (1, 2))
    erased = erased_state(EncounterState(game="twilight", fighters=fighters), USER, Marks({1}, words={(2, "oaf")}))
    assert [each.taunts for each in erased.fighters] == [("", ""), ("", "fool")]
