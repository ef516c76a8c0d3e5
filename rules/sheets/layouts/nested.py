"""The items of one fighter in a tree, whatever groups its writer chose."""

from collections.abc import Iterator

from rules.sheets.gear_words import is_detail
from rules.sheets.layouts.columns import FIGURE_COLUMNS, described, figure_among
from rules.sheets.layouts.documents import Node
from rules.sheets.layouts.scanning import items_in, labelled, plain_line
from rules.sheets.sections import FIGURES, THINGS, Section, section_of
from rules.sheets.vocabulary import NAME, NUMBERS, TEXTS, Item, is_known, key_of, split_label

_NAME_KEYS = ("name", "skillname", "skill", "itemname", "item", "label", "attribute", "model")
_DETAIL_KEYS = {*FIGURE_COLUMNS, "b"}  # b and i are Ballistic and Impact
_BRANCHES = ("concentration", "specialization", "specialisation", "specialty", "style")


def items_of(group: Node, section: Section = Section.OWN) -> Iterator[Item]:
    for node in group.children:
        if not node.key:
            yield from _entry(node, section)
        elif node.text:
            yield from labelled(node.line, node.key, node.text, section)
        elif node.children:
            yield from _group(node, section)


def _entry(node: Node, section: Section) -> Iterator[Item]:
    """One of a list: `"Unarmed 4"`, `{"name": "Unarmed", "level": 4}` or `{"Unarmed": 4}`."""
    if node.text:
        yield from items_in(node.line, plain_line(node.text), section)
    elif name := _name_of(node):
        yield from _figure(node, name, section)
    else:
        yield from items_of(node, section)


def _group(node: Node, section: Section) -> Iterator[Item]:
    key, opened = split_label(node.key)[0], section_of(node.key, marked=True)
    if opened in THINGS:
        yield from _things(node, opened or section)
    elif key == "karma":
        yield from items_of(Node(children=(node.at("pool")._replace(key="Karma Pool"), node.at("karmapool"))), section)
    elif figure_among(node.line, node.key, node.cells) and (key in NUMBERS or not opened):
        yield from _figure(node, node.key, section)
    elif key == NAME.key and node.at("last").text:
        yield Item(node.line, node.key, f"{node.at('first').text} {node.at('last').text}", section=section)
    elif key in TEXTS and node.at("name").text and key not in ("character", "npc", "pc", "fighter"):
        yield Item(node.line, node.key, node.at("name").text, section=section)
    elif opened in FIGURES or (key in TEXTS and node.is_object):
        yield from items_of(node, section if opened in (None, Section.OWN) else opened or section)
    elif node.is_object and opened is not Section.FOREIGN:
        yield from items_of(node, Section.UNSURE)
    else:
        yield Item(node.line, node.key, "…", section=opened or Section.NOTES)


def _figure(node: Node, label: str, section: Section) -> Iterator[Item]:
    """With what hangs below it: an attribute's skills, or a skill's branches."""
    if item := figure_among(node.line, label, node.cells):
        branches = [text for each in node.children if _is_branch(each) for text in _branches(each)]
        yield item._replace(value=item.value + "".join(f" [{text}]" for text in branches[:5]), section=section)
    for child in node.children:
        if child.children and not _is_branch(child) and section_of(child.key, marked=True) is Section.OWN:
            yield from items_of(child, section)


def _is_branch(node: Node) -> bool:
    return any(word in key_of(node.key) for word in _BRANCHES)


def _branches(node: Node) -> Iterator[str]:
    for each in [node] if node.is_object or node.text else node.children:
        rating = figure_among(each.line, "", each.cells)
        if name := each.text or _name_of(each):
            yield f"{name} {rating.value}" if rating and rating.value != "0" else name


def _name_of(node: Node) -> str:
    known_id = node.at("id").text if is_known(node.at("id").text) else ""
    return next((text for key in _NAME_KEYS if (text := node.at(key).text)), known_id)


def _things(node: Node, section: Section) -> Iterator[Item]:
    """Gear: a list of names or of objects, an object by names, or groups of these."""
    opened = section_of(node.key, marked=True)
    if opened in (Section.FOREIGN, Section.NOTES):
        return
    if opened and opened in THINGS - {Section.GEAR}:
        section = opened
    label, name = node.key if opened else "", _name_of(node)
    if node.text:
        yield Item(node.line, label, node.text if opened else f"{node.key} {node.text}".strip(), section=section)
    elif name or any(is_detail(key) or key_of(key) in _DETAIL_KEYS for key in node.cells):
        details = {key: text for key, text in node.cells.items() if text != name}
        deeper = {key: text for child in node.children for key, text in child.cells.items() if is_detail(key)}
        yield Item(node.line, label, described(name or node.key, details | deeper), section=section)
    else:
        for child in node.children:
            yield from _things(child, section)
