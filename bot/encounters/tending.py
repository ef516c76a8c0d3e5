"""A GM heals the party or lets it rest, in the open (C37)."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from bot.encounters.transaction import Transaction
from bot.store import characters, history, parties
from bot.store.records import Entry
from rules import commands as c
from rules.campaign import party, rest, wounds
from rules.campaign.party import Member
from rules.campaign.time_span import as_typed, read_minutes
from rules.dice import Roll
from rules.engine.checking import require_known_options
from rules.errors import Refusal, listing
from rules.events import Event, Healed, Rested
from rules.frozen import replace
from rules.games import GAMES
from rules.record.transcript import line_of

MOST_RESTING = 200  # hurt characters at once, since their dice are rolled on the writer's thread
_NOT_YET = "An open encounter's wounds count once it closes; until then, use /gm heal there."


class Tended(NamedTuple):
    entry: Entry
    members: list[Member]  # whom it did anything for


def heal(transaction: Transaction, command: c.HealParty) -> Tended:
    members = _members(transaction, command.sheet)
    events, healed = [], []
    for member in _of_a_game_that_takes(command, members):
        with suppress(wounds.NothingToHeal):
            character, event = wounds.heal_character(member.character, command)
            characters.save_wounds(transaction.db, character)
            events.append(_about(transaction, member, event))
            healed.append(member)
    if not healed:
        who = members[0].name if len(members) == 1 else "The party"
        raise Refusal(f"{wounds.NothingToHeal(who, command)} {_NOT_YET}")
    return Tended(_append(transaction, command, members, events), healed)


def let_rest(transaction: Transaction, command: c.RestParty) -> Tended:
    members, minutes = _members(transaction, command.sheet), read_minutes(command.time)
    resting, dice, events = able_to_rest(members), transaction.unseeded_dice(), list[Event]()
    for member in members:
        character, rested, working = rest.rest(member.character, minutes, dice)
        if not rested.passed_over:
            characters.save_wounds(transaction.db, character)
        events += [_about(transaction, member, rested), *working]
    command = replace(command, time=as_typed(minutes))
    return Tended(_append(transaction, command, members, events, dice.rolls), resting)


def able_to_rest(members: Sequence[Member]) -> list[Member]:
    reasons = [(each, rest.passed_over_as(each.character)) for each in members]
    resting = [each for each, why in reasons if not why]
    if not resting:
        states = listing((f"{each.name} is {why}" for each, why in reasons), "and")
        advice = _NOT_YET if all(why == "unhurt" for _, why in reasons) else "/party heal does what rest cannot."
        raise Refusal(f"Rest would heal nobody: {states}. {advice}")
    if len(resting) > MOST_RESTING:
        raise Refusal(
            f"At most {MOST_RESTING} hurt characters can rest at once, and the party has {len(resting)}. "
            "Name one with sheet:, or use /party remove for those who no longer play."
        )
    return resting


def _members(transaction: Transaction, typed: str | None) -> list[Member]:
    return party.to_tend(transaction.owner.user, parties.seen_by(transaction.db, transaction.owner), typed)


def _of_a_game_that_takes(command: c.HealParty, members: Sequence[Member]) -> list[Member]:
    """In a party of both games, `location:` is for the one and `track:` for the other."""
    games, refusals = dict.fromkeys(each.character.game for each in members), {}
    for game in games:
        try:
            require_known_options(GAMES[game], command)
        except Refusal as refusal:
            refusals[game] = refusal
    if len(refusals) == len(games):
        raise refusals[members[0].character.game]
    return [each for each in members if each.character.game not in refusals]


def _about(transaction: Transaction, member: Member, event: Healed | Rested) -> Event:
    """The owner becomes a participant of this channel, by which their erasure finds the name."""
    owner = history.enrol(transaction.db, transaction.origin.channel, member.owner, member.owner_name)
    return replace(event, character=member.name, owner=owner)


def _append(
    transaction: Transaction,
    command: c.HealParty | c.RestParty,
    members: Sequence[Member],
    events: Sequence[Event],
    rolls: Sequence[Roll] = (),
) -> Entry:
    options = dict(command.options()) | {"sheet": command.sheet and members[0].name}
    return transaction.append(
        transaction.open_encounter(), line_of(command.verb, secret=False, **options), events, rolls
    )
