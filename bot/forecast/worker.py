"""The process that plays the bot's forecasts. It reads questions from standard input, and writes its answers out."""

import os
import pickle
import sys
import time
from queue import SimpleQueue
from threading import Thread

from rules.forecast.answer import Forecast, answer
from rules.forecast.question import ForecastQuestion

HEADER = 4  # the bytes before an answer, which give its length
_NICENESS = 5  # the bot goes first, and yet a busy machine leaves the forecast a share


def main() -> None:
    if sys.platform != "win32":  # there the bot sets it
        os.nice(_NICENESS)
    questions: SimpleQueue[tuple[ForecastQuestion, float]] = SimpleQueue()
    Thread(target=_listen, args=[questions], daemon=True).start()
    while True:
        data = pickle.dumps(_answer_within(*questions.get()))
        sys.stdout.buffer.write(len(data).to_bytes(HEADER) + data)
        sys.stdout.buffer.flush()


def _listen(questions: SimpleQueue[tuple[ForecastQuestion, float]]) -> None:
    """The pipe closes however the bot ends, and that ends this process, in the middle of a forecast too."""
    try:
        with os.fdopen(sys.stdin.fileno(), "rb") as pipe:  # not `sys.stdin`, whose lock a crash would wait for
            while True:
                questions.put(pickle.load(pipe))  # noqa: S301 (only the bot writes here)
    finally:
        os._exit(0)


def _answer_within(question: ForecastQuestion, seconds: float) -> Forecast:
    deadline = time.monotonic() + seconds
    return answer(question, lambda: time.monotonic() < deadline)


if __name__ == "__main__":
    main()
