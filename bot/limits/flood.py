"""Slowing a user who floods the bot."""

import time
from typing import NamedTuple

_PRUNE_ABOVE = 1000


class Rate(NamedTuple):
    burst: int
    per_second: float


USUAL_RATE = Rate(burst=200, per_second=2)


class FloodLimit:
    """A token bucket for each user, kept as the time at which it will be full again."""

    def __init__(self, rate: Rate) -> None:
        self.rate = rate
        self._full_at: dict[int, float] = {}

    def admits(self, user: int) -> bool:
        now = time.monotonic()
        full_at = max(now, self._full_at.get(user, now)) + 1 / self.rate.per_second
        if full_at - now > self.rate.burst / self.rate.per_second:
            return False
        if user not in self._full_at and len(self._full_at) > _PRUNE_ABOVE:
            self._full_at = {each: at for each, at in self._full_at.items() if at > now}
        self._full_at[user] = full_at
        return True
