"""What the bot does when somebody has kept the fight waiting too long (C19)."""

from bot.encounters.playing import play
from bot.encounters.transaction import Transaction
from bot.encounters.waiting import idlers, next_deadline, reminders, timeouts
from bot.store import encounters
from bot.store.records import Outcome, Reminder
from rules import commands as c
from rules.engine.answers import when_time_is_up
from rules.frozen import replace


def settle_overdue(transaction: Transaction) -> Outcome | Reminder | None:
    """Settle what is longest overdue. With nothing overdue, the reminder is for nobody."""
    encounter, now = transaction.open_encounter(), transaction.origin.time
    if encounter is None:
        return None
    fight = encounter.fight
    commands: list[tuple[float, c.Command]] = [(due, when_time_is_up(fight, each)) for due, each in timeouts(encounter)]
    commands += [(due, c.Auto(idle=True, actor=fighter)) for due, fighter in idlers(encounter)]
    if commands and (first := min(commands, key=lambda each: each[0]))[0] <= now:
        return play(transaction, first[1])
    overdue = [each for due, each in reminders(encounter) if due <= now]
    tracking = replace(encounter.tracking, reminded=(*encounter.tracking.reminded, *overdue))
    encounter = replace(encounter, tracking=tracking)
    encounters.save(transaction.db, encounter, next_deadline(encounter))
    return Reminder(encounter, overdue)
