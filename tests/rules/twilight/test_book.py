"""Contact (T10) and stun (T37). Bob has CON 5, and 10 points of head."""

import pytest

from rules.twilight import model as m
from tests.support.bout import CAT, twilight

STUN = "gm /encounter set setting:stun value:on"
END = "gm /gm turn"


@pytest.mark.parametrize("mover", ["Ann", "Bob"])
def test_t10_contact_at_any_moment_counts_for_the_next_turn_only(mover):
    def strikes_after(turns):
        bout = twilight(bob={"weapon": "spear"}).play(f"gm /gm place target:{mover} at:9", *[END] * turns)
        return bout.play("ann /move toward:Bob")

    assert strikes_after(1).play("ann /strike target:Bob | d20 14").up == ["Bob"]
    strikes_after(2).refuses("ann /strike target:Bob", "first turn of contact")


def test_t10_contact_while_gathering_does_not_count():
    bout = twilight("bob /move to:9", bob={"weapon": "spear"}).play(END, "ann /move toward:Bob")
    bout.refuses("ann /strike target:Bob", "first turn of contact")


def hit(damage, face):
    return f"gm /gm hit target:Bob damage:{damage} location:head" + (f" | d6 {face}" if face else "")


@pytest.mark.parametrize(
    ("damage", "face", "level"), [(2, 3, None), (2, 4, m.DIFFICULT), (4, 6, m.DIFFICULT), (5, 6, m.FORMIDABLE)]
)
def test_t37_the_total_against_con(damage, face, level):
    bout = twilight(STUN).play(hit(damage, face), END)
    assert bout["Bob"].unconscious == (level is not None)
    if level:
        assert bout.play(f"{END} | d20 1").all(m.Checked)[0].working.task.level == level and not bout["Bob"].unconscious


def test_t37_who_makes_no_roll():
    for line in (
        "gm /gm damage target:Bob amount:4 location:head",
        "gm /gm hit target:Bob damage:4 location:chest",
        hit("0", None),
        "gm /gm hit target:Novice damage:4 location:head",
    ):
        assert not twilight(STUN, "gm /npc add sheet:novice").play(line).all(m.StunRolled)
    assert not twilight().play(hit(4, None)).all(m.StunRolled)
    assert not twilight(STUN).play(hit(2, 6), hit(2, None)).all(m.StunRolled)


def test_t37_a_serious_wound_or_another_knockout_ends_the_stun():
    again = [
        "gm /gm condition target:Bob condition:unconscious remove:True",
        "gm /gm condition target:Bob condition:unconscious",
    ]
    for lines in ([hit(9, None)], again):
        bout = twilight(STUN).play(hit(2, 6), *lines, f"{END} | d20 19")
        assert bout.all(m.Checked)[0].working.task.level == m.FORMIDABLE


def test_t37_a_blow_that_knocks_out_by_itself_is_not_rolled_for_and_is_left_to_t30():
    bout = twilight(STUN).play("gm /gm hit target:Bob damage:11 location:head", f"{END} | d20 19")
    assert bout.all(m.Checked)[0].working.task.level == m.FORMIDABLE


def grappled(*before, **ann):
    return twilight(*before, ann=ann, cat=CAT).play("ann /grapple target:Bob | d20 2", "bob /defend defense:none")


@pytest.mark.parametrize(("to", "holds"), [(2, [("Ann", "grapple", 4)]), (3, [])])
def test_t22_the_held_move_for_their_whole_action_and_get_free_beyond_reach(to, holds):
    bout = grappled().play(f"bob /move to:{to}")
    assert (bout["Bob"].at, bout.holds("Bob"), bout.up) == (to, holds, ["Cat"])


def test_t22_control_stops_a_fighter_from_moving_and_so_does_any_hold_at_a_table_that_pins():
    grappled(ucd=7).refuses("bob /move to:1", "controlled")
    grappled("gm /encounter set setting:holds value:pin").refuses("bob /move to:1", "is held, and cannot move")
