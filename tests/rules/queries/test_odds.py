from fractions import Fraction

import icepool
import pytest
from msgspec import structs

from rules import commands as c
from rules.dice import RecordedDice
from rules.engine.apply import apply
from rules.errors import Refusal
from rules.events import HoldChanged, Verdict
from rules.games import fight_of
from rules.queries.odds import forecast
from rules.queries.secrecy import PUBLIC
from tests.support.bout import CAT, SCUM, caller, command_of, shadowrun, twilight


class NeedsDie(Exception):
    pass


def every_sequence(state, command):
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
            yield *apply(state, command, RecordedDice(die)), chance
        except NeedsDie as need:
            [sides] = need.args
            prefixes += [((*faces, face), chance / sides) for face in range(1, sides + 1)]


def by_brute_force(state, attack, defense):
    def damage(state, name):
        return sum(next(each for each in state.fighters if each.name == name).damage.values())

    attacker, declared = fight_of(state)[state.actions[0].fighter].name, {}
    for after, events, chance in every_sequence(state, attack):
        declared.setdefault((repr(after), bool(after.exchanges) or repr(events)), [after, events, 0])[2] += chance
    totals = [Fraction(0)] * 4
    for after, events, chance in declared.values():
        answer = c.Defend(defense, actor=attack.target, by=caller("gm"))
        for end, last_events, more in every_sequence(after, answer) if after.exchanges else [(after, events, 1)]:
            [verdict] = [event for event in last_events if isinstance(event, Verdict)]
            harm = [damage(end, name) - damage(state, name) for name in (attack.target, attacker)]
            totals = [
                sum_ + chance * more * n
                for sum_, n in zip(totals, (verdict.landed, verdict.backfired, *harm), strict=True)
            ]
    return totals


def odds(bout, user, action):
    rows = forecast(bout.state, command_of(user, action), PUBLIC).rows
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
def test_twilight_equals_every_dice_sequence(action, defenses):
    bob = {"weapon": "knife", "armor": "steel helmet; Plate (2: chest)", "unarmed": 0, "agl": 2}
    bout = twilight(ann={"weapon": "bottle", "con": 4}, bob=bob, cat=CAT)
    rows = odds(bout, "ann", action)
    assert list(rows) == defenses
    for defense, row in rows.items():
        assert list(row[1:]) == by_brute_force(bout.state, command_of("ann", action), defense), defense


def test_outstanding_damage_on_a_graded_npc_equals_every_dice_sequence():
    bout = twilight(
        "gm /encounter set setting:outstanding-damage value:on", "gm /npc add sheet:novice", "gm /orders defense:ask"
    )
    action = "/strike target:Novice"
    assert list(odds(bout, "ann", action)["none"][1:]) == by_brute_force(bout.state, command_of("ann", action), "none")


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
def test_shadowrun_equals_every_dice_sequence(action):
    small = {"body": 2, "strength": 3, "unarmed": 1, "armed": 1}
    bout = shadowrun(
        "gm /encounter set setting:knockdown value:off",
        van=small | {"weapon": "knife", "body": 1},
        scum=small,
        cat=SCUM,
        dice="4 2 1",
    )
    rows = odds(bout, "van", action)
    assert list(rows) == ["counter", "parry", "none"]
    for defense, row in rows.items():
        assert list(row[1:]) == by_brute_force(bout.state, command_of("van", action), defense), defense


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
def test_shadowruns_book_rules_equal_every_dice_sequence(van, scum, action):
    small = {"body": 2, "strength": 3, "unarmed": 1, "armed": 1}
    bout = shadowrun(
        "gm /encounter set setting:knockdown value:off", van=small | van, scum=small | scum, cat=SCUM, dice="4 2 1"
    )
    rows = odds(bout, "van", action)
    bout.play("gm /orders karma:never as:*")
    for defense, row in rows.items():
        assert list(row[1:]) == by_brute_force(bout.state, command_of("van", action), defense), defense


def test_counted_friends_equal_every_dice_sequence():
    small = {"body": 1, "strength": 3, "unarmed": 1}
    before = ("gm /encounter set setting:knockdown value:off", "gm /gm side target:Scum side:Them")
    bout = shadowrun(*before, van=small, scum=small, cat=SCUM | small, dice="2 2 6")
    bout.play("cat /kick target:Scum pool:0", "scum /defend defense:none | d6 1")
    rows = odds(bout, "van", "/strike target:Scum")
    assert rows["none"].lands == Fraction(2, 3)
    for defense, row in rows.items():
        assert list(row[1:]) == by_brute_force(bout.state, command_of("van", "/strike target:Scum"), defense), defense


@pytest.mark.parametrize(
    ("action", "defense"), [("/strike target:Bob aimed:head", "block"), ("/dive target:Bob", "none")]
)
def test_stun_equals_every_dice_sequence(action, defense):
    bout = twilight(
        "gm /encounter set setting:stun value:on", ann={"con": 4}, bob={"con": 4}, cat=CAT | {"initiative": 3}, dan=CAT
    )
    assert list(odds(bout, "ann", action)[defense][1:]) == by_brute_force(
        bout.state, command_of("ann", action), defense
    )


def test_escapes_equal_every_dice_sequence():
    grappled = twilight(cat=CAT).play("ann /grapple target:Bob | d20 2", "bob /defend defense:none")
    held = shadowrun(van={"unarmed": 2}, scum={"unarmed": 2}).play(
        "van /hold target:Scum", "scum /defend defense:none | d6 4 1", "van /next"
    )
    for bout, user in ((grappled, "bob"), (held, "scum")):
        outcomes = every_sequence(bout.state, command_of(user, "/escape"))
        loosened = sum(
            chance for _, events, chance in outcomes if any(isinstance(e, HoldChanged) and e.change for e in events)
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
    assert row.damage == icepool.map(boxes, won, successes(12, 6)).mean()
    assert row.damage_back == icepool.map(boxes, lost, successes(12, 9)).mean()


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
