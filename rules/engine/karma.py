"""`/karma`: answering an exchange's question, and writing points off (S32)."""

from rules import commands as c
from rules.engine import exchanges, turns, who
from rules.errors import Refusal
from rules.game import GameFight
from rules.model import Exchange, Fighter
from rules.terms import HowAnswered


def use(fight: GameFight, command: c.Karma) -> None:
    rules = exchanges.karma_rules(fight)
    if command.spend is None:
        how: HowAnswered = "timeout" if command.timed_out else "chosen"
        exchanges.resume(fight, _question(fight, command), reroll=not command.keep, how=how)
        return
    if command.keep:
        raise Refusal("Give either keep: or spend:, not both.")
    fighter = who.actor(fight, command)
    turns.require_no_exchange(fight, fighter)
    rules.write_off(fight, fighter, command.spend)


def user_of(fight: GameFight, command: c.Karma) -> Fighter:
    return fight[_question(fight, command).asked] if command.spend is None else who.actor(fight, command)


def _question(fight: GameFight, command: c.Karma) -> Exchange:
    if command.exchange is None:
        fighter = who.actor(fight, command, who.asked(fight))
        for exchange in fight.exchanges:
            if exchange.asked == fighter.id:
                return exchange
        raise Refusal(f"No roll of {fighter.name}'s waits for Karma. To write points off, use /karma spend:.")
    for exchange in fight.exchanges:
        if exchange.id == command.exchange and exchange.asked:
            who.require_control(fight[exchange.asked], command.by)
            return exchange
    raise Refusal("That roll no longer waits for Karma. /board shows the fight as it stands.")
