"""C24 as a property: two fights that differ only in a secret NPC's figures look the same to a player."""

import random

import pytest
from msgspec import structs

from bot.store.records import Encounter, Entry, Tracking
from cogs.views.fight import board, card, opening, run
from cogs.views.fight.turn_card import turn_card
from cogs.views.fight.waiting_card import waiting_card
from cogs.views.reports import status
from cogs.views.reports.exports import FORMATS
from cogs.views.reports.history import blocks_that_fit
from rules import commands as c
from rules.dice import RecordedDice
from rules.engine import defenses, exchanges, who
from rules.engine.apply import apply
from rules.errors import Refusal
from rules.events import Event, Noticed, Public
from rules.games import GAMES, fight_of
from rules.queries.secrecy import PUBLIC
from rules.record.transcript import CommandLine, transcribe
from rules.tactics.usual import TACTICS
from tests.support.random_play import SEEDS, accepted_steps


class TwinDice(RecordedDice):
    """Each event has its own run of faces, so that a secret test of another size leaves the others' alone."""

    def __init__(self, seed):
        super().__init__(lambda sides: self.run.randint(1, sides))
        self.seeds = random.Random(seed)
        self.run = random.Random(self.seeds.random())

    def tell(self, *, in_secret):
        if len(self.rolls) > self._told:
            self.run = random.Random(self.seeds.random())
        super().tell(in_secret=in_secret)


def twin_of(rng, state):
    """Reach stays, since it shows in the distance from which a fighter strikes, and in a player's own TN."""
    sheets, fighters = GAMES[state.game].sheets, []
    for fighter in state.fighters:
        if fighter.secret:
            values = dict(fighter.sheet.values())
            for field in rng.sample([each for each in sheets.fields if each.limits and each.key != "reach"], 2):
                if field.key in values:
                    low, high = field.limits
                    values[field.key] = min(high, max(low, values[field.key] + rng.choice([-2, -1, 1, 2, 7])))
            if rng.random() < 0.3:
                values["armor"] = rng.choice(list(sheets.by_key["armor"].stock))
            orders = structs.replace(fighter.orders, pool=rng.choice([fighter.orders.pool, 1]))
            fighter = structs.replace(fighter, sheet=sheets.build(values), orders=orders)
        fighters.append(fighter)
    return structs.replace(state, fighters=tuple(fighters))


def twin_command(rng, state, command):
    actor = next((each for each in state.fighters if each.id == getattr(command, "actor", None)), None)
    hidden = {"pool": [None, 0, 1], "tn": [None, 5]} if state.game == "shadowrun" else {"modifier": [None, 0, 1]}
    if actor is None or not actor.secret:
        return command
    return structs.replace(command, **{name: rng.choice(v) for name, v in hidden.items() if hasattr(command, name)})


# What C24 lets players see of an event about a secret NPC, written out here and not taken from the code under test.
SEEN = ("success", "catastrophic", "landed", "backfired", "condition", "location", "boxes", "track", "level", "cost")
SEEN += ("defense", "maneuver", "how", "way", "face", "stunned", "purpose", "outcome", "helped")
UNSEEN = ("Compared", "InVain", "Staged", "Resisted", "Harm", "Collided", "PoolSpent", "InitiativeRolled", "Shocked")


def outcome(state, events):
    fight = fight_of(state)
    fighters = [
        (each.name, each.at, fight.conditions(each), fight.game.wounds.health(each).level, each.damage)
        for each in state.fighters
    ]
    holds = [(each.by, each.on, each.kind, each.parts) for each in state.holds]
    order = list(dict.fromkeys(each.fighter for each in state.actions))
    up = [(each.fighter, each.left) for each in state.actions[:1] + tuple(who.ready(fight))]
    left = [(each.fighter, each.left) for each in state.actions if not fight[each.fighter].secret]
    legal = [[each.name for each in defenses.legal(fight, waiting)] for waiting in state.exchanges]
    happened = [
        (type(event), event.fighter, [getattr(event, name, None) for name in SEEN])
        for event in (
            *events,
            *(each for waiting in state.exchanges for each in exchanges.waiting_events(fight, waiting)),
        )
        if type(event).__name__ not in UNSEEN
    ]
    initiative = [each.working for each in events if type(each).__name__ == "InitiativeRolled" and not each.secret]
    return state.turn, initiative, fighters, holds, order, up, left, legal, happened


def seen_by_a_player(before, command, state, events, rolls):
    names = {each.id: each.name for each in (*state.fighters, *before.fighters)}
    entry = Entry(1, 1, 0, None, transcribe(fight_of(before), command, events), tuple(rolls), events, names)
    table = Encounter(1, 1, 1, "Fight", b"seed", Tracking(gms=(1,), has_secrets=True, dice=len(rolls)), state)
    view = table.secrecy(2).overview(table.fight)
    posts = [
        card.entry_card(entry),
        card.summary(entry),
        card.run_card(entry),
        run.working_page(entry.under(PUBLIC), 0),
        opening.opening(table),
        card.undo_notice(entry, entry),
        card.undone_card(entry, entry),
    ]
    posts += [
        board.board(table),
        turn_card(table),
        *(status.status(view, each, None) for each in view.fighters.values()),
    ]
    posts += [card.settled_card(entry, each) for each in sorted({event.exchange for event in events if event.recap})]
    posts += [waiting_card(table, exchange) for exchange in state.exchanges]
    seen = [(p.text, p.embed, [each.label for each in p.controls]) for p in posts if p]
    writers = [kind(table, table.secrecy(2)) for kind in FORMATS.values()]
    seen += [each.head() + each.entry(entry.under(PUBLIC)) + each.tail() for each in writers]
    return [*seen, blocks_that_fit([entry.under(PUBLIC)]), card.side_effects(entry)]


@pytest.mark.property
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_hidden_figures_change_nothing_that_a_player_sees(game, seed):
    rng, compared = random.Random(seed), 0
    for before, command, _, events, _ in accepted_steps(game, seed, 1500, secret_share=0.8):
        secret = {each.id for each in before.fighters if each.secret}
        if isinstance(command, c.Edit) or not any({event.fighter, event.other} & secret for event in events):
            continue
        dice_seed, runs = rng.random(), []
        for state, each in ((before, command), (twin_of(rng, before), twin_command(rng, before, command))):
            try:
                runs.append((state, each, *apply(state, each, tape := TwinDice(dice_seed), TACTICS), tape.rolls))
            except Refusal:
                break
        if len(runs) == 2 and outcome(*runs[0][2:4]) == outcome(*runs[1][2:4]):
            assert seen_by_a_player(*runs[0]) == seen_by_a_player(*runs[1]), command
            compared += 1
    assert compared > 40


def test_what_an_event_has_not_declared_public_is_hidden():
    class Feinted(Event, frozen=True):
        skill: int

    class Shoved(Noticed, frozen=True):
        meters: Public[int]
        strength: int = 0
        weapon: str = ""

    events = [Feinted(7, secret=True), Shoved(2, 9, fighter=3, weapon="Maul", secret=True)]
    assert PUBLIC.events(events) == [Shoved(2, fighter=3, secret=True)]
    line = CommandLine("kick", (("target", 3), ("feint", "7")), secret=True)
    assert PUBLIC.line(line).options == (("target", 3),)
