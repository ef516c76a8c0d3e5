"""Sides, groups, and fighters who act by themselves (C21, C25 to C30)."""

import pytest

from rules import commands as c
from rules import events as e
from rules.characters import Character
from rules.engine import automatic, quick_fight, sides
from rules.engine.undo import rewound
from rules.errors import Refusal
from rules.model import EncounterState
from tests.support.bout import ANN, CAT, Bout, caller, shadowrun, twilight

THUGS = "gm /npc add sheet:novice name:Thug count:3"


def attacks(bout):
    return [
        (bout.fight[each.fighter].name, each.move, bout.fight[each.other].name)
        for each in bout.all(e.Declared)
        if not each.recap
    ]


def quarry(bout, name):
    found = automatic.quarry_of(bout.fight, bout[name])
    return found and found.name


def test_c25_a_side_is_matched_as_people_type_it():
    bout = twilight("gm /npc add sheet:novice side:Les Réds", "gm /gm side target:Bob side:les  reds · 1 fighter")
    assert [each.side for each in bout.state.fighters] == ["Players", "Les Réds", "Les Réds"]
    assert bout.play("gm /gm side target:Bob side:opponents")["Bob"].side == "Opponents"
    bout.refuses("gm /gm side target:Bob side:OPPONENTS", "already on the side Opponents")
    bout.refuses(f"gm /gm side target:Bob side:{'x' * 33}", "at most 32")


def test_c25_on_one_side_everybody_is_an_enemy_and_a_side_forbids_no_attack():
    assert quarry(twilight(), "Ann") == "Bob"
    bout = twilight(THUGS)
    assert quarry(bout, "Ann") == "Thug 1"
    assert attacks(bout.play("ann /kick target:Bob | d20 14")) == [("Ann", "kick", "Bob")]
    assert quarry(bout, "Ann") == "Thug 1"


def test_one_who_leaves_comes_back_on_their_side():
    bout = Bout("twilight", ann=ANN).play("gm /gm side target:Ann side:Reds", "ann /leave", "ann /join")
    assert bout["Ann"].side == "Reds"


def test_a_fight_of_three_sides_is_decided_when_one_is_left():
    bout = twilight(THUGS, "gm /gm side target:Bob side:Deserters")
    assert not sides.is_decided(bout.play("gm /gm condition target:Thug* condition:out").fight)
    assert not sides.is_decided(bout.play("gm /gm condition target:Bob condition:surprised").fight)
    assert sides.is_decided(bout.play("gm /gm side target:Bob side:Players").fight)


@pytest.mark.parametrize(
    ("typed", "members"),
    [
        ("*", "Ann|Bob|Thug 1|Thug 2|Thugs' boss|Smith, John|Star*"),
        ("thug*", "Thug 1|Thug 2|Thugs' boss"),
        ("Thug * · 3 fighters", "Thug 1|Thug 2|Thugs' boss"),
        ("Thugs*", "Smith, John"),
        ("players*,", "Ann|Bob"),
        ("Thug 2, bo, Thug 2, a", "Ann|Bob|Thug 2"),
        ("Smith, John", "Smith, John"),
        ("smith, jo", "Smith, John"),
        ("Bob, Smith, John", "Bob|Smith, John"),
        ("Star*", "Star*"),
        ("Star*, Ann", "Ann|Star*"),
    ],
)
def test_c26_what_a_group_means(typed, members):
    bout = twilight("gm /npc add sheet:novice name:Thug count:2", "gm /npc add sheet:novice name:Thugs' boss")
    bout.play("gm /npc add sheet:novice name:Smith, John side:Thugs", "gm /npc add sheet:novice name:Star*")
    bout.play(f"gm /gm note target:{typed} text:here")
    assert "|".join(bout.fight[each.fighter].name for each in bout.all(e.Noted)) == members


def test_c26_members_are_passed_over_and_a_group_can_be_refused():
    bout = twilight(THUGS, "gm /gm condition target:Thug 2 condition:dead")
    bout.play("gm /gm hit target:Thug* damage:1d6 | d10 4 5, d6 2 3")
    assert [each.damage for each in bout.state.fighters[2:]] == [{"chest": 2}, {}, {"abdomen": 3}]
    assert [each.fighter for each in bout.all(e.PassedOver)] == [bout["Thug 2"].id]
    bout.refuses("gm /gm heal target:Players*", "nobody in the group. Ann has no damage")
    bout.refuses("gm /gm heal target:Thug*, Zed", "no fighter called “Zed”")
    bout.refuses("gm /gm heal target:Ghost*", "Nobody is on a side called “Ghost”")
    bout.refuses("gm /gm heal target:,", "names nobody")
    bout.refuses("gm /gm turn target:Thug*", "no fighter called")
    bout.refuses("ann /orders defense:auto as:*", "no fighter called")
    assert {each.orders.defense for each in bout.play("gm /orders defense:none as:*").state.fighters} == {"none"}


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("2 ganger, troll", "Ganger 1|Ganger 2|Troll"),
        ("2x Gangers; 1 mart,", "Ganger 1|Ganger 2|Martial Artist"),
        ("troll x2", "Troll 1|Troll 2"),
        ("ganger, troll, ganger", "Ganger 1|Troll|Ganger 2"),
        ("ganger, troll name:Thug", "Thug 1|Thug 2"),
        ("ganger, troll secret:True", "Stranger 1|Stranger 2"),
        ("ganger, troll count:2", "Ganger 1|Ganger 2|Troll 1|Troll 2"),
    ],
)
def test_c26_a_list_of_sheets(typed, names):
    assert "|".join(Bout("shadowrun").play(f"gm /npc add sheet:{typed}").names) == names


def test_c26_a_list_is_added_whole_or_not_at_all_and_a_name_comes_first():
    bout = Bout("twilight").refuses("gm /npc add sheet:30 novice, 21 elite", "at most 50")
    bout.refuses("gm /npc add sheet:0 novice", "from 1 to 50").refuses(
        "gm /npc add sheet:2 novice count:2", "not in both"
    )
    bout.apply(c.AddNpc(sheet="2 Guns, Jr", characters=(Character("twilight", "2 Guns, Jr", ANN, 1),), by=caller("gm")))
    assert bout.names == ["2 Guns, Jr"]


def test_c21_toward_goes_as_near_as_the_move_allows():
    assert twilight("bob /move to:-100").play("ann /move toward:Bob")["Ann"].at == -30
    assert twilight("bob /move to:100", "ann /move toward:Bob")["Ann"].at == 99
    crawler = twilight("bob /move to:9", "gm /gm condition target:Ann condition:prone").play("ann /move toward:Bob")
    assert (crawler["Ann"].at, crawler.up) == (2, ["Bob"])
    assert shadowrun("scum /move to:99").play("van /move toward:Scum")["Van"].at == 18
    assert shadowrun("scum /move to:99").play("van /act what:yells simple:True", "van /move toward:Scum")["Van"].at == 6


def test_c27_escape_comes_first_but_in_twilight_only_when_controlled():
    held = twilight().play("ann /grapple target:Bob | d20 5", "bob /defend defense:none")
    assert attacks(held.play("bob /auto smart:False | d20 11")) == [("Bob", "kick", "Ann")]
    held.play("ann /grapple target:Bob | d20 5", "bob /defend defense:none", "bob /auto smart:False | d20 11")
    assert [each.what for each in held.all(e.Attempted)] == ["escape"]


def test_c27_stand_up_then_the_orders_move_then_the_weapon_then_a_kick():
    bout = twilight("gm /gm condition target:Ann condition:prone", ann={"weapon": "knife"})
    assert not bout.play("ann /auto smart:False")["Ann"].prone and bout.up == ["Bob"]
    assert attacks(bout.play("bob /next", "ann /auto smart:False | d20 15")) == [("Ann", "attack", "Bob")]
    assert attacks(bout.play("ann /orders action:grapple", "bob /next | d20 15")) == [("Ann", "grapple", "Bob")]
    bout.refuses("ann /orders action:sweep", "“action” can be ask, auto, smart, defend, strike")


def test_c27_it_passes_when_nothing_else_is_legal():
    assert (
        len(
            twilight(bob={"weapon": "spear"})
            .play("ann /auto smart:False", "bob /next", "ann /auto smart:False")
            .all(e.Passed)
        )
        == 1
    )


def test_c27_shadowrun_plays_both_halves_unless_an_exchange_waits():
    miss = "d6 1 1 1 1 2"
    bout = shadowrun("scum /orders defense:none", "scum /move to:4").play(f"van /auto smart:False | {miss}, {miss}")
    assert (attacks(bout), bout["Van"].at, bout.up) == ([("Van", "strike", "Scum")] * 2, 3, ["Scum"])
    assert len(attacks(bout.play("scum /auto smart:False"))) == 1 and bout.state.exchanges
    assert bout.play("van /defend defense:none | d6 1 1 2").up == ["Scum"]


def test_c27_a_kick_comes_first_with_more_style_dice_or_where_only_it_reaches():
    assert attacks(shadowrun(van={"style": "Savate"}).play("van /auto smart:False")) == [("Van", "kick", "Scum")]
    assert attacks(shadowrun("scum /move to:2").play("van /auto smart:False")) == [("Van", "kick", "Scum")]


def test_c27_the_quarry():
    bout = twilight(THUGS, "bob /move to:1", "cat /move to:2", cat=CAT)
    assert quarry(bout, "Thug 1") == "Ann"
    bout.play("ann /next", "bob /next", "cat /next", "gm /auto | d20 10")
    assert (quarry(bout, "Thug 1"), quarry(bout, "Thug 2")) == ("Ann", "Bob")
    assert quarry(bout.play("gm /gm place target:Ann at:50"), "Thug 1") == "Ann"
    assert quarry(bout.play("gm /gm condition target:Ann condition:unconscious"), "Thug 1") == "Bob"
    assert quarry(bout.play("gm /gm condition target:Bob condition:out"), "Thug 1") == "Cat"
    assert quarry(bout.play("gm /gm condition target:Cat condition:dead"), "Thug 1") is None


def test_c28_orders_stop_after_three_turns_and_any_change_sets_them_going():
    watcher = Bout("shadowrun").play("gm /npc add sheet:ganger name:Watcher at:-900")
    watcher.play("gm /gm damage target:Watcher amount:9", "gm /gm damage target:Watcher amount:9 track:physical")
    watcher.play("gm /npc add sheet:troll side:Reds at:900 auto:True", "gm /encounter start | d6 1 1 1 1 1 1 1 1")
    assert (watcher.state.turn, watcher.up, watcher["Troll"].at) == (4, ["Troll"], 873)
    assert watcher.play("gm /check what:Body as:Troll | d6" + " 2" * 10).state.turn == 4
    assert watcher.play("gm /gm note target:Troll text:runs | d6 1 1 1 1 1 1").state.turn == 7


def test_c28_orders_rest_once_the_fight_is_decided_and_all_who_are_left_have_them():
    bout = Bout("twilight", ann=ANN).play("gm /npc add sheet:elite name:Thug count:2 auto:True")
    bout.play("gm /gm damage target:Ann amount:12 location:head", "gm /gm condition target:Ann condition:surprised")
    bout.play("gm /encounter start")
    assert ("unconscious" in bout.conditions("Ann"), bout.up, len(attacks(bout))) == (True, ["Thug 2"], 1)


def test_c28_orders_go_on_when_everybody_has_them():
    bout = Bout("twilight", ann=ANN).play("gm /npc add sheet:novice auto:True", "ann /orders action:auto")
    bout.play("gm /encounter start | d20 14 10 14 10 14 10")
    assert (bout.state.turn, bout.up, len(attacks(bout))) == (4, ["Ann"], 6)


def test_c28_with_free_turns_orders_wait_for_their_quarry():
    slow = ANN | {"initiative": 1, "agl": 1}
    bout = Bout("twilight", ann=slow).play("gm /encounter set setting:turns value:free", f"{THUGS} auto:True")
    assert attacks(bout.play("gm /encounter start | d20 10 9")) == [
        ("Thug 1", "kick", "Ann"),
        ("Thug 2", "kick", "Ann"),
    ]
    bout.refuses("gm /auto as:Thug 3", "Ann, who is in an exchange")
    before = bout.state
    assert attacks(bout.play("ann /defend defense:none | d6 1, d20 10")) == [("Thug 3", "kick", "Ann")]
    assert len(rewound(bout.state, before).exchanges) == 1


def test_c29_one_who_is_out_has_no_exchange_no_action_and_no_check():
    bout = twilight(cat=CAT).play("gm /gm damage target:Bob amount:23 location:abdomen", "ann /kick target:Bob | d20 2")
    bout.play("gm /gm condition target:Bob condition:out")
    assert (len(bout.all(e.Dropped)), bout.up, bout["Bob"].damage) == (1, ["Cat"], {"abdomen": 23})
    bout.refuses("cat /kick target:Bob", "out of the fight").refuses("gm /gm turn target:Bob", "is out")
    assert bout.play("cat /next").order == [("Ann", 5), ("Cat", 2)]
    assert bout.play("gm /gm condition target:Bob condition:dead").conditions("Bob") == ["dead"]


def test_c29_coming_back_before_ones_action_keeps_it():
    bout = twilight().play(
        "gm /gm condition target:Bob condition:out", "gm /gm condition target:Bob condition:out remove:True"
    )
    assert bout.play("ann /next").up == ["Bob"]


def test_c29_a_note():
    bout = (
        twilight()
        .refuses("gm /gm note target:Bob", "has no note")
        .refuses(f"gm /gm note target:Bob text:{'x' * 61}", "60")
    )
    assert bout.play("gm /gm note target:Bob text:on  the roof")["Bob"].note == "on the roof"
    assert bout.play("gm /gm note target:Bob")["Bob"].note == ""


@pytest.mark.parametrize(
    ("target", "added"),
    [("Samurai", ("samurai", None)), ("Sam", ("guard", "Sam")), ("troll · a quick fight", ("troll", None))],
)
def test_c30_the_target_is_a_sheet_only_by_its_whole_name(target, added):
    _, add, *_ = quick_fight.commands_for(
        EncounterState(game="shadowrun"), c.Join(by=caller("gm")), c.Attack("kick", target)
    )
    assert (add.sheet, add.name, add.auto) == (*added, True)


def test_c30_an_attack_that_cannot_be_made_starts_nothing():
    with pytest.raises(Refusal, match=r"No fight was started\. In Twilight: 2000, /kick does not take “pool:1”"):
        quick_fight.commands_for(
            EncounterState(game="twilight"), c.Join(by=caller("gm")), c.Attack("kick", "elite", pool=1)
        )


def test_c28_with_free_turns_orders_wait_for_the_actions_ahead_of_theirs():
    bout = Bout("twilight", ann=ANN).play("gm /encounter set setting:turns value:free")
    bout.play("gm /npc add sheet:novice auto:True", "gm /encounter start")
    assert attacks(bout) == []
    assert attacks(bout.play("ann /next | d20 14")) == [("Novice", "kick", "Ann")]
