"""Commands that answer a waiting exchange: which one they mean, and what they say to it (C5, C17, C19)."""

from rules import commands as c
from rules.engine import defenses, exchanges, turns, who
from rules.errors import Refusal
from rules.frozen import replace
from rules.game import GameFight
from rules.model import Exchange, Fighter
from rules.terms import HowAnswered, one_of


def answer(fight: GameFight, command: c.Answer) -> None:
    if not command.answers:
        turns.require_no_exchange(fight, fighter := who.actor(fight, command))
        fight.game.exchanges.questions[command.stage].unasked(fight, fighter, command)
        return
    exchange = exchange_to_answer(fight, command)
    how: HowAnswered = "timeout" if command.timed_out else "chosen"
    if not isinstance(command, c.Defend):
        exchanges.resume(fight, exchange, command, how)
    elif command.timed_out:
        exchanges.defend(fight, exchange, defenses.by_orders(fight, exchange, command.defense), how)
    else:
        exchanges.defend(
            fight, exchange, defenses.as_typed(fight, exchange, command), how, say=exchanges.narration(command.say)
        )


def answerer(fight: GameFight, command: c.Answer) -> Fighter:
    return fight[exchange_to_answer(fight, command).waits_for] if command.answers else who.actor(fight, command)


def when_time_is_up(fight: GameFight, exchange: Exchange) -> c.Answer:
    question = fight.game.exchanges.questions.get(exchange.stage)
    defense = c.Defend("auto" if fight[exchange.target].owner is None else "smart")
    return replace(question.declined if question else defense, exchange=exchange.id, timed_out=True)


def exchange_to_answer(fight: GameFight, command: c.Answer) -> Exchange:
    waiting = [exchange for exchange in fight.exchanges if exchange.stage == command.stage]
    question = fight.game.exchanges.questions.get(command.stage)
    if command.exchange is not None:
        for exchange in waiting:
            if exchange.id == command.exchange and (
                command.actor is None or who.find(fight, command.actor).id == exchange.waits_for
            ):
                who.require_control(fight[exchange.waits_for], command.by)
                return exchange
        past = f"roll no longer waits for {question.about}" if question else "attack is no longer waiting for a defense"
        raise Refusal(f"That {past}. /board shows the fight as it stands.")
    fighter = who.actor(fight, command, who.owing(fight, command.stage))
    theirs = next((exchange for exchange in fight.exchanges if exchange.waits_for == fighter.id), None)
    if theirs and theirs.stage == command.stage:
        return theirs
    if question:
        raise Refusal(f"No roll of {fighter.name}'s waits for {question.about}. {question.unasked_usage}")
    if theirs:
        asked = fight.game.exchanges.questions[theirs.stage]
        raise Refusal(f"The dice are rolled, and {fighter.name} is asked about {asked.about}. Use {asked.usage}.")
    raise Refusal(f"Nobody is attacking {fighter.name}. A defense answers an attack that waits.")


def as_meant(fight: GameFight, command: c.Command) -> c.Command:
    """Twilight's `/throw` is typed as an attack, and is a defense."""
    if not isinstance(command, c.Attack) or command.move in fight.game.moves:
        return command
    name = one_of(command.move, fight.game.vocabulary.defenses)
    defense = c.Defend(name, modifier=command.modifier, say=command.say, actor=command.actor, by=command.by)
    if command.target is None:
        return defense
    attacker = who.find(fight, command.target)
    waiting = fight.exchange_of(attacker)
    if waiting is None or waiting.attacker != attacker.id:
        raise Refusal(f"In {fight.game.title} a {command.move} answers an attack, and {attacker.name} made none.")
    if command.actor is None:
        who.default_actor(fight, command.by, [waiting.target])
    return replace(defense, exchange=waiting.id)
