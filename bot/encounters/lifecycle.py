"""Opening an encounter, naming its GMs, and closing it."""

import secrets

from bot.encounters import revealing
from bot.encounters.permissions import require_gm_or_manager
from bot.encounters.playing import play
from bot.encounters.transaction import Transaction
from bot.encounters.waiting import handed_over
from bot.store import characters, encounters, history, parties
from bot.store.records import Outcome, Tracking
from rules import commands as c
from rules import events as e
from rules.campaign.wounds import kept_at_closing
from rules.engine import quick_fight
from rules.errors import Refusal
from rules.frozen import replace
from rules.model import State
from rules.names import clean_name
from rules.record.fairness import SEED_BYTES, commitment
from rules.record.transcript import CommandLine, line_of
from rules.settings import at_opening
from rules.terms import GameId

LONGEST_TITLE = 80
MOST_GMS = 20


def open_encounter(transaction: Transaction, command: c.Open, *, practice: bool = False) -> Outcome:
    if existing := transaction.open_encounter():
        raise Refusal(
            f"This channel already has an open encounter, {existing.name}. "
            "Its GM can end it with /encounter close, or you can use a thread."
        )
    db, game, name = transaction.db, command.rules, command.name
    command = replace(command, name=name and clean_name(name, "An encounter's name", LONGEST_TITLE))
    settings = at_opening(characters.house_rules(db, transaction.owner, game), command.by_post)
    state = State(game=game, settings={**settings, "wounds": "practice"} if practice else settings)
    seed = secrets.token_bytes(SEED_BYTES)
    created = encounters.create(db, transaction.origin, transaction.slot.participant or 0, command.name, seed, state)
    opened = replace(created, tracking=Tracking(gms=(transaction.owner.user,), digest=commitment(seed)))
    line = CommandLine(command.verb, tuple((option, str(value)) for option, value in command.options()))
    return transaction.commit(command, created, opened, line, [e.Opened(game, name=opened.name)])


def start_quick_fight(transaction: Transaction, game: GameId, attack: c.Attack, sheet: str | None) -> Outcome:
    """Each step is an entry of its own, so `/undo` takes back only the attack. Returns the last (C30)."""
    outcome, origin = open_encounter(transaction, c.Open(game), practice=True), transaction.origin
    owned, by = characters.owned(transaction.db, transaction.owner), outcome.encounter.caller(origin.user)
    join = c.Join(sheet=sheet, display_name=origin.name, characters=owned, by=by)
    for command in quick_fight.commands_for(outcome.encounter.state, join, attack):
        transaction.begin_next_entry()
        outcome = play(transaction, command)
    return outcome


def name_gm(transaction: Transaction, user: int, name: str, remove: bool) -> Outcome:
    before, command = transaction.encounter(), c.NameGm(user, name, remove)
    require_gm_or_manager(before, transaction.origin, command.verb)
    if before.is_gm(user) != remove:
        raise Refusal(f"{name} is {'not' if remove else 'already'} a GM of this encounter.")
    gms = tuple(each for each in before.tracking.gms if each != user) if remove else (*before.tracking.gms, user)
    if not gms:
        raise Refusal("An encounter needs a GM. Name another first, or use /encounter close.")
    if len(gms) > MOST_GMS:
        raise Refusal(f"An encounter can have at most {MOST_GMS} GMs.")
    history.enrol(transaction.db, before.channel, user, name)
    after = replace(before, tracking=replace(before.tracking, gms=gms))
    line = line_of(command.verb, user=f"<@{user}>", remove=remove)
    outcome = transaction.commit(command, before, after, line, [e.GmNamed(remove, member=name)])
    return replace(outcome, handed_over=tuple(handed_over(before, after)))


def close(transaction: Transaction, *, reveal: bool = False) -> Outcome:
    before, command = transaction.encounter(), c.Close()
    require_gm_or_manager(before, transaction.origin, command.verb)
    after = replace(before, state=replace(before.state, phase="closed", actions=(), exchanges=()))
    events: list[e.Event] = [e.Closed()]
    if reveal:
        revealing.require_may_reveal(before, transaction.origin)
        after, events = revealing.revealed(after), [*events, e.Revealed()]
    characters.write_back_wounds(transaction.db, kept := kept_at_closing(before.state))
    parties.form(transaction.db, before.tracking.gms, kept)
    return transaction.commit(command, before, after, CommandLine(command.verb), events)
