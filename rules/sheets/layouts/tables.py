"""Tables, from a spreadsheet or within a text: a fighter to each row or column, or one fighter's figures and gear."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from rules.errors import Refusal
from rules.frozen import replace
from rules.sheets.facts import Fact
from rules.sheets.labels import COLUMNS, ENOUGH, KNOWN, NAMES, NEEDED, NUMBERS, RATED, has_digit, key_of, without_prefix
from rules.sheets.layouts.lines import FIGURE, Line
from rules.sheets.layouts.scanning import labelled, scan
from rules.sheets.sections import FIGURES, OWN_PARTS, THINGS, Section, section_of, words_of
from rules.sheets.source import NOTHING, Source, Text, unplaced

_ALIGNED = re.compile(r"\S+(?: \S+)*")
_WORD = re.compile(rf"{FIGURE.pattern}|[^\s,;]+")
_GEAR_COLUMNS = {"reach", "damage", "dam", "dmg", "ballistic", "impact", "bi", "conceal", "concealability", "av", "qty"}
_ALL_COLUMNS = COLUMNS | _GEAR_COLUMNS
_SUMS = {"total", "totals", "sum", "average", "mean"}
_MOST = 200  # columns, and rows of fighters' columns or of blocks


def find_facts(source: Source, lines: list[Line]) -> None:
    """A line that is in no table is scanned as text."""
    at = changes = 0
    while at < len(lines):
        text, rest = lines[at].text, map(lines.__getitem__, range(at + 1, len(lines)))
        below = takewhile(lambda line: not line.level and not _heads_figures(line.text), rest)
        cells = _cells(text.cut(0, len(text.rstrip()), " "))[:_MOST]
        is_a_header = not any(FIGURE.match(cell) or ": " in cell for cell in cells)
        has_a_list = any(section_of(it) is Section.OWN and key_of(after) in COLUMNS for it, after in pairwise(cells))
        is_across = is_a_header and not has_a_list and _heads_figures(text)
        table = list(_across(text, cells, below)) if is_across else []
        is_turned = not table and is_a_header and "\t" in text and _turn(source, lines, at, cells)
        if is_turned or (not table and "\t" in text and _cut_blocks(lines, at, cells)):
            if (changes := changes + 1) > _MOST:
                raise Refusal(f"A file can have at most {_MOST} blocks side by side.")
            continue
        table = list(_down(text, cells, below)) if is_a_header and not is_across and not has_digit(text) else table
        for line, facts in zip(lines[at : at + len(table) + 1], [[], *table], strict=True):
            line.facts, line.in_a_table = facts if table else scan(text), bool(table)
            line.is_a_fighter = len(facts) > 2 and any(fact.key in NAMES for fact in facts)
        at += len(table) + 1


def _cells(text: Text, pattern: re.Pattern[str] | None = None) -> list[Text]:
    if "\t" in text and not pattern:
        return text.cut_at("\t")
    return [text.cut(*each.span()) for each in (pattern or _ALIGNED).finditer(text)]


def _heads_figures(text: Text) -> bool:
    cells, has_tabs = _cells(text)[:_MOST], "\t" in text
    if any(map(FIGURE.match, cells)) if has_tabs else has_digit(text) or ":" in text:
        return False
    keys = [key for cell in without_prefix(cells) if (key := key_of(cell)) in NUMBERS and key not in _GEAR_COLUMNS]
    words = map(key_of, () if has_tabs else text.replace(",", " ").split()[:_MOST])
    return len(keys) > 1 or len(NEEDED.keys() & words) >= ENOUGH


def _under(labels: list[Text], text: Text, has_tabs: bool) -> list[Text]:
    """A row's cells. Between spaces an empty one leaves no trace, so there they have to be as many as the labels."""
    cells, figures = _cells(text), _cells(text, _WORD)
    if (has_tabs and "\t" in text) or len(cells) == len(labels):
        return cells
    if words := len(list(takewhile(lambda each: not FIGURE.match(each), figures))):
        name = figures[0].through(figures[words - 1])
        if key_of(labels[0]) in RATED and not (section_of(name) and all(map(FIGURE.match, figures[words:]))):
            return []
        figures[:words] = [name] * (key_of(labels[0]) not in RATED)
    magic = [at for at, label in enumerate(labels) if key_of(label) in ("m", "magic")]
    for at in magic[: len(labels) - len(figures)]:  # which a mundane leaves blank
        figures.insert(at, NOTHING)
    return figures if len(figures) == len(labels) else []


def _across(header: Text, labels: list[Text], below: Iterable[Line]) -> Iterator[list[Fact]]:
    """A row of labels, over one fighter's figures or over a fighter to each row."""
    words = _cells(header, _WORD)[:_MOST]
    if "\t" not in header and (len(labels) == 1 or (KNOWN | RATED).issuperset(map(key_of, words))):
        labels = words  # any wide spaces only line up the columns
    labels = [unplaced("Armor") if each == "A" else each for each in without_prefix(labels)]
    keys = [key_of(label) for label in labels]
    is_roster = len(NEEDED.keys() & keys) > 1 and (keys[0] not in RATED or any(key in NAMES for key in keys))
    for count, line in enumerate(below):
        cells, first = _under(labels, line.text, "\t" in header), [*_cells(line.text.cut(0, 99), _WORD), NOTHING]
        figures = [cell for key, cell in zip(keys, cells, strict=False) if key in RATED and FIGURE.match(cell)]
        section = section_of(first[0], marked=True) if keys[0] not in NAMES else None
        is_alone = "\t" in line.text and "\t" not in line.text.strip()
        is_a_sum = key_of(first[0]) in _SUMS and section is None
        is_of_figures = ":" not in line.text and len(FIGURE.findall(line.text)) > 2
        are_maxima = cells and section_of(cells[0]) is Section.FOREIGN and not (cells[0] == "Max" and keys[0])
        if is_roster and (is_alone or is_a_sum or (are_maxima and not count)):
            yield []
        elif not cells and is_of_figures and (is_roster or (not count and FIGURE.match(first[0]))):
            doubt = f"The values do not match the {len(labels)} labels of line {header.line}, one for one."
            yield [Fact(label, line.text, doubt=doubt) for label in labels if key_of(label) in RATED]
        elif not figures or (len(figures) == 1 and key_of(cells[0]) in NUMBERS):  # `Unarmed, 3` is no fighter
            return
        elif any(cells[len(labels) :]):
            why = "Put quotation marks around a cell that holds the separator."
            raise Refusal(f"Line {line.text.line} has more cells than the header on line {header.line}. {why}")
        elif section in FIGURES or is_roster or not count:
            yield _paired(labels, cells, section if section in FIGURES else None, is_roster)
        elif len(NEEDED.keys() & keys) >= ENOUGH and FIGURE.match(first[0]):
            raise Refusal(f"Line {header.line}: a table of several fighters needs a column headed Name.")
        else:
            return


def _paired(labels: list[Text], cells: list[Text], section: Section | None, is_roster: bool) -> list[Fact]:
    """Without a column of names, they are in the one before the figures that has words under an unknown heading."""
    pairs = [(label, cell.under(label)) for label, cell in zip(labels, cells, strict=False)]
    facts = [fact for label, cell in pairs if cell for fact in labelled(label, cell, section or Section.OWN)]
    if is_roster and not section and not any(fact.key in NAMES for fact in facts):
        leading = takewhile(lambda pair: key_of(pair[0]) not in KNOWN, pairs)
        names = sorted((it for it in leading if it[1][:1].isalpha()), key=lambda it: bool(section_of(it[0])))
        facts.append(Fact(unplaced("Name"), names[0][1] if names else NOTHING))
    return facts


def _turn(source: Source, lines: list[Line], index: int, header: list[Text]) -> bool:
    """A table with a fighter to each column is given one to each row."""
    columns = [at for at, name in enumerate(header) if at and name]
    is_a_corner = not header[0] or key_of(header[0]) in NAMES or section_of(header[0]) is Section.OWN
    names = (header[at] for at in columns)
    if len(columns) < 2 or not is_a_corner or any(section_of(it, marked=True) or key_of(it) in COLUMNS for it in names):
        return False
    rows = [_cells(line.text) for line in takewhile(lambda line: "\t" in line.text, lines[index : index + _MOST])]
    rows = [cells + [NOTHING] * len(header) for cells in rows]
    if sum(all(FIGURE.match(cells[at]) for at in columns) for cells in rows if key_of(cells[0]) in NEEDED) < 2:
        return False
    source.moved += (cells[at] for cells in rows for at in (0, *columns))
    rows[0][0] = unplaced("Name")
    turned = ("\t".join(cells[at] for cells in rows) for at in (0, *columns))
    lines[index : index + len(rows)] = (Line(source.add(header[0].line, text)) for text in turned)
    return True


def _cut_blocks(lines: list[Line], index: int, cells: list[Text]) -> bool:
    """Blocks that stand side by side are put one below the other."""
    if not (column := next((at for at in range(1, min(len(cells), _MOST)) if _begins_a_block(cells, at)), 0)):
        return False
    rest = lines[index + 2 : index + _MOST]
    end = index + 2 + len(list(takewhile(lambda line: "\t" in line.text and not line.after_blank, rest)))
    cuts = [(line, len("\t".join(line.text.split("\t")[:column])) + 1) for line in lines[index:end]]
    left = [replace(line, text=line.text.cut(0, at, " ")) for line, at in cuts]
    right = [replace(line, text=line.text.cut(at, None, " ")) for line, at in cuts]
    for line in (right[0], *lines[end : end + 1]):
        line.begins_a_block = line.after_blank = True
    lines[index:end] = [line for line in (*left, *right) if any(map(str.isalnum, line.text))]
    return True


def _begins_a_block(cells: list[Text], at: int) -> bool:
    cell, before, after = cells[at], key_of(cells[at - 1]), key_of("".join(cells[at + 1 : at + 2]))
    if not cell or has_digit(cell) or key_of(cell) in COLUMNS - {"stat"}:
        return False
    section, filled = section_of(cell, marked=True), list(filter(None, cells))
    if not before and cell is not filled[0]:
        is_a_label = key_of(cell) in NAMES or {key_of(cell), after} <= NEEDED.keys()
        return bool(section or is_a_label or (not after and section_of(filled[0]) in FIGURES))
    if before in COLUMNS and after in _ALL_COLUMNS and section is not Section.IMPLANTS:  # not Base, Cyber, Total
        return section in THINGS or words_of(cell)[-1:] in (["skill"], ["skills"]) or after in map(key_of, cells[:at])
    return all(section_of(it) in {*OWN_PARTS, Section.OTHERS} and key_of(it) not in COLUMNS for it in filled)


def _down(header: Text, labels: list[Text], below: Iterable[Line]) -> Iterator[list[Fact]]:
    """A row for each attribute, skill or thing, under the names of the columns."""
    if len(labels) == 1 and len(header) < 60 and section_of(header.partition(" ")[0]):  # single spaces part them
        labels = [word for word in _cells(header, _WORD) if key_of(word) != "racial"]
    labels = [NOTHING, *labels] if _column(labels[0]).endswith(("max", "maximum")) else labels  # its corner was blank
    keys, sections = list(map(_column, labels)), [section_of(it.strip("()"), marked=True) for it in labels]
    if Section.FOREIGN in sections and COLUMNS.isdisjoint(keys[1:]) and sections[1:].count(None) == 1:
        keys[sections.index(None, 1)] = "value"  # the one column beside the maxima
    section = next(filter(None, sections[:2]), Section.OWN) if keys[0] in ("", "name") else sections[0]
    are_known = len(keys) > 1 and all(it or key in COLUMNS for it, key in zip(sections[1:], keys[1:], strict=True))
    is_gear = _GEAR_COLUMNS.intersection(keys[1:]) or (section in THINGS and are_known)
    section = section if section in (THINGS if is_gear else FIGURES) else None
    for count, line in enumerate(below if is_gear or COLUMNS.intersection(keys[1:]) else ()):
        cells = dict(enumerate(_under(labels, line.text, "\t" in header)))
        filled = [at for at in cells if cells[at] and at < len(keys)]
        if not filled or line.begins_a_block or (line.after_blank and count):
            return
        name = cells[min(filled, key=lambda at: keys[at] not in ("name", "item" if is_gear else "skill"))]
        if any(_column(cells[at]) in _ALL_COLUMNS for at in filled[1:]) or all(section_of(cells[at]) for at in filled):
            return
        fields = {keys[at]: cells[at].under(labels[at]) for at in filled if cells[at] is not name}
        if is_gear:
            yield [Fact(NOTHING, name, section or Section.GEAR, fields)]
        elif key_of(name) not in RATED and len(fields) == 1:
            yield labelled(name, next(iter(fields.values())))
        else:
            yield [Fact(name, NOTHING, section or Section.OWN, fields)]


def _column(label: str) -> str:
    """`Current Rating` is the column `current`, and `Max Rating` is none that holds the figure."""
    words = words_of(label[:60])
    words = words[1:] if words[1:] and words[0] in ("attribute", "skill") else words
    return words[0] if words and COLUMNS.issuperset(words) else "".join(words)
