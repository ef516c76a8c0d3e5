"""What a menu may offer. There is no list of what is legal: each candidate is put to the rules."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from msgspec import structs

from rules import commands as c
from rules.dice import WouldRoll
from rules.engine import actions, exchanges, turns, who
from rules.engine.apply import objection
from rules.errors import Refusal
from rules.frozen import replace
from rules.game import Defense, GameFight
from rules.games import GAMES, fight_of
from rules.model import Exchange, Fighter, State
from rules.terms import (
    PARTS,
)

T = TypeVar("T")


def targets_for(fight: GameFight, actor: Fighter) -> list[int]:
    """Those who can be attacked, likeliest first: enemies, those still fighting, the last target, the nearest."""

    def unlikelihood(other: Fighter) -> tuple[bool, bool, bool, int]:
        return other.side == actor.side, other.unconscious, other.id != actor.last_target, abs(other.at - actor.at)

    others = (other for other in fight.fighters.values() if other.id != actor.id and not other.dead and not other.out)
    return [other.id for other in sorted(others, key=unlikelihood)]


def fighters_to_play(fight: GameFight, by: c.Caller) -> list[Fighter]:
    """Those whom a tap on the turn card can be for: the caller's own if any may act, or for a GM anybody who may."""
    ready = [fight[action.fighter] for action in who.ready(fight)]
    if mine := [fighter for fighter in ready if who.belongs_to(fighter, by)] or (ready if by.gm else []):
        return mine
    own = [fighter for fighter in fight.fighters.values() if who.belongs_to(fighter, by)]
    raise Refusal(objection(fight.freeze(), c.Next(by=by, actor=own[0].id if own else None)) or "Nobody can act.")


def again(fighter: Fighter) -> c.Attack:
    """A modifier was for that one attack."""
    if fighter.last_attack is None:
        raise Refusal(f"{fighter.name} has made no attack to repeat. Tap Act…, or type one such as /strike.")
    return replace(fighter.last_attack, actor=fighter.id, modifier=None)


def repeatable(fight: GameFight, fighter: Fighter) -> c.Attack:
    """Their last attack, if it can be made now and its target is not down. Too large a pool becomes the usual one."""
    attack, state = replace(again(fighter), by=c.Caller(gm=True)), fight.freeze()
    if (target := who.find(fight, attack.target or 0)).unconscious:
        raise Refusal(f"{target.name} is down. To attack them all the same, tap Act….")
    if objection(state, attack) and (reason := objection(state, attack := replace(attack, pool=None))):
        raise Refusal(reason)
    return attack


def repeatable_by(fight: GameFight) -> dict[int, c.Attack]:
    """For those who may act now."""
    found = {}
    for action in who.ready(fight):
        with suppress(Refusal):
            found[action.fighter] = repeatable(fight, fight[action.fighter])
    return found


def is_legal(state: State, command: c.FighterCommand) -> bool:
    """For whoever controls its fighter."""
    return objection(state, replace(command, by=c.Caller(gm=True))) is None


def approach(state: State, command: c.Move) -> tuple[int, bool]:
    """How far a legal move goes, and whether it uses up the action."""
    fight = fight_of(state)
    fighter = who.actor(fight, command)
    action = turns.take_action(fight, fighter)
    actions.move(fight, command)
    return abs(fight[fighter.id].at - fighter.at), not fight.action(action.id).left


def legal_moves(state: State, by: c.Caller, actor: int, target: int | None) -> dict[str, c.FighterCommand]:
    """By verb: the attacks on that target, then the other uses of an action."""
    candidates: list[c.FighterCommand] = []
    if target is not None:
        candidates += [c.Attack(move, target) for move in GAMES[state.game].moves]
        candidates.append(c.Move(toward=target))
    candidates += [c.Escape(), c.Stand(), c.Release()]
    candidates += [c.Wield(weapon) for weapon in legal_weapons(state, by, actor)[:1]]
    candidates += [c.Auto(), c.Wait(), c.Next()]
    commands = (replace(candidate, by=by, actor=actor) for candidate in candidates)
    return {command.verb: command for command in commands if objection(state, command) is None}


def legal_weapons(state: State, by: c.Caller, actor: int) -> list[str]:
    stock = GAMES[state.game].sheets.by_key["weapon"].stock
    return legal_values(state, c.Wield("", by=by, actor=actor), "weapon", (*stock, "none"))


def legal_values(state: State, command: c.Command, option: str, values: Iterable[T]) -> list[T]:
    if option not in command.__struct_fields__:
        return []
    return [value for value in values if objection(state, structs.replace(command, **{option: value})) is None]


def legal_pools(state: State, command: c.FighterCommand) -> list[int]:
    """Empty in a game without a pool."""
    field = GAMES[state.game].sheets.by_key.get("pool")
    if field is None or field.limits is None:
        return []
    # Every smaller pool is legal too, so a binary search finds the largest.
    legal, illegal = -1, field.limits[1] + 1
    while illegal - legal > 1:
        middle = (legal + illegal) // 2
        legal, illegal = (middle, illegal) if legal_values(state, command, "pool", [middle]) else (legal, middle)
    return list(range(legal + 1))


def usual_pool(state: State, command: c.FighterCommand) -> int:
    """The pool dice that this attack or escape spends if it names none."""
    fight = fight_of(state)
    fighter = who.actor(fight, command)
    turns.take_action(fight, fighter)
    before = fight.game.health(fight[fighter.id]).pool or 0
    with suppress(WouldRoll):
        if isinstance(command, c.Attack):
            exchanges.declare(fight, replace(command, pool=None))
        elif isinstance(command, c.Escape):
            actions.escape(fight, replace(command, pool=None))
    return before - (fight.game.health(fight[fighter.id]).pool or 0)


def defense_choices(state: State, exchange: Exchange) -> list[tuple[Defense, int]]:
    """Each legal defense with each maneuver that it can use, and the most pool dice that it can take."""
    fight = fight_of(state)
    found = []
    for name in fight.game.defenses:
        for maneuver in fight.game.maneuvers:
            for part in PARTS if maneuver == "hold" else (None,):
                command = c.Defend(name, maneuver, part, 0, exchange=exchange.id, by=c.Caller(gm=True))
                with suppress(Refusal):
                    found.append((fight.game.defense(fight, exchange, command), legal_pools(state, command)[-1]))
    return found
