"""The fighters in a JSON or YAML tree and their facts, whatever groups its writer chose."""

from collections.abc import Iterator

from rules.games import GAMES
from rules.sheets.facts import Fact, Record, needed_among
from rules.sheets.gear_words import BRANCHES, is_detail, names_a_thing, stock_in
from rules.sheets.labels import COLUMNS, DAMAGE, ENOUGH, KNOWN, NAMES, NUMBERS, RATED, TEXTS, key_of, without_prefix
from rules.sheets.layouts.scanning import labelled, scan
from rules.sheets.layouts.trees import Node
from rules.sheets.sections import ALIEN, FIGURES, THINGS, Section, section_of
from rules.sheets.source import NOTHING, Text, unplaced
from rules.terms import LOCATIONS, TRACKS

_NAME_KEYS = ("name", "weapon", "itemname", "item", "model", "skillname", "skill", "label", "attribute")
_BRANCHES = ("concentration", "specialization", "specialisation", "specialty", "style")


def records_in(node: Node) -> list[Record]:
    """A fighter is an object with attributes, under any key. Those within it are other people."""
    record = _record(node) if node.is_object else Record(node.line)
    if (needed := len(needed_among(record.facts))) >= ENOUGH:
        return [record]
    groups = (child for child in node.children if child.children and section_of(child.key) is not Section.FOREIGN)
    found = [each for group in groups for each in records_in(group)]
    is_named = [any(fact.key in NAMES for fact in each.facts) for each in (record, *found)]
    if is_named == [True, False]:  # its attributes, under a key of its writer's own
        record.facts += found.pop().facts
        return [record]
    return found or [record] * (needed + is_named[0] > 1)


def _record(node: Node) -> Record:
    damage, sheet, own = node.at("damage"), node.at("sheet"), node
    if len(sheet.fields) >= ENOUGH:  # in the export of a fight the rest is the state of play, and `karma` is the pool
        figures = (it._replace(key=unplaced("Karma Pool")) if it.key == "karma" else it for it in sheet.children)
        own = Node(children=(*map(node.at, ("name", "game", "rules", "dead")), *figures))
    record = Record(node.line, list(facts_of(own)), node.key)
    wounds: dict[str, Text] = {each.key: each.text for each in damage.children if each.key}
    is_ours = node.at("game").text in GAMES or any(wounds.get(place) for place in (*LOCATIONS, *TRACKS))
    if is_ours and not node.at("at").text:
        record.facts.append(Fact(unplaced(DAMAGE.label, damage.line), NOTHING, fields=wounds))
    return record


def facts_of(group: Node, section: Section = Section.OWN) -> Iterator[Fact]:
    for node, label in zip(group.children, without_prefix([each.key for each in group.children]), strict=True):
        key, opened = key_of(label), section_of(label, marked=True)
        if node.text:
            yield from labelled(label, node.text, section) if label else scan(node.text, section)
        elif not label and (name := _name_of(node)):  # {"name": "Unarmed", "level": 4}
            yield from _figure(node, name, section)
        elif opened in THINGS and not (key in NUMBERS and COLUMNS & node.fields.keys()):
            yield from _things(node, opened or section)
        elif key == "karma":
            yield Fact(unplaced("Karma Pool"), node.at("pool").text or node.at("karmapool").text, section)
        elif node.children and (key in NUMBERS or (label and not opened and COLUMNS & node.fields.keys())):
            yield from _figure(node, label, section)
        elif key in TEXTS and key not in NAMES and node.children:  # a race, or a list of them
            members = [node] if node.is_object else node.children
            yield from (Fact(label, it.text or _name_of(it), section, it.fields) for it in members)
        elif opened in FIGURES or key in NAMES or not (label or (node.children[2:] and group.children[1:])):
            yield from facts_of(node, min(section, opened or section))


def _figure(node: Node, label: Text, section: Section) -> Iterator[Fact]:
    """With what hangs below it: an attribute's skills, or a skill's branches."""
    fields = {key: text for key, text in node.fields.items() if text is not label}
    if key_of(label) in TEXTS - RATED:  # {"name": "race", "current": "troll"}
        yield from labelled(label, fields.get("value") or fields.get("current") or NOTHING, section)
    elif Section.NOTES not in (section_of(fields.get(key, "")) for key in ("type", "category")):
        yield Fact(label, NOTHING, section, fields)
    for child in node.children if key_of(label) in RATED else ():
        if any(word in child.key.lower() for word in _BRANCHES):
            is_one = child.text or _name_of(child)
            yield from facts_of(Node(children=(child._replace(key=NOTHING),)) if is_one else child)
        elif stock_in(child.key, BRANCHES) or (child.children and section_of(child.key, marked=True) is Section.OWN):
            yield from facts_of(Node(children=(child,)), section)


def _name_of(node: Node) -> Text:
    fields = node.fields
    known_id = fields["id"] if key_of(fields.get("id", "")) in KNOWN else NOTHING
    return next((fields[key] for key in _NAME_KEYS if key in fields), known_id)


def _things(node: Node, section: Section) -> Iterator[Fact]:
    """Gear: a list of names or of objects, an object by names, or groups of these."""
    opened = None if names_a_thing(node.key) else section_of(node.key, marked=True)
    if opened in ALIEN or opened is Section.NOTES:
        return
    section, label = min(section, opened or section), node.key if opened else NOTHING
    if node.text and (opened or not node.key):
        yield from scan(node.text, section, label)
    elif _name_of(node) or any(is_detail(key) or key in ("b", "level") for key in node.fields):
        mods = {f"mod{at}": it for at, it in enumerate(node.at("accessories").texts[:9] + node.at("mods").texts[:9])}
        yield Fact(label, _name_of(node) or node.key, section, node.at("stats").fields | node.fields | mods)
    elif opened or not node.key:
        yield from (fact for child in node.children for fact in _things(child, section))
    elif node.text or not node.children:
        yield Fact(NOTHING, node.key, section, {"notes": node.text})
