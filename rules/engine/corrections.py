"""What a GM can change by decree."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import structs

from rules import commands as c
from rules import names
from rules.campaign import wounds
from rules.characters import Field, Values
from rules.engine import naming, sides, turns, who
from rules.engine.actions import position, relocate
from rules.errors import Refusal, listing, quote, within
from rules.events import Healed, Noted, SettingChanged, SheetEdited, SideChanged, StruckFromOutside
from rules.frozen import replace
from rules.game import GameFight
from rules.model import MOST_DAMAGE, Fighter
from rules.settings import TURNS
from rules.terms import SETTABLE_CONDITIONS, SettableCondition

T = TypeVar("T")

LONGEST_NOTE = 60


def change_setting(fight: GameFight, command: c.Set) -> None:
    settings = fight.game.settings
    name = names.keyword(command.setting, settings)
    if name is None:
        raise Refusal(f"{fight.game.title} has no setting called {quote(command.setting)}. Pick {listing(settings)}.")
    value = settings[name].read(command.value)
    if value != fight.setting(settings[name]):
        if name == TURNS.name:
            turns.require_no_exchange(fight)
        fight.play_by({**fight.settings, name: value})
    elif not command.save:
        raise Refusal(f"The setting {name} is already {value}. To make that your default, add save:True.")
    fight.emit(SettingChanged(name, value, command.save))


def _living(fight: GameFight, ref: c.Ref) -> Fighter:
    fighter = who.find(fight, ref)
    if fighter.dead:
        raise Refusal(f"{fighter.name} is dead. /gm heal brings them back.")
    return fighter


def damage(fight: GameFight, command: c.Damage) -> None:
    fighter = _living(fight, command.target)
    place_of_damage = fight.game.wounds.place_of_damage(command.location or command.track)
    amount = within("The amount", command.amount, 1, MOST_DAMAGE)
    fight.emit(StruckFromOutside(fighter=fighter.id))
    fight.game.wounds.hurt(fight, fighter, place_of_damage, amount)


def hit(fight: GameFight, command: c.Hit) -> None:
    fight.game.wounds.hit(fight, _living(fight, command.target), command)


def heal(fight: GameFight, command: c.Heal) -> None:
    before = who.find(fight, command.target)
    healed, left = wounds.healing(before.name, before.damage, command)
    fighter = replace(before, damage=left)
    implied = fight.game.conditions.implied(fighter)
    revives = fighter.dead and not implied.dead
    wakes = fighter.unconscious and (revives or not fighter.dead) and fight.game.wounds.healing_wakes(fighter)
    if not (healed or revives or wakes):
        raise wounds.NothingToHeal(before.name, command)
    fight.emit(Healed(sum(healed.values()), healed, left, fighter=fight.put(fighter).id))
    if revives:
        fight.announce(fight.update(fighter, dead=False), "dead", gained=False)
    elif fight.game.conditions.implied(before).dying and not implied.dying:
        fight.announce(fighter, "dying", gained=False)
    if wakes:
        fight.wake(fighter)
    _note_healing(fight, fighter)


def _note_healing(fight: GameFight, fighter: Fighter) -> None:
    fight.put(replace(fight[fighter.id], came_with=wounds.with_healing_noted(fight[fighter.id])))


def set_condition(fight: GameFight, command: c.SetCondition) -> None:
    condition = command.condition
    if condition not in SETTABLE_CONDITIONS:
        raise Refusal(f"A GM can set {listing(SETTABLE_CONDITIONS)}.")
    fighter = who.find(fight, command.target) if condition == "dead" else _living(fight, command.target)
    if getattr(fighter, condition) != command.remove:
        raise Refusal(f"{fighter.name} is {'not' if command.remove else 'already'} {condition}.")
    if command.remove:
        _lift(fight, fighter, condition)
        _note_healing(fight, fighter)
    elif condition == "surprised":
        fight.announce(fight.update(fighter, surprised=True), condition)
    else:
        impose = {"prone": fight.floor, "unconscious": fight.knock_out, "dead": fight.kill, "out": fight.put_out}
        impose[condition](fighter)


def _lift(fight: GameFight, fighter: Fighter, condition: SettableCondition) -> None:
    if getattr(fight.game.conditions.implied(fighter), condition, False):
        raise Refusal(f"{fighter.name}'s wounds leave them {condition}. Use /gm heal.")
    if condition == "prone" and fighter.unconscious:
        raise Refusal(f"{fighter.name} is prone for as long as they are unconscious. Remove that first.")
    if condition == "unconscious":
        fight.wake(fighter)
    else:
        fight.announce(fight.put(structs.replace(fighter, **{condition: False})), condition, gained=False)
    if condition == "out" and fighter.missed_the_draw:
        turns.give_newcomers_action(fight, fight.update(fighter, missed_the_draw=False))


def place(fight: GameFight, command: c.SetPosition) -> None:
    fighter = who.find(fight, command.target)
    if position(command.at) == fighter.at:
        raise Refusal(f"{fighter.name} is already at {fighter.at} m.")
    relocate(fight, fighter, command.at, placed=True)


def change_side(fight: GameFight, command: c.SetSide) -> None:
    fighter, side = who.find(fight, command.target), sides.side_named(fight, command.side)
    if side == fighter.side:
        raise Refusal(f"{fighter.name} is already on the side {side}.")
    fight.update(fighter, side=side)
    fight.emit(SideChanged(fighter=fighter.id, side=side))


def note(fight: GameFight, command: c.Note) -> None:
    fighter, typed = who.find(fight, command.target), (command.text or "").strip()
    text = typed and names.clean_name(typed, "A note", LONGEST_NOTE)
    if text == fighter.note:
        raise Refusal(
            f"{fighter.name} already has that note." if text else f"{fighter.name} has no note. Give one in text:."
        )
    fight.update(fighter, note=text)
    fight.emit(Noted(removed=not text, fighter=fighter.id, note=text))


def edit(fight: GameFight, command: c.Edit) -> None:
    before = who.find(fight, command.target)
    if command.character.game != fight.game.id:
        raise Refusal(f"That sheet is for another game; this encounter is {fight.game.title}.")
    implied = (fight.game.sheets.stock_key, before.stock)
    values = dict(each for each in command.character.values.items() if each != implied)
    name, sheet = names.clean_name(command.character.name), fight.game.sheets.build(values)
    if any(each.name.casefold() == name.casefold() for each in fight.fighters.values() if each.id != before.id):
        raise Refusal(f"Another fighter is called {name}. Pick a different name.")
    if (name, sheet) == (before.name, before.sheet):
        raise Refusal(f"That is {name}'s sheet as it already stands.")
    if name != before.name:
        naming.retire_name(fight, before)
    restraints = fight.game.conditions.own(fight, before)
    fight.emit(sheet_edited(fight, before, fight.update(before, name=name, sheet=sheet)))
    fight.suffer(before)
    fight.notice_restraint(before, restraints)


def sheet_edited(fight: GameFight, before: Fighter, after: Fighter) -> SheetEdited:
    def told(values: Values, field: Field, kind: Callable[[int | str], T]) -> T | None:
        return kind(values[field.key]) if field.key in values else None

    old, new = before.sheet.values(), after.sheet.values()
    changed = [field for field in fight.game.sheets.fields if old.get(field.key) != new.get(field.key)]
    return SheetEdited(
        renamed=(before.name, after.name) if before.name != after.name else None,
        figures=tuple((each.label, told(old, each, int), told(new, each, int)) for each in changed if each.limits),
        gear=tuple((each.label, told(old, each, str), told(new, each, str)) for each in changed if not each.limits),
        fighter=after.id,
    )
