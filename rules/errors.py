"""How the rules say no."""

from collections.abc import Iterable

QUOTE_LENGTH = 60
LISTED_AT_MOST = 15


class Refusal(Exception):
    """A command that cannot be carried out. The message is plain text, written for the player."""


class NoDefense(Refusal):
    """A defense that is closed for a reason which a card can give in a few words, without a name."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name} cannot defend like that: {reason}.")
        self.reason = reason


def quote(text: str) -> str:
    """What a user typed, short enough to repeat back to them."""
    text = " ".join(text.split())
    return f"“{text[:QUOTE_LENGTH]}…”" if len(text) > QUOTE_LENGTH else f"“{text}”"


def listing(items: Iterable[str], last: str = "or", most: int = LISTED_AT_MOST) -> str:
    """`a, b or c`."""
    words = list(items)
    if len(words) > most:
        words[most:] = [f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def within(label: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise Refusal(f"{label} must be from {low:,} to {high:,}, not {value}.")
    return value
