"""From the text of a figure, such as `5 (9)*` or `4 + 2D6`, to the number in play."""

import re
from collections.abc import Mapping

from msgspec import Struct

from rules.errors import Refusal, quote
from rules.sheets.layouts.markup import BRACKETS, MARKS
from rules.sheets.layouts.pieces import masked
from rules.sheets.source import Text

# Words that keep a figure for another place or time than a fight in the flesh.
ELSEWHERE = re.compile(
    r"(?i)matrix|deck|cyberspace|jacked|\brig|vehicle|driv|pilot|drone|astral|project|\b(?:dni|vcr|b/r|form|vs|against)\b"
)
_EXPLAINS = re.compile(
    r"(?i)\b(?:base|nat|unaug|unmod|max|inc|without|w/o|of|limit|point|pts|bp|cost|karma|spent|left|was|raise|next|goal"
    r"|want|plan|page|p\.|cap\b|xp|run|sprint|total$|head|load|throw|mov|lift|roll|asset|pool|age\b|halved)"
    r"|[+x×].*/|/ ?2|÷"
)
_BOOST = r"(?:aug\w*|mod\w*|boosted|wired|cyber(?:ed|ware)?|effective|enhanced|adjusted|final|now)"
_BOOSTED = re.compile(
    rf"(?i)(?:^|, ?|nat\w* |base )([0-9]{{1,3}}) ?(?:with\b|w/(?!o)|from|after|via|{_BOOST}\b)"
    rf"|(?:\b{_BOOST}\W*|total\W*|with.*(?::|=| to) ?)([0-9]{{1,3}})$"
)
_NUMBER = rf"([+-]?[0-9]{{1,9}})(?:[.,]0{{1,2}}(?![0-9])|([.,]50?(?![0-9])| ?½))?([{MARKS}]?)"
_LEAD = re.compile(rf"(?:[^=]*[+/][^=]*= ?(?=[0-9]+$))?(?:\((?=[0-9]+\)))?{_NUMBER}(?:\)| ?[x×] ?[0-9]\b)?")
_BARE = re.compile(_NUMBER)
_AFTER = re.compile(rf" *(?:({BRACKETS.pattern})([{MARKS}]?)|(?:/|\t+) ?(\d{{1,9}})\b(?! max)|(?:[-=]*>|→) ?([^(\[]+))")
_WORDS = re.compile(r"[,\t ]+(?:[-–—=]+ )?\(?(?!(?:or|to) ?[0-9])(?:[0-9]+ )?[^\W\d_].*| ?=.*| ?/ ?[0-9]+ max.*|")
_NUMBERS = re.compile(r"[0-9]{1,9}")
_DICE = re.compile(r"(?<![0-9])([0-9]?) ?d6(?![0-9])", re.IGNORECASE)
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_DATE = re.compile(rf"(?i)\d\d?[-. ]+{_MONTH}(?:-\d+)?|{_MONTH}-\d+|\d\d?[-/.]\d\d?[-/.]20\d\d|20\d\d-\d\d-\d\d")
THE_FIELD = "The figure"  # in a refusal, until the label is known


class Unclear(Refusal):
    """It can be read in two ways, so the user is asked, whether the field is needed or not."""


class Figure(Struct):
    first: int
    in_play: int
    sources: list[Text]
    choice: str = ""  # what to say of it, after "took Reaction 5"
    slashed: list[int] = []
    branches: list[Text] = []  # words in brackets, such as a skill's concentrations


def as_a_date(label: str, text: str) -> str:
    why = f"{label} is {quote(text)}: the spreadsheet has turned that cell into a date, as it does with 5/3."
    return why if _DATE.fullmatch(text) else ""


def read_figure(text: Text, footnotes: Mapping[str, str], *, is_skill: bool = False) -> Figure | None:
    """None unless all of the text is understood."""
    if not (lead := _LEAD.match(text)) or ELSEWHERE.search(footnotes.get(lead[3], "")):
        return None
    figure = Figure(int(lead[1]), int(lead[1]), [text.cut(0, lead.end())], "rounded down" if lead[2] else "")
    comments, end = [], lead.end()
    while after := _AFTER.match(text, end):
        whole, end = text.cut(*after.span()), after.end()
        if after[3]:
            figure.slashed.append(int(after[3]))
            figure.sources.append(whole)
        else:
            inner = whole.cut(1, len(after[1]) - 1) if after[1] else text.cut(*after.span(4))
            comments.append((whole, inner, after[2]))
    if not _WORDS.fullmatch(text, end):
        if text[end] in " -–+" and text[-1].isdigit():
            raise Unclear(f"{THE_FIELD} is {quote(text)}. Give one number.")
        return None
    comments.append((rest := text.cut(end, strip=" \t,-–—="), rest, ""))
    for (whole, inner, mark), (_, when, _) in zip(comments, [*comments[1:], (rest, "", "")], strict=True):
        if not _NUMBERS.search(inner) or (is_skill and inner[0].isalpha() and not _BOOSTED.search(inner)):
            figure.branches += [inner] if inner else []
        # Words after a bracket, or in a bracket of their own, tell when it holds.
        elif _changes(figure, inner, "" if _NUMBERS.search(when) else when, mark or "", footnotes):
            figure.sources.append(whole)
    return figure


def _changes(figure: Figure, text: str, when: str, mark: str, footnotes: Mapping[str, str]) -> bool:
    """Whether a comment with numbers in it gives the figure in play."""
    bare, numbers, before = _BARE.fullmatch(text), [int(each) for each in _NUMBERS.findall(text)], figure.in_play
    mark = mark or (bare[3] if bare else "")
    boosted = max((int(each) for found in _BOOSTED.findall(text) for each in found if each), default=0)
    if ELSEWHERE.search(f"{text} {when} {footnotes.get(mark, '')}"):
        figure.choice = f"not the {numbers[0]} marked {mark}" if mark else f"not {quote(f'{text} {when}')}"
    elif mark and mark not in footnotes:
        raise Unclear(f"{THE_FIELD} could be {before}, or the {numbers[0]} marked {mark}, which has no footnote.")
    elif bare and not _EXPLAINS.search(when):
        figure.in_play = int(bare[1]) + before * (text[0] in "+-")
        figure.choice = f"as {before} and {text}" if text[0] in "+-" else f"marked {mark}" if mark else ""
        return True
    elif boosted > before:
        figure.in_play, figure.choice = boosted, f"from “{text}”, not {before}"
    elif not bare and not _explains(text, numbers, before):
        raise Unclear(f"{THE_FIELD} could be {before}, or changed by {quote(text)}. Give one number.")
    return figure.in_play != before


def _explains(text: str, numbers: list[int], figure: int) -> bool:
    """As in `7 (5+2)`, `7 (2 from cyberware)` and `4 (21 spent)`, but not `5 (+2 dermal)` or `5 (5 base +2)`."""
    if "+" in text and "/" not in text and (text[0] == "+" or numbers[0] == figure) and "inc" not in text.lower():
        return len(numbers) > 1 and sum(numbers) == figure
    is_less = max(numbers) <= figure and (any(map(str.isalpha, text)) or sum(numbers) == figure)
    return bool(_EXPLAINS.search(text)) or (numbers[-1] == figure if "=" in text else is_less)


def read_initiative(text: str, footnotes: Mapping[str, str]) -> tuple[int | None, int, bool] | None:
    """The figure, if there is one; the dice; and whether others were passed over as being for elsewhere.

    Those become a bar, and the last of what remains is in play.
    """

    def here(group: re.Match[str]) -> str:
        is_elsewhere = ELSEWHERE.search(" ".join((group[0], *(footnotes.get(each, "") for each in group[0]))))
        return " | " if is_elsewhere else "" if group[1] and _EXPLAINS.search(group[1]) else group[0]

    text = re.sub(r"([0-9]) ?\(([0-9])\) ?(?=[dD]6)", r"\1d6 \2", text)  # 1 (2)D6
    if (second := re.search("[/,;]", masked(text))) and ELSEWHERE.search(text, second.start()):
        text = f"{text[: second.start()]} | "
    if ELSEWHERE.search(kept := _AFTER.sub(here, text)):  # `4 (8) + 1D6 (3D6) when rigging`
        kept = BRACKETS.sub(" | ", kept)
    dice, rest = _DICE.findall(kept), _DICE.sub("", kept)
    figures = _NUMBERS.findall(re.sub(r"[^\W\d_]{2,} ?\+?[0-9]+|\.[0-9]+", "", rest))
    return (int(figures[-1]) if figures else None, int(dice[-1] or 1), "|" in kept) if dice else None
