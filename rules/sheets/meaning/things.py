"""The things on a sheet, each with the same few fields whether they stood in a text, in columns or under keys."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rules.names import NAME_LENGTH, tidy
from rules.sheets.facts import LONGEST_VALUE, Fact
from rules.sheets.gear_words import ABSENT, CODE, PIECES, POWER, is_detail, name_in, stock_in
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
_ABSENT = re.compile(rf"(?i)\b(?:{ABSENT})\b|^no\b|\bx ?0\b|^[a-z ]+[:,] (?:no|n|false|none|0|-)$")
_IN_USE = re.compile(r"(?i)\b(?:worn|equipped|wielded|in hand|primary|main)\b")
_PRICE = re.compile(r"(?i)[¥$]|nuyen|[0-9]Y\b|\bcosts?\b")
_PARTING = re.compile(r"(?i) [-–—|/] |[–—,;:(\[]| (?:aka|a\.k\.a\.) ")
_NO = ("false", "no", "n", "0")
_REMARKS = ("notes", "note", "status", "state", "location", "where", "stats", "comment", "comments", "details", "")


@dataclass
class Thing:
    text: Text
    section: Section
    label: Text  # of its list, such as `Weapon:`
    fields: dict[str, Text]
    details: list[Text] = field(default_factory=list)  # the words that follow it

    def texts(self, *keys: str) -> list[Text]:
        """With these fields, or else with all."""
        return [self.label, self.text, *self.details, *(self.fields.get(key, NOTHING) for key in keys or self.fields)]

    def get(self, *keys: str) -> str:
        return next((self.fields[key][:LONGEST_VALUE] for key in keys if not is_blank(self.fields.get(key, ""))), "")

    @property
    def name(self) -> str:
        return name_in(self.text)

    @property
    def words(self) -> str:
        """All that is said of it in free text."""
        return ", ".join(
            (self.text, *self.details, *(self.fields[key][:99] for key in _REMARKS if self.fields.get(key)))
        )

    @property
    def is_stated(self) -> bool:
        return key_of(self.label) in KNOWN or key_of(self.label) in ("melee", "wielded", "wielding")

    @property
    def reach(self) -> int | None:
        found = _REACH.search(f"reach {self.get('reach')}" if "reach" in self.fields else self.words)
        return int(found[1] or found[2]) if found else None

    @property
    def damage(self) -> re.Match[str] | None:
        code = self.get("damage", "dam", "dmg", "damagecode")
        return CODE.search(f"{code} {self.get('damagetype')}" if code else self.words)

    @property
    def ratings(self) -> str:
        """Ballistic and Impact, as `5/3`."""
        if any(named := [self.get("b", "bal", "ballistic"), self.get("i", "imp", "impact")]):
            return "/".join(each.lstrip("+") or "0" for each in named)
        words = self.get("rating", "ratings", "bi", "ballisticimpact", "armor", "value") or self.words
        found = {(a or b).lower(): after or before for a, after, before, b in _RATING.findall(words)}
        pairs = [*_RATINGS.findall(words), (found.get("b"), found.get("i"))]
        return next((f"{ballistic}/{impact}" for ballistic, impact in pairs if ballistic and impact), "")

    @property
    def is_absent(self) -> bool:
        """Sold, stored, spare or only wished for."""
        is_denied = self.get("owned", "carried", "qty", "quantity", "count").lower() in _NO
        return (
            is_denied
            or self.get("sold", "stored", "spare").lower() not in ("", *_NO)
            or bool(_ABSENT.search(self.words))
        )

    @property
    def is_in_use(self) -> bool | None:
        """None if the sheet does not say."""
        stated = self.get("equipped", "worn", "wielded").lower()
        return stated not in _NO if stated else bool(_IN_USE.search(self.words)) or None


def things_of(facts: list[Fact]) -> Iterator[Thing]:
    """Among the figures, a name with a price is no thing of the fighter's."""
    last = None
    for fact in facts:
        text = (fact.value if fact.section in THINGS or not fact.label else fact.texts[0]).cut(0, LONGEST_VALUE)
        goes_on = (
            last and last.section is fact.section and not fact.fields and (not fact.label or fact.label is last.label)
        )
        if last and goes_on and is_detail(text):
            last.details += [text] * (len(last.details) < 12)
        elif fact.section in THINGS:
            yield (last := Thing(text, fact.section, fact.label, fact.fields))
        elif fact.section in FIGURES and not fact.doubt and not _PRICE.search(text):
            last, rest = None, {"notes": fact.value} if fact.label and fact.texts[1:] else {}
            if stock_in(text) or POWER.search(text) or "/" in text or CODE.search(text) or text.lower() in PIECES:
                yield Thing(text, fact.section, NOTHING, rest)


def fitted(name: str) -> str:
    """As much of it as a name may be: up to a dash or a bracket, or else in whole words."""
    if len(name := tidy(name[:LONGEST_VALUE])) > NAME_LENGTH:
        name = _PARTING.split(name, maxsplit=1)[0].strip() or name
    return name if len(name) <= NAME_LENGTH else (name[: NAME_LENGTH + 1].rpartition(" ")[0] or name[:NAME_LENGTH])
