"""A character that was saved by the Nullsheen builder, which keeps the points spent apart from each kind of bonus."""

from rules.sheets.facts import Record
from rules.sheets.layouts.nested import facts_of
from rules.sheets.layouts.trees import Node, Sources

_BONUSES = ("racebonuses", "cyberattributebonuses", "magicalattributebonuses")
_READ = ("name", "streetname", "race", "karmapool", "skills", "gear", "weapons", "armor", "cyberware", "powers")
_ATTRIBUTES = ("body", "quickness", "strength", "intelligence", "willpower")
_SPELLINGS = {"initiative-dice": "initative", "ballistic": "ballastic"}  # the builder's own


def is_built(character: Node) -> bool:
    return character.at("attributes").is_object and any(character.at(part).is_object for part in _BONUSES)


def read_built(character: Node) -> Record:
    record = Record(character.line, list(facts_of(Node(children=tuple(map(character.at, (*_READ, "bioware")))))))
    record.understood = character.at("skills").texts
    record.remarks.append("The attributes include the bonuses of race, cyberware and magic.")
    for key in (*_ATTRIBUTES, "reaction", "initiative-dice", "ballistic", "impact"):
        take, theirs = Sources(), _SPELLINGS.get(key, key)
        bonus = sum(take(character.at(part, theirs)) for part in _BONUSES)
        if key == "reaction":  # the builder's own does not follow the attributes
            base = sum(record.worked_out.get(it, (0,))[0] for it in ("quickness", "intelligence")) // 2 * bool(bonus)
        else:
            base = take(character.at("attributes", theirs)) or key == "initiative-dice"
        if base or (bonus and key not in _ATTRIBUTES):
            record.worked_out[key] = max(1, base + bonus), take
    return record
