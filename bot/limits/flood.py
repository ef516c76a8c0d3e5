"""Slowing a user who floods the bot."""

import logging
import math
import time
from typing import Literal, NamedTuple
from weakref import WeakValueDictionary

from bot.limits.slots import Slots

Verdict = Literal["admitted", "refused", "ignored"]

_PRUNE_ABOVE = 1000
log = logging.getLogger(__name__)


class Rate(NamedTuple):
    burst: int
    per_second: float


USUAL_RATE = Rate(burst=200, per_second=2)
# A refusal costs a request, as a command does. A person who goes on tapping still gets one for each tap.
_REFUSALS = Rate(burst=10, per_second=2)
_SUGGESTIONS_A_COMMAND = 5  # typing asks for them at every few letters
_TURNS_A_BURST = 50  # so that others get in between: 4 commands at a time, at the usual rate
_WARNINGS = Rate(burst=1, per_second=1 / 600)


class _Buckets:
    """A token bucket for each user, kept as the time at which it will be full again."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._full_at: dict[int, float] = {}

    def take(self, user: int) -> bool:
        now, (burst, per_second) = time.monotonic(), self._rate
        full_at = max(now, self._full_at.get(user, now))
        if full_at - now > (burst - 1) / per_second:
            return False
        if user not in self._full_at and len(self._full_at) > _PRUNE_ABOVE:
            self._full_at = {each: at for each, at in self._full_at.items() if at > now}
        self._full_at[user] = full_at + 1 / per_second
        return True


class FloodLimit:
    def __init__(self, rate: Rate) -> None:
        self.rate = rate
        self._commands, self._refusals, self._warnings = map(_Buckets, (rate, _REFUSALS, _WARNINGS))
        self._suggestions = _Buckets(rate._replace(per_second=rate.per_second * _SUGGESTIONS_A_COMMAND))
        self._slots: WeakValueDictionary[int, Slots] = WeakValueDictionary()

    def slots_of(self, user: int) -> Slots:
        """For the commands that are admitted, which wait only behind that user's own."""
        return self._slots.setdefault(user, Slots(math.ceil(self.rate.burst / _TURNS_A_BURST)))

    def judge(self, user: int) -> Verdict:
        if self._commands.take(user):
            return "admitted"
        self._warn(user)
        return "refused" if self._refusals.take(user) else "ignored"

    def admits_suggestions(self, user: int) -> bool:
        if not (admitted := self._suggestions.take(user)):
            self._warn(user)
        return admitted

    def _warn(self, user: int) -> None:
        if self._warnings.take(user):
            log.warning("User %d is flooding the bot, and is being slowed", user)
