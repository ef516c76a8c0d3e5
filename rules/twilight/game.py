"""Twilight: 2000, as the engine sees it."""

from rules.fight import ConditionRules
from rules.game import (
    ActionRules,
    ExchangeRules,
    GameOf,
    PlainPlay,
    SmartPlay,
    StoredTypes,
    TurnRules,
    Vocabulary,
    WoundRules,
)
from rules.terms import LOCATIONS
from rules.twilight import attacks, checks, defenses, holds, odds, resolution, turn, wounds
from rules.twilight.likeness import bare, likeness
from rules.twilight.model import TwilightExchange, TwilightFighter
from rules.twilight.moves import MOVES
from rules.twilight.rest import REST
from rules.twilight.settings import SETTINGS
from rules.twilight.sheet import SHEETS
from rules.twilight.stages import SERIOUS, SLIGHT

_LEVELS = {1: "one level", 2: "two levels", 3: "three levels", 4: "four levels"}

TWILIGHT = GameOf(
    id="twilight",
    title="Twilight: 2000",
    sheets=SHEETS,
    moves=MOVES,
    types=StoredTypes(fighter=TwilightFighter, exchange=TwilightExchange),
    vocabulary=Vocabulary(
        settings=SETTINGS,
        options={"throw": ("modifier",)},
        modifiers={0: "no change"}
        | {sign * n: f"{words} {way}" for n, words in _LEVELS.items() for sign, way in ((-1, "easier"), (1, "harder"))},
        traits=tuple(checks.TRAITS),
        defenses=("avoid", "block", "throw"),
    ),
    turns=TurnRules(draw_up=turn.draw_up, end=turn.end_turn, waiting_keeps="a block"),
    exchanges=ExchangeRules(
        plan=attacks.plan,
        declare=attacks.declare,
        opening=attacks.opening,
        defense=defenses.defense,
        resolve=resolution.resolve,
        odds=odds.odds,
        aim_is_free=attacks.aim_is_free,
    ),
    actions=ActionRules(
        move_cost=turn.move_cost,
        longest_move=turn.longest_move,
        note_move=attacks.note_move,
        wield_cost=turn.wield_cost,
        act=turn.plan_act,
        stand=turn.plan_standing_up,
        escape=holds.plan_escape,
        check=checks.free_check,
    ),
    conditions=ConditionRules(implied=wounds.implied, own=holds.conditions),
    wounds=WoundRules(
        place_of_damage=wounds.place_of_damage,
        hurt=wounds.hurt,
        hit=wounds.outside_hit,
        healing_wakes=wounds.healing_wakes,
        health=wounds.health,
    ),
    rest=REST,
    plain=PlainPlay(
        must_escape=lambda fight, fighter: bool(holds.controllers(fight, fighter)),
        attacks=lambda _: ("kick",),
        attack=attacks.plainly,
        flee_levels={"slight": SLIGHT, "serious": SERIOUS},
        wound_level=wounds.worst,
        shuns=("throw",),
    ),
    smart=SmartPlay(
        likeness=likeness,
        bare=bare,
        aims=LOCATIONS,
        prone_costs=0.05,
        lent={"attack": {"weapon": "spear"}},
        in_view=("was_at", "left_last_turn"),
    ),
)
