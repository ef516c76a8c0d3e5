"""Plain play: the first legal step of a fixed list (C27)."""

from collections.abc import Iterator

from rules import commands as c
from rules.engine.actions import plan_fleeing
from rules.engine.automatic import quarry_of
from rules.engine.planning import if_legal, plan_for
from rules.game import GameFight
from rules.model import Fighter
from rules.plans import Plan
from rules.terms import MoveName, among

_PASS = c.Next()


def plain(fight: GameFight, fighter: Fighter) -> Plan:
    if fleeing := plan_fleeing(fight, fighter):
        return fleeing
    for command in _preferences(fight, fighter):
        if plan := if_legal(fight, fighter, command):
            return plan
    return plan_for(fight, fighter, _PASS)


def _preferences(fight: GameFight, fighter: Fighter) -> Iterator[c.Deed]:
    rules = fight.game.plain
    if fight.holds and rules.must_escape(fight, fighter):
        yield c.Escape()
    if fighter.prone:
        yield c.Stand()
    if (quarry := quarry_of(fight, fighter)) is None:
        return
    if fighter.orders.action != "defend":
        for move in _attacks(fight, fighter, quarry):
            yield rules.attack(fighter, quarry, move)
        yield c.Move(toward=quarry.id)
    if fight.game.turns.waiting_keeps:
        yield c.Wait()


def _attacks(fight: GameFight, fighter: Fighter, quarry: Fighter) -> Iterator[MoveName]:
    if ordered := among(fighter.orders.action, fight.game.moves):
        yield ordered
    if fight.holds and "controlled" not in fight.conditions(quarry):
        yield from [hold.kind for hold in fight.holds_by(fighter) if hold.on == quarry.id][:1]
    if fighter.sheet.ranged and not fight.enemies_on(fighter):
        yield "shoot"
    if fighter.sheet.weapon:
        yield "attack"
    yield from fight.game.plain.attacks(fighter)
