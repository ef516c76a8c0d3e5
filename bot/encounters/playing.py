"""Putting a command to the rules with the encounter's dice, and taking one back."""

from bot.encounters.permissions import require_may_undo
from bot.encounters.transaction import Transaction
from bot.encounters.waiting import waits
from bot.encounters.working_out import Play
from bot.store import characters, encounters, history, squads
from bot.store.records import Outcome
from rules import commands as c
from rules import events as e
from rules.engine.undo import rewound
from rules.errors import Refusal
from rules.frozen import replace
from rules.record.transcript import CommandLine, transcribe


def play(transaction: Transaction, command: c.Command) -> Outcome:
    before = transaction.encounter()
    command = replace(command, by=before.caller(transaction.origin.user), entry=transaction.slot.n)
    if isinstance(command, c.Join | c.AddNpc):
        command = replace(command, characters=characters.owned(transaction.db, transaction.owner))
        if isinstance(command, c.Join) or command.squads is None:
            command = replace(command, squads=squads.owned(transaction.db, transaction.owner))
    elif isinstance(command, c.Start):
        command = replace(command, characters=characters.behind(transaction.db, before.state.fighters))
    seed = before.seeds[-1].value
    state, events, rolls, digest = transaction.work_out(
        Play(before.state, command, seed, before.tracking.dice, before.tracking.digest or "", transaction.die)
    )
    line, changed = transcribe(before.fight, command, events), state != before.state
    tracking = replace(
        before.tracking,
        dice=before.tracking.dice + len(rolls),
        digest=digest,
        has_secrets=before.tracking.has_secrets or line.secret,
        undo_depth=before.tracking.undo_depth + changed,
    )
    if changed:
        encounters.push_undo(transaction.db, before, tracking.undo_depth, transaction.slot.n)
    for event in events:
        if isinstance(event, e.SettingChanged) and event.saved:
            characters.save_house_rule(transaction.db, transaction.owner, state.game, event.setting, event.value)
    after = replace(before, state=state, tracking=tracking)
    restart = state.settings != before.state.settings and waits(before) != waits(after)
    return transaction.commit(command, before, after, line, events, rolls, restart_deadlines=restart)


def undo(transaction: Transaction) -> Outcome:
    db, before, command = transaction.db, transaction.encounter(), c.Undo()
    popped = encounters.pop_undo(db, before)
    undone = popped and history.entry(db, before.channel, popped[0])
    if not popped or not undone:
        raise Refusal(f"There is nothing left to undo. /undo goes back up to {encounters.UNDO_DEPTH} commands.")
    require_may_undo(before, transaction.origin, undone)
    history.mark_undone(db, before.channel, undone.n, transaction.slot.participant, transaction.origin.name)
    tracking = replace(before.tracking, undo_depth=before.tracking.undo_depth - 1)
    after = replace(before, state=rewound(before.state, popped[1]), tracking=tracking)
    outcome = transaction.commit(
        command, before, after, CommandLine(command.verb), [e.Undone(undone.n)], restart_deadlines=True
    )
    return replace(outcome, undone=undone, undone_cards=tuple(encounters.cards_of(db, before.id, undone.n)))
