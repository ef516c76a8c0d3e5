"""The things on a sheet, each with the same few fields whether they stood in a text, in columns or under keys."""

import re
from collections.abc import Iterable

from rules.characters import Field
from rules.errors import quote
from rules.names import NAME_LENGTH, tidy
from rules.sheets.facts import LONGEST_VALUE, Fact
from rules.sheets.gear_words import ABSENT, CODE, PIECES, POWER, guns_in, is_detail, name_in, stock_in
from rules.sheets.labels import KNOWN, is_blank, key_of
from rules.sheets.sections import FIGURES, THINGS, Section
from rules.sheets.source import NOTHING, Text

_REACH = re.compile(r"(?i)reach[:= \t]*\+?([0-9])\b|\b([0-9]) ?(?:reach|R)\b")
_RATINGS = re.compile(  # a price's availability looks the same
    r"(?i)avail\w*\W*[0-9]+ ?/ ?[0-9]+|(?<![0-9/.])\+?([0-9]{1,2}) ?(?:ballistic|b)? ?/ ?(?:i ?)?\+?([0-9]{1,2})"
    r"(?![0-9/]| ?(?:h|hrs?|hours?|d|days?|wks?|weeks?|months?)\b)"
)
_RATING = re.compile(
    r"(?i)\b([bi])(?:al|allistic|mp|mpact)?(?: rating| armou?r)?[:=. \t]*\+?(\d\d?)\b|(\d\d?) ([bi])(?:all|mp)"
)
_ABSENT = re.compile(rf"(?i)\b(?:{ABSENT})\b|^no\b|\bx ?0\b|^[a-z ]+[:,] (?:no?|n/a|false|none|0|[-–—]+)$")
_IN_USE = re.compile(r"(?i)\b(?:worn|equipped|wielded|in hand|primary|main)\b")
_PRICE = re.compile(r"(?i)[¥$]|nuyen|[0-9]Y\b|\bcosts?\b")
_PARTING = re.compile(r"(?i) [-–—|/] |[–—,;:(\[]| (?:aka|a\.k\.a\.) ")
_MOST_DETAILS = 12
_MAY_BE_GEAR = re.compile(rf"{CODE.pattern}|/|(?i:{POWER.pattern}|^(?:{'|'.join(PIECES)})$)")
NO = ("false", "no", "n", "0")
_REMARKS = ("notes", "note", "status", "state", "location", "where", "stats", "comment", "comments", "details", "")


class Thing:
    """`details` are the words that follow it."""

    def __init__(self, fact: Fact, details: list[Text]) -> None:
        self.label, self.text, self.section, self.fields = fact.label, fact.value, fact.section, fact.fields
        self._details, self.name, self.is_implant = details, name_in(fact.value), fact.section is Section.IMPLANTS
        self.is_stated = key_of(self.label) in KNOWN or key_of(self.label) in ("melee", "wielded", "wielding")
        remarks = (self.fields[key][:99] for key in _REMARKS if self.fields.get(key))
        self.words = words = ", ".join((self.text, *details, *remarks))  # all that is said of it in free text
        reach = _REACH.search(f"reach {self.get('reach')}" if "reach" in self.fields else words)
        self.reach = int(reach[1] or reach[2]) if reach else None
        code = self.get("damage", "dam", "dmg", "damagecode")
        self.damage = CODE.search(f"{code} {self.get('damagetype')}" if code else words)
        is_denied = self.get("owned", "carried", "qty", "quantity", "count").lower() in NO
        is_gone = self.get("sold", "stored", "spare").lower() not in ("", *NO)
        self.is_absent = is_denied or is_gone or _ABSENT.search(words) is not None
        in_use = self.get("equipped", "worn", "wielded").lower() or "no" * ("backup" in words.lower())
        self.is_in_use = in_use not in NO if in_use else bool(_IN_USE.search(words)) or None  # None: it does not say

    def texts(self, *keys: str) -> list[Text]:
        """With these fields, or else with all."""
        return [self.label, self.text, *self._details, *(self.fields.get(key, NOTHING) for key in keys or self.fields)]

    def get(self, *keys: str) -> str:
        texts = (self.fields[key][:LONGEST_VALUE] for key in keys if key in self.fields)
        return next((text for text in texts if not is_blank(text)), "") if self.fields else ""

    @property
    def ratings(self) -> str:
        """Ballistic and Impact, as `5/3`."""
        if any(named := [self.get("b", "bal", "ballistic"), self.get("i", "imp", "impact")]):
            return "/".join(each.lstrip("+") or "0" for each in named)
        words = self.get("rating", "ratings", "bi", "ballisticimpact", "armor", "value") or self.words
        found = {(a or b).lower(): after or before for a, after, before, b in _RATING.findall(words)}
        pairs = [*_RATINGS.findall(words), (found.get("b"), found.get("i"))]
        return next((f"{ballistic}/{impact}" for ballistic, impact in pairs if ballistic and impact), "")


def things_of(facts: Iterable[Fact]) -> list[Thing]:
    """Among the figures, a name with a price is no thing of the fighter's."""
    found: list[tuple[Fact, list[Text]]] = []
    for fact in facts:
        text = (fact.value if fact.section in THINGS or not fact.label else fact.texts[0]).cut(0, LONGEST_VALUE)
        last, details = found[-1] if found else (fact, [])
        is_alike = last is not fact and last.section is fact.section and (not fact.label or fact.label is last.label)
        is_loose = fact.section in FIGURES and not fact.doubt
        if fact.section in THINGS and is_alike and not fact.fields and is_detail(text, last.value):
            details += [text] * (len(details) < _MOST_DETAILS)
        elif fact.section in THINGS:
            found.append((Fact(fact.label, text, fact.section, fact.fields), []))
        elif is_loose and (stock_in(text) or _MAY_BE_GEAR.search(text) or guns_in(text)) and not _PRICE.search(text):
            notes = {"notes": fact.value} if fact.label and fact.texts[1:] else {}
            found.append((Fact(NOTHING, text, fact.section, notes), []))
    return [Thing(*each) for each in found]


def as_stock(field: Field, written: str, stock: str) -> str:
    return f"Took {quote(written)} as the stock {stock}: {field.stock[stock]}."


def code_of(code: re.Match[str], usual: str) -> str:
    power = code["power"] or f"(STR{code['bonus'] or ''})"
    return f"{power}{code['level']}" + " stun" * bool(code["stun"] or " stun" in usual)


def fitted(name: str) -> str:
    """As much of it as a name may be: up to a dash or a bracket, or else in whole words."""
    if len(name := tidy(name[:LONGEST_VALUE])) > NAME_LENGTH:
        name = _PARTING.split(name, maxsplit=1)[0].strip() or name
    return name if len(name) <= NAME_LENGTH else (name[: NAME_LENGTH + 1].rpartition(" ")[0] or name[:NAME_LENGTH])
