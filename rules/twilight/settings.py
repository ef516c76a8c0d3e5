"""Twilight's house rules."""

from typing import Literal

from rules.settings import OnOff, Setting

LATE_BLOCK: Setting[OnOff] = Setting(
    "late-block",
    "blocking with no action left",
    {"off": "a block needs an unspent action", "on": "a block may borrow the first action of the next turn"},
)
LEAPKICK_CON: Setting[Literal["target", "attacker"]] = Setting(
    "leapkick-con",
    "whose CON a leaping kick's damage uses",
    {"target": "2 × the target's CON, as the text has it", "attacker": "2 × the attacker's CON"},
)
CONTROL: Setting[Literal["exceed", "equal"]] = Setting(
    "control",
    "when a hold controls",
    {"exceed": "its hits must exceed STR", "equal": "hits that reach STR are enough"},
)
HOLDS: Setting[Literal["loose", "pin"]] = Setting(
    "holds",
    "which holds stop a fighter from moving",
    {"loose": "only one that controls, as the text has it", "pin": "any hold"},
)
OUTSTANDING_DAMAGE: Setting[OnOff] = Setting(
    "outstanding-damage",
    "whether an outstanding hit does more",
    {"off": "the usual damage", "on": "an outstanding strike, kick or weapon attack does double"},
)
KNOCKDOWN: Setting[OnOff] = Setting(
    "knockdown",
    "whether damage can floor a fighter",
    {"off": "damage alone floors nobody", "on": "more damage in a turn than AGL knocks a fighter prone"},
)
STUN: Setting[OnOff] = Setting(
    "stun",
    "whether a blow to the head can stun",
    {"off": "only a serious wound there knocks out", "on": "1d6 + the damage, if above CON, knocks out"},
)
SETTINGS = (LATE_BLOCK, LEAPKICK_CON, CONTROL, HOLDS, OUTSTANDING_DAMAGE, KNOCKDOWN, STUN)
