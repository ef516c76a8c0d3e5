"""Shadowrun, as the engine sees it."""

from rules.game import GameOf, KarmaRules
from rules.settings import Setting
from rules.shadowrun import exchange, karma, opposed, resolution, turn, wounds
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
    Setting(
        "friends",
        "how friends in a melee are known",
        {"counted": "from the sides, unless an attack gives friends:", "typed": "only from an attack's friends:"},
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
    own_options={"gm hit": ("location", "ballistic", "successes", "pool")},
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
    karma=KarmaRules(offer=resolution.offer, answer=resolution.answer, write_off=karma.write_off),
    must_escape=lambda fight, fighter: bool(fight.holds_on(fighter)),
    plain_attacks=turn.plain_attacks,
    move_cost=turn.move_cost,
    longest_move=turn.longest_move,
    wield_cost=turn.wield_cost,
    act=turn.act,
    stand=turn.stand,
    escape=opposed.escape,
    check=turn.free_check,
    wounds_hinder_checks=True,
    lowered=turn.lowered,
    place_of_damage=wounds.place_of_damage,
    hurt=wounds.hurt,
    hit=wounds.outside_hit,
    spill_over=wounds.spill_over,
    implied=wounds.implied,
    healing_wakes=wounds.healing_wakes,
    health=wounds.health,
)
