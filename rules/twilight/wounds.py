"""Locations, armor and wounds (T14, T28, T29, T31, T32, T37)."""

from functools import lru_cache

from rules.commands import Hit
from rules.dice import OneDie
from rules.errors import Refusal, listing
from rules.events import StruckFromOutside
from rules.fight import Implied
from rules.frozen import replace
from rules.game import Gauge, Health
from rules.notation.roll import Amount, Total
from rules.notation.tree import Strength, walk
from rules.terms import LOCATIONS, Location, Place, among
from rules.twilight import stages
from rules.twilight.gear import ARMOR, Armor, best_armor, damage_dice
from rules.twilight.model import (
    DIFFICULT,
    FORMIDABLE,
    Harm,
    HarmWorking,
    Located,
    Stun,
    StunRolled,
    StunWorking,
    TwilightFight,
    TwilightFighter,
    Wounded,
    WoundWorking,
)
from rules.twilight.settings import KNOCKDOWN, STUN
from rules.twilight.stages import CRITICAL, GRADED_DEAD, GRADED_DYING, SERIOUS, SLIGHT, UNHURT, LocationDice, Spot

LEVELS = ("unhurt", "scratch", "slight", "serious", "critical")
_INITIATIVE_PENALTY = (0, 0, 1, 3, 5)


def level_at(fighter: TwilightFighter, location: Place) -> int:
    if fighter.graded:
        return stages.graded_level(sum(fighter.damage.values()))
    return stages.wound_level(fighter.damage.get(location, 0), fighter.sheet.capacity(location))


def worst(fighter: TwilightFighter) -> int:
    if not fighter.damage:
        return UNHURT
    if fighter.graded:
        return stages.graded_level(sum(fighter.damage.values()))
    capacity = fighter.sheet.capacity
    return max([stages.wound_level(damage, capacity(location)) for location, damage in fighter.damage.items()])


def strength(fighter: TwilightFighter) -> int:
    return fighter.sheet.current_strength(worst(fighter) >= SERIOUS)


def ucd(fighter: TwilightFighter) -> int:
    return fighter.sheet.current_ucd(worst(fighter) >= SERIOUS)


def initiative(fighter: TwilightFighter) -> int:
    return max(1, fighter.sheet.initiative - _INITIATIVE_PENALTY[worst(fighter)])


def implied(fighter: TwilightFighter) -> Implied:
    dying = worst(fighter) == CRITICAL
    dead = sum(fighter.damage.values()) >= GRADED_DEAD if fighter.graded else level_at(fighter, "head") == CRITICAL
    return Implied(unconscious=dying, dying=dying, dead=dead)


def healing_wakes(fighter: TwilightFighter) -> bool:
    return not fighter.damage


def _gauge(fighter: TwilightFighter, location: Location) -> Gauge:
    """A graded NPC's locations all draw on its one track."""
    armor = best_armor(fighter.sheet.armor, location)
    damage = fighter.damage.get(location, 0)
    capacity = GRADED_DYING if fighter.graded else fighter.sheet.capacity(location)
    level = level_at(fighter, location) if damage else UNHURT
    return Gauge(location, damage, capacity, LEVELS[level], armor.value if armor else 0)


def health(fighter: TwilightFighter) -> Health:
    level = LEVELS[worst(fighter)]
    one_track = Gauge("in all", sum(fighter.damage.values()), GRADED_DYING, level) if fighter.graded else None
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
    locations = stages.LOCATIONS_BY_FACE[dice]
    # The location is there for all to see, and the face tells no more than that.
    face = fight.dice.draw(OneDie(len(locations)))
    fight.emit(Located(locations[face - 1], dice, face, free_aim, fighter=victim.id))
    return locations[face - 1]


def spot(fight: TwilightFight, victim: TwilightFighter, location: Location, armor: tuple[Armor, ...]) -> Spot:
    graded, sheet, piece = victim.graded, victim.sheet, best_armor(armor, location) if armor else None
    can_stun = location == "head" and not graded and not victim.unconscious and fight.setting(STUN) == "on"
    return Spot(
        location == "head",
        graded,
        sum(victim.damage.values()) if graded else victim.damage.get(location, 0),
        GRADED_DYING if graded else sheet.capacity(location),
        piece.value if piece else 0,
        sheet.constitution if can_stun else None,
        sheet.agility - victim.damage_this_turn if fight.setting(KNOCKDOWN) == "on" else None,
    )


def hit(
    fight: TwilightFight, victim: TwilightFighter, location: Location, damage: int, armor: tuple[Armor, ...]
) -> int:
    """Damage that meets `armor` first. Returns what the armor absorbed."""
    where, piece = spot(fight, fight[victim.id], location, armor), best_armor(armor, location) if armor else None
    wound = stages.wound(where, damage)
    _suffer(fight, fight[victim.id], location, where, wound, piece.name if piece and wound.absorbed else "")
    return wound.absorbed


def hurt(fight: TwilightFight, victim: TwilightFighter, place: Place, amount: int) -> None:
    """Damage as it is: no armor, no doubling, and no stun."""
    victim, location = fight[victim.id], place_of_damage(place)
    where = replace(spot(fight, victim, location, ()), is_head=location == "head" and not victim.graded, con=None)
    _suffer(fight, victim, location, where, stages.wound(where, amount), "")


def _suffer(
    fight: TwilightFight, before: TwilightFighter, location: Location, where: Spot, wound: stages.Wound, armor: str
) -> None:
    amount = wound.amount
    if amount:
        damage = {**before.damage, location: before.damage.get(location, 0) + amount}
        fight.put(replace(before, damage=damage, damage_this_turn=before.damage_this_turn + amount))
    working = WoundWorking(where.damage + amount, where.capacity, wound.absorbed, wound.doubled)
    fight.emit(Wounded(location, amount, LEVELS[wound.level], working, fighter=before.id, armor=armor))
    if wound.knocks_out:
        fight.suffer(before)
        fight.knock_out(before)
        fight.put(replace(fight[before.id], stun=None))
    if wound.stuns_from is not None:
        _roll_for_stun(fight, before, amount, wound.stuns_from)
    if wound.knocks_down:
        fight.floor(before)


def _roll_for_stun(fight: TwilightFight, victim: TwilightFighter, damage: int, stuns_from: int) -> None:
    face, con = fight.dice.draw(OneDie(6)), victim.sheet.constitution
    fight.emit(StunRolled(face >= stuns_from, StunWorking(face, damage, con), fighter=victim.id))
    if face >= stuns_from:
        fight.knock_out(victim)
        stun = Stun(fight.turn, DIFFICULT if face + damage <= 2 * con else FORMIDABLE)
        fight.put(replace(fight[victim.id], stun=stun))


def rolled_harm(dice: Total) -> HarmWorking:
    return HarmWorking("dice", max(0, dice.total), max(0, dice.total), dice=dice)


@lru_cache(maxsize=128)
def harm_weights(dice: Amount) -> tuple[tuple[int, int], ...]:
    """Each damage that they can do, with its weight."""
    return tuple((rolled_harm(Total(total)).total, weight) for total, weight in dice.weights().items())


def outside_hit(fight: TwilightFight, victim: TwilightFighter, command: Hit) -> None:
    expression = damage_dice(command.damage)
    if any(isinstance(node, Strength) for node in walk(expression)):
        raise Refusal("A blow from outside has no STR behind it. Type the number, as in 1d6+3.")
    armor = victim.sheet.armor if command.armor is None else ARMOR.read_list(command.armor)
    fight.emit(StruckFromOutside(through_armor=True, fighter=victim.id))
    if command.location:
        fight.emit(Located(command.location, "imposed", fighter=victim.id))
    location = command.location or roll_location(fight, victim)
    harm = rolled_harm(fight.dice.draw(Amount(expression)))
    fight.emit(Harm(harm, secret=victim.secret))
    hit(fight, victim, location, harm.total, armor)
