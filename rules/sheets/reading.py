"""What was made of one fighter's part of a file, complete or not."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.characters import Character, Field
from rules.errors import Refusal, listing
from rules.game import Game
from rules.games import GAMES
from rules.sheets.markup import as_typed
from rules.sheets.vocabulary import NAME, Item, Unused
from rules.terms import Place


class LeftOut(NamedTuple):
    """Something that bears on melee, and is not on the sheet."""

    line: int
    text: str
    why: str


@dataclass
class Reading:
    game: Game
    line: int
    name: str = ""
    values: dict[str, int | str] = field(default_factory=dict)
    gaps: dict[str, str] = field(default_factory=dict)  # each needed field that is unclear, with why; "" if missing
    damage: dict[Place, int] = field(default_factory=dict)
    dead: bool = False
    remarks: list[str] = field(default_factory=list)  # choices that may be wrong
    left_out: list[LeftOut] = field(default_factory=list)
    unused: list[Unused] = field(default_factory=list)

    def remark(self, text: str) -> None:
        self.remarks.append(as_typed(text))

    def leave_out(self, line: int, text: str, why: str) -> None:
        self.left_out.append(LeftOut(line, as_typed(text), as_typed(why)))

    def pass_over(self, items: Iterable[Item]) -> None:
        self.unused += (Unused(item.line, item.text) for item in items if item.text)

    def field_of(self, key: str) -> Field:
        return self.game.sheets.by_key[key]

    @property
    def objections(self) -> list[str]:
        """Why it cannot be saved."""
        whose = f"Line {self.line}" + (f" ({self.name})" if self.name else "")
        missing = [self.field_of(key).label for key, why in self.gaps.items() if not why and key != NAME.key]
        found = [why for why in dict.fromkeys(self.gaps.values()) if why]
        if missing:
            found.append(f"{whose}: The sheet needs {listing(missing, 'and')}.")
        if self.gaps.get(NAME.key) == "":
            found.append(f"{whose}: The sheet has no name.")
        return found

    @property
    def not_on_the_sheet(self) -> list[Unused]:
        return sorted(
            (*self.unused, *(Unused(line, text) for line, text, _ in self.left_out)), key=lambda each: each.line
        )

    def character(self) -> Character:
        if self.gaps:
            raise Refusal(" ".join(self.objections))
        values = self.game.sheets.build(self.values).values()
        return Character(self.game.id, self.name, values, damage=self.damage, dead=self.dead)


def reading_of(character: Character) -> Reading:
    game, values = GAMES[character.game], dict(character.values)
    return Reading(game, 1, character.name, values, damage=dict(character.damage), dead=character.dead)
