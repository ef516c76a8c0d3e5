"""From the facts of a record to a sheet."""

from collections import defaultdict
from collections.abc import Iterator

from rules.characters import Field
from rules.errors import Refusal
from rules.game import Game
from rules.games import GAMES
from rules.names import tidy
from rules.sheets.facts import LONGEST_VALUE, Fact, Record
from rules.sheets.gear_words import guns_in, names_a_thing, stock_in
from rules.sheets.labels import DAMAGE, DEAD, GAP, LABELS, NAMES, has_digit, is_blank, key_of
from rules.sheets.layouts.scanning import scan
from rules.sheets.meaning.armor import read_armor
from rules.sheets.meaning.body import read_implants, read_reach
from rules.sheets.meaning.guns import read_guns
from rules.sheets.meaning.numbers import NumberReader, value_of
from rules.sheets.meaning.skills import cascade_for_the_gun, read_branches, read_improvements, read_style
from rules.sheets.meaning.things import fitted, things_of
from rules.sheets.meaning.weapons import read_weapon
from rules.sheets.meaning.wounds import read_wounds
from rules.sheets.reading import Reading
from rules.sheets.sections import FIGURES, THINGS, Section
from rules.sheets.source import NOTHING, unplaced

_KINDS = ("archetype", "type", "role", "concept", "class", "quality")  # their text may give a metatype or a grade
_GEAR = {"weapon": Section.WEAPONS, "ranged": Section.WEAPONS, "armor": Section.ARMOR}


def game_of(record: Record) -> Game | None:
    """None if it has no needed figure."""
    facts = {fact.key: fact.value for fact in record.facts} | dict.fromkeys(record.worked_out, NOTHING)

    def fit(game: Game) -> tuple[bool, float, int]:
        found = {LABELS[game.id][key].key: value for key, value in facts.items() if key in LABELS[game.id]}
        required = [each.key in found for each in game.sheets.fields if each.required]
        return game.id in found.get("game", "")[:LONGEST_VALUE].lower(), sum(required) / len(required), len(found)

    best, second = sorted(GAMES.values(), key=fit, reverse=True)[:2]
    if fit(best)[:2] == fit(second)[:2] == (False, 1):
        raise Refusal(f"Line {record.line}: this sheet fits both games. Add a line such as Game: {best.id}.")
    return best if any(fit(best)[:2]) else None


def read_record(record: Record, game: Game) -> Reading:
    reading = Reading(game, record.line, remarks=list(record.remarks), explained=list(record.understood))
    labels, stated, others = LABELS[game.id], defaultdict[str, list[Fact]](list), list[Fact]()
    for fact in record.facts:
        field = labels.get(fact.key)
        if field and field.key in _GEAR:
            others.append(Fact(fact.label, fact.value, _GEAR[field.key], fact.fields, fact.exact))
        else:
            (stated[field.key] if field else others).append(fact)
    _read_name(reading, record, stated)
    reading.cite("game", (text for fact in stated["game"] for text in fact.texts))
    read_wounds(reading, stated[DAMAGE.key], stated[DEAD.key])
    kinds = [fact.value for fact in others if fact.section is Section.PROFILE and key_of(fact.label) in _KINDS]
    ratings = {key: value_of(fact) for key in ("ballistic", "impact") for fact in stated[key]}
    if any(text.strip("0") for text in ratings.values()):
        others.append(Fact(NOTHING, unplaced("Armor", record.line), Section.ARMOR, ratings))
    guns = read_guns(reading, things := things_of(_not_as_written(reading, others)))
    stated["small-arms"] = cascade_for_the_gun(reading, stated["small-arms"])
    numbers = NumberReader(reading, record.footnotes)
    for field in game.sheets.fields:
        if (worked_out := record.worked_out.get(field.key, (0, [])))[0] > 0:
            reading.take(field.key, field.checked(worked_out[0]), worked_out[1])
        elif field.limits:
            numbers.read(field, stated[field.key] + [it for it in numbers.branches if labels.get(it.key) is field])
        elif field.key not in _GEAR and not field.rated_by:
            kind = [Fact(NOTHING, text) for text in kinds if field.key == game.sheets.stock_key]
            for fact in stated[field.key] + kind:
                _read_text(reading, field, fact)
    read_weapon(reading, things, guns)
    read_armor(reading, things, record)
    if game.id == "shadowrun":
        skills = [fact for fact in (*others, *numbers.branches) if fact.section in FIGURES and not fact.doubt]
        read_style(reading, stated["style"], skills)
        read_branches(reading, skills)
        read_improvements(reading, things)
        read_implants(reading, things)
        loose = [fact.value for fact in skills if not fact.label]
        read_reach(reading, [fact.value for fact in stated["metatype"]], [record.title, *kinds, *loose])
    return reading


def _read_name(reading: Reading, record: Record, stated: dict[str, list[Fact]]) -> None:
    """The one under a label, or else the title."""
    facts = sorted((fact for fact in record.facts if fact.key in NAMES), key=lambda fact: NAMES.index(fact.key))
    named = [it for it in facts if it.exact or tidy(it.value[:LONGEST_VALUE]).lower() not in ("", GAP, "n/a", "-")]
    parts = [fact for key in ("first name", "name", "surname") for fact in stated[key][:1] if fact in named]
    is_in_parts = len(parts) == 2 and parts[1] in stated["surname"] and parts[1].value not in parts[0].value
    taken = parts if is_in_parts else named[:1] or [Fact(NOTHING, record.title)]
    whole = " ".join(fact.exact or fact.value.rstrip("∗⁑†") for fact in taken)[:LONGEST_VALUE]
    reading.name = fitted(whole)
    reading.cite("name", (text for fact in taken for text in fact.texts))
    if not reading.name:
        reading.gaps["name"] = ""
    elif reading.name != tidy(whole):
        reading.leave_out(taken[0].texts, f"Too long for a name, so I took {reading.name}.", whole)


def _read_text(reading: Reading, field: Field, fact: Fact) -> None:
    text = fact.exact or fact.value[:LONGEST_VALUE].rstrip(".").removesuffix(" NPC")
    try:
        if is_blank(text):
            reading.cite(field.key, fact.texts)
        elif field.key not in reading.values:
            reading.take(field.key, field.checked(text), fact.texts)
    except Refusal as refusal:
        if fact.label and not (field.key == reading.game.sheets.stock_key and has_digit(text)):  # a rank, such as E-6
            reading.leave_out(fact.texts, str(refusal))


def _not_as_written(reading: Reading, facts: list[Fact]) -> Iterator[Fact]:
    """A quoted `Weapon:` or `Armor:` means just what it does in `/character create`. So do none and a blank."""
    for fact in facts:
        field = LABELS[reading.game.id].get(key_of(fact.label)) if fact.section in THINGS else None
        if field and fact.value == GAP:
            reading.ask(field.key, fact.line, f"{field.label} has to be filled in.")
        elif fact.doubt and not fact.label and ((is_a_gun := guns_in(fact.value)) or names_a_thing(fact.value)):
            is_a_weapon = stock_in(fact.value, reading.fields["weapon"].spellings)
            reading.ask("ranged" if is_a_gun else "weapon" if is_a_weapon else "armor", fact.line, fact.doubt)
        elif field and fact.exact:
            try:
                reading.take(field.key, field.checked(fact.exact), fact.texts)
            except Refusal:
                yield from scan(fact.value.cut(1, -1), fact.section, fact.label)
        elif fact.section in THINGS and is_blank(fact.value) and not fact.fields:
            reading.cite(field.key if field else None, fact.texts)
        else:
            yield fact
