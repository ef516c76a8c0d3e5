"""What each command does to a channel, from loading its encounter to writing its history."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from msgspec import structs

from bot import attention
from bot.records import Entry, Origin, Outcome, Person, Reminder, Table, Ticket
from bot.store import characters, encounters, erasure, history
from rules import commands as c
from rules import events as e
from rules.dice import Die, Roll, Tape
from rules.engine import campaign
from rules.engine.apply import apply, check_options
from rules.engine.roster import wounds_to_write_back
from rules.errors import Refusal
from rules.fairness import FIRST_DIE, SEED_BYTES, chained, commitment, seeded_face
from rules.games import GAMES
from rules.model import Encounter, State
from rules.names import clean_name, tidy
from rules.notation.parse import parse
from rules.notation.roll import roll_requests
from rules.rewind import rewound
from rules.transcript import Line, line_of, transcribe

LONGEST_TITLE = 80
MOST_GMS = 20


def require_current(table: Table, ticket: Ticket | None) -> None:
    if ticket and ticket.encounter != table.id:
        raise Refusal("That button belongs to an earlier encounter. /board shows this one.")
    if ticket and ticket.prompt not in (None, table.ledger.prompt):
        raise Refusal("The fight has moved on since that card. Use the newest one; /board brings it back.")


def require_gm_or_manager(table: Table, origin: Origin, verb: str) -> None:
    if not origin.manages_server and origin.user not in table.ledger.gms:
        raise Refusal(f"Only a GM of this encounter, or a member with Manage Server, can use /{verb}.")


def require_manager(origin: Origin) -> None:
    if not origin.manages_server:
        raise Refusal("Only a member with Manage Server can erase a channel's history.")


def system_die(sides: int) -> int:
    return secrets.randbelow(sides) + 1


class Transaction:
    """One command. It runs on the writer's thread, and any exception rolls all of it back."""

    def __init__(self, db: Connection, origin: Origin, die: Die | None) -> None:
        self._db = db
        self._origin = origin
        self._die = die
        self._place = history.reserve(db, origin)
        self._owner = characters.Owner(origin.user or 0, origin.guild)

    def _table(self, ticket: Ticket | None = None) -> Table:
        table = encounters.required_table(self._db, self._origin.channel)
        require_current(table, ticket)
        return table

    def open(self, game: str, name: str | None) -> Outcome:
        if table := encounters.open_table(self._db, self._origin.channel):
            raise Refusal(
                f"This channel already has an open encounter, {table.name}. "
                "Its GM can end it with /encounter close, or you can use a thread."
            )
        name = name and clean_name(name, "An encounter's name", LONGEST_TITLE)
        state: State = Encounter(game=game, settings=characters.house_rules(self._db, self._owner, game))
        seed = secrets.token_bytes(SEED_BYTES)
        table = encounters.create(self._db, self._origin, self._place.participant or 0, name, seed, state)
        opened = e.Opened(game, words=table.name)
        line = line_of("encounter open", rules=game, name=name)
        return self._commit(table, state, line, [opened], gms=(self._owner.user,), digest=commitment(seed))

    def play(self, command: c.Command, ticket: Ticket | None = None) -> Outcome:
        table = self._table(ticket)
        command = structs.replace(command, by=table.caller(self._origin.user), entry=self._place.n)
        if isinstance(command, c.Join | c.AddNpc):
            command = structs.replace(command, characters=characters.owned(self._db, self._owner))
        tape: Tape = Tape(
            self._die
            or (lambda sides: seeded_face(table.seed, FIRST_DIE + table.ledger.dice + len(tape.rolls), sides)),
            table.ledger.dice,
        )
        state, events = apply(table.state, command, tape)
        afresh = False
        if isinstance(changed := events[0], e.SettingChanged):
            afresh = changed.setting in ("timeout", "remind") and state.settings != table.state.settings
            if changed.saved:
                characters.save_house_rule(self._db, self._owner, state.game, changed.setting, changed.value)
        depth = table.ledger.undo_depth
        if state != table.state:
            depth += 1
            encounters.push_undo(self._db, table, depth, self._place.n)
        line = transcribe(table.fight, command, events)
        return self._commit(
            table,
            state,
            line,
            events,
            tape.rolls,
            afresh=afresh,
            dice=table.ledger.dice + len(tape.rolls),
            digest=chained(table.ledger.digest or "", ((each.n or 0, each.sides, each.value) for each in tape.rolls)),
            has_secrets=table.ledger.has_secrets or line.secret,
            undo_depth=depth,
        )

    def undo(self) -> Outcome:
        table = self._table()
        popped = encounters.pop_undo(self._db, table)
        undone = popped and history.entry(self._db, table.channel, popped[0])
        if not popped or not undone:
            raise Refusal(f"There is nothing left to undo. /undo goes back up to {encounters.UNDO_DEPTH} commands.")
        if self._origin.user not in table.ledger.gms:
            if undone.by is None or undone.by.user != self._origin.user:
                raise Refusal("The last command was not yours, so only a GM can undo it.")
            if undone.rolls:
                raise Refusal("Your last command rolled dice, so only a GM can undo it.")
        history.mark_undone(self._db, table.channel, undone.n, self._place.participant, self._origin.name)
        state, depth = rewound(table.state, popped[1]), table.ledger.undo_depth - 1
        outcome = self._commit(table, state, Line("undo"), [e.Undone(undone.n)], afresh=True, undo_depth=depth)
        return replace(outcome, undone=undone, undone_cards=tuple(encounters.cards_of(self._db, table.id, undone.n)))

    def name_gm(self, user: int, name: str, remove: bool) -> Outcome:
        table = self._table()
        require_gm_or_manager(table, self._origin, "encounter gm")
        if (user in table.ledger.gms) != remove:
            raise Refusal(f"{name} is {'not' if remove else 'already'} a GM of this encounter.")
        gms = tuple(each for each in table.ledger.gms if each != user) if remove else (*table.ledger.gms, user)
        if not gms:
            raise Refusal("An encounter needs a GM. Name another first, or use /encounter close.")
        if len(gms) > MOST_GMS:
            raise Refusal(f"An encounter can have at most {MOST_GMS} GMs.")
        history.enrol(self._db, table.channel, user, name)
        line = line_of("encounter gm", user=f"<@{user}>", remove=remove)
        outcome = self._commit(table, table.state, line, [e.GmNamed(remove, words=name)], gms=gms)
        return replace(outcome, handed_over=tuple(attention.handed_over(table, outcome.table)))

    def close(self, ticket: Ticket) -> Outcome:
        table = self._table(ticket)
        require_gm_or_manager(table, self._origin, "encounter close")
        characters.write_back_wounds(self._db, wounds_to_write_back(table.state))
        state = structs.replace(table.state, phase="closed", actions=(), exchanges=())
        return self._commit(table, state, Line("encounter close"), [e.Closed()])

    def roll(self, dice: str, secret: bool) -> Entry:
        tape = Tape(self._die or system_die)
        events = roll_requests(parse(dice), tape, secret=secret)
        table = encounters.open_table(self._db, self._origin.channel)
        line = structs.replace(line_of("roll", dice=tidy(dice)), secret=secret)
        if secret:
            line = structs.replace(line, options=(*line.options, ("secret", "True")))
        return self._append(table, line, events, tape.rolls, {})

    def heal_character(self, character_id: int | None, command: c.HealCharacter) -> Entry:
        character = characters.by_id(self._db, self._owner, character_id)
        check_options(GAMES[character.game], command)
        character, healed = campaign.heal_character(character, command)
        characters.save_wounds(self._db, character)
        line = line_of(command.verb, **dict(structs.replace(command, sheet=character.name).options()))
        return self._append(encounters.open_table(self._db, self._origin.channel), line, [healed], (), {})

    def erase_channel(self) -> Entry:
        require_manager(self._origin)
        if encounters.open_table(self._db, self._origin.channel):
            raise Refusal("This channel has an open encounter. Use /encounter close first.")
        erasure.erase_channel(self._db, self._origin.channel)
        # Numbering goes on, so that a button on an old entry never meets a new one.
        self._place = history.reserve(self._db, self._origin)._replace(n=self._place.n)
        return self._append(None, Line("privacy"), [e.HistoryErased()], (), {})

    def deadline(self) -> Outcome | Reminder | None:
        """Settle what is longest overdue. With nothing overdue, the reminder is for nobody."""
        table = encounters.open_table(self._db, self._origin.channel)
        if table is None:
            return None
        for due, exchange in sorted(attention.timeouts(table)):
            if due <= self._origin.time:
                return self.play(c.Defend("auto", exchange=exchange, timed_out=True))
        overdue = [each for due, each in attention.reminders(table) if due <= self._origin.time]
        table = replace(table, ledger=structs.replace(table.ledger, reminded=(*table.ledger.reminded, *overdue)))
        encounters.save(self._db, table, attention.next_deadline(table))
        return Reminder(table, overdue)

    def _commit(
        self,
        before: Table,
        state: State,
        line: Line,
        events: Sequence[e.Event],
        rolls: Sequence[Roll] = (),
        *,
        afresh: bool = False,
        **changes: object,
    ) -> Outcome:
        ledger = structs.replace(before.ledger, revision=before.ledger.revision + 1, **changes)
        table = replace(before, state=state, ledger=ledger)
        by = table.caller(self._origin.user)
        ledger, pings = attention.noticed(before.fight, table, by, self._origin.time, afresh=afresh)
        table = replace(table, ledger=ledger)
        encounters.save(self._db, table, attention.next_deadline(table))
        known, names = before.names, table.names
        if new := {fighter: name for fighter, name in names.items() if known.get(fighter) != name}:
            history.name_fighters(self._db, table.channel, table.id, new, self._place.participant, self._place.n + 1)
        return Outcome(table, self._append(table, line, events, rolls, names | known), pings)

    def _append(
        self, table: Table | None, line: Line, events: Sequence[e.Event], rolls: Sequence[Roll], names: dict[int, str]
    ) -> Entry:
        origin = self._origin
        entry = Entry(
            n=self._place.n,
            encounter=table.id if table else None,
            time=origin.time,
            by=None if origin.user is None else Person(origin.user, origin.name),
            line=line,
            rolls=tuple(rolls),
            events=tuple(events),
            names=names,
            dice_so_far=table.ledger.dice if table else None,
        )
        history.append(self._db, origin, self._place, entry)
        return entry
