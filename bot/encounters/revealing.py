"""Ending a closed encounter's secrets, and with them the secret of its seed (C24)."""

from sqlite3 import Connection

from bot.encounters.transaction import Transaction
from bot.store import encounters
from bot.store.records import Encounter, Entry, Origin
from rules import commands as c
from rules.errors import Refusal
from rules.events import Revealed
from rules.frozen import replace
from rules.record.transcript import CommandLine


def require_may_reveal(encounter: Encounter, origin: Origin) -> None:
    """The secrets are its GMs' own. Only when none is left does Manage Server do, so that the dice can be checked."""
    if not encounter.is_gm(origin.user) and (encounter.tracking.gms or not origin.manages_server):
        raise Refusal(f"Only a GM of {encounter.name} can reveal its secrets.")


def revealed(encounter: Encounter) -> Encounter:
    return replace(encounter, tracking=replace(encounter.tracking, has_secrets=False))


def to_reveal(db: Connection, origin: Origin, encounter_id: int | None) -> Encounter:
    """By default the channel's latest closed one that has secrets, and the caller's own before another GM's."""
    if encounter_id is None:
        closed = encounters.with_secrets(db, origin.channel)
        closed.pop(encounters.open_id_in(db, origin.channel) or 0, None)
        if not closed:
            raise Refusal("No closed encounter of this channel has secrets. /encounter close can reveal an open one's.")
        encounter_id = max(closed, key=lambda each: (origin.user in closed[each].gms, each))
    encounter = encounters.by_id(db, encounter_id)
    if encounter is None or encounter.channel != origin.channel:
        raise Refusal("That encounter has been erased, or is damaged, so there is nothing to reveal.")
    if encounter.is_open:
        raise Refusal(f"{encounter.name} is still open. Its secrets can be revealed with /encounter close.")
    if not encounter.keeps_secrets:
        raise Refusal(f"{encounter.name} has no secrets to reveal. /history export has all of it, with the seed.")
    require_may_reveal(encounter, origin)
    return encounter


def reveal(transaction: Transaction, encounter_id: int) -> tuple[Encounter, Entry]:
    """Not an `Outcome`, since the channel's messages and deadlines may be another encounter's by now."""
    encounter = revealed(to_reveal(transaction.db, transaction.origin, encounter_id))
    encounters.save_tracking(transaction.db, encounter)
    return encounter, transaction.append(encounter, CommandLine(c.Reveal.slash), [Revealed()])
