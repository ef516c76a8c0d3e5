"""Logging in, the gateway, and keeping Discord's list of commands the same as ours."""

import asyncio
import copy
import ssl

import aiohttp
import pytest

from bot import service
from bot.client import Haymaker
from tests.support.fake_discord import Fault
from tests.support.process import ANN, CHANNEL, GM, is_private


def syncs(host):
    return sum(method == "PUT" and path.endswith("/commands") for method, path, _ in host.fake.requests)


def registered(host, name):
    return next(each for each in host.fake.commands if each["name"] == name)


async def test_a_rejected_token_gets_one_line(host):
    host.fake.faults.append(Fault("GET users/@me", 401, times=9))
    code, log = await host.fails_to_start()
    assert code == 78 and "rejected DISCORD_TOKEN" in log and log.count("\n") == 1, log


async def test_a_machine_that_boots_before_its_network(host):
    host.fake.faults += [Fault("GET users/@me", 0, times=3), Fault("GET oauth2/.*", 503)]
    host.fake.handshakes += [503, 1001, 503]
    await host.start("impatient")
    assert not is_private(await host.fake.slash(CHANNEL, ANN, "roll", dice="d6"))
    assert "Cannot reach Discord" in host.log and host.log.count("Invite it") == 1

    host.fake.handshakes += [503]
    await host.fake.disconnect(1001)
    await host.fake.until(lambda: not host.fake.handshakes and host.log.count("gateway") > 2)


@pytest.mark.parametrize("step", ["login", "gateway"])
async def test_a_network_that_never_comes_is_left_to_the_service_manager(host, step):
    host.fake.faults += [Fault("GET users/@me", 0, times=99)] * (step == "login")
    host.fake.handshakes += [503] * 99
    code, log = await host.fails_to_start("impatient")
    assert code == 1 and log.splitlines()[-1].startswith("haymaker: Cannot reach Discord"), log
    assert log.count("Trying again") == len(service.RETRY_SECONDS)


@pytest.mark.parametrize(("close_code", "saying"), [(4004, "rejected DISCORD_TOKEN"), (4011, "2,500 servers")])
async def test_a_close_code_that_no_restart_can_mend(host, close_code, saying):
    host.fake.handshakes += [close_code] * 2
    code, log = await host.fails_to_start("impatient")
    assert code == 78 and saying in log.splitlines()[-1] and len(host.fake.handshakes) == 1, log


async def test_a_token_that_is_reset_while_the_bot_runs(host):
    await host.start()
    await host.fake.disconnect(4004)
    assert await asyncio.wait_for(host.process.wait(), 30) == 78 and "rejected DISCORD_TOKEN" in host.log


async def test_a_python_without_root_certificates_is_told_where_to_get_them(tmp_path, monkeypatch):
    async def login(*_):
        cause = ssl.SSLCertVerificationError("unable to get local issuer certificate")
        cause.verify_code = 20
        raise aiohttp.ClientConnectorCertificateError(None, cause)

    monkeypatch.setattr(Haymaker, "login", login)
    with pytest.raises(service.Unreachable, match=r"Install Certificates\.command"):
        await service._serve(service.create_bot(tmp_path / "a.db"), "token")


async def test_a_failed_sync_is_tried_again(host):
    host.fake.faults.append(fault := Fault("PUT applications/.*", 503, times=2))
    await host.start("impatient")
    assert fault.hits == 2 and not is_private(await host.fake.slash(CHANNEL, ANN, "roll", dice="d6"))


async def test_commands_that_another_copy_changed_are_put_back_at_the_start(host):
    await host.start()
    ours = copy.deepcopy(host.fake.commands)
    await host.kill()
    await host.start()
    assert syncs(host) == 1
    await host.kill()
    registered(host, "history")["options"][1]["options"][1]["choices"].pop()
    await host.start()
    assert host.fake.commands == ours


async def test_a_stale_command_is_refused_and_the_list_is_mended(host):
    await host.start("impatient")
    ours = copy.deepcopy(host.fake.commands)
    text = {"type": 3, "description": "From another release"}

    async def stale(name, **options):
        reply = await host.fake.slash(CHANNEL, GM, name, **options)
        await host.fake.until(lambda: host.fake.commands == ours)
        return reply

    host.fake.commands.append(registered(host, "roll") | {"name": "juggle"})
    replies = [await stale("juggle")]
    registered(host, "roll")["options"].append(text | {"name": "times"})
    replies.append(await stale("roll", dice="d6", times="2"))
    registered(host, "roll")["options"].pop(0)
    replies.append(await stale("roll"))
    registered(host, "encounter")["options"][0]["options"][0]["choices"].append({"name": "chess", "value": "chess"})
    replies.append(await stale("encounter open", rules="chess"))
    assert all(is_private(each) and "out of date" in each.messages[0]["content"] for each in replies)
    assert not host.commands()

    host.fake.commands.append(registered(host, "roll") | {"name": "juggle"})
    assert (await stale("juggle", dice="d", typing="dice")).callback["data"] == {"choices": []}


async def test_a_late_suggestion_is_no_error(host):
    await host.start()
    host.fake.deadline = 0
    assert (await host.fake.slash(CHANNEL, ANN, "help", topic="k", typing="topic")).error == 10062
    await host.fake.until(lambda: "10062" in host.log)
    assert " WARNING " in host.log.splitlines()[-1]
