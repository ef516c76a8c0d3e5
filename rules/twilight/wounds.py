"""Locations, armor and wounds (T14, T28, T29, T31, T32, T37)."""

from rules.commands import Hit
from rules.dice import OneDie
from rules.errors import Refusal, listing
from rules.fight import Implied
from rules.frozen import replace
from rules.game import Gauge, Health
from rules.notation.roll import Amount, Result
from rules.notation.tree import Strength, walk
from rules.terms import (
    LOCATIONS,
    Location,
    Place,
    among,
)
from rules.twilight.gear import ARMOR, Armor, best_armor, damage_dice
from rules.twilight.model import (
    DIFFICULT,
    FORMIDABLE,
    Harm,
    HarmWorking,
    Located,
    LocationDice,
    Stun,
    StunRolled,
    StunWorking,
    TwilightFight,
    TwilightFighter,
    Wounded,
    WoundWorking,
)

LEVELS = ("unhurt", "scratch", "slight", "serious", "critical")
UNHURT, SCRATCH, SLIGHT, SERIOUS, CRITICAL = range(5)
_INITIATIVE_PENALTY = (0, 0, 1, 3, 5)
_GRADED_SERIOUS, _GRADED_DYING, _GRADED_DEAD = 21, 40, 60
_LOCATION_TABLE: tuple[Location, ...] = (
    *("head", "right arm", "left arm", "chest", "abdomen"),
    *("abdomen", "right leg", "right leg", "left leg", "left leg"),
)
_LOCATION_DICE: dict[LocationDice, tuple[int, int]] = {"1d6": (6, 0), "1d6+4": (6, 4), "1d10": (10, 0)}


def level_at(fighter: TwilightFighter, location: Place) -> int:
    if fighter.graded:
        total = sum(fighter.damage.values())
        return UNHURT if not total else SLIGHT + (total >= _GRADED_SERIOUS) + (total >= _GRADED_DYING)
    damage, capacity = fighter.damage.get(location, 0), fighter.sheet.capacity(location)
    return sum(damage > limit for limit in (0, capacity // 2, capacity, capacity * 2))


def worst(fighter: TwilightFighter) -> int:
    return max((level_at(fighter, location) for location in fighter.damage), default=UNHURT)


def strength(fighter: TwilightFighter) -> int:
    return fighter.sheet.current_strength(worst(fighter) >= SERIOUS)


def ucd(fighter: TwilightFighter) -> int:
    return fighter.sheet.current_ucd(worst(fighter) >= SERIOUS)


def initiative(fighter: TwilightFighter) -> int:
    return max(1, fighter.sheet.initiative - _INITIATIVE_PENALTY[worst(fighter)])


def implied(fighter: TwilightFighter) -> Implied:
    dying = worst(fighter) == CRITICAL
    dead = sum(fighter.damage.values()) >= _GRADED_DEAD if fighter.graded else level_at(fighter, "head") == CRITICAL
    return Implied(unconscious=dying, dying=dying, dead=dead)


def healing_wakes(fighter: TwilightFighter) -> bool:
    return not fighter.damage


def _gauge(fighter: TwilightFighter, location: Location) -> Gauge:
    """A graded NPC's locations all draw on its one track."""
    armor = best_armor(fighter.sheet.armor, location)
    damage = fighter.damage.get(location, 0)
    capacity = _GRADED_DYING if fighter.graded else fighter.sheet.capacity(location)
    level = level_at(fighter, location) if damage else UNHURT
    return Gauge(location, damage, capacity, LEVELS[level], armor.value if armor else 0)


def health(fighter: TwilightFighter) -> Health:
    level = LEVELS[worst(fighter)]
    one_track = Gauge("in all", sum(fighter.damage.values()), _GRADED_DYING, level) if fighter.graded else None
    words = level if level in ("unhurt", "scratch") else f"{level} wound"
    effects = f"Initiative {initiative(fighter)}" if worst(fighter) >= SLIGHT else ""
    if worst(fighter) >= SERIOUS:
        effects += f", STR {strength(fighter)} (so lower assets), UCD {ucd(fighter)}"
    return Health(words, tuple(_gauge(fighter, location) for location in LOCATIONS), effects, total=one_track)


def place_of_damage(place: Place | None) -> Location:
    if (location := among(place, LOCATIONS)) is None:
        raise Refusal(f"In Twilight: 2000, damage needs a location: {listing(LOCATIONS)}.")
    return location


def roll_location(
    fight: TwilightFight, victim: TwilightFighter, dice: LocationDice = "1d10", *, free_aim: bool = False
) -> Location:
    sides, bonus = _LOCATION_DICE[dice]

    def location(face: int) -> Location:
        return _LOCATION_TABLE[face + bonus - 1]

    # The location is there for all to see, and the face tells no more than that.
    face = fight.dice.draw(OneDie(sides, kind=location))
    fight.emit(Located(location(face), dice, face, free_aim, fighter=victim.id))
    return location(face)


def hit_through_armor(
    fight: TwilightFight, victim: TwilightFighter, location: Location, damage: int, armor: tuple[Armor, ...]
) -> int:
    """Damage that meets `armor` first. Returns what the armor absorbed."""
    piece = best_armor(armor, location)
    absorbed = min(damage, piece.value * 2) if piece else 0
    doubled = victim.graded and location == "head"
    amount = (damage - absorbed) * (2 if doubled else 1)
    _wound(fight, victim, location, amount, absorbed, doubled, piece.name if piece and absorbed else "")
    if amount and location == "head" and not fight[victim.id].unconscious:
        _roll_for_stun(fight, fight[victim.id], amount)
    _knock_down(fight, fight[victim.id], amount)
    return absorbed


def fall(
    fight: TwilightFight, victim: TwilightFighter, source: TwilightFighter, times: int, halved: bool = False
) -> int:
    """Floor the victim, for a multiple of `source`'s CON. Returns what armor absorbed."""
    location = roll_location(fight, victim)
    con = source.sheet.constitution
    harm = HarmWorking("CON", con, con * times // (2 if halved else 1), "2" if times == 2 else "", halved=halved)
    fight.emit(Harm(harm, fighter=source.id))
    fight.floor(victim)
    return hit_through_armor(fight, victim, location, harm.total, victim.sheet.armor)


def hurt(fight: TwilightFight, victim: TwilightFighter, place: Place, amount: int) -> None:
    """Damage as it is, with no armor and no doubling."""
    _wound(fight, victim, place_of_damage(place), amount, 0, False, "")
    _knock_down(fight, fight[victim.id], amount)


def _wound(
    fight: TwilightFight,
    victim: TwilightFighter,
    location: Location,
    amount: int,
    absorbed: int,
    doubled: bool,
    armor: str,
) -> None:
    before = victim = fight[victim.id]
    if amount:
        damage = {**victim.damage, location: victim.damage.get(location, 0) + amount}
        victim = fight.put(replace(victim, damage=damage, damage_this_turn=victim.damage_this_turn + amount))
    level = level_at(victim, location)
    total = sum(victim.damage.values()) if victim.graded else victim.damage.get(location, 0)
    working = WoundWorking(total, _gauge(victim, location).capacity, absorbed, doubled and amount > 0)
    fight.emit(Wounded(location, amount, LEVELS[level], working, fighter=victim.id, words=armor))
    if not amount:
        return
    fight.suffer(before)
    serious_on_head = location == "head" and level == SERIOUS and not victim.graded
    if serious_on_head:
        fight.knock_out(victim)
    if victim.stun and (serious_on_head or implied(victim).dying):
        fight.put(replace(fight[victim.id], stun=None))


def _roll_for_stun(fight: TwilightFight, victim: TwilightFighter, damage: int) -> None:
    if fight.setting("stun") == "off" or victim.graded:
        return
    con = victim.sheet.constitution
    face = fight.dice.draw(OneDie(6, lambda face: face + damage > con))
    fight.emit(StunRolled(face + damage > con, StunWorking(face, damage, con), fighter=victim.id))
    if face + damage > con:
        fight.knock_out(victim)
        stun = Stun(fight.turn, DIFFICULT if face + damage <= 2 * con else FORMIDABLE)
        fight.put(replace(fight[victim.id], stun=stun))


def _knock_down(fight: TwilightFight, victim: TwilightFighter, damage: int) -> None:
    if damage and fight.setting("knockdown") == "on" and victim.damage_this_turn > victim.sheet.agility:
        fight.floor(victim)


def rolled_harm(dice: Result, doubled: bool = False) -> HarmWorking:
    base = max(0, dice.total)
    return HarmWorking("dice", base, base * (2 if doubled else 1), dice=dice, doubled=doubled)


def outside_hit(fight: TwilightFight, victim: TwilightFighter, command: Hit) -> None:
    expression = damage_dice(command.damage)
    if any(isinstance(node, Strength) for node in walk(expression)):
        raise Refusal("A blow from outside has no STR behind it. Type the number, as in 1d6+3.")
    armor = victim.sheet.armor if command.armor is None else ARMOR.read_list(command.armor)
    if command.location:
        fight.emit(Located(command.location, "imposed", fighter=victim.id))
    location = command.location or roll_location(fight, victim)
    harm = rolled_harm(fight.dice.draw(Amount(expression)))
    fight.emit(Harm(harm, secret=victim.secret))
    hit_through_armor(fight, victim, location, harm.total, armor)
