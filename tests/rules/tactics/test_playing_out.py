import pytest

from rules.forecast.tally import die_for
from rules.tactics.playing_out import MOST_TURNS, OutOfTime, play_out, with_orders
from tests.support.bout import ANN, BOB, Bout, shadowrun, twilight


def plainly(bout):
    return with_orders(bout.state, lambda fighter: None if fighter.owner is None else False)


def played(bout, number=0):
    return play_out(plainly(bout), die_for("test", number))


def npcs(game, *lists):
    return Bout(game).play(*(f"gm /npc add sheet:{each} side:Side {n}" for n, each in enumerate(lists)))


def test_players_get_the_way_asked_for_and_npcs_keep_their_orders():
    bout = Bout("twilight", ann=ANN, bob=BOB).play("ann /orders action:grapple defense:none")
    bout.play("gm /npc add sheet:3 novice")
    bout.play("gm /orders as:Novice 1 defense:ask", "gm /orders as:Novice 2 action:defend defense:none flee:slight")
    for smart, word in ((False, "auto"), (True, "smart")):
        state = with_orders(bout.state, lambda fighter, smart=smart: None if fighter.owner is None else smart)
        assert [(each.orders.action, each.orders.defense, each.orders.flee) for each in state.fighters] == [
            (word, word, None),
            (word, word, None),
            ("auto", "auto", None),
            ("defend", "none", "slight"),
            ("auto", "auto", None),
        ]


def test_a_gathering_fight_is_started_and_ends_as_soon_as_it_is_decided():
    bout = npcs("shadowrun", "troll", "ganger").play("gm /gm damage target:Ganger amount:9")
    ending = play_out(plainly(bout), lambda sides: 5)
    assert (ending.is_finished, ending.turns, ending.standing) == (True, 1, {bout["Troll"].id})


@pytest.mark.parametrize("turns", [[], ["gm /encounter set setting:turns value:free"]])
def test_a_fight_is_unfinished_after_forty_more_turns(turns):
    bout = npcs("twilight", "veteran", "novice").play(*turns)
    bout.play("gm /encounter start", "gm /gm turn", "gm /gm turn")
    bout.play("gm /gm modifier target:Novice amount:1 turns:100", "gm /orders as:* action:defend")
    before = bout["Novice"].modifiers[0].turns
    ending = played(bout)
    assert (ending.is_finished, ending.turns, len(ending.standing)) == (False, MOST_TURNS, 2)
    assert ending.fighters[bout["Novice"].id].modifiers[0].turns == before - 40


def test_turns_in_which_nobody_can_act_go_by():
    bout = npcs("shadowrun", "troll", "ganger").play("gm /gm condition target:* condition:surprised")
    ending = played(bout)
    assert ending.is_finished and ending.turns > 1


def test_an_exchange_that_waits_is_answered_by_the_tactics():
    bout = twilight().play("ann /kick target:Bob aimed:head | d20 3")

    def damage_after(block):
        faces = iter([block])  # and then every roll fails
        return play_out(plainly(bout), lambda sides: next(faces, sides)).fighters[bout["Bob"].id].damage

    assert (damage_after(block=1), damage_after(block=20)) == ({}, {"head": 6})


def test_no_karma_is_spent_even_where_it_is_being_asked_about():
    bout = shadowrun(van={"karma": 5}, scum={"karma": 5})
    bout.play("van /strike target:Scum", "scum /defend defense:none | d6 4 1 2 2 3, d6 1 2 2 3")
    assert bout.state.exchanges[0].stage != "defense"
    for number in range(5):
        ending = played(bout, number)
        assert ending.is_finished and not any(each.karma_spent for each in ending.fighters.values())


def test_time_runs_out_in_the_middle_of_a_fight():
    steps = iter([True, True, False])
    with pytest.raises(OutOfTime):
        play_out(plainly(npcs("twilight", "9 novice", "9 novice")), die_for("test", 0), lambda: next(steps))
