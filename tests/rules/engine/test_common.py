import pytest
from msgspec import structs

from rules import names
from rules.errors import Refusal
from rules.settings import COMMON_SETTINGS, seconds
from tests.support.bout import ANN, BOB, CAT, SCUM, VAN, Bout, caller, shadowrun, twilight

FREE = "gm /encounter set setting:turns value:free"
TAKE = "bob /defend defense:none"


def condition(name, which, remove=False):
    return f"gm /gm condition target:{name} condition:{which}" + " remove:True" * remove


def test_c2_gathering():
    bout = Bout("twilight", ann=ANN).refuses("gm /encounter start", "two fighters").play("gm /npc add sheet:novice")
    bout.play("ann /move to:500", "ann /move to:-500", "ann /wield weapon:axe", "ann /wield weapon:knife")
    for action in ("kick target:Novice", "next", "wait", "act what:waves"):
        bout.refuses(f"ann /{action}", "not started")
    assert bout.play("gm /encounter start").refuses("gm /encounter start", "already").state.turn == 1


@pytest.mark.parametrize(
    ("taken", "name", "count", "made"),
    [
        ([], "Guard", 1, ["Guard"]),
        ([], "Guard", 2, ["Guard 1", "Guard 2"]),
        (["GUARD"], "Guard", 2, ["Guard 2", "Guard 3"]),
        (["Guard 7", "Guardian"], "Guard", 1, ["Guard 8"]),
        (["Guard 2"], "Guard 2", 1, ["Guard 3"]),
        (["Guard 2"], "Guard 5", 1, ["Guard 5"]),
        (["Rene"], "René", 1, ["René"]),
    ],
)
def test_c4_numbering(taken, name, count, made):
    assert names.numbered(name, count, taken) == made


def test_c4_limits():
    bout = Bout("shadowrun").refuses(f"gm /npc add sheet:troll name:{'x' * 33}", "at most 32")
    bout.refuses(f"gm /npc add sheet:troll name:{'x' * 31} count:2", "with its number")
    bout.refuses("gm /npc add sheet:troll name:\u200b", "visible").refuses(
        "gm /npc add sheet:troll count:0", "from 1 to 50"
    )
    assert bout.play("gm /npc add sheet:martial", "gm /npc add sheet:troll count:49").names[:2] == [
        "Martial Artist",
        "Troll 1",
    ]
    bout.refuses("dan /join", "at most 50")


def test_c5_whose_fighter():
    bout = twilight("gm /npc add sheet:elite count:2", "ann /join sheet:novice name:Pet")
    bout.refuses("eve /next", "/join").refuses("bob /next as:Ann", "not your fighter").refuses(
        "ann /next as:Elite 1", "only a GM"
    )
    bout.play("gm /act what:grins", "gm /act what:grins").refuses("gm /orders defense:none", "Elite 1 or Elite 2")
    bout.refuses("ann /npc remove target:Bob", "Only a GM")
    bout.play("ann /strike target:Pet | d20 2", "ann /defend defense:none | d6 4")
    assert bout["Pet"].damage == {"chest": 4}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("dan", "Dan"),
        ("DANI", "Daniel"),
        ("  frederic   o’neil ", "Frédéric O'Neil"),
        ("Fre\u0301d", "Frédéric O'Neil"),
        ("lukasz", "Łukasz"),
        ("René", "René"),
        ("rene", "Rene"),
        ("Daniel · unhurt, prone", "Daniel"),
        (f"<@!{caller('bob').user}>", "Bob"),
    ],
)
def test_c6_names(typed, meant):
    everyone = ("Daniel", "Dan", "Frédéric O'Neil", "Łukasz", "René", "Rene")
    assert twilight(*(f"gm /npc add sheet:novice name:{name}" for name in everyone))[typed].name == meant


def test_c6_never_a_guess():
    bout = twilight("gm /npc add sheet:novice name:Bo count:2", condition("Bo 2", "dead"))
    bout.refuses("ann /kick target:b", "Bob, Bo 1 or Bo 2").refuses("ann /kick target:ob", "no fighter called")
    bout.refuses("ann /kick target:<@5>", "no fighter").refuses("ann /kick target:Ann", "themself").refuses(
        "ann /kick target:Bo 2", "dead"
    )


@pytest.mark.parametrize(
    "line",
    [
        "ann /stand",
        "ann /move to:0",
        "ann /move toward:Bob",
        "ann /release",
        "ann /escape",
        "ann /wield weapon:none",
        "ann /orders defense:ask",
        "gm /gm heal target:Ann",
        "gm /gm place target:Ann at:0",
        "gm /gm damage target:Ann amount:0 location:head",
        condition("Ann", "prone", remove=True),
        "gm /encounter set setting:turns value:ordered",
    ],
)
def test_c7_what_would_do_nothing_is_refused(line):
    with pytest.raises(Refusal):
        twilight().play(line)


def test_c7_the_other_games_commands_and_options():
    twilight().refuses("ann /hold target:Bob", "use /grapple").refuses(
        "ann /kick target:Bob pool:0", "does not take “pool:0”"
    )
    twilight().refuses("gm /gm damage target:Bob amount:1 track:stun", "“track:stun”").refuses(
        "ann /act what:x simple:True", "“simple:True”"
    )
    twilight().refuses("ann /orders defense:parry", "avoid, block or throw").refuses("ann /check what:Body", "STR, AGL")
    shadowrun().refuses("van /grapple target:Scum", "In Shadowrun, use /hold").refuses("van /throw", "target:")
    shadowrun().refuses("gm /encounter set setting:late-block value:on", "throw, knockdown or friends")


def test_c8_an_action_is_lost_only_when_it_would_come_up():
    bout = (
        twilight(cat=CAT)
        .refuses("bob /next", "Ann is up")
        .play(condition("Bob", "surprised"), condition("Cat", "surprised"))
    )
    assert bout.play(condition("Cat", "surprised", remove=True), "ann /next").up == ["Cat"]
    assert bout.play(condition("Bob", "surprised", remove=True), "cat /next").state.turn == 2


def test_c9_waiting():
    bout = twilight().play("ann /wait", "bob /strike target:Ann | d20 2")
    assert bout.defenses == ["block", "throw"]
    bout.play("ann /defend defense:none | d6 4").refuses("ann /wait", "already waited")
    twilight().play("ann /move to:1").refuses("ann /wait", "begun").play("gm /next").refuses(
        "bob /wait", "already last"
    )


def test_c10_an_empty_turn_ends_only_by_a_gms_next():
    bout = twilight().play(condition("Bob", "dead"), condition("Ann", "unconscious") + " | d20 9")
    assert (bout.state.turn, bout.up) == (2, [])
    bout.play(condition("Ann", "unconscious", remove=True)).refuses("ann /next", "A GM ends it")
    assert (bout.state.turn, bout.play("gm /next").state.turn, bout.up) == (2, 3, ["Ann"])


def test_c11_joining_and_leaving_in_a_fight():
    bout = twilight(cat=CAT).play("gm /npc add sheet:elite", "ann /grapple target:Bob | d20 2")
    assert bout.order[-1] == ("Elite", None)
    bout.refuses("ann /leave", "must first answer").play(TAKE).refuses("bob /leave", "held").play("ann /leave")
    assert (bout.holds("Bob"), bout.up) == ([], ["Bob"])
    bout.refuses("ann /join", "in this turn").play("bob /strike target:Cat | d20 2", "gm /npc remove target:Cat")
    assert (bout.state.exchanges, bout.up) == ((), ["Elite"])
    assert bout.play("gm /next", "ann /join").names == ["Bob", "Elite", "Ann"]


def test_c11_a_dropped_exchange_gives_nothing_back():
    bout = shadowrun(cat=SCUM, dice="4 2 1").play("van /strike target:Scum pool:3", "gm /npc remove target:Scum")
    assert (bout.up, bout["Van"].pool) == (["Van"], 4)
    bout.refuses("van /kick target:Cat", "complex")


def test_c12_free_turns():
    bout = twilight(FREE, ann={"initiative": 6}, cat=CAT, dan=CAT).refuses("ann /wait", "free turns")
    bout.play("ann /next").refuses("ann /next", "wait for Bob, Cat and Dan").play("dan /strike target:Cat | d20 2")
    bout.refuses("bob /strike target:Cat", "must first answer").refuses("cat /next", "must first answer")
    bout.refuses("gm /encounter set setting:turns value:ordered", "must first answer")
    assert bout.play("bob /next").refuses("bob /next", "no action left").up == []
    assert bout.play("cat /defend defense:block | d20 1").up == ["Ann"]
    assert bout.play("ann /next").state.turn == 2


def test_c12_who_holds_nobody_up():
    bout = twilight(FREE, ann={"initiative": 6}, cat=CAT, dan=CAT).play(
        "ann /next", "dan /next", condition("Bob", "surprised")
    )
    assert bout.play("cat /leapkick target:Dan | d20 2").up == ["Ann"]
    assert bout.play(condition("Bob", "surprised", remove=True)).up == ["Bob"]
    assert bout.play("gm /npc add sheet:novice", "dan /defend defense:avoid | d20 1").up == ["Bob", "Novice"]
    assert bout.play("gm /gm turn target:Cat").up == ["Cat"]


def test_c13_c14_prone_lasts_and_surprise_does_not():
    bout = twilight(condition("Bob", "prone"), condition("Bob", "surprised"))
    assert bout.order == [("Ann", 5)]
    assert bout.play("ann /next").conditions("Bob") == ["prone"]
    assert bout.play("ann /next", "bob /stand").conditions("Bob") == []


def test_c15_conditions_that_imply_others():
    bout = twilight(cat=CAT).play("ann /grapple target:Bob | d20 2", TAKE, condition("Bob", "unconscious"))
    bout.refuses(condition("Bob", "prone", remove=True), "unconscious").play(
        condition("Bob", "surprised"), condition("Bob", "dead")
    )
    assert (bout.conditions("Bob"), bout.holds("Bob")) == (["dead"], [])
    assert bout.play(condition("Bob", "dead", remove=True)).conditions("Bob") == ["prone", "unconscious"]
    bout.play("gm /gm damage target:Bob amount:21 location:head").refuses(
        condition("Bob", "dead", remove=True), "/gm heal"
    )
    assert bout.play("gm /gm heal target:Bob amount:1").conditions("Bob") == ["prone", "unconscious"]
    assert bout.play("gm /gm heal target:Bob").conditions("Bob") == ["prone"]


@pytest.mark.parametrize(
    "lines",
    [
        ["ann /release"],
        ["gm /gm turn target:Ann", "ann /move to:1"],
        ["gm /gm turn", "ann /strike target:Cat | d20 14"],
        ["gm /gm turn", "ann /strike target:Bob | d20 2", "bob /throw | d20 1 1 1, d10 4"],
        [condition("Ann", "unconscious")],
        ["bob /next", "cat /grapple target:Ann | d20 2"],
        ["gm /gm place target:Bob at:3"],
    ],
)
def test_c16_what_ends_a_hold(lines):
    bout = twilight(cat=CAT | {"ucd": 9}).play("ann /grapple target:Bob | d20 2", TAKE, "gm /gm place target:Bob at:2")
    assert bout.holds("Bob") and not bout.play(*lines).holds("Bob")


def test_c16_a_counter_attack_ends_other_holds_but_a_parry_or_a_twilight_throw_does_not():
    for defense, holds in (("counter", 0), ("parry", 1)):
        bout = shadowrun(cat=VAN, dice="4 1 1")
        bout.play(
            "van /hold target:Scum",
            "scum /defend defense:none | d6 4 1 1 1 1",
            "van /next",
            "cat /strike target:Van pool:0",
        )
        assert len(bout.play(f"van /defend defense:{defense} | d6 {'1 ' * 10}").holds("Scum")) == holds
    bout = twilight(ann={"initiative": 3}, bob={"initiative": 2}, cat=CAT | {"initiative": 9}).play(
        "cat /next", "cat /next"
    )
    bout.play(
        "ann /grapple target:Bob | d20 2",
        TAKE,
        "bob /next",
        "cat /strike target:Ann | d20 2",
        "ann /throw | d20 1 1 1, d10 4",
    )
    assert bout.holds("Bob")


def test_c17_everybody_waits_for_the_defense():
    bout = (
        twilight(cat=CAT)
        .refuses("bob /defend defense:block", "Nobody is attacking")
        .play("ann /kick target:Bob | d20 2")
    )
    for line in ("ann /next", "gm /next", "bob /strike target:Ann", "gm /gm turn", "gm /gm turn target:Cat"):
        bout.refuses(line, "Bob must first answer")
    bout.refuses("bob /defend defense:avoid", "block, throw or none").refuses(
        "cat /throw target:Ann", "not your fighter"
    )
    assert (bout.up, bout.play("gm /defend defense:none as:Bob | d6 1").up) == (["Ann"], ["Bob"])


def test_c18_orders():
    assert twilight("bob /orders defense:none").play("ann /kick target:Bob | d20 2, d6 1")["Bob"].damage
    assert twilight("bob /orders defense:throw").play("ann /kick target:Bob | d20 2 1 1 1, d10 4")["Ann"].prone
    assert twilight("bob /orders defense:block").play("ann /dive target:Bob | d20 1")["Ann"].prone
    assert twilight().play("ann /kick target:Bob | d20 2", "bob /orders defense:none").state.exchanges


@pytest.mark.parametrize(
    ("typed", "value", "length"),
    [
        ("90s", "90s", 90),
        ("10 Minutes", "10m", 600),
        ("1h 30m", "1h30m", 5400),
        ("30d", "30d", 2_592_000),
        ("No", "off", 0),
    ],
)
def test_c19_times(typed, value, length):
    assert (COMMON_SETTINGS[1].read(typed), seconds(value)) == (value, length)


@pytest.mark.parametrize("typed", ["10", "0s", "31d", "-5m", "1.5h", "soon", "5 months", ""])
def test_c19_bad_times(typed):
    with pytest.raises(Refusal, match="90s or 12h"):
        COMMON_SETTINGS[1].read(typed)


@pytest.mark.parametrize(
    ("correction", "waits", "damage"),
    [
        (condition("Ann", "surprised"), False, {}),
        (condition("Bob", "dead"), False, {}),
        (condition("Bob", "surprised"), False, {"head": 6}),
        ("gm /gm place target:Bob at:50", True, {}),
    ],
)
def test_c20_corrections_while_an_exchange_waits(correction, waits, damage):
    bout = twilight(cat=CAT).play("ann /kick target:Bob aimed:head | d20 2", correction)
    assert (bool(bout.state.exchanges), bout["Bob"].damage) == (waits, damage)


def test_c20_the_defense_is_judged_when_it_is_given():
    bout = twilight().play("ann /kick target:Bob aimed:head | d20 2").edit("Bob", unarmed=14)
    assert bout.play("bob /defend defense:block | d20 10")["Bob"].damage == {}


def test_an_edit_brings_what_the_new_sheet_implies():
    assert twilight("gm /gm damage target:Bob amount:9 location:head").edit("Bob", con=2).conditions("Bob") == ["dead"]
    bout = (
        shadowrun().play("van /hold target:Scum", "scum /defend defense:none | d6 4 4 1 1 1").edit("Scum", quickness=2)
    )
    assert bout.conditions("Scum") == ["immobilized"]


def test_c21_ground():
    bout = twilight("bob /move to:-10").refuses("gm /gm place target:Ann at:1001", "-1,000 to 1,000")
    bout.refuses("ann /kick target:Bob", "10 m away").refuses("ann /move", "either").refuses(
        "ann /move to:1 toward:Bob", "either"
    )
    assert bout.play("ann /move toward:Bob")["Ann"].at == -9


def test_c22_wounds_come_with_a_character_and_back_with_one_who_left():
    bout = Bout("twilight", ann=ANN, bob=BOB).play(
        "gm /gm damage target:Ann amount:60 location:abdomen", "ann /leave", "ann /join"
    )
    assert bout.refuses("ann /join name:Twin", "already in").conditions("Ann") == ["dying", "prone", "unconscious"]
    assert bout.play("ann /leave", "ann /join fresh:True")["Ann"].damage == {}
    bout.play("gm /encounter start", "gm /npc remove target:Bob").refuses("bob /join fresh:True", "before the fight")
    bout.characters["cat"] = structs.replace(bout.characters["bob"], id=9, name="Cat", dead=True)
    assert bout.play("cat /join").conditions("Cat") == ["dead"]


def test_c23_stock_sheets():
    bout = (
        Bout("twilight")
        .play("dan /join", "eve /join", "eve /join sheet:elite name:Ace")
        .refuses("eve /join", "already in")
    )
    assert [(f.name, f.stock) for f in bout.state.fighters] == [
        ("Player", "experienced"),
        ("Player 2", "experienced"),
        ("Ace", "elite"),
    ]
    bout.play("gm /gm damage target:Player amount:3 location:head", "dan /leave", "dan /join")
    assert bout.state.fighters[-1].damage == {"head": 3}
    assert Bout("shadowrun").play("dan /join").state.fighters[0].stock == "guard"
