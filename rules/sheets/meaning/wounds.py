"""The wounds that an exported character brings along."""

import re

from rules.errors import Refusal, listing, quote
from rules.names import keyword
from rules.sheets.reading import Reading
from rules.sheets.vocabulary import Item
from rules.terms import LOCATIONS, TRACKS


def read_wounds(reading: Reading, damage: list[Item], dead: list[Item]) -> None:
    places = LOCATIONS if reading.game.id == "twilight" else TRACKS
    for item in damage:
        for part in filter(None, map(str.strip, item.value.split(","))):
            found = re.fullmatch(r"(.+) ([0-9]{1,6})", part)
            if not found or not (place := keyword(found[1], places)):
                raise Refusal(
                    f"Line {item.line}: {quote(part)} is no wound. Give a whole number of damage for {listing(places)}."
                )
            reading.damage |= {place: int(found[2])} if int(found[2]) else {}
    for item in dead:
        if item.value.lower() not in ("yes", "true", "no", "false", ""):
            raise Refusal(f"Line {item.line}: Dead is yes or no, not {quote(item.value)}.")
        reading.dead = item.value.lower() in ("yes", "true")
