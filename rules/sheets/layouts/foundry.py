"""An actor that was exported from Foundry VTT's Shadowrun 2e.

Foundry saves what was typed, and works out the rest as it runs. So a zero is a figure not yet worked out, and the
bonuses of cyberware and powers are still in the items.
"""

import html
import re
from collections.abc import Iterator

from rules.sheets.layouts.columns import described
from rules.sheets.layouts.documents import Node
from rules.sheets.layouts.nested import items_of
from rules.sheets.layouts.scanning import scan
from rules.sheets.sections import THINGS, Section
from rules.sheets.vocabulary import Item, Record, key_of

_ATTRIBUTES = ("body", "quickness", "strength", "intelligence", "willpower")
_RACES = {"dwarf": (1, -1, 2, 0, 1), "elf": (0, 1, 0, 0, 0), "ork": (3, 0, 2, -1, 0), "troll": (5, -1, 4, -2, -1)}
_UNTOUCHED = 3  # what a new character has for each `value`, which stays in the export when its base changes
_STATED = {
    "Combat Pool": (("dicepools", "combat", "max"), ("pools", "combat", "max")),
    "Karma Pool": (("karma", "pool"), ("pools", "karma", "current")),
    "Threat Rating": (("threatrating",),),
}
_SECTIONS = {"weapon": Section.WEAPONS, "armor": Section.ARMOR, "gear": Section.GEAR} | dict.fromkeys(
    ("cyberware", "bioware", "adeptpower"), Section.IMPLANTS
)


def is_actor(actor: Node) -> bool:
    return bool(actor.at("type").text and _attributes(actor).at("quickness").is_object)


def _attributes(actor: Node) -> Node:
    system = actor.at("system")
    return system.at("attributes") if system.at("attributes").children else system


def read_actor(actor: Node) -> Record:
    system, record = actor.at("system"), Record(actor.line)
    things = [each for each in actor.at("items").children if each.at("system", "installed").text != "false"]
    figures, added = _figures(actor, things)
    record.items += (Item(system.line, label, str(figure)) for label, figure in figures.items() if figure)
    record.items += (Item(each.line, each.key, each.text) for each in (actor.at("name"), _race(actor)) if each.text)
    record.items += _possessions(things)
    if not any(thing.at("type").text == "skill" for thing in things):
        record.items += _from_biography(system.at("biography"))
    ratings = "/".join(str(system.at("armor", each).number) for each in ("ballistic", "impact"))
    if ratings != "0/0" and (_is_npc(actor) or not any(item.section is Section.ARMOR for item in record.items)):
        record.items.append(Item(system.at("armor").line, "Armor", ratings, section=Section.ARMOR))
    if added:
        record.remarks.append(f"Added for its race and items: {', '.join(added)}.")
    return record


def _is_npc(actor: Node) -> bool:
    return actor.at("type").text == "npc"


def _race(actor: Node) -> Node:
    return actor.at("system", "race") if actor.at("system", "race").text else actor.at("system", "details", "metatype")


def _figures(actor: Node, things: list[Node]) -> tuple[dict[str, int], list[str]]:
    """Each figure, and what had to be added to which."""
    system, attributes = actor.at("system"), _attributes(actor)
    figures: dict[str, int] = {}
    added = []

    def work_out(label: str, stated: int, base: int, mod: int, racial: int = 0) -> None:
        bonus = sum(_bonus(thing, key_of(label)) for thing in things)
        # Some exports have the items' bonus in `mod` already.
        figure = max(1, base + racial + bonus + (mod if mod != bonus else 0))
        figures[label] = max(figure, stated if stated != _UNTOUCHED or _is_npc(actor) else 0)
        if racial + bonus and figures[label] != stated:
            added.append(f"{label} {racial + bonus:+d}")

    for key, racial in zip(_ATTRIBUTES, _unsaved_racial_modifiers(actor), strict=True):
        base, saved, mod, value = (attributes.at(key, part).number for part in ("base", "racial", "mod", "value"))
        if base:
            work_out(key.capitalize(), value if value != base else 0, base + saved, mod, racial)
        else:
            figures[key.capitalize()] = value
    stated, mod = (attributes.at("reaction", part).number for part in ("value", "mod"))
    usual = (figures["Quickness"] + figures["Intelligence"]) // 2
    work_out("Reaction", stated, min(usual, stated) if stated and _is_npc(actor) else usual, mod)
    dice = system.at("initiative", "dice").number
    work_out("Initiative dice", 0, 1, 0)
    figures["Initiative dice"] = max(figures["Initiative dice"], dice)
    figures |= {label: max(system.at(*path).number for path in paths) for label, paths in _STATED.items()}
    return figures, added


def _unsaved_racial_modifiers(actor: Node) -> tuple[int, ...]:
    """Foundry adds them to a character as it runs. Bought ratings end at 6, so a higher one has them in it."""
    parts = [_attributes(actor).at(key) for key in _ATTRIBUTES]
    has_them = any(each.at("racial").number or each.at("base").number > 6 for each in parts)
    none = (0,) * len(_ATTRIBUTES)
    return none if has_them or _is_npc(actor) else _RACES.get(key_of(_race(actor).text), none)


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
