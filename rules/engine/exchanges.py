"""An attack, and the wait for its answers (C16 to C20)."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from rules import commands as c
from rules.engine import turns, who
from rules.errors import NoDefense, Refusal, listing
from rules.events import Answered, Declared, Dropped, Event, KarmaAsked, KarmaKept, Verdict
from rules.frozen import replace
from rules.game import Defense, GameFight, KarmaRules
from rules.model import Exchange, Fighter
from rules.terms import (
    DefenseName,
    DefenseOrder,
    HowAnswered,
    one_of,
)

TAKE_IT = Defense("none")


def attack(fight: GameFight, command: c.Attack) -> None:
    if command.move not in fight.game.moves:
        defend(fight, as_defense(fight, command))
    elif exchange := declare(fight, command):
        orders = fight[exchange.target].orders.defense
        ordered = None if orders == "ask" else by_orders(fight, exchange, orders)
        if ordered in (None, TAKE_IT) and not legal_defenses(fight, exchange):
            resolve(fight, exchange, TAKE_IT, "forced")
        elif ordered:
            resolve(fight, exchange, ordered, "orders")
    fight.current_exchange = 0


def declare(fight: GameFight, command: c.Attack) -> Exchange | None:
    """Make the attack, up to the point where the target chooses. Returns its exchange, unless it has missed."""
    attacker = who.actor(fight, command)
    action = turns.take_action(fight, attacker)
    if command.target is None:
        raise Refusal(f"Say whom to {command.move}, with target:.")
    target = who.find(fight, command.target)
    if target.id == attacker.id:
        raise Refusal(f"{attacker.name} cannot attack themself. Pick another target.")
    if target.dead or target.out:
        raise Refusal(f"{target.name} is {'dead' if target.dead else 'out of the fight'}. Pick another target.")
    turns.require_no_exchange(fight, target)
    fight.current_exchange = fight.new_id()
    repeatable = replace(command, target=target.id, actor=None, location=None, by=c.Caller(), entry=0)
    fight.update(attacker, last_attack=repeatable, last_attack_turn=fight.turn)
    begun = Exchange(
        id=fight.current_exchange,
        action=action.id,
        attacker=attacker.id,
        target=target.id,
        move=command.move,
        aimed=command.aimed,
        entry=command.entry,
    )
    exchange = fight.game.declare(fight, action, begun, command)
    if exchange is None:
        fight.emit(Verdict(landed=False, fighter=attacker.id, other=target.id))
    else:
        fight.exchanges.append(exchange)
    return exchange


def as_defense(fight: GameFight, command: c.Attack) -> c.Defend:
    """Twilight's `/throw` is a defense."""
    answer = c.Defend(
        one_of(command.move, fight.game.defenses), modifier=command.modifier, actor=command.actor, by=command.by
    )
    if command.target is not None:
        attacker = who.find(fight, command.target)
        waiting = fight.exchange_of(attacker)
        if waiting is None or waiting.attacker != attacker.id:
            raise Refusal(f"In {fight.game.title} a {command.move} answers an attack, and {attacker.name} made none.")
        if command.actor is None:
            who.default_actor(fight, command.by, [waiting.target])
        answer = replace(answer, exchange=waiting.id)
    return answer


def defend(fight: GameFight, command: c.Defend) -> None:
    exchange = exchange_to_answer(fight, command)
    if command.timed_out:
        defense = by_orders(fight, exchange, "auto")
    elif command.defense == "none":
        if command.maneuver or command.part or command.pool:
            raise Refusal("Taking the blow uses no maneuver and no pool. Leave those out, or pick another defense.")
        defense = TAKE_IT
    else:
        require_known_defense(fight, command.defense, ("none",))
        try:
            defense = _checked(fight, exchange, command)
        except Refusal as refusal:
            legal = [each.name for each in legal_defenses(fight, exchange)]
            hint = "" if command.defense in legal else f" The defense can be {listing([*legal, 'none'])}."
            raise Refusal(f"{refusal}{hint}") from None
    _recap(fight, exchange)
    resolve(fight, exchange, defense, "timeout" if command.timed_out else "chosen")


def exchange_to_answer(fight: GameFight, command: c.Defend) -> Exchange:
    waiting = [exchange for exchange in fight.exchanges if not exchange.asked]
    if command.exchange is None:
        fighter = who.actor(fight, command, who.attacked(fight))
        for exchange in waiting:
            if exchange.target == fighter.id:
                return exchange
        if any(exchange.asked == fighter.id for exchange in fight.exchanges):
            raise Refusal(
                f"The dice are rolled, and {fighter.name} is asked about Karma. Use /karma, or /karma keep:True."
            )
        raise Refusal(f"Nobody is attacking {fighter.name}. A defense answers an attack that waits.")
    for exchange in waiting:
        if exchange.id == command.exchange and (
            command.actor is None or who.find(fight, command.actor).id == exchange.target
        ):
            who.require_control(fight[exchange.target], command.by)
            return exchange
    raise Refusal("That attack is no longer waiting for a defense. /board shows the fight as it stands.")


def require_known_defense(fight: GameFight, defense: str, others: tuple[str, ...]) -> None:
    if defense not in (known := (*others, *fight.game.defenses)):
        raise Refusal(f"{fight.game.title} has no {defense} defense. Use {listing(known)}.")


def _checked(fight: GameFight, exchange: Exchange, command: c.Defend) -> Defense:
    target = fight[exchange.target]
    if reason := fight.incapacity(target):
        raise NoDefense(target.name, reason)
    return fight.game.defense(fight, exchange, command)


def legal_defenses(fight: GameFight, exchange: Exchange) -> list[Defense]:
    """Each defense that the target has, besides taking the blow, as it is made when nothing more is said."""
    return list(_legal_among(fight, exchange, fight.game.defenses))


def _legal_among(fight: GameFight, exchange: Exchange, names: Iterable[DefenseName]) -> Iterator[Defense]:
    for name in names:
        with suppress(Refusal):
            yield _checked(fight, exchange, c.Defend(name))


def closed_defenses(fight: GameFight, exchange: Exchange) -> dict[DefenseName, str]:
    """Those that could answer such an attack, but not now, each with the reason."""
    found = {}
    for name in fight.game.defenses:
        try:
            _checked(fight, exchange, c.Defend(name))
        except NoDefense as closed:
            found[name] = closed.reason
        except Refusal:
            continue
    return found


def by_orders(fight: GameFight, exchange: Exchange, orders: DefenseOrder) -> Defense:
    usual = (name for name in fight.game.defenses if name not in fight.game.never_automatic)
    named = (name for name in fight.game.defenses if name == orders)
    return TAKE_IT if orders == "none" else next(_legal_among(fight, exchange, (*named, *usual)), TAKE_IT)


def resolve(fight: GameFight, exchange: Exchange, defense: Defense, how: HowAnswered) -> None:
    why = next(reversed(closed_defenses(fight, exchange).values()), None) if how == "forced" else None
    answered = Answered(defense.name, how, defense.maneuver, why, fighter=exchange.target, other=exchange.attacker)
    _go_on(fight, exchange, answered, lambda: fight.game.resolve(fight, exchange, defense))


def resume(fight: GameFight, exchange: Exchange, *, reroll: bool, how: HowAnswered) -> None:
    """Go on from a question about Karma."""
    rules = karma_rules(fight)
    _recap(fight, exchange)
    kept = None if reroll else KarmaKept(how, fighter=exchange.asked)
    _go_on(fight, exchange, kept, lambda: rules.answer(fight, exchange, reroll))


def karma_rules(fight: GameFight) -> KarmaRules[Fighter, Exchange]:
    if fight.game.karma is None:
        raise Refusal(f"{fight.game.title} has no Karma: /karma belongs to Shadowrun.")
    return fight.game.karma


def _go_on(fight: GameFight, exchange: Exchange, answer: Event | None, play: Callable[[], Exchange | None]) -> None:
    fight.current_exchange = exchange.id
    place = fight.exchanges.index(exchange)
    del fight.exchanges[place]
    if answer:
        fight.emit(answer)
    if asking := play():
        # A new id gives the question its own card and deadline, and leaves the last one's buttons dead.
        fight.exchanges.insert(place, asking := replace(asking, id=fight.new_id()))
        fight.emit(KarmaAsked(asking.id, fighter=asking.asked))
    fight.current_exchange = 0


def drop(fight: GameFight, exchange: Exchange) -> None:
    _recap(fight, exchange)
    fight.exchanges.remove(exchange)
    fight.emit(Dropped(fighter=exchange.attacker, other=exchange.target))
    fight.current_exchange = 0


def review(fight: GameFight) -> None:
    """Drop or resolve what a change has left unable to wait (C20). One exchange's end can affect another."""
    for exchange in fight.exchanges:
        if not fight.can_act(fight[exchange.attacker]) or fight[exchange.target].dead or fight[exchange.target].out:
            drop(fight, exchange)
        elif exchange.asked:
            if karma_rules(fight).offer(fight, exchange):
                continue
            resume(fight, exchange, reroll=False, how="forced")
        elif not legal_defenses(fight, exchange):
            _recap(fight, exchange)
            resolve(fight, exchange, TAKE_IT, "forced")
        else:
            continue
        review(fight)
        return


def _recap(fight: GameFight, exchange: Exchange) -> None:
    fight.current_exchange = exchange.id
    for event in fight.game.opening(fight, exchange):
        fight.emit(
            replace(event, recap=True, entry=exchange.entry)
            if isinstance(event, Declared)
            else replace(event, recap=True)
        )


def waiting_events(fight: GameFight, exchange: Exchange) -> list[Event]:
    """What the card of an exchange shows while it waits."""
    previews = fight.game.preview(fight, exchange) if fight.game.preview else []
    return [fight.stamp(event) for event in fight.game.opening(fight, exchange) + previews]
