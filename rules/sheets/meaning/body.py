"""What Shadowrun's rules take from a fighter's metatype, implants and powers."""

import re

from rules.errors import quote
from rules.sheets.meaning.skills import DICE
from rules.sheets.meaning.things import Thing
from rules.sheets.reading import Reading
from rules.sheets.source import Text

_RACE = re.compile(r"(?i)\b(troll|human|elf|dwarf|or[ck])\b(?![ -](?:hunt|kill|slay|size|mod|hat|ban))")
_HANDS = re.compile(r"(?i:killing hands)\W*(?:\(?(?i:str)\)? ?|[0-9]{1,2})?([LMSD])(?:\b|ight|oderate|erious|eadly)")
_LACING = {"plastic": "1", "alumin": "2", "titanium": "3"}
_NUMB = re.compile(r"(?i)pain.?resist|damage.?compensat")
_FASTER = re.compile(r"(?i)(?:wired|boosted|increased|improved) reflex|synaptic acc|move.by.wire")


def read_reach(reading: Reading, metatypes: list[Text], descriptions: list[Text]) -> None:
    """Without a metatype, the title or a few words such as `Male troll` may give it."""
    texts = metatypes or [text for text in descriptions if text.count(" ") < 6]
    races = {race.lower(): text for text in texts for race in _RACE.findall(text)}
    reach, weapon = reading.values.get("reach"), reading.values.get("weapon") and reading.sources["weapon"][-1]
    if "troll" in races and reach is None and len(races) > 1:
        reading.leave_out(list(dict.fromkeys(races.values())), "It names several races. For a troll, add Reach 1.")
    elif "troll" in races and reach is None and "reach" not in reading.gaps:
        reading.take("reach", 1, [races["troll"]], "Reach 1: troll.")
    elif "troll" not in races and reach and isinstance(weapon, Text):
        label, *_, value = reading.sources["reach"]
        distance = value.cell.at + value.start - weapon.cell.at - weapon.start - len(weapon)
        if 0 < distance < 20 and label.lower() == "reach":
            reading.ask("reach", value.line, f"Is Reach {reach} the weapon's? Give only the fighter's Natural reach.")
        else:
            reading.remarks.append(f"Took Reach {reach} as the fighter's own, which adds to the weapon's.")


def read_implants(reading: Reading, things: list[Thing]) -> None:
    for thing in things:
        words, hands = thing.words.lower(), _HANDS.search(thing.words)
        level = DICE.search(thing.get("level", "rating") or words)
        lacing = (bonus for metal, bonus in _LACING.items() if metal in words and "bone lac" in words)
        bonus = next(lacing, thing.get("power")[:1].strip("0") * ("lac" in words))
        code = f"(STR){hands[1]}" if hands else f"(STR+{bonus})M stun" if bonus.isdecimal() else ""
        if code and not thing.is_absent and reading.values.get("unarmed-damage", code) == code:
            reading.take("unarmed-damage", code, thing.texts("power"), f"Unarmed damage {code}: {thing.text}.")
        elif code or "killing hands" in words:
            reading.leave_out(thing.texts(), "A sheet has one Unarmed damage, written like (STR)S.", thing.text)
        elif _NUMB.search(words) and level and not thing.is_absent and "pain-resistance" not in reading.values:
            remark = f"Took {quote(thing.words)} as Pain Resistance." * ("pain" not in words)
            reading.take("pain-resistance", int(level[1] or level[2]), thing.texts("level", "rating"), remark)
        elif _FASTER.search(words) and reading.values.get("initiative-dice", 1) == 1:
            reading.remarks.append(f"One initiative die, though the sheet has {quote(thing.text)}.")
