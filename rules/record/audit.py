"""Check an export's dice against its seed."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from rules.errors import Refusal
from rules.record.damage import UNREADABLE_LINE
from rules.record.fairness import DIGEST_DIGITS, FIRST_DIE, SEED_BYTES, Seed, chained, commitment, seeded_face

EXPORT_FORMAT = 1
_OTHER_EXPORTS = {"markdown": re.compile(rb"\s*# "), "CSV": re.compile(rb'\s*"?n"?[,;\t]')}
_Count = Annotated[int, Meta(ge=0, lt=2**63 - 1)]


class ExportedRoll(Struct, gc=False):
    sides: Annotated[int, Meta(ge=1, le=2**32)]
    value: int
    n: _Count | None = None


class _Entry(Struct):
    n: int
    command: str
    rolls: list[ExportedRoll]
    dice_so_far: _Count | None = None


class _LaterSeed(Struct):
    hash: str
    seed: str | None = None
    first_die: _Count | None = None


class _Dice(Struct):
    hash: str
    seed: str | None = None
    count: _Count | None = None
    digest: str | None = None
    later_seeds: list[_LaterSeed] = []


class _Export(Struct):
    entries: list[msgspec.Raw]  # read one at a time, which keeps a long export small
    dice: _Dice | None = None
    state: str | None = None


class _Format(Struct):
    format: int


class Verified(NamedTuple):
    hashes: list[str]  # the one posted at opening, then one for each restore
    seeded: int
    unseeded: int
    digest: str
    states_digest: bool  # the first release posted none at closing
    rolls_asked_for: list[ExportedRoll] | None  # None if the export has no such entry


def verify(data: bytes | bytearray, entry: int | None = None) -> Verified:
    try:
        return _verify(_decode(data), entry)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise Refusal(f"This is not a whole JSON export, as /history export format:json sends it: {error}") from None


def _entries(export: _Export) -> Iterator[_Entry]:
    return map(msgspec.json.Decoder(_Entry).decode, export.entries)


def _verify(export: _Export, asked_for: int | None) -> Verified:
    if export.dice is None:
        raise Refusal("This export holds only rolls made outside an encounter, which come from no seed.")
    seeds = _seeds(export, export.dice)
    hashes, rolls = [commitment(seed.value) for seed in seeds], None
    drawn, rolled, chain, last = FIRST_DIE - 1, 0, hashes[0], "altogether"
    for entry in _entries(export):
        drawn, rolled, last = _check_entry(entry, seeds, drawn), rolled + len(entry.rolls), f"after entry {entry.n}"
        chain = chained(chain, ((roll.n, roll.sides, roll.value) for roll in entry.rolls if roll.n))
        if entry.n == asked_for:
            rolls = [*(rolls or ()), *entry.rolls]
    if drawn != export.dice.count:
        raise Refusal(f"Dice are missing {last}: the encounter drew {export.dice.count}, and the export has {drawn}.")
    if seeds[-1].first_die > FIRST_DIE + drawn:
        raise Refusal(f"Dice are missing {last}: a later seed took over at die {seeds[-1].first_die}.")
    digest = chain[:DIGEST_DIGITS]
    if export.dice.digest is not None and export.dice.digest.lower() != digest:
        raise Refusal(f"The dice are not those that were rolled: their digest is {digest}, not the one of the closing.")
    return Verified(hashes, drawn, rolled - drawn, digest, export.dice.digest is not None, rolls)


def _decode(data: bytes | bytearray) -> _Export:
    for kind, beginning in _OTHER_EXPORTS.items():
        if beginning.match(data):
            raise Refusal(f"This is the {kind} export, which cannot be verified. Use /history export format:json.")
    version = msgspec.json.decode(data, type=_Format).format
    if version != EXPORT_FORMAT:
        raise Refusal(f"This export has format {version}, and this release reads format {EXPORT_FORMAT}.")
    return msgspec.json.decode(data, type=_Export)


def _seeds(export: _Export, dice: _Dice) -> list[Seed]:
    if dice.seed is None and export.state == "closed":
        raise Refusal(
            "This export cannot be checked yet: its seed would give away the encounter's secret dice, "
            "so it is kept back until a GM taps Reveal. Export the encounter again after that."
        )
    if dice.seed is None:
        raise Refusal(
            "This export cannot be checked yet: its seed would tell the rolls to come. "
            "Export the encounter again once it is closed, and any secrets are revealed."
        )
    seeds = [Seed(FIRST_DIE, _seed(dice.seed))]
    if commitment(seeds[0].value) != dice.hash.lower():
        first = next((entry for entry in _entries(export) if any(roll.n for roll in entry.rolls)), None)
        where = f", so no die can be trusted, from entry {first.n} on" if first else ""
        raise Refusal(f"The seed is not the one whose hash was posted at opening{where}.")
    for later in dice.later_seeds:
        seed = Seed(later.first_die or 0, _seed(later.seed or ""))
        if commitment(seed.value) != later.hash.lower() or seed.first_die < seeds[-1].first_die:
            raise Refusal(f"The seed from die {seed.first_die} on is not the one whose hash was posted at a restore.")
        seeds.append(seed)
    return seeds


def _seed(text: str) -> bytes:
    try:
        seed = bytes.fromhex(text)
    except ValueError:
        seed = b""
    if len(seed) != SEED_BYTES:
        raise Refusal(f"The export's seed is damaged: it should be {SEED_BYTES * 2} hexadecimal digits.")
    return seed


def _check_entry(entry: _Entry, seeds: Sequence[Seed], drawn: int) -> int:
    where = f"Entry {entry.n} ({entry.command[:80]!r})"
    for roll in entry.rolls:
        if roll.n is None and f"{entry.command} ".startswith(("/roll ", "/party rest ")):
            continue
        drawn += 1
        if roll.n != drawn:
            raise Refusal(f"{where}: die {drawn} should come next, so a roll was dropped, added or moved.")
        seed = seeds[bisect_right(seeds, drawn, key=lambda each: each.first_die) - 1]
        if roll.value != (face := seeded_face(seed.value, drawn, roll.sides)):
            raise Refusal(f"{where}: die {drawn} (d{roll.sides}) shows {roll.value}, but the seed gives {face}.")
    if entry.dice_so_far != drawn:
        if entry.command == UNREADABLE_LINE.text({}):
            raise Refusal(f"Entry {entry.n} is marked as damaged in the bot's database, and its dice are missing.")
        raise Refusal(f"{where}: a roll was dropped; {entry.dice_so_far} dice had been drawn, and {drawn} are here.")
    return drawn
