"""Going on from a backup. Its seeds would draw dice that the players have seen, and may be public by now."""

import logging
import secrets
from sqlite3 import Connection

from bot.encounters.transaction import Transaction
from bot.encounters.waiting import next_deadline
from bot.store import encounters, maintenance
from bot.store.records import Encounter, Origin, Posted
from rules.frozen import replace
from rules.record import codec
from rules.record.fairness import FIRST_DIE, RESTORED_LINE, SEED_BYTES, Reseeded, Seed, commitment

log = logging.getLogger(__name__)


def reseed_if_restored(db: Connection, now: float) -> None:
    """In the one transaction that takes the backup's mark, so that it happens once for each restore."""
    if not (restored := maintenance.take_mark(db)):
        return
    posted = {encounter: messages for encounter, _, messages in encounters.all_posted(db)}
    for encounter in filter(None, (encounters.by_id(db, each) for each in restored)):
        n = _reseed(Transaction(db, Origin(guild=0, channel=encounter.channel, time=now), None), encounter)
        encounters.save_posted(db, {encounter.id: codec.encode(_owing(posted.get(encounter.id, Posted()), n))})
    log.info("The database is a backup, so its open encounters go on with new seeds")


def _reseed(transaction: Transaction, encounter: Encounter) -> int:
    """Returns the entry that tells of it."""
    tracking = encounter.tracking
    seed = Seed(FIRST_DIE + tracking.dice, secrets.token_bytes(SEED_BYTES))
    tracking = replace(tracking, later_seeds=(*tracking.later_seeds, seed), revision=tracking.revision + 1)
    encounter = replace(encounter, tracking=tracking)
    encounters.save(transaction.db, encounter, next_deadline(encounter))
    return transaction.append(encounter, RESTORED_LINE, [Reseeded(commitment(seed.value))]).n


def _owing(posted: Posted, entry: int) -> Posted:
    """The entry is posted as any is that a stop kept from the channel. The turn card has been used up since."""
    return replace(posted, shown=entry - 1 if posted.shown is None else posted.shown, turn_card=None)
