"""Twilight: 2000, as the engine sees it."""

from rules.game import GameOf
from rules.settings import Setting
from rules.twilight import attacks, checks, defenses, holds, resolution, turn, wounds
from rules.twilight.model import EVENTS, TwilightExchange, TwilightFighter
from rules.twilight.moves import MOVES
from rules.twilight.sheet import SHEETS

_SETTINGS = (
    Setting(
        "late-block",
        "blocking with no action left",
        {"off": "a block needs an unspent action", "on": "a block may borrow the first action of the next turn"},
    ),
    Setting(
        "leapkick-con",
        "whose CON a leaping kick's damage uses",
        {"target": "2 × the target's CON, as the text has it", "attacker": "2 × the attacker's CON"},
    ),
    Setting(
        "control",
        "when a hold controls",
        {"exceed": "its hits must exceed STR", "equal": "hits that reach STR are enough"},
    ),
    Setting(
        "holds",
        "which holds stop a fighter from moving",
        {"loose": "only one that controls, as the text has it", "pin": "any hold"},
    ),
    Setting(
        "outstanding-damage",
        "whether an outstanding hit does more",
        {"off": "the usual damage", "on": "an outstanding strike, kick or weapon attack does double"},
    ),
    Setting(
        "knockdown",
        "whether damage can floor a fighter",
        {"off": "damage alone floors nobody", "on": "more damage in a turn than AGL knocks a fighter prone"},
    ),
    Setting(
        "stun",
        "whether a blow to the head can stun",
        {"off": "only a serious wound there knocks out", "on": "1d6 + the damage, if above CON, knocks out"},
    ),
)
_LEVELS = {1: "one level", 2: "two levels", 3: "three levels", 4: "four levels"}

TWILIGHT = GameOf(
    id="twilight",
    title="Twilight: 2000",
    sheets=SHEETS,
    fighter_type=TwilightFighter,
    exchange_type=TwilightExchange,
    event_types=EVENTS,
    own_settings=_SETTINGS,
    moves=MOVES,
    defenses=("avoid", "block", "throw"),
    never_automatic=("throw",),
    own_options={"throw": ("modifier",)},
    modifiers={0: "no change"}
    | {sign * n: f"{words} {way}" for n, words in _LEVELS.items() for sign, way in ((-1, "easier"), (1, "harder"))},
    traits=checks.TRAITS,
    waiting_keeps="a block",
    draw_up=turn.draw_up,
    end_turn=turn.end_turn,
    conditions=holds.conditions,
    declare=attacks.declare,
    opening=attacks.opening,
    defense=defenses.defense,
    resolve=resolution.resolve,
    aim_is_free=attacks.aim_is_free,
    must_escape=lambda fight, fighter: bool(holds.controllers(fight, fighter)),
    plain_attacks=lambda _: ("kick",),
    move_cost=turn.move_cost,
    longest_move=turn.longest_move,
    note_move=attacks.note_move,
    wield_cost=turn.wield_cost,
    act=turn.act,
    stand=turn.stand,
    escape=holds.escape,
    check=checks.free_check,
    place_of_damage=wounds.place_of_damage,
    hurt=wounds.hurt,
    hit=wounds.outside_hit,
    implied=wounds.implied,
    healing_wakes=wounds.healing_wakes,
    health=wounds.health,
)
