"""Random commands, sensible and not, for the property tests."""

import os
import random

from rules import commands as c
from rules.characters import Character
from rules.dice import RecordedDice
from rules.engine import who
from rules.engine.apply import apply
from rules.errors import Refusal
from rules.games import GAMES, fight_of
from rules.model import EncounterState
from rules.record import codec
from rules.tactics.usual import TACTICS
from rules.terms import LOCATIONS, SETTABLE_CONDITIONS

GM = c.Caller(1, gm=True)
PLAYERS = [c.Caller(user) for user in (2, 3, 4)]
# Every worker of one run has to collect the same seeds.
_OF_THIS_RUN = random.Random(os.environ.get("PYTEST_XDIST_TESTRUNUID"))
SEEDS = _OF_THIS_RUN.sample(range(2**32), 30) if os.environ.get("HAYMAKER_FUZZ") else range(6)
SIDES = ["Players", "Opponents", "Reds"]
ALL_MOVES = sorted({move for game in GAMES.values() for move in game.moves})
ALL_DEFENSES = ["none", *(name for game in GAMES.values() for name in game.vocabulary.defenses)]


def random_character(rng, game, name="Odd", id_=None, highest=None):
    values = {}
    for field in game.sheets.fields:
        if field.required or (rng.random() < 0.5 and (field.key != "style-rating" or "style" in values)):
            low, high = field.limits or (0, 0)
            values[field.key] = (
                rng.randint(low, min(high, highest or rng.choice([8, high])))
                if field.limits
                else rng.choice(list(field.stock) or [field.example])
            )
    return Character(game.id, name, values, id_)


def random_command(rng, state, secret_share=0.3, highest=None):
    game, fight = GAMES[state.game], fight_of(state)
    ids = list(fight.fighters) or [99]
    wild = rng.random() < 0.1

    def maybe(values, chance=0.25):
        return rng.choice(values) if rng.random() < chance else None

    def extras(verb):
        candidates = {
            "aimed": LOCATIONS,
            "location": LOCATIONS,
            "part": ["arms", "legs"],
            "option": ["full", "attack", "pulled"],
            "with": list(game.sheets.by_key["ranged"].stock),
            "shots": [1, 2, 2, 3, 6],
            "burst": [True],
            "pool": range(-1, 9),
            "friends": range(-5, 6),
            "modifier": range(-5, 4),
            "maneuver": ["strike", "kick", "throw", "sweep", "hold", "weapon"],
            "track": ["stun", "physical"],
            "tn": range(1, 14),
            "karma": ["ask", "ask", "serious", "never"],
            "ballistic": [True],
            "successes": range(7),
        }
        return {
            "with_" if name == "with" else name: value
            for name in game.options.get(verb, ())
            if name in candidates and (value := maybe(candidates[name], 0.7 if name == "with" else 0.25)) is not None
        }

    somebody, actor = rng.choice(ids), rng.choice(ids if wild else who.up(fight) or ids)
    by = rng.choice([GM, *PLAYERS]) if wild else GM
    acting = {"by": by, "actor": None if wild else actor}
    if len(ids) < 3 or rng.random() < 0.02:
        player = rng.choice(PLAYERS)
        own = (random_character(rng, game, f"P{player.user}", player.user, highest),)
        stock = rng.choice(list(game.sheets.stock))
        surprised, secret, auto = (rng.random() < chance for chance in (0.2, secret_share, 0.2))
        npc = c.AddNpc(
            sheet=stock, count=maybe([2]), surprised=surprised, secret=secret, side=maybe(SIDES), auto=auto, by=GM
        )
        return rng.choice([npc, c.Join(characters=own, by=player), c.Join(sheet=stock, by=player)])
    if state.phase == "gathering" and rng.random() < 0.3:
        return c.Start(by=by)
    if (asked := who.owing(fight, "karma")) and rng.random() < 0.7:
        return c.Karma(keep=rng.random() < 0.5, by=by, actor=rng.choice(asked))
    if state.exchanges and rng.random() < 0.6:
        defense = rng.choice(ALL_DEFENSES if wild else ["none", *game.vocabulary.defenses])
        return c.Defend(defense, **extras("defend"), by=by, actor=rng.choice(state.exchanges).target)
    if rng.random() < 0.55:
        move = rng.choice(ALL_MOVES if wild else list(game.moves))
        return c.Attack(move, somebody, **extras(move), say=maybe(["Hah"], 0.1), **acting)
    several = maybe(["*", "Players*", "Opponents*, Reds*", "P*"], 0.15) or somebody
    setting = rng.choice(list(game.settings.values()))
    where = {
        name: rng.choice(LOCATIONS if name == "location" else ["stun", "physical"])
        for name in game.options["gm damage"]
    }
    return rng.choice(
        [
            c.Escape(target=maybe(ids), **extras("escape"), **acting),
            c.Escape(**acting),
            c.Next(**acting),
            c.Next(by=by),
            c.Wait(**acting),
            c.Auto(smart=maybe([True, False], 0.6), **acting),
            c.Karma(spend=1, by=by, actor=somebody),
            c.GiveOrders(
                action=rng.choice(["ask", "ask", "ask", "auto", "smart", "defend", *game.moves]), by=by, actor=several
            ),
            c.GiveOrders(flee=rng.choice(["never", *game.plain.flee_levels]), by=by, actor=somebody),
            c.SetModifier(several, rng.randint(-2, 2), maybe(["dark", "mud"], 0.8), maybe([1, 2], 0.6), by=by),
            c.SetSide(several, rng.choice(SIDES), by=by),
            c.Note(several, maybe(["limps"], 0.6), by=by),
            c.Check(what="Stealth", rating=rng.randint(1, 9), **acting),
            c.Stand(**acting),
            c.Release(**acting),
            c.Leave(by=by, actor=None if wild else fight[actor].name),
            c.Act("hums", **extras("act"), **acting),
            c.Check(what=rng.choice(game.vocabulary.traits), **extras("check"), **acting),
            c.Wield(rng.choice([*game.sheets.by_key["weapon"].stock, "none"]), **acting),
            c.Move(to=rng.randint(-3, 3), **acting),
            c.Move(toward=somebody, **acting),
            c.GiveOrders(
                defense=rng.choice(["ask", "auto", "smart", *ALL_DEFENSES]), **extras("orders"), by=by, actor=somebody
            ),
            c.Set(setting.name, rng.choice(list(setting.values)), by=by),
            c.Damage(somebody, rng.randint(1, 14), **where, by=by),
            c.Hit(target=several, damage=rng.choice(["2d6", "6M", "4S stun"]), **extras("gm hit"), by=by),
            c.Heal(somebody, maybe([1, 5], 0.5), by=by),
            c.Heal(several, by=by),
            c.SetCondition(several, rng.choice(SETTABLE_CONDITIONS), rng.random() < 0.6, by=by),
            c.SetPosition(somebody, rng.choice([0, 0, 1, 4]), by=by),
            c.GiveTurn(maybe(ids, 0.5), by=by),
            c.Remove(somebody, by=by),
            c.Edit(somebody, random_character(rng, game, f"Edited {somebody}", highest=highest), by=by),
        ]
    )


def accepted_steps(game, seed, steps, secret_share=0.3, highest=None):
    rng, state = random.Random(seed), EncounterState(game=game)
    for _ in range(steps):
        command, stored = random_command(rng, state, secret_share, highest), codec.encode(state)
        tape = RecordedDice(lambda sides: rng.randint(1, sides))
        try:
            after, events = apply(state, command, tape, TACTICS)
        except Refusal:
            assert not tape.rolls, command
            continue
        finally:
            assert codec.encode(state) == stored
        yield state, command, after, events, tape.rolls
        state = after


def is_accepted(state, command):
    try:
        apply(state, command, RecordedDice(lambda sides: 1), TACTICS)
    except Refusal:
        return False
    return True
