import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import names
from rules.errors import Refusal

PILES_OF_ACCENTS = ["\u0f73" * 6000, "a" + "\u0301\u0316" * 3000, "\u0301\u200b\u0316" * 2000]


@pytest.fixture
def normalized(monkeypatch):
    """The length of each text that is normalized."""
    lengths, normalize = [0], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text))
    return lengths


@pytest.mark.parametrize("typed", PILES_OF_ACCENTS, ids=range(3))
def test_what_is_too_long_for_a_name_is_never_normalized(normalized, typed):
    with pytest.raises(Refusal, match="at most 32 characters"):
        names.clean_name(typed)
    with pytest.raises(Refusal, match="There is no fighter called"):
        names.pick(typed, ["Bob"], str, "fighter")
    assert names.keyword(typed, ["head"]) is None and max(normalized) == 0


@pytest.mark.parametrize("typed", PILES_OF_ACCENTS, ids=range(3))
def test_any_other_text_is_normalized_in_short_pieces(normalized, typed):
    assert names.fold(typed) in ("", "a") and 0 < max(normalized) <= 100


@given(st.lists(st.text("ae\u0301\u0316\u0323é\u1112\u1161\u11ab\u0f73", min_size=1, max_size=30), max_size=30))
def test_pieces_leave_real_text_as_normalizing_it_whole_would(words):
    assert names.tidy(text := " ".join(words)) == unicodedata.normalize("NFC", text)


def test_a_name_may_be_longer_as_typed():
    name = "ệ" * 32
    typed = " " * 999 + unicodedata.normalize("NFD", name)
    assert names.clean_name(typed) == name == names.pick(f"{typed} · {'hint ' * 99}", [name, "Bob"], str, "fighter")
