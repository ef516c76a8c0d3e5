"""Which fighter a command means, and whether the caller may act for them (C5, C6)."""

import re
from collections.abc import Iterable

from rules import names
from rules.commands import Caller, FighterCommand, Ref
from rules.errors import Refusal, listing
from rules.game import GameFight
from rules.model import Action, Fighter
from rules.terms import Stage


def find(fight: GameFight, ref: Ref) -> Fighter:
    fighters = fight.fighters.values()
    if isinstance(ref, int):
        if found := fight.fighters.get(ref):
            return found
        raise Refusal("That fighter is no longer in the encounter. /board shows who is.")
    if len(named := [fighter for fighter in fighters if fighter.name == ref.strip()]) == 1:
        return named[0]
    if (member := mentioned(ref)) is None:
        return names.pick(ref, fighters, lambda fighter: fighter.name, "fighter")
    theirs = [fighter for fighter in fighters if fighter.owner == member]
    if len(theirs) != 1:
        has = "more than one fighter" if theirs else "no fighter"
        raise Refusal(f"That member has {has} here. Name one: {listing(f.name for f in theirs or fighters)}.")
    return theirs[0]


def mentioned(typed: str) -> int | None:
    mention = re.fullmatch(r"<@!?([0-9]{1,20})>", typed.strip())
    return int(mention[1]) if mention else None


def belongs_to(fighter: Fighter, caller: Caller) -> bool:
    return caller.gm if fighter.owner is None else fighter.owner == caller.user


def require_control(fighter: Fighter, caller: Caller) -> Fighter:
    if not caller.gm and fighter.owner != caller.user:
        only = "a GM" if fighter.owner is None else "their player or a GM"
        raise Refusal(f"{fighter.name} is not your fighter: only {only} can act for them.")
    return fighter


def ready(fight: GameFight) -> list[Action]:
    """The actions that may be used at this moment (C8, C12, C17)."""
    if not fight.free_turns:
        return [] if fight.exchanges else fight.actions[:1]
    pending = pending_actions(fight)
    rank = min((action.rank for action in pending), default=0)
    busy = {each for exchange in fight.exchanges for each in (exchange.attacker, exchange.target)}
    usable = {action.fighter: action for action in reversed(pending) if action.rank == rank}
    return [action for action in reversed(usable.values()) if action.fighter not in busy]


def pending_actions(fight: GameFight) -> list[Action]:
    """The unspent actions that others must wait for."""
    awaiting = {exchange.action for exchange in fight.exchanges}
    return [a for a in fight.actions if a.left and a.id not in awaiting and fight.can_act(fight[a.fighter])]


def default_actor(fight: GameFight, caller: Caller, preferred: Iterable[int]) -> Fighter:
    """The caller's fighter among `preferred`, else their only one."""
    ids, everybody = set(preferred), fight.fighters.values()
    candidates = [fighter for fighter in everybody if fighter.id in ids and belongs_to(fighter, caller)]
    candidates = candidates or [fighter for fighter in everybody if belongs_to(fighter, caller)]
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        raise Refusal(f"Say which fighter with as: {listing(fighter.name for fighter in candidates)}.")
    if caller.gm:
        raise Refusal("You have no fighter here. Act for a player's with as:, or add one with /npc add.")
    raise Refusal("You have no fighter in this encounter. Use /join first.")


def actor(fight: GameFight, command: FighterCommand, preferred: Iterable[int] | None = None) -> Fighter:
    if command.actor is not None:
        return require_control(find(fight, command.actor), command.by)
    return default_actor(fight, command.by, up(fight) if preferred is None else preferred)


def up(fight: GameFight) -> list[int]:
    """Who is up. In ordered turns that is still the attacker while an exchange waits."""
    return [action.fighter for action in (ready(fight) if fight.free_turns else fight.actions[:1])]


def owing(fight: GameFight, stage: Stage | None = None) -> list[int]:
    """Who has to answer the exchanges that wait at this stage, or at any."""
    return [exchange.waits_for for exchange in fight.exchanges if stage in (None, exchange.stage)]
