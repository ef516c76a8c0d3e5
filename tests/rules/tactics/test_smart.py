"""Smart play (C34). The clause leaves the method open, so these are choices that any sound method makes."""

import random

import pytest

from bot.encounters.working_out import MOST_STEPS_ON_THE_WRITER
from rules import commands as c
from rules.characters import Character
from rules.dice import RecordedDice
from rules.engine import answers, who
from rules.engine.apply import apply
from rules.events import Answered, Reasoned
from rules.frozen import replace
from rules.game import LongRun
from rules.games import fight_of
from rules.tactics import smart, weighing
from rules.tactics.usual import TACTICS
from tests.support.bout import ANN, VAN, Bout, command_of, shadowrun, twilight
from tests.tools.tournament import wins

MEDIC = {"body": 3, "quickness": 4, "strength": 2, "intelligence": 6, "willpower": 5}


def choice(bout, name):
    """The fight has no dice, so drawing one would be an error."""
    return smart.choose(bout.fight, bout[name])[0]


def against(npcs, sheet=VAN, dice="6 1"):
    return Bout("shadowrun", van=sheet).play(f"gm /npc add {npcs}", f"gm /encounter start | d6 {dice}")


def forget():
    for module in (smart, weighing):
        for each in vars(module).values():
            getattr(each, "cache_clear", lambda: None)()


def test_a_blow_that_would_backfire_is_held_back():
    bout = against("sheet:troll", MEDIC).play("van /auto")
    [reason] = bout.all(Reasoned)
    assert reason.to == "hold back"
    assert reason.backfires > 90
    assert bout.up == ["Troll"]


def test_an_npc_has_to_attack_after_a_turn_in_which_nobody_did():
    bout = Bout("shadowrun")
    bout.characters["gm"] = Character("shadowrun", "Medic", MEDIC)
    bout.play("gm /npc add sheet:Medic", "gm /npc add sheet:troll", "gm /encounter start | d6 6 1")
    assert choice(bout, "Medic").reason.to == "hold back"
    bout.play("gm /gm turn | d6 6 1")
    assert choice(bout, "Medic").reason.to == "attack"


def test_a_player_never_has_to():
    bout = against("sheet:troll", MEDIC).play("gm /gm turn | d6 6 1")
    assert choice(bout, "Van").reason.to == "hold back"


def test_the_enemy_who_is_nearly_down_is_finished_and_one_who_is_down_is_left():
    bout = against("sheet:guard count:3", dice="6 1 1 1")
    bout.play("gm /gm damage target:Guard 1 amount:10", "gm /gm damage target:Guard 3 amount:9")
    assert choice(bout, "Van").command.target == bout["Guard 3"].id


def test_an_enemy_out_of_reach_is_closed_with_or_shot():
    assert choice(against("sheet:ganger at:6"), "Van").reason.to == "close in"
    armed = VAN | {"firearms": 6, "ranged": "Ares Predator"}
    assert choice(against("sheet:ganger at:15", armed), "Van").command.move == "shoot"


def test_a_strangle_is_let_go_once_the_fight_is_decided():
    bout = Bout("twilight", ann=ANN).play("gm /npc add sheet:novice", "gm /orders defense:none as:Novice")
    bout.play("gm /encounter start", "ann /strangle target:Novice | d20 2", "gm /next")
    bout.play("ann /strangle target:Novice | d20 2")
    assert "unconscious" in bout.conditions("Novice")
    assert choice(bout, "Ann").command == c.Release()


def test_a_hold_is_not_relied_on_against_a_crowd():
    def move(count):
        bout = Bout("twilight", ann=ANN).play(f"gm /npc add sheet:novice count:{count}", "gm /encounter start")
        return choice(bout, "Ann").command.move

    assert move(1) == "strangle"
    assert move(3) != "strangle"


def test_a_house_rule_changes_the_play():
    def drops(*settings):
        bout = twilight(*settings, bob={"str": 4, "con": 15})
        return choice(bout, "Ann").reason.drops

    assert drops() == 0
    assert drops("gm /encounter set setting:control value:equal") > 0


@pytest.mark.parametrize("secret", [True, False])
def test_a_player_learns_nothing_of_a_secret_npc(secret):
    seen = [choice(against(f"sheet:{each} name:Foe secret:{secret}"), "Van") for each in ("ganger", "troll")]
    assert (seen[0] == seen[1]) == secret


def test_a_defense_learns_nothing_of_a_secret_attacker():
    def defense(sheet, secret):
        bout = against(f"sheet:{sheet} name:Foe secret:{secret}", dice="1 6")
        bout.play("gm /gm turn target:Foe", "gm /strike target:Van as:Foe")
        return smart.choose_defense(bout.fight, bout.state.exchanges[0])

    assert defense("guard", True) == defense("troll", True)
    assert defense("guard", False) != defense("troll", False)


def test_a_secret_shooter_is_dodged_whatever_the_gun():
    def defense(gun):
        bout = against(f"sheet:guard name:Foe secret:True ranged:{gun}", dice="1 6")
        bout.play("gm /act what:waits simple:True", "gm /shoot target:Van pool:0 | d6 4 4 1 1")
        return smart.choose_defense(bout.fight, bout.state.exchanges[0])[0]

    assert defense("taser") == defense("shotgun")
    assert (defense("taser").name, defense("taser").pool.dice) == ("dodge", 7)


@pytest.mark.parametrize("secret", [True, False])
def test_the_pool_is_not_kept_for_a_second_shot_that_may_never_hit(secret):
    bout = against(f"sheet:guard ranged:heavy pistol secret:{secret}", dice="1 6")
    bout.play("gm /shoot target:Van pool:0 | d6 4 4 1 1")
    assert smart.choose_defense(bout.fight, bout.state.exchanges[0])[0].pool.dice >= 3


@pytest.mark.parametrize(("before", "move"), [((), "attack"), (("gm /gm turn",), "kick")])
def test_one_with_a_long_weapon_meets_a_secret_attacker_as_any_other(before, move):
    def defense(secret):
        bout = Bout("twilight", ann=ANN | {"weapon": "spear"})
        bout.play(f"gm /npc add sheet:experienced name:Foe weapon:spear secret:{secret}", "gm /encounter start")
        bout.play(*before, "ann /wait", f"gm /{move} target:Ann | d20 3")
        return smart.choose_defense(bout.fight, bout.state.exchanges[0])[0].name

    assert defense(True) == defense(False) != "none"


def test_the_same_state_gives_the_same_choice_whatever_is_remembered():
    rng, states = random.Random(5), []
    for bout in (against("sheet:guard count:2", dice="6 1 1"), twilight()):
        state = bout.state
        for _ in range(8):
            if state.exchanges:
                command = c.Defend("none", exchange=state.exchanges[0].id, by=c.Caller(gm=True))
            else:
                states += [state] * bool(state.actions)
                gm = c.Caller(gm=True)
                command = c.Auto(smart=True, actor=state.actions[0].fighter, by=gm) if state.actions else c.Next(by=gm)
            state, _ = apply(state, command, RecordedDice(lambda sides: rng.randint(1, sides)), TACTICS)

    def chosen(state, *, cold):
        if cold:
            forget()
        fight = fight_of(state)
        return smart.choose(fight, fight[who.ready(fight)[0].fighter])[0]

    warm = [chosen(state, cold=False) for state in states]
    assert len(warm) > 8
    assert [chosen(state, cold=True) for state in states] == warm


def test_all_that_is_remembered_is_bounded():
    caches = [each for module in (smart, weighing) for each in vars(module).values() if hasattr(each, "cache_info")]
    assert {each.cache_info().maxsize for each in caches} == {weighing.REMEMBERED}


@pytest.mark.parametrize(("orders", "is_smart"), [("", True), ("smart:False", False)])
def test_auto_is_smart_for_a_player_unless_told(orders, is_smart):
    bout = against("sheet:troll", MEDIC)
    _, events = apply(bout.state, command_of("van", f"/auto {orders}"), RecordedDice(lambda _: 2), TACTICS)
    assert any(isinstance(each, Reasoned) for each in events) == is_smart


def test_a_defense_that_times_out_is_smart_for_a_player():
    bout = shadowrun().play("van /strike target:Scum")
    late = replace(answers.when_time_is_up(bout.fight, bout.state.exchanges[0]), by=c.Caller(gm=True))
    assert late.defense == "smart"
    _, events = apply(bout.state, late, RecordedDice(lambda _: 2), TACTICS)
    assert [each.to for each in events if isinstance(each, Reasoned)] == ["defend"]
    assert any(isinstance(each, Answered) for each in events)


@pytest.mark.parametrize("line", ["/auto", "/strike target:Scum"])
def test_its_work_counts_toward_a_long_run(line):
    """For an action and for a defense."""

    def play(action, defense):
        bout = shadowrun("van /orders action:ask defense:auto", f"scum /orders defense:{defense}")
        command = command_of("van", f"{line} smart:{action}" if line == "/auto" else line)
        apply(bout.state, command, RecordedDice(lambda _: 2), TACTICS, most_steps=4)

    play(False, "auto")
    with pytest.raises(LongRun):
        play(True, "auto" if line == "/auto" else "smart")


def test_a_choice_among_guns_is_a_long_run():
    bout = twilight(ann={"ranged": "G (range 50, 10d20, pen 2, recoil 1)"})
    with pytest.raises(LongRun):
        apply(bout.state, command_of("ann", "/auto"), None, TACTICS, most_steps=MOST_STEPS_ON_THE_WRITER)


@pytest.mark.parametrize(
    ("game", "own", "other", "at_least"),
    [
        ("shadowrun", "martial artist", "martial artist", 80),
        ("twilight", "veteran", "veteran", 80),
        ("twilight", "2 veteran", "3 novice", 90),
    ],
)
def test_it_beats_plain_play(game, own, other, at_least):
    assert wins(game, {"sheet": own}, {"sheet": other}, 40) >= at_least
