"""Check an export's dice against its seed."""

import re
from collections.abc import Iterator
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from rules.errors import Refusal
from rules.record.damage import UNREADABLE_LINE
from rules.record.fairness import DIGEST_DIGITS, FIRST_DIE, SEED_BYTES, chained, commitment, seeded_face

EXPORT_FORMAT = 1
_OTHER_EXPORTS = {"markdown": re.compile(r"\s*# "), "CSV": re.compile(r'\s*"?n"?[,;\t]')}
_Count = Annotated[int, Meta(ge=0, lt=2**63 - 1)]


class _Roll(Struct):
    sides: Annotated[int, Meta(ge=1, le=2**32)]
    value: int
    n: _Count | None = None


class _Entry(Struct):
    n: int
    command: str
    rolls: list[_Roll]
    dice_so_far: _Count | None = None


class _Dice(Struct):
    hash: str
    seed: str | None = None
    count: _Count | None = None
    digest: str | None = None


class _Export(Struct):
    entries: list[msgspec.Raw]  # read one at a time, which keeps a long export small
    dice: _Dice | None = None


class _Format(Struct):
    format: int


class Verified(NamedTuple):
    hash: str
    seeded: int
    unseeded: int
    digest: str = ""
    states_digest: bool = False  # the first release posted none at closing


def verify(text: str | bytearray) -> Verified:
    try:
        return _verify(_decode(text))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise Refusal(f"This is not a whole JSON export (/history export format:json): {error}") from None


def _entries(export: _Export) -> Iterator[_Entry]:
    return map(msgspec.json.Decoder(_Entry).decode, export.entries)


def _verify(export: _Export) -> Verified:
    if export.dice is None:
        raise Refusal("This export holds only rolls made outside an encounter, which come from no seed.")
    if export.dice.seed is None:
        raise Refusal("This export has no seed yet. Export the encounter again once it is closed.")
    seed = _seed(export.dice.seed)
    if commitment(seed) != export.dice.hash.lower():
        first = next((entry for entry in _entries(export) if any(roll.n for roll in entry.rolls)), None)
        dice = f", so no die can be trusted, from entry {first.n} on" if first else ""
        raise Refusal(f"The seed is not the one whose hash was posted at opening{dice}.")
    drawn, rolled, chain, last = FIRST_DIE - 1, 0, commitment(seed), "altogether"
    for entry in _entries(export):
        drawn, rolled, last = _check_entry(entry, seed, drawn), rolled + len(entry.rolls), f"after entry {entry.n}"
        chain = chained(chain, ((roll.n, roll.sides, roll.value) for roll in entry.rolls if roll.n))
    if drawn != export.dice.count:
        raise Refusal(f"Dice are missing {last}: the encounter drew {export.dice.count}, and the export has {drawn}.")
    digest = chain[:DIGEST_DIGITS]
    if export.dice.digest is not None and export.dice.digest.lower() != digest:
        raise Refusal(f"The dice are not those that were rolled: their digest is {digest}, not the one of the closing.")
    return Verified(export.dice.hash, drawn, rolled - drawn, digest, export.dice.digest is not None)


def _decode(text: str | bytearray) -> _Export:
    for kind, beginning in _OTHER_EXPORTS.items():
        if isinstance(text, str) and beginning.match(text):
            raise Refusal(f"This is the {kind} export, which cannot be verified. Use /history export format:json.")
    version = msgspec.json.decode(text, type=_Format).format
    if version != EXPORT_FORMAT:
        raise Refusal(f"This export has format {version}, and this release reads format {EXPORT_FORMAT}.")
    return msgspec.json.decode(text, type=_Export)


def _seed(text: str) -> bytes:
    try:
        seed = bytes.fromhex(text)
    except ValueError:
        seed = b""
    if len(seed) != SEED_BYTES:
        raise Refusal(f"The export's seed is damaged: it should be {SEED_BYTES * 2} hexadecimal digits.")
    return seed


def _check_entry(entry: _Entry, seed: bytes, drawn: int) -> int:
    where = f"Entry {entry.n} ({entry.command[:80]!r})"
    for roll in entry.rolls:
        if roll.n is None and entry.command.split()[:1] == ["/roll"]:
            continue
        drawn += 1
        if roll.n != drawn:
            raise Refusal(f"{where}: die {drawn} should come next, so a roll was dropped, added or moved.")
        if roll.value != (face := seeded_face(seed, drawn, roll.sides)):
            raise Refusal(f"{where}: die {drawn} (d{roll.sides}) shows {roll.value}, but the seed gives {face}.")
    if entry.dice_so_far != drawn:
        if entry.command == UNREADABLE_LINE.text({}):
            raise Refusal(f"Entry {entry.n} is marked as damaged in the bot's database, and its dice are missing.")
        raise Refusal(f"{where}: a roll was dropped; {entry.dice_so_far} dice had been drawn, and {drawn} are here.")
    return drawn
