"""Shadowrun's house rules."""

from typing import Literal

from rules.settings import OnOff, Setting

THROW: Setting[Literal["any", "counter"]] = Setting(
    "throw",
    "whom an attacker's throw works on",
    {"any": "any target", "counter": "only a target who counter-attacks, as the text has it word for word"},
)
KNOCKDOWN: Setting[OnOff] = Setting(
    "knockdown",
    "whether damage can floor a fighter",
    {"on": "whoever takes boxes rolls Body to stay up", "off": "damage alone floors nobody"},
)
FRIENDS: Setting[Literal["counted", "typed"]] = Setting(
    "friends",
    "how friends in a melee are known",
    {"counted": "from the sides, unless an attack gives friends:", "typed": "only from an attack's friends:"},
)
SETTINGS = (THROW, KNOCKDOWN, FRIENDS)
