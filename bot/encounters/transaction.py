"""One command's transaction: what it is given, and how its result is written."""

import secrets
from collections.abc import Callable, Sequence
from sqlite3 import Connection

from bot.encounters.permissions import require_current
from bot.encounters.waiting import next_deadline, tracked
from bot.encounters.working_out import Play, WorkedOut
from bot.store import characters, encounters, history
from bot.store.records import Encounter, Entry, Names, Origin, Outcome, Person
from rules.commands import Command
from rules.dice import Die, RecordedDice, Roll
from rules.events import Event
from rules.frozen import replace
from rules.record.transcript import CommandLine


def system_die(sides: int) -> int:
    return secrets.randbelow(sides) + 1


class Transaction:
    """It runs on the writer's thread, and any exception rolls all of it back."""

    def __init__(
        self, db: Connection, origin: Origin, die: Die | None, work_out: Callable[[Play], WorkedOut] = Play.work_out
    ) -> None:
        self.db = db
        self.origin = origin
        self.die = die
        self.work_out = work_out
        self.slot = history.reserve(db, origin)
        self.owner = characters.Owner(origin.user or 0, origin.guild)

    def open_encounter(self) -> Encounter | None:
        return encounters.open_in(self.db, self.origin.channel)

    def encounter(self) -> Encounter:
        encounter = encounters.required_in(self.db, self.origin.channel)
        require_current(encounter, self.origin.made_for)
        return encounter

    def unseeded_dice(self) -> RecordedDice:
        """For what is no part of a fight."""
        return RecordedDice(self.die or system_die)

    def begin_next_entry(self) -> None:
        """For an interaction that stands for several commands. The first of them bears its id."""
        self.origin = replace(self.origin, interaction=None)
        self.slot = self.slot._replace(n=self.slot.n + 1)

    def commit(
        self,
        command: Command,
        before: Encounter,
        after: Encounter,
        line: CommandLine,
        events: Sequence[Event],
        rolls: Sequence[Roll] = (),
        *,
        restart_deadlines: bool = False,
    ) -> Outcome:
        by = after.caller(self.origin.user)
        tracking, pings = tracked(before.fight, after, by, self.origin.time, afresh=restart_deadlines)
        after = replace(after, tracking=replace(tracking, revision=tracking.revision + 1))
        encounters.save(self.db, after, next_deadline(after))
        characters.keep_karma_orders(self.db, before.state, after.state)
        known, names = before.names, after.names
        if new := {fighter: name for fighter, name in names.items() if known.get(fighter) != name}:
            history.name_fighters(self.db, after.channel, after.id, new, self.slot.participant, self.slot.n + 1)
        return Outcome(after, self.append(after, line, events, rolls, names | known), command, pings)

    def append(
        self,
        encounter: Encounter | None,
        line: CommandLine,
        events: Sequence[Event],
        rolls: Sequence[Roll] = (),
        names: Names | None = None,
    ) -> Entry:
        origin = self.origin
        entry = Entry(
            n=self.slot.n,
            encounter=encounter.id if encounter else None,
            time=origin.time,
            by=None if origin.user is None else Person(origin.user, origin.name),
            line=line,
            rolls=tuple(rolls),
            events=tuple(events),
            names=names or {},
            dice_so_far=encounter.tracking.dice if encounter else None,
        )
        history.append(self.db, origin, self.slot, entry)
        return entry
