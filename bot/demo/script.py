"""The lines of a demo script (docs/demo.md)."""

import re
from contextlib import suppress
from typing import NamedTuple

from rules.errors import Refusal
from rules.settings import TIMEOUT, seconds

_STEP = re.compile(r"([\w.]{1,32})(?:@([\w-]{1,32}))?\s+(/.+|\[.+\]|\{.+\}|<.+>)")
_DICE = re.compile(r"\s\|\s*((?:d[0-9]{1,5}(?:\s+[0-9]{1,5})+[\s,]*)+)$")


class ScriptError(Exception):
    """A line that cannot be played."""


class Step(NamedTuple):
    user: str
    channel: str
    action: str
    faces: dict[int, list[int]]  # by the number of sides


class Pause(NamedTuple):
    seconds: int
    faces: dict[int, list[int]]


def read_wait(line: str) -> Pause | None:
    """None for any other line, such as one of a member called Wait."""
    line, faces = _without_dice(line)
    word, _, span = line.replace("\t", " ").partition(" ")
    if word.lower() != "wait" or _STEP.fullmatch(line):
        return None
    with suppress(Refusal):
        if length := seconds(TIMEOUT.read(span)):
            return Pause(length, faces)
    raise ScriptError("wait takes a time from 1s to 30d, such as 90s, 12h or 2d")


def _without_dice(line: str) -> tuple[str, dict[int, list[int]]]:
    faces: dict[int, list[int]] = {}
    if dice := _DICE.search(line):
        line = line[: dice.start()]
        for group in dice[1].split("d")[1:]:
            sides, *values = map(int, group.replace(",", " ").split())
            if not all(1 <= value <= sides for value in values):
                raise ScriptError(f"a d{sides} has faces from 1 to {sides}")
            faces.setdefault(sides, []).extend(values)
    return line.strip(), faces


def read_step(line: str) -> Step:
    line, faces = _without_dice(line)
    step = _STEP.fullmatch(line)
    if not step:
        raise ScriptError("write a name, then a /command, a [button], a {menu choice} or <form answers>")
    return Step(step[1].lower(), step[2] or "arena", step[3], faces)


def split_options(text: str, names: list[str]) -> dict[str, str]:
    """Cut only at the command's own option names, so that a value may hold spaces and colons."""
    marker = re.compile(rf"(?:^|\s)({'|'.join(map(re.escape, names)) or '(?!)'}):", re.IGNORECASE)
    stray, *parts = marker.split(text)
    if stray.strip():
        raise ScriptError(f"the command does not take {stray.strip()!r}; it takes {', '.join(names) or 'nothing'}")
    return {name.lower(): value.strip() for name, value in zip(parts[::2], parts[1::2], strict=True)}
