"""The length of a rest, as people type it."""

import re
from fractions import Fraction

from rules.errors import Refusal, quote
from rules.names import fold, without_hint

HOUR, DAY = 60, 24 * 60
YEAR = 365 * DAY
_UNITS = {
    **dict.fromkeys(("m", "min", "minute"), 1),
    **dict.fromkeys(("h", "hr", "hour"), HOUR),
    **dict.fromkeys(("d", "day"), DAY),
    **dict.fromkeys(("w", "wk", "week"), 7 * DAY),
    **dict.fromkeys(("mo", "month"), 30 * DAY),
    **dict.fromkeys(("y", "yr", "year"), YEAR),
}
_COUNTS = {"a": 1, "an": 1} | {
    word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1)
}
# No third decimal, since `1,440` and `1.440` each mean two things.
_PART = re.compile(
    rf"(?P<count>[0-9]{{1,9}}(?:[.,][0-9]{{1,2}})?|(?:{'|'.join(_COUNTS)}) ) ?"
    rf"(?P<unit>{'|'.join(_UNITS)})(?:(?<![0-9 ].)s)?(?![a-z])[.,]? ?(?:and )?"
)


def read_minutes(typed: str) -> int:
    text = fold(without_hint(typed))
    if not text or _PART.sub("", text):
        raise Refusal(f"A rest takes a time with its unit, such as 90m, 8h, 3d, 2w or 1d 12h; not {quote(typed)}.")
    minutes = sum(
        Fraction(_COUNTS.get(count.strip()) or count.replace(",", ".")) * _UNITS[unit]
        for count, unit in _PART.findall(text)
    )
    if not 1 <= minutes <= YEAR:
        raise Refusal(f"A rest lasts from a minute to a year (365d), not {quote(typed)}.")
    return int(minutes)


def as_typed(minutes: int) -> str:
    """`1d 12h`."""
    parts = {"d": minutes // DAY, "h": minutes % DAY // HOUR, "m": minutes % HOUR}
    return " ".join(f"{count}{unit}" for unit, count in parts.items() if count)
