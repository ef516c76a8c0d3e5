"""What an import has to say besides its sheets: what may be wrong, what was left out, and where each value stood."""

from collections.abc import Iterable, Iterator, Sequence

from bot.store.import_reports import Report
from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import as_many_as_fit, chunks, clip, counted, safe, safe_advice
from rules.errors import listing
from rules.sheets.importer import Imported, bears_on_a_fight
from rules.sheets.layouts.markup import as_typed
from rules.sheets.meaning.armor import NO_ARMOR
from rules.sheets.reading import Reading
from rules.sheets.source import Text
from rules.terms import SheetKey

_ROOM_FOR_OBJECTIONS = 1500
_PAGE = 2000  # characters, which a phone shows in a few screens
_PART = 900  # of a long text, so that it fits a page once it is escaped


def report_of(imported: Imported, earlier: Report | None = None) -> Report:
    """Each remark and each reason once, with whom or what it is about.

    After Fix…, the form has only what was read, so the rest is told from the `earlier` report.
    """
    readings, left_over, notable = imported
    remarked: dict[str, list[str]] = {}
    left_out: dict[str, list[str]] = {}
    sources: dict[str, str] = {}
    for reading in readings:
        whose = [reading.name or f"Line {reading.line}"] if len(readings) > 1 else []
        sources |= _sources(reading, "".join(f"{name}: " for name in whose))
        for remark in reading.remarks:
            remarked.setdefault(as_typed(remark), []).extend(whose)
        for _, text, why in reading.left_out:
            left_out.setdefault(why, []).append(clip(text, 50) + "".join(f" ({name})" for name in whose))
    for _, text, why in notable:
        left_out.setdefault(why, []).append(clip(text, 60))
    earlier = earlier or Report()
    changed = [value.rpartition(": ")[2] for value in earlier.sources if value not in sources]
    still = [each for each in earlier.remarks if NO_ARMOR not in each and not any(map(each.__contains__, changed))]
    remarks = [safe(f"{_few(names)}: {remark}" if names else remark) for remark, names in remarked.items()]
    return Report(
        list(dict.fromkeys((*remarks, *still))),
        [*earlier.left_out, *(f"**{safe(_few(texts))}**: {safe(why)}" for why, texts in left_out.items())],
        earlier.unused or _gist(left_over),
        {value: earlier.sources.get(value, where) for value, where in sources.items()},
        [*earlier.left_over, *_in_full(sorted(left_over, key=lambda text: not bears_on_a_fight(text)))],
    )


def _few(texts: Iterable[str]) -> str:
    return listing(dict.fromkeys(texts), "and", most=6)


def _sources(reading: Reading, whose: str) -> dict[str, str]:
    values: dict[SheetKey, tuple[str, str]] = {"name": ("Name", reading.name)} if reading.name else {}
    values |= {
        key: (field.label, str(reading.values[key])) for key, field in reading.fields.items() if key in reading.values
    }
    return {
        safe(f"{whose}{label} {value}"): _where(reading.sources.get(key, [])) for key, (label, value) in values.items()
    }


def _where(sources: list[Text]) -> str:
    """A key or a column's heading is no source by itself: its value shows it."""
    captions = {text.cell.caption for text in sources}
    texts = [text for text in sources if text.cell.source and text not in captions] or sources
    lines = [str(line) for line in dict.fromkeys(text.line for text in texts) if line]
    words = ""
    for last, text in zip([None, *texts], texts, strict=False):
        if text.shown not in words or text.isdigit():
            words += (" " if last and (last.cell is text.cell or not last.cell.caption) else "; ") + text.shown
    place = f"line{'s' * (len(lines) > 1)} {listing(lines, 'and', most=4)}: " if lines else ""
    return place + safe(clip(as_typed(words.strip("; ")), 300)) if words else "worked out"


def _in_full(texts: Iterable[Text]) -> Iterator[str]:
    for text in texts:
        shown = as_typed(text.shown)
        yield from (f"line {text.line}: {safe(shown[at : at + _PART])}" for at in range(0, len(shown), _PART))


def _gist(left_over: Sequence[Text]) -> str:
    examples = safe(", ".join(clip(as_typed(text.shown), 24) for text in left_over[:3]))
    count = counted(len(left_over), "other entry", "other entries")
    return f"{count}, such as {examples}" if len(left_over) > 3 else examples


def leading_fields(report: Report) -> dict[str, list[str]]:
    parts = {"Check": report.remarks, "Left out": report.left_out}
    return {name: [as_many_as_fit(lines, post.FIELD)] for name, lines in parts.items() if lines}


def details_button(report: Report | None) -> list[post.Control]:
    return [post.button("Details…", "import details", report.id)] if report and report.id else []


def details_post(report: Report, page: int) -> Post:
    """What bears on a fight comes first, in the sections and within the last."""
    sources = [f"**{value}** ← {where}" for value, where in report.sources.items()]
    sections = {"Check": report.remarks, "Left out": report.left_out, "Read": sources, "Not used": report.left_over}
    pages = list(chunks((line for name, lines in sections.items() if lines for line in (f"### {name}", *lines)), _PAGE))
    page %= len(pages)
    more = post.button(f"Next page ({page + 1} of {len(pages)})", "import details", report.id, page + 1)
    embed = post.embed("What was read, and what was not", "\n".join(pages[page]))
    return Post(embed=embed, controls=[more] if len(pages) > 1 else [])


def refusal_post(objections: Sequence[str], report: Report, draft: int, *, has_paste: bool) -> Post:
    reasons = as_many_as_fit([safe_advice(each) for each in objections], _ROOM_FOR_OBJECTIONS)
    buttons = [post.button("Fix…", "fix", draft, "", report.id, style="primary")]
    if has_paste:
        buttons.append(post.button("Back to my text…", "fix", draft, "paste"))
    embed = post.embed("The rest was read", fields=fields) if (fields := leading_fields(report)) else None
    return Post(f"{reasons}\nNothing was saved.", embed, [*buttons, *details_button(report)])
