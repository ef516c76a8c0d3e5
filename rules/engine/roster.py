"""Joining and leaving (C4, C11, C22, C23)."""

from collections import Counter

from rules import commands as c
from rules import names
from rules.campaign import wounds
from rules.characters import Character, Wounds
from rules.engine import corrections, exchanges, naming, npcs, sides, taking_up, turns, who
from rules.engine.actions import position
from rules.engine.orders import default_orders, require_known_flee
from rules.engine.sheet_choice import sheet_to_join_with, sheets_wanted
from rules.errors import Refusal
from rules.events import Joined, Left
from rules.frozen import replace
from rules.game import GameFight
from rules.model import MOST_FIGHTERS, OPPONENTS, PLAYERS, Departure, Fighter
from rules.templates import Squad, Template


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

    present = next(filter(is_the_same, fight.fighters.values()), None)
    if command.new_sheet:
        _use_new_sheet(fight, present, character)
    elif present:
        _join_again(fight, present, character, fresh=command.fresh)
    else:
        returning = next(filter(is_the_same, fight.departed), None)
        newcomer = _newcomer(fight, command, character, name, returning)
        came_with, now = wounds.taken_up(fight.game, character, newcomer)
        fighter = _enter(fight, replace(newcomer, came_with=came_with, damage={}, dead=False))
        has_changed = returning and now != Wounds(returning.damage, returning.dead)
        carried = {} if command.fresh or has_changed else now.damage
        side = _side_given(fight, command)
        fight.emit(Joined(borrowed=stock if borrowed else None, damage=carried, fighter=fighter.id, side=side))
        if command.fresh:
            taking_up.heal_fresh(fight, fighter, now)
            return
        if returning:
            taking_up.tell_of_change(fight, replace(newcomer, id=fighter.id), now)
        taking_up.bear(fight, fighter, now)


def _newcomer(
    fight: GameFight, command: c.Join, character: Character, name: str, returning: Departure | None
) -> Fighter:
    """One who returns is as they left."""
    _require_room(fight, 1)
    if returning and not naming.is_borne(fight, returning.name) and _is_called(returning, name):
        name = returning.name
    else:
        [name] = naming.free_names(fight, name, 1)
    newcomer = fight.game.types.fighter(
        id=0,
        name=name,
        sheet=fight.game.sheets.build(character.values),
        owner=command.by.user,
        character=character.id,
        stock=None if character.id else character.name,
        at=position(command.at or 0),
        side=_side_given(fight, command) or (returning.side if returning else PLAYERS),
        orders=replace(default_orders(command.by.user), karma=character.karma_order),
    )
    if returning is None:
        return newcomer
    fight.departed.remove(returning)
    return replace(
        newcomer,
        came_with=returning.came_with,
        damage=returning.damage,
        dead=returning.dead,
        karma_spent=returning.karma_spent,
    )


def _join_again(fight: GameFight, present: Fighter, character: Character, *, fresh: bool) -> None:
    came_with, now = wounds.taken_up(fight.game, character, present)
    if not fresh or not (present.damage or present.dead or now != Wounds()):
        raise Refusal(f"You are already in as {present.name}. For a second fighter, give another sheet: and name:.")
    taking_up.tell_of_change(fight, present, now)
    taking_up.heal_fresh(fight, fight.put(replace(present, came_with=came_with)), now)


def _use_new_sheet(fight: GameFight, present: Fighter | None, character: Character) -> None:
    if present is None:
        raise Refusal(f"{character.name} is no longer in this encounter. /join uses the new sheet.")
    if fight.phase != "gathering":
        raise Refusal(f"The fight has started, so only a GM can change {present.name}'s sheet here, with /gm edit.")
    changed = fight.update(present, sheet=fight.game.sheets.build(character.values))
    if changed == present:
        raise Refusal(f"{present.name} has that sheet already.")
    fight.emit(replace(corrections.sheet_edited(fight, present, changed), by_player=True))
    taking_up.take_up(fight, present, character)


def _is_called(fighter: Fighter | Departure, name: str) -> bool:
    """With or without the number that they were given."""
    return name.casefold() in (fighter.name.casefold(), names.stem_and_number(fighter.name)[0])


def _usable(display_name: str) -> str:
    return names.tidy(display_name)[: names.NAME_LENGTH] or "Player"


def add_npcs(fight: GameFight, command: c.AddNpc) -> None:
    require_known_flee(fight.game, command.flee)
    wanted = sheets_wanted(fight.game, command)
    _require_room(fight, sum(npcs.size_of(sheet) * count for sheet, count in wanted))
    coming: list[tuple[Fighter, bool]] = []  # each with whether it has a name of its own
    for sheet, count in wanted:
        named = isinstance(sheet, Squad) and not command.name
        coming += [(_npc(fight, each), named) for each in npcs.templates_of(sheet, command)] * count
    to_come = Counter(npc.name for npc, named in coming if not named)
    for npc, named in coming:
        name = naming.own_name(fight, npc.name) if named else naming.free_names(fight, npc.name, to_come[npc.name])[0]
        to_come[npc.name] -= not named
        side = sides.side_named(fight, npc.side)
        fighter = _enter(fight, replace(npc, name=name, side=side, surprised=command.surprised))
        fight.emit(Joined(npc=True, fighter=fighter.id, side=side if command.side or side != OPPONENTS else ""))
        if command.surprised:
            fight.announce(fighter, "surprised")


def _npc(fight: GameFight, template: Template) -> Fighter:
    return fight.game.types.fighter(
        id=0,
        name=template.name,
        sheet=fight.game.sheets.build(template.values),
        stock=template.stock,
        at=template.at,
        secret=template.secret,
        side=template.side,
        orders=template.orders,
        note=template.note,
    )


def _side_given(fight: GameFight, command: c.Join) -> str:
    return "" if command.side is None else sides.side_named(fight, command.side)


def _require_room(fight: GameFight, count: int) -> None:
    if len(fight.fighters) + count > MOST_FIGHTERS:
        more = f"That is {count:,} more. " if count > 1 else ""
        raise Refusal(
            f"{more}An encounter holds at most {MOST_FIGHTERS} fighters, and this one has {len(fight.fighters)}. "
            "A GM can make room with /npc remove."
        )


def _enter(fight: GameFight, newcomer: Fighter) -> Fighter:
    fighter = fight.put(replace(newcomer, id=fight.new_id()))
    turns.give_newcomers_action(fight, fighter)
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
            turn=turn,
            side=fighter.side,
            karma_spent=fighter.karma_spent,
            beaten=beaten,
        )
    )
    # NPCs are remembered only for the question at closing, and the state must not grow without end.
    if len(former := [gone for gone in fight.departed if gone.owner is None]) > MOST_FIGHTERS:
        fight.departed.remove(former[0])
