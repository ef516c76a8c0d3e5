"""A GM's lasting modifiers (C35)."""

from rules import commands as c
from rules.engine import who
from rules.engine.checking import require_modifier
from rules.errors import Refusal, quote, within
from rules.events import RuledInSecret
from rules.game import GameFight
from rules.model import Modifier
from rules.names import clean_name

MOST_MODIFIERS, LONGEST_REASON, MOST_TURNS = 5, 30, 1000


def give(fight: GameFight, command: c.SetModifier) -> None:
    fighter, typed = who.find(fight, command.target), (command.reason or "").strip()
    require_modifier(fight.game, "amount", command.amount)
    turns = None if command.turns is None else within("The number of turns", command.turns, 1, MOST_TURNS)
    modifier = Modifier(
        amount=command.amount, reason=typed and clean_name(typed, "A reason", LONGEST_REASON), turns=turns
    )
    like = fight.modifier_like(fighter, modifier.reason)
    if not modifier.amount:
        ending = [each for each in fighter.modifiers if each is like or not typed]
        if not ending:
            raise Refusal(f"{fighter.name} has no lasting modifier{f' for {quote(typed)}' * bool(typed)} to remove.")
        for each in ending:
            fight.set_modifier(fighter, Modifier(amount=0, reason=each.reason))
    elif like == modifier:
        raise Refusal(f"{fighter.name} already has that modifier.")
    elif like is None and len(fighter.modifiers) >= MOST_MODIFIERS:
        raise Refusal(f"{fighter.name} has {MOST_MODIFIERS} lasting modifiers, the most. Remove one with amount:0.")
    else:
        fight.set_modifier(fighter, modifier)
    if fighter.secret:
        fight.emit(RuledInSecret(fighter=fighter.id))
