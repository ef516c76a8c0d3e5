"""From the items of a record to a character. No number is ever guessed."""

import re
from contextlib import suppress
from decimal import Decimal

from rules.characters import Character, Field
from rules.errors import Refusal, listing, quote
from rules.game import Game
from rules.games import GAMES
from rules.gear import split_list
from rules.names import clean_name, fold, tidy
from rules.sheets.vocabulary import GAME, LABELS, NAME, Item, Record, Unused, key_of, split_label

_LONGEST_FIGURE = 200
_BLANK = {"", "-", "--", "none", "n/a", "na", "untrained", "nil", "null"}
_HEADING = re.compile(r"(\w+ )?(attributes|skills|stats|assets|pools):?", re.IGNORECASE)
_NUMBER = r"([+-]?[0-9]{1,9})(?:[.,]0{1,2})?"
_FIGURE = re.compile(rf"\(?{_NUMBER}\)?(?: ?(?:[(\[] ?{_NUMBER} ?[)\]]|/ ?{_NUMBER}))?")
_DICE = re.compile(r"(?:(.*?) ?\+ ?)?([0-9]?)d6(?: ?[(\[](?:([0-9]{1,9}) ?\+|\+)? ?([0-9])d6[)\]])?")
_SPECIALTY = re.compile(r"([^a-zA-Z]*?[0-9)\]]) ?[(\[]([^\W\d_].*)[)\]]")
_RATED = re.compile(r"(.*?[^\s:-])[ :-]*[(\[]?([0-9]{1,9})[)\]]?")


def interpret(record: Record) -> tuple[Character, list[Unused]]:
    reader = _Reader(game_of(record))
    # Attributes first, since a skill is checked against its asset.
    for item in sorted(record.items, key=lambda item: not reader.is_required(item)):
        try:
            reader.read(item)
        except Refusal as refusal:
            if not item.loose:
                raise Refusal(f"Line {item.line}: {refusal}") from None
            reader.pass_over(item)
    return reader.character(record), reader.unused


def game_of(record: Record) -> Game:
    keys = {split_label(item.label)[0]: item for item in record.items}

    def fit(game: Game) -> tuple[bool, float, int]:
        found = {LABELS[game.id][key].key: item for key, item in keys.items() if key in LABELS[game.id]}
        required = [each.key for each in game.sheets.fields if each.required]
        named = GAME.key in found and game.id in fold(found[GAME.key].value[:_LONGEST_FIGURE])
        return named, sum(key in found for key in required) / len(required), len(found)

    best, second = sorted(GAMES.values(), key=fit, reverse=True)[:2]
    if fit(best)[:2] == fit(second)[:2] == (False, 1):
        raise Refusal(f"Line {record.line}: this sheet fits both games. Add a line such as Game: {best.id}.")
    if not fit(best)[0] and not fit(best)[1]:
        needs = (
            f"{listing([f.label for f in g.sheets.fields if f.required], 'and')} ({g.title})" for g in GAMES.values()
        )
        raise Refusal(f"Line {record.line}: I find no sheet here. A sheet needs {'; or '.join(needs)}.")
    return best


class _Reader:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._labels = LABELS[game.id]
        self._fields = game.sheets.by_key
        self._style = next((each for each in game.sheets.fields if each.rated_by), None)
        self._values: dict[str, int | str] = {}
        self._lines: dict[str, int] = {}
        self._fallbacks: dict[str, int | str] = {}  # used only if the sheet does not state the value outright
        self.unused: list[Unused] = []

    def is_required(self, item: Item) -> bool:
        field = self._labels.get(split_label(item.label)[0])
        return bool(field and field.required)

    def pass_over(self, item: Item) -> None:
        text = f"{item.label} {item.value}".strip()
        if not _HEADING.fullmatch(text[:_LONGEST_FIGURE]):
            self.unused.append(Unused(item.line, text))

    def read(self, item: Item) -> None:
        key, aside = split_label(item.label)
        field = self._labels.get(key)
        blank = len(item.value) < _LONGEST_FIGURE and fold(item.value) in _BLANK
        if key == "weapons":
            self._read_weapons(item)
        elif field is None or "asset" in aside.lower():
            if not self._read_style(item._replace(value=f"{item.label} {item.value}")):
                self.pass_over(item)
        elif field is NAME:
            if item.value:
                self._keep(NAME, clean_name(item.value), item)
        elif field is GAME or (blank and not field.required):
            return
        elif field.limits:
            self._read_number(field, item, aside)
        elif field.rated_by:
            self._read_style(item._replace(value=f"{aside} {item.value}"), strictly=True)
        else:
            # `Armor: 5/3` has figures but no name.
            nameless = re.fullmatch(r"\(?([0-9]+ ?/ ?[0-9]+)\)?", item.value[:_LONGEST_FIGURE])
            self._keep(field, field.checked(f"{field.label} ({nameless[1]})" if nameless else item.value), item)

    def _keep(self, field: Field, value: int | str, item: Item) -> None:
        if self._values.setdefault(field.key, value) != value:
            earlier = f"line {self._lines[field.key]} gives {self._values[field.key]}"
            raise Refusal(f"{field.label} is {value} here, but {earlier}. Keep one of them.")
        self._lines.setdefault(field.key, item.line)

    def _read_weapons(self, item: Item) -> None:
        """Of a list that may hold guns too, the first melee weapon is wielded."""
        for weapon in split_list(item.value[:1000]):
            with suppress(Refusal):
                if "weapon" not in self._fallbacks:
                    self._fallbacks["weapon"] = self._fields["weapon"].checked(weapon)
                    continue
            self.pass_over(item._replace(label="", value=weapon))

    def _read_style(self, item: Item, *, strictly: bool = False) -> bool:
        """`Karate` or `Karate 6`. Returns whether it was a style."""
        if self._style is None or self._style.rated_by is None or not (item.label or strictly):
            return False
        text = tidy(item.value[: _LONGEST_FIGURE * 2])
        rated = _RATED.fullmatch(text) if not re.search(r"[a-z] ?[+-][0-9]+\)$", text) else None
        try:
            style = self._style.checked(rated[1] if rated else text)
        except Refusal:
            if strictly:
                raise
            return False
        if style:
            self._keep(self._style, style, item)
            if rated:
                self._keep(rating := self._fields[self._style.rated_by], rating.checked(rated[2]), item)
        return bool(style)

    def _read_number(self, field: Field, item: Item, aside: str) -> None:
        text = tidy(item.value[:_LONGEST_FIGURE]).replace("−", "-")
        if field.dice_after:
            self._read_dice(field, item, text.lower())
            return
        if scientific := re.fullmatch(r"[0-9](?:[.,][0-9]{1,9})?[eE]\+0?[01]", text):  # a spreadsheet's 1.2E+01
            text = f"{Decimal(scientific[0].replace(',', '.')).normalize():f}"
        if specialty := _SPECIALTY.fullmatch(text):
            text = specialty[1]
            self._read_specialty(item, specialty[2])
        first, bracketed, slashed = _figure(field, text)
        if aside and self._read_style(item._replace(value=f"{aside} {bracketed or slashed or ''}")):
            self._keep(field, field.checked(first), item)
        elif aside and key_of(aside) not in self._labels:
            self._fallbacks.setdefault(field.key, field.checked(self._in_play(field, item, first, bracketed, slashed)))
        else:
            self._keep(field, field.checked(self._in_play(field, item, first, bracketed, slashed)), item)

    def _read_specialty(self, item: Item, text: str) -> None:
        for each in split_list(text):
            rated = _RATED.fullmatch(each)
            label, value = rated.groups() if rated and key_of(rated[1]) in self._labels else ("", "")
            if label and self._labels[key_of(label)].limits:
                self.read(item._replace(label=label, value=value))
            elif not self._read_style(item._replace(value=each)):
                self.pass_over(item._replace(label="", value=each))

    def _in_play(self, field: Field, item: Item, first: int, bracketed: int | None, slashed: int | None) -> int:
        second = slashed if bracketed is None else bracketed
        if field.asset_of is None:
            if slashed not in (None, first):
                raise Refusal(f"{field.label} is {quote(item.value)}. Give one number, or the one in play in brackets.")
            return first if bracketed is None else bracketed
        attribute = self._values.get(field.asset_of)
        if second is None and item.assets:
            raise Refusal(f"Is {field.label} {first} the level or the asset? Write both, as level/asset.")
        if second is not None and isinstance(attribute, int) and second != first + attribute:
            why = f"level {first} with {self._fields[field.asset_of].label} {attribute} makes {first + attribute}"
            if slashed is None or slashed <= first:
                raise Refusal(
                    f"{field.label} is {quote(item.value)}, but {why}. Write level/asset, or the level alone."
                )
            self.unused.append(Unused(item.line, f"the asset {second}: {why}"))
        return first

    def _read_dice(self, field: Field, item: Item, text: str) -> None:
        base = self._fields[field.dice_after or ""]
        if dice := _DICE.fullmatch(text):
            self._keep(field, field.checked(dice[4] or dice[2] or 1), item)
            if (figure := dice[3] or dice[1]) and figure[0].isdigit():
                self._fallbacks[base.key] = base.checked(self._in_play(base, item, *_figure(base, figure)))
        elif "dice" in key_of(item.label):
            self._keep(field, field.checked(self._in_play(field, item, *_figure(field, text))), item)
        else:
            self.pass_over(item)

    def character(self, record: Record) -> Character:
        values = self._fallbacks | self._values
        name = str(values.pop(NAME.key, ""))
        if name and record.title:
            self.unused.append(Unused(record.line, record.title))
        for field in self._game.sheets.fields:
            if field.required and field.key not in values:
                self._blame_unused(field)
        try:
            sheet = self._game.sheets.build(values)
            if not name and not record.title:
                raise Refusal("The sheet has no name. Add a line or a column such as Name: Ann.")
            return Character(self._game.id, name or clean_name(record.title), sheet.values())
        except Refusal as refusal:
            whose = f" ({name or record.title[:40]})" if name or record.title else ""
            raise Refusal(f"Line {record.line}{whose}: {refusal}") from None

    def _blame_unused(self, field: Field) -> None:
        """`STR high` is a bad value, not a missing one."""
        for line, text in self.unused:
            label, _, value = text.partition(" ")
            if value and len(label) > 1 and self._labels.get(key_of(label)) is field:
                raise Refusal(f"Line {line}: {_not_a_number(field, value)}")


def _not_a_number(field: Field, text: str) -> str:
    low, high = field.limits or (0, 0)
    return f"{field.label} has to be a whole number from {low} to {high}, not {quote(text) if text else 'blank'}."


def _figure(field: Field, text: str) -> tuple[int, int | None, int | None]:
    """A number, then the one in brackets or the one after a slash."""
    found = _FIGURE.fullmatch(text)
    if not found:
        raise Refusal(_not_a_number(field, text))
    return int(found[1]), int(found[2]) if found[2] else None, int(found[3]) if found[3] else None
