"""Plain play: the first legal step of a fixed list (C27)."""

from collections.abc import Iterator

from rules import commands as c
from rules.engine.automatic import quarry_of
from rules.engine.planning import if_legal, plan_for
from rules.game import GameFight
from rules.model import Fighter
from rules.plans import Plan
from rules.terms import among

_PASS = c.Next()


def plain(fight: GameFight, fighter: Fighter) -> Plan:
    for command in _preferences(fight, fighter):
        if plan := if_legal(fight, fighter, command):
            return plan
    return plan_for(fight, fighter, _PASS)


def _preferences(fight: GameFight, fighter: Fighter) -> Iterator[c.Deed]:
    if fight.holds and fight.game.plain.must_escape(fight, fighter):
        yield c.Escape()
    if fighter.prone:
        yield c.Stand()
    if quarry := quarry_of(fight, fighter):
        if ordered := among(fighter.orders.action, fight.game.moves):
            yield c.Attack(ordered, quarry.id)
        if fighter.sheet.weapon:
            yield c.Attack("attack", quarry.id)
        for move in fight.game.plain.attacks(fighter):
            yield c.Attack(move, quarry.id)
        yield c.Move(toward=quarry.id)
