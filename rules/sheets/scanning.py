"""Finding the labels and values in one line of free text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from rules.sheets.markup import unmarked
from rules.sheets.vocabulary import ATTRIBUTES, KNOWN, LONGEST_LABEL, TEXTS, Item, is_known, key_of

_PROSE = re.compile(
    r"notes?|background|bio(graphy|ware)?|description|history|quote|gear|equipment|cyberware|spells|contacts|comments?"
)
_VERBATIM = re.compile(r'([A-Za-z]{1,20}): (".*")')
_TWO_CELLS = re.compile(r'"?([^\W\d_][^,;\t|:="0-9]{0,59})"?[,;\t|]+(.*)')
_HEADING = re.compile(r"([^:=]{1,60})[:=](.*)")
_BRACKETED = r"\((?:[^()]|\([^()]{0,80}\)){0,200}\)|\[[^\[\]]{0,200}\]"
# A value starts at a digit, and takes in everything that could change its meaning, so that it can be refused whole.
_VALUE = re.compile(
    rf"(?P<aside>\([^()0-9]{{0,80}}\)|\[[^\[\]0-9]{{0,80}}\])"
    rf"|(?P<value>[(\[]?[0-9](?:{_BRACKETED}|[0-9 \t/+.,?%\])–-]|(?<=[0-9 +])[dD](?=[0-9])|(?<= )(?:or|to)(?= ?[0-9])"
    rf"|(?<=[0-9])[^\W\d_]++(?![ :=]?[0-9]))*+)",
)
_BREAK = re.compile(r"[(\[\])]|[;|•·]|(?<![0-9]),|,(?![0-9])")
_WORD = re.compile(r"[^\s:=]+|[:=]")


def scan(number: int, raw: str) -> list[Item]:
    """A part that is neither a label nor a value comes back as an item without a label."""
    if (verbatim := _VERBATIM.fullmatch(raw.strip())) and key_of(verbatim[1]) in TEXTS:
        with suppress(ValueError):
            return [Item(number, verbatim[1], json.loads(verbatim[2]))]
    line = unmarked(raw).strip("|").strip().replace("−", "-")
    cells = _TWO_CELLS.fullmatch(line)
    if cells and is_known(cells[1]):
        line = cells[1] + ": " + cells[2].strip(",;| \t").strip('"')
    heading = _HEADING.fullmatch(line)
    if heading and _PROSE.fullmatch(key_of(heading[1])):
        return [Item(number, "", line)]
    assets = bool(heading and "asset" in key_of(heading[1]))
    return [Item(number, *found, assets=assets) for part in _parts(line) for found in _items(part)]


def _segments(line: str) -> Iterator[tuple[str, str]]:
    """The pieces between commas and the like that are outside brackets, each with the mark before it."""
    depth, start, mark = 0, 0, ""
    for found in _BREAK.finditer(line):
        if found[0] in "([])":
            depth = max(0, depth + (1 if found[0] in "([" else -1))
        elif not depth:
            yield mark, line[start : found.start()]
            start, mark = found.end(), found[0]
    yield mark, line[start:]


def _parts(line: str) -> list[str]:
    """Split a line so that each text value (a name, a list of armor) is a part of its own."""
    parts: list[list[str]] = []
    in_text = False
    for mark, segment in _segments(line):
        for piece in _split_at_labels(segment, in_text):
            if in_text and not _starts_a_field(piece):
                parts[-1].append(mark + piece)
            else:
                parts.append([piece])
                in_text = _text_label(piece) is not None
    return [text for part in parts if (text := "".join(part).strip())]


def _split_at_labels(segment: str, in_text: bool) -> Iterator[str]:
    """Cut before a text's label, and before any label that ends a text: `Name: Bob STR: 7 Weapon: axe`."""
    words = list(_WORD.finditer(segment))
    start = 0
    for index, word in enumerate(words):
        if word[0] not in ":=":
            continue
        for first in words[max(0, index - 3) : index]:
            key = key_of(label := segment[first.start() : word.start()])
            if (key in KNOWN or key in TEXTS) and first.start() >= start and not re.search("[:=0-9]", label):
                before = segment[start : first.start()]
                if (in_text or (key in TEXTS and re.search(r"[0-9)\]]\s+$", before[-12:]))) and before.strip():
                    yield before
                    start = first.start()
                in_text = key in TEXTS and not segment[start : first.start()].strip()
                break
    yield segment[start:]


def _text_label(part: str) -> re.Match[str] | None:
    found = re.fullmatch(r"([^:=]{1,60}?)(?:[:=]| [-–—] |\t)(.*)", part.strip())
    return found if found and key_of(found[1]) in TEXTS and not re.search("[0-9]", found[1]) else None


def _starts_a_field(piece: str) -> bool:
    label = re.match(r"\s*([^:=0-9(]{1,60})[:=0-9]", piece)
    return bool(label and (is_known(label[1]) or key_of(label[1]) in ATTRIBUTES or label[0][-1] in ":="))


def _items(part: str) -> Iterator[tuple[str, str, bool]]:
    if text := _text_label(part):
        yield text[1].strip(), text[2].strip(), False
        return
    first, _, rest = part.partition(" ")
    if key_of(first) in TEXTS and rest and not _HEADING.fullmatch(part):
        yield first, rest.strip(), True
        return
    values = [found for found in _VALUE.finditer(part) if found["value"]]
    starts = [0, *(found.end() for found in values)]
    gaps = [part[start:end] for start, end in zip(starts, [*(f.start() for f in values), len(part)], strict=True)]
    if values and not gaps[0].strip(" +") and is_known(gaps[-1]):  # `+1 Reach`
        yield from ((label.strip(), value[0].strip(), False) for label, value in zip(gaps[1:], values, strict=True))
        return
    found = [each for gap, v in zip(gaps, values, strict=False) for each in _labelled(gap, v[0].strip(" \t,.-–/"))]
    last = list(_without_numbers(gaps[-1]))
    if found and last and not last[0][0] and not is_known(found[-1][0]):  # `Throw 28 m` is passed over in one piece
        found[-1] = (found[-1][0], f"{found[-1][1]} {last.pop()[1]}", False)
    yield from found + last


def _labelled(gap: str, value: str) -> Iterator[tuple[str, str, bool]]:
    """What stands before a number ends with its label, and may begin with a heading or a valueless label."""
    if re.search(r"[:= \t][-–]$", gap[-2:]) and "/" not in value:
        value = f"-{value}"
    gap = gap.rstrip(" \t:=+-–—.")
    before, colon, label = gap.rpartition(":") if ":" in gap else gap.rpartition("=")
    if is_known(before) and not is_known(label):  # `STR: about 7`
        yield before.strip(), f"{label.strip()} {value}", False
        return
    if not is_known(label) and len(label) < 4 * LONGEST_LABEL:
        # Wide spaces part a label from a unit or a title before it.
        *others, label = re.split(r"\s{2,}|\t", label.strip())
        before += colon + " ".join(others)
    yield from _without_numbers(before)
    yield label.strip(), value, False


def _without_numbers(text: str) -> Iterator[tuple[str, str, bool]]:
    heading = _HEADING.fullmatch(text)
    if heading and is_known(heading[1]):
        yield heading[1].strip(), heading[2].strip(), False
    elif any(character.isalpha() for character in text):
        yield "", text.strip(), True
