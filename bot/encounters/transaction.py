"""What each command does to a channel, from loading its encounter to writing its history."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from msgspec import structs

from bot.encounters.waiting import handed_over, next_deadline, reminders, timeouts, tracked
from bot.store import characters, encounters, erasure, history
from bot.store.records import Encounter, Entry, MadeFor, Origin, Outcome, Person, Reminder
from rules import commands as c
from rules import events as e
from rules.dice import Die, RecordedDice, Roll
from rules.engine import campaign
from rules.engine.apply import apply, check_options
from rules.engine.roster import wounds_to_write_back
from rules.engine.undo import rewound
from rules.errors import Refusal
from rules.games import GAMES
from rules.model import EncounterState, State
from rules.names import clean_name, tidy
from rules.notation.parse import parse
from rules.notation.roll import roll_requests
from rules.record.fairness import FIRST_DIE, SEED_BYTES, chained, commitment, seeded_face
from rules.record.transcript import Line, line_of, transcribe

LONGEST_TITLE = 80
MOST_GMS = 20


def require_current(encounter: Encounter, made_for: MadeFor | None) -> None:
    if made_for and made_for.encounter != encounter.id:
        raise Refusal("That button belongs to an earlier encounter. /board shows this one.")
    if made_for and made_for.prompt not in (None, encounter.tracking.prompt):
        raise Refusal("The fight has moved on since that card. Use the newest one; /board brings it back.")


def require_gm_or_manager(encounter: Encounter, origin: Origin, verb: str) -> None:
    if not origin.manages_server and origin.user not in encounter.tracking.gms:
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

    def _encounter(self, made_for: MadeFor | None = None) -> Encounter:
        encounter = encounters.required_in(self._db, self._origin.channel)
        require_current(encounter, made_for)
        return encounter

    def open(self, game: str, name: str | None) -> Outcome:
        if encounter := encounters.open_in(self._db, self._origin.channel):
            raise Refusal(
                f"This channel already has an open encounter, {encounter.name}. "
                "Its GM can end it with /encounter close, or you can use a thread."
            )
        name = name and clean_name(name, "An encounter's name", LONGEST_TITLE)
        state: State = EncounterState(game=game, settings=characters.house_rules(self._db, self._owner, game))
        seed = secrets.token_bytes(SEED_BYTES)
        encounter = encounters.create(self._db, self._origin, self._place.participant or 0, name, seed, state)
        opened = e.Opened(game, words=encounter.name)
        line = line_of("encounter open", rules=game, name=name)
        return self._commit(encounter, state, line, [opened], gms=(self._owner.user,), digest=commitment(seed))

    def play(self, command: c.Command, made_for: MadeFor | None = None) -> Outcome:
        encounter = self._encounter(made_for)
        command = structs.replace(command, by=encounter.caller(self._origin.user), entry=self._place.n)
        if isinstance(command, c.Join | c.AddNpc):
            command = structs.replace(command, characters=characters.owned(self._db, self._owner))
        recorded: RecordedDice = RecordedDice(
            self._die
            or (
                lambda sides: seeded_face(
                    encounter.seed, FIRST_DIE + encounter.tracking.dice + len(recorded.rolls), sides
                )
            ),
            encounter.tracking.dice,
        )
        state, events = apply(encounter.state, command, recorded)
        afresh = False
        if isinstance(changed := events[0], e.SettingChanged):
            afresh = changed.setting in ("timeout", "remind") and state.settings != encounter.state.settings
            if changed.saved:
                characters.save_house_rule(self._db, self._owner, state.game, changed.setting, changed.value)
        depth = encounter.tracking.undo_depth
        if state != encounter.state:
            depth += 1
            encounters.push_undo(self._db, encounter, depth, self._place.n)
        line = transcribe(encounter.fight, command, events)
        return self._commit(
            encounter,
            state,
            line,
            events,
            recorded.rolls,
            afresh=afresh,
            dice=encounter.tracking.dice + len(recorded.rolls),
            digest=chained(
                encounter.tracking.digest or "", ((each.n or 0, each.sides, each.value) for each in recorded.rolls)
            ),
            has_secrets=encounter.tracking.has_secrets or line.secret,
            undo_depth=depth,
        )

    def undo(self) -> Outcome:
        encounter = self._encounter()
        popped = encounters.pop_undo(self._db, encounter)
        undone = popped and history.entry(self._db, encounter.channel, popped[0])
        if not popped or not undone:
            raise Refusal(f"There is nothing left to undo. /undo goes back up to {encounters.UNDO_DEPTH} commands.")
        if self._origin.user not in encounter.tracking.gms:
            if undone.by is None or undone.by.user != self._origin.user:
                raise Refusal("The last command was not yours, so only a GM can undo it.")
            if undone.rolls:
                raise Refusal("Your last command rolled dice, so only a GM can undo it.")
        history.mark_undone(self._db, encounter.channel, undone.n, self._place.participant, self._origin.name)
        state, depth = rewound(encounter.state, popped[1]), encounter.tracking.undo_depth - 1
        outcome = self._commit(encounter, state, Line("undo"), [e.Undone(undone.n)], afresh=True, undo_depth=depth)
        return replace(
            outcome, undone=undone, undone_cards=tuple(encounters.cards_of(self._db, encounter.id, undone.n))
        )

    def name_gm(self, user: int, name: str, remove: bool) -> Outcome:
        encounter = self._encounter()
        require_gm_or_manager(encounter, self._origin, "encounter gm")
        if (user in encounter.tracking.gms) != remove:
            raise Refusal(f"{name} is {'not' if remove else 'already'} a GM of this encounter.")
        gms = (
            tuple(each for each in encounter.tracking.gms if each != user)
            if remove
            else (*encounter.tracking.gms, user)
        )
        if not gms:
            raise Refusal("An encounter needs a GM. Name another first, or use /encounter close.")
        if len(gms) > MOST_GMS:
            raise Refusal(f"An encounter can have at most {MOST_GMS} GMs.")
        history.enrol(self._db, encounter.channel, user, name)
        line = line_of("encounter gm", user=f"<@{user}>", remove=remove)
        outcome = self._commit(encounter, encounter.state, line, [e.GmNamed(remove, words=name)], gms=gms)
        return replace(outcome, handed_over=tuple(handed_over(encounter, outcome.encounter)))

    def close(self, made_for: MadeFor) -> Outcome:
        encounter = self._encounter(made_for)
        require_gm_or_manager(encounter, self._origin, "encounter close")
        characters.write_back_wounds(self._db, wounds_to_write_back(encounter.state))
        state = structs.replace(encounter.state, phase="closed", actions=(), exchanges=())
        return self._commit(encounter, state, Line("encounter close"), [e.Closed()])

    def roll(self, dice: str, secret: bool) -> Entry:
        recorded = RecordedDice(self._die or system_die)
        events = roll_requests(parse(dice), recorded, secret=secret)
        encounter = encounters.open_in(self._db, self._origin.channel)
        line = structs.replace(line_of("roll", dice=tidy(dice)), secret=secret)
        if secret:
            line = structs.replace(line, options=(*line.options, ("secret", "True")))
        return self._append(encounter, line, events, recorded.rolls, {})

    def heal_character(self, character_id: int | None, command: c.HealCharacter) -> Entry:
        character = characters.by_id(self._db, self._owner, character_id)
        check_options(GAMES[character.game], command)
        character, healed = campaign.heal_character(character, command)
        characters.save_wounds(self._db, character)
        line = line_of(command.verb, **dict(structs.replace(command, sheet=character.name).options()))
        return self._append(encounters.open_in(self._db, self._origin.channel), line, [healed], (), {})

    def erase_channel(self) -> Entry:
        require_manager(self._origin)
        if encounters.open_in(self._db, self._origin.channel):
            raise Refusal("This channel has an open encounter. Use /encounter close first.")
        erasure.erase_channel(self._db, self._origin.channel)
        # Numbering goes on, so that a button on an old entry never meets a new one.
        self._place = history.reserve(self._db, self._origin)._replace(n=self._place.n)
        return self._append(None, Line("privacy"), [e.HistoryErased()], (), {})

    def deadline(self) -> Outcome | Reminder | None:
        """Settle what is longest overdue. With nothing overdue, the reminder is for nobody."""
        encounter = encounters.open_in(self._db, self._origin.channel)
        if encounter is None:
            return None
        for due, exchange in sorted(timeouts(encounter)):
            if due <= self._origin.time:
                return self.play(c.Defend("auto", exchange=exchange, timed_out=True))
        overdue = [each for due, each in reminders(encounter) if due <= self._origin.time]
        encounter = replace(
            encounter, tracking=structs.replace(encounter.tracking, reminded=(*encounter.tracking.reminded, *overdue))
        )
        encounters.save(self._db, encounter, next_deadline(encounter))
        return Reminder(encounter, overdue)

    def _commit(
        self,
        before: Encounter,
        state: State,
        line: Line,
        events: Sequence[e.Event],
        rolls: Sequence[Roll] = (),
        *,
        afresh: bool = False,
        **changes: object,
    ) -> Outcome:
        tracking = structs.replace(before.tracking, revision=before.tracking.revision + 1, **changes)
        encounter = replace(before, state=state, tracking=tracking)
        by = encounter.caller(self._origin.user)
        tracking, pings = tracked(before.fight, encounter, by, self._origin.time, afresh=afresh)
        encounter = replace(encounter, tracking=tracking)
        encounters.save(self._db, encounter, next_deadline(encounter))
        known, names = before.names, encounter.names
        if new := {fighter: name for fighter, name in names.items() if known.get(fighter) != name}:
            history.name_fighters(
                self._db, encounter.channel, encounter.id, new, self._place.participant, self._place.n + 1
            )
        return Outcome(encounter, self._append(encounter, line, events, rolls, names | known), pings)

    def _append(
        self,
        encounter: Encounter | None,
        line: Line,
        events: Sequence[e.Event],
        rolls: Sequence[Roll],
        names: dict[int, str],
    ) -> Entry:
        origin = self._origin
        entry = Entry(
            n=self._place.n,
            encounter=encounter.id if encounter else None,
            time=origin.time,
            by=None if origin.user is None else Person(origin.user, origin.name),
            line=line,
            rolls=tuple(rolls),
            events=tuple(events),
            names=names,
            dice_so_far=encounter.tracking.dice if encounter else None,
        )
        history.append(self._db, origin, self._place, entry)
        return entry
