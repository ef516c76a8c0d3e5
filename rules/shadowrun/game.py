"""Shadowrun, as the engine sees it."""

from rules.game import GameOf
from rules.settings import Setting
from rules.shadowrun import exchange, opposed, turn, wounds
from rules.shadowrun.model import EVENTS, ShadowrunExchange, ShadowrunFighter
from rules.shadowrun.moves import MOVES
from rules.shadowrun.sheet import SHEETS
from rules.terms import (
    MANEUVER_NAMES,
)

_SETTINGS = (
    Setting(
        "throw",
        "whom an attacker's throw works on",
        {"any": "any target", "counter": "only a target who counter-attacks, as the text has it word for word"},
    ),
    Setting(
        "knockdown",
        "whether damage can floor a fighter",
        {"on": "whoever takes boxes rolls Body to stay up", "off": "damage alone floors nobody"},
    ),
)

SHADOWRUN = GameOf(
    id="shadowrun",
    title="Shadowrun",
    sheets=SHEETS,
    fighter_type=ShadowrunFighter,
    exchange_type=ShadowrunExchange,
    event_types=EVENTS,
    own_settings=_SETTINGS,
    moves=MOVES,
    defenses=("counter", "parry"),
    maneuvers=MANEUVER_NAMES,
    own_options={"gm hit": ("location",)},
    modifiers={0: "no change"}
    | {sign * n: f"TN {sign * n:+d}, {way}" for n in range(1, 21) for sign, way in ((-1, "easier"), (1, "harder"))},
    traits=turn.TRAITS,
    draw_up=turn.draw_up,
    refresh=turn.refresh,
    conditions=turn.conditions,
    declare=exchange.declare,
    opening=exchange.opening,
    preview=exchange.preview,
    defense=exchange.defense,
    resolve=exchange.resolve,
    move_cost=turn.move_cost,
    wield_cost=turn.wield_cost,
    act=turn.act,
    stand=turn.stand,
    escape=opposed.escape,
    check=turn.free_check,
    place_of_damage=wounds.place_of_damage,
    hurt=wounds.hurt,
    hit=wounds.outside_hit,
    spill_over=wounds.spill_over,
    implied=wounds.implied,
    healing_wakes=wounds.healing_wakes,
    health=wounds.health,
)
