"""An actor that was exported from Foundry VTT's Shadowrun 2e.

Foundry saves what was typed, and works out the rest as it runs. So a zero is a figure not yet worked out, and the
bonuses of cyberware and powers are still in the items.
"""

import html
import re
from collections.abc import Iterator

from rules.sheets.columns import described
from rules.sheets.documents import Node
from rules.sheets.nested import items_of
from rules.sheets.scanning import scan
from rules.sheets.sections import THINGS, Section
from rules.sheets.vocabulary import Item, Record, key_of

_ATTRIBUTES = ("body", "quickness", "strength", "intelligence", "willpower")
_SECTIONS = {"weapon": Section.WEAPONS, "armor": Section.ARMOR, "gear": Section.GEAR} | dict.fromkeys(
    ("cyberware", "bioware", "adeptpower"), Section.IMPLANTS
)


def is_actor(actor: Node) -> bool:
    return bool(actor.at("type").text and _attributes(actor).at("quickness").is_object)


def _attributes(actor: Node) -> Node:
    system = actor.at("system")
    return system.at("attributes") if system.at("attributes").children else system


def read_actor(actor: Node) -> Record:
    system = actor.at("system")
    things = [each for each in actor.at("items").children if each.at("system", "installed").text != "false"]
    figures, bonuses = _figures(actor, things)
    record = Record(actor.line, [Item(system.line, label, str(figure)) for label, figure in figures.items()])
    texts = (actor.at("name"), system.at("race"), system.at("details", "metatype"))
    record.items += [Item(each.line, each.key, each.text) for each in texts if each.text]
    record.items += _possessions(things)
    if not any(thing.at("type").text == "skill" for thing in things):
        record.items += _from_biography(system.at("biography"))
    ballistic, impact = (system.at("armor", each).number for each in ("ballistic", "impact"))
    if (ballistic or impact) and (
        actor.at("type").text == "npc" or not any(i.section is Section.ARMOR for i in record.items)
    ):
        record.items.append(Item(system.at("armor").line, "Armor", f"{ballistic}/{impact}", section=Section.ARMOR))
    if bonuses:
        record.remarks.append(f"Added from its items: {', '.join(bonuses)}.")
    return record


def _figures(actor: Node, things: list[Node]) -> tuple[dict[str, int], list[str]]:
    """Each figure that is not zero, and the bonuses that went into them."""
    system, attributes = actor.at("system"), _attributes(actor)
    figures: dict[str, int] = {}
    bonuses = []

    def keep(label: str, stated: int, base: int, modifier: str) -> None:
        bonus = sum(_bonus(thing, modifier) for thing in things)
        figures[label] = max(stated, base + bonus)
        if bonus and base + bonus > stated:
            bonuses.append(f"{label} {bonus:+d}")

    for key in _ATTRIBUTES:
        base, racial, mod, value = (attributes.at(key, part).number for part in ("base", "racial", "mod", "value"))
        keep(key.capitalize(), value if value != base else 0, base + racial + mod if base else 0, key)
    reaction = attributes.at("reaction")
    usual = (figures["Quickness"] + figures["Intelligence"]) // 2
    keep("Reaction", reaction.at("value").number, usual + reaction.at("mod").number, "reaction")
    keep("Initiative dice", system.at("initiative", "dice").number, 1, "initiativedice")
    figures["Combat Pool"] = (
        system.at("dicepools", "combat", "max").number or system.at("pools", "combat", "max").number
    )
    figures["Karma Pool"] = system.at("karma", "pool").number or system.at("pools", "karma", "current").number
    figures["Threat Rating"] = system.at("threatrating").number
    return {label: figure for label, figure in figures.items() if figure}, bonuses


def _bonus(thing: Node, modifier: str) -> int:
    """A power gives its bonus for each level."""
    levels = thing.at("system", "level").number if key_of(thing.at("type").text) == "adeptpower" else 1
    return thing.at("system", "attributemods", modifier).number * max(1, levels)


def _possessions(things: list[Node]) -> Iterator[Item]:
    for thing in things:
        name, kind, system = thing.at("name"), key_of(thing.at("type").text), thing.at("system")
        if kind == "skill" and system.at("category").text not in ("knowledge", "language"):
            rating = system.at("baserating") if system.at("baserating").number else system.at("rating")
            branches = (system.at("concentration"), system.at("specialization"))
            skill = Node(thing.line, children=(name, rating._replace(key="rating"), *branches))
            yield from items_of(Node(children=(skill,)))
        elif kind in _SECTIONS:
            cells = system.cells
            if system.at("damagetype").text == "stun" and "damageCode" in cells:
                cells["damageCode"] += " stun"
            yield Item(thing.line, "", described(name.text, cells), section=_SECTIONS[kind])
        else:
            yield Item(thing.line, "", name.text, section=Section.NOTES)


def _from_biography(biography: Node) -> Iterator[Item]:
    """Published NPCs have their skills and gear as paragraphs there."""
    for paragraph in re.split(r"</p>|<br ?/?>|</li>|\n", biography.text)[:100]:
        text = html.unescape(re.sub(r"<[^<>]*>", "", paragraph)).strip()
        items = scan(biography.line, text)
        if items and (text.lower().startswith(("skills:", "active skills:")) or items[0].section in THINGS):
            yield from (item for item in items if item.section is not Section.UNSURE)
