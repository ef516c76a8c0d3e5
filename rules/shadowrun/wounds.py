"""Resisting damage, the two tracks, and knockdown (S17 to S21, S33, S35)."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import lru_cache, partial

from rules.commands import Hit
from rules.errors import Refusal, within
from rules.fight import Implied
from rules.game import Gauge, Health
from rules.shadowrun import maneuvers
from rules.shadowrun.gear import ARMOR, LEVELS, Armor, Code, ballistic, impact, read_code
from rules.shadowrun.model import (
    BoxesFilled,
    Called,
    Resistance,
    Resisted,
    ShadowrunFight,
    ShadowrunFighter,
    Staged,
    StagingWorking,
    Terms,
    Test,
)
from rules.shadowrun.trials import make_test, roll_test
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
_DEADLY, _MOST_SUCCESSES = len(LEVELS) - 1, 99


def tracks(fighter: ShadowrunFighter) -> tuple[int, int]:
    return fighter.damage.get("stun", 0), fighter.damage.get("physical", 0)


def _severity(boxes: int) -> int:
    return bisect_right(BOXES, boxes)


def wound_modifier(fighter: ShadowrunFighter) -> int:
    return sum([min(3, _severity(boxes)) for boxes in fighter.damage.values()])


def named(*terms: tuple[str, int]) -> Terms:
    """The first term, and those of the others that make a difference."""
    return (terms[0], *[term for term in terms[1:] if term[1]])


def implied(fighter: ShadowrunFighter) -> Implied:
    stun, physical = tracks(fighter)
    return Implied(
        max(stun, physical) >= FULL_TRACK, physical >= FULL_TRACK, physical > FULL_TRACK + fighter.sheet.body
    )


def healing_wakes(fighter: ShadowrunFighter) -> bool:
    return not implied(fighter).unconscious


def _in_words(fighter: ShadowrunFighter) -> str:
    hurt = (f"{LEVEL_NAMES[_severity(boxes)]} {track}" for track in TRACKS if (boxes := fighter.damage.get(track)))
    return ", ".join(hurt) or LEVEL_NAMES[0]


def health(fighter: ShadowrunFighter) -> Health:
    armor = impact(fighter.sheet.armor)
    gauges = tuple(
        Gauge(track, boxes, FULL_TRACK, LEVEL_NAMES[_severity(boxes)], armor)
        for track, boxes in zip(TRACKS, tracks(fighter), strict=True)
    )
    effects = f"+{modifier} TN, −{modifier} initiative" if (modifier := wound_modifier(fighter)) else ""
    return Health(_in_words(fighter), gauges, effects, fighter.pool, karma=fighter.karma)


def place_of_damage(place: Place | None) -> Track:
    return among(place, TRACKS) or "stun"


def spill_over(damage: Mapping[Place, int]) -> dict[Place, int]:
    """Stun beyond its track is Physical (S19)."""
    stun = min(FULL_TRACK, damage.get("stun", 0))
    return {name: boxes for name, boxes in zip(TRACKS, (stun, sum(damage.values()) - stun), strict=True) if boxes}


def hurt(fight: ShadowrunFight, victim: ShadowrunFighter, place: Place, boxes: int) -> None:
    before, track = fight[victim.id], place_of_damage(place)
    victim = fight.update(victim, damage=spill_over({**before.damage, track: before.damage.get(track, 0) + boxes}))
    fight.emit(BoxesFilled(track, boxes, _in_words(victim), tracks(victim), fighter=victim.id))
    fight.suffer(before)


def track_of(code: Code) -> Track:
    return "stun" if code.stun else "physical"


@lru_cache(maxsize=64)
def against_blows(armor: tuple[Armor, ...], *, half: bool = False) -> tuple[str, int]:
    return ("half Impact", -(impact(armor) // 2)) if half else ("Impact", -impact(armor))


def stage(
    fight: ShadowrunFight,
    dealer: ShadowrunFighter,
    victim: ShadowrunFighter,
    code: Code,
    net: int,
    *,
    full: bool,
    aimed: bool,
) -> Code:
    """The code that the victim has to resist."""
    power = code.power + (dealer.sheet.strength if code.adds_strength else 0) + (2 if full else 0)
    level = min(_DEADLY, code.level + net // SUCCESSES_A_LEVEL + aimed)
    staging = StagingWorking(Code(power, code.level, code.stun), level, net, full, aimed)
    fight.emit(Staged(staging, fighter=dealer.id, other=victim.id, secret=victim.secret))
    return Code(power, level, code.stun)


def _level_left(code: Code, against: int, successes: int) -> int:
    """-1 for nothing."""
    return max(-1, min(_DEADLY, code.level + int((against - successes) / SUCCESSES_A_LEVEL)))


def roll_resistance(
    fight: ShadowrunFight,
    victim: ShadowrunFighter,
    code: Code,
    armor: tuple[str, int],
    *,
    dealer: ShadowrunFighter | None = None,
    pool: int = 0,
    against: int = 0,
    secret_power: bool = False,
) -> Resistance:
    dice = named(("Body", victim.sheet.body), ("Threat", victim.sheet.threat or 0), ("pool", pool))
    test, kind = Test(dice, named(("Power", code.power), armor)), partial(_level_left, code, against)
    rolled = roll_test(
        fight, victim, "resist", test, kind=kind, secret_tn=secret_power or bool(dealer and dealer.secret)
    )
    return Resistance(rolled, code, dealer.id if dealer else 0, against)


def boxes_left(resistance: Resistance) -> int:
    level = _level_left(resistance.code, resistance.against, resistance.rolled.fall.successes)
    return BOXES[level] if level >= 0 else 0


def take(fight: ShadowrunFight, resistance: Resistance) -> int:
    """Fill the boxes that a resistance test has left, and test for knockdown. Returns how many."""
    rolled, code, boxes = resistance.rolled, resistance.code, boxes_left(resistance)
    victim, level = fight[rolled.fighter], _level_left(code, resistance.against, rolled.fall.successes)
    fight.emit(Resisted((code, level), resistance.against, fighter=victim.id, secret=rolled.secret))
    hurt(fight, victim, track_of(code), boxes)
    if boxes and resistance.dealer and fight.setting("knockdown") == "on" and not fight[victim.id].prone:
        dealer = fight[resistance.dealer]
        test = Test((("Body", victim.sheet.body),), (("Strength", dealer.sheet.strength),))
        if not make_test(fight, victim, "knockdown", test, secret_tn=dealer.secret):
            fight.floor(victim)
    return boxes


def outside_hit(fight: ShadowrunFight, victim: ShadowrunFighter, command: Hit) -> None:
    code = read_code(command.damage)
    if code.adds_strength:
        raise Refusal("A blow from outside has no Strength behind it. Type its Power, as in 9M.")
    worn = victim.sheet.armor if command.armor is None else ARMOR.read_list(command.armor)
    is_shot = command.successes is not None if command.ballistic is None else command.ballistic
    armor = ("Ballistic", -ballistic(worn)) if is_shot else against_blows(worn)
    against = within("successes", command.successes or 0, 0, _MOST_SUCCESSES)
    pool = maneuvers.require_pool(victim, command.pool or 0, victim.pool)
    maneuvers.spend_pool(fight, victim, pool)
    if command.location:
        fight.emit(Called(command.location, "the GM's choice", fighter=victim.id))
    take(fight, roll_resistance(fight, victim, code, armor, pool=pool, against=against))
