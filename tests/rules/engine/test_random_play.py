import random
from collections import Counter

import pytest
from msgspec import structs

from rules import commands as c
from rules.dice import RecordedDice
from rules.engine import turns, who
from rules.engine.apply import apply, carry_out
from rules.engine.planning import plan
from rules.errors import Refusal
from rules.events import PlayedAutomatically
from rules.games import GAMES, fight_of
from rules.queries import offers
from rules.record import codec
from rules.record.transcript import transcribe
from rules.tactics.usual import TACTICS
from tests.support.bout import command_of
from tests.support.random_play import GM, SEEDS, accepted_steps, is_accepted, random_command

pytestmark = [pytest.mark.property, pytest.mark.parametrize("seed", SEEDS), pytest.mark.parametrize("game", GAMES)]


def ways_on(state):
    """Commands of which one has to be open for play to go on."""
    if state.exchanges:
        return [
            c.Karma(keep=True, actor=each.asked, by=GM) if each.asked else c.Defend("none", actor=each.target, by=GM)
            for each in state.exchanges
        ]
    ready = who.ready(fight_of(state))
    return [c.Next(actor=action.fighter, by=GM) for action in ready] or [c.Next(by=GM)]


def test_random_play(game, seed):
    played = 0
    for before, command, state, events, _ in accepted_steps(game, seed, 1500):
        played += 1
        fight = fight_of(state)
        assert codec.decode_state(game, codec.encode(state)) == state
        assert codec.decode_events(codec.encode(events)) == events
        by_orders = any(isinstance(event, PlayedAutomatically) and event.why == "orders" for event in events)
        assert events and 0 <= state.turn - max(1, before.turn) * bool(state.turn) <= (3 if by_orders else 1), command
        if state.phase == "fighting":
            assert all(is_accepted(state, way) for way in ways_on(state)), command
            assert turns.is_live(fight) == bool(state.exchanges or who.ready(fight))
        engaged = [each for exchange in state.exchanges for each in (exchange.attacker, exchange.target)]
        assert len(engaged) == len(set(engaged)) and (fight.free_turns or len(engaged) <= 2)
        for hold in state.holds:
            assert hold.amount > 0 and not fight[hold.on].dead
            assert fight.incapacity(fight[hold.by]) in (None, "surprised"), command
        assert all(fighter.prone for fighter in state.fighters if fighter.unconscious)
    assert played > 400


def test_the_history_writes_what_one_could_type(game, seed):
    for before, command, state, events, rolls in accepted_steps(game, seed, 400):
        if isinstance(command, c.Join | c.Edit):
            continue
        fight = fight_of(before)
        text = transcribe(fight, command, events).text({each.id: each.name for each in before.fighters})
        faces = iter([roll.value for roll in rolls])
        typed = structs.replace(command_of("gm", text), by=command.by)
        assert apply(before, typed, RecordedDice(lambda _, faces=faces: next(faces)), TACTICS)[0] == state, text


def test_the_turn_card_offers_a_move_exactly_when_the_rules_accept_it(game, seed):
    rng, offered_at_all = random.Random(seed), set()
    for *_, state, _, _ in accepted_steps(game, seed, 300):
        fight = fight_of(state)
        if state.phase != "fighting" or len(state.fighters) < 2:
            continue
        actor, target = rng.choice(who.up(fight) or list(fight.fighters)), rng.choice(state.fighters)
        offered = offers.legal_moves(fight, fight[actor], target.id)
        weapon = "none" if fight[actor].sheet.weapon else "knife"
        typed = {move: f"target:{target.name}" for each in GAMES.values() for move in each.moves}
        typed |= dict.fromkeys(("escape", "stand", "release", "wait", "next"), "")
        typed |= {"move": f"toward:{target.name}", "wield": f"weapon:{weapon}"}
        for verb, options in typed.items():
            command = command_of("gm", f"/{verb} {options} as:{fight[actor].name}")
            # Twilight's throw is on the attack's card instead.
            accepted = is_accepted(state, command) and verb not in fight.game.vocabulary.defenses
            assert (verb in offered) == accepted, (verb, state)
        offered_at_all |= set(offered)
    assert {"strike", "next", "wield"} <= offered_at_all


def test_a_plan_changes_nothing_and_neither_does_a_refused_member_of_a_group(game, seed):
    rng, tried = random.Random(seed), Counter()
    for *_, state, _, _ in accepted_steps(game, seed, 400):
        for command in (random_command(rng, state) for _ in range(5)):
            is_deed = isinstance(command, c.Deed) and command.verb not in GAMES[game].vocabulary.defenses
            if not is_deed and not command.group_option:
                continue
            fight = fight_of(state, None if is_deed else RecordedDice(lambda sides: 1))
            try:
                plan(fight, command) if is_deed else carry_out(fight, command)
            except Refusal:
                tried["refused"] += 1
            else:
                if not is_deed:
                    continue
                tried["planned"] += 1
            assert (fight.freeze(), fight.events) == (state, []), command
    assert min(tried["refused"], tried["planned"]) > 50
