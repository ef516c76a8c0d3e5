"""Counting the friends in a melee (S31)."""

from rules.errors import within
from rules.shadowrun.model import FriendCounted, ShadowrunFight, ShadowrunFighter
from rules.shadowrun.settings import FRIENDS

MOST_FRIENDS = 4
_MOST_NAMED = 8  # on each side


def count(
    fight: ShadowrunFight, attacker: ShadowrunFighter, target: ShadowrunFighter, typed: int | None
) -> tuple[int, tuple[FriendCounted, ...]]:
    """How many more friends the attacker has, and who was counted."""
    if typed is not None or fight.setting(FRIENDS) == "typed" or attacker.side == target.side:
        return within("The lead in friends", typed or 0, -MOST_FRIENDS, MOST_FRIENDS), ()
    helping, hindering = _side_mates_on(fight, attacker, target), _side_mates_on(fight, target, attacker)
    if not helping and not hindering:
        return 0, ()
    figure = max(-MOST_FRIENDS, min(MOST_FRIENDS, len(helping) - len(hindering)))
    return figure, (*_named(helping, target), *_named(hindering, attacker))


def _side_mates_on(fight: ShadowrunFight, fighter: ShadowrunFighter, opponent: ShadowrunFighter) -> list[int]:
    return [mate.id for mate in fight.those_on(opponent) if mate.side == fighter.side and mate.id != fighter.id]


def _named(mates: list[int], opponent: ShadowrunFighter) -> list[FriendCounted]:
    named = mates[:_MOST_NAMED]
    more = len(mates) - len(named)
    return [FriendCounted(more if mate == named[-1] else 0, fighter=mate, other=opponent.id) for mate in named]
