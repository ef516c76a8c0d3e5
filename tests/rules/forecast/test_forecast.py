from collections import Counter
from itertools import count

import pytest

from rules.characters import Character
from rules.errors import Refusal
from rules.forecast.answer import answer, most_even
from rules.forecast.question import question_about
from rules.forecast.tally import Entrant, Share, Tally, die_for, seed_of, tally_of
from rules.frozen import replace
from rules.model import Modifier
from rules.queries.secrecy import PUBLIC, Secrecy
from rules.tactics.playing_out import Ending, with_orders
from tests.support.bout import ANN, BOB, Bout, twilight

GM = Secrecy(lifted=True)


def party(*lines):
    return Bout("twilight", ann=ANN).play(*lines)


def asked(bout, secrecy=GM, **options):
    return question_about(bout.state, secrecy, **options)


def for_steps(most):
    steps = count()
    return lambda: next(steps) < most


@pytest.mark.parametrize(
    ("times", "out_of", "percent", "margin"),
    # Wilson's intervals: 43.1 to 56.9, 0 to 1.9, 25.5 to 89.2 … as tables give them.
    [(100, 200, 50, 7), (0, 200, 0, 2), (200, 200, 100, 2), (1, 5000, 1, 1), (4999, 5000, 99, 1), (1, 1, 100, 80)],
)
def test_a_share_is_never_rounded_to_certainty_and_always_has_a_margin(times, out_of, percent, margin):
    assert (Share(times, out_of).percent, Share(times, out_of).margin) == (percent, margin)


def test_the_dice_are_fair_and_each_fight_has_its_own():
    def faces(seed, fight, dice=300):
        die = die_for(seed, fight)
        return [die(6) for _ in range(dice)]

    assert faces("a", 1) == faces("a", 1) != faces("a", 2) != faces("b", 2)
    assert faces("a", 1)[:128] != faces("a", 1)[128:256]
    seen = Counter(faces("a", 0, 60_000))
    assert sorted(seen) == [1, 2, 3, 4, 5, 6] and sum((n - 10_000) ** 2 / 10_000 for n in seen.values()) < 20.5


def test_each_ending_is_counted_once():
    ann, bob = twilight().state.fighters
    entrants, tally = [Entrant(ann.id, "Ann", "A", True, False), Entrant(bob.id, "Bob", "B", True, False)], Tally()
    for turns, is_finished, standing, *fighters in (
        (1, True, {ann.id}, ann, replace(bob, dead=True)),
        (2, True, {ann.id}, ann, replace(bob, out=True)),
        (3, True, {bob.id}, ann, bob),  # immobilized
        (4, True, set(), ann.knocked_out(), bob.knocked_out()),
        (40, False, {ann.id, bob.id}, ann, bob),
    ):
        tally.note(Ending(turns, is_finished, standing, {each.id: each for each in fighters}), entrants)
    assert (tally.fights, tally.wins, tally.nobody, tally.unfinished) == (5, {"A": 2, "B": 1}, 1, 1)
    assert (tally.down, +tally.dead, tally.fled) == ({ann.id: 2, bob.id: 2}, {bob.id: 1}, {bob.id: 1})
    assert [tally.turns_within(percent) for percent in (10, 50, 90)] == [1, 3, 40]


def test_a_tally_is_the_same_however_its_fights_are_shared_out():
    state = with_orders(party("gm /npc add sheet:2 novice").state, lambda fighter: False)
    parts = tally_of(state, "seed", range(5, 12))
    parts.add(tally_of(state, "seed", range(5)))
    assert parts == tally_of(state, "seed", range(12)) != tally_of(state, "other", range(12))


def test_the_same_state_gives_the_same_answer_whatever_its_ids_and_names():
    bout = party("gm /npc add sheet:veteran")
    assert answer(asked(bout, fights=6)) == answer(asked(bout, fights=6))
    before = seed_of(bout.state)
    renamed = tuple(replace(each, name=each.name * 2) for each in bout.state.fighters)
    assert seed_of(replace(bout.state, last_id=99, fighters=renamed)) == before
    assert seed_of(bout.play("gm /gm place target:Ann at:1").state) != before


def test_a_careful_party_does_better_than_a_careless_one():
    bout = Bout("shadowrun").play("ann /join sheet:ganger name:Ann", "gm /npc add sheet:ganger")
    [outlook], was_stopped = answer(asked(bout, fights=30))
    assert not was_stopped and outlook.careless.fights == outlook.careful.fights == 30
    assert outlook.careful.wins["Players"] > outlook.careless.wins["Players"] + 5


def test_where_all_are_enemies_each_fighter_is_a_side():
    [outlook], _ = answer(asked(twilight(), fights=4))
    assert [each.side for each in outlook.entrants] == ["Ann", "Bob"]
    assert set(outlook.careless.wins) <= {"Ann", "Bob"} and outlook.careless.wins.total()


def test_without_players_there_is_one_way():
    bout = Bout("twilight").play("gm /npc add sheet:novice side:Players")
    [outlook], _ = answer(asked(bout, add="veteran", fights=3))
    assert not outlook.has_players and outlook.careful.fights == 3


def test_against_goes_on_until_the_careful_party_has_under_a_tenth():
    outlooks, was_stopped = answer(asked(party(), against="veterans", fights=10))
    wins = [each.careful.wins["Players"] for each in outlooks]
    assert not was_stopped and len(wins) > 1 and min(wins[:-1]) >= 1 > wins[-1]
    assert [len(each.entrants) for each in outlooks] == list(range(2, len(wins) + 2))
    assert {each.careless.fights for each in outlooks} == {each.careful.fights for each in outlooks} == {10}


def test_against_stops_when_the_encounter_is_full():
    bout = party("gm /npc add sheet:47 novice", "gm /gm condition target:Novice* condition:out")
    outlooks, was_stopped = answer(asked(bout, against="novice", fights=2))
    assert not was_stopped and [each.name for each in outlooks[-1].entrants] == ["Ann", "Novice 48", "Novice 49"]


def test_time_is_shared_between_the_ways_and_the_counts():
    outlooks, was_stopped = answer(asked(party(), against="veteran", fights=5000), for_steps(1500))
    played = [each.careful.fights for each in outlooks]
    assert was_stopped and len(played) > 1 and played == [each.careless.fights for each in outlooks]
    assert max(played[:-1]) - min(played[:-1]) <= 1 and min(played) > 0
    assert answer(asked(party(), add="veteran"), for_steps(1)) == ([], True)


@pytest.mark.parametrize(("wins", "even"), [([9, 6, 2, 0], 2), ([10, 10, 10], 3), ([0], 1), ([10, 10, 0], 2)])
def test_the_even_count(wins, even):
    assert most_even([Share(each, 10) for each in wins]) == even


@pytest.mark.parametrize(
    ("lines", "options", "saying"),
    [
        ([], {}, "has an enemy"),
        (["gm /npc add sheet:novice", "gm /gm condition target:Novice condition:unconscious"], {}, "has an enemy"),
        ([], {"add": "novice", "fights": 0}, "from 1 to 5,000"),
        ([], {"add": "novice", "fights": 5001}, "from 1 to 5,000"),
        ([], {"add": "dragon"}, "no sheet called “dragon”"),
        ([], {"add": "50 novice"}, "at most 50 fighters"),
        ([], {"add": "49 novice", "against": "novice"}, "at most 50 fighters"),
        ([], {"against": "2 novice"}, "one sheet"),
        ([], {"against": "novice, veteran"}, "one sheet"),
        (["gm /gm condition target:Ann condition:unconscious"], {"against": "novice"}, "needs a party"),
        ([], {"against": "x", "own": (Character("twilight", "x" * 31, BOB, id=7),)}, "at most 32 characters"),
    ],
)
def test_refusals(lines, options, saying):
    with pytest.raises(Refusal, match=saying):
        asked(party(*lines), **options)


def test_a_player_learns_no_secret():
    bout = party("gm /npc add sheet:veteran secret:True")
    for options in ({}, {"against": "novice"}, {"add": "50 novice"}):
        with pytest.raises(Refusal, match="only a GM"):
            asked(bout, PUBLIC, **options)
    assert asked(bout).state == bout.state

    def shocked_for(turns, secrecy):
        state = party().state
        ann = replace(state.fighters[0], modifiers=(Modifier(amount=2, turns=turns, from_a_secret=True),))
        return question_about(replace(state, fighters=(ann,)), secrecy, add="novice")

    assert shocked_for(1, PUBLIC) == shocked_for(5, PUBLIC) and shocked_for(1, GM) != shocked_for(5, GM)
