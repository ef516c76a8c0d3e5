"""Commands that go into a channel's history whether or not an encounter is open."""

from bot.encounters.permissions import require_manager
from bot.encounters.transaction import Transaction
from bot.store import characters, erasure, history
from bot.store.encounters import NO_ENCOUNTER, readable_in
from bot.store.records import Entry
from rules import commands as c
from rules import events as e
from rules.campaign import wounds
from rules.engine.apply import apply
from rules.engine.checking import require_known_options
from rules.errors import Refusal
from rules.frozen import replace
from rules.games import GAMES, fight_of
from rules.model import State
from rules.notation.parse import parse
from rules.notation.roll import roll_requests
from rules.record.transcript import CommandLine, line_of, transcribe
from rules.tactics.usual import TACTICS


def roll(transaction: Transaction, dice: str, secret: bool) -> Entry:
    recorded = transaction.unseeded_dice()
    events = roll_requests(parse(dice), recorded, secret=secret)
    line = line_of("roll", dice=dice, secret=secret)
    return transaction.append(readable_in(transaction.db, transaction.origin.channel), line, events, recorded.rolls)


def check(transaction: Transaction, command: c.Check) -> Entry:
    """With no encounter, the command itself has to tell the game, and the dice are those of `/roll`."""
    if command.rating is None or command.actor is not None:
        raise Refusal(f"{NO_ENCOUNTER} Without one, /check takes rating: and no fighter.")
    if (command.difficulty is None) == (command.tn is None):
        raise Refusal("With no encounter open, give either difficulty: for Twilight or tn: for Shadowrun.")
    state, recorded = State(game="twilight" if command.difficulty else "shadowrun"), transaction.unseeded_dice()
    _, events = apply(state, command, recorded, TACTICS)
    return transaction.append(None, transcribe(fight_of(state), command, events), events, recorded.rolls)


def heal_character(transaction: Transaction, character_id: int | None, command: c.HealCharacter) -> Entry:
    character = characters.by_id(transaction.db, transaction.owner, character_id)
    require_known_options(GAMES[character.game], command)
    character, healed = wounds.heal_character(character, command)
    characters.save_wounds(transaction.db, character)
    line = line_of(command.verb, secret=False, **dict(replace(command, sheet=character.name).options()))
    return transaction.append(transaction.open_encounter(), line, [healed])


def erase_channel(transaction: Transaction) -> Entry:
    require_manager(transaction.origin)
    if transaction.open_encounter():
        raise Refusal("This channel has an open encounter. Use /encounter close first.")
    erasure.erase_channel(transaction.db, transaction.origin.channel)
    # Numbering goes on, so that a button on an old entry never meets a new one.
    transaction.slot = history.reserve(transaction.db, transaction.origin)._replace(n=transaction.slot.n)
    return transaction.append(None, CommandLine("privacy"), [e.HistoryErased()])
