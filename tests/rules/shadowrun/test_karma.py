"""S32. Van rolls 5 dice and Scum 3, and neither adds pool."""

from rules import commands as c
from rules import events as e
from rules.engine.undo import rewound
from rules.queries.secrecy import PUBLIC
from rules.shadowrun import model as m
from tests.support.bout import caller, shadowrun

NO_KNOCKDOWN = "gm /encounter set setting:knockdown value:off"


def asked(bout):
    return [bout.fight[each.asked].name for each in bout.state.exchanges if each.asked]


def lucky(van=3, scum=3, *before):
    return shadowrun(NO_KNOCKDOWN, *before, van={"karma": van}, scum={"karma": scum})


def losing(*karma):
    """Van has 1 success against Scum's 2."""
    return lucky(*karma).play("van /strike target:Scum", "scum /defend defense:counter | d6 4 1 2 2 3, d6 4 5 1")


def test_the_question_goes_to_and_fro_until_one_keeps():
    bout = losing(3, 3)
    assert asked(bout) == ["Van"] and not bout.all(e.Verdict)
    assert asked(bout.play("van /karma | d6 6 1 1 2")) == ["Scum"]
    assert asked(bout.play("scum /karma | d6 4")) == ["Van"]
    bout.play("van /karma keep:True | d6 4 4 1 1 2")
    assert (asked(bout), bout["Van"].karma, bout["Scum"].karma, bout.all(e.Verdict)[0].backfired) == (
        ["Van"],
        2,
        2,
        True,
    )
    assert bout.play("van /karma | d6 4 4 1")["Van"].karma == 1
    assert (bout.state.exchanges, bout["Van"].damage) == ((), {})


def test_each_reroll_of_a_test_costs_one_more():
    bout = losing(6, None).play("van /karma | d6 1 1 2 3", "van /karma | d6 1 1 2 3")
    assert (bout["Van"].karma, asked(bout)) == (3, ["Van"])
    assert bout.play("van /karma | d6 1 1 2 3, d6 1 1 1 1 2")["Van"].damage == {"stun": 3}


def test_nobody_is_asked_without_karma_failed_dice_or_leave_to_ask():
    counter = "scum /defend defense:counter | "
    assert not lucky(0, 0).play("van /strike target:Scum", f"{counter}d6 1 1 1 1 2, d6 1 1 2").state.exchanges
    assert not lucky().play("van /strike target:Scum", f"{counter}d6 1 1 1 1 1, d6 1 1 2").state.exchanges
    never = lucky(3, 3, "van /orders karma:never")
    assert not never.play("van /strike target:Scum", f"{counter}d6 1 1 1 1 2, d6 1 1 2").state.exchanges
    perfect = lucky().play("van /strike target:Scum", f"{counter}d6 4 4 4 1 1, d6 4 4 4, d6 6 6 6 6")
    assert not perfect.state.exchanges


def test_a_reroll_follows_the_rule_of_six_and_keeps_the_successes():
    bout = lucky(3, None).play(
        "van /strike target:Scum modifier:4", "scum /defend defense:counter | d6 6 6 1 1 1 2 1, d6 4 4 1"
    )
    bout.play("van /karma | d6 6 5 4 3 3, d6 1 2 3 4")
    assert bout.all(m.Rerolled)[0].working == (m.Fall(1, ((6, 3), (5,), (4,), (3,))), 2)


def test_an_npc_is_asked_only_by_its_orders():
    bout = shadowrun(NO_KNOCKDOWN, "gm /npc add sheet:ganger weapon:none", dice="6 1 1").edit("Ganger", karma=2)
    bout.play("gm /orders defense:none as:Ganger", "van /strike target:Ganger | d6 4 1 1 1 1, d6 1 1 1 2")
    bout.play("gm /orders karma:ask as:Ganger", "van /strike target:Ganger | d6 4 1 1 1 1, d6 1 1 1 2")
    assert asked(bout) == ["Ganger"]


def test_knockdown_comes_after_the_question_and_one_who_cannot_act_is_not_asked():
    bout = shadowrun(scum={"karma": 1}).play(
        "van /strike target:Scum", "scum /defend defense:none | d6 4 1 1 1 1, d6 1 1 1 2"
    )
    assert bout.play("scum /karma keep:True | d6 1 1 1 2").conditions("Scum") == ["prone"]
    bout.play(
        "gm /gm condition target:Scum condition:surprised", "van /strike target:Scum | d6 2 1 1 1 1, d6 1 1 1 2, d6 2 1"
    )


def test_what_is_refused_while_it_asks():
    bout = losing().refuses("van /next", "Van must first spend Karma").refuses("scum /karma", "No roll of Scum's waits")
    bout.refuses("van /karma spend:1", "must first").refuses("van /defend defense:none", "asked about Karma")
    bout.refuses("scum /defend defense:none", "Nobody is attacking").refuses("van /karma keep:True spend:1", "not both")


def test_a_correction_leaves_the_dice_standing_unless_c20_drops_them():
    bout = losing().play("gm /gm damage target:Van amount:3", "gm /gm place target:Scum at:50")
    assert asked(bout.play("van /karma | d6 4 1 1 1")) == ["Scum"]
    assert losing().play("gm /gm condition target:Van condition:unconscious").all(e.Dropped)
    assert losing().play("gm /npc remove target:Scum").all(e.Dropped)


def test_a_correction_that_leaves_no_choice_keeps_the_roll():
    bout = lucky().play("van /strike target:Scum", "scum /defend defense:none | d6 4 1 1 1 1, d6 1 1 1 2")
    assert bout.play("gm /gm condition target:Scum condition:surprised")["Scum"].damage == {"stun": 3}
    assert (bout.all(m.KarmaKept)[0].how, bout["Scum"].karma) == ("forced", 3)


def test_each_question_has_its_own_id_even_after_an_undo():
    bout = losing()
    first = bout.state
    bout.play("van /karma | d6 1 1 1 2")
    ids = [state.exchanges[0].id for state in (first, bout.state, rewound(bout.state, first))]
    assert len(set(ids)) == 3
    bout.apply(c.Karma(keep=True, exchange=ids[1], by=caller("van")), {6: [1, 1, 1, 1, 1]})
    assert not bout.state.exchanges


def test_karma_is_written_off_and_leaving_does_not_refill_it():
    bout = lucky().refuses("van /karma spend:4", "from 1 to 3").refuses("van /karma spend:0", "from 1 to 3")
    bout.play("van /karma spend:2", "gm /npc remove target:Van", "van /join")
    assert bout["Van"].karma == 1
    shadowrun().refuses("van /karma spend:1", "no Karma Pool on their sheet")


def test_an_escape_a_hit_and_a_check_ask_nobody():
    bout = lucky(None, 3).play("van /hold target:Scum", "scum /defend defense:none | d6 4 1 1 1 1", "van /next")
    for line in (
        "scum /escape | d6 1 1 2, d6 4 1 1 1 1",
        "scum /check what:Body | d6 1 1 1 2",
        "gm /gm hit target:Scum damage:4L | d6 1 1 1 2",
    ):
        assert not bout.play(line).state.exchanges


def test_dice_against_a_secret_power_stay_secret_when_rolled_again():
    bout = shadowrun(NO_KNOCKDOWN, "gm /npc add sheet:ganger secret:True", van={"karma": 3}, dice="1 1 6")
    bout.play("gm /strike target:Van pool:0", "van /defend defense:none | d6 4 1 1, d6 4 1 1 1 2")
    assert PUBLIC.waiting(bout.fight, bout.state.exchanges[0]).events[-1].dice is None
    bout.play("van /karma | d6 1 1 1 2")
    assert [each.working for each in PUBLIC.events(bout.events) if isinstance(each, m.Rerolled | m.Tested)] == [
        None
    ] * 3
