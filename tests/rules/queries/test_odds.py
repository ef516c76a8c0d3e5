from collections import Counter
from fractions import Fraction
from functools import partial

import icepool
import pytest
from msgspec import structs

from rules import commands as c
from rules.dice import RecordedDice
from rules.engine.apply import apply
from rules.errors import Refusal
from rules.events import HoldChanged
from rules.games import GAMES
from rules.notation.roll import Amount
from rules.queries.odds import odds_of
from rules.queries.secrecy import PUBLIC, Secrecy
from rules.shadowrun.trials import Successes
from rules.tactics.usual import TACTICS
from rules.twilight.gear import damage_dice
from tests.support.bout import CAT, SCUM, command_of, shadowrun, twilight
from tests.support.random_play import SEEDS, accepted_steps
from tests.support.replay import by_replay, chances, figures


class NeedsDie(Exception):
    pass


def every_sequence(play):
    """Each way in which the real dice can fall, one face at a time, with its chance."""
    prefixes = [((), Fraction(1))]
    while prefixes:
        faces, chance = prefixes.pop()
        remaining = iter(faces)

        def die(sides, remaining=remaining):
            if (face := next(remaining, None)) is None:
                raise NeedsDie(sides)
            return face

        try:
            yield play(RecordedDice(die)), chance
        except NeedsDie as need:
            [sides] = need.args
            prefixes += [((*faces, face), chance / sides) for face in range(1, sides + 1)]


@pytest.mark.parametrize(
    "trial", [Successes(3, 4), Successes(2, 8), Successes(1, 13), Amount(damage_dice("2d4+STR/2"), 5)]
)
def test_the_reference_weighs_a_trial_as_its_dice_fall(trial):
    fallen = Counter()
    for result, chance in every_sequence(trial.roll):
        fallen[result.successes if isinstance(trial, Successes) else result.total] += chance
    assert fallen == {each.successes if isinstance(trial, Successes) else each.total: p for each, p in chances(trial)}


def agrees_with_the_replay(bout, user, action):
    rows = odds(bout, user, action)
    for name, row in rows.items():
        assert figures(row) == by_replay(bout.state, command_of(user, action), row.defense), name
    return rows


@pytest.mark.property
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_the_odds_equal_the_replay_in_random_fights(game, seed):
    compared = 0
    for state, command, *_ in accepted_steps(game, seed, 700, highest=4 if game == "shadowrun" else None):
        if isinstance(command, c.Attack) and command.move in GAMES[game].moves and not state.exchanges:
            rows = odds_of(state, command, Secrecy(lifted=True)).rows
            row = rows[compared % len(rows)]
            if (
                (command.shots or 1) < 2
                and command.with_ in (None, "pistol", "taser")
                and (game == "twilight" or (row.test.dice <= 6 and compared < 20))
            ):
                assert figures(row) == by_replay(state, command, row.defense), (command, row.defense)
                compared += 1
    assert compared >= 10


def odds(bout, user, action):
    rows = odds_of(bout.state, command_of(user, action), PUBLIC).rows
    return {row.defense.name if row.defense else None: row for row in rows}


@pytest.mark.parametrize(
    ("action", "defenses"),
    [
        ("/strike target:Bob modifier:3", ["block", "throw", "none"]),
        ("/kick target:Bob aimed:head modifier:1", ["block", "throw", "none"]),
        ("/attack target:Bob modifier:2", ["block", "none"]),
        ("/leapkick target:Bob modifier:-1", ["avoid", "none"]),
        ("/dive target:Bob", ["avoid", "none"]),
        ("/grapple target:Bob modifier:3", ["throw", "none"]),
        ("/strangle target:Bob modifier:3", ["block", "throw", "none"]),
    ],
)
def test_twilight_equals_the_replay(action, defenses):
    bob = {"weapon": "knife", "armor": "steel helmet; Plate (2: chest)", "unarmed": 0, "agl": 2}
    bout = twilight(ann={"weapon": "bottle", "con": 4}, bob=bob, cat=CAT)
    rows = agrees_with_the_replay(bout, "ann", action)
    assert list(rows) == defenses


def test_outstanding_damage_on_a_graded_npc_equals_the_replay():
    bout = twilight(
        "gm /encounter set setting:outstanding-damage value:on", "gm /npc add sheet:novice", "gm /orders defense:ask"
    )
    action = "/strike target:Novice"
    agrees_with_the_replay(bout, "ann", action)


@pytest.mark.parametrize(
    "action",
    [
        "/strike target:Scum option:full",
        "/kick target:Scum aimed:head",
        "/throw target:Scum",
        "/sweep target:Scum pool:1",
        "/hold target:Scum",
        "/attack target:Scum",
    ],
)
def test_shadowrun_equals_the_replay(action):
    small = {"body": 2, "strength": 3, "unarmed": 1, "armed": 1}
    bout = shadowrun(
        van=small | {"weapon": "knife", "body": 1},
        scum=small,
        cat=SCUM,
        dice="4 2 1",
    )
    rows = agrees_with_the_replay(bout, "van", action)
    assert list(rows) == ["counter", "parry", "none"]


@pytest.mark.parametrize(
    ("van", "scum", "action"),
    [
        ({"unarmed-damage": "(STR)S"}, {"unarmed-damage": "5L"}, "/strike target:Scum"),
        ({"weapon": "Prod (reach 0, 6M stun, half impact)"}, {"armor": "armor jacket"}, "/attack target:Scum"),
        ({"body": 1}, {"threat": 1, "body": 1}, "/strike target:Scum"),
        (
            {"armor": "full heavy armor", "quickness": 3, "body": 1, "reaction": 5},
            {"body": 1},
            "/strike target:Scum option:full",
        ),
        ({"karma": 3}, {"karma": 3}, "/kick target:Scum"),
    ],
    ids=["own damage", "half impact", "threat", "heavy armor", "karma is left out"],
)
def test_shadowruns_book_rules_equal_the_replay(van, scum, action):
    small = {"body": 2, "strength": 3, "unarmed": 1, "armed": 1}
    bout = shadowrun(van=small | van, scum=small | scum, cat=SCUM, dice="4 2 1")
    agrees_with_the_replay(bout, "van", action)


def test_counted_friends_equal_the_replay():
    small = {"body": 1, "strength": 3, "unarmed": 1}
    before = ("gm /encounter set setting:knockdown value:off", "gm /gm side target:Scum side:Them")
    bout = shadowrun(*before, van=small, scum=small, cat=SCUM | small, dice="2 2 6")
    bout.play("cat /kick target:Scum pool:0", "scum /defend defense:none | d6 1")
    rows = agrees_with_the_replay(bout, "van", "/strike target:Scum")
    assert rows["none"].lands == Fraction(2, 3)


@pytest.mark.parametrize("action", ["/strike target:Bob aimed:head", "/dive target:Bob"])
def test_stun_equals_the_replay(action):
    bout = twilight(
        "gm /encounter set setting:stun value:on", ann={"con": 4}, bob={"con": 4}, cat=CAT | {"initiative": 3}, dan=CAT
    )
    agrees_with_the_replay(bout, "ann", action)


@pytest.mark.parametrize(
    ("before", "action"),
    [
        ([], "/shoot target:Bob with:Cannon (range 9, 1d2+9, pen 1, recoil 0) shots:2"),
        ([], "/shoot target:Bob with:Cannon (range 9, 1d2+5, pen 1, recoil 0) shots:5 aimed:head"),
        (["stun value:on"], "/shoot target:Bob with:Popgun (range 9, 1d2+1, pen 1) shots:2"),
        (["knockdown value:on"], "/shoot target:Bob with:Popgun (range 9, 1d3, recoil 0) shots:2"),
        (["knockdown value:on"], "/shoot target:Novice with:Cannon (range 9, 1d2+29, recoil 0) shots:2"),
        ([], "/shoot target:Bob with:throwing knife"),
    ],
)
def test_twilights_shots_equal_the_replay(before, action):
    settings = (f"gm /encounter set setting:{each}" for each in before)
    bout = twilight(*settings, "gm /npc add sheet:novice", ann={"small-arms": 4}, bob={"armor": "flak jacket"})
    agrees_with_the_replay(bout, "ann", action)


@pytest.mark.parametrize("options", ["", "with:SMG burst:True aimed:head", "with:taser", "with:shuriken"])
@pytest.mark.parametrize("scum", [{}, {"threat": 2}])
def test_shadowruns_shots_equal_the_replay(options, scum):
    van = {"firearms": 3, "throwing": 2, "ranged": "heavy pistol"}
    bout = shadowrun("scum /orders pool:2", van=van, scum={"body": 2, "willpower": 2, "armor": "lined coat"} | scum)
    assert list(agrees_with_the_replay(bout, "van", f"/shoot target:Scum {options}")) == ["dodge", "none"][bool(scum) :]


def test_escapes_equal_every_dice_sequence():
    grappled = twilight(cat=CAT).play("ann /grapple target:Bob | d20 2", "bob /defend defense:none")
    held = shadowrun(van={"unarmed": 2}, scum={"unarmed": 2}).play(
        "van /hold target:Scum", "scum /defend defense:none | d6 4 1", "van /next"
    )
    for bout, user in ((grappled, "bob"), (held, "scum")):
        outcomes = every_sequence(partial(apply, bout.state, command_of(user, "/escape"), tactics=TACTICS))
        loosened = sum(
            chance for (_, events), chance in outcomes if any(isinstance(e, HoldChanged) and e.change for e in events)
        )
        assert 0 < odds(bout, user, "/escape")[None].lands == loosened


def successes(dice, tn):
    return dice @ icepool.d6.explode(depth=3).map(lambda total: int(total >= tn))


@pytest.mark.parametrize(("modifier", "tn"), [(0, 4), (3, 7), (10, 14)])
def test_large_pools_agree_with_icepool(modifier, tn):
    big = {"unarmed": 20, "pool": 20, "body": 12, "strength": 9}
    bout = shadowrun("scum /orders pool:10", van=big, scum=big | {"armor": "armor jacket"}, dice="6 1")
    row = odds(bout, "van", f"/strike target:Scum pool:10 modifier:{modifier}")["counter"]

    def boxes(net, resisted):
        level = min(3, 1 + net // 2) - resisted // 2
        return 0 if net < 0 or level < 0 else (1, 3, 6, 10)[level]

    pairs = (successes(30, tn), successes(30, 4))
    won = icepool.map(lambda mine, theirs: mine - theirs if mine else -1, *pairs)
    lost = icepool.map(lambda mine, theirs: theirs - mine if theirs > mine else -1, *pairs)
    assert (row.lands, row.backfires) == (won.probability(">=", 0), lost.probability(">=", 0))
    assert row.target.exact(row.target.damage) == icepool.map(boxes, won, successes(12, 6)).mean()
    assert row.attacker.exact(row.attacker.damage) == icepool.map(boxes, lost, successes(12, 9)).mean()


def test_odds_out_of_turn_suppose_the_next_action():
    bout = twilight().play("ann /strike target:Bob | d20 14")
    assert odds(bout, "ann", "/kick target:Bob")["block"].lands == Fraction(13, 20) * Fraction(3, 4)
    bout.state = structs.replace(bout.state, phase="gathering", actions=())
    assert odds(bout, "bob", "/kick")["none"].lands == Fraction(1, 2)


def test_a_twilight_throw_is_judged_against_a_hit():
    for bout in (twilight(), twilight().play("ann /kick target:Bob | d20 2")):
        row = odds(bout, "bob", "/throw target:Ann")["throw"]
        assert (row.lands, row.backfires) == (Fraction(3, 4), Fraction(1, 16))


def test_refusals():
    bout = twilight("gm /npc add sheet:novice name:Novice secret:True", ann={"weapon": "Nuke (short, 0, 500d10000)"})
    for action, saying in [
        ("/kick target:Novice", "secret"),
        ("/attack target:Bob", "200 different"),
        ("/sweep target:Bob", "another game"),
    ]:
        with pytest.raises(Refusal, match=saying):
            odds(bout, "ann", action)
