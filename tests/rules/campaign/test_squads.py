import pytest
from msgspec import structs

from rules import commands as c
from rules.campaign.squads import squad_of
from rules.engine import groups
from rules.errors import Refusal
from rules.forecast.question import question_about
from rules.orders import Orders
from rules.queries.secrecy import Secrecy
from tests.support.bout import ANN, Bout

BUNKER = (
    "gm /npc add sheet:novice name:Marauder count:2 weapon:club at:8 side:Marauders auto:True flee:serious",
    "gm /npc add sheet:elite name:Boss at:12 side:Marauders secret:True smart:True",
    "gm /gm note target:Boss text:red beret",
)


def saved(*lines, game="twilight"):
    fight = Bout(game).play(*lines).fight
    return squad_of(fight.game, groups.named(fight, "*"), "Bunker")


class Arrival(Bout):
    def __init__(self, squad=None):
        self.squad = squad or saved(*BUNKER)
        super().__init__("twilight", ann=ANN)

    def apply(self, command, *rest):
        super().apply(
            structs.replace(command, squads=(self.squad,)) if isinstance(command, c.AddNpc) else command, *rest
        )


def test_members_arrive_as_they_were_saved_but_unhurt_and_a_grade_stays_a_grade():
    hurt = (
        "damage target:* amount:9 location:chest",
        "condition target:* condition:prone",
        "modifier target:* amount:1",
    )
    bout = Arrival(saved(*BUNKER, *(f"gm /gm {each}" for each in hurt))).play("gm /npc add sheet:bunk at:-10")
    for before in Bout("twilight").play(*BUNKER).state.fighters:
        sheet = structs.replace(before.sheet, grade=before.stock)
        assert bout[before.name] == structs.replace(
            before, id=before.id + 1, at=before.at - 10, sheet=sheet, stock=None
        )
    bout.play("gm /gm damage target:Boss amount:5 location:head", "gm /npc add sheet:elite")
    assert bout.play("gm /gm damage target:Elite amount:5 location:head").health("Boss") == bout.health("Elite")


def test_all_orders_are_kept():
    orders = "gm /orders as:* defense:parry action:sweep maneuver:kick pool:2 karma:serious flee:light"
    [member] = saved("gm /npc add sheet:troll", orders, game="shadowrun").members
    assert member.orders == Orders(
        defense="parry", action="sweep", maneuver="kick", pool=2, karma="serious", flee="light"
    )


@pytest.mark.parametrize(
    ("options", "marauder", "boss"),
    [
        ("", "auto auto serious", "smart smart None"),
        ("auto:True flee:never", "auto auto never", "auto smart never"),
        ("auto:False", "ask auto serious", "ask smart None"),
        ("smart:True", "smart smart serious", "smart smart None"),
        ("smart:False", "auto auto serious", "auto auto None"),
        ("auto:False smart:False", "ask auto serious", "ask auto None"),
    ],
)
def test_orders_that_are_given_go_over_their_own(options, marauder, boss):
    _, *npcs = Arrival().play(f"gm /npc add sheet:Bunker {options}").state.fighters
    assert [f"{each.orders.action} {each.orders.defense} {each.orders.flee}" for each in npcs] == [marauder] * 2 + [
        boss
    ]


def test_every_other_option_goes_over_their_own():
    options = "name:Guard weapon:none armor:helmet (1: head) ranged:shotgun side:players secret:False surprised:True"
    bout = Arrival().play(f"gm /npc add sheet:Bunker count:2 {options}")
    assert bout.names == ["Ann", *(f"Guard {n}" for n in range(1, 7))]
    for npc in bout.state.fighters[1:]:
        assert (npc.side, npc.secret, npc.surprised, npc.sheet.weapon) == ("Players", False, True, None)
        assert [each.name for each in (*npc.sheet.armor, *npc.sheet.ranged)] == ["helmet", "shotgun"]
    assert all(each.secret for each in Arrival().play("gm /npc add sheet:Bunker secret:True").state.fighters[1:])


@pytest.mark.parametrize(
    ("before", "sheet", "names"),
    [
        ([], "2 Bunker, veteran", "Marauder 1, Marauder 2, Boss, Marauder 3, Marauder 4, Boss 2, Veteran"),
        ([], "novice, bunkers x1, novice", "Novice 1, Marauder 1, Marauder 2, Boss, Novice 2"),
        (["novice name:marauder 2"], "Bunker", "marauder 2, Marauder 1, Marauder 3, Boss"),
        (["novice name:Marauder"], "Bunker", "Marauder, Marauder 2, Marauder 3, Boss"),
        (["novice name:Boss count:2"], "Bunker", "Boss 1, Boss 2, Marauder 1, Marauder 2, Boss 3"),
    ],
)
def test_a_name_that_is_taken_is_numbered_on(before, sheet, names):
    assert ", ".join(Arrival().play(*(f"gm /npc add sheet:{each}" for each in (*before, sheet))).names[1:]) == names


def test_a_name_that_was_in_this_fight_is_not_given_out_again():
    add = "gm /npc add sheet:Bunker auto:False"
    bout = Arrival().play(add, "gm /encounter start", "gm /npc remove target:Marauders*", add)
    assert bout.names == ["Ann", "Marauder 3", "Marauder 4", "Boss 2"]


def test_all_arrive_or_none():
    bout = Arrival().refuses("gm /npc add sheet:Bunker at:989", "the position of Boss must be from -1,000 to 1,000")
    bout.refuses("gm /npc add sheet:16 Bunker, 2 novice", "That is 50 more. An encounter holds at most 50")
    bout.refuses("gm /npc add sheet:Bunker, dragon", "no sheet called “dragon”")
    assert len(bout.play("gm /npc add sheet:16 Bunker, novice at:988").names) == 50


def test_a_forecast_takes_a_squad_and_counts_the_room_by_its_size():
    bout = Arrival()

    def ask(squad=bout.squad, **options):
        return question_about(bout.state, Secrecy(lifted=True), own=(squad,), **options)

    assert ask(add="2 Bunker").state == Arrival().play("gm /npc add sheet:2 Bunker").state
    against = ask(against="bunker").against
    assert against.most == 16 and against.added_to(bout.state, 2) == ask(add="2 Bunker").state
    with pytest.raises(Refusal, match="party's own side"):
        ask(saved("gm /npc add sheet:2 novice side:Players"), against="Bunker")
