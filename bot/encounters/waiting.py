"""Whose move it is, and since when: turn cards, pings, timeouts and reminders (C19)."""

from collections.abc import Iterable, Iterator

from bot.store.records import Encounter, Tracking
from rules.commands import Caller
from rules.engine import automatic, sides, who
from rules.frozen import replace
from rules.game import GameFight
from rules.model import Action, Exchange, Fighter
from rules.settings import COMMON_SETTINGS, IDLE, REMIND, TIMEOUT, Setting, seconds


def owed(fight: GameFight) -> dict[int, Fighter]:
    """Each exchange and action that the fight waits on, with the fighter who owes it."""
    defenses = {exchange.id: fight[exchange.waits_for] for exchange in fight.exchanges}
    actions = [] if sides.is_decided(fight) else automatic.awaited(fight)  # nobody owes one in a decided fight (C33)
    return defenses | {action.id: fight[action.fighter] for action in actions}


def handed_over(before: Encounter, after: Encounter) -> list[int]:
    """What the fight waits on that is now up to another user, who has not been pinged for it."""
    was = {each: before.player_of(fighter.owner) for each, fighter in owed(before.fight).items()}
    now = {each: after.player_of(fighter.owner) for each, fighter in owed(after.fight).items()}
    return [each for each, player in now.items() if player not in (None, was.get(each, player))]


def _moment(fight: GameFight, ready: Iterable[Action]) -> object:
    """When this changes, the turn card is out of date."""
    if fight.phase != "fighting":
        return fight.phase
    if fight.free_turns:
        return fight.turn, min((action.rank for action in who.pending_actions(fight)), default=None)
    return fight.turn, [(action.id, action.left, action.moved) for action in ready]


def tracked(
    before: GameFight, encounter: Encounter, by: Caller, now: float, *, afresh: bool
) -> tuple[Tracking, tuple[int, ...]]:
    """The tracking after a change, and the users whom the change brought up. `afresh` restarts every deadline."""
    fight, tracking = encounter.fight, encounter.tracking
    was_ready, ready = {action.id: action for action in who.ready(before)}, who.ready(fight)
    came_up = [action for action in ready if action.id not in was_ready]
    if fight.free_turns and fight.turn > before.turn:
        came_up = fight.actions
    if (decided := sides.is_decided(fight)) != sides.is_decided(before):
        came_up = came_up or ready
    fighters = [] if decided else [fight[action.fighter] for action in came_up]
    if any(map(automatic.has_orders, fighters)) and _orders_are_playing(fight):
        fighters = [each for each in fighters if not automatic.has_orders(each)]
    players = (encounter.player_of(each.owner) for each in fighters if not (by.user and who.belongs_to(each, by)))
    pings = tuple(dict.fromkeys(user for user in players if user is not None and user != by.user))
    moved_on = _moment(fight, ready) != _moment(before, was_ready.values())
    if pings or moved_on:
        alike = 0 if moved_on else tracking.turn_cards_alike + 1
        tracking = replace(tracking, card_number=tracking.card_number + 1, turn_cards_alike=alike, pings=pings)
    if by.user and _wait(encounter, IDLE):
        afresh = afresh or _is_deserted(before, tracking)
        tracking = replace(tracking, attended=min(before.turn, fight.turn))
    since = {} if afresh else tracking.owed_since
    timed = owed(fight) if fight.settings and any(waits(encounter)) else {}
    return replace(
        tracking,
        owed_since={each: since.get(each, now) for each in timed},
        reminded=tuple(each for each in tracking.reminded if each in since and each in timed),
    ), pings


def _orders_are_playing(fight: GameFight) -> bool:
    """Orders that could act now and have not were stopped, by an undo or after three turns."""
    return not automatic.orders_rest(fight) and automatic.next_by_orders(fight) is None


def _is_deserted(fight: GameFight, tracking: Tracking) -> bool:
    """Whether a whole turn has gone by without a command from a person."""
    return fight.turn > tracking.attended + 1


def idle_has_stopped(encounter: Encounter) -> bool:
    return bool(_wait(encounter, IDLE)) and _is_deserted(encounter.fight, encounter.tracking)


def waits(encounter: Encounter) -> list[int]:
    """The length of each timed setting."""
    return [_wait(encounter, each) for each in COMMON_SETTINGS if each.timed]


def _wait(encounter: Encounter, setting: Setting[str]) -> int:
    return seconds(setting.among(settings)) if (settings := encounter.state.settings) else 0


def timeouts(encounter: Encounter) -> Iterator[tuple[float, Exchange]]:
    """When each waiting exchange is resolved by the bot."""
    if wait := _wait(encounter, TIMEOUT):
        since = encounter.tracking.owed_since
        yield from ((since[each.id] + wait, each) for each in encounter.state.exchanges if each.id in since)


def idlers(encounter: Encounter) -> Iterator[tuple[float, int]]:
    """When each fighter's action is played by the bot."""
    if (wait := _wait(encounter, IDLE)) and not _is_deserted(fight := encounter.fight, encounter.tracking):
        for action in who.ready(fight):
            if action.id in encounter.tracking.owed_since and not automatic.busy_quarry(fight, fight[action.fighter]):
                yield encounter.tracking.owed_since[action.id] + wait, action.fighter


def reminders(encounter: Encounter) -> Iterator[tuple[float, int]]:
    if wait := _wait(encounter, REMIND):
        since = encounter.tracking.owed_since
        yield from ((since[each] + wait, each) for each in since if each not in encounter.tracking.reminded)


def next_deadline(encounter: Encounter) -> float | None:
    if not encounter.tracking.owed_since:
        return None
    return min((due for due, _ in (*timeouts(encounter), *idlers(encounter), *reminders(encounter))), default=None)
