"""Taking Discord's markdown and a forum's BBCode off a line."""

import re

_STRUCK_OUT = re.compile(r"~~[^~]{1,80}~~|\[s\][^\[]{1,80}\[/s\]")
_BBCODE = re.compile(r"\[/?(?:b|i|u|\*|code|list|quote|spoiler|center|color|size|font|url)(?:=[^\]\[]{0,200})?\]", re.I)
_LEADER = re.compile(r"(?:>{1,3}\s*|(?:#{1,6}|-#|[-*+•·]|[0-9]{1,2}[.)])\s+){0,4}")
_EMPHASIS = re.compile(r"(?<!\\)(?:\*\*|__|`|\|\||(?<!\w)_|_(?!\w))")
# A lone star is emphasis, except in arithmetic such as 1d6*2.
_STAR = re.compile(r"((?:[0-9)]|STR) ?\* ?(?=[0-9(]|STR))|(?<!\\)\*", re.IGNORECASE)
_TERMINAL_COLOR = re.compile(r"\x1b\[[0-9;]{0,20}m")  # as in Discord's ansi blocks
_FULL_WIDTH = {0xFF01 + offset: 0x21 + offset for offset in range(0x5E)}
_PLAIN = str.maketrans(dict.fromkeys("\u00a0\u202f\u2009\u3000", " ") | dict.fromkeys("\ufeff\u200b\u2060", ""))


def plain_characters(text: str) -> str:
    return _TERMINAL_COLOR.sub("", text).translate(_PLAIN).translate(_FULL_WIDTH)


def unmarked(line: str) -> str:
    line = line.strip()
    if not line or line.isalnum():
        return line
    if re.fullmatch(r"```\w*", line):
        return ""
    line = _BBCODE.sub("", _STRUCK_OUT.sub("", line)).strip()
    leader = _LEADER.match(line)
    line = _EMPHASIS.sub("", line[leader.end() if leader else 0 :])
    line = _STAR.sub(lambda star: star[1] or "", line)
    return re.sub(r"\\([^\w\s])|\\(_)", r"\1\2", line).strip()


def is_rule(line: str) -> bool:
    """A blank line, or one that only draws a line."""
    return not any(character.isalnum() for character in line)
