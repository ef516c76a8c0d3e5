"""Taking markdown, BBCode, HTML, wiki markup and drawn boxes off a text. A tab comes to stand between any two cells."""

import re

from rules.errors import Refusal

# Stars that mark a footnote become these, so that they are not taken for emphasis.
STARS = {"*": "∗", "**": "⁑"}
MARKS = "∗⁑†‡¹²³"
MOST_TAGS = 10_000

BRACKETS = re.compile(r"\((?:[^()]++|\([^()]*+\))*+\)|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]")
STRUCK_OUT = re.compile(r"~~[^~]{1,200}~~|\[s\][^\[]{1,200}\[/s\]")
_LEADER = re.compile(r"^\s*(?:>{1,3}\s*|(?:#{1,6}|-#|[-*+•·]|[0-9]{1,2}[.)]) +){0,4}|^```\w*$")
_MARKUP = re.compile(
    r"\[/?(?:b|i|u|\*|code|list|quote|spoiler|center|color|size|font|url|h[1-6])(?:=[^\]\[]{0,200})?\]|'''"
    r"|\[([^\[\]]{1,80})\]\([^()\s]{0,200}[/#.][a-z][^()\s]{0,200}\)",
    re.IGNORECASE,
)
_STARRED = re.compile(r"(?<![\w)\]\\*])(\*{1,3})(?![\s*])((?:\\\*|[^*]){1,200}+)\1")
_FOOTNOTE_MARK = re.compile(r"(?<=[0-9)\]])(?:\\?\*){1,2}(?![\w(*]| ?(?:[0-9]|STR))")
_FOOTNOTE = re.compile(rf"(?:^|(?<=[\s(]))(\*\*?|[{MARKS}]) ?(?:[=:] ?)?([^\W\d_][^*{MARKS}]*)")
# What is kept is in a group: a star in arithmetic such as 1d6*2, or an escaped sign.
_EMPHASIS = re.compile(
    r"((?:[0-9)]|STR) ?\* ?(?=[0-9(]|STR))|\\{1,2}([\[\]])|\\([^\w\s]|_)|[*`]|__+|(?<!\w)_|_(?!\w)", re.IGNORECASE
)
_BAR = re.compile(rf"({BRACKETS.pattern})| *\| *")
_HTML = re.compile(r"</?(?:table|td|b|i|u|p|em|strong|br|li|h[1-6]|div|span|pre|html)\b[^<>]{0,200}>", re.IGNORECASE)
_BLOCKS = dict.fromkeys(("p", "div", "br", "ul", "ol", "table", "tr", "pre", "dt", "dd", "hr", "title", "caption"), "")
_BLOCKS |= {"li": "- "} | {f"h{level}": f"{'#' * level} " for level in range(1, 7)}
_TERMINAL_COLOR = re.compile(r"\x1b\[[0-9;]{0,20}m")  # as in Discord's ansi blocks
_PLAIN = {0xFF01 + offset: chr(0x21 + offset) for offset in range(0x5E)} | dict.fromkeys((0xFEFF, 0x200B, 0x2060), "")
_PLAIN |= dict.fromkeys((0xA0, 0x202F, 0x2009, 0x3000), " ")
_BOXES = dict.fromkeys(range(0x2500, 0x2580), " ") | str.maketrans("│┃║−", "|||-")


def plain_characters(text: str) -> str:
    return _TERMINAL_COLOR.sub("", text).translate(_PLAIN)


def unmarked(line: str) -> str:
    line = _MARKUP.sub(r"\1", STRUCK_OUT.sub("", line.translate(_BOXES)))
    line = line if line.startswith("\t") and "\t" in line.strip() else _LEADER.sub("", line, count=1).strip(" ")
    if "*" in line:
        line = _FOOTNOTE_MARK.sub(lambda mark: STARS[mark[0].replace("\\", "")], _STARRED.sub(r"\2", line))
    line = _EMPHASIS.sub(r"\1\2\3", line).strip(" ")
    if not line.endswith("|") or line.startswith("||"):  # in a markdown row `||` is an empty cell
        line = line.removeprefix("! ").replace(" !! ", "|").replace(" || ", "|").replace("||", "")
    return _BAR.sub(lambda bar: bar[1] or "\t", line.removeprefix("|")) if "|" in line else line


def without_html(text: str) -> str:
    """As markdown."""
    if not _HTML.search(text):
        return text
    if text.count("<") > MOST_TAGS:
        raise Refusal(f"A file can have at most {MOST_TAGS:,} HTML tags. Copy the sheet from the page, and paste it.")
    from bs4 import BeautifulSoup, element  # only now, to save memory

    lines, in_a_row = [""], False
    for each in BeautifulSoup(text, "html.parser").descendants:
        name, before = (tag.name if isinstance(tag, element.Tag) else "" for tag in (each, each.previous_sibling))
        in_a_row = name == "tr" or (in_a_row and before != "table")
        words = str(each) if type(each) is element.NavigableString else ""
        words = f"~~{words}~~" if words and each.parent and each.parent.name in ("s", "del", "strike") else words
        if name != "tr" and (in_a_row or (name == "br" and lines[-1].startswith("|"))):
            words = "; " if name == "br" else "|" * (name in ("td", "th")) + words.replace("\n", " ")
        elif name in _BLOCKS or before in _BLOCKS:
            words = "\n" * bool(lines[-1].strip(" -")) + _BLOCKS.get(name, "") + words.removeprefix("\n")
        lines[-1:] = (lines[-1] + words).split("\n")
    return "\n".join(lines)


def footnotes_in(lines: list[str]) -> dict[str, str]:
    """The last text for each mark. Where stars are also bullets, one that touches its words comes first."""
    ranked = sorted(lines, key=lambda line: not line.lstrip().startswith("* ") or line.count("*") > 1)
    plain = (_STARRED.sub(r"\2", line).replace("\\*", "*") for line in ranked)
    return {STARS.get(mark, mark): text for line in plain for mark, text in _FOOTNOTE.findall(line)}


def as_typed(text: str) -> str:
    """With its footnote marks as stars again."""
    return text.replace("∗", "*").replace("⁑", "**").replace("\t", " | ")
