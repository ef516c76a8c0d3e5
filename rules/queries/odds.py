"""The exact odds of a move that somebody asks about. Each game sums them over its own stages."""

from typing import NamedTuple

from rules import commands as c
from rules.dice import RecordedDice
from rules.engine import actions, defenses, exchanges, turns, who
from rules.engine.checking import require_known, require_known_options
from rules.errors import Refusal
from rules.frozen import replace
from rules.game import GameFight
from rules.games import fight_of
from rules.model import Fighter, State
from rules.plans import TAKE_IT, AttackPlan, Odds
from rules.queries.offers import targets_for
from rules.queries.secrecy import Secrecy
from rules.terms import AttackOption, one_of


class MoveOdds(NamedTuple):
    move: str
    attacker: str
    target: str
    rows: list[Odds]
    remarks: tuple[str, ...] = ()
    option: AttackOption | None = None  # where the game has a choice of them
    has_defenses: bool = True


def odds_of(state: State, command: c.Attack | c.Escape, secrecy: Secrecy, *, only_auto: bool = False) -> MoveOdds:
    """Against each legal defense, or only against the one that `auto` orders would choose."""
    fight = fight_of(state)
    if isinstance(command, c.Attack) and command.verb == c.Escape.slash:
        require_known_options(fight.game, command)
        command = c.Escape(
            target=command.target, pool=command.pool, modifier=command.modifier, actor=command.actor, by=command.by
        )
    require_known(fight.game, command)
    actor = who.actor(fight, command)
    if isinstance(command, c.Escape):
        return _escape(_with_them_up(fight, actor), actor, command, secrecy)
    target = who.find(fight, command.target or next(iter(targets_for(fight, actor)), actor.id))
    secrecy.forbid_odds(actor, target)
    if command.move not in fight.game.moves:
        return _as_a_defense(fight, actor, target, command)
    fight, rules = _with_them_up(fight, actor), fight.game.exchanges
    plan = exchanges.plan_attack(fight, fight[actor.id], replace(command, target=target.id))
    exchange = plan.exchange
    answers = (
        [defenses.by_orders(fight, exchange, "auto")] if only_auto else [*defenses.legal(fight, exchange), TAKE_IT]
    )
    remarks = tuple(rules.remarks(fight, exchange))
    option = command.option or ("attack" if "option" in fight.game.options[command.move] else None)
    move, rows = fight.game.moves[command.move], rules.odds(fight, plan, answers)
    name = "shot" if move.ranged else move.name
    return MoveOdds(name, actor.name, target.name, rows, remarks, option, bool(move.defenses))


def _with_them_up(fight: GameFight, actor: Fighter) -> GameFight:
    """Odds may be asked out of turn, so suppose that the actor's next action has come."""
    if not fight.exchanges and actor.id in [action.fighter for action in who.ready(fight)]:
        return fight
    supposed = fight_of(replace(fight.freeze(), exchanges=()), RecordedDice(lambda sides: 1))
    supposed.actions = [action for action in fight.actions if action.left]
    if supposed.next_action(actor) is None:
        if supposed.phase == "fighting":
            turns.end_surprise(supposed)
        supposed.phase, supposed.actions = "fighting", list(fight.game.turns.draw_up(supposed))
    turns.put_first(supposed, actor)
    return supposed


def _as_a_defense(fight: GameFight, defender: Fighter, attacker: Fighter, command: c.Attack) -> MoveOdds:
    """Twilight's throw: against the attack that waits, or else against the target's plainest one."""
    exchange = fight.exchange_of(defender)
    if not exchange or (exchange.attacker, exchange.target) != (attacker.id, defender.id):
        fight, plainest = _with_them_up(fight, attacker), c.Attack(next(iter(fight.game.moves)), defender.id)
        exchange = exchanges.plan_attack(fight, fight[attacker.id], plainest).exchange
    if not fight.can_act(defender):
        raise Refusal(f"{defender.name} is {fight.incapacity(defender)}, and has no defense.")
    name = one_of(command.move, fight.game.vocabulary.defenses)
    defense = defenses.plan_defense(fight, exchange, c.Defend(name, modifier=command.modifier))
    rows = fight.game.exchanges.odds(fight, AttackPlan(None, exchange=exchange), [defense])  # no test is left to roll
    return MoveOdds(f"{exchange.move}, once it has hit", attacker.name, defender.name, rows)


def _escape(fight: GameFight, escaper: Fighter, command: c.Escape, secrecy: Secrecy) -> MoveOdds:
    plan = actions.plan_escape(fight, fight[escaper.id], command)
    secrecy.forbid_odds(escaper, holder := fight[plan.hold.by])
    return MoveOdds("escape", escaper.name, holder.name, [Odds(None, plan.test, plan.chance())])
