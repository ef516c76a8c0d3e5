"""Taking markdown, BBCode, HTML, wiki markup and drawn boxes off a line."""

import re

# Stars that mark a footnote become these, so that they are not taken for emphasis.
STARS = {"*": "∗", "**": "⁑"}
MARKS = "∗⁑†‡¹²³"

_STRUCK_OUT = re.compile(r"~~[^~]{1,80}~~|\[s\][^\[]{1,80}\[/s\]")
_BBCODE = re.compile(r"\[/?(?:b|i|u|\*|code|list|quote|spoiler|center|color|size|font|url)(?:=[^\]\[]{0,200})?\]", re.I)
_HTML = re.compile(r"</?(?:table|tr|td|th|b|i|u|p|em|strong|br|li|ul|h[1-6]|div|span|pre|sup)\b[^<>]{0,200}>|'''", re.I)
_BETWEEN_CELLS = re.compile(r"</t[dh]> ?<t[dh]\b[^<>]{0,200}>", re.IGNORECASE)
_WIKI_CELL = re.compile(r"^!| (?:!!|\|\|)(?= )")
_LINK = re.compile(r"\[([^\[\]]{1,80})\]\([^()\s]{0,200}[/#.][a-z][^()\s]{0,200}\)")
_LEADER = re.compile(r"(?:>{1,3}\s*|(?:#{1,6}|-#|[-*+•·]|[0-9]{1,2}[.)])\s+){0,4}")
_EMPHASIS = re.compile(r"(?<!\\)(?:\*\*|__|`|\|\||(?<!\w)_|_(?!\w))")
_STARRED = re.compile(r"(?<![\w)\]\\*])(\*{1,3})(?![\s*])((?:\\\*|[^*]){1,200}+)\1")
_FOOTNOTE_MARK = re.compile(r"(?<=[0-9)\]])(?:\\?\*){1,2}(?![\w(*]| ?(?:[0-9]|STR))")
_FOOTNOTE = re.compile(rf"(?:^|(?<=[\s(]))(\*\*?|[{MARKS}]) ?(?:[=:] ?)?([^\W\d_][^*{MARKS}]*)")
# A lone star is emphasis, except in arithmetic such as 1d6*2.
_STAR = re.compile(r"((?:[0-9)]|STR) ?\* ?(?=[0-9(]|STR))|(?<!\\)\*", re.IGNORECASE)
_ESCAPE = re.compile(r"\\{1,2}(?=[\[\]])|\\([^\w\s]|_)")
_TERMINAL_COLOR = re.compile(r"\x1b\[[0-9;]{0,20}m")  # as in Discord's ansi blocks
_FULL_WIDTH = {0xFF01 + offset: 0x21 + offset for offset in range(0x5E)}
_PLAIN = str.maketrans(dict.fromkeys("\u00a0\u202f\u2009\u3000", " ") | dict.fromkeys("\ufeff\u200b\u2060", ""))
_BOXES = dict.fromkeys(range(0x2500, 0x2580), " ") | str.maketrans("│┃║−", "|||-")
_ALPHANUMERIC = re.compile(r"[^\W_]")


def plain_characters(text: str) -> str:
    return _TERMINAL_COLOR.sub("", text).translate(_PLAIN).translate(_FULL_WIDTH)


def unmarked(line: str) -> str:
    line = line.strip()
    if not line or line.isalnum():
        return line
    if re.fullmatch(r"```\w*", line):
        return ""
    if _is_a_wiki_row(line):
        line = _WIKI_CELL.sub(" |", line)
    line = _BETWEEN_CELLS.sub(" | ", line.translate(_BOXES))
    line = _HTML.sub("", _BBCODE.sub("", _STRUCK_OUT.sub("", line))).strip()
    leader = _LEADER.match(line)
    line = _LINK.sub(r"\1", line[leader.end() if leader else 0 :])
    if "*" in line:
        line = _FOOTNOTE_MARK.sub(lambda mark: STARS[mark[0].replace("\\", "")], _STARRED.sub(r"\2", line))
    line = _STAR.sub(lambda star: star[1] or "", _EMPHASIS.sub("", line))
    return _ESCAPE.sub(r"\1", line).strip()


def _is_a_wiki_row(line: str) -> bool:
    """A markdown row ends with a bar, and there `||` is an empty cell."""
    return line[0] in "!|" and f" {line[0] * 2} " in line and not line.endswith("|")


def footnotes_in(line: str) -> dict[str, str]:
    """What follows each mark that stands before words. A bullet that is a star looks the same."""
    line = _STARRED.sub(r"\2", line).replace("\\*", "*")
    return {STARS.get(mark, mark): text for mark, text in _FOOTNOTE.findall(line)}


def as_typed(text: str) -> str:
    """With its footnote marks as stars again."""
    for stars, mark in STARS.items():
        text = text.replace(mark, stars)
    return text


def is_rule(line: str) -> bool:
    """A blank line, or one that only draws a line."""
    return not _ALPHANUMERIC.search(line)
