import pytest

from rules.errors import Refusal
from rules.twilight.model import BlockPaid, Checked, Located
from rules.twilight.sheet import SHEETS
from tests.support.bout import ANN, BOB, CAT, twilight

SURPRISE_BOB = "gm /gm condition target:Bob condition:surprised"
TAKE = "bob /defend defense:none"


def setting(name, value):
    return f"gm /encounter set setting:{name} value:{value}"


def targets(bout):
    return [check.working.task.target for check in bout.all(Checked) if not check.recap]


@pytest.mark.parametrize(("key", "value"), [("str", 0), ("agl", 21), ("initiative", 0), ("unarmed", -1), ("armed", 21)])
def test_t1_ranges(key, value):
    with pytest.raises(Refusal, match=f"not {value}"):
        SHEETS.build(ANN | {key: value})


def test_t2_assets():
    derived = SHEETS.derived(SHEETS.build(ANN | {"acrobatics": 3}))
    assert derived == {"Unarmed asset": 13, "Armed asset": 12, "Agility asset": 10, "UCD": 4}
    assert targets(twilight(ann={"acrobatics": 3}).play("ann /leapkick target:Bob | d20 1")) == [10]
    assert targets(twilight().play("bob /check what:con | d20 1")) == [5]


@pytest.mark.parametrize(
    ("changes", "ucd"), [({"unarmed": 6}, 4), ({"unarmed": 7}, 5), ({"unarmed": 0}, 1), ({"ucd": 9}, 9)]
)
def test_t3_ucd(changes, ucd):
    assert twilight(SURPRISE_BOB, ann=changes).play("ann /strike target:Bob aimed:chest")["Bob"].damage == {
        "chest": ucd
    }


@pytest.mark.parametrize(
    ("difficulty", "target"), [("Easy", 52), ("Average", 26), ("Difficult", 13), ("Formidable", 6), ("Impossible", 3)]
)
def test_t4_targets(difficulty, target):
    assert targets(twilight().play(f"ann /check what:Unarmed difficulty:{difficulty} | d20 2")) == [target]


@pytest.mark.parametrize(
    ("options", "face", "success"),
    [("", 8, True), ("", 9, False), ("difficulty:Easy", 19, True), ("difficulty:Easy", 20, False)],
)
def test_t4_at_or_under_but_never_20(options, face, success):
    assert twilight().play(f"ann /check what:STR {options} | d20 {face}").all(Checked)[0].success is success


def test_t4_a_1_succeeds_against_a_target_of_0():
    [check] = twilight(ann={"con": 3}).play("ann /check what:CON difficulty:Impossible | d20 1").all(Checked)
    assert (check.working.task.target, check.success) == (0, True)


@pytest.mark.parametrize(
    ("unarmed", "options", "target"),
    [
        (None, "", 4),
        (0, "", 8),
        (None, "modifier:-1", 8),
        (5, "modifier:-4", 52),
        (5, "aimed:head modifier:4", 3),
        (None, "aimed:head modifier:-1", 4),  # the shifts add up before they are stopped
    ],
)
def test_t5_shifts(unarmed, options, target):
    assert targets(twilight(ann={"unarmed": unarmed}).play(f"ann /strike target:Bob {options} | d20 1")) == [target]


def test_t5_a_modifier_is_at_most_four_and_shifts_both_checks_of_a_throw():
    bout = twilight().refuses("ann /strike target:Bob modifier:5", "-4 (easier) to +4")
    bout.play("ann /strike target:Bob | d20 2", "bob /throw modifier:-1 | d20 10 10 1, d10 4")
    assert targets(bout) == [10, 10, 7]


@pytest.mark.parametrize(("faces", "catastrophic"), [("15", False), ("16 6", False), ("16 7", True)])
def test_t6_a_miss_by_ten_is_rolled_again(faces, catastrophic):
    bout = twilight().play(f"ann /kick target:Bob aimed:head | d20 {faces}")
    assert bout.all(Checked)[0].catastrophic is catastrophic
    assert bout.up == ["Bob"]


def test_t6_defenses_are_not_rolled_again_but_escapes_and_checks_are():
    bout = twilight().play("ann /strangle target:Bob | d20 2", "bob /defend defense:block | d20 20")
    assert bout.play("bob /escape | d20 20 11").all(Checked)[0].catastrophic
    assert bout.play("bob /check what:CON | d20 15 6").all(Checked)[0].catastrophic


def test_t7_second_actions_and_ties():
    bout = twilight(
        ann={"initiative": 7}, bob={"agl": 9}, cat=CAT | {"initiative": 3, "agl": 7}, dan=CAT | {"initiative": 5}
    )
    assert bout.order == [("Ann", 7), ("Dan", 5), ("Bob", 3), ("Ann", 3), ("Cat", 3)]


@pytest.mark.parametrize("second", ["strike", "kick", "leapkick", "dive", "grapple", "strangle"])
def test_t8_one_unarmed_attack_a_turn(second):
    bout = twilight(ann={"initiative": 8}).play("ann /strike target:Bob | d20 14")
    bout.refuses(f"ann /{second} target:Bob", "one unarmed attack")
    assert bout.play("ann /wield weapon:knife").up == ["Bob"]


def test_t8_an_escape_is_no_attack_and_a_throw_counts_only_once_its_second_check_is_rolled():
    quick = {"initiative": 6, "agl": 4}
    bout = twilight(ann={"initiative": 9}, bob=quick).play("ann /grapple target:Bob | d20 2", "bob /throw | d20 6")
    assert not bout.play("bob /escape | d20 9")["Bob"].attacked_unarmed
    bout = twilight(ann={"initiative": 9}, bob=quick).play("ann /strike target:Bob | d20 2", "bob /throw | d20 5 6")
    bout.play("ann /next").refuses("bob /kick target:Ann", "one unarmed attack")


@pytest.mark.parametrize(("to", "up"), [(20, "Ann"), (-21, "Bob"), (30, "Bob")])
def test_t9_moving(to, up):
    assert twilight().refuses("ann /move to:31", "31 m").play(f"ann /move to:{to}").up == [up]


def test_t9_once_an_action_and_crawling():
    twilight().play("ann /move to:1").refuses("ann /move to:2", "already moved")
    bout = twilight("gm /gm condition target:Ann condition:prone").refuses("ann /move to:3", "crawl 2 m")
    assert bout.play("ann /move to:2").up == ["Bob"]


@pytest.mark.parametrize(
    ("weapon", "move", "reach"),
    [("none", "kick", 2), ("knife", "attack", 2), ("spear", "attack", 3), ("spear", "kick", 2)],
)
def test_t10_reach(weapon, move, reach):
    bout = twilight(f"gm /gm place target:Bob at:{reach + 1}", ann={"weapon": weapon})
    bout.refuses(f"ann /{move} target:Bob", f"{reach + 1} m away")
    assert bout.play(f"gm /gm place target:Bob at:{reach}", f"ann /{move} target:Bob | d20 15").up == ["Bob"]


def test_t10_first_turn_of_contact():
    bout = twilight("gm /gm place target:Bob at:4", bob={"weapon": "spear"}).play("ann /next", "bob /next")
    bout.play("ann /move to:3").refuses("ann /grapple target:Bob", "first turn of contact")
    bout.play("ann /next", "bob /next", "ann /strike target:Bob | d20 14", "gm /npc add sheet:novice name:Late at:3")
    bout.play("bob /next").refuses("gm /strike target:Bob", "first turn of contact")


def test_t10_a_long_weapon_does_not_protect_from_another_or_the_surprised():
    assert twilight(ann={"weapon": "axe"}, bob={"weapon": "spear"}).play("ann /attack target:Bob | d20 2").defenses
    assert twilight(SURPRISE_BOB, bob={"weapon": "spear"}).play("ann /kick target:Bob aimed:chest")["Bob"].damage


def test_t11_the_prone():
    bout = twilight(*(f"gm /gm condition target:{name} condition:prone" for name in ("Ann", "Bob")))
    bout.refuses("ann /leapkick target:Bob", "prone").refuses("ann /dive target:Bob", "prone")
    assert bout.play("ann /kick target:Bob | d20 2").defenses == ["block"]


@pytest.mark.parametrize(
    ("move", "face", "damage"),
    [
        ("strike", 1, {"head": 5}),
        ("strike", 6, {"abdomen": 5}),
        ("kick", 1, {"abdomen": 7}),
        ("kick", 6, {"left leg": 7}),
    ],
)
def test_t12_t13_location_and_damage(move, face, damage):
    bout = twilight(ann={"ucd": 5}).play(f"ann /{move} target:Bob | d20 13", f"{TAKE} | d6 {face}")
    assert bout["Bob"].damage == damage


def test_t12_the_surprised_and_the_unconscious_are_hit_with_no_check():
    assert twilight(SURPRISE_BOB).play("ann /strike target:Bob | d6 2")["Bob"].damage == {"right arm": 4}
    bout = twilight("gm /gm condition target:Bob condition:unconscious")
    assert bout.play("ann /kick target:Bob aimed:chest | d20 9")["Bob"].damage == {"chest": 6}  # the d20 is to wake


@pytest.mark.parametrize(
    ("move", "value", "taken", "recoil"),
    [
        ("strike", 1, {"chest": 3}, {"right arm": 1}),
        ("kick", 3, {"chest": 1}, {"right leg": 3}),
        ("strike", 9, {}, {"right arm": 2}),
    ],
)
def test_t14_armor_and_recoil(move, value, taken, recoil):
    bout = twilight(SURPRISE_BOB, ann={"ucd": 5, "armor": "Pads (5: arms, legs)"}, bob={"armor": f"P ({value}: chest)"})
    bout.play(f"ann /{move} target:Bob aimed:chest")
    assert (bout["Bob"].damage, bout["Ann"].damage) == (taken, recoil)


@pytest.mark.parametrize(
    ("faces", "cost", "turn"), [("d20 12", "action", 2), ("d20 2", "nothing", 1), ("d20 13, d6 4", None, 1)]
)
def test_t15_what_a_block_costs(faces, cost, turn):
    bout = twilight(bob={"str": 12, "unarmed": 12}).play(
        "ann /strike target:Bob | d20 2", f"bob /defend defense:block | {faces}"
    )
    assert ([paid.cost for paid in bout.all(BlockPaid)], bout.state.turn) == ([cost] if cost else [], turn)
    assert bool(bout["Bob"].damage) is (cost is None)


def test_t15_no_action_no_block():
    assert twilight().play("ann /next", "bob /strike target:Ann | d20 2, d6 4")["Ann"].damage == {"chest": 2}


def test_t15_a_late_block_borrows_once():
    bout = twilight(setting("late-block", "on"), ann={"initiative": 8}, cat=CAT).play("ann /next", "ann /next")
    bout.play("bob /strike target:Ann | d20 2", "ann /defend defense:block | d20 6")
    bout.play("cat /strike target:Ann | d20 2, d6 4")
    assert bout.order == [("Ann", 4), ("Bob", 3), ("Cat", 2)]


def test_t15_the_debt_lapses_in_a_turn_without_an_action():
    bout = twilight(setting("late-block", "on"), cat=CAT).play("ann /next", "bob /strike target:Ann | d20 2")
    bout.play("ann /defend defense:block | d20 6", "gm /gm condition target:Ann condition:unconscious")
    assert bout.play("cat /next | d20 9", "gm /gm turn | d20 1").up == ["Ann"]


@pytest.mark.parametrize(
    ("move", "faces", "damage", "holds"),
    [
        ("strike", "d20 6, d6 4", {"chest": 4}, []),
        ("strike", "d20 5 6", {}, []),
        ("grapple", "d20 6", {}, [("Ann", "grapple", 4)]),
        ("grapple", "d20 5 6", {}, [("Ann", "grapple", 4)]),
        ("strangle", "d20 10 6", {}, []),
        ("strangle", "d20 11", {}, [("Ann", "strangle", 4)]),
    ],
)
def test_t16_a_throw_that_fails(move, faces, damage, holds):
    bout = twilight().play(f"ann /{move} target:Bob | d20 2", f"bob /defend defense:throw | {faces}")
    assert (bout["Bob"].damage, bout.holds("Bob"), bout.conditions("Ann")) == (damage, holds, [])


@pytest.mark.parametrize(("landing", "damage"), [(7, 5), (8, 12)])
def test_t17_a_throw(landing, damage):
    bout = twilight(ann={"con": 7, "armor": "flak jacket"}).play("ann /grapple target:Bob | d20 2")
    bout.play(f"bob /throw target:Ann | d20 5 5 {landing}, d10 4")
    assert (bout["Ann"].damage, bout.conditions("Ann"), bout.holds("Bob")) == ({"chest": damage}, ["prone"], [])
    assert bout["Bob"].damage == {}


@pytest.mark.parametrize(
    ("leap", "avoid", "to_bob", "to_ann"),
    [
        (7, "d20 6, d10 4", {"chest": 8}, {"right leg": 1}),
        (7, "d20 5", {}, {}),
        (8, "d20 6, d10 4 9", {"chest": 3}, {"left leg": 6}),
        (8, "d20 5, d10 2", {}, {"right arm": 6}),
    ],
)
def test_t18_leaping_kick(leap, avoid, to_bob, to_ann):
    bout = twilight(bob={"armor": "flak jacket"}).play(f"ann /leapkick target:Bob | d20 {leap}")
    assert bout.defenses == ["avoid"]
    bout.play(f"bob /defend defense:avoid | {avoid}")
    assert (bout["Bob"].damage, bout["Ann"].damage) == (to_bob, to_ann)
    assert (bout["Bob"].prone, bout["Ann"].prone, bout.up) == (bool(to_bob), leap == 8, ["Bob"])


def test_t18_the_attackers_con():
    bout = twilight(setting("leapkick-con", "attacker"), SURPRISE_BOB).play("ann /leapkick target:Bob | d20 1, d10 4")
    assert bout["Bob"].damage == {"chest": 12}


@pytest.mark.parametrize(
    ("answer", "to_bob", "to_ann"),
    [
        ("avoid | d20 10", 0, 0),
        ("avoid | d20 11, d6 4, d10 4", 1, 0),
        ("none | d6 3", 0, 0),
        ("none | d6 1, d10 4", 0, 2),
    ],
)
def test_t19_diving_blow(answer, to_bob, to_ann):
    vest = {"armor": "Kevlar vest"}
    bout = twilight(ann=vest | {"con": 4}, bob=vest).play("ann /dive target:Bob", f"bob /defend defense:{answer}")
    assert [bout[name].damage.get("chest", 0) for name in ("Bob", "Ann")] == [to_bob, to_ann]
    assert (bout["Bob"].prone, bout["Ann"].prone) == (to_bob > 0, to_bob == 0)


def test_t19_the_surprised_have_con_alone():
    assert twilight(SURPRISE_BOB).play("ann /dive target:Bob | d6 1, d10 4")["Bob"].damage == {"chest": 8}


def test_t20_each_attacker_and_each_kind_is_a_hold_of_its_own():
    bout = twilight(SURPRISE_BOB, cat=CAT).play("ann /grapple target:Bob | d20 14", "cat /grapple target:Bob | d20 12")
    bout.play("ann /strangle target:Bob | d20 3", TAKE)
    assert bout.holds("Bob") == [("Ann", "grapple", 4), ("Cat", "grapple", 3), ("Ann", "strangle", 4)]
    assert bout.conditions("Bob") == []


@pytest.mark.parametrize(
    ("ucd", "control", "controlled"),
    [(6, "exceed", False), (7, "exceed", True), (6, "equal", True), (5, "equal", False)],
)
def test_t21_control(ucd, control, controlled):
    bout = twilight(SURPRISE_BOB, f"{setting('control', control)} save:True", ann={"ucd": ucd})
    assert bout.play("ann /grapple target:Bob | d20 2").conditions("Bob") == ["controlled"] * controlled


def test_t21_control_changes_only_with_the_hits():
    bout = twilight(ann={"ucd": 6}).play("ann /grapple target:Bob | d20 2", TAKE)
    bout.play("gm /gm damage target:Bob amount:23 location:left leg")  # STR is now 3
    assert bout.conditions("Bob") == []
    assert bout.play("bob /escape | d20 1 1").holds("Bob") == [("Ann", "grapple", 5)]
    assert bout.conditions("Bob") == []
    bout.play("ann /grapple target:Bob | d20 2", TAKE, "gm /gm heal target:Bob").edit("Bob", str=20)
    assert bout.conditions("Bob") == ["controlled"]


def test_t22_the_controlled():
    bout = twilight(ann={"ucd": 7}, bob={"weapon": "knife"}, cat=CAT).play("ann /grapple target:Bob | d20 2", TAKE)
    for action in (
        "strike target:Ann",
        "attack target:Ann",
        "strangle target:Ann",
        "grapple target:Cat",
        "wield weapon:axe",
    ):
        bout.refuses(f"bob /{action}", "controlled")
    bout.refuses("bob /move to:1", "controlled").play(
        "bob /wait", "cat /strike target:Bob | d20 2, d6 4", "bob /act what:shouts"
    )
    assert bout["Bob"].damage == {"chest": 3}


def test_t23_escape():
    bout = twilight(SURPRISE_BOB, ann={"ucd": 3}, cat=CAT).play(
        "ann /grapple target:Bob | d20 2", "cat /grapple target:Bob | d20 2"
    )
    bout.play("ann /next", "bob /escape | d20 10")
    assert bout.holds("Bob") == [("Ann", "grapple", 1), ("Cat", "grapple", 3)]
    bout.play("gm /gm turn target:Bob", "bob /escape target:Ann | d20 10")
    assert bout.holds("Bob") == [("Cat", "grapple", 3)]
    bout.play("gm /gm turn target:Bob").refuses("bob /escape target:Ann", "held by Cat")
    assert bout.play("bob /escape | d20 11").holds("Bob") == [("Cat", "grapple", 3)]


def test_t24_strangling():
    bout = twilight(SURPRISE_BOB, ann={"weapon": "garrote"}, bob={"armor": "steel helmet"})
    bout.play("ann /strangle target:Bob | d20 14")
    assert (bout.conditions("Bob"), bout["Bob"].damage) == (["controlled", "prone", "unconscious"], {})
    assert bout.play("ann /next")["Bob"].damage == {"head": 8}
    assert bout.play("ann /wield weapon:none", "ann /next")["Bob"].damage == {"head": 12}
    assert bout.play("ann /release", "ann /next | d20 2").conditions("Bob") == ["prone"]


def test_t24_only_the_oldest_strangle_does_damage_and_none_after_a_gm_wakes_them():
    bout = twilight(SURPRISE_BOB, ann={"ucd": 7}, bob={"con": 20}, cat=CAT | {"ucd": 9})
    bout.play("ann /strangle target:Bob | d20 2", "cat /strangle target:Bob | d20 2", "gm /gm turn")
    assert bout["Bob"].damage == {"head": 7}
    bout.play("gm /gm condition target:Bob condition:unconscious remove:True", "gm /gm turn")
    assert (bout["Bob"].damage, bout.conditions("Bob")) == ({"head": 7}, ["controlled", "prone"])


def test_t25_weapons():
    bout = twilight(ann={"weapon": "knife"}).play("ann /attack target:Bob aimed:head | d20 7, d6 3")
    assert (targets(bout), bout["Bob"].damage) == ([7], {"head": 3})
    bout = twilight(ann={"weapon": "Anvil (short, -20, 1d6-9)"}).play("ann /attack target:Bob | d20 1, d10 10, d6 3")
    assert (targets(bout), bout["Bob"].damage) == ([1], {})


def test_t25_an_imposed_location():
    bout = twilight().refuses("ann /kick target:Bob location:head", "Only a GM")
    bout.refuses("gm /kick target:Bob location:head aimed:chest as:Ann", "not both")
    assert bout.play("gm /kick target:Bob location:head as:Ann | d20 13", TAKE)["Bob"].damage == {"head": 6}


def test_t26_blocking_weapons():
    knife = {"weapon": "knife"}
    bout = twilight(ann=knife, bob=knife | {"armor": "flak jacket"}).play("ann /attack target:Bob | d20 2")
    assert bout.defenses == ["block"]
    bout.play("bob /defend defense:block | d20 5, d10 4, d6 6")
    assert (targets(bout), bout["Bob"].damage, bout["Ann"].damage) == ([4], {"chest": 4}, {})
    assert (
        twilight(ann=knife, bob={"weapon": "garrote"}).play("ann /attack target:Bob | d20 2, d10 4, d6 1")["Bob"].damage
    )
    twilight(ann={"weapon": "garrote"}).refuses("ann /attack target:Bob", "/strangle")
    assert twilight(ann=knife, bob=knife).play("ann /kick target:Bob | d20 2").defenses == ["block", "throw"]


@pytest.mark.parametrize(("value", "face", "damage"), [("on", 3, 6), ("on", 4, 2), ("off", 3, 2)])
def test_t27_outstanding_damage_doubles_before_armor(value, face, damage):
    bout = twilight(f"{setting('outstanding-damage', value)} save:True", bob={"armor": "flak jacket"})
    assert bout.play(f"ann /strike target:Bob | d20 {face}", f"{TAKE} | d6 4")["Bob"].damage == {"chest": damage}


def test_t28_locations():
    rolled = [
        twilight().play(f"gm /gm hit target:Bob damage:1 | d10 {n}").all(Located)[0].location for n in range(1, 11)
    ]
    assert rolled == ["head", "right arm", "left arm", "chest", *["abdomen"] * 2, *["right leg"] * 2, *["left leg"] * 2]


@pytest.mark.parametrize(
    ("location", "amount", "level", "initiative", "conditions"),
    [
        ("chest", 16, "scratch", 7, []),
        ("chest", 17, "slight wound", 6, []),
        ("chest", 33, "slight wound", 6, []),
        ("chest", 34, "serious wound", 4, []),
        ("left arm", 44, "serious wound", 4, []),
        ("left arm", 45, "critical wound", None, ["dying", "prone", "unconscious"]),
        ("head", 11, "serious wound", None, ["prone", "unconscious"]),
        ("head", 21, "critical wound", None, ["dead"]),
    ],
)
def test_t29_wounds(location, amount, level, initiative, conditions):
    bout = twilight(f"gm /gm damage target:Bob amount:{amount} location:{location}", bob={"initiative": 7})
    first = next((at for name, at in bout.order if name == "Bob"), None)
    assert (bout.health("Bob").level, first, bout.conditions("Bob")) == (level, initiative, conditions)


@pytest.mark.parametrize(("ucd", "damage"), [(None, 2), (7, 3), (1, 1)])
def test_t29_halved_strength_counts_at_once_but_not_in_capacities(ucd, damage):
    bout = twilight(ann={"ucd": ucd}).play("gm /gm damage target:Ann amount:29 location:left arm")
    assert targets(bout.play("ann /strike target:Bob | d20 9")) == [9]
    assert bout.play(f"{TAKE} | d6 4")["Bob"].damage == {"chest": damage}
    assert [gauge.capacity for gauge in bout.health("Ann").gauges] == [12, 42, 28, 28, 28, 28, 28]


def test_t29_initiative_stays_at_1():
    assert twilight("gm /gm damage target:Bob amount:23 location:abdomen").order[-1] == ("Bob", 1)


def test_t30_one_thing_each_in_order_of_joining():
    bout = twilight(
        "gm /gm damage target:Ann amount:29 location:abdomen",
        "gm /gm damage target:Bob amount:11 location:head",
        cat=CAT,
    )
    bout.play("gm /gm damage target:Cat amount:99 location:chest", "gm /gm turn | d20 7 2")
    assert targets(bout) == [6, 2]
    assert [bout.conditions(name) for name in ("Ann", "Bob")] == [["prone", "unconscious"], ["prone"]]


def test_t31_knockdown_counts_the_turn_whatever_is_healed():
    hurt = "gm /gm damage target:Bob amount:{} location:chest".format
    assert not twilight().play(hurt(9))["Bob"].prone
    bout = twilight(setting("knockdown", "on")).play(hurt(5), "gm /gm turn", hurt(5), "gm /gm heal target:Bob")
    assert not bout["Bob"].prone
    assert bout.play(hurt(1))["Bob"].prone


@pytest.mark.parametrize(
    ("amount", "level", "conditions"),
    [
        (1, "slight", []),
        (20, "slight", []),
        (21, "serious", []),
        (39, "serious", []),
        (40, "critical", ["dying", "prone", "unconscious"]),
        (59, "critical", ["dying", "prone", "unconscious"]),
        (60, "critical", ["dead"]),
    ],
)
def test_t32_one_track(amount, level, conditions):
    bout = twilight("gm /npc add sheet:novice").play(
        f"gm /gm damage target:Novice amount:{amount} location:head", "gm /gm turn"
    )
    assert (bout.health("Novice").level, bout.conditions("Novice")) == (f"{level} wound", conditions)


def test_t32_grades_and_their_heads():
    figures = {
        name: tuple(values[key] for key in ("initiative", "str", "unarmed")) for name, values in SHEETS.stock.items()
    }
    assert figures == {"novice": (1, 6, 3), "experienced": (3, 6, 5), "veteran": (4, 7, 6), "elite": (5, 8, 7)}
    bout = twilight("gm /npc add sheet:novice armor:steel helmet", "dan /join sheet:novice name:Dan")
    bout.play("gm /gm hit target:Novice damage:5 location:head", "gm /gm hit target:Dan damage:13 location:head")
    assert (bout["Novice"].damage, bout["Dan"].damage, bout["Dan"].unconscious) == ({"head": 6}, {"head": 13}, True)


def test_t33_auto_orders_block_or_avoid_and_never_throw():
    auto = "bob /orders defense:auto"
    assert twilight(auto).play("ann /strike target:Bob | d20 2 5")["Bob"].damage == {}
    assert twilight(auto).play("ann /dive target:Bob | d20 5")["Ann"].prone
    assert twilight(auto).play("ann /grapple target:Bob | d20 2").holds("Bob") == [("Ann", "grapple", 4)]


def test_t34_the_location_comes_before_the_damage_and_the_turns_end_last():
    bout = twilight(ann={"weapon": "Flail (short, 0, 1d10+10)"}, bob={"weapon": "club"}).play("ann /wait", "bob /next")
    bout.play("ann /attack target:Bob | d20 5 9, d10 1 2")
    assert bout["Bob"].damage == {"head": 12}
    assert [check.purpose for check in bout.all(Checked)] == ["attack", "wake"]


@pytest.mark.parametrize(
    ("weapon", "reach", "modifier", "damage"),
    [
        ("bottle", "short", 0, 2),
        ("knife", "short", 2, 5),
        ("hatchet", "short", 0, 9),
        ("club", "short", -1, 9),
        ("Rifle  Butt", "short", -1, 9),
        ("bayonet", "long", 1, 9),
        ("machete", "long", 1, 9),
        ("spear", "long", 0, 9),
        ("axe", "long", -2, 13),
        ("Entrenching tool ( SHORT , -1 , 1D6 + str / 2 )", "short", -1, 9),
    ],
)
def test_t35_weapons(weapon, reach, modifier, damage):
    bout = twilight(ann={"weapon": weapon}).play("ann /attack target:Bob | d20 2, d10 4, d6 5")
    assert (bout["Ann"].sheet.weapon.range, targets(bout), bout["Bob"].damage) == (
        reach,
        [12 + modifier],
        {"chest": damage},
    )


@pytest.mark.parametrize(
    "armor",
    [
        "flak jacket; Kevlar vest; steel helmet; Plates (2: chest, legs)",
        "flak jacket, kevlar HELMET, Plates (2: Chest, right leg, leftleg)",
        "Kevlar vest & Kevlar helmet and Shorts and plates (2: legs, chest)",
    ],
)
def test_t36_the_best_piece_counts(armor):
    assert [gauge.armor for gauge in twilight(bob={"armor": armor}).health("Bob").gauges] == [1, 2, 1, 0, 0, 2, 2]


@pytest.mark.parametrize(
    ("key", "text", "saying"),
    [
        ("weapon", "lightsaber", "Pick bottle, knife"),
        ("weapon", "Stick (medium, 0, 1d6)", "like this"),
        ("weapon", "Stick (short, 0, banana)", "banana"),
        ("weapon", "Stick (short, 0, 6/1d6)", "only by a number"),
        ("weapon", "Stick (short, 0, 1d6/0)", "zero"),
        ("weapon", "Stick (short, 0, 1d6!)", "plain dice"),
        ("weapon", "Stick (short, 0, 1 1d6)", "plain dice"),
        ("weapon", "Stick (short, 0, 501d6)", "500"),
        ("armor", "Hat (1: nose)", "nose"),
        ("armor", "Hat (1: head", "like this"),
        ("armor", "; ".join(["flak jacket"] * 11), "at most 10 pieces of armor"),
    ],
)
def test_malformed_gear(key, text, saying):
    with pytest.raises(Refusal, match=saying):
        SHEETS.build(BOB | {key: text})


def test_a_blow_from_outside_meets_armor_unless_the_gm_replaces_it():
    bout = twilight(bob={"armor": "flak jacket"}).refuses("gm /gm hit target:Bob damage:1d6+STR", "no STR")
    assert bout.play("gm /gm hit target:Bob damage:2d6 | d10 4, d6 3 4")["Bob"].damage == {"chest": 5}
    assert bout.play("gm /gm hit target:Bob damage:3 location:chest armor:none")["Bob"].damage == {"chest": 8}
    bout.refuses("gm /gm damage target:Bob amount:3", "needs a location")
