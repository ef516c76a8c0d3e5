import random

import pytest
from msgspec import structs

from bot.encounters import lifecycle, outside, playing, reading
from bot.encounters.transaction import Transaction
from bot.store import database, encounters, history
from bot.store.records import Origin
from rules import commands as c
from rules.errors import Refusal
from rules.games import GAMES
from tests.support.random_play import GM, SEEDS, random_command


def run(db, user, step):
    return database._transact(db, "BEGIN", lambda db: step(Transaction(db, Origin(1, 1, 0, user, "somebody"), None)))


def without_ids(state):
    """An undo never hands out an id twice, so those alone may differ."""
    return structs.replace(state, last_id=0, exchanges=tuple(structs.replace(each, id=0) for each in state.exchanges))


@pytest.mark.property
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_any_command_followed_by_undo_restores_the_fight(memory, game, seed, monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", random.Random(seed).randbytes)
    rng, table = (
        random.Random(seed),
        run(memory, GM.user, lambda t: lifecycle.open_encounter(t, c.Open(game))).encounter,
    )
    stack, undone, settled = [], 0, set()
    for _ in range(500):
        command, changes = random_command(rng, table.state), memory.total_changes
        try:
            after = run(memory, command.by.user, lambda t, command=command: playing.play(t, command)).encounter
        except Refusal:
            assert encounters.open_in(memory, 1) == table and memory.total_changes <= changes + 1
            continue
        stack += [table.state] * (after.state != table.state)
        while True:
            settled |= {each.id for each in table.state.exchanges} - {each.id for each in after.state.exchanges}
            assert not settled & {each.id for each in after.state.exchanges}
            assert after.tracking.dice >= table.tracking.dice and after.state.last_id >= table.state.last_id
            assert encounters.open_in(memory, 1) == (table := after)
            if not stack or rng.random() > 0.3:
                break
            after = run(memory, GM.user, playing.undo).encounter
            assert without_ids(after.state) == without_ids(stack.pop())
            undone += 1
    numbers = [roll.n for entry in history.walk(memory, history.Filter(1), None, forward=True) for roll in entry.rolls]
    assert undone > 20 and numbers == list(range(1, table.tracking.dice + 1))


def test_undo_goes_100_deep_and_keeps_no_more(memory):
    run(memory, 1, lambda t: lifecycle.open_encounter(t, c.Open("twilight")))
    run(memory, 1, lambda t: playing.play(t, c.AddNpc(sheet="novice")))
    for at in range(1, 131):
        run(memory, 1, lambda t, at=at: playing.play(t, c.SetPosition("Novice", at)))
    assert memory.execute("SELECT count(*) FROM undo").fetchone() == (100,)
    assert [run(memory, 1, playing.undo).encounter.state.fighters[0].at for _ in range(100)] == list(range(129, 29, -1))
    with pytest.raises(Refusal, match="nothing left"):
        run(memory, 1, playing.undo)


@pytest.mark.parametrize(
    "read",
    [
        lambda db: playing.play(Transaction(db, Origin(1, 1, 0, 1, "somebody"), None), c.SetPosition("Novice 2", -1)),
        lambda db: reading.page(db, history.Filter(1, user=2), 1, None, 9),
        lambda db: reading.page(db, history.Filter(1, fighter="novice 2"), 1, None, 9),
        lambda db: reading.page(db, history.Filter(1, encounter=history.OUTSIDE_ENCOUNTERS), 1, None, 9),
        lambda db: reading.page(db, history.Filter(1, only_rulings=True), 1, None, 9),
    ],
    ids=["a command", "by user", "by fighter", "by encounter", "rulings"],
)
def test_work_does_not_grow_with_the_history(memory, read):
    def steps():
        count = []
        memory.set_progress_handler(lambda: count.append(1), 1)
        memory.execute("BEGIN")
        read(memory)
        memory.rollback()
        memory.set_progress_handler(None, 1)
        return len(count)

    run(memory, 2, lambda t: outside.roll(t, "d6", False))
    run(memory, 1, lambda t: lifecycle.open_encounter(t, c.Open("twilight")))
    run(memory, 1, lambda t: playing.play(t, c.AddNpc(sheet="novice", count=2)))
    short = steps()
    for at in range(1, 1000):
        run(memory, 1, lambda t, at=at: playing.play(t, c.Move(to=at, actor="Novice 1")))
    assert steps() < short * 1.5
