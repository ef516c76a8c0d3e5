"""What the bot does when somebody has kept the fight waiting too long (C19)."""

from dataclasses import replace

from bot.encounters.playing import play
from bot.encounters.transaction import Transaction
from bot.encounters.waiting import next_deadline, reminders, timeouts
from bot.store import encounters
from bot.store.records import Outcome, Reminder
from rules import commands as c
from rules import frozen


def settle_overdue(transaction: Transaction) -> Outcome | Reminder | None:
    """Settle what is longest overdue. With nothing overdue, the reminder is for nobody."""
    encounter, now = transaction.open_encounter(), transaction.origin.time
    if encounter is None:
        return None
    for due, exchange in sorted(timeouts(encounter)):
        if due <= now:
            return play(transaction, c.Defend("auto", exchange=exchange, timed_out=True))
    overdue = [each for due, each in reminders(encounter) if due <= now]
    tracking = frozen.replace(encounter.tracking, reminded=(*encounter.tracking.reminded, *overdue))
    encounter = replace(encounter, tracking=tracking)
    encounters.save(transaction.db, encounter, next_deadline(encounter))
    return Reminder(encounter, overdue)
