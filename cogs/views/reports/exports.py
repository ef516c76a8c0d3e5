"""An encounter as a file. Each format writes a head, then each entry, then a tail."""

import csv
import io
import json
import re
from abc import ABC, abstractmethod
from datetime import UTC, datetime
from itertools import pairwise

import msgspec

from bot.store.records import Encounter, Entry
from cogs.views.fight import board
from cogs.views.reports.history import name_of
from cogs.views.text import counted, safe
from cogs.views.words.narration import Wording
from cogs.views.words.state import conditions_in_words
from cogs.views.words.story import in_order, paragraphs, prose
from rules.events import TurnBegan
from rules.names import fold
from rules.queries.overview import FighterView, Overview
from rules.queries.secrecy import Secrecy
from rules.record.audit import EXPORT_FORMAT, ExportedRoll
from rules.record.fairness import commitment

OUTSIDE = "Rolls outside encounters"


class Format(ABC):
    suffix: str

    def __init__(self, encounter: Encounter | None, secrecy: Secrecy) -> None:
        self._encounter, self._secrecy = encounter, secrecy

    @abstractmethod
    def head(self) -> str: ...

    @abstractmethod
    def entry(self, entry: Entry) -> str: ...

    def tail(self) -> str:
        return ""


def file_name(name: str, suffix: str) -> str:
    return f"{re.sub(r'[^a-z0-9]+', '-', fold(name)).strip('-')[:60] or 'haymaker'}.{suffix}"


def _time(entry: Entry) -> datetime:
    return datetime.fromtimestamp(entry.time, UTC)


def _text(entry: Entry) -> str:
    return prose(in_order(entry.events, Wording(entry.names, markdown=False)))


def _user_id(entry: Entry) -> str | None:
    return str(entry.by.user) if entry.by and entry.by.user else None


class Json(Format):
    suffix = "json"
    _separator = "\n"

    def head(self) -> str:
        facts: dict[str, object] = {"format": EXPORT_FORMAT, "name": OUTSIDE, "rules": None, "state": None, "turn": 0}
        facts |= {"up": None, "waiting": [], "fighters": [], "dice": None}
        if encounter := self._encounter:
            view = self._secrecy.overview(encounter.fight)
            facts |= {
                "name": encounter.name,
                "rules": view.game.id,
                "state": view.phase,
                "turn": view.turn,
                "up": view.up and view.up.name,
                "waiting": [view.fighters[each].name for each, _ in view.owing],
                "fighters": [self._fighter(view, fighter) for fighter in view.fighters.values()],
                "settings": {name: view.settings.get(name, each.default) for name, each in view.game.settings.items()},
                "dice": self._dice(encounter),
            }
        return json.dumps(facts, ensure_ascii=False, indent=1).removesuffix("\n}") + ',\n "entries": ['

    def _dice(self, encounter: Encounter) -> dict[str, object]:
        revealed, may_count = not encounter.keeps_secrets, self._secrecy.lifted or not encounter.tracking.has_secrets

        def told(seed: bytes) -> dict[str, object]:
            return {"hash": commitment(seed), "seed": seed.hex() if revealed else None}

        return told(encounter.seed) | {
            "revealed": revealed,
            "digest": encounter.digest,
            "count": encounter.tracking.dice if may_count else None,
            "later_seeds": [
                told(each.value) | {"first_die": each.first_die if may_count else None}
                for each in encounter.tracking.later_seeds
            ],
        }

    @staticmethod
    def _fighter(view: Overview, fighter: FighterView) -> dict[str, object]:
        figures = fighter.figures
        return {
            "name": fighter.name,
            "npc": fighter.owner is None,
            "secret": fighter.secret,
            "sheet": figures.sheet.values() if figures else {},
            "at": fighter.at,
            "pool": figures.health.pool if figures else None,
            "side": fighter.side,
            "note": fighter.note or None,
            "karma": figures.health.karma if figures else None,
            "modifier": sum(each.amount for each in figures.modifiers) if figures else None,
            "damage": fighter.damage,
            "wound": fighter.wound,
            "conditions": fighter.conditions,
            "holds": [{"by": view.fighters[h.by].name, "kind": h.kind, "amount": h.amount} for h in fighter.holds],
        }

    def entry(self, entry: Entry) -> str:
        facts = {
            "n": entry.n,
            "time": f"{_time(entry):%Y-%m-%dT%H:%M:%SZ}",
            "user": _user_id(entry),
            "user_name": entry.by and entry.by.name,
            "undone": entry.undone_by is not None,
            "undone_by": str(entry.undone_by.user) if entry.undone_by and entry.undone_by.user else None,
            "command": entry.line.text(entry.names),
            "rolls": [ExportedRoll(roll.sides, roll.value, roll.n) for roll in entry.rolls],
            "dice_so_far": entry.dice_so_far,
            "text": _text(entry),
        }
        separator, self._separator = self._separator, ",\n"
        # Not the standard library's encoder, which would keep the interpreter from other threads ten times as long.
        return f"{separator}  {msgspec.json.format(msgspec.json.encode(facts), indent=0).decode()}"

    def tail(self) -> str:
        return "\n ]\n}\n"


class Csv(Format):
    suffix = "csv"

    def head(self) -> str:
        # Without the BOM, Excel reads accents as mojibake.
        return "\ufeff" + self._row("n", "time (UTC)", "user", "command", "text", "rolls", "undone by")

    def entry(self, entry: Entry) -> str:
        return self._row(
            str(entry.n),
            f"{_time(entry):%Y-%m-%d %H:%M:%S}",
            name_of(entry.by),
            entry.line.text(entry.names),
            _text(entry),
            " ".join(f"d{roll.sides}:{roll.value}" for roll in entry.rolls),
            name_of(entry.undone_by) if entry.undone_by else "",
        )

    @staticmethod
    def _row(*cells: str) -> str:
        """A leading apostrophe keeps a formula as text. Excel also starts a cell after `;` in some countries."""
        output = io.StringIO()
        csv.writer(output).writerow(re.sub(r"(^|;)(?=[\s\"]*[=+@＝＋－＠-])", r"\1'", cell) for cell in cells)
        return output.getvalue()


class Markdown(Format):
    suffix = "md"

    def head(self) -> str:
        if self._encounter is None:
            return f"# {OUTSIDE}\n"
        return f"# {safe(self._encounter.name)}\n\nA {self._encounter.fight.game.title} melee.\n\n## Before the fight\n"

    def entry(self, entry: Entry) -> str:
        wording, events = Wording(entry.names), entry.events
        command = safe(entry.line.text(entry.names)).removeprefix("\\")  # a file has no tappable commands
        source = f"*(#{entry.n}: {safe(name_of(entry.by))}, {command}, {_time(entry):%Y-%m-%d %H:%M} UTC)*"
        if entry.undone_by:
            return f"\n~~{prose(in_order(events, wording))}~~ Undone by {safe(name_of(entry.undone_by))}. {source}\n"
        turns = [index for index, event in enumerate(events) if isinstance(event, TurnBegan)]
        blocks = paragraphs(events[: turns[0]] if turns else events, wording) or [""]
        blocks[-1] += f" {source}"
        for start, end in pairwise([*turns, len(events)]):
            if isinstance(began := events[start], TurnBegan):
                blocks += [f"## Turn {began.turn}", *paragraphs(events[start + 1 : end], wording)]
        return "".join(f"\n{block}\n" for block in blocks)

    def tail(self) -> str:
        if (encounter := self._encounter) is None:
            return ""
        view = self._secrecy.overview(encounter.fight)
        lines = [f"\n## {'As it stands' if encounter.is_open else 'The end'}, after {counted(view.turn, 'turn')}\n"]
        for fighter in view.fighters.values():
            state = [*conditions_in_words(fighter.conditions), board.wounds(fighter), *board.holds(view, fighter)]
            lines.append(f"- **{safe(fighter.name)}**: {', '.join(filter(None, state)) or fighter.wound}")
        for index, seed in enumerate(encounter.seeds):
            after = " after a restore" * bool(index)
            lines.append(f"\nThe hash of the dice's seed{after}: `{commitment(seed.value)}`")
            if not encounter.keeps_secrets:
                lines.append(f"\nThe seed{after}: `{seed.value.hex()}`")
        if encounter.digest:
            lines.append(f"\nThe digest of the dice: `{encounter.digest}`")
        return "\n".join(lines) + "\n"


FORMATS: dict[str, type[Format]] = {"markdown": Markdown, "csv": Csv, "json": Json}
