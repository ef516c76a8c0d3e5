"""Playing one line-up's fights on several cores."""

import multiprocessing
import os
import signal
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from threading import Thread
from typing import NamedTuple

from bot.config import Failure
from rules.forecast.tally import Tally, tally_of
from rules.model import State

MOST_JOBS = 61  # Windows allows a pool no more
_BATCHES_A_JOB = 50  # so that the cores finish together, and the progress bar moves
_LARGEST_BATCH = 100


class Batch(NamedTuple):
    tally: Tally
    began: float  # by a clock that all processes share
    ended: float


def usable_cores() -> int:
    return min(MOST_JOBS, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def batches(state: State, seed: str, fights: int, jobs: int) -> Iterator[Batch]:
    """As each is done."""
    size = min(_LARGEST_BATCH, fights // (jobs * _BATCHES_A_JOB) + 1)
    ranges = [range(fights)[first : first + size] for first in range(0, fights, size)]
    if jobs == 1:
        yield from (_play(state, seed, each) for each in ranges)
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_the_parent)
    try:
        yield from (each.result() for each in as_completed(pool.submit(_play, state, seed, it) for it in ranges))
    except BrokenProcessPool:
        raise Failure("A process that was playing the fights has died. Try again, with fewer --jobs.") from None
    except BaseException:  # such as Ctrl-C, which does not wait for the fights
        for child in multiprocessing.active_children():
            child.terminate()
        raise
    finally:
        pool.shutdown()


def _play(state: State, seed: str, fights: range) -> Batch:
    began = time.perf_counter()
    return Batch(tally_of(state, seed, fights), began, time.perf_counter())


def _follow_the_parent() -> None:
    """Ctrl-C is the parent's to handle. If the parent is killed, a pool's processes would wait for ever."""

    def end_with_it() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_it, daemon=True).start()
