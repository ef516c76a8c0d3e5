"""What a menu may offer. There is no list of what is legal: each candidate is planned."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from msgspec import structs

from rules import commands as c
from rules.engine import who
from rules.engine.planning import if_legal, objection, plan
from rules.errors import Refusal
from rules.frozen import replace
from rules.game import GameFight
from rules.model import Fighter
from rules.plans import Plan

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
    plan(fight, c.Next(by=by, actor=own[0].id if own else None))  # which says why they cannot
    raise Refusal("Nobody can act.")


def repeatable(fight: GameFight, fighter: Fighter) -> c.Attack:
    """Their last attack, if it can be made now and its target is not down. Too large a pool becomes the usual one."""
    if fighter.last_attack is None:
        raise Refusal(f"{fighter.name} has made no attack to repeat. Tap Act…, or type one such as /strike.")
    attack = replace(fighter.last_attack, actor=fighter.id, modifier=None)  # which was for that one attack
    if (target := who.find(fight, attack.target or 0)).unconscious:
        raise Refusal(f"{target.name} is down. To attack them all the same, tap Act….")
    if objection(fight, fighter, attack) and (
        reason := objection(fight, fighter, attack := replace(attack, pool=None))
    ):
        raise Refusal(reason)
    return attack


def repeatable_by(fight: GameFight) -> dict[int, c.Attack]:
    """For those who may act now."""
    found = {}
    for action in who.ready(fight):
        with suppress(Refusal):
            found[action.fighter] = repeatable(fight, fight[action.fighter])
    return found


def legal_moves(fight: GameFight, fighter: Fighter, target: int | None) -> dict[str, tuple[c.Deed, Plan]]:
    """By verb: the attacks on that target, then the other uses of an action."""
    candidates: list[c.Deed] = []
    if target is not None:
        candidates += [c.Attack(move, target) for move in fight.game.moves]
        candidates.append(c.Move(toward=target))
    candidates += [c.Escape(), c.Stand(), c.Release()]
    candidates += [c.Wield(weapon) for weapon in legal_weapons(fight, fighter)[:1]]
    candidates += [c.Auto(), c.Wait(), c.Next()]
    return {each.verb: (each, found) for each in candidates if (found := if_legal(fight, fighter, each))}


def legal_weapons(fight: GameFight, fighter: Fighter) -> list[str]:
    return legal_values(fight, fighter, c.Wield(""), "weapon", (*fight.game.sheets.by_key["weapon"].stock, "none"))


def legal_values(fight: GameFight, fighter: Fighter, command: c.Deed, option: str, values: Iterable[T]) -> list[T]:
    if option not in command.__struct_fields__:
        return []
    return [each for each in values if objection(fight, fighter, structs.replace(command, **{option: each})) is None]
