"""Shadowrun's table of moves, each a maneuver that can also be used in defense (S10, S14, S22, S23)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rules.errors import Refusal
from rules.game import Move
from rules.model import HALF, WHOLE
from rules.shadowrun.gear import Code, Weapon
from rules.shadowrun.model import ShadowrunFight, ShadowrunFighter
from rules.terms import (
    PARTS,
    ManeuverName,
    MoveName,
    Part,
)

# Of the winner, the loser, the net and the part: what a maneuver does besides its damage.
Effect = Callable[[ShadowrunFight, ShadowrunFighter, ShadowrunFighter, int, Part | None], None]


class Maneuver(NamedTuple):
    name: ManeuverName
    cost: int
    reach: int = 0
    damage: Code | None = None
    all_options: bool = True  # otherwise no Full Attack and no Parry
    needs_net: bool = False
    floors: bool = False
    limbs: Part | None = None
    implant: bool = False
    from_standing: bool = False
    effect: Effect | None = None
    half_impact: bool = False


@dataclass(frozen=True, kw_only=True)
class ShadowrunMove(Move):
    maneuver: Maneuver | None  # None where it is that of the wielded weapon


def _throw(
    fight: ShadowrunFight, _winner: ShadowrunFighter, loser: ShadowrunFighter, _net: int, _part: Part | None
) -> None:
    fight.release(loser)


def _hold(
    fight: ShadowrunFight, winner: ShadowrunFighter, loser: ShadowrunFighter, net: int, part: Part | None
) -> None:
    hold = fight.hold_between(winner, loser, "hold")
    others = sum(each.amount for each in fight.holds_on(loser)) - hold.amount
    parts = tuple(each for each in PARTS if each in (*hold.parts, part or "arms"))
    fight.change_hold(hold, net, loser.sheet.quickness - others, parts=parts)


_LIGHT, _MODERATE = (Code(0, level, stun=True, adds_strength=True) for level in (0, 1))
_COMMON = ("pool", "friends", "modifier")
_BLOW_OPTIONS = ("aimed", "option", *_COMMON)

MOVES = {
    move.name: move
    for move in (
        ShadowrunMove(
            name="strike",
            title="Strike",
            does="strikes",
            options=_BLOW_OPTIONS,
            maneuver=Maneuver("strike", HALF, damage=_MODERATE),
        ),
        ShadowrunMove(
            name="kick",
            title="Kick",
            does="kicks",
            options=_BLOW_OPTIONS,
            maneuver=Maneuver("kick", WHOLE, reach=1, damage=_MODERATE, limbs="legs"),
        ),
        ShadowrunMove(name="attack", title="Weapon attack", does="attacks", options=_BLOW_OPTIONS, maneuver=None),
        ShadowrunMove(
            name="throw",
            title="Throw",
            does="throws",
            options=("aimed", *_COMMON),
            maneuver=Maneuver(
                "throw",
                WHOLE,
                damage=_LIGHT,
                all_options=False,
                needs_net=True,
                floors=True,
                limbs="arms",
                from_standing=True,
                effect=_throw,
            ),
        ),
        ShadowrunMove(
            name="sweep",
            title="Sweep",
            does="sweeps",
            options=_COMMON,
            nearest="/dive or /leapkick to floor somebody",
            maneuver=Maneuver("sweep", HALF, all_options=False, needs_net=True, floors=True, limbs="legs"),
        ),
        ShadowrunMove(
            name="hold",
            title="Hold",
            does="goes for a hold on",
            options=("part", "option", *_COMMON),
            nearest="/grapple",
            maneuver=Maneuver("hold", HALF, needs_net=True, limbs="arms", effect=_hold),
        ),
    )
}
_UNARMED: dict[str, Maneuver] = {move.maneuver.name: move.maneuver for move in MOVES.values() if move.maneuver}


@lru_cache(maxsize=64)
def maneuver_of(name: MoveName | ManeuverName, weapon: Weapon | None) -> Maneuver:
    if name in _UNARMED:
        return _UNARMED[name]
    if weapon is None:
        raise Refusal("That needs a wielded weapon. Use /wield, or an unarmed maneuver.")
    cost = WHOLE if weapon.reach else HALF
    return Maneuver(
        "weapon",
        cost,
        weapon.reach,
        weapon.damage,
        limbs="arms",
        implant=weapon.implant,
        half_impact=weapon.half_impact,
    )
