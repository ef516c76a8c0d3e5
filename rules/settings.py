"""What a GM can change about an encounter."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rules.errors import Refusal, listing, quote
from rules.names import HINT_SEPARATOR, fold, keyword

_UNITS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_SPAN = re.compile(r"([0-9]{1,9}) ?(d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?) ?")
_SYNONYMS = {"true": "on", "yes": "on", "false": "off", "no": "off", "none": "off", "never": "off", "0": "off"}
LONGEST_WAIT = 30 * _UNITS["d"]


@dataclass(frozen=True)
class Setting:
    name: str
    about: str
    values: Mapping[str, str]  # each with its meaning; the first is the default
    timed: bool = False  # any length of time will do, and `values` are only examples

    @property
    def default(self) -> str:
        return next(iter(self.values))

    def read(self, typed: str) -> str:
        text = fold(typed.partition(HINT_SEPARATOR)[0])
        if value := keyword(_SYNONYMS.get(text, text), self.values):
            return value
        if not self.timed:
            raise Refusal(f"{self.name} can be {listing(self.values)}, not {quote(typed)}.")
        if _SPAN.sub("", text) or not 0 < seconds(text) <= LONGEST_WAIT:
            raise Refusal(f"{self.name} is off, or a time from 1s to 30d such as 90s, 10m or 12h; not {quote(typed)}.")
        return "".join(f"{int(count)}{unit[0]}" for count, unit in _SPAN.findall(text))


def seconds(value: str) -> int:
    """The length of a timed setting; 0 for `off`."""
    return sum(int(count) * _UNITS[unit[0]] for count, unit in _SPAN.findall(value))


def _waits(off: str, after: str) -> dict[str, str]:
    return {"off": off} | {span: f"{after} after {span}" for span in ("90s", "10m", "12h", "2d")}


COMMON_SETTINGS = (
    Setting(
        "turns",
        "whether fighters act in order",
        {"ordered": "one at a time, by initiative", "free": "anybody with an action may use it: for play by post"},
    ),
    Setting(
        "timeout",
        "how long a defense or a Karma answer may take",
        _waits("an attack waits for as long as it takes", "the bot defends for them"),
        timed=True,
    ),
    Setting(
        "remind",
        "when to ping whoever holds up the fight",
        _waits("no reminders", "one ping"),
        timed=True,
    ),
    Setting(
        "idle",
        "how long an action may take",
        _waits("an action waits for as long as it takes", "the bot plays it as /auto"),
        timed=True,
    ),
    Setting(
        "wounds",
        "whether this fight marks its characters",
        {"kept": "closing adds its wounds and healing to each character", "practice": "closing changes no character"},
    ),
)
