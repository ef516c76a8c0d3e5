"""What an import has to say besides its sheets: what may be wrong, what was left out, and why it was refused."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import as_many_as_fit, clip, counted, safe, safe_advice
from rules.errors import listing
from rules.sheets.reading import Reading
from rules.sheets.vocabulary import Unused

_ROOM_FOR_OBJECTIONS = 1500


class Notes(NamedTuple):
    remarks: Sequence[str] = ()
    left_out: Sequence[str] = ()

    @property
    def fields(self) -> dict[str, list[str]]:
        parts = {"Check": self.remarks, "Left out": self.left_out}
        return {name: [as_many_as_fit(lines, post.FIELD)] for name, lines in parts.items() if lines}


def notes_of(readings: Sequence[Reading]) -> Notes:
    """Each remark and each reason once, with whom or what it is about."""
    remarked: dict[str, list[str]] = {}
    left_out: dict[str, list[str]] = {}
    for reading in readings:
        whose = [reading.name or f"Line {reading.line}"] if len(readings) > 1 else []
        for remark in reading.remarks:
            remarked.setdefault(remark, []).extend(whose)
        for _, text, why in reading.left_out:
            left_out.setdefault(why, []).append(clip(text, 50) + "".join(f" ({name})" for name in whose))
    return Notes(
        [safe(f"{_few(names)}: {remark}" if names else remark) for remark, names in remarked.items()],
        [f"**{safe(_few(texts))}**: {safe(why)}" for why, texts in left_out.items()],
    )


def _few(texts: Iterable[str]) -> str:
    return listing(dict.fromkeys(texts), "and", most=6)


def unused_line(unused: Sequence[Unused]) -> str:
    examples = ", ".join(clip(text, 24) for _, text in unused[:3])
    count = counted(len(unused), "other entry", "other entries")
    return f"{count}, such as {safe(examples)}" if len(unused) > 3 else safe(examples)


def refusal_post(objections: Sequence[str], notes: Notes | None, draft: int, *, has_paste: bool) -> Post:
    reasons = as_many_as_fit([safe_advice(each) for each in objections], _ROOM_FOR_OBJECTIONS)
    buttons = [post.button("Fix…", "fix", draft, style="primary")]
    if has_paste:
        buttons.append(post.button("Back to my text…", "fix", draft, "paste"))
    embed = post.embed("The rest was read", fields=notes.fields) if notes and notes.fields else None
    return Post(f"{reasons}\nNothing was saved.", embed, buttons)
