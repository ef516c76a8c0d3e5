"""Plain play that needs no overruling (C27 to C29), nerve (C32) and lasting modifiers (C35)."""

from rules import events as e
from rules.shadowrun import model as shadowrun_events
from rules.twilight import model as twilight_events
from tests.support.bout import CAT, shadowrun, twilight

AUTO = "ann /auto smart:False"


def declared(bout):
    [attack] = [each for each in bout.all(e.Declared) if not each.recap]
    return attack.move, attack.aimed, attack.shots


def test_c27_a_hold_is_pressed_home_until_it_controls():
    bout = twilight("bob /orders defense:none", "ann /wield weapon:knife").play(
        "ann /grapple target:Bob | d20 2", "bob /next"
    )
    assert declared(bout.play(f"{AUTO} | d20 2")) == ("grapple", None, 1)
    assert declared(bout.play("bob /next", f"{AUTO} | d20 20")) == ("attack", None, 1)


def test_c27_it_aims_where_that_is_free():
    bout = twilight("gm /gm condition target:Bob condition:surprised")
    assert declared(bout.play(AUTO)) == ("kick", "head", 1)


def test_c27_it_fires_what_costs_no_recoil_until_an_enemy_is_on_it():
    bout = twilight(ann={"ranged": "pistol"})
    assert declared(bout.play(f"{AUTO} | d20 20 20")) == ("shoot", None, 2)
    assert declared(bout.play("bob /kick target:Ann | d20 11", f"{AUTO} | d20 14")) == ("kick", None, 1)


def test_c27_one_who_cannot_attack_waits_and_so_keeps_a_block():
    bout = twilight("bob /wield weapon:spear").play(AUTO)
    assert bout.order == [("Bob", 3), ("Ann", 5)]


def test_c28_orders_to_defend_neither_attack_nor_close_in():
    bout = twilight("ann /orders action:defend", "gm /gm place target:Bob at:9")
    assert (bout.up, bout["Ann"].at, bout.order[-1]) == (["Bob"], 0, ("Ann", 5))


def test_c29_one_who_was_out_when_the_turn_began_gets_one_action():
    out, back = (f"gm /gm condition target:Cat condition:out{remove}" for remove in ("", " remove:True"))
    assert twilight(out, cat=CAT).play(back, out, back).order == [("Ann", 5), ("Bob", 3), ("Cat", None)]
    assert twilight(cat=CAT).play(out, back).order == [("Ann", 5), ("Bob", 3), ("Cat", 2)]


def test_c32_they_flee_at_their_level_and_only_once():
    bout = twilight("ann /orders flee:slight", "gm /gm damage target:Ann amount:21 location:chest", cat=CAT)
    assert declared(bout.play(f"{AUTO} | d20 14"))
    bout.play("gm /gm damage target:Ann amount:1 location:chest", "gm /gm turn target:Ann", AUTO)
    assert (bout.conditions("Ann"), bout["Ann"].flees_at, bout.all(e.Fled)[0].gives_up) == (["out"], "never", False)
    bout.refuses("bob /orders flee:light", "never, slight or serious")


def test_c32_the_prone_give_up_and_the_worse_track_counts():
    hurt = ("gm /gm damage target:Van amount:2", "gm /gm damage target:Van amount:3 track:physical")
    bout = shadowrun("van /orders flee:moderate", *hurt, "gm /gm condition target:Van condition:prone", dice="6 1")
    assert bout.play("van /auto smart:False").all(e.Fled)[0].gives_up


def test_c35_a_modifier_is_on_attacks_defenses_and_checks_but_not_on_a_landing():
    bout = twilight("gm /gm modifier target:* amount:-1 reason:light", cat=CAT)
    bout.play("ann /kick target:Bob modifier:1 | d20 2", "bob /defend defense:throw | d20 9 9 9, d10 4")
    assert [(each.purpose, each.working.task.target) for each in bout.all(twilight_events.Checked)] == [
        ("attack", 13),
        ("block", 10),
        ("throw", 10),
        ("landing", 7),
    ]
    assert bout.play("cat /check what:Climbing rating:5 | d20 10").all(twilight_events.Checked)[0].success


def test_c35_in_shadowrun_it_is_on_both_sides_of_an_escape_but_not_on_resisting():
    def numbers(bout):
        return [(each.purpose, each.working.test.tn) for each in bout.all(shadowrun_events.Tested)]

    bout = shadowrun("gm /gm modifier target:* amount:1 reason:dark", "scum /orders defense:none")
    bout.play("van /hold target:Scum | d6 5 1 1 1 1", "van /strike target:Scum | d6 4 1 1 1 1, d6 6 6 6 6")
    assert numbers(bout) == [("attack", 4), ("resist", 6)]
    assert numbers(bout.play("scum /escape | d6 1 1 2, d6 1 1 1 1 2")) == [("escape", 6), ("hold", 4)]


def test_c35_modifiers_replace_their_like_run_out_and_are_limited():
    bout = twilight(*(f"gm /gm modifier target:Ann amount:1 reason:{each} turns:2" for each in "abcde"))
    bout.refuses("gm /gm modifier target:Ann amount:1", "the most").refuses(
        "gm /gm modifier target:Bob amount:5", "to +4"
    )
    assert bout.play("gm /gm modifier target:Ann amount:3 reason:A")["Ann"].modifier == 7
    assert bout.play("gm /gm turn")["Ann"].modifier == 7 and bout.play("gm /gm turn")["Ann"].modifier == 3
    bout.refuses("gm /gm modifier target:Ann amount:0 reason:b", "no lasting modifier")
    assert bout.play("gm /gm modifier target:Ann amount:0")["Ann"].modifiers == ()


def test_t8_dropping_a_weapon_is_free_on_ones_own_action():
    bout = twilight("ann /wield weapon:knife", "bob /wield weapon:knife").refuses("bob /wield weapon:none", "Ann is up")
    assert bout.play("ann /wield weapon:none").up == ["Ann"]
