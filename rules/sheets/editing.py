"""A sheet that comes back from its edit form."""

from rules.characters import Character, Field
from rules.errors import Refusal, quote
from rules.frozen import replace
from rules.games import GAMES
from rules.sheets.importer import import_text


def read_edited(text: str) -> Character:
    """A line that is not understood here is a slip, so it is refused, where an import would leave it out."""
    (reading, *others), left_over, _ = import_text(text)
    if others:
        raise Refusal("That form is for one sheet. For several, use /character import.")
    character = reading.character()
    slips = [*reading.left_out, *((each.line, each, "") for each in left_over)]
    for line, slip, why in slips[:1]:
        raise Refusal(f"Line {line}: I cannot use {quote(slip)}. {why} Nothing was changed.".replace(".  ", ". "))
    return character


def kept_in_step(before: Character, edited: Character) -> tuple[Character, list[str]]:
    """A stated figure that was just what its formula gave goes on following it, unless it was edited itself."""
    values, remarks = dict(edited.values), []
    for field in GAMES[edited.game].sheets.fields if before.game == edited.game else ():
        stated = before.values.get(field.key)
        if not field.has_formula or stated is None or values.get(field.key) != stated or values.get("threat"):
            continue
        was, now = _by_formula(before, field), _by_formula(edited, field)
        if stated == was != now:
            values[field.key] = now
            remarks.append(f"{field.label} follows its formula, from {was} to {now}.")
        elif was != now:
            remarks.append(f"{field.label} stays {stated}, as stated, though its formula went from {was} to {now}.")
    return replace(edited, values=values), remarks


def _by_formula(character: Character, field: Field) -> int:
    rules = GAMES[character.game].sheets
    others = {key: value for key, value in character.values.items() if key != field.key}
    return rules.derived(rules.build(others))[field.label]
