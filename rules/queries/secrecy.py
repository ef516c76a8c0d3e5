"""The one place where secrets are removed (C24). Whatever a view shows has been through a `Secrecy`."""

from collections.abc import Iterable

from msgspec import Struct

from rules.dice import Roll
from rules.errors import Refusal
from rules.events import Event, Noticed, public_fields
from rules.frozen import replace
from rules.game import GameFight
from rules.model import Action, Exchange, Fighter
from rules.options import is_public
from rules.plans import Defense
from rules.queries import overview
from rules.queries.overview import FighterView, Overview, Waiting
from rules.record.transcript import CommandLine


class Secrecy(Struct, frozen=True):
    lifted: bool  # for a GM, and for everybody once the secrets are revealed

    def events(self, events: Iterable[Event]) -> list[Event]:
        return [
            event if self.lifted or not event.secret else event.keeping(public_fields(type(event)))
            for event in events
            if self.lifted or not event.secret or isinstance(event, Noticed)
        ]

    def rolls(self, rolls: Iterable[Roll]) -> list[Roll]:
        return [roll for roll in rolls if self.lifted or not roll.secret]

    def line(self, line: CommandLine) -> CommandLine:
        if self.lifted or not line.secret:
            return line
        told = ((name, value) for name, value in line.options if name == "as" or is_public(line.verb, name))
        return replace(line, options=tuple(told))

    def hides(self, *fighters: Fighter | FighterView) -> bool:
        return not self.lifted and any(fighter.secret for fighter in fighters)

    def forbid_odds(self, *fighters: Fighter) -> None:
        if self.hides(*fighters):
            raise Refusal("Those odds would give away a secret NPC's figures, so only a GM can see them.")

    def overview(self, fight: GameFight) -> Overview:
        view = overview.overview(fight)
        hidden = {fighter.id for fighter in view.fighters.values() if self.hides(fighter)}
        if not hidden:
            return view
        # How many actions are left would give the initiative away, so only the next is shown.
        first = {action.fighter: action for action in reversed(view.actions)}
        shown = (action for action in view.actions if action.fighter not in hidden or first[action.fighter] is action)

        def without_initiative(actions: Iterable[Action]) -> list[Action]:
            return [replace(each, initiative=None) if each.fighter in hidden else each for each in actions]

        return replace(
            view,
            fighters={each: self._fighter(fight, fighter) for each, fighter in view.fighters.items()},
            actions=without_initiative(shown),
            ready=without_initiative(view.ready),
        )

    def waiting(self, fight: GameFight, exchange: Exchange) -> Waiting:
        view = overview.waiting(fight, exchange)
        if self.hides(fight[exchange.waits_for]):
            view = Waiting(view.events, [Defense(each.name) for each in view.defenses])
        return replace(view, events=self.events(view.events))

    def _fighter(self, fight: GameFight, fighter: FighterView) -> FighterView:
        holds = [hold._replace(amount=None) if self.hides(fighter, fight[hold.by]) else hold for hold in fighter.holds]
        figures = None if self.hides(fighter) else fighter.figures
        if figures and holds != fighter.holds:
            figures = replace(figures, lowered={})
        if figures and figures.modifiers and not self.lifted:
            modifiers = (replace(each, turns=None) if each.from_a_secret else each for each in figures.modifiers)
            figures = replace(figures, modifiers=tuple(modifiers))
        return replace(fighter, holds=holds, figures=figures)


PUBLIC = Secrecy(lifted=False)
