"""Keeping a group of NPCs as a squad (C36)."""

from rules.engine.sheet_choice import as_character
from rules.errors import Refusal
from rules.game import Game
from rules.model import Fighter
from rules.names import clean_name
from rules.templates import Squad, Template

MOST_SQUADS = 100  # of one user in one server


def squad_of(game: Game, group: list[Fighter], name: str | None) -> Squad:
    """Players' fighters are passed over (C26)."""
    members = tuple(_template(game, each) for each in group if each.owner is None)
    if not members:
        raise Refusal("That group has only players' fighters, and a squad is made of NPCs.")
    if name is None:
        raise Refusal("A group is saved as a squad, which needs a name. Add one, such as name:Ambush.")
    return Squad(game.id, clean_name(name), members)


def _template(game: Game, npc: Fighter) -> Template:
    values = game.sheets.build(as_character(game, npc).values).values()
    return Template(npc.name, values, npc.side, npc.orders, npc.at, npc.note, npc.secret)
