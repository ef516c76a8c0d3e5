"""From the text of a figure, such as `5 (9)*` or `4 + 2D6`, to the number in play."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from rules.names import tidy
from rules.sheets.markup import MARKS
from rules.sheets.pieces import BRACKETS, masked

# Words that keep a figure for another place or time than a fight in the flesh.
ELSEWHERE = re.compile(
    r"matrix|deck|cyberspace|\bdni\b|jacked|\brig|\bvcr\b|vehicle|driv|pilot|drone|astral|project|\bb/r\b|\bform\b",
    re.IGNORECASE,
)
_EXPLAINS = re.compile(r"\b(?:base|nat|unaug|unmod|max|inc|from|without|w/o|of|limit|points?|pts|cost|karma)", re.I)
_IN_PLAY = re.compile(r"(?:aug\w*|mod\w*|boosted|wired|cyber\w*|total|effective)\W*([0-9]{1,9})", re.IGNORECASE)
_NUMBER = r"([+-]?[0-9]{1,9})(?:[.,]0{1,2}(?![0-9])|([.,]50?(?![0-9])| ?½))?"
_LEAD = re.compile(rf"(?:{_NUMBER}|\({_NUMBER}\))(?: ?(/|->|→) ?{_NUMBER})?(?: ?[x×] ?[0-9](?![0-9]))?([{MARKS}]?)")
_IN_BRACKETS = re.compile(rf"{_NUMBER}([{MARKS}]?)(?:$|[ ,]+(?![0-9/]))")
_GROUP = re.compile(rf" ?({BRACKETS.pattern})([{MARKS}]?)")
_TRAILING = re.compile(r"(?:,? (?:[-–—] )?(?!(?:or|to) ?[0-9])[^\W\d_].*)?")
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]{1,9})?[eE]\+0?[01]")  # a spreadsheet's 1.2E+01
_RATED = re.compile(r"(.*?[^\s:-])[ :-]*[(\[]?(?:[0-9]{1,2} ?[(\[])?([0-9]{1,9})[)\]]?")
_DICE = re.compile(r"(?<![0-9])([0-9]?) ?d6(?![0-9])", re.IGNORECASE)


@dataclass
class Figure:
    first: int
    bracketed: int | None = None
    slashed: int | None = None
    branches: list[str] = field(default_factory=list)  # words in brackets, such as a skill's concentrations
    has_words: bool = False  # after it, so that it may be part of a sentence
    choice: str = ""  # what to say of it, after "took Reaction 5"

    @property
    def in_play(self) -> int:
        return self.first if self.bracketed is None else self.bracketed


def plain_figure(text: str) -> str:
    """Of a sum such as `4 + 2 = 6`, only its result."""
    text = re.sub(r".*= ?(?=[0-9]+$)", "", tidy(text).replace("−", "-").strip("\"'"), count=1)
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if _SCIENTIFIC.fullmatch(text) else text


def read_figure(text: str, footnotes: Mapping[str, str]) -> Figure | None:
    """None unless all of the text is understood."""
    lead = _LEAD.match(text)
    if not lead or ELSEWHERE.search(footnotes.get(lead[8], "")):
        return None
    figure = Figure(int(lead[1] or lead[3]), choice="rounded down" if lead[2] or lead[4] else "")
    if lead[5]:
        figure.slashed, figure.bracketed = (int(lead[6]), None) if lead[5] == "/" else (None, int(lead[6]))
    groups, end = [], lead.end()
    while group := _GROUP.match(text, end):
        groups.append((group[1][1:-1].strip(), group[2]))
        end = group.end()
    if not _TRAILING.fullmatch(text, end):
        return None
    figure.has_words = end < len(text)
    # Words after a bracket, or in a bracket of their own, tell when it holds.
    afters = [*("" if re.search("[0-9]", inner) else inner for inner, _ in groups[1:]), text[end:]]
    for (inner, mark), after in zip(groups, afters, strict=False):
        if not _read_bracket(figure, inner, mark, after, footnotes):
            return None
    return figure


def _read_bracket(figure: Figure, inner: str, mark: str, after: str, footnotes: Mapping[str, str]) -> bool:
    if named := _IN_PLAY.fullmatch(inner):
        inner = named[1]
    found = _IN_BRACKETS.match(inner)
    if not found:
        figure.branches.append(inner)
        return any(map(str.isalpha, inner)) or _is_working(inner, figure.first)
    number, words, mark = int(found[1]), inner[found.end() :], mark or found[3]
    if ELSEWHERE.search(f"{words} {after} {footnotes.get(mark, '')}"):
        figure.choice = f"not the {found[1]} marked {mark}" if mark else f"not “{inner}{after}”"
    elif _EXPLAINS.search(words) or re.search("[+-] ?[0-9]", words):
        return True
    elif found[1][0] in "+-":
        figure.choice = f"as {figure.in_play} and “{inner}”"
        figure.bracketed = figure.in_play + number
    else:
        if mark or words or number < figure.first:
            figure.choice = f"marked {mark}" if mark else f"from “({inner})”, not {figure.first}"
        elif found[2]:
            figure.choice = "rounded down"
        figure.bracketed = number
    return True


def _is_working(text: str, figure: int) -> bool:
    """As in `7 (5+2)`, or a pool's `8 ((7+5+5)/2)`."""
    total = sum(map(int, re.findall(r"(?<![/0-9])[0-9]{1,9}", text)))
    return "+" in text and figure == (total // 2 if text.endswith("/2") else total)


def split_rating(text: str) -> tuple[str, int | None]:
    """`Karate 6`, `Karate (6)` or `Karate 4 (6)`, but not `Sumo (throw +2)`."""
    rated = None if re.search(r"[+-][0-9]+\)$", text) else _RATED.fullmatch(text)
    return (rated[1], int(rated[2])) if rated else (text, None)


def read_initiative(text: str, footnotes: Mapping[str, str]) -> tuple[int | None, int, bool] | None:
    """The figure, if there is one; the dice; and whether others were passed over as being for elsewhere.

    Those become a bar, and the last of what remains is in play.
    """

    def here(group: re.Match[str]) -> str:
        mark = group[2] or next((each for each in MARKS if each in group[1]), "")
        is_elsewhere = ELSEWHERE.search(group[1] + footnotes.get(mark, ""))
        return " | " if is_elsewhere else "" if _EXPLAINS.search(group[1]) else group[0]

    text = re.sub(r"([0-9]) ?\(([0-9])\) ?(?=[dD]6)", r"\1d6 \2", text)  # 1 (2)D6
    if (second := re.search("[/,;]", masked(text))) and ELSEWHERE.search(text, second.start()):
        text = f"{text[: second.start()]} | "
    kept = _GROUP.sub(here, text)
    if ELSEWHERE.search(kept):  # `4 (8) + 1D6 (3D6) when rigging`
        kept = BRACKETS.sub(" | ", kept)
    dice = _DICE.findall(kept)
    if not dice:
        return None
    figures = re.findall(r"(?<![0-9.])[0-9]{1,9}", re.sub(r"[^\W\d_]{2,} ?[0-9]+", "", _DICE.sub("", kept)))
    return int(figures[-1]) if figures else None, int(dice[-1] or 1), "|" in kept
