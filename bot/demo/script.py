"""The lines of a demo script (docs/demo.md)."""

import re
from typing import NamedTuple

_STEP = re.compile(r"([\w.]{1,32})(?:@([\w-]{1,32}))?\s+(/.+|\[.+\]|\{.+\}|<.+>)")
_DICE = re.compile(r"\s\|\s*((?:d[0-9]{1,5}(?:\s+[0-9]{1,5})+[\s,]*)+)$")


class ScriptError(Exception):
    """A line that cannot be played."""


class Step(NamedTuple):
    user: str
    channel: str
    action: str
    faces: dict[int, list[int]]  # by the number of sides


def read_step(line: str) -> Step:
    faces: dict[int, list[int]] = {}
    if dice := _DICE.search(line):
        line = line[: dice.start()]
        for group in dice[1].split("d")[1:]:
            sides, *values = map(int, group.replace(",", " ").split())
            if not all(1 <= value <= sides for value in values):
                raise ScriptError(f"a d{sides} has faces from 1 to {sides}")
            faces.setdefault(sides, []).extend(values)
    step = _STEP.fullmatch(line.strip())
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
