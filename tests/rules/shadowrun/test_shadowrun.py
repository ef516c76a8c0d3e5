import pytest

from rules.engine import defenses
from rules.errors import Refusal
from rules.events import Verdict
from rules.shadowrun.gear import ARMOR, STYLES, WEAPONS, ballistic, impact
from rules.shadowrun.model import Staged
from rules.shadowrun.model import Tested as Rolled
from rules.shadowrun.sheet import SHEETS
from tests.support.bout import SCUM, VAN, shadowrun

NO_DEFENSE = "scum /orders defense:none"
NO_KNOCKDOWN = "gm /encounter set setting:knockdown value:off"
PRONE = "gm /gm condition target:{} condition:prone".format


def ones(count):
    return " ".join(["1"] * count)


def made(bout):
    """The dice and the TN of each test."""
    return [(each.working.test.dice, each.working.test.tn) for each in bout.all(Rolled)]


def held(amount=1, part="arms", **sheets):
    """Van holds Scum, and has a simple maneuver left."""
    faces = f"{' '.join(['4'] * amount)} {ones(5 - amount)}"
    return shadowrun(**sheets).play(f"van /hold target:Scum part:{part}", f"scum /defend defense:none | d6 {faces}")


@pytest.mark.parametrize(
    ("key", "value"), [("body", 31), ("unarmed", 21), ("reach", 3), ("initiative-dice", 0), ("initiative-dice", 6)]
)
def test_s1_ranges(key, value):
    with pytest.raises(Refusal, match=f"not {value}"):
        SHEETS.build(VAN | {key: value})


@pytest.mark.parametrize(
    ("changes", "reaction", "pool"),
    [
        ({}, 3, 5),
        ({"reaction": 9, "pool": 0}, 9, 0),
        ({"armor": "armor jacket; helmet"}, 3, 5),
        ({"armor": "partial heavy armor; helmet"}, 3, 3),
        ({"armor": "Old heavy armour (5/4)"}, 3, 4),
        ({"armor": "full heavy armor", "quickness": 1}, 2, 0),
        ({"armor": "full heavy armor", "pool": 5}, 3, 5),
        ({"threat": 2, "pool": 5}, 3, 0),
    ],
)
def test_s2_reaction_and_pool(changes, reaction, pool):
    derived = SHEETS.derived(SHEETS.build(SCUM | changes))
    assert (derived["Reaction"], derived["Combat Pool"]) == (reaction, pool)


@pytest.mark.parametrize(
    ("tn", "faces", "dice", "successes"),
    [
        (6, "6 5 6 1", ((6,), (5,), (6,), (1,)), 2),
        (7, "6 5 6 1 1 6", ((6, 1), (5,), (6, 6), (1,)), 2),
        (14, "6 6 6 1 6 2 6 1 2", ((6, 6, 1), (6, 2), (6, 6, 2), (1,)), 1),
    ],
)
def test_s3_the_rule_of_six(tn, faces, dice, successes):
    fall = shadowrun().play(f"scum /check what:Body tn:{tn} | d6 {faces}").all(Rolled)[0].working.fall
    assert (fall.dice, fall.successes) == (dice, successes)


def test_s3_a_tn_is_at_least_2():
    assert made(shadowrun(NO_DEFENSE).play(f"van /sweep target:Scum modifier:-9 | d6 {ones(5)}")) == [(5, 2)]


@pytest.mark.parametrize(
    ("sheet", "attack", "dice", "tn"),
    [
        ({"style": "Karate"}, "strike", 6, 4),
        ({"style": "Karate", "style-rating": 8}, "hold", 7, 4),
        ({"style": "Boxing", "style-rating": 1}, "kick pool:1", 2, 3),
        ({"style": "Boxing", "weapon": "knife"}, "attack", 4, 4),
        ({"weapon": "spurs", "implants": 7}, "attack", 7, 4),
        ({"weapon": "spurs", "style": "Boxing", "style-rating": 9}, "attack", 5, 4),
        ({"unarmed": 0, "style": "Boxing"}, "strike", 6, 8),
        ({"armed": None, "weapon": "knife"}, "attack", 6, 8),
        ({"style": "Sumo (strike -1, throw +2)"}, "throw", 7, 4),
    ],
)
def test_s4_dice(sheet, attack, dice, tn):
    bout = shadowrun(NO_DEFENSE, van=sheet).play(f"van /{attack} target:Scum | d6 {ones(dice)}")
    assert made(bout) == [(dice, tn)]


def test_s4_the_unskilled_add_no_pool_even_to_a_full_attack():
    shadowrun(van={"unarmed": None}).refuses("van /strike target:Scum option:full pool:1", "the most is 0")


def test_s5_styles():
    table = """Aikido -2 -2 0 0 2; Animal Kung Fu 2 0 -1 0 -1; Boxing 2 -2 -1 -1 0; Capoeira -1 2 -2 2 -1;
        Choi Li Fut 0 0 0 0 -1; Judo -1 -1 1 0 0; Karate 1 0 -1 0 -1; Savate -1 2 -1 0 -1; Tae Kwon Do 1 1 -1 -1 -1;
        Thai Kick Boxing 0 2 -1 -1 -1; Wrestling -1 -1 1 0 1"""
    rows = (row.strip().rsplit(" ", 5) for row in table.split(";"))
    assert {name: tuple(map(int, dice)) for name, *dice in rows} == {s.name: s.dice for s in STYLES.stock.values()}
    assert [STYLES.read(typed).name for typed in ("capeoria", "TAEKWONDO")] == ["Capoeira", "Tae Kwon Do"]


def test_s6_initiative():
    bout = shadowrun(van={"reaction": 9, "initiative-dice": 2}, scum={"reaction": 10}, dice="6 6 1")
    assert bout.order == [("Van", 21), ("Scum", 11), ("Van", 11), ("Scum", 1), ("Van", 1)]
    assert shadowrun(van={"reaction": 3}, dice="1 1").order == [("Van", 4), ("Scum", 4)]
    assert shadowrun("gm /gm damage target:Scum amount:6", scum={"reaction": 2}, dice="5 1").order == [("Van", 10)]


def test_s7_an_action_refills_the_pool_once():
    bout = shadowrun().play("van /check what:Body pool:3 | d6 " + ones(8), "van /wait")
    bout.play("scum /next")
    assert (bout.up, bout["Van"].pool) == (["Van"], 4)
    assert bout.play("gm /gm turn target:Scum", "scum /next")["Van"].pool == 4
    assert bout.play("van /next | d6 4 2")["Van"].pool == 7


def test_s7_everyone_enters_the_fight_with_a_full_pool():
    assert shadowrun(f"scum /check what:Body pool:2 | d6 {ones(6)}")["Scum"].pool == 5


def test_s7_with_free_turns_it_refills_when_the_action_is_first_used():
    bout = shadowrun("gm /encounter set setting:turns value:free").play(
        "van /act what:shoots pool:7", "scum /next | d6 1 1"
    )
    assert bout["Van"].pool == 0
    assert bout.play("van /act what:shoots simple:True pool:6", "van /act what:ducks simple:True")["Van"].pool == 1


def test_s8_simple_maneuvers_and_standing():
    assert shadowrun(PRONE("Van")).play("van /stand").play("van /wield weapon:sap").up == ["Scum"]
    bout = shadowrun(PRONE("Van"), "gm /gm damage target:Van amount:3").play("van /stand | d6 3 3 3 3")
    assert (made(bout), bout["Van"].prone) == ([(4, 4)], True)
    assert not bout.play("van /stand | d6 4 1 1 1")["Van"].prone


def test_s9_moving_and_range():
    assert shadowrun().play("van /move to:6").refuses("van /move to:5", "already moved").up == ["Van"]
    assert shadowrun().refuses("van /move to:19", "18 m").play("van /move to:18").up == ["Scum"]
    shadowrun().play("van /wield weapon:sap").refuses("van /move to:7", "complex")
    shadowrun(PRONE("Van")).refuses("van /move to:1", "prone")
    bout = shadowrun("gm /gm place target:Scum at:3", van={"reach": 1}).refuses(
        "van /strike target:Scum", "reaches 2 m"
    )
    assert bout.play("van /kick target:Scum").defenses == ["counter", "parry"]


@pytest.mark.parametrize(
    ("attack", "weapon", "simple", "damage", "prone"),
    [
        ("strike", "katana", True, {"stun": 3}, False),
        ("kick", "none", False, {"stun": 3}, False),
        ("throw", "none", False, {"stun": 1}, True),
        ("sweep", "none", True, {}, True),
        ("attack", "knife", True, {"physical": 1}, False),
        ("attack", "Baton (reach 1, 6S stun)", False, {"stun": 6}, False),
    ],
)
def test_s10_maneuvers(attack, weapon, simple, damage, prone):
    bout = shadowrun(NO_DEFENSE, NO_KNOCKDOWN, van={"weapon": weapon, "armed": 5, "reach": 1})
    bout.play(f"van /{attack} target:Scum | d6 5 {ones(4)} {ones(4) if damage else ''}")
    assert (bout.up == ["Van"], bout["Scum"].damage, bout["Scum"].prone) == (simple, damage, prone)


def test_s10_what_is_not_allowed():
    bout = (
        shadowrun(PRONE("Van")).refuses("van /throw target:Scum", "prone").refuses("van /attack target:Scum", "/wield")
    )
    bout.refuses("van /kick target:Scum option:full", "prone").refuses(
        "van /sweep target:Scum option:full", "“option:full”"
    )
    bout.refuses("van /hold target:Scum aimed:head", "“aimed:head”").play("van /stand").refuses(
        "van /kick target:Scum", "complex"
    )


def test_s11_full_attack():
    bout = shadowrun(NO_KNOCKDOWN).refuses("van /strike target:Scum pool:6", "from 0 to 5")
    assert bout.play("van /strike target:Scum option:full pool:7").conditions("Van") == ["off-balance"]
    bout.play(f"scum /defend defense:none | d6 4 {ones(11)} {ones(4)}")
    assert made(bout) == [(12, 4), (4, 8)]
    bout.play("van /sweep target:Scum", f"scum /defend defense:none | d6 {ones(5)}", "scum /strike target:Van")
    assert bout.defenses == ["parry"]
    assert bout.play(f"van /defend defense:none | d6 {ones(3)}", "scum /next | d6 1 1").conditions("Van") == []


@pytest.mark.parametrize(
    ("defense", "tn", "more", "damage"), [("counter", 4, ones(10), {"stun": 6}), ("parry", 3, "", {})]
)
def test_s12_only_a_counter_attack_hurts(defense, tn, more, damage):
    bout = shadowrun().play("van /strike target:Scum", f"scum /defend defense:{defense} | d6 {ones(5)} 5 5 1 {more}")
    assert (made(bout)[1], bout["Van"].damage, bout.all(Verdict)[0].backfired) == ((3, tn), damage, bool(damage))


def test_s13_two_simple_maneuvers_or_one_complex_against_each_action():
    bout = shadowrun().play(
        "van /strike target:Scum", f"scum /defend defense:parry | d6 {ones(8)}", "van /strike target:Scum"
    )
    bout.refuses("scum /defend defense:counter maneuver:kick", "strike, sweep or hold")
    assert bout.play(f"scum /defend defense:counter | d6 {ones(8)}").up == ["Scum"]
    bout = shadowrun().play("van /strike target:Scum", f"scum /defend defense:parry maneuver:kick | d6 {ones(8)}")
    assert not bout.play(f"van /strike target:Scum | d6 {ones(5)}").state.exchanges
    assert bout.play("gm /gm turn target:Van", "van /strike target:Scum").defenses == ["counter", "parry"]


def test_s14_pool_is_spent_when_declared_and_refusals_name_the_most():
    bout = shadowrun().refuses("van /strike target:Scum pool:-1", "from 0 to 5").play("van /strike target:Scum pool:5")
    assert bout["Van"].pool == 2
    bout.refuses("scum /defend defense:counter pool:4", "from 0 to 3").refuses(
        "scum /defend defense:parry pool:6", "from 0 to 5"
    )
    bout.refuses("scum /defend defense:none pool:1", "no pool").refuses(
        "scum /defend defense:parry maneuver:sweep", "cannot parry"
    )
    bout.play(f"scum /defend defense:none | d6 {ones(10)}").refuses("van /strike target:Scum pool:3", "from 0 to 2")


@pytest.mark.parametrize(
    ("before", "attack", "defense", "tns"),
    [
        ((), "kick", "counter", [3, 5]),
        ((), "kick", "counter maneuver:kick", [4, 4]),
        (("scum /wield weapon:staff",), "strike", "parry", [6, 2]),
        (("scum /wield weapon:staff",), "kick", "none", [3]),
        (("gm /gm damage target:Van amount:1",), "strike", "counter", [5, 4]),
        ((PRONE("Scum"),), "strike", "counter", [2, 4]),
        ((PRONE("Van"),), "strike", "counter", [4, 2]),
        ((), "strike aimed:head", "counter", [8, 4]),
        ((), "strike friends:-1", "counter", [5, 3]),
        ((), "strike modifier:1", "counter modifier:2", [5, 6]),
    ],
)
def test_s15_target_numbers(before, attack, defense, tns):
    bout = shadowrun(*before).play(
        f"van /{attack} target:Scum", f"scum /defend defense:{defense} | d6 {ones(2 + 3 * len(tns))}"
    )
    assert [tn for _, tn in made(bout)] == tns


def test_s15_holds_second_targets_and_limits():
    assert made(held().play("van /strike target:Scum", f"scum /defend defense:counter | d6 {ones(8)}")) == [
        (5, 3),
        (3, 5),
    ]
    bout = held(cat=SCUM, dice="4 2 1").play("van /strike target:Cat", f"cat /defend defense:none | d6 {ones(5)}")
    assert (made(bout), bout.holds("Scum")) == ([(5, 6)], [])
    shadowrun().refuses("van /kick target:Scum friends:5", "-4 to 4").refuses(
        "van /kick target:Scum modifier:21", "+20"
    )


@pytest.mark.parametrize(
    ("attack", "more", "lands"),
    [("strike", ones(4), True), ("sweep", "", False), ("hold", "", False), ("throw", "", False)],
)
def test_s16_ties(attack, more, lands):
    bout = shadowrun(NO_KNOCKDOWN).play(
        f"van /{attack} target:Scum", f"scum /defend defense:counter | d6 4 {ones(4)} 4 1 1 {more}"
    )
    assert [(each.landed, each.backfired) for each in bout.all(Verdict)] == [(lands, False)]


@pytest.mark.parametrize(
    ("defense", "faces", "thrown"), [("none", "", False), ("parry", ones(3), False), ("counter", ones(7), True)]
)
def test_s16_the_throw_setting(defense, faces, thrown):
    bout = shadowrun("gm /encounter set setting:throw value:counter").play("van /throw target:Scum")
    assert bout.play(f"scum /defend defense:{defense} | d6 4 {ones(4)} {faces}")["Scum"].prone is thrown


@pytest.mark.parametrize(
    ("net", "aimed", "level"),
    [(1, "", 0), (2, "", 1), (5, "", 2), (8, "", 3), (1, "aimed:head", 1), (6, "aimed:head", 3)],
)
def test_s17_staging(net, aimed, level):
    bout = shadowrun(NO_DEFENSE, van={"unarmed": 8}, cat=SCUM, dice="4 2 1")
    bout.play(f"van /throw target:Scum modifier:-4 {aimed} | d6 {' '.join(['5'] * net)} {ones(12 - net)}")
    assert bout.all(Staged)[0].working.level == level


@pytest.mark.parametrize(("successes", "boxes"), [(0, 10), (1, 10), (2, 6), (4, 3), (7, 1), (8, 0)])
def test_s18_resistance_ignores_wounds(successes, boxes):
    bout = shadowrun("gm /gm damage target:Scum amount:6", scum={"body": 8, "armor": "armor jacket; helmet"})
    bout.play(f"gm /gm hit target:Scum damage:9D | d6 {' '.join(['5'] * successes + ['4'] * (8 - successes))}")
    assert (bout["Scum"].damage.get("physical", 0), bout["Scum"].prone) == (boxes, boxes == 10)


@pytest.mark.parametrize(
    ("amount", "track", "damage", "conditions"),
    [
        (9, "stun", {"stun": 9}, []),
        (10, "stun", {"stun": 10}, ["prone", "unconscious"]),
        (20, "stun", {"stun": 10, "physical": 10}, ["dying", "prone", "unconscious"]),
        (14, "physical", {"physical": 14}, ["dying", "prone", "unconscious"]),
        (15, "physical", {"physical": 15}, ["dead"]),
    ],
)
def test_s19_tracks(amount, track, damage, conditions):
    bout = shadowrun().play(f"gm /gm damage target:Scum amount:{amount} track:{track}")
    assert (bout["Scum"].damage, bout.conditions("Scum")) == (damage, conditions)


def test_s19_only_healing_brings_them_round():
    bout = shadowrun().play("gm /gm damage target:Scum amount:20", "van /next | d6 1")
    bout.refuses("gm /gm condition target:Scum condition:unconscious remove:True", "/gm heal")
    assert bout.play("gm /gm heal target:Scum amount:1 track:physical").conditions("Scum") == ["prone", "unconscious"]
    assert bout.play("gm /gm heal target:Scum amount:1").conditions("Scum") == ["prone"]
    assert bout["Scum"].damage == {"stun": 9, "physical": 8}


@pytest.mark.parametrize(("stun", "physical", "tn"), [(2, 1, 6), (3, 5, 8), (6, 9, 10)])
def test_s20_wound_modifier(stun, physical, tn):
    bout = shadowrun().play(
        f"gm /gm damage target:Van amount:{stun}", f"gm /gm damage target:Van amount:{physical} track:physical"
    )
    assert made(bout.play(f"van /check what:wil | d6 {ones(4)}")) == [(4, tn)]


@pytest.mark.parametrize(
    ("resist", "knockdown", "prone"),
    [("1 1 1 1", "5 5 5 5", True), ("1 1 1 1", "6 1 1 1", False), ("6 6 6 6", "", False)],
)
def test_s21_s27_knockdown_comes_after_resistance(resist, knockdown, prone):
    bout = shadowrun(NO_DEFENSE).play(f"van /strike target:Scum | d6 4 {ones(4)} {resist} {knockdown}")
    assert bout["Scum"].prone is prone


def test_s22_holds_add_up_and_take_parts():
    bout = held(2).play("van /hold target:Scum part:legs", f"scum /defend defense:none | d6 3 {ones(4)}")
    assert (bout.holds("Scum"), bout.state.holds[0].parts) == ([("Van", "hold", 3)], ("arms", "legs"))
    bout = (
        shadowrun()
        .play("van /strike target:Scum")
        .refuses("scum /defend defense:counter maneuver:kick part:legs", "only for a hold")
    )
    assert bout.play(f"scum /defend defense:counter part:legs | d6 {ones(5)} 4 4 1").state.holds[0].parts == ("legs",)


@pytest.mark.parametrize(
    ("part", "barred"),
    [
        ("arms", ["attack target:Van", "throw target:Van", "hold target:Van", "wield weapon:sap"]),
        ("legs", ["kick target:Van", "sweep target:Van"]),
    ],
)
def test_s23_held_parts(part, barred):
    bout = held(part=part, scum={"weapon": "knife"}).play("van /next", PRONE("Scum"))
    for action in barred:
        bout.refuses(f"scum /{action}", f"{part} are held")
    assert bout.refuses("scum /stand", "held").play("scum /strike target:Van").state.exchanges


def test_s24_holds_together_immobilize():
    bout = held(3, cat=VAN, dice="4 1 1").play(
        "van /next", "cat /hold target:Scum pool:0", f"scum /defend defense:none | d6 4 {ones(4)}"
    )
    assert bout.conditions("Scum") == ["immobilized"]
    bout.play(f"cat /sweep target:Scum pool:0 | d6 {ones(5)} 1 1")
    assert bout.order == [("Van", 6), ("Cat", 6)]
    assert bout.play("cat /release").conditions("Scum") == []


def test_s25_escape():
    bout = held(2).play("van /next")
    bout.refuses("scum /escape pool:4", "from 0 to 3").play(f"scum /escape pool:1 | d6 5 5 1 1 3 {ones(4)}")
    assert (made(bout), bout.holds("Scum"), bout["Van"].pool) == ([(4, 5), (5, 3)], [("Van", "hold", 1)], 7)
    assert bout.play("scum /escape | d6 1 1 1 3 3 3 1 1 1 1").holds("Scum") == [("Van", "hold", 1)]


@pytest.mark.parametrize(
    ("sheet", "orders", "counter", "parry"),
    [
        ({}, "reset:True", "strike, 3+3 dice", "strike, 3+3 dice"),
        ({"style": "Judo"}, "pool:4", "throw, 4+3 dice", "hold, 3+4 dice"),
        ({"style": "Capoeira", "weapon": "sap"}, "pool:9", "weapon, 3+3 dice", "weapon, 3+5 dice"),
        ({"style": "Capoeira"}, "maneuver:sweep", "sweep, 5 dice", "kick, 5 dice"),
    ],
)
def test_s26_defaults(sheet, orders, counter, parry):
    bout = shadowrun(f"scum /orders {orders}", scum=sheet).play("van /strike target:Scum")
    assert [each.rolls for each in defenses.legal(bout.fight, bout.state.exchanges[0])] == [counter, parry]


def test_s26_auto_orders_parry_when_off_balance():
    bout = shadowrun("van /orders defense:auto").play(
        "van /kick target:Scum option:full", f"scum /defend defense:none | d6 {ones(5)}"
    )
    assert [each.purpose for each in bout.play(f"scum /strike target:Van | d6 {ones(8)}").all(Rolled)] == [
        "attack",
        "parry",
    ]


def test_s28_stock_npcs():
    described = {
        name: " ".join(map(str, SHEETS.build(values).values().values())) for name, values in SHEETS.stock.items()
    }
    assert described == {
        "ganger": "4 4 4 3 3 3 3 knife real leather 3 3",
        "guard": "4 3 4 3 3 3 4 club armor vest 4 4",
        "martial artist": "5 6 5 4 4 5 2 Karate 7 2 2",
        "samurai": "6 6 6 5 5 6 6 9 3 katana armor jacket 6 6",
        "troll": "10 3 9 2 3 5 4 1 armor jacket 4 4",
    }


def test_s29_weapons():
    assert {name: weapon.figures.removeprefix("reach ") for name, weapon in WEAPONS.stock.items()} == {
        "knife": "0, (STR)L",
        "survival knife": "0, (STR+2)L",
        "sword": "1, (STR+2)M",
        "katana": "1, (STR+3)M",
        "combat axe": "2, (STR)S",
        "pole arm": "2, (STR)S",
        "club": "1, (STR+1)M stun",
        "sap": "0, (STR+2)M stun",
        "staff": "2, (STR+2)M stun",
        "stun baton": "1, 6S stun, shock",
        "shock glove": "0, 7S stun, shock",
        "monofilament whip": "2, 10S, half impact",
        "hand razors": "0, (STR)L, implant",
        "spurs": "0, (STR)M, implant",
    }
    assert str(WEAPONS.read("Claws(REACH 0,7 m,Implant)")) == "Claws (reach 0, 7M, implant)"
    assert str(WEAPONS.read("Chain (reach 2, (str + 1)M Stun)")) == "Chain (reach 2, (STR+1)M stun)"


def test_s30_armor():
    assert " ".join(piece.figures for piece in ARMOR.stock.values()) == "3/0 2/1 0/1 0/2 4/2 5/3 4/3 6/4 8/6 1/1"
    assert ballistic(ARMOR.read_list("armor clothing; real leather; helmet")) == 4
    worn = ("lined coat, armour jacket", "helmet", "helmet; helmet; Riot gear (4/3)", "vest with plates & Helmet (1/1)")
    assert [impact(ARMOR.read_list(text)) for text in worn] == [3, 1, 4, 4]


@pytest.mark.parametrize(
    ("changes", "saying"),
    [
        ({"style": "Krav Maga"}, "Aikido, Animal Kung Fu"),
        ({"style": "Sumo (shove +2)"}, "shove"),
        ({"style-rating": 4}, "needs a style"),
        ({"weapon": "Chain (reach 2, 6X)"}, "not a damage code"),
        ({"weapon": "Chain (6M)"}, "like this"),
        ({"armor": "Coat (4)"}, "like this"),
    ],
)
def test_malformed_sheets(changes, saying):
    with pytest.raises(Refusal, match=saying):
        SHEETS.build(VAN | changes)
