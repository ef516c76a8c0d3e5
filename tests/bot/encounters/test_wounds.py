"""C22 over random play in several channels, against a model in which every point of damage is a thing of its own."""

import os
import sqlite3
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from random import Random

import pytest

from bot.encounters import lifecycle, outside, playing, tending
from bot.encounters.transaction import Transaction
from bot.store import characters, encounters, schema
from bot.store.records import Origin
from rules import commands as c
from rules.characters import Character
from rules.errors import Refusal
from tests.conftest import FUZZING

USER, CHANNELS = 7, (1, 2, 3)
OWNER = characters.Owner(USER, 1)
PLACES = ("chest", "abdomen")
DEATH = "death"  # the model keeps a death as it does a point of damage, in a place of its own
SHEET = {"str": 20, "agl": 7, "con": 20, "initiative": 5}  # no run of these blows knocks it out, or passes a scratch
HOURS_FOR_A_SCRATCH = 24


def nothing():
    return {place: [] for place in (*PLACES, DEATH)}


def newest(points, amount):
    return points[-amount:] if amount else points[:]


def tally(points):
    return {place: len(points[place]) for place in PLACES if points[place]}, bool(points[DEATH])


@dataclass
class Visit:
    """The character's time in one encounter. Points are listed oldest first."""

    brought: dict = field(default_factory=nothing)
    taken: dict = field(default_factory=nothing)
    known: frozenset = frozenset()  # all the character's points, when the fighter last took them up
    cures: list = field(default_factory=list)  # each a place, how many, and the points that it may be spent on

    def seen(self):
        return tally({place: self.brought[place] + self.taken[place] for place in self.taken})

    def heal(self, place, amount):
        points = newest(self.brought[place] + self.taken[place], amount)
        if old := [point for point in points if point in self.brought[place]]:
            self.cures.append((place, 0 if place == DEATH else len(old), self.known))
        for part in (self.brought, self.taken):
            part[place] = [point for point in part[place] if point not in points]

    def cured(self, wounds):
        left = deepcopy(wounds)
        for place, amount, known in self.cures:
            for point in newest([point for point in left[place] if point in known], amount):
                left[place].remove(point)
        return left

    def take_up(self, wounds):
        self.brought = self.cured(wounds)
        self.known = frozenset(point for points in wounds.values() for point in points)


class Campaign:
    def __init__(self, db):
        self.db, self.points = db, count()
        self.wounds = nothing()
        self.visits, self.earlier = {}, {}
        self.rested = {}  # by place: the points that were there at the last rest, and their hours so far
        characters.add(db, OWNER, [Character("twilight", "Ann", SHEET)])
        for channel in CHANNELS:
            self.open(channel)

    def run(self, channel, step, *arguments):
        """Whether the command was accepted."""
        self.db.execute("BEGIN")
        try:
            step(Transaction(self.db, Origin(1, channel, 0, USER, "ann"), None), *arguments)
        except Refusal:
            self.db.execute("ROLLBACK")
            return False
        self.db.execute("COMMIT")
        return True

    def play(self, channel, command):
        depth, visit = self.encounter(channel).tracking.undo_depth, deepcopy(self.visits[channel])
        accepted = self.run(channel, playing.play, command)
        if self.encounter(channel).tracking.undo_depth > depth:
            self.earlier[channel].append(visit)
        return accepted

    def encounter(self, channel):
        return encounters.open_in(self.db, channel)

    def fighter(self, channel):
        return next((each for each in self.encounter(channel).state.fighters if each.name == "Ann"), None)

    def open(self, channel):
        self.run(channel, lifecycle.open_encounter, c.Open("twilight"))
        self.visits[channel], self.earlier[channel] = Visit(), []
        self.play(channel, c.AddNpc(sheet="novice", count=2))
        self.join(channel, fresh=False)

    def join(self, channel, fresh):
        if self.play(channel, c.Join(fresh=fresh)):
            self.visits[channel].take_up(self.wounds)
            for place in (*PLACES, DEATH) * fresh:
                self.visits[channel].heal(place, 0)

    def leave(self, channel):
        self.play(channel, c.Remove("Ann"))

    def start(self, channel):
        if self.play(channel, c.Start()) and self.fighter(channel):
            self.visits[channel].take_up(self.wounds)

    def hit(self, channel, place, amount):
        if self.play(channel, c.Damage("Ann", amount, place)):
            self.visits[channel].taken[place] += [next(self.points) for _ in range(amount)]

    def kill(self, channel):
        if self.play(channel, c.SetCondition("Ann", "dead")):
            self.visits[channel].taken[DEATH].append(next(self.points))

    def revive(self, channel):
        if self.play(channel, c.SetCondition("Ann", "dead", remove=True)):
            self.visits[channel].heal(DEATH, 0)

    def heal(self, channel, place, amount):
        if self.play(channel, c.Heal("Ann", amount or None, place)):
            self.visits[channel].heal(place, amount)
            self.visits[channel].heal(DEATH, 0)

    def tend(self, channel, place, amount):
        if self.run(channel, outside.heal_character, 1, c.HealCharacter(None, amount or None, place)):
            assert self.wounds[place]
            del self.wounds[place][-amount:]
            self.wounds[DEATH] = []

    def rest(self, channel, hours):
        if not self.run(channel, tending.let_rest, c.RestParty(f"{hours}h")):
            assert self.wounds[DEATH] or not any(self.wounds.values())
            return
        for place in PLACES:
            points, so_far = self.rested.get(place, ([], 0))
            so_far = hours + so_far * (points == self.wounds[place])
            self.rested[place] = self.wounds[place][:], so_far
            if so_far >= HOURS_FOR_A_SCRATCH:
                self.wounds[place] = []

    def undo(self, channel):
        if self.run(channel, playing.undo):
            self.visits[channel] = self.earlier[channel].pop()

    def close(self, channel):
        assert self.run(channel, lifecycle.close)
        visit = self.visits[channel]
        self.wounds = {place: left + visit.taken[place] for place, left in visit.cured(self.wounds).items()}
        self.open(channel)

    def check(self):
        [character] = characters.owned(self.db, OWNER)
        assert (character.damage, character.dead) == tally(self.wounds)
        for channel in CHANNELS:
            if fighter := self.fighter(channel):
                assert (fighter.damage, fighter.dead) == self.visits[channel].seen()


def random_step(pick):
    name = pick(
        [*["hit", "close", "heal"] * 4, *["join", "start", "tend", "rest", "undo"] * 2, "leave", "kill", "revive"]
    )
    place = pick((PLACES[0], *PLACES))
    more = {"hit": (place, pick(range(1, 5))), "join": (pick((False, True)),), "rest": (pick((8, 16)),)}
    return name, pick(CHANNELS), *((place, pick(range(4))) if name in ("heal", "tend") else more.get(name, ()))


@pytest.mark.parametrize("seed", range(8))
def test_no_damage_is_lost_or_counted_twice(seed):
    pick = Random(os.urandom(8) if FUZZING else seed).choice
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        schema.migrate(db, 0)
        campaign = Campaign(db)
        for _ in range(10_000 if FUZZING else 400):
            name, *arguments = random_step(pick)
            print(name, arguments)
            getattr(campaign, name)(*arguments)
            campaign.check()
