"""Resisting damage, the two tracks, and knockdown (S17 to S21)."""

from collections.abc import Mapping

from rules.commands import Hit
from rules.errors import Refusal
from rules.fight import Implied
from rules.game import Gauge, Health
from rules.shadowrun.gear import ARMOR, LEVELS, Armor, Code, impact, read_code
from rules.shadowrun.model import (
    BoxesFilled,
    Called,
    Resisted,
    ShadowrunFight,
    ShadowrunFighter,
    Staged,
    StagingWorking,
    Terms,
    Test,
)
from rules.shadowrun.trials import make_test
from rules.terms import (
    TRACKS,
    Place,
    Track,
    among,
)

BOXES = (1, 3, 6, 10)  # for each of LEVELS
FULL_TRACK = BOXES[-1]
LEVEL_NAMES = ("unhurt", "light", "moderate", "serious", "deadly")
SUCCESSES_A_LEVEL = 2


def tracks(fighter: ShadowrunFighter) -> tuple[int, int]:
    return fighter.damage.get("stun", 0), fighter.damage.get("physical", 0)


def _severity(boxes: int) -> int:
    return sum(boxes >= threshold for threshold in BOXES)


def wound_modifier(fighter: ShadowrunFighter) -> int:
    return sum(min(3, _severity(boxes)) for boxes in fighter.damage.values())


def named(*terms: tuple[str, int]) -> Terms:
    """The first term, and those of the others that make a difference."""
    return (terms[0], *(term for term in terms[1:] if term[1]))


def implied(fighter: ShadowrunFighter) -> Implied:
    stun, physical = tracks(fighter)
    return Implied(
        max(stun, physical) >= FULL_TRACK, physical >= FULL_TRACK, physical > FULL_TRACK + fighter.sheet.body
    )


def healing_wakes(fighter: ShadowrunFighter) -> bool:
    return not implied(fighter).unconscious


def health(fighter: ShadowrunFighter) -> Health:
    armor = impact(fighter.sheet.armor)
    gauges = tuple(
        Gauge(track, boxes, FULL_TRACK, LEVEL_NAMES[_severity(boxes)], armor)
        for track, boxes in zip(TRACKS, tracks(fighter), strict=True)
    )
    words = ", ".join(f"{gauge.level} {gauge.name}" for gauge in gauges if gauge.damage)
    effects = f"+{modifier} TN, −{modifier} initiative" if (modifier := wound_modifier(fighter)) else ""
    return Health(words or "unhurt", gauges, effects, fighter.pool)


def place_of_damage(place: Place | None) -> Track:
    return among(place, TRACKS) or "stun"


def spill_over(damage: Mapping[Place, int]) -> dict[Place, int]:
    """Stun beyond its track is Physical (S19)."""
    stun = min(FULL_TRACK, damage.get("stun", 0))
    return {name: boxes for name, boxes in zip(TRACKS, (stun, sum(damage.values()) - stun), strict=True) if boxes}


def hurt(fight: ShadowrunFight, victim: ShadowrunFighter, place: Place, boxes: int) -> None:
    before, track = fight[victim.id], place_of_damage(place)
    victim = fight.update(victim, damage=spill_over({**before.damage, track: before.damage.get(track, 0) + boxes}))
    fight.emit(BoxesFilled(track, boxes, health(victim).level, tracks(victim), fighter=victim.id))
    fight.suffer(before)


def resist(
    fight: ShadowrunFight, victim: ShadowrunFighter, code: Code, armor: tuple[Armor, ...], *, secret_power: bool = False
) -> int:
    """Roll Body against a staged code, and fill the boxes that are left. Returns how many."""

    def level_left(successes: int) -> int:
        return max(-1, code.level - successes // SUCCESSES_A_LEVEL)

    test = Test((("Body", victim.sheet.body),), named(("Power", code.power), ("Impact", -impact(armor))))
    level = level_left(make_test(fight, victim, "resist", test, kind=level_left, secret_tn=secret_power))
    fight.emit(Resisted((code, level), fighter=victim.id, secret=secret_power))
    boxes = BOXES[level] if level >= 0 else 0
    hurt(fight, victim, "stun" if code.stun else "physical", boxes)
    return boxes


def deal(
    fight: ShadowrunFight,
    dealer: ShadowrunFighter,
    victim: ShadowrunFighter,
    code: Code,
    net: int,
    *,
    full: bool,
    aimed: bool,
) -> None:
    power = code.power + (dealer.sheet.strength if code.adds_strength else 0) + (2 if full else 0)
    level = min(len(LEVELS) - 1, code.level + net // SUCCESSES_A_LEVEL + aimed)
    staging = StagingWorking(Code(power, code.level, code.stun), level, net, full, aimed)
    fight.emit(Staged(staging, fighter=dealer.id, other=victim.id, secret=victim.secret))
    boxes = resist(fight, victim, Code(power, level, code.stun), victim.sheet.armor, secret_power=dealer.secret)
    if boxes and fight.setting("knockdown") == "on" and not fight[victim.id].prone:
        test = Test((("Body", victim.sheet.body),), (("Strength", dealer.sheet.strength),))
        if not make_test(fight, victim, "knockdown", test, secret_tn=dealer.secret):
            fight.floor(victim)


def outside_hit(fight: ShadowrunFight, victim: ShadowrunFighter, command: Hit) -> None:
    code = read_code(command.damage)
    if code.adds_strength:
        raise Refusal("A blow from outside has no Strength behind it. Type its Power, as in 9M.")
    armor = victim.sheet.armor if command.armor is None else ARMOR.read_list(command.armor)
    if command.location:
        fight.emit(Called(command.location, "the GM's choice", fighter=victim.id))
    resist(fight, victim, code, armor)
