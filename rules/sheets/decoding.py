"""From a file's bytes to its text."""

from rules.errors import Refusal


def decode(data: bytes) -> tuple[str, bool]:
    """And whether it is Unicode. Any bytes are Latin-1, so no detector that may be installed is ever asked."""
    from bs4 import UnicodeDammit  # only now, to save memory

    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = (found.unicode_markup or "").rstrip("\0\x1a")
    if "\0" in text:
        raise Refusal("That file is not text that I can read. Save it as UTF-8 text, CSV or JSON.")
    return text, (found.original_encoding or "utf").startswith("utf")
