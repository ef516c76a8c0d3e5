"""Sheets in JSON or YAML: finding the fighters in a document, and the reader for each."""

import re

from rules.errors import Refusal
from rules.games import GAMES
from rules.sheets.layouts import builder, foundry
from rules.sheets.layouts.documents import Node, json_tree, yaml_trees
from rules.sheets.layouts.nested import items_of
from rules.sheets.sections import section_of
from rules.sheets.vocabulary import DAMAGE, ENOUGH_FOR_A_SHEET, Record, is_known, key_of, needed_among, require_few
from rules.terms import LOCATIONS, TRACKS

_ROSTERS = {"fighters", "characters", "npcs", "pcs", "sheets", "actors", "cast", "party", "roster", "squad", "team"}
_JSON_BEGINS = re.compile(r"\s*(\{|\[\s*[{\]])")
_JSON_LINES = re.compile(r'^\[?\{\s*"\w+" ?:', re.MULTILINE)
# Free text is often valid YAML too, but has no keys in lower case with a list or more keys below them.
_YAML_BEGINS = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+(?:---|- [&{]|(?:- +)?[a-z_][\w -]*:)")
_YAML_NESTS = re.compile(r"^[ -]*+[a-z_][\w-]*+:[ \t]*+(?:[{\[&]|\n(?: +[^\s:][^:\n]*:| *- ))|\A(?:---\n)?- ", re.M)


def looks_like_json(text: str) -> bool:
    """Also with other text above it, which is then refused: read as free text, its groups would run together."""
    return bool(_JSON_BEGINS.match(text) or _JSON_LINES.search(text))


def read_json(text: str) -> list[Record]:
    fighters = _fighters(json_tree(text))
    if not fighters or not all(each.is_object for each in fighters):
        raise Refusal("The JSON has to be one object for a fighter, or a list of them.")
    return _records(fighters)


def read_yaml(text: str) -> list[Record] | None:
    """None if the text is better read as free text."""
    trees = yaml_trees(text) if _YAML_BEGINS.match(text) and _YAML_NESTS.search(text) else None
    fighters = [fighter for tree in trees or [] if tree.text or tree.children for fighter in _fighters(tree)]
    return _records(fighters) if fighters and all(each.is_object for each in fighters) else None


def _fighters(tree: Node) -> list[Node]:
    if not tree.is_object:
        return list(tree.children) or [tree]
    roster = next((each for each in tree.children if key_of(each.key) in _ROSTERS and each.children), None)
    if roster and all(each.is_object for each in roster.children) and not _is_a_fighter(tree, but=roster):
        return list(roster.children)
    is_by_name = all(each.is_object and not section_of(each.key) and not is_known(each.key) for each in tree.children)
    return list(tree.children) if is_by_name and _is_a_fighter(tree.children[0]) else [tree]


def _is_a_fighter(node: Node, but: Node | None = None) -> bool:
    rest = node._replace(children=tuple(each for each in node.children if each is not but))
    return len(needed_among(items_of(rest))) >= ENOUGH_FOR_A_SHEET


def _records(fighters: list[Node]) -> list[Record]:
    require_few(len(fighters))
    return [_record(each) for each in fighters]


def _record(fighter: Node) -> Record:
    if foundry.is_actor(fighter):
        return foundry.read_actor(fighter)
    if builder.is_built(fighter):
        return builder.read_built(fighter)
    damage, dead = fighter.at("damage"), fighter.at("dead")
    is_ours = fighter.at("game").text in GAMES or any(key in (*LOCATIONS, *TRACKS) for key in damage.cells)
    if is_ours and damage.is_object and not fighter.at("at").text:
        wounds = Node(damage.line, DAMAGE.label, ", ".join(f"{each.key} {each.text}" for each in damage.children))
        fighter = fighter._replace(children=tuple(wounds if each is damage else each for each in fighter.children))
    if (sheet := fighter.at("sheet")).is_object:
        # In the export of a fight, what lies outside `sheet` is the state of play, and `karma` is the pool.
        figures = (each._replace(key="Karma Pool") if each.key == "karma" else each for each in sheet.children)
        fighter = fighter._replace(
            children=(*map(fighter.at, ("name", "game", "rules", "damagetaken")), dead, *figures)
        )
    return Record(fighter.line, list(items_of(fighter)), title=fighter.key)
