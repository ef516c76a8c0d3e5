"""Names as people type them (C4, C6)."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import Annotated, Literal, TypeVar

from msgspec import Meta

from rules.errors import Refusal, listing, quote

T = TypeVar("T")
Word = TypeVar("Word", bound=str)
# Text that is the rules' own, and never a user's. Erasure blanks any other text in an event.
Keyword = Annotated[str, Meta(extra={"keyword": True})]

NAME_LENGTH = 32
# Phones sometimes submit a suggestion's label, "Bob · prone", instead of its value.
HINT_SEPARATOR = " · "
# As typed, a name may be this many times its tidy length: accents apart from their letters, and invisible marks.
_ROOM_TO_TIDY = 8
# Normalizing sorts each run of accents in quadratic time, so it is done in pieces. A cut before ASCII changes nothing.
_PIECES = re.compile(r".{1,100}(?=[\x00-\x7f]|\Z)|.{100}", re.DOTALL)
_MOST_COMMAS = 7  # within one name of a list
_JOINERS = "\u200c\u200d"  # invisible, but some scripts and emoji need them
_PLAIN_FORMS = str.maketrans(
    dict.fromkeys("’‘ʼ`´′", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑–—−", "-")
    | {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)


def _normalized(form: Literal["NFC", "NFKD"], text: str) -> str:
    return text if text.isascii() else "".join(unicodedata.normalize(form, each) for each in _PIECES.findall(text))


def _could_be_a_name(text: str, longest: int = NAME_LENGTH) -> bool:
    return len(" ".join(text.split())) <= longest * _ROOM_TO_TIDY


def without_hint(typed: str) -> str:
    return typed.partition(HINT_SEPARATOR)[0]


def tidy(text: str) -> str:
    """One line with single spaces, and nothing invisible."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    spaced = " ".join(_normalized("NFC", text).split())
    visible = (c for c in spaced if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(visible).split()).strip(_JOINERS + " ")


def fold(text: str) -> str:
    """The form in which typed names are compared: no case, accents or curly apostrophes."""
    return _fold_name(text) if len(text) <= NAME_LENGTH else _fold(text)


def _fold(text: str) -> str:
    decomposed = _normalized("NFKD", tidy(text).casefold().translate(_PLAIN_FORMS))
    return "".join(c for c in decomposed if not unicodedata.combining(c))


_fold_name = lru_cache(maxsize=1024)(_fold)


def squash(text: str) -> str:
    """The form in which keywords and gear are compared: as `fold`, without spaces or hyphens."""
    return re.sub(r"[\s_-]", "", fold(text))


def clean_name(text: str, what: str = "A name", longest: int = NAME_LENGTH) -> str:
    name = tidy(text) if _could_be_a_name(text, longest) else text
    if not name:
        raise Refusal(f"{what} needs at least one visible character.")
    if len(name) > longest:
        raise Refusal(f"{what} can have at most {longest} characters; {quote(name)} has {len(name)}.")
    return name


def matches(typed: str, items: Iterable[T], name_of: Callable[[T], str]) -> list[T]:
    """The items of that whole name or, failing that, those that begin so."""
    named = [(name_of(item), item) for item in items]
    for text in filter(_could_be_a_name, dict.fromkeys((typed, without_hint(typed)))):
        exact, folded = tidy(text).casefold(), fold(text)
        found = (
            [item for name, item in named if name.casefold() == exact]
            or [item for name, item in named if fold(name) == folded]
            or [item for name, item in named if folded and fold(name).startswith(folded)]
        )
        if found:
            return found
    return []


def pick(typed: str, items: Collection[T], name_of: Callable[[T], str], kind: str) -> T:
    """The one item that a typed name means. Never a guess."""
    found = matches(typed, items, name_of)
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(f"{quote(typed)} could be {listing(map(name_of, found))}. Type more of the name.")
    known = f"Pick {listing(map(name_of, items))}." if items else "There are none yet."
    raise Refusal(f"There is no {kind} called {quote(typed)}. {known}")


def listed(text: str, is_whole: Callable[[str], bool]) -> list[str]:
    """The members of a list with commas between, where a member may have commas of its own, as `Nowak, Adam` has."""
    pieces, members = text.split(","), []
    while pieces:
        runs = (",".join(pieces[:n]) for n in range(min(len(pieces), _MOST_COMMAS + 1), 1, -1))
        length = next((run.count(",") + 1 for run in runs if _could_be_a_name(run) and is_whole(run.strip())), 1)
        members.append(",".join(pieces[:length]).strip())
        del pieces[:length]
    return list(filter(None, members))


def keyword(typed: str, words: Iterable[Word]) -> Word | None:
    """The word of a fixed set that was typed, whatever its case and spacing."""
    if not _could_be_a_name(typed := without_hint(typed)):
        return None
    wanted = squash(typed)
    return next((word for word in words if squash(word) == wanted), None)


def stem_and_number(name: str) -> tuple[str, int]:
    """As `numbered` counts: a bare `Guard` is `Guard 1`."""
    stem, _, number = name.casefold().rpartition(" ")
    return (stem, int(number)) if stem and number.isascii() and number.isdigit() else (name.casefold(), 1)


def numbered(name: str, count: int, taken: Iterable[str]) -> list[str]:
    """`count` new names that carry on from those taken: a bare `Guard` counts as `Guard 1`."""
    used = {each.casefold() for each in taken}
    if name.casefold() in used:
        name = re.sub(r" [0-9]+$", "", name)
    family = re.compile(rf"{re.escape(name.casefold())}(?: ([0-9]+))?")
    numbers = [int(found[1] or 1) for each in used if (found := family.fullmatch(each))]
    if count == 1 and not numbers:
        return [name]
    first = max(numbers, default=0) + 1
    return [clean_name(f"{name} {n}", "A name with its number") for n in range(first, first + count)]
