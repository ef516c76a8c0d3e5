"""What a new release of discord.py or aiosqlite is free to break."""

import sqlite3
import sys
import threading

import discord
import pytest

from bot import internals
from tests.support.fake_discord import BOT, FakeDiscord, Fault
from tests.support.launch import point_at


@pytest.fixture
async def fake(monkeypatch):
    aimed = (discord.http.Route, "BASE"), (discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY"), (discord.Asset, "BASE")
    for owner, name in aimed:
        monkeypatch.setattr(owner, name, getattr(owner, name))
    async with FakeDiscord() as fake:
        point_at(fake.base_url)
        yield fake


@pytest.fixture
async def client(fake):
    async with discord.Client(intents=discord.Intents.none()) as client:
        yield client


def form_sent(client, data):
    user = {"id": "2", "username": "ann", "discriminator": "0", "avatar": None}
    ids = {"id": "3", "application_id": BOT, "token": "t", "version": 1, "attachment_size_limit": 9}
    return discord.Interaction(data=ids | {"type": 5, "data": data, "user": user}, state=client._connection)


async def test_a_whole_function_runs_on_the_connections_own_thread():
    def work(db):
        return threading.current_thread(), db.execute("SELECT 7").fetchone()

    async with internals.Connection(lambda: sqlite3.connect(":memory:"), iter_chunk_size=1) as connection:
        thread, row = await connection.perform(work)
        assert row == (7,) and thread is not threading.current_thread()
        with pytest.raises(sqlite3.OperationalError):
            await connection.perform(lambda db: db.execute("NOT SQL"))


async def test_commands_come_as_discord_sends_them(fake, client):
    fake.commands = [{"id": "1", "application_id": BOT, "name": "kick", "contexts": [0], "integration_types": [0]}]
    await client.login("token")
    assert await internals.registered_commands(client) == fake.commands


async def test_a_client_logs_in_after_a_failure_and_leaves_no_session_open(fake, client):
    fake.faults.append(Fault("GET users/@me", 503))
    with pytest.raises(discord.HTTPException):
        await client.login("token")
    first = client.http.connector
    await internals.forget_failed_login(client)
    await client.login("token")
    assert first.closed and client.user.id == BOT


async def test_a_file_in_a_form_can_be_downloaded(fake, client):
    await client.login("token")
    fake._attachments["1"], url = b"STR 8", f"{fake.base_url}/attachments/1"
    file = {"id": "1", "filename": "a.txt", "size": 5, "url": url, "proxy_url": url}
    data = {"custom_id": "hm:import", "components": [], "resolved": {"attachments": {"1": file}}}
    assert [await each.read() for each in internals.files_in_form(form_sent(client, data))] == [b"STR 8"]


async def test_nothing_holds_an_interaction_once_its_response_is_let_go(client):
    await client.login("token")
    interaction = form_sent(client, {"custom_id": "hm:rest", "components": []})
    before, response = sys.getrefcount(interaction), internals.response_to(interaction)
    assert not response.is_done() and sys.getrefcount(interaction) > before
    del response
    assert sys.getrefcount(interaction) == before


def test_a_new_client_says_nothing_of_voice(monkeypatch, caplog):
    for flag in [name for name in vars(discord.VoiceClient) if name.startswith("warn_")]:
        monkeypatch.setattr(discord.VoiceClient, flag, True)
    discord.Client(intents=discord.Intents(guilds=True))
    assert "voice" in caplog.text
    for flag in [name for name in vars(discord.VoiceClient) if name.startswith("warn_")]:
        setattr(discord.VoiceClient, flag, True)
    caplog.clear()
    internals.silence_voice_warnings()
    discord.Client(intents=discord.Intents(guilds=True))
    assert not caplog.records
