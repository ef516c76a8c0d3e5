"""Reading history, as one user may see it. These run on the read-only connection."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from bot.store import encounters, history
from bot.store.records import Encounter, Entry, Posted, Tracking
from rules.commands import HealCharacter, HealParty, RestParty
from rules.frozen import replace
from rules.queries.secrecy import Secrecy

_MOST_RECENT = 200
_NO_PART_OF_A_FIGHT = ("roll", HealCharacter.slash, HealParty.slash, RestParty.slash)


def _trackings(db: Connection) -> Callable[[int | None], Tracking]:
    """Each encounter's is read once."""
    return cache(lambda encounter: encounters.tracking_of(db, encounter or 0))


def for_reader(db: Connection, user: int, entries: Iterable[Entry]) -> list[Entry]:
    tracking_of = _trackings(db)

    def as_seen(entry: Entry) -> Entry:
        tracking = tracking_of(entry.encounter)
        is_hidden = tracking.has_secrets and user not in tracking.gms
        if entry.line.verb == "roll":  # a secret roll is never revealed
            may_see = not entry.line.secret or (entry.by and entry.by.user == user) or user in tracking.gms
        else:
            may_see = not is_hidden
        entry = entry if may_see else entry.under(Secrecy(lifted=False))
        if not is_hidden:
            return entry
        # Gaps in the dice's numbers would tell how many a secret NPC rolls.
        return replace(entry, rolls=tuple(replace(roll, n=None) for roll in entry.rolls), dice_so_far=None)

    return [as_seen(entry) for entry in entries]


class Page(NamedTuple):
    entries: list[Entry]
    has_more: bool


def page(
    db: Connection,
    wanted: history.Filter,
    user: int,
    cursor: int | None,
    limit: int,
    *,
    forward: bool = False,
    abridged: bool = False,
) -> Page:
    if wanted.only_rulings:
        secret = encounters.with_secrets(db, wanted.channel)
        wanted = wanted._replace(hidden=tuple(each for each, tracking in secret.items() if user not in tracking.gms))
    entries = history.page(db, wanted, cursor, limit, forward=forward, abridged=abridged)
    has_more = bool(entries and history.sizes(db, wanted, entries[-1].n, 1, forward=forward))
    return Page(for_reader(db, user, entries), has_more)


def one_entry(db: Connection, channel: int, user: int, n: int) -> Entry | None:
    entry = history.entry(db, channel, n)
    return entry and for_reader(db, user, [entry])[0]


def settling_entry(db: Connection, encounter: Encounter, exchange: int) -> Entry | None:
    """The recent entry that resolved or dropped an exchange. There is none if it was undone."""
    for entry in islice(history.walk(db, history.Filter(encounter.channel, encounter.id), None), _MOST_RECENT):
        if any(event.exchange == exchange and event.recap for event in entry.events):
            return entry
    return None


def posted_and_unshown(db: Connection) -> dict[int, tuple[Posted, list[Entry]]]:
    """By encounter: its messages, and its commands that may never have reached the channel."""
    found = {}
    for encounter, channel, posted in encounters.all_posted(db):
        entries = history.walk(db, history.Filter(channel, encounter), posted.shown, forward=True)
        since = () if posted.shown is None else islice(entries, _MOST_RECENT)
        found[encounter] = posted, [each for each in since if each.line.verb not in _NO_PART_OF_A_FIGHT]
    return found


def taken_back(db: Connection, encounter: Encounter, n: int) -> tuple[Entry | None, list[int]]:
    """An undone entry, and the messages that show it."""
    return history.entry(db, encounter.channel, n), encounters.cards_of(db, encounter.id, n)


def to_export(db: Connection, channel: int, encounter_id: int | None) -> tuple[Encounter | None, int]:
    """The encounter (by default the latest), and the number of the last entry that goes with that state of it."""
    is_latest = encounter_id in (None, encounters.open_id_in(db, channel))
    encounter = encounters.latest_in(db, channel) if is_latest else encounters.by_id(db, encounter_id or 0)
    return encounter, history.last_n(db, channel)


def tally(db: Connection, channel: int, after: int, limit: int) -> tuple[Counter[tuple[int, int]], int | None]:
    """How often each face of each die came up in the next entries, and the last of those. Secret dice are left out."""
    rows = history.rolls_after(db, channel, after, limit)
    tracking_of = _trackings(db)
    faces = Counter(
        (roll.sides, roll.value)
        for _, encounter, rolls in rows
        for roll in rolls
        if not roll.secret or (roll.n is not None and not tracking_of(encounter).has_secrets)
    )
    return faces, rows[-1][0] if rows else None
