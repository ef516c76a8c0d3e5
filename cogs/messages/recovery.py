"""After a kill. The ids of the last messages may not have been stored, and the last commands never shown."""

from collections.abc import Sequence
from functools import partial

import discord

from bot.encounters import reading
from bot.encounters.aftermath import aftermath_of
from bot.store.database import Database
from bot.store.records import Encounter, Entry
from cogs.messages.cards import Cards
from cogs.messages.ledger import Ledger
from cogs.views import post
from cogs.views.fight import card
from cogs.views.fight.closing import closing
from cogs.views.fight.results import missed
from cogs.views.fight.turn_card import is_turn_card
from cogs.views.fight.waiting_card import own_wait
from cogs.views.reports.damage import told_or_damaged
from rules.commands import Close
from rules.events import Undone
from rules.record.fairness import RESTORED_LINE

_WAITING, _TURN, _OPENING = ("defend", "karma"), ("pass",), ("join",)  # a route that each kind of card always has


async def recover(ledger: Ledger, cards: Cards, entries: Sequence[Entry], database: Database) -> bool:
    """Learn what is in the channel, and owe what is not. False if a command came in between."""
    encounter = ledger.encounter
    undos = [(entry, event.entry) for entry in entries for event in entry.events if isinstance(event, Undone)]
    undone = [(entry, await database.read(reading.taken_back, encounter, n)) for entry, n in undos]
    recap = None if encounter.is_open else closing(encounter, *await aftermath_of(database, encounter))
    seen = await ledger.channel.latest_messages()
    if not ledger.is_settled_at(encounter):
        return False
    for undo, (entry, messages) in undone:
        if entry:
            cards.undo(entry, undo, messages)
    had_cards = set(ledger.posted.cards)
    for entry in entries:
        _reuse_card(ledger, entry)
    surplus = _adopt(ledger, seen) if seen else []
    had_cards.update(ledger.posted.cards)
    last = entries[-1].n if entries else ledger.posted.shown or 0  # a restore may have taken later ones away
    numbered = {(n, message.id) for message in seen for n in post.numbers_on(message) if n <= last}
    ledger.unsaved_cards |= numbered
    for entry in entries:
        has_card = not had_cards.isdisjoint(card.exchanges_settled(entry)) or entry.n in dict(numbered)
        is_closing = entry.line.verb == Close.slash
        tell = partial(missed, encounter=encounter, has_card=has_card)
        result = recap.numbered(entry.n) if recap and is_closing else told_or_damaged(tell, entry)
        if result and not any(_shows(message, entry, result) for message in seen):
            cards.owed[entry.n] = result
    for message in surplus:
        await ledger.channel.delete(message)
    if not seen and cards.owed and (stored := ledger.posted.turn_card):
        # It may have become the first of these results already, so it is not for deleting.
        ledger.posted.turn_card = None
        await cards.put_owed_on(stored)
    return True


def _reuse_card(ledger: Ledger, entry: Entry) -> None:
    """A question for the user who gave the last answer goes on the same card, and may be there already."""
    encounter, posted = ledger.encounter, ledger.posted
    asking, answered = own_wait(entry, encounter), card.exchanges_answered(entry)
    if not (asking and answered and entry.by) or answered[0] not in posted.cards:
        return
    if entry.by.user == encounter.player_of(encounter.fight[asking.waits_for].owner):
        posted.cards.setdefault(asking.id, posted.cards.pop(answered[0]))


def _shows(message: discord.Message, entry: Entry, result: post.Post) -> bool:
    """A run may bear the same number as the card before it, and a restore that of a command which it took away."""
    if entry.line == RESTORED_LINE:
        return message.content == result.text
    headings = {field.name for embed in message.embeds for field in embed.fields}
    is_run = result.embed is not None and not result.embed.title and not result.text
    has_run = bool(result.embed and result.embed.fields and result.embed.fields[0].name in headings)
    return entry.n in post.numbers_on(message) and (has_run or not is_run)


def _adopt(ledger: Ledger, seen: Sequence[discord.Message]) -> list[int]:
    """Take the newest card of each kind for the current one. Returns the others."""
    encounter, posted, channel = ledger.encounter, ledger.posted, ledger.channel
    channel.note_posted(seen[0].id)
    in_sight = {each.id for each in seen}
    posted.cards = {exchange: message for exchange, message in posted.cards.items() if message not in in_sight}
    surplus, turn_cards, waiting = [], [], dict[int, int]()
    for message in seen:
        if ids := _ids_on(message, encounter, _WAITING):
            if waiting.setdefault(int(ids[1]), message.id) != message.id:
                surplus.append(message.id)
        elif ids := _ids_on(message, encounter, _TURN):
            turn_cards.append((message.id, int(ids[1])))
        elif is_turn_card(message):  # one that only waits for answers has no Pass
            turn_cards.append((message.id, posted.card_number if message.id == posted.turn_card else 0))
        elif _ids_on(message, encounter, _OPENING):
            posted.opening = posted.opening or message.id
    posted.cards |= waiting
    posted.turn_card, posted.card_number = turn_cards[0] if turn_cards else (None, posted.card_number)
    return surplus + [message for message, _ in turn_cards[1:]]


def _ids_on(message: discord.Message, encounter: Encounter, routes: Sequence[str]) -> list[str]:
    buttons = post.routes_on(message)
    return next((ids for route, *ids in buttons if route in routes and ids[0] == str(encounter.id)), [])
