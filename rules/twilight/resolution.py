"""Rolling an attack's defense, after which its move takes effect unless the attacker is thrown (T16, T17, T26)."""

from rules.frozen import replace
from rules.game import Defense
from rules.twilight import defenses
from rules.twilight.checks import make_check, task
from rules.twilight.model import DIFFICULT, TwilightExchange, TwilightFight, TwilightFighter
from rules.twilight.moves import MOVES
from rules.twilight.wounds import fall


def resolve(fight: TwilightFight, exchange: TwilightExchange, defense: Defense) -> None:
    target = fight[exchange.target]
    if defense.name == "avoid":
        stopped = make_check(fight, target, "avoid", defenses.first_task(target, exchange, defense.modifier)).success
    else:
        stopped = defense.name != "none" and defenses.block(fight, exchange, defense.modifier)
    if stopped and defense.name == "throw":
        fight.put(replace(fight[target.id], attacked_unarmed=True))
        if make_check(fight, target, "throw", defenses.throw_task(target, defense.modifier)).success:
            fight.give_verdict(exchange, landed=False, countered=True)
            _throw(fight, fight[exchange.attacker])
            return
    MOVES[exchange.move].effect(fight, exchange, stopped)


def _throw(fight: TwilightFight, thrown: TwilightFighter) -> None:
    rolls_with_it = make_check(fight, thrown, "landing", task(thrown, "Agility", DIFFICULT)).success
    fall(fight, thrown, thrown, 2, halved=rolls_with_it)
    fight.release(thrown)
