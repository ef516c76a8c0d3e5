"""Shadowrun, as the engine sees it."""

from rules.commands import Karma
from rules.fight import ConditionRules
from rules.game import (
    ActionRules,
    ExchangeRules,
    GameOf,
    PlainPlay,
    Question,
    SmartPlay,
    StoredTypes,
    TurnRules,
    Vocabulary,
    WoundRules,
)
from rules.shadowrun import checks, exchange, holds, karma, odds, resolution, turn, wounds
from rules.shadowrun.likeness import bare, likeness
from rules.shadowrun.model import ShadowrunExchange, ShadowrunFighter
from rules.shadowrun.moves import MOVES
from rules.shadowrun.rest import REST
from rules.shadowrun.settings import SETTINGS
from rules.shadowrun.sheet import SHEETS
from rules.terms import MANEUVER_NAMES

_KARMA = Question(
    about="Karma",
    owed="a Karma answer",
    choice="spend Karma or keep the roll",
    usage="/karma, or /karma keep:True",
    declined=Karma(keep=True),
    has_a_choice=resolution.has_a_choice,
    answer=resolution.answer,
    unasked=karma.write_off,
    unasked_usage="To write points off, use /karma spend:.",
)

SHADOWRUN = GameOf(
    id="shadowrun",
    title="Shadowrun",
    sheets=SHEETS,
    moves=MOVES,
    types=StoredTypes(fighter=ShadowrunFighter, exchange=ShadowrunExchange),
    vocabulary=Vocabulary(
        settings=SETTINGS,
        options={"gm hit": ("location", "ballistic", "successes", "pool")},
        modifiers={0: "no change"}
        | {sign * n: f"TN {sign * n:+d}, {way}" for n in range(1, 21) for sign, way in ((-1, "easier"), (1, "harder"))},
        traits=checks.TRAITS,
        defenses=("counter", "parry", "dodge"),
        maneuvers=MANEUVER_NAMES,
        called_shot="head",
    ),
    turns=TurnRules(draw_up=turn.draw_up, refreshed=turn.refreshed),
    exchanges=ExchangeRules(
        plan=exchange.plan,
        declare=exchange.declare,
        opening=exchange.opening,
        preview=exchange.preview,
        defense=exchange.defense,
        resolve=exchange.resolve,
        questions={"karma": _KARMA},
        odds=odds.odds,
        remarks=odds.remarks,
    ),
    actions=ActionRules(
        move_cost=turn.move_cost,
        longest_move=turn.longest_move,
        wield_cost=turn.wield_cost,
        act=turn.plan_act,
        stand=turn.plan_standing_up,
        escape=holds.plan_escape,
        check=checks.free_check,
        wounds_hinder_checks=True,
    ),
    conditions=ConditionRules(implied=wounds.implied, own=holds.conditions, lowered=holds.lowered),
    wounds=WoundRules(
        place_of_damage=wounds.place_of_damage,
        hurt=wounds.hurt,
        hit=wounds.outside_hit,
        spill_over=wounds.spill_over,
        healing_wakes=wounds.healing_wakes,
        health=wounds.health,
    ),
    rest=REST,
    plain=PlainPlay(
        must_escape=lambda fight, fighter: bool(fight.holds_on(fighter)),
        attacks=turn.plain_attacks,
        flee_levels={"light": 1, "moderate": 2, "serious": 3},
        wound_level=wounds.worse_track,
    ),
    smart=SmartPlay(
        likeness=likeness,
        bare=bare,
        pool=lambda fighter: fighter.pool,
        aims=("head",),
        prone_costs=0.2,
        lent={"shoot": {"ranged": "heavy pistol"}},
    ),
)
