"""An actor that was exported from Foundry VTT's Shadowrun 2e.

Foundry saves what was typed, and works out the rest as it runs. So the same is worked out here, and the saved totals
are not read. A character gets the bonuses of its race and items; an NPC is a stat block, and gets neither.
"""

from collections.abc import Iterator

from rules.sheets.facts import Fact, Record
from rules.sheets.labels import squashed
from rules.sheets.layouts.markup import unmarked, without_html
from rules.sheets.layouts.scanning import scan
from rules.sheets.layouts.trees import Node, Sources
from rules.sheets.sections import THINGS, Section, section_of
from rules.sheets.source import NOTHING, Source, Text, unplaced

_ATTRIBUTES = ("body", "quickness", "strength", "intelligence", "willpower")
# What each race adds, both to an attribute and to its maximum of 6.
_RACES = {"human": (0,) * 5, "dwarf": (1, -1, 2, 0, 1), "elf": (0, 1, 0, 0, 0), "ork": (3, 0, 2, -1, 0)}
_RACES["troll"] = (5, -1, 4, -2, -1)
_IMPLANTS = {"cyberware": "", "bioware": "rating", "adeptpower": "level"}  # with what multiplies their bonuses
_SECTIONS = {"weapon": Section.WEAPONS, "armor": Section.ARMOR} | dict.fromkeys(_IMPLANTS, Section.IMPLANTS)
# Foundry's fields, by the names that they have in any other table.
_FIELDS = {"damagecode": "damage", "weapontype": "type", "improvedskill": "skill", "unarmedpowerbonus": "power"}
_FIELDS |= {key: key for key in ("reach", "damagetype", "ballistic", "impact", "heavyarmor", "level", "equipped")}
_FIELDS |= {key: key for key in ("rating", "recoilcomp", "smartguncompatible")}


def is_actor(actor: Node) -> bool:
    return bool(actor.at("type").text and _attribute(actor, "quickness").is_object)


def _attribute(actor: Node, key: str) -> Node:
    older = actor.at("system", "attributes", key)
    return older if older.children else actor.at("system", key)


def _kind(item: Node) -> str:
    return squashed(item.at("type").text)


def _flag(item: Node, key: str) -> bool | None:
    return {"true": True, "false": False}.get(item.at("system", key).text)


def _is_named(item: Node, words: str) -> bool:
    return words in squashed(item.at("name").text)


def read_actor(source: Source, actor: Node) -> Record:
    system, is_npc = actor.at("system"), _kind(actor) == "npc"
    items = [each for each in actor.at("items").children if _flag(each, "installed") is not False]
    race = system.at("race").text or system.at("details", "metatype").text
    record = Record(actor.line, [Fact(unplaced("Name"), actor.at("name").text), Fact(unplaced("Race"), race)])
    record.facts += (fact for item in items for fact in _facts(item))
    if not any(_kind(item) == "skill" for item in items):  # published NPCs have skills and gear in their biography
        source.moved.append(biography := system.at("biography").text)
        for line in (source.add(biography.line, unmarked(it[:2000])) for it in without_html(biography).splitlines()):
            label = line.partition(":")[0]
            record.facts += scan(line) if section_of(label) in THINGS or label.lower().endswith("skills") else []
    record.understood = [text for item in items for it in item.children if it.key != "name" for text in it.texts]
    _work_out(record, actor, [] if is_npc else items, NOTHING if is_npc else race or unplaced("human"))
    worn = [each for each in items if _kind(each) == "armor" and _flag(each, "equipped") is not False]
    for key in ("ballistic", "impact"):
        take, adding = Sources(), [*filter(_is_a_layer, worn), *(it for it in items if _kind(it) in _IMPLANTS)]
        added = sum(take(it.at("system", key if _kind(it) == "armor" else f"armor{key}")) for it in adding)
        record.worked_out[key] = added + (take(system.at("armor", key)) if is_npc and worn else 0), take
    if not worn and any(map(Sources(), system.at("armor").children)):
        record.facts.append(Fact(NOTHING, unplaced("Armor", actor.line), Section.ARMOR, system.at("armor").fields))
    return record


def _work_out(record: Record, actor: Node, items: list[Node], race: Text) -> None:
    """An NPC is given no items and no race."""
    system, figures = actor.at("system"), record.worked_out
    for key, racial in zip(_ATTRIBUTES, _RACES.get(squashed(race), _RACES["human"]), strict=True):
        take, parts = Sources([race] * bool(racial)), _attribute(actor, key)
        edges = [it.at("system") for it in items if _kind(it) == "quality" and it.at("system", "attribute").text == key]
        most = 6 + sum(take(each.at("maximumbonus")) for each in edges) if squashed(race) in _RACES else 99
        natural = min(most, take(parts.at("base")) + sum(take(each.at("attributebonus")) for each in edges)) + racial
        total = max(1, natural + _added(take, actor, items, key))
        # An older system saves the value alone.
        is_whole = bool(Sources()(parts.at("base")))
        figures[key] = total * is_whole if parts.at("base").key else take(parts.at("value")), take
    quickness, intelligence, willpower = (figures[key][0] for key in ("quickness", "intelligence", "willpower"))
    muscles = [item for item in items if _flag(item, "noreactionbonus") or _is_named(item, "musclereplace")]
    felt, take = quickness - _added(Sources(), Node(), muscles, "quickness"), Sources()
    figures["reaction"] = (felt + intelligence) // 2 + _added(take, actor, items, "reaction"), take
    take = Sources()
    dice = 1 if race else take(system.at("initiative", "dice")) or 1
    figures["initiative-dice"] = dice + _added(take, actor, items, "initiative"), take
    if bonus := (take := Sources())(system.at("dicepools", "combat", "bonus")):
        figures["pool"] = (quickness + intelligence + willpower) // 2 + bonus, take
    figures["threat"] = (take := Sources())(system.at("threatrating")), take
    figures["professional"] = min(4, (take := Sources())(system.at("professionalrating"))), take  # Foundry's goes to 6
    karma, take = system.at("karma"), Sources()
    figures["karma"] = take(karma.at("pool")) + take(system.at("pools", "karma", "current")), take
    if karma.at("total").text and not karma.at("pool").text:  # a tenth of all Karma, rounded up, and a first 1 or 2
        take.append(karma.at("total").text)
        earned = -(-Sources()(karma.at("total")) // 10) + 1 + (race != "human")
        figures["karma"] = earned + take(karma.at("pooladjust")) - take(karma.at("burned")), take
    if race:
        record.remarks.append("The figures include the bonuses of race, implants and powers, but no cyberlimb's own.")


def _added(take: Sources, actor: Node, items: list[Node], key: str) -> int:
    """What was typed as a modifier, what effects add to that, and the bonuses of implants and powers."""
    effects = (each for each in actor.at("effects").children if each.at("disabled").text != "true")
    adding = (it for each in effects for it in each.at("changes").children if it.at("mode").text == "2")
    total = sum(take(it.at("value")) for it in adding if it.at("key").text == f"system.{key}.mod")
    for item in (it for it in items if _kind(it) in _IMPLANTS and (_flag(it, "active") or not _flag(it, "triggered"))):
        if bonus := take(item.at("system", "attributemods", key + "dice" * (key == "initiative"))):
            total += bonus * max(1, take(item.at("system", _IMPLANTS[_kind(item)])))
            take.append(item.at("name").text)
    return total + take(_attribute(actor, key).at("mod"))


def _facts(item: Node) -> Iterator[Fact]:
    name, kind, system = item.at("name").text, _kind(item), item.at("system")
    kind = "cyberware" if _is_named(item, "smartgog") else kind  # they do for a smartlink
    if kind == "skill" and system.at("category").text not in ("knowledge", "language"):
        yield Fact(name, system.at("rating").text or system.at("baserating").text)
        for branch in (system.at("concentration"), system.at("specialization")):
            yield Fact(branch.text or branch.at("name").text, branch.at("rating").text)
    elif kind in _SECTIONS and name != "Unarmed Strike" and not (kind == "armor" and _is_a_layer(item)):
        yield Fact(NOTHING, name, _SECTIONS[kind], {_FIELDS[k]: it for k, it in system.fields.items() if k in _FIELDS})


def _is_a_layer(armor: Node) -> bool:
    """It adds to the best other piece."""
    return bool(_flag(armor, "islayered")) or _is_named(armor, "formfit") or _is_named(armor, "helmet")
