"""What a fighter does besides attacking and defending."""

from rules import commands as c
from rules.engine import turns, who
from rules.errors import Refusal, listing, quote, within
from rules.events import Acted, Attempted, Fled, Moved, Wielded
from rules.frozen import replace
from rules.game import GameFight
from rules.model import FARTHEST, Action, Fighter, Hold
from rules.names import clean_name, keyword, squash
from rules.plans import EscapePlan, MovePlan, Plan

LONGEST_ACT, LONGEST_LABEL = 500, 100
HIGHEST_RATING = 60
HOLD_REACH = 2


def plan_escape(fight: GameFight, fighter: Fighter, command: c.Escape) -> EscapePlan:
    action = turns.usable_action(fight, fighter)
    hold = _hold_to_escape(fight, fighter, command)
    struggle = fight.game.actions.escape(fight, turns.as_it_begins(fight, action), action, hold, command)

    def play() -> None:
        fight.emit(Attempted("escape", fighter=fighter.id, other=hold.by))
        struggle.play()

    return replace(struggle, play=play)


def _hold_to_escape(fight: GameFight, fighter: Fighter, command: c.Escape) -> Hold:
    holds = fight.holds_on(fighter)
    if not holds:
        raise Refusal(f"Nobody holds {fighter.name}, so there is nothing to escape from.")
    if command.target is not None:
        holder = who.find(fight, command.target)
        holders = listing(dict.fromkeys(fight[hold.by].name for hold in holds), "and")
        holds = [hold for hold in holds if hold.by == holder.id]
        if not holds:
            raise Refusal(f"{fighter.name} is held by {holders}, not by {holder.name}.")
    return max(holds, key=lambda hold: hold.amount)


def plan_release(fight: GameFight, fighter: Fighter) -> Plan:
    turns.require_no_exchange(fight, fighter)
    if not fight.holds_by(fighter):
        raise Refusal(f"{fighter.name} is holding nobody. To get out of a hold, use /escape.")
    return Plan(None, 0, lambda: fight.release(fighter))


def plan_standing_up(fight: GameFight, fighter: Fighter) -> Plan:
    action = turns.usable_action(fight, fighter)
    if not fighter.prone:
        raise Refusal(f"{fighter.name} is already standing.")
    return fight.game.actions.stand(fight, fighter, action)


def plan_wielding(fight: GameFight, fighter: Fighter, command: c.Wield) -> Plan:
    action = turns.usable_action(fight, fighter) if fight.phase == "fighting" else None
    cost = fight.game.actions.wield_cost(fight, fighter) if action else 0
    sheet = fight.game.sheets.build({**fighter.sheet.values(), "weapon": command.weapon})
    if (weapon := sheet.weapon) == fighter.sheet.weapon:
        raise Refusal(f"{fighter.name} already wields {weapon.name if weapon else 'no weapon'}.")

    def play() -> None:
        fight.update(fighter, sheet=sheet)
        fight.emit(Wielded(weapon is not None, fighter=fighter.id, weapon=weapon.name if weapon else ""))

    return Plan(action, cost if weapon else 0, play)


def plan_fleeing(fight: GameFight, fighter: Fighter) -> Plan | None:
    """If their orders say that they are too badly hurt to stay (C32)."""
    level = fight.game.plain.flee_levels.get(fighter.flees_at)
    if level is None or fight.game.plain.wound_level(fighter) < level:
        return None

    def play() -> None:
        fight.emit(Fled(gives_up=fighter.prone or bool(fight.holds_on(fighter)), fighter=fighter.id))
        fight.put_out(fight.update(fighter, orders=replace(fighter.orders, flee="never")))

    action = turns.usable_action(fight, fighter)
    return Plan(action, action.left, play)


def plan_moving(fight: GameFight, fighter: Fighter, command: c.Move) -> MovePlan:
    action = turns.usable_action(fight, fighter) if fight.phase == "fighting" else None
    if fighter.unconscious:
        raise Refusal(f"{fighter.name} is {fight.incapacity(fighter)}. A GM can move them with /gm place.")
    to = _destination(fight, fighter, command, action)
    if action and action.moved:
        raise Refusal(f"{fighter.name} has already moved in this action. Act, or use /next.")
    meters = abs(to - fighter.at)

    def play() -> None:
        if action:
            fight.update_action(action.id, moved=True)
        relocate(fight, fighter, to)
        fight.release(fighter)

    return MovePlan(action, fight.game.actions.move_cost(fight, fighter, meters) if action else 0, play, meters=meters)


def relocate(fight: GameFight, fighter: Fighter, to: int, *, placed: bool = False) -> None:
    if fight.game.actions.note_move and fight.phase == "fighting":
        fight.game.actions.note_move(fight, fight[fighter.id], to)
    fight.update(fighter, at=to)
    fight.emit(Moved(fighter.at, to, placed, fighter=fighter.id))
    theirs = fight.holds_by(fighter) + fight.holds_on(fighter)
    fight.end_holds([hold for hold in theirs if abs(fight[hold.by].at - fight[hold.on].at) > HOLD_REACH])


def _destination(fight: GameFight, fighter: Fighter, command: c.Move, action: Action | None) -> int:
    if command.toward is not None and command.to is None:
        other = who.find(fight, command.toward)
        if other.id == fighter.id:
            raise Refusal(f"{fighter.name} cannot move toward themself. Name another fighter.")
        if abs(other.at - fighter.at) <= 1:
            raise Refusal(f"{fighter.name} is already next to {other.name}.")
        meters = abs(other.at - fighter.at) - 1
        if action:
            meters = min(meters, fight.game.actions.longest_move(fighter, action.left))
        return fighter.at + (meters if other.at > fighter.at else -meters)
    if command.to is None or command.toward is not None:
        raise Refusal("Give either to: (a position in meters) or toward: (a fighter).")
    if command.to == fighter.at:
        raise Refusal(f"{fighter.name} is already at {fighter.at} m. to: is a position, not a distance.")
    return position(command.to)


def position(at: int) -> int:
    return within("A position", at, -FARTHEST, FARTHEST)


def plan_act(fight: GameFight, fighter: Fighter, command: c.Act) -> Plan:
    action = turns.usable_action(fight, fighter)
    words = clean_name(command.what, "What a fighter does", LONGEST_ACT)
    deed = fight.game.actions.act(fight, turns.as_it_begins(fight, action), action, command)

    def play() -> None:
        deed.play()
        fight.emit(Acted(fighter=fighter.id, what=words))

    return replace(deed, play=play)


def checker(fight: GameFight, command: c.Check) -> Fighter | None:
    """A check with a rating is for nobody, if it is unclear whose it is and that makes no difference."""
    if command.rating is None or command.actor is not None:
        return who.actor(fight, command)
    own = [each for each in fight.fighters.values() if who.belongs_to(each, command.by) and not each.dead]
    candidates = [each for each in own if each.id in who.up(fight)] or own
    if len(candidates) == 1:
        return candidates[0]
    if any(each.modifiers or (each.damage and fight.game.actions.wounds_hinder_checks) for each in candidates):
        raise Refusal(
            f"Wounds or modifiers count here, so say whose it is with as: {listing(each.name for each in candidates)}. "
            "For nobody's, use /roll."
        )
    return None


def check(fight: GameFight, command: c.Check) -> None:
    fighter = checker(fight, command)
    if fighter and fighter.dead:
        raise Refusal(f"{fighter.name} is dead, and makes no checks.")
    if fighter and command.pool and (reason := fight.incapacity(fighter)):
        raise Refusal(f"{fighter.name} is {reason}, and cannot spend pool dice. Leave out pool:.")
    if command.rating is None:
        trait, label = keyword(command.what, fight.game.vocabulary.traits) or _trait_by_alias(fight, command.what), ""
    else:
        within("The rating", command.rating, 1, HIGHEST_RATING)
        trait, label = "rating", clean_name(command.what, "A check's label", LONGEST_LABEL)
    fight.emit(Attempted(trait, fighter=fighter.id if fighter else 0, label=label))
    fight.game.actions.check(fight, fighter, replace(command, what=trait))


def _trait_by_alias(fight: GameFight, typed: str) -> str:
    for field in fight.game.sheets.fields:
        if field.label in fight.game.vocabulary.traits and squash(typed) in map(squash, (field.key, *field.aliases)):
            return field.label
    traits = listing(fight.game.vocabulary.traits)
    raise Refusal(f"I cannot check {quote(typed)}. In {fight.game.title}, check {traits}; for another, add rating:.")
