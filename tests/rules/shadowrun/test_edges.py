"""Shadowrun's clauses at their limits. Van rolls 5 dice and Scum 3, and neither adds pool."""

from tests.support.bout import shadowrun


def test_s32_nobody_is_asked_about_karma_when_no_damage_is_left():
    bout = shadowrun(scum={"karma": 3, "body": 6}).play("van /strike target:Scum")
    bout.play("scum /defend defense:none | d6 4 1 1 1 1, d6 6 6 6 6 1 2")
    assert (bout.state.exchanges, bout["Scum"].damage) == ((), {})


def test_s32_nor_again_once_a_reroll_has_left_none():
    bout = shadowrun(scum={"karma": 3, "body": 6}).play("van /strike target:Scum")
    bout.play("scum /defend defense:none | d6 4 1 1 1 1, d6 6 6 6 1 1 2", "scum /karma | d6 6 1 2")
    assert (bout.state.exchanges, bout["Scum"].damage, bout["Scum"].karma) == ((), {}, 2)
