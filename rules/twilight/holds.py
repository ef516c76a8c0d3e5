"""Grapples, escapes and strangling (T20 to T24)."""

from rules.commands import Escape
from rules.errors import Refusal
from rules.model import WHOLE, Hold
from rules.terms import ConditionSet, HoldKind
from rules.twilight.checks import make_check, task
from rules.twilight.gear import GARROTE
from rules.twilight.model import AVERAGE, Choked, Harm, HarmSource, HarmWorking, TwilightFight, TwilightFighter
from rules.twilight.wounds import hit_through_armor, strength, ucd


def controllers(fight: TwilightFight, fighter: TwilightFighter) -> list[int]:
    return [hold.by for hold in fight.holds if hold.on == fighter.id and hold.controls]


def conditions(fight: TwilightFight, fighter: TwilightFighter) -> ConditionSet:
    return ConditionSet(["controlled"] if controllers(fight, fighter) else [])


def require_free(fight: TwilightFight, fighter: TwilightFighter) -> None:
    if controllers(fight, fighter):
        raise Refusal(
            f"{fighter.name} is controlled, and can only /escape, /grapple whoever controls them, "
            "/release, /wait, /act or /next."
        )


def _hits_to_control(fight: TwilightFight, held: TwilightFighter) -> int:
    return strength(held) + (fight.setting("control") == "exceed")


def _grip(fight: TwilightFight, holder: TwilightFighter, kind: HoldKind | None, source: HarmSource = "grip") -> int:
    base = ucd(holder)
    garrote = kind == "strangle" and holder.sheet.weapon == GARROTE
    working = HarmWorking(source, base, base * (2 if garrote else 1), times="2" if garrote else "")
    fight.emit(Harm(working, fighter=holder.id))
    return working.total


def tighten(fight: TwilightFight, holder: TwilightFighter, held: TwilightFighter, kind: HoldKind) -> None:
    hold = fight.hold_between(holder, held, kind)
    hits = _grip(fight, holder, kind)
    enough = _hits_to_control(fight, held)
    controls = hold.controls or hold.amount + hits >= enough
    chokes = kind == "strangle" and controls
    since = fight.turn if chokes and hold.choking_since is None else hold.choking_since
    fight.change_hold(hold, hits, 0 if controls else enough, controls=controls, choking_since=since)
    if chokes:
        fight.knock_out(held)


def escape(fight: TwilightFight, fighter: TwilightFighter, hold: Hold, command: Escape) -> int:
    if make_check(fight, fighter, "escape", task(fighter, "Agility", AVERAGE, command.modifier)).success:
        removed = _grip(fight, fighter, None)
        controls = hold.controls and hold.amount - removed >= _hits_to_control(fight, fighter)
        fight.change_hold(hold, -removed, controls=controls)
    return WHOLE


def choke(fight: TwilightFight, victim: TwilightFighter) -> bool:
    """At the end of a turn: whether the victim lies strangled. From the turn after it began, that does damage."""
    chokes = [(hold.by, hold.choking_since) for hold in fight.holds_on(victim) if hold.choking_since is not None]
    if strangler := next((by for by, since in chokes if since < fight.turn), None):
        fight.emit(Choked(fighter=strangler, other=victim.id))
        hit_through_armor(fight, victim, "head", _grip(fight, fight[strangler], "strangle", "UCD"), ())
    return bool(chokes)
