"""What simcord can show of things going wrong. tests/process has the rest."""

from bot.limits.flood import FloodLimit, Rate
from bot.store import database
from bot.store.errors import StoreError
from cogs.views.fight import card
from rules.engine import turns
from tests.support.table import DUEL, TWILIGHT


def fail(*_, **__):
    raise RuntimeError("a bug")


async def test_an_unexpected_error_before_the_commit(table, monkeypatch, error_log):
    await table.do(*DUEL)
    monkeypatch.setattr(turns, "advance", fail)
    await table.refused("ann /next", "Nothing was changed")
    logged = error_log.take()
    assert f"/next in channel {table.channel().id}" in logged and "RuntimeError: a bug" in logged


async def test_an_unexpected_error_after_the_commit(table, monkeypatch, error_log):
    await table.do(*DUEL)
    monkeypatch.setattr(card, "side_effects", fail)
    assert "It did take effect" in await table.do("ann /kick target:Bob | d20 2")
    assert "took effect: True" in error_log.take() and len(table.with_button("Block")) == 1


async def test_a_card_that_was_drawn_during_a_commit_that_fails_is_never_sent(table, monkeypatch, error_log):
    def full_at_the_commit(connection, begin, work):
        def then_fail(db):
            work(db)
            raise StoreError("the disk is full")

        return transact(connection, begin, then_fail if "IMMEDIATE" in begin else work)

    await table.do(*DUEL)
    transact, before = database._transact, await table.export()
    with monkeypatch.context() as patch:
        patch.setattr(database, "_transact", full_at_the_commit)
        assert "the disk is full. Nothing was changed" in await table.do("ann /kick target:Bob | d20 2")
    assert not table.posts and await table.export() == before and "disk is full" in error_log.take()


async def test_board_brings_back_what_was_deleted(table):
    await table.do(*DUEL, "ann /kick target:Bob | d20 2")
    with table.env.time_context():
        for message in (*table.with_button("Block"), *table.channel().pinned_messages()):
            await message.delete()
    await table.do("eve /board")
    assert len(table.with_button("Block")) == 1 and "A defense from Bob" in table.board()


async def test_a_passing_failure_is_tried_again_by_itself(table):
    await table.do(*DUEL)
    table.env.inject_error("PATCH", "/channels/*")
    table.env.inject_error("POST", "/channels/*")
    table.env.inject_error("POST", "/webhooks/*")
    await table.do("ann /next")
    assert "Bob is up" not in table.board()
    await table.wait(30)
    assert "Bob is up" in table.board() and table.pinged == ["bob"]


async def test_a_flood_is_slowed_for_that_user_alone(table):
    await table.do(*TWILIGHT)
    table.bot.flood_limit = FloodLimit(Rate(burst=3, per_second=0.5))
    await table.do(*["ann /board"] * 3)
    assert "After a burst of 3 commands, I take 0.5 a second" in await table.do("ann /leave")
    assert table.result.ephemeral and "Slow down" not in await table.do("bob /board")
    await table.wait(3)
    assert "Ann leaves" in await table.do("ann /leave")


async def test_commands_are_synced_only_when_they_change(table):
    def syncs():
        return sum(
            request.method == "PUT" and request.path.endswith("/commands") for request in table.env.http_requests
        )

    await table.do("restart")
    assert syncs() == 1
    table.bot.tree.remove_command("help")
    with table.env.time_context():
        await table.bot.tree.sync()
    await table.do("restart", "ann /help")
    assert syncs() == 3
