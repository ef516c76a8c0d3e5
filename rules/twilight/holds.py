"""Grapples, escapes and strangling (T20 to T24)."""

from fractions import Fraction

from rules.commands import Escape
from rules.errors import Refusal
from rules.model import WHOLE, Action, Hold
from rules.plans import EscapePlan
from rules.terms import ConditionSet, HoldKind
from rules.twilight.checks import make_check, task
from rules.twilight.gear import GARROTE
from rules.twilight.model import AVERAGE, Choked, Harm, HarmSource, HarmWorking, TwilightFight, TwilightFighter
from rules.twilight.settings import CONTROL
from rules.twilight.wounds import hit, strength, ucd


def controllers(fight: TwilightFight, fighter: TwilightFighter) -> list[int]:
    return [hold.by for hold in fight.holds if hold.on == fighter.id and hold.controls] if fight.holds else []


def conditions(fight: TwilightFight, fighter: TwilightFighter) -> ConditionSet:
    return ConditionSet(["controlled"] if controllers(fight, fighter) else [])


def require_free(fight: TwilightFight, fighter: TwilightFighter) -> None:
    if controllers(fight, fighter):
        raise Refusal(
            f"{fighter.name} is controlled, and can only /escape, /grapple whoever controls them, "
            "/release, /wait, /act or /next."
        )


def _hits_to_control(fight: TwilightFight, held: TwilightFighter) -> int:
    return strength(held) + (fight.setting(CONTROL) == "exceed")


def _grip(holder: TwilightFighter, kind: HoldKind | None, source: HarmSource = "grip") -> HarmWorking:
    base = ucd(holder)
    garrote = kind == "strangle" and holder.sheet.weapon == GARROTE
    return HarmWorking(source, base, base * (2 if garrote else 1), times="2" if garrote else "")


def _told(fight: TwilightFight, holder: TwilightFighter, grip: HarmWorking) -> int:
    fight.emit(Harm(grip, fighter=holder.id))
    return grip.total


def will_control(fight: TwilightFight, holder: TwilightFighter, held: TwilightFighter, kind: HoldKind) -> bool:
    """Once the hold has been tightened."""
    hold = fight.hold_between(holder, held, kind)
    return hold.controls or hold.amount + _grip(holder, kind).total >= _hits_to_control(fight, held)


def progress(fight: TwilightFight, holder: TwilightFighter, held: TwilightFighter, kind: HoldKind) -> int:
    """How far toward being out of the fight a tighter hold takes them, in percent. A grapple never gets there."""
    if held.unconscious or (kind == "grapple" and controllers(fight, held)):
        return 0
    own = fight.hold_between(holder, held, kind)
    missing = _hits_to_control(fight, held) - own.amount
    tightenings = max(1, -(-missing // _grip(holder, kind).total))
    # Holds do not add up, so one that is behind another's may well come too late.
    is_behind = any(each.amount > own.amount and each.kind == kind for each in fight.holds_on(held))
    return (100 if kind == "strangle" else 20) // (tightenings * (3 if is_behind else 1))


def tighten(fight: TwilightFight, holder: TwilightFighter, held: TwilightFighter, kind: HoldKind) -> None:
    hold, controls = fight.hold_between(holder, held, kind), will_control(fight, holder, held, kind)
    hits, chokes = _told(fight, holder, _grip(holder, kind)), kind == "strangle" and controls
    since = fight.turn if chokes and hold.choking_since is None else hold.choking_since
    fight.change_hold(
        hold, hits, 0 if controls else _hits_to_control(fight, held), controls=controls, choking_since=since
    )
    if chokes:
        fight.knock_out(held)


def plan_escape(
    fight: TwilightFight, fighter: TwilightFighter, action: Action, hold: Hold, command: Escape
) -> EscapePlan:
    needed = task(fighter, "Agility", AVERAGE, command.modifier or 0)

    def play() -> None:
        if make_check(fight, fighter, "escape", needed).success:
            removed = _told(fight, fighter, _grip(fighter, None))
            controls = hold.controls and hold.amount - removed >= _hits_to_control(fight, fighter)
            fight.change_hold(hold, -removed, controls=controls)

    return EscapePlan(action, WHOLE, play, test=needed, hold=hold, chance=lambda: Fraction(needed.needs, 20))


def choke(fight: TwilightFight, victim: TwilightFighter) -> bool:
    """At the end of a turn: whether the victim lies strangled. From the turn after it began, that does damage."""
    if not fight.holds:
        return False
    chokes = [(hold.by, hold.choking_since) for hold in fight.holds_on(victim) if hold.choking_since is not None]
    if strangler := next((by for by, since in chokes if since < fight.turn), None):
        fight.emit(Choked(fighter=strangler, other=victim.id))
        hit(fight, victim, "head", _told(fight, fight[strangler], _grip(fight[strangler], "strangle", "UCD")), ())
    return bool(chokes)
