"""From what `/npc add` names to templates, with its options over their own (C26, C36)."""

from collections.abc import Sequence

from rules import commands as c
from rules import names
from rules.characters import Character, stated
from rules.engine.orders import default_orders
from rules.errors import within
from rules.frozen import replace
from rules.model import FARTHEST, OPPONENTS
from rules.orders import Orders
from rules.templates import Saved, Squad, Template

STRANGER = "Stranger"  # the usual name of a secret NPC, whose sheet's name would give its figures away


def adding(typed: str, own: Sequence[Saved], count: int | None = None) -> c.AddNpc:
    characters = tuple(each for each in own if isinstance(each, Character))
    squads = tuple(each for each in own if isinstance(each, Squad))
    return c.AddNpc(sheet=typed, count=count, characters=characters, squads=squads)


def size_of(sheet: Saved) -> int:
    return len(sheet.members) if isinstance(sheet, Squad) else 1


def templates_of(sheet: Saved, command: c.AddNpc) -> list[Template]:
    if isinstance(sheet, Squad):
        return [_with_options(member, command) for member in sheet.members]
    stock = None if sheet.id else sheet.name
    name = sheet.name if stock is None else STRANGER if command.secret else stock.title()
    return [_with_options(Template(name, sheet.values, OPPONENTS, default_orders(None), stock=stock), command)]


def _with_options(own: Template, command: c.AddNpc) -> Template:
    position = f"With at:, the position of {own.name}" if own.at else "A position"
    return replace(
        own,
        name=names.clean_name(command.name or own.name),
        values={**own.values, **stated({"weapon": command.weapon, "armor": command.armor, "ranged": command.ranged})},
        side=own.side if command.side is None else command.side,
        orders=_orders(own.orders, command),
        at=within(position, own.at + (command.at or 0), -FARTHEST, FARTHEST),
        secret=own.secret if command.secret is None else command.secret,
    )


def _orders(own: Orders, command: c.AddNpc) -> Orders:
    action, defense = own.action, own.defense
    if command.smart is False:
        action, defense = "auto" if action == "smart" else action, "auto" if defense == "smart" else defense
    if command.auto is False:
        action = "ask"
    elif command.auto and (action == "ask" or not command.keeps_tactics):
        action = "auto"
    if command.smart:
        action = defense = "smart"
    return replace(own, action=action, defense=defense, flee=command.flee or own.flee)
