"""Shadowrun's table of moves, each a maneuver that can also be used in defense (S10, S14, S22, S23)."""

from functools import lru_cache

from msgspec import Struct

from rules.errors import Refusal
from rules.game import Move
from rules.model import HALF, WHOLE
from rules.shadowrun.gear import Code, Weapon
from rules.terms import DefenseName, ManeuverName, MoveName, Part


class Maneuver(Struct, frozen=True, cache_hash=True):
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
    holds: bool = False  # each net success adds to the winner's hold
    breaks_holds: bool = False  # those of the loser
    half_impact: bool = False
    shocks: bool = False


class ShadowrunMove(Move, frozen=True, kw_only=True):
    defenses: tuple[DefenseName, ...] = ("counter", "parry")
    maneuver: Maneuver | None  # None where it is that of the wielded weapon, and for a shot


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
                breaks_holds=True,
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
            maneuver=Maneuver("hold", HALF, needs_net=True, limbs="arms", holds=True),
        ),
        ShadowrunMove(
            name="shoot",
            title="Shoot",
            does="shoots at",
            options=("with", "aimed", "burst", "pool", "modifier"),
            defenses=("dodge",),
            maneuver=None,
            ranged=True,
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
        shocks=weapon.shock,
    )
