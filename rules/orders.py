"""A fighter's standing orders. They are stored, in states and in squads."""

from msgspec import Struct

from rules.terms import ActionOrder, DefenseOrder, FleeOrder, KarmaOrder, ManeuverName


class Orders(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    defense: DefenseOrder = "ask"
    action: ActionOrder = "ask"
    maneuver: ManeuverName | None = None
    pool: int | None = None
    karma: KarmaOrder | None = None  # by default a player is asked, and an NPC is not
    flee: FleeOrder | None = None  # by default never, unless the game's sheet says otherwise
