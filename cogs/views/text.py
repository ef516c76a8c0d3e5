"""Making users' text harmless, and making any text fit."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import ceil

from rules.terms import Place

_MARKUP = re.compile(r"[\\*_~`|<\[\]]|:(?=//)")
_LINE_MARKUP = re.compile(r"^([0-9]*)([#>+-]|(?<=[0-9])\.)", re.MULTILINE)
_MASS_MENTION = re.compile(r"@(?=everyone|here)")
_COMMAND = re.compile(r"(?<![\w/<:])/(?=[a-z])")
_QUOTED = re.compile(r"“.*”")


def safe(text: str) -> str:
    """The one place where users' text is escaped. It then shows exactly as it was typed."""
    if text.replace(" ", "").isalnum():
        return text
    return _without_commands(_without_markup(text))


def safe_advice(text: str) -> str:
    """For the bot's own words around a user's, as in a refusal. Its commands can be tapped, unless they are quoted."""
    return _QUOTED.sub(lambda quoted: _without_commands(quoted[0]), _without_markup(text))


def _without_commands(text: str) -> str:
    return _COMMAND.sub(r"\\/", text)


def _without_markup(text: str) -> str:
    escaped = _LINE_MARKUP.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
    return _MASS_MENTION.sub("@\u200b", escaped)


def size(text: str) -> int:
    """In UTF-16 units, which is the stricter of the ways in which Discord counts."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, limit: int) -> str:
    if size(text) <= limit:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (limit - 1)].decode("utf-16-le", "ignore").rstrip("\\") + "…"


def as_many_as_fit(lines: Sequence[str], limit: int, more: str = "… and {} more") -> str:
    """Whole lines, and then how many were left out."""
    if size(whole := "\n".join(lines)) <= limit:
        return whole
    room = limit - size(more) - 8
    kept = next(chunks(lines, room))
    return "\n".join([*kept, more.format(len(lines) - len(kept))] if len(kept) < len(lines) else kept)


def chunks(lines: Iterable[str], limit: int) -> Iterator[list[str]]:
    """Runs of lines that each fit the limit once joined."""
    run: list[str] = []
    used = 0
    for line in lines:
        length = min(limit, size(line))
        if run and used + length > limit:
            yield run
            run, used = [], 0
        run.append(line if length < limit else clip(line, limit))
        used += length + 1
    if run:
        yield run


def signed(number: int) -> str:
    return f"{number:+d}".replace("-", "−")


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def damage_by_place(damage: Mapping[Place, int]) -> str:
    return ", ".join(f"{where} {amount}" for where, amount in damage.items())


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def deadline(due: float) -> str:
    """Discord counts it down, and gives it in each reader's own time. "In a day" alone could be half a day out."""
    return f"<t:{ceil(due)}:R> (<t:{ceil(due)}:f>)"


def mention(user: int) -> str:
    return f"<@{user}>"
