"""What a GM can change about an encounter."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Generic, Literal, TypeVar, cast

from msgspec import Struct

from rules.errors import Refusal, listing, quote
from rules.names import fold, keyword, without_hint

_UNITS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_SPAN = re.compile(r"([0-9]{1,9}) ?(d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?) ?")
_SYNONYMS = {"true": "on", "yes": "on", "false": "off", "no": "off", "none": "off", "never": "off", "0": "off"}
LONGEST_WAIT = 30 * _UNITS["d"]

V = TypeVar("V", bound=str, covariant=True)
OnOff = Literal["on", "off"]


class Setting(Struct, Generic[V], frozen=True, dict=True):
    name: str
    about: str
    values: Mapping[V, str]  # each with its meaning; the first is the default
    timed: bool = False  # any length of time will do, and `values` are only examples

    @cached_property
    def default(self) -> V:
        return next(iter(self.values))

    def among(self, settings: Mapping[str, str]) -> V:
        """Its value in an encounter's settings, which hold only what `read` has returned."""
        return cast(V, settings.get(self.name) or self.default)

    def read(self, typed: str) -> str:
        text = fold(without_hint(typed))
        if value := keyword(_SYNONYMS.get(text, text), self.values):
            return value
        if not self.timed:
            raise Refusal(f"The setting {self.name} can be {listing(self.values)}, not {quote(typed)}.")
        if _SPAN.sub("", text) or not 0 < seconds(text) <= LONGEST_WAIT:
            raise Refusal(
                f"The setting {self.name} can be off, or from 1s to 30d as in 90s or 12h, but not {quote(typed)}."
            )
        return "".join(f"{int(count)}{unit[0]}" for count, unit in _SPAN.findall(text))


def seconds(value: str) -> int:
    """The length of a timed setting; 0 for `off`."""
    return sum(int(count) * _UNITS[unit[0]] for count, unit in _SPAN.findall(value))


def _waits(off: str, after: str) -> dict[str, str]:
    return {"off": off} | {span: f"{after} after {span}" for span in ("90s", "10m", "12h", "2d")}


TURNS: Setting[Literal["ordered", "free"]] = Setting(
    "turns",
    "whether fighters act in order",
    {"ordered": "one at a time, by initiative", "free": "anybody with an action may use it: for play by post"},
)
TIMEOUT = Setting(
    "timeout",
    "how long a defense or a Karma answer may take",
    _waits("an attack waits for as long as it takes", "the bot defends for them"),
    timed=True,
)
REMIND = Setting("remind", "when to ping whoever holds up the fight", _waits("no reminders", "one ping"), timed=True)
IDLE = Setting(
    "idle",
    "how long an action may take",
    _waits("an action waits for as long as it takes", "the bot plays it as /auto"),
    timed=True,
)
WOUNDS: Setting[Literal["kept", "practice"]] = Setting(
    "wounds",
    "whether this fight marks its characters",
    {"kept": "closing adds its wounds and healing to each character", "practice": "closing changes no character"},
)
_BY_POST = {TURNS.name: "free", TIMEOUT.name: "24h", REMIND.name: "12h", IDLE.name: "2d"}
COMMON_SETTINGS: tuple[Setting[str], ...] = (TURNS, TIMEOUT, REMIND, IDLE, WOUNDS)


def at_opening(saved: Mapping[str, str], by_post: bool | None) -> Mapping[str, str]:
    """A GM's defaults give way to `by-post`. Where those are for play by post, `False` does without their pace."""
    if by_post is False and TURNS.among(saved) == "free":
        return {name: value for name, value in saved.items() if name not in _BY_POST}
    return {**saved, **_BY_POST} if by_post else saved
