"""The way out of a damaged encounter: closing it with what can still be read."""

from bot.encounters.permissions import require_gm_or_manager
from bot.encounters.transaction import Transaction
from bot.store import damage, encounters
from bot.store.records import Outcome
from rules import commands as c
from rules.errors import Refusal
from rules.frozen import replace
from rules.model import State
from rules.record.damage import SetAside
from rules.record.transcript import CommandLine


def set_aside(transaction: Transaction, encounter_id: int) -> Outcome:
    """No wounds are written back, since they cannot be trusted."""
    db, origin, command = transaction.db, transaction.origin, c.Close()
    if damage.encounter_in(db, origin.channel) != encounter_id:
        raise Refusal("That encounter is no longer open and damaged. /board shows how things stand.")
    closed = encounters.salvaged(db, encounter_id)
    if origin.user is not None:
        require_gm_or_manager(closed, origin, command.verb)
    state = closed.state if damage.makes_sense(closed.state) else State(game=closed.state.game, phase="closed")
    closed = replace(closed, state=state, tracking=replace(closed.tracking, revision=closed.tracking.revision + 1))
    encounters.save(db, closed, None)
    return Outcome(closed, transaction.append(closed, CommandLine(command.verb), [SetAside()]), command)
