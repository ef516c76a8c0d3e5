"""The name of a fighter: the one under a label, or else the title."""

from rules.names import tidy
from rules.sheets.markup import MARKS
from rules.sheets.reading import Reading
from rules.sheets.sections import Section
from rules.sheets.titles import fitted, name_in_title
from rules.sheets.vocabulary import GAP, LONGEST_VALUE, NAME, OTHER_NAME, Item, Record, labels_of

_PREFERENCE = list(labels_of(NAME, OTHER_NAME))
_NO_NAME = {"", GAP, "n/a", "-"}


def read_name(reading: Reading, record: Record, items: list[Item]) -> None:
    named = [item for item in items if item.exact or tidy(item.value[:LONGEST_VALUE]).lower() not in _NO_NAME]
    if title := record.title[:LONGEST_VALUE]:
        named.append(Item(record.line, "", name_in_title(title) or title))
    if named:
        best, *others = sorted(named, key=_preference)
        whole = best.value[:LONGEST_VALUE] if best.exact else best.value[:LONGEST_VALUE].rstrip(MARKS)
        reading.name = fitted(whole)
        reading.pass_over(others)
        if reading.name != tidy(whole):
            reading.leave_out(best.line, whole, f"Too long for a name, so I took {reading.name}.")
    if not reading.name:
        reading.gaps[NAME.key] = ""


def _preference(item: Item) -> tuple[bool, int]:
    """A title comes after every label, unless that may be somebody else's."""
    is_unsure = item.section is Section.UNSURE or item.loose
    return is_unsure, _PREFERENCE.index(item.key) if item.key in _PREFERENCE else len(_PREFERENCE)
