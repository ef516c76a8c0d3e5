"""The one place where secrets are removed (C24). Whatever a view shows has been through a `Veil`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from msgspec import structs

from rules import overview
from rules.dice import Roll
from rules.errors import Refusal
from rules.events import Event
from rules.fight import AnyFight
from rules.model import Exchange, Fighter
from rules.overview import FighterView, Overview, Waiting
from rules.transcript import Line

_TELLING_OPTIONS = frozenset({"sheet", "weapon", "armor", "pool", "modifier", "tn", "difficulty", "dice"})


@dataclass(frozen=True)
class Veil:
    lifted: bool

    def events(self, events: Iterable[Event]) -> list[Event]:
        return [event if self.lifted or not event.secret else _blanked(event) for event in events]

    def rolls(self, rolls: Iterable[Roll]) -> list[Roll]:
        return [roll for roll in rolls if self.lifted or not roll.secret]

    def line(self, line: Line) -> Line:
        if self.lifted or not line.secret:
            return line
        orders = line.verb == "orders"
        told = (o for o in line.options if isinstance(o[1], int) or not (orders or o[0] in _TELLING_OPTIONS))
        return structs.replace(line, options=tuple(told))

    def hides(self, *fighters: Fighter | FighterView) -> bool:
        return not self.lifted and any(fighter.secret for fighter in fighters)

    def forbid_odds(self, *fighters: Fighter) -> None:
        if self.hides(*fighters):
            raise Refusal("Those odds would give away a secret NPC's figures, so only a GM can see them.")

    def overview(self, fight: AnyFight) -> Overview:
        view = overview.overview(fight)
        hidden = {fighter.id for fighter in view.fighters.values() if self.hides(fighter)}
        if not hidden:
            return view
        actions = {a.id: structs.replace(a, initiative=None) if a.fighter in hidden else a for a in view.actions}
        return replace(
            view,
            fighters={each: self._fighter(fighter) for each, fighter in view.fighters.items()},
            actions=list(actions.values()),
            ready=[actions[action.id] for action in view.ready],
        )

    def waiting(self, fight: AnyFight, exchange: Exchange) -> Waiting:
        view = overview.waiting(fight, exchange)
        defenses = [type(d)(d.name) for d in view.defenses] if self.hides(view.target) else view.defenses
        return replace(view, target=self._fighter(view.target), events=self.events(view.events), defenses=defenses)

    def _fighter(self, fighter: FighterView) -> FighterView:
        return replace(fighter, figures=None) if self.hides(fighter) else fighter


PUBLIC = Veil(lifted=False)


def _blanked(event: Event) -> Event:
    working = {"working": None} if hasattr(event, "working") else {}
    return structs.replace(event, words="", **working)
