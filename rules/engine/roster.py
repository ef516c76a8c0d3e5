"""Joining and leaving (C4, C11, C22, C23)."""

from collections import Counter
from collections.abc import Iterator

from rules import commands as c
from rules import names
from rules.characters import stated
from rules.engine import campaign, exchanges, naming, sides, turns, who
from rules.engine.actions import position
from rules.engine.orders import default_orders
from rules.engine.sheet_choice import sheet_to_join_with, sheets_wanted
from rules.errors import Refusal
from rules.events import Healed, Joined, Left
from rules.frozen import replace
from rules.game import GameFight
from rules.model import MOST_FIGHTERS, OPPONENTS, PLAYERS, Action, Departure, Fighter, State, Wounds

STRANGER = "Stranger"  # the usual name of a secret NPC, whose sheet's name would give its figures away


def join(fight: GameFight, command: c.Join) -> None:
    user = command.by.user
    if any(gone.owner == user and gone.turn == fight.turn for gone in fight.departed) and fight.phase == "fighting":
        raise Refusal("You left in this turn. You can join again in the next one.")
    if command.fresh and fight.phase == "fighting":
        raise Refusal("fresh is only for before the fight starts. Join without it; a GM can use /gm heal.")
    character, borrowed = sheet_to_join_with(fight.game, command)
    stock = None if character.id else character.name
    name = names.clean_name(command.name or (_usable(command.display_name) if stock else character.name))

    def is_the_same(other: Fighter | Departure) -> bool:
        if stock is None:
            return other.character == character.id
        return (other.owner, other.stock) == (user, stock) and _is_called(other, name)

    if present := next(filter(is_the_same, fight.fighters.values()), None):
        if not command.fresh or not (present.damage or present.dead):
            raise Refusal(f"You are already in as {present.name}. For a second fighter, give another sheet: and name:.")
        _heal_fresh(fight, present, Wounds(damage=present.damage, dead=present.dead))
        return
    came_with: Wounds | None
    came_with = wounds = campaign.wounds_of(character)
    if returning := next(filter(is_the_same, fight.departed), None):
        fight.departed.remove(returning)
        came_with, wounds = returning.came_with, Wounds(damage=returning.damage, dead=returning.dead)
    _require_room(fight, 1)
    if returning and not naming.is_borne(fight, returning.name) and _is_called(returning, name):
        name = returning.name
    else:
        [name] = naming.free_names(fight, name, 1)
    side = _side_given(fight, command)
    newcomer = fight.game.fighter_type(
        id=0,
        name=name,
        sheet=fight.game.sheets.build(character.values),
        owner=user,
        character=character.id,
        stock=stock,
        came_with=came_with,
        landed=returning.landed if returning else 0,
        karma_spent=returning.karma_spent if returning else 0,
        at=position(command.at or 0),
        side=side or (returning.side if returning else PLAYERS),
        orders=default_orders(user),
    )
    fighter = _enter(fight, newcomer)
    carried = {} if command.fresh else wounds.damage
    fight.emit(Joined(borrowed=stock if borrowed else None, damage=carried, fighter=fighter.id, words=side))
    if command.fresh:
        _heal_fresh(fight, fighter, wounds)
    else:
        fight.update(fighter, damage=wounds.damage)
        if wounds.dead:
            fight.kill(fighter)
        fight.suffer(fighter)


def _is_called(fighter: Fighter | Departure, name: str) -> bool:
    """With or without the number that they were given."""
    return name.casefold() in (fighter.name.casefold(), names.stem_and_number(fighter.name)[0])


def _heal_fresh(fight: GameFight, fighter: Fighter, wounds: Wounds) -> None:
    fight.update(fighter, damage={}, dead=False, unconscious=False, prone=fighter.prone and not fighter.unconscious)
    if wounds != Wounds():
        fight.emit(Healed(sum(wounds.damage.values()), wounds.damage, {}, "fresh", wounds.dead, fighter=fighter.id))


def _usable(display_name: str) -> str:
    return names.tidy(display_name)[: names.NAME_LENGTH] or "Player"


def add_npcs(fight: GameFight, command: c.AddNpc) -> None:
    wanted = sheets_wanted(fight.game, command)
    _require_room(fight, sum(count for _, count in wanted))
    gear, side = stated({"weapon": command.weapon, "armor": command.armor}), _side_given(fight, command)
    npcs: list[Fighter] = []
    for character, count in wanted:
        stock = None if character.id else character.name
        stock_name = STRANGER if command.secret else character.name.title()
        npc = fight.game.fighter_type(
            id=0,
            name=names.clean_name(command.name or (stock_name if stock else character.name)),
            sheet=fight.game.sheets.build({**character.values, **gear}),
            stock=stock,
            at=position(command.at or 0),
            surprised=command.surprised,
            secret=command.secret,
            side=side or OPPONENTS,
            orders=replace(default_orders(None), action="auto" if command.auto else "ask"),
        )
        npcs += [npc] * count
    to_come = Counter(npc.name for npc in npcs)
    for npc in npcs:
        name = naming.free_names(fight, npc.name, to_come[npc.name])[0]
        to_come[npc.name] -= 1
        fighter = _enter(fight, replace(npc, name=name))
        fight.emit(Joined(npc=True, fighter=fighter.id, words=side))
        if command.surprised:
            fight.announce(fighter, "surprised")


def _side_given(fight: GameFight, command: c.Join | c.AddNpc) -> str:
    return "" if command.side is None else sides.side_named(fight, command.side)


def _require_room(fight: GameFight, count: int) -> None:
    if len(fight.fighters) + count > MOST_FIGHTERS:
        raise Refusal(
            f"An encounter holds at most {MOST_FIGHTERS} fighters, and this one has {len(fight.fighters)}. "
            "A GM can make room with /npc remove."
        )


def _enter(fight: GameFight, newcomer: Fighter) -> Fighter:
    fighter = fight.put(replace(newcomer, id=fight.new_id()))
    if fight.phase == "fighting":
        fight.actions.append(Action(id=fight.new_id(), fighter=fighter.id))
    return fighter


def leaver(fight: GameFight, command: c.Leave) -> Fighter:
    joined_with = [each.id for each in fight.fighters.values() if each.owner == command.by.user]
    if command.actor is None and not joined_with:
        hint = " To take an NPC out, use /npc remove." if command.by.gm else ""
        raise Refusal(f"You have not joined this encounter.{hint}")
    return who.actor(fight, command, [each for each in joined_with if each in who.up(fight)] or joined_with)


def leave(fight: GameFight, command: c.Leave) -> None:
    fighter = leaver(fight, command)
    turns.require_no_exchange(fight, fighter)
    if fight.holds_on(fighter):
        raise Refusal(f"{fighter.name} is held, and cannot leave. Try /escape, or ask a GM for /npc remove.")
    _depart(fight, fighter, fight.turn)


def remove(fight: GameFight, command: c.Remove) -> None:
    _depart(fight, who.find(fight, command.target), None)


def _depart(fight: GameFight, fighter: Fighter, turn: int | None) -> None:
    beaten = None if fight.still_fights(fighter) or fight.phase != "fighting" else fight.incapacity(fighter)
    naming.retire_name(fight, fighter)
    fight.emit(Left(fighter=fighter.id))
    if exchange := fight.exchange_of(fighter):
        exchanges.drop(fight, exchange)
    fight.end_holds(fight.holds_by(fighter) + fight.holds_on(fighter))
    fight.actions = [action for action in fight.actions if action.fighter != fighter.id]
    del fight.fighters[fighter.id]
    if fighter.owner is None and fight.phase != "fighting":
        return
    fight.departed.append(
        Departure(
            id=fighter.id,
            owner=fighter.owner,
            name=fighter.name,
            character=fighter.character,
            stock=fighter.stock,
            came_with=fighter.came_with,
            damage=fighter.damage,
            dead=fighter.dead,
            landed=fighter.landed,
            turn=turn,
            side=fighter.side,
            karma_spent=fighter.karma_spent,
            beaten=beaten,
        )
    )
    # NPCs are remembered only for the summary, and the state must not grow without end.
    if len(npcs := [gone for gone in fight.departed if gone.owner is None]) > MOST_FIGHTERS:
        fight.departed.remove(npcs[0])


def wounds_to_write_back(state: State) -> Iterator[Fighter | Departure]:
    kept = state.settings.get("wounds") != "practice"
    everybody: list[Fighter | Departure] = [*state.departed, *state.fighters]
    return (each for each in everybody if kept and each.character is not None)
