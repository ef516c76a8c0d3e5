"""Friends, Threat Ratings, own unarmed damage, half Impact, gunshots and checks (S24, S29, S31, S33 to S35)."""

import pytest

from rules import events as e
from rules.queries.secrecy import PUBLIC, Secrecy
from rules.shadowrun import model as m
from tests.support.bout import shadowrun

NO_KNOCKDOWN = "gm /encounter set setting:knockdown value:off"


def gang(size, *before):
    """Gangers who have each attacked Van and missed, all but the last, who is up."""
    bout = shadowrun(
        f"gm /npc add sheet:ganger count:{size} weapon:none",
        "gm /orders pool:0 as:Ganger*",
        "van /orders defense:none",
        *before,
        dice="1 1" + " 6" * size,
    )
    return bout.play(*["gm /kick target:Van | d6 1 1 1"] * (size - 1))


def friends_of(bout, line="gm /kick target:Van"):
    exchange = bout.play("van /orders defense:ask", line).state.exchanges[0]
    return exchange.friends, [bout.fight[each.fighter].name for each in exchange.counted]


def test_s31_friends_are_counted_up_to_four():
    assert friends_of(gang(3)) == (2, ["Ganger 1", "Ganger 2"])
    bout = gang(2, "gm /encounter set setting:friends value:typed")
    assert friends_of(bout) == (0, [])
    assert friends_of(gang(3), "gm /kick target:Van friends:-1") == (-1, [])


def test_s31_a_crowd_counts_for_four_and_eight_are_named():
    bout = gang(11)
    figure, named = friends_of(bout)
    assert (figure, len(named), bout.all(m.FriendCounted)[-1].more) == (4, 8, 2)


@pytest.mark.parametrize(
    ("change", "figure"),
    [
        ("gm /gm place target:Ganger 1 at:3", 1),
        ("gm /gm place target:Ganger 1 at:4", 0),
        ("gm /gm condition target:Ganger 1 condition:surprised", 0),
        ("gm /gm side target:Ganger 1 side:Reds", 0),
        ("gm /gm side target:Van side:Opponents", 0),
    ],
)
def test_s31_who_is_on_the_target(change, figure):
    assert friends_of(gang(2).play(change))[0] == figure


def test_s31_it_lasts_for_one_more_turn_and_counts_against_too():
    def after(turns):
        bout = gang(2).play(*["gm /gm turn | d6 6 1 1 1"] * turns, "gm /orders defense:ask as:Ganger 2")
        return friends_of(bout, "van /strike target:Ganger 2")

    assert (after(1), after(2)) == ((-1, ["Ganger 1"]), (0, []))


def test_s33_threat_dice_go_to_opposed_and_resistance_tests_alone():
    bout = shadowrun(scum={"threat": 2, "unarmed": None}).play(
        "van /hold target:Scum", "scum /defend defense:none | d6 4 1 1 1 1"
    )
    bout.play("van /strike target:Scum", "scum /defend defense:none | d6 3 1 1 1 1, d6 1 1 1 1 1 2, d6 6 1 1 1")
    bout.refuses("scum /escape pool:1", "the most is 0").play("scum /escape | d6 1 1 1 1 1 2, d6 1 1 1 1 2")
    assert bout.all(m.Tested)[0].working.test.dice_terms == (("Strength", 4), ("Threat", 2))
    bout.play("scum /check what:Body | d6 1 1 1 2").refuses("gm /gm hit target:Scum damage:4L pool:1", "Threat Rating")
    assert bout.play("gm /gm hit target:Scum damage:4L | d6 1 1 1 1 4 4")["Scum"].damage == {"stun": 3}


def test_s34_own_damage_is_for_strikes_and_kicks_and_counter_attacks_too():
    def damage(*lines):
        bout = shadowrun(NO_KNOCKDOWN, van={"unarmed-damage": "(STR+3)S"}).play(*lines)
        return str(bout.all(m.Staged)[0].working.base)

    hit = "scum /defend defense:none | d6 4 1 1 1 1, d6 1 1 1 2"
    assert (damage("van /kick target:Scum option:full", hit), damage("van /throw target:Scum", hit)) == (
        "11S",
        "6L stun",
    )
    assert (
        damage(
            "van /next", "scum /strike target:Van", "van /defend defense:counter | d6 1 1 2, d6 4 1 1 1 1, d6 1 1 1 2"
        )
        == "9S"
    )


def test_s29_half_impact_rounds_down_also_for_a_counter_attack():
    bout = shadowrun(
        NO_KNOCKDOWN, van={"armor": "armor jacket"}, scum={"weapon": "Cestus (reach 0, 7S stun, half impact)"}
    )
    bout.play("van /strike target:Scum", "scum /defend defense:counter | d6 1 1 1 1 2, d6 4 1 1, d6 6 6 5 5 5")
    assert (bout.all(m.Tested)[-1].working.test.tn, bout["Van"].damage) == (6, {"stun": 3})


@pytest.mark.parametrize(
    ("successes", "own", "boxes"),
    [(0, 1, 3), (0, 2, 1), (0, 4, 0), (1, 2, 3), (1, 0, 3), (2, 0, 6), (5, 2, 6), (9, 0, 10), (1, 4, 1)],
)
def test_s35_the_level_moves_toward_whoever_has_more(successes, own, boxes):
    bout = shadowrun(scum={"armor": "armor jacket; helmet"})
    bout.play(
        f"gm /gm hit target:Scum damage:9M ballistic:True successes:{successes} | d6" + " 3" * own + " 2" * (4 - own)
    )
    assert bout["Scum"].damage.get("physical", 0) == boxes


def test_s35_limits():
    shadowrun().refuses("gm /gm hit target:Scum damage:9M pool:6", "from 0 to 5").refuses(
        "gm /gm hit target:Scum damage:9M successes:-1", "from 0 to 99"
    )


def test_s24_a_hold_lowers_quickness_for_a_check():
    bout = shadowrun().play("van /hold target:Scum", "scum /defend defense:none | d6 4 4 4 1 1")
    assert bout.play("scum /check what:Quickness | d6 4").all(m.Tested)[0].working.test.dice == 1
    assert PUBLIC.overview(bout.fight).fighters[bout["Scum"].id].figures.lowered == {"Quickness": 1}
    bout.play(
        "scum /check what:Reaction | d6 1 2 3",
        "van /hold target:Scum",
        "scum /defend defense:none | d6 4 1 1 1 1, d6 1",
    )
    bout.refuses("scum /check what:Quickness", "immobilized")


def test_s24_the_lowered_quickness_does_not_give_a_secret_hold_away():
    bout = shadowrun("gm /npc add sheet:ganger secret:True", dice="1 1 6")
    bout.play(
        "gm /hold target:Van pool:0", "van /defend defense:none | d6 4 4 1", "van /check what:Quickness | d6 1 2 3 4"
    )
    seen = [
        secrecy.overview(bout.fight).fighters[bout["Van"].id].figures.lowered
        for secrecy in (PUBLIC, Secrecy(lifted=True))
    ]
    assert seen == [{}, {"Quickness": 4}] and PUBLIC.events(bout.events)[-1].working is None


def test_a_style_stands_in_for_a_missing_unarmed_skill():
    bout = shadowrun(van={"unarmed": None, "style": "Karate", "style-rating": 3}).play(
        "van /check what:Unarmed | d6 4 1 1"
    )
    assert bout.all(m.Tested)[0].working.test == m.Test((("Martial art", 3),), (("base", 4),))


def test_a_check_with_a_rating_is_for_ones_fighter_or_for_nobody():
    bout = shadowrun("gm /gm damage target:Van amount:1").play("van /check what:Firearms rating:2 pool:1 | d6 4 5 1")
    assert (bout.all(m.Tested)[0].working.fall.successes, bout["Van"].pool) == (1, 6)
    assert bout.play("eve /check what:Stealth rating:2 | d6 4 5").all(e.Attempted)[0].fighter == 0
    bout.refuses("eve /check what:Stealth rating:2 pool:1", "needs a fighter").refuses(
        "eve /check what:x rating:61", "1 to 60"
    )
    bout.refuses("van /check what:Stealth", "add rating:")


def test_a_strike_with_held_arms_is_a_head_butt():
    bout = shadowrun().play("van /hold target:Scum", "scum /defend defense:none | d6 4 1 1 1 1", "van /next")
    assert bout.play("scum /strike target:Van").all(e.Declared)[0].head_butt
