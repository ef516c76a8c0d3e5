"""A character that was saved by the Nullsheen builder, which keeps the points spent apart from each kind of bonus."""

from rules.sheets.layouts.documents import Node
from rules.sheets.layouts.nested import items_of
from rules.sheets.vocabulary import Item, Record, key_of

_ATTRIBUTES = ("body", "quickness", "strength", "intelligence", "willpower")
_PARTS = ("attributes", "racebonuses", "cyberattributebonuses", "magicalattributebonuses")
_TAKEN = (
    "name",
    "streetname",
    "race",
    "karmapool",
    "skills",
    "gear",
    "weapons",
    "armor",
    "cyberware",
    "bioware",
    "powers",
)


def is_built(character: Node) -> bool:
    return character.at("attributes").is_object and any(character.at(part).is_object for part in _PARTS[1:])


def read_built(character: Node) -> Record:
    def total(key: str, parts: tuple[str, ...] = _PARTS) -> int:
        return sum(character.at(part, key).number for part in parts)

    figures = {key: max(1, total(key)) for key in _ATTRIBUTES if character.at("attributes", key).number}
    # The builder's own Reaction does not follow the attributes, so only the bonuses count.
    if bonus := total("reaction", _PARTS[1:]):
        figures["reaction"] = (total("quickness") + total("intelligence")) // 2 + bonus
    # "Initative" and "Ballastic" are the builder's spellings.
    figures["initiative dice"] = (total("initative", _PARTS[:1]) or 1) + total("initative", _PARTS[1:])
    line = character.at("attributes").line
    record = Record(character.line, [Item(line, key, str(figure)) for key, figure in figures.items()])
    record.items += items_of(Node(children=tuple(each for each in character.children if key_of(each.key) in _TAKEN)))
    record.remarks.append("The attributes include the bonuses of race, cyberware and magic.")
    if total("ballastic") or total("impact"):
        record.remarks.append(
            f"The armor does not include the {total('ballastic')}/{total('impact')} of implants or magic."
        )
    return record
