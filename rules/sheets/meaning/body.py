"""What Shadowrun's rules take from a fighter's metatype, implants and powers."""

import re

from rules.errors import quote
from rules.sheets.meaning.equipment import Entry
from rules.sheets.reading import Reading
from rules.sheets.vocabulary import Item

_TROLL = re.compile(r"\btroll\b(?![ -](?:hunt|kill|slay|size|mod))", re.IGNORECASE)
_KILLING_HANDS = re.compile(
    r"(?i:killing hands)\W*(?:\(?(?i:str)\)? ?|[0-9]{1,2})?([LMSD])(?:\b|ight|oderate|erious|eadly)"
)
_LACING = {"plastic": 1, "aluminum": 2, "aluminium": 2, "titanium": 3}
_FASTER = re.compile(r"(?:wired|boosted|increased|improved) reflex|synaptic acc|move.by.wire", re.IGNORECASE)


def read_reach(reading: Reading, metatypes: list[Item], descriptions: list[str]) -> None:
    """Without a metatype, the title or a few words such as `Male troll` may give it."""
    if "reach" not in reading.game.sheets.by_key:
        return
    texts = [item.value for item in metatypes] or [text for text in descriptions if text.count(" ") < 6]
    is_troll = bool(_TROLL.search("\n".join(texts)))
    if is_troll and "reach" not in reading.values:
        reading.values["reach"] = 1
        reading.remark("Reach 1: troll.")
    elif not is_troll and reading.values.get("reach") and reading.values.get("weapon"):
        reading.remark(f"Took Reach {reading.values['reach']} as the fighter's own, which adds to the weapon's.")


def read_implants(reading: Reading, entries: list[Entry]) -> list[Entry]:
    """Returns the entries that change nothing."""
    if "unarmed-damage" not in reading.game.sheets.by_key:
        return entries
    rest = []
    for entry in entries:
        if code := _unarmed_damage(entry.text):
            if reading.values.setdefault("unarmed-damage", code) == code:
                reading.remark(f"Unarmed damage {code}: {entry.text}.")
            else:
                reading.leave_out(entry.line, entry.text, "A sheet has one unarmed damage.")
        elif "killing hands" in entry.text.lower():
            reading.leave_out(entry.line, entry.text, "It names no level. Give an Unarmed damage such as (STR)S.")
        elif _FASTER.search(entry.text) and reading.values.get("initiative-dice", 1) == 1:
            reading.remark(f"One initiative die, though the sheet has {quote(entry.text)}.")
        else:
            rest.append(entry)
    return rest


def _unarmed_damage(text: str) -> str | None:
    if hands := _KILLING_HANDS.search(text):
        return f"(STR){hands[1]}"
    lowered = text.lower()
    bonus = next((bonus for metal, bonus in _LACING.items() if metal in lowered), None)
    return f"(STR+{bonus})M stun" if bonus and "bone lac" in lowered else None
