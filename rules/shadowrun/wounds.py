"""Resisting damage, the two tracks, and knockdown (S17 to S21, S33, S35)."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import lru_cache

from rules.commands import Hit
from rules.errors import Refusal, within
from rules.events import StruckFromOutside
from rules.fight import Implied
from rules.frozen import replace
from rules.game import Gauge, Health
from rules.model import Modifier
from rules.shadowrun import maneuvers, stages
from rules.shadowrun.gear import ARMOR, Armor, Code, ballistic, impact, read_code
from rules.shadowrun.model import (
    BASE_TN,
    BoxesFilled,
    Called,
    Resistance,
    Resisted,
    ShadowrunExchange,
    ShadowrunFight,
    ShadowrunFighter,
    Shocked,
    Test,
    named,
)
from rules.shadowrun.moves import Maneuver
from rules.shadowrun.settings import KNOCKDOWN
from rules.shadowrun.stages import BOXES, FULL_TRACK
from rules.shadowrun.trials import roll_test
from rules.terms import SHOCK, TRACKS, Place, Track, among

LEVEL_NAMES = ("unhurt", "light", "moderate", "serious", "deadly")
_SHOCK = Modifier(amount=2, reason=SHOCK)
_FULL_ATTACK_POWER, _MOST_SUCCESSES = 2, 99


def tracks(fighter: ShadowrunFighter) -> tuple[int, int]:
    return fighter.damage.get("stun", 0), fighter.damage.get("physical", 0)


def _severity(boxes: int) -> int:
    return bisect_right(BOXES, boxes)


def wound_modifier(fighter: ShadowrunFighter) -> int:
    return stages.wound_modifier(*tracks(fighter), fighter.sheet.pain_resistance or 0) if fighter.damage else 0


def worse_track(fighter: ShadowrunFighter) -> int:
    return _severity(max(tracks(fighter)))


def implied(fighter: ShadowrunFighter) -> Implied:
    return stages.implied_by(*tracks(fighter), fighter.sheet.body)


def healing_wakes(fighter: ShadowrunFighter) -> bool:
    return not implied(fighter).unconscious


@lru_cache(maxsize=256)
def _in_words(boxes: tuple[int, int]) -> str:
    hurt = (f"{LEVEL_NAMES[_severity(each)]} {track}" for track, each in zip(TRACKS, boxes, strict=True) if each)
    return ", ".join(hurt) or LEVEL_NAMES[0]


def health(fighter: ShadowrunFighter) -> Health:
    armor = impact(fighter.sheet.armor)
    gauges = tuple(
        Gauge(track, boxes, FULL_TRACK, LEVEL_NAMES[_severity(boxes)], armor)
        for track, boxes in zip(TRACKS, tracks(fighter), strict=True)
    )
    effects = f"+{modifier} TN, −{modifier} initiative" if (modifier := wound_modifier(fighter)) else ""
    return Health(_in_words(tracks(fighter)), gauges, effects, fighter.pool, karma=fighter.karma)


def place_of_damage(place: Place | None) -> Track:
    return among(place, TRACKS) or "stun"


def spill_over(damage: Mapping[Place, int]) -> dict[Place, int]:
    tracks = stages.spilled(damage.get("stun", 0), damage.get("physical", 0))
    return {name: boxes for name, boxes in zip(TRACKS, tracks, strict=True) if boxes}


def hurt(fight: ShadowrunFight, victim: ShadowrunFighter, place: Place, boxes: int) -> None:
    before = victim = fight[victim.id]
    track = place_of_damage(place)
    if boxes:
        victim = fight.update(victim, damage=spill_over({**before.damage, track: before.damage.get(track, 0) + boxes}))
    after = tracks(victim)
    fight.emit(BoxesFilled(track, boxes, _in_words(after), after, fighter=victim.id))
    if max(after) >= FULL_TRACK:
        fight.suffer(before)


def track_of(code: Code) -> Track:
    return "stun" if code.stun else "physical"


@lru_cache(maxsize=64)
def against_blows(armor: tuple[Armor, ...], *, half: bool = False) -> tuple[str, int]:
    return ("half Impact", -(impact(armor) // 2)) if half else ("Impact", -impact(armor))


def code_of(dealer: ShadowrunFighter, maneuver: Maneuver, attack: ShadowrunExchange | None) -> Code | None:
    """With its Power worked out, if the maneuver does damage (S10, S11, S34). A counter has no `attack`."""
    full, pulled = (attack.full, attack.pulled) if attack else (False, False)
    own = dealer.sheet.unarmed_damage if maneuver.name in ("strike", "kick") and not pulled else None
    code = own or maneuver.damage
    if code is None:
        return None
    power = code.power + dealer.sheet.strength * code.adds_strength + _FULL_ATTACK_POWER * full
    return Code(power, code.level, code.stun)


def resistance_test(victim: ShadowrunFighter, code: Code, armor: tuple[str, int], pool: int = 0) -> Test:
    dice = named(("Body", victim.sheet.body), ("Threat", victim.sheet.threat or 0), ("pool", pool))
    return Test(dice, named(("Power", code.power), armor))


def knockdown_test(
    fight: ShadowrunFight, victim: ShadowrunFighter, dealer: ShadowrunFighter, shot: Code | None
) -> Test | None:
    """For a victim who has taken boxes, from a blow or from this shot."""
    if victim.prone or fight.setting(KNOCKDOWN) == "off":
        return None
    force = ("half the Power", shot.power // 2) if shot else ("Strength", dealer.sheet.strength)
    return Test((("Body", victim.sheet.body),), (force,))


def roll_resistance(
    fight: ShadowrunFight,
    victim: ShadowrunFighter,
    code: Code,
    armor: tuple[str, int],
    *,
    dealer: ShadowrunFighter | None = None,
    pool: int = 0,
    against: int = 0,
) -> Resistance:
    test = resistance_test(victim, code, armor, pool)
    rolled = roll_test(fight, victim, "resist", test, secret_tn=bool(dealer and dealer.secret))
    return Resistance(rolled, code, dealer.id if dealer else 0, against)


def _level_left(resistance: Resistance) -> int:
    return stages.level_left(resistance.code.level, resistance.against, resistance.rolled.fall.successes)


def boxes_left(resistance: Resistance) -> int:
    return stages.boxes_of(_level_left(resistance))


def take(fight: ShadowrunFight, resistance: Resistance) -> None:
    """Fill the boxes that a resistance test has left, and test for knockdown."""
    rolled, code, level = resistance.rolled, resistance.code, _level_left(resistance)
    victim, dealer = fight[rolled.fighter], fight.fighters.get(resistance.dealer)
    fight.emit(Resisted((code, level), resistance.against, fighter=victim.id, secret=rolled.secret))
    hurt(fight, victim, track_of(code), boxes := stages.boxes_of(level))
    if not boxes or dealer is None:
        return
    test = knockdown_test(fight, fight[victim.id], dealer, code if resistance.is_shot else None)
    if test and not roll_test(fight, victim, "knockdown", test, secret_tn=dealer.secret).fall.successes:
        fight.floor(victim)
    if resistance.shocks and not fight[victim.id].unconscious:
        _shock(fight, fight[victim.id], dealer, code.power)


def hardiness(fighter: ShadowrunFighter) -> tuple[str, int]:
    sheet = fighter.sheet
    return ("Willpower", sheet.willpower) if sheet.willpower > sheet.body else ("Body", sheet.body)


def _shock(fight: ShadowrunFight, victim: ShadowrunFighter, dealer: ShadowrunFighter, power: int) -> None:
    """S41."""
    successes = roll_test(fight, victim, "shock", Test((hardiness(victim),), (("base", BASE_TN),))).fall.successes
    turns = stages.shock_turns(power, armor := impact(victim.sheet.armor), successes)
    fight.emit(Shocked((power, armor // 2, successes, turns), fighter=victim.id, secret=dealer.secret))
    earlier = fight.modifier_like(victim, _SHOCK.reason)
    if turns and (earlier is None or (earlier.turns or turns) < turns):
        fight.set_modifier(victim, replace(_SHOCK, turns=turns, from_a_secret=dealer.secret))


def outside_hit(fight: ShadowrunFight, victim: ShadowrunFighter, command: Hit) -> None:
    code = read_code(command.damage)
    if code.adds_strength:
        raise Refusal("A blow from outside has no Strength behind it. Type its Power, as in 9M.")
    worn = victim.sheet.armor if command.armor is None else ARMOR.read_list(command.armor)
    is_shot = command.successes is not None if command.ballistic is None else command.ballistic
    armor = ("Ballistic", -ballistic(worn)) if is_shot else against_blows(worn)
    against = within("The number of successes", command.successes or 0, 0, _MOST_SUCCESSES)
    pool = maneuvers.require_pool(victim, command.pool or 0, victim.pool)
    fight.emit(StruckFromOutside(through_armor=True, fighter=victim.id))
    maneuvers.spend_pool(fight, victim, pool)
    if command.location:
        fight.emit(Called(command.location, "the GM's choice", fighter=victim.id))
    take(fight, roll_resistance(fight, victim, code, armor, pool=pool, against=against))
