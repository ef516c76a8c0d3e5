"""Squads as text that imports as the same squads. It is read strictly: a line that is not understood is refused."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest
from typing import NamedTuple, TypeVar

import msgspec

from rules import commands as c
from rules import names
from rules.campaign.squads import MOST_SQUADS
from rules.characters import Field, Values
from rules.engine.corrections import LONGEST_NOTE
from rules.engine.orders import default_orders, describe_orders, require_possible
from rules.errors import Refusal, listing, quote, within
from rules.frozen import replace
from rules.game import Game
from rules.games import GAMES
from rules.model import FARTHEST, MOST_FIGHTERS, OPPONENTS
from rules.orders import Orders
from rules.sheets.decoding import decode
from rules.templates import Squad, Template

T = TypeVar("T")

HEADING = "Haymaker squad"  # a character's sheet may well have a line `Squad:`
_HEADING = re.compile(r"^[^\w\n]{0,20}haymaker\s{0,9}squad\W{0,9}:", re.IGNORECASE | re.MULTILINE)
_A_MEMBER = re.compile(r"^Position:.*\nSecret:.*\nOrders:", re.MULTILINE)  # as written: the heading has been lost
_BULLET = re.compile(r"^[*•-]\s+")
_OWN_LABELS = ("Name", "Sheet", "Count", "Side", "Position", "Secret", "Orders", "Note")
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


class _Line(NamedTuple):
    number: int
    label: str
    value: str
    has_colon: bool
    after_gap: bool

    @property
    def key(self) -> str:
        return names.squash(self.label[:60]).replace("armour", "armor")


def write_squads(squads: Iterable[Squad]) -> str:
    blocks = []
    for squad in squads:
        game = GAMES[squad.game]
        blocks += [f"{HEADING}: {squad.name}\nGame: {game.title}", *(_written(game, each) for each in squad.members)]
    return "\n\n".join(blocks) + "\n"


def _written(game: Game, member: Template) -> str:
    lines = {
        "Name": member.name,
        "Side": member.side,
        "Position": member.at,
        "Secret": "yes" if member.secret else "no",
        "Orders": describe_orders(member.orders),
        "Note": member.note,
        **{field.label: member.values.get(field.key, "") for field in game.sheets.fields},
    }
    return "\n".join(f"{label}: {value}" for label, value in lines.items() if value != "")


def read_squads(file: bytes | str, name: str | None = None) -> list[Squad]:
    """None of them if the file is no squad's. `name` names a lone squad, over the name in it."""
    try:
        text = file if isinstance(file, str) else decode(file)[0]
    except Refusal:  # it may be a workbook
        return []
    rows = text.replace("\r\r\n", "\n").splitlines()
    if not any(each.search("\n".join(rows)) for each in (_HEADING, _A_MEMBER)):
        return []
    title, *parts = _cut(_lines(rows), names.squash(HEADING))
    for line in title:
        if line.key == "name" or not parts:
            raise Refusal(f"Line {line.number}: a squad has to begin with a plain line like “{HEADING}: Ambush”.")
    within("The number of squads in a file", len(parts), 1, MOST_SQUADS)
    if name and len(parts) > 1:
        raise Refusal(f"A name is for a lone squad, and that has {len(parts)}. Leave it out.")
    found: dict[tuple[str, str], Squad] = {}
    for part in parts:
        squad = _squad(part, name)
        if found.setdefault((squad.game, names.fold(squad.name)), squad) is not squad:
            raise Refusal(f"Line {part[0].number}: {squad.name} is in this file twice. Give each a name of its own.")
    return list(found.values())


def _lines(rows: list[str]) -> Iterator[_Line]:
    after_gap = False
    for number, row in enumerate(rows, 1):
        is_remark = row.lstrip().startswith(("#", "```")) and not _HEADING.match(row)
        if not row.strip(" \t\u00a0\ufeff-=_"):
            after_gap = True
        elif not is_remark:
            label, colon, value = row.partition(":")
            yield _Line(number, _BULLET.sub("", label.strip()), value.strip(), bool(colon), after_gap)
            after_gap = False


def _cut(lines: Iterable[_Line], key: str) -> list[list[_Line]]:
    """What comes before the first line with that label, and then a run that begins with each."""
    runs: list[list[_Line]] = [[]]
    for line in lines:
        if line.key == key:
            runs.append([])
        runs[-1].append(line)
    return runs


@contextmanager
def _at(line: _Line) -> Iterator[str]:
    try:
        yield line.value
    except Refusal as refusal:
        raise Refusal(f"Line {line.number}: {refusal}") from None


def _squad(lines: list[_Line], name: str | None) -> Squad:
    (heading, *head), *blocks = _cut(lines, "name")
    for stray in head[1:] if head and head[0].key == "game" else head:
        raise Refusal(f"Line {stray.number}: {quote(stray.label)} is out of place. Each member begins with Name:.")
    with _at(heading) as typed:
        name = names.clean_name(name or typed, "A squad's name")
        if not head or not blocks:
            raise Refusal("A squad needs a line Game: and then its members, each beginning with Name:.")
    with _at(head[0]) as typed:
        game = _one_of("The game", typed, {word: each for each in GAMES.values() for word in (each.id, each.title)})
    members: list[Template] = []
    for block, following in zip_longest(blocks, blocks[1:]):
        if following and not following[0].after_gap:
            _require_no_line_ahead_of_its_name(block)
        members += _members(game, block)
        if len(members) > MOST_FIGHTERS:
            raise Refusal(f"Line {block[0].number}: a squad can have at most {MOST_FIGHTERS} members.")
    return Squad(game.id, name, tuple(members))


def _require_no_line_ahead_of_its_name(block: list[_Line]) -> None:
    """Lines between a gap and the next `Name:` look like the next member's, and would be read as this one's."""
    for line in [each for each in block[1:] if each.after_gap][-1:]:
        raise Refusal(f"Line {line.number}: whose is {quote(line.label)}? Begin each member with Name:, after a gap.")


def _members(game: Game, block: list[_Line]) -> list[Template]:
    fields = {names.squash(word): field for field in game.sheets.fields for word in (field.key, field.label)}
    member, count, seen = Template("", {}, OPPONENTS, default_orders(None)), 1, set[str]()
    stock: Values = {}
    for line in block:
        with _at(line) as typed:
            field = fields.get(line.key)
            if not line.has_colon or not (field or names.keyword(line.key, _OWN_LABELS)):
                labels = listing([*_OWN_LABELS, *(each.label for each in game.sheets.fields)], most=50)
                raise Refusal(f"I cannot use {quote(line.label)}. A line is a label, a colon and a value: {labels}.")
            if (key := field.key if field else line.key) in seen:
                raise Refusal(f"{member.name} has {line.label} twice. If that is another member, begin it with Name:.")
            seen.add(key)
            if not typed and key != "name":
                continue
            if field:
                member = replace(member, values={**member.values, field.key: _value(field, typed)})
            elif key == "sheet":
                stock = _stock(game, typed)
            elif key == "count":
                count = within("Count", _number("Count", typed), 1, MOST_FIGHTERS)
            else:
                member = _with(game, member, key, typed)
    with _at(block[0]):
        member = replace(member, values=game.sheets.build({**stock, **member.values}).values())
        return [replace(member, name=name) for name in names.numbered(member.name, count, ())]


def _with(game: Game, member: Template, key: str, typed: str) -> Template:
    match key:
        case "name":
            return replace(member, name=names.clean_name(typed))
        case "side":
            return replace(member, side=names.clean_name(names.without_hint(typed), "A side's name"))
        case "position":
            return replace(member, at=within("Position", _number("Position", typed, " ?m"), -FARTHEST, FARTHEST))
        case "secret":
            return replace(member, secret=_one_of("Secret", typed, _YES_OR_NO))
        case "orders":
            return replace(member, orders=_orders(game, typed))
    return replace(member, note=names.clean_name(typed, "A note", LONGEST_NOTE))


def _one_of(what: str, typed: str, meanings: Mapping[str, T]) -> T:
    if (word := names.keyword(typed, meanings)) is None:
        raise Refusal(f"{what} can be {listing(meanings)}, not {quote(typed)}.")
    return meanings[word]


def _number(what: str, typed: str, unit: str = "") -> int:
    if not (found := re.fullmatch(rf"([+-]?[0-9]{{1,9}})(?:{unit})?", names.fold(typed[:99]))):
        raise Refusal(f"{what} has to be a whole number, not {quote(typed)}.")
    return int(found[1])


def _value(field: Field, typed: str) -> int | str:
    return field.checked(_number(field.label, typed) if field.limits else typed)


def _stock(game: Game, typed: str) -> Values:
    name = _one_of("Sheet", typed, {each: each for each in game.sheets.stock})
    return {**game.sheets.stock[name], **({game.sheets.stock_key: name} if game.sheets.stock_key else {})}


def _orders(game: Game, typed: str) -> Orders:
    words = re.findall(r"[^\s,;:]+", typed.lower())
    given = dict(zip(words[::2], words[1::2], strict=False))
    refusal = Refusal(
        f"I cannot read the orders {quote(typed)}. Write those of /orders, like: action auto, flee serious."
    )
    if 2 * len(given) != len(words) or not given.keys() <= set(Orders.__struct_fields__):
        raise refusal
    try:
        orders = msgspec.convert({"defense": default_orders(None).defense, **given}, Orders, strict=False)
    except msgspec.ValidationError:
        raise refusal from None
    require_possible(game, c.GiveOrders(**msgspec.structs.asdict(orders)))
    return orders
