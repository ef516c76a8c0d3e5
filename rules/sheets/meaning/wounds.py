"""The wounds that an exported character brings along."""

from rules.errors import Refusal, listing, quote
from rules.names import keyword
from rules.sheets.facts import Fact
from rules.sheets.labels import DAMAGE, DEAD
from rules.sheets.reading import Reading
from rules.terms import LOCATIONS, TRACKS


def read_wounds(reading: Reading, damage: list[Fact], dead: list[Fact]) -> None:
    places = LOCATIONS if reading.game.id == "twilight" else TRACKS
    for fact in damage:
        listed = [part.strip().rpartition(" ")[::2] for part in fact.value.split(",") if part]
        for where, amount in (*listed, *fact.fields.items()):
            if not (place := keyword(where, places)) or not amount.isdecimal() or len(amount) > 6:
                why = f"Give a whole number of damage for {listing(places)}."
                raise Refusal(f"Line {fact.line}: {quote(f'{where} {amount}')} is no wound. {why}")
            reading.damage |= {place: int(amount)} if int(amount) else {}
        reading.cite(DAMAGE.key, [*fact.texts, *fact.fields.values()])
    for fact in dead:
        if fact.value.lower() not in ("yes", "true", "no", "false", ""):
            raise Refusal(f"Line {fact.line}: Dead is yes or no, not {quote(fact.value)}.")
        reading.dead = fact.value.lower() in ("yes", "true")
        reading.cite(DEAD.key, fact.texts)
