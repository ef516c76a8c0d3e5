"""What was made of one fighter's part of a file, complete or not."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct

from rules.characters import Character, Field
from rules.errors import Refusal, listing
from rules.game import Game
from rules.games import GAMES
from rules.sheets.labels import NAME
from rules.sheets.layouts.markup import as_typed
from rules.sheets.source import Text
from rules.terms import Place, SheetKey


class LeftOut(NamedTuple):
    """Something that bears on a fight, and is not on the sheet."""

    line: int
    text: str
    why: str


class Reading(Struct):
    game: Game
    line: int
    name: str = ""
    values: dict[SheetKey, int | str] = {}
    damage: dict[Place, int] = {}
    dead: bool = False
    sources: dict[SheetKey | None, list[Text]] = {}  # by key; that of a blank has no value
    gaps: dict[SheetKey, str] = {}  # each field to ask for, with why; "" if it is missing
    remarks: list[str] = []  # choices that may be wrong
    left_out: list[LeftOut] = []
    explained: list[Text] = []  # left over, but not to be pointed out a second time

    def take(self, key: SheetKey, value: int | str, sources: Iterable[Text], remark: str = "") -> None:
        """The one way onto the sheet."""
        self.values[key] = value
        self.cite(key, sources)
        self.remarks += [remark] if remark else []

    def cite(self, key: SheetKey | None, sources: Iterable[Text]) -> None:
        self.sources.setdefault(key, []).extend(filter(None, sources))

    def ask(self, key: SheetKey, line: int, why: str) -> None:
        self.values.pop(key, None)
        self.sources.pop(key, None)
        self.gaps[key] = as_typed(f"Line {line}: {why}")

    def leave_out(self, texts: list[Text], why: str, called: str = "") -> None:
        self.explained += texts
        line = max(text.line for text in texts)
        self.left_out.append(LeftOut(line, as_typed(called or " ".join(texts).strip()), as_typed(why)))

    @property
    def fields(self) -> Mapping[SheetKey, Field]:
        return self.game.sheets.by_key

    @property
    def objections(self) -> list[str]:
        """Why it cannot be saved."""
        whose = f"Line {self.line}" + (f" ({self.name})" if self.name else "")
        missing = [self.fields[key].label for key, why in self.gaps.items() if not why and key != NAME.key]
        found = [why for why in dict.fromkeys(self.gaps.values()) if why]
        if missing:
            found.append(f"{whose}: The sheet needs {listing(missing, 'and')}.")
        if self.gaps.get(NAME.key) == "":
            found.append(f"{whose}: The sheet has no name.")
        return found

    def character(self) -> Character:
        if self.gaps:
            raise Refusal(" ".join(self.objections))
        values = self.game.sheets.build(self.values).values()
        return Character(self.game.id, self.name, values, damage=self.damage, dead=self.dead)


def reading_of(character: Character) -> Reading:
    game, values = GAMES[character.game], dict(character.values)
    return Reading(game, 1, character.name, values, dict(character.damage), character.dead)
