"""Which view shows a committed command."""

from bot.store.records import Encounter, Entry
from cogs.views.fight import card
from cogs.views.fight.seeds import hash_in_small_print, restored_notice
from cogs.views.fight.waiting_card import own_wait
from cogs.views.post import Post
from rules import commands as c
from rules.record.fairness import RESTORED_LINE


def result_of(entry: Entry, encounter: Encounter) -> Post:
    return card.player_joins(entry, encounter.state.game) if entry.line.verb == c.Join.slash else card.entry_card(entry)


def missed(entry: Entry, encounter: Encounter, *, has_card: bool) -> Post | None:
    """For a command that was never answered: what the opening card and the cards of exchanges will not tell."""
    if entry.line == RESTORED_LINE:
        return restored_notice(entry)
    if encounter.state.phase == "gathering":
        return None
    if entry.line.verb == c.Open.slash:
        return Post(hash_in_small_print(encounter)).numbered(entry.n)
    answered = card.exchanges_answered(entry) if entry.line.verb in (c.Defend.slash, c.Karma.slash, "throw") else []
    if answered and not has_card:
        return card.settled_card(entry, answered[0], with_run=True)
    if answered or own_wait(entry, encounter) or entry.line.verb == c.GiveOrders.slash:
        return card.run_card(entry)
    return result_of(entry, encounter)
