"""How gear is written in both games: a stock name, or `Own name (its figures)`."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Generic, TypeVar

from msgspec import Struct

from rules.characters import Field, Item
from rules.errors import Refusal, listing, quote
from rules.names import clean_name, fold, squash, tidy, without_hint
from rules.terms import SheetKey

T = TypeVar("T", bound=Item)

GEAR_LENGTH = 1200
MOST_PIECES = 10
_NOTHING = {"", "none", "no", "nothing", "unarmed", "barehands", "n/a"}
_OWN = re.compile(r"([^()]+)\((.*)\)")
_AND = re.compile(r" ?[&+] ?| and ", re.IGNORECASE)


class Catalog(Struct, Generic[T], frozen=True, dict=True):
    kind: str
    stock: Mapping[str, T]
    own: Callable[[str, str], T | None]  # from a name and what its brackets hold; None if that is malformed
    example: str
    aliases: Mapping[str, str]
    key: SheetKey

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        return {squash(name): name for name in self.stock} | dict(self.aliases)

    def find(self, name: str) -> T | None:
        return self.stock.get(self.spellings.get(squash(name).replace("armour", "armor"), ""))

    def read(self, text: str) -> T | None:
        """One item; None for `none`."""
        text = self._bounded(text)
        if squash(text) in _NOTHING:
            return None
        if own := _OWN.fullmatch(text):
            name = clean_name(own[1], f"The name of your own {self.kind}")
            if ";" not in name and (item := self.own(name, fold(own[2]))) is not None:
                return item
        elif (item := self.find(without_hint(text))) is not None:
            return item
        if "(" in text or ")" in text:
            raise Refusal(f"I cannot read the {self.kind} {quote(text)}. Write it like this: {self.example}")
        raise Refusal(
            f"There is no stock {self.kind} called {quote(text)}. "
            f"Pick {listing(self.stock)}; or none; or write your own like this: {self.example}"
        )

    def read_list(self, text: str) -> tuple[T, ...]:
        pieces = [piece for part in split_list(self._bounded(text)) for piece in self._split_at_and(part)]
        if len(pieces) > MOST_PIECES:
            what = "pieces of armor" if self.key == "armor" else f"{self.kind}s"
            raise Refusal(f"A fighter can have at most {MOST_PIECES} {what}.")
        return tuple(item for piece in pieces if (item := self.read(piece)) is not None)

    def field(self, *aliases: str, several: bool = False, rated_by: SheetKey | None = None) -> Field:
        """The line of a sheet that holds this gear."""
        return Field(
            self.key,
            self.key.capitalize(),
            aliases=aliases,
            read=self.read_list if several else self.read,
            stock={name: item.figures for name, item in self.stock.items()},
            example=self.example,
            rated_by=rated_by,
            spellings=self.spellings,
        )

    def written(self, item: T) -> str:
        return item.name if self.stock.get(item.name) == item else f"{item.name} ({item.figures})"

    def _split_at_and(self, text: str) -> list[str]:
        """`helmet & vest` is two pieces, but `Shirt and tie (…)` is one."""
        for joint in _AND.finditer(text):
            left = text[: joint.start()]
            if self.find(left) is not None or (left.endswith(")") and left.count("(") == left.count(")")):
                return [left, *self._split_at_and(text[joint.end() :])]
        return [text]

    def _bounded(self, text: str) -> str:
        if len(text) > GEAR_LENGTH:
            raise Refusal(f"The {self.kind} can be written in at most {GEAR_LENGTH} characters.")
        return tidy(text).removesuffix(".")


def by_name(*items: T) -> dict[str, T]:
    return {item.name: item for item in items}


def split_list(text: str) -> list[str]:
    """Split at semicolons and commas that are outside brackets."""
    parts, depth, start = [], 0, 0
    for mark in re.finditer(r"[(\[\]),;]", text):
        if mark[0] in "([":
            depth += 1
        elif mark[0] in ")]":
            depth = max(0, depth - 1)
        elif not depth:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def telling_ending(name: str) -> str | None:
    """The last words of a name, where they make the rules treat that gear differently."""
    return next(
        (each for each in ("helmet", "heavy armor") if fold(name).replace("armour", "armor").endswith(each)), None
    )
