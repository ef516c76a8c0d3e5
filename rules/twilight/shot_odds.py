"""The exact odds of several shots. Wounds on different tracks do not meet, so each track is summed alone."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm

from rules.frozen import replace
from rules.plans import TAKE_IT, Odds, Toll
from rules.twilight import shots, stages, wounds
from rules.twilight.model import Task, TwilightExchange, TwilightFight
from rules.twilight.ranged import Ranged
from rules.twilight.stages import Spot

# The ways in which one shot can hurt a track: each a spot and the damage that arrives there, with its weight.
_Track = tuple[tuple[Spot, int, int], ...]
_D6 = 6
_SHORT_OF_DOWN = 75  # percent of the way


def odds(fight: TwilightFight, exchange: TwilightExchange, gun: Ranged, task: Task) -> Odds:
    target = fight[exchange.target]
    locations = Counter([exchange.aimed] if exchange.aimed else stages.LOCATIONS_BY_FACE["1d10"])
    damages = {each: wounds.harm_weights(shots.damage_at(fight, exchange, gun, each)[0]) for each in locations}
    ways = lcm(*(sum(weight for _, weight in each) for each in damages.values()))
    tracks: dict[str, _Track] = {}
    for location, faces in locations.items():
        spot = wounds.spot(fight, target, location, target.sheet.armor if gun.thrown else ())
        scale = task.needs * faces * ways // sum(weight for _, weight in damages[location])
        track = "all" if target.graded else location
        tracks[track] = (*tracks.get(track, ()), *((spot, each, weight * scale) for each, weight in damages[location]))
    misses = (20 - task.needs) * locations.total() * ways
    toll = _toll(tuple(tracks.values()), misses, exchange.shots)
    toll = replace(
        toll,
        down=toll.down * (not target.unconscious),
        prone=toll.prone * (not target.prone),
        progress=toll.progress * (not target.unconscious),
    )
    return Odds(TAKE_IT, task, 1 - Fraction(20 - task.needs, 20) ** exchange.shots, target=toll)


@lru_cache(maxsize=1024)
def _toll(tracks: tuple[_Track, ...], misses: int, count: int) -> Toll:
    """Weights are out of the ways of one shot and its stun die, to the power of `count`."""
    ways = _D6 * (misses + sum(weight for track in tracks for _, _, weight in track))
    # By the number of shots so far and, if it can floor them, their damage: the weight of their staying conscious.
    conscious = Counter({(shots, 0): (_D6 * misses) ** shots for shots in range(count + 1)})
    for track in tracks:
        merged: Counter[tuple[int, int]] = Counter()
        for (before, taken), weight in conscious.items():
            for hits, totals in enumerate(_borne(track, count)[: count - before + 1]):
                for total, more in totals.items():
                    merged[before + hits, taken + total] += weight * more * comb(before + hits, hits)
        conscious = merged
    room = tracks[0][0][0].until_knockdown
    awake = {taken: weight for (shots, taken), weight in conscious.items() if shots == count}
    standing = sum(weight for taken, weight in awake.items() if not taken or room is None or taken <= room)
    mean = _D6 * sum(weight * stages.wound(spot, damage).amount for track in tracks for spot, damage, weight in track)
    fatal = next((track for track in tracks if track[0][0].is_head or track[0][0].graded), ())
    damage = sum(alive * mean * ways ** (count - 1 - shot) for shot, alive in enumerate(_alive(fatal, ways, count)))
    down = ways**count - sum(awake.values())
    # Whoever stays up is taken to have met every shot as they are now.
    each = _D6 * sum(
        n * stages.progress(spot, stages.wound(spot, hit).amount) for track in tracks for spot, hit, n in track
    )
    progress = 100 * down + (ways**count - down) * min(_SHORT_OF_DOWN * ways, count * each) // ways
    return Toll(damage, down, ways**count - standing, 0, progress, ways**count)


@lru_cache(maxsize=1024)
def _borne(track: _Track, count: int) -> list[Counter[int]]:
    """For 0, 1, 2… hits on one track: the weight of staying conscious, by the damage that counts toward a knockdown."""
    room, steps = track[0][0].until_knockdown, [Counter([0])]
    for _ in range(count):
        after: Counter[int] = Counter()
        steps.append(after)
        for taken, weight in steps[-2].items():
            for wound, more in _wounds(track, taken):
                if not wound.knocks_out:
                    unstunned = _D6 if wound.stuns_from is None else min(_D6, max(0, wound.stuns_from - 1))
                    after[taken + wound.amount] += weight * more * unstunned
    merged: list[Counter[int]] = [Counter() for _ in steps]
    for totals, step in zip(merged, steps, strict=True):
        for taken, weight in step.items():
            totals[0 if room is None else min(taken, max(0, room) + 1)] += weight
    return merged


def _alive(fatal: _Track, ways: int, count: int) -> list[int]:
    """Before each shot. Only one track can kill."""
    elsewhere, taken_so_far, alive = ways - _D6 * sum(weight for _, _, weight in fatal), Counter([0]), []
    for _ in range(count):
        alive.append(taken_so_far.total())
        before, taken_so_far = taken_so_far, Counter({taken: n * elsewhere for taken, n in taken_so_far.items()})
        for taken, weight in before.items() if len(alive) < count else ():
            for wound, more in _wounds(fatal, taken):
                if not wound.kills:
                    taken_so_far[taken + wound.amount] += weight * more * _D6
    return alive


def _wounds(track: _Track, taken: int) -> list[tuple[stages.Wound, int]]:
    return [(stages.wound(replace(spot, damage=spot.damage + taken), damage), weight) for spot, damage, weight in track]
