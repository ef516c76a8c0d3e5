"""A loopback Discord for a bot in another process: one guild, and no failures but those that a test asks for."""

import asyncio
import itertools
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import discord
from aiohttp import web

Json = dict[str, Any]
BOT, GUILD, EVERYTHING = 10**17 + 1, 10**17 + 2, str(discord.Permissions.all().value)
SEND, DEFER, UPDATE = 4, 5, 7  # callback types
PRIVATE, LOADING = 1 << 6, 1 << 7  # message flags
LARGEST_REQUEST = 25 * 2**20


def _member(id_: int) -> Json:
    user = {"id": str(id_), "username": f"user{id_}", "discriminator": "0", "avatar": None}
    return {"user": user, "roles": [], "flags": 0, "joined_at": None, "permissions": EVERYTHING}


def _private_thread(id_: int) -> Json:
    archiving = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": "2030-01-01T00:00:00+00:00"}
    ids = {"id": str(id_), "guild_id": str(GUILD), "parent_id": str(GUILD), "owner_id": "1"}
    return ids | {"type": 12, "name": "t", "message_count": 0, "member_count": 2, "thread_metadata": archiving}


def _as_registered(spec: Json) -> Json:
    """Discord leaves out what is false or empty."""
    spec = spec | {"options": [_as_registered(each) for each in spec.get("options", [])]}
    return {key: value for key, value in spec.items() if value is not False and value != []}


@dataclass
class Reply:
    """The bot's answer to one delivery of an interaction. Later follow-ups keep being added."""

    interaction: Json
    sent_at: float = field(default_factory=time.perf_counter)
    seconds: float = 0.0  # from delivery to the first response
    callback: Json | None = None  # the first response as it was sent, even if refused
    error: int | None = None  # 10062 (too late) or 40060 (this id was already answered)
    messages: list[Json] = field(default_factory=list)  # the original, then the follow-ups
    files: dict[str, bytes] = field(default_factory=dict)
    done: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class Fault:
    """Makes requests that match fail. Status 0 resets the connection."""

    request: str  # a pattern for "METHOD path"
    status: int
    code: int = 0
    times: int = 1
    retry_after: float = 0.05
    hits: int = 0


class FakeDiscord:
    def __init__(self, *, shards: int = 1, deadline: float = 3.0, timeout: float = 20.0) -> None:
        self.shards, self.deadline, self.timeout = shards, deadline, timeout
        self.commands: list[Json] = []
        self.messages: dict[str, Json] = {}  # by id, as they now stand, with "pinned"
        self.files: dict[str, bytes] = {}  # the latest upload of each filename
        self.requests: list[tuple[str, str, Any]] = []  # method, path, body
        self.faults: list[Fault] = []
        self.handshakes: list[int] = []  # how the next ones fail: an HTTP status, or a close code (under 4000 at once)
        self.upload_seconds = 0.0  # what a request with a file takes to arrive
        self.upload_limit = 10 * 2**20  # the server's own, for each file
        self.bucket = (1000, 1.0)  # so many requests of a kind to a channel, in so many seconds
        self.token_seconds = 15 * 60
        self.hidden: set[int] = set()  # private threads that the bot is not in
        self.voice: set[int] = set()  # voice channels, in whose chat nothing can be pinned
        self.may_connect = True  # without Connect, a voice channel's chat is closed
        self.follow_ups = (10**9, 60.0)  # so many in a channel, in so many seconds; Discord allows about 30 a minute
        self._windows: dict[tuple[str, str], tuple[float, int]] = {}  # when each bucket resets, and its requests
        self._attachments: dict[str, bytes] = {}
        self._ids = itertools.count(discord.utils.time_snowflake(discord.utils.utcnow()))
        self._channels: dict[int, Json] = {}
        self._replies: dict[str, Reply] = {}  # by interaction id, which is also the token
        self._answered: set[str] = set()
        self._socket: web.WebSocketResponse | None = None  # of the shard that has the guild
        self._previous: web.WebSocketResponse | None = None

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=4 * LARGEST_REQUEST)
        app.add_routes([web.get("/attachments/{id}", self._download)])
        app.add_routes([web.get("/", self._gateway), web.route("*", "/api/v10/{p:.*}", self._rest)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.base_url, self._ws_url = f"http://127.0.0.1:{port}", f"ws://127.0.0.1:{port}"
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self._runner.cleanup()

    async def ready(self) -> None:
        """Wait for a new connection and a synced tree. Call it once for each bot process."""
        await self.until(lambda: self._socket not in (None, self._previous) and self.commands)
        self._previous = self._socket

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for something that follows a reply, such as an edit or a pin."""
        async with asyncio.timeout(self.timeout):
            while not condition():
                await asyncio.sleep(0.002)

    async def slash(
        self,
        channel: int,
        user: int,
        name: str,
        options: Json | None = None,
        *,
        interaction_id: int | None = None,
        wait: bool = True,
        typing: str | None = None,
        **more: Any,
    ) -> Reply:
        """Run a command. Use `options` for an option called name, user or channel.

        With `typing`, ask for that option's suggestions instead. Bytes are attached as a file.
        """
        root, *path = name.split()
        spec = {command["name"]: command for command in self.commands}[root]
        data = node = {"id": spec["id"], "name": root, "type": 1}
        for word in path:
            spec = {option["name"]: option for option in spec["options"]}[word]
            node["options"] = [{"name": word, "type": spec["type"]}]
            node = node["options"][0]
        types = {option["name"]: option["type"] for option in spec.get("options", [])}
        values = (options or {}) | more
        node["options"] = [{"name": k, "type": types[k], "value": v} for k, v in values.items()]
        for option in node["options"]:
            if option["type"] == discord.AppCommandOptionType.user.value:
                data["resolved"] = {"users": {str(option["value"]): _member(option["value"])["user"]}}
                option["value"] = str(option["value"])
            elif isinstance(content := option["value"], bytes):
                option["value"] = id_ = str(next(self._ids))
                self._attachments[id_], url = content, f"{self.base_url}/attachments/{id_}"
                file = {"id": id_, "filename": "a.txt", "size": len(content), "url": url, "proxy_url": url}
                data["resolved"] = {"attachments": {id_: file}}
            elif option["name"] == typing:
                option["focused"] = True
        return await self._deliver(channel, user, interaction_id, {"type": 4 if typing else 2, "data": data}, wait)

    async def submit(self, channel: int, user: int, custom_id: str, **texts: str) -> Reply:
        inputs = [{"type": 18, "component": {"type": 4, "custom_id": k, "value": v}} for k, v in texts.items()]
        event = {"type": 5, "data": {"custom_id": custom_id, "components": inputs}}
        return await self._deliver(channel, user, None, event)

    async def add_to_thread(self, thread: int) -> None:
        self.hidden.remove(thread)
        await self._dispatch(self._socket, "THREAD_CREATE", _private_thread(thread))

    async def disconnect(self, code: int) -> None:
        await self._socket.close(code=code)

    async def click(self, message: Json, user: int, custom_id: str, *, interaction_id: int | None = None) -> Reply:
        """Press a button on `message`; pass a saved copy to press one that is gone by now."""
        data = {"component_type": 2, "custom_id": custom_id}
        event = {"type": 3, "data": data, "message": message}
        return await self._deliver(int(message["channel_id"]), user, interaction_id, event)

    async def _deliver(self, channel: int, user: int, given_id: int | None, event: Json, wait: bool = True) -> Reply:
        """Return at the first response or, after a "thinking" deferral, when it is filled in."""
        place = {"id": str(channel), "guild_id": str(GUILD), "type": 0, "name": "c", "position": 0}
        if channel in self.voice:
            place |= {"type": 2, "bitrate": 64000, "user_limit": 0}
        if channel in self.hidden:
            place = _private_thread(channel)
        elif self._channels.setdefault(channel, place) is place:
            await self._dispatch(self._socket, "CHANNEL_CREATE", place)
        id_ = str(given_id or next(self._ids))
        reply = self._replies[id_] = Reply(
            event
            | {
                "id": id_,
                "token": id_,
                "version": 1,
                "application_id": str(BOT),
                "context": 0,
                "guild_id": str(GUILD),
                "channel": place,
                "member": _member(user),
                "app_permissions": EVERYTHING,
                "attachment_size_limit": self.upload_limit,
            }
        )
        await self._dispatch(self._socket, "INTERACTION_CREATE", reply.interaction)
        if not wait:
            return reply
        await asyncio.wait_for(reply.done.wait(), self.timeout)
        if reply.callback is None:
            raise ConnectionError("the bot went away without answering")
        return reply

    async def _dispatch(self, socket: web.WebSocketResponse | None, name: str, data: Json) -> None:
        if socket is None:
            raise ConnectionError("no bot is connected")
        await socket.send_json({"op": 0, "t": name, "s": next(self._ids), "d": data})

    async def _download(self, request: web.Request) -> web.Response:
        return web.Response(body=self._attachments[request.match_info["id"]])

    async def _gateway(self, request: web.Request) -> web.StreamResponse:
        failure = self.handshakes.pop(0) if self.handshakes else 0
        if 0 < failure < 1000:
            return web.Response(status=failure)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        if 0 < failure < 4000:
            await socket.close(code=failure)
            return socket
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        try:
            async for frame in socket:
                match frame.json() if frame.type is web.WSMsgType.TEXT else None:
                    case {"op": 2} if failure:
                        await socket.close(code=failure)
                    case {"op": 2, "d": identify}:
                        await self._welcome(socket, *identify.get("shard", (0, 1)))
                    case {"op": 1 | 6 as op}:  # acknowledge a heartbeat, refuse a resume
                        await socket.send_json({"op": 11 if op == 1 else 9, "d": False})
        finally:
            if self._socket is socket:
                self._socket = None
                for reply in self._replies.values():
                    reply.done.set()
        return socket

    async def _welcome(self, socket: web.WebSocketResponse, shard: int, count: int) -> None:
        await self._dispatch(
            socket,
            "READY",
            {
                "user": _member(BOT)["user"],
                "session_id": "fake",
                "shard": [shard, count],
                "resume_gateway_url": self._ws_url,
                "guilds": [],
            },
        )
        if (GUILD >> 22) % count == shard:
            await self._dispatch(
                socket,
                "GUILD_CREATE",
                {
                    "id": str(GUILD),
                    "name": "Arena",
                    "unavailable": False,
                    "member_count": 1,
                    "members": [_member(BOT)],
                    "channels": list(self._channels.values()),
                    "roles": [{"id": str(GUILD), "name": "@everyone", "permissions": EVERYTHING}],
                },
            )
            self._socket = socket

    async def _rest(self, request: web.Request) -> web.Response:
        form = await request.post()  # empty unless the request is multipart
        files = {f.filename: f.file.read() for f in form.values() if isinstance(f, web.FileField)}
        body = json.loads(str(form["payload_json"]) if form else await request.text() or "null")
        if files:
            await asyncio.sleep(self.upload_seconds)
            sizes = [len(each) for each in files.values()]
            if max(sizes) > self.upload_limit or sum(sizes) + len(form["payload_json"]) > LARGEST_REQUEST:
                return self._fail(request, Fault("", 413, 40005))
        self.files |= files
        self.requests.append((request.method, "/" + request.match_info["p"], body))
        line = f"{request.method} {request.match_info['p']}"
        fault = next((f for f in self.faults if f.hits < f.times and re.fullmatch(f.request, line)), None)
        headers = {}
        if route := re.fullmatch(r"(\w+) channels/(\d+).*", line):
            headers, over = self._count_against_bucket(*route.groups(), *self.bucket)
            fault = fault or over or self._refusal(int(route[2]), line)
        elif (route := re.fullmatch(r"POST webhooks/\d+/(\d+)", line)) and route[1] in self._replies:
            channel = self._replies[route[1]].interaction["channel"]["id"]
            fault = fault or self._count_against_bucket("follow-up", channel, *self.follow_ups)[1]  # no header tells
        if fault:
            return self._fail(request, fault, headers)
        status, result = self._route(request.method, request.match_info["p"], body, files)
        if status == 204:
            return web.Response(status=204, headers=headers)
        data = json.dumps(result).encode()  # not json_response(): its charset confuses discord.py
        return web.Response(status=status, body=data, content_type="application/json", headers=headers)

    def _refusal(self, channel: int, line: str) -> Fault | None:
        if channel in self.hidden or (channel in self.voice and not self.may_connect):
            return Fault(line, 403, 50001)
        return Fault(line, 400, 50019) if channel in self.voice and "/pins/" in line else None

    def _count_against_bucket(
        self, method: str, channel: str, limit: int, seconds: float
    ) -> tuple[dict[str, str], Fault | None]:
        now = time.time()
        reset, used = self._windows.get((method, channel), (0.0, 0))
        reset, used = self._windows[method, channel] = (reset, used + 1) if now < reset else (now + seconds, 1)
        values = {"Bucket": method, "Limit": limit, "Remaining": max(0, limit - used), "Reset": reset}
        headers = {f"X-RateLimit-{key}": str(value) for key, value in (values | {"Reset-After": reset - now}).items()}
        return headers, Fault(method, 429, retry_after=reset - now) if used > limit else None

    def _fail(self, request: web.Request, fault: Fault, headers: dict[str, str] | None = None) -> web.Response:
        fault.hits += 1
        if not fault.status:
            request.transport.abort()
        data = json.dumps({"code": fault.code, "message": "Injected", "retry_after": fault.retry_after}).encode()
        headers = (headers or {}) | {"Via": "fake"}  # without Via, discord.py takes a 429 for a ban by Cloudflare
        return web.Response(status=fault.status or 500, body=data, content_type="application/json", headers=headers)

    def forget(self) -> None:
        """Keep a long run's memory small. The bot may still use its latest tokens, and must not meet errors."""
        self.requests.clear()
        self._replies = dict(list(self._replies.items())[-5000:])
        self._answered &= self._replies.keys()
        self.messages = {id_: each for id_, each in self.messages.items() if each["pinned"] or each["components"]}

    def _route(self, method: str, path: str, body: Any, files: dict[str, bytes]) -> tuple[int, Any]:
        match [method, *path.split("/")]:
            case "POST", "interactions", id_, _, "callback" if id_ in self._replies:
                self._replies[id_].files |= files
                return self._callback(self._replies[id_], body)
            case _, "webhooks", _, token, *rest if token in self._answered:
                self._replies[token].files |= files
                return self._webhook(self._replies[token], method, rest, body)
            case "POST", "channels", channel, "messages":
                return 200, self._create(channel, body)
            case "GET", "channels", channel, "messages":
                here = (each for each in reversed(self.messages.values()) if each["channel_id"] == channel)
                return 200, [each for each in here if not each["flags"] & PRIVATE][:50]
            case "PUT" | "DELETE", "channels", _, "messages", "pins", id_:
                return self._touch("PATCH", id_, {"pinned": method == "PUT"})
            case _, "channels", _, "messages", id_ if id_.isdigit():
                return self._touch(method, id_, body)
            case "PUT", "applications", *_, "commands":
                ids = {each["name"]: each["id"] for each in self.commands}  # a name that stays keeps its id
                self.commands = [
                    _as_registered(each) | {"id": ids.get(each["name"]) or str(next(self._ids)), "application_id": BOT}
                    for each in body
                ]
                return 200, self.commands
            case "GET", "applications", *_, "commands":
                return 200, self.commands
            case "GET", "users", "@me":
                return 200, _member(BOT)["user"]
            case "GET", "oauth2", "applications", "@me":
                blank = dict.fromkeys(["name", "description", "icon", "verify_key"], "")
                flags = {"bot_public": False, "bot_require_code_grant": False}
                return 200, {"id": str(BOT), "owner": _member(BOT)["user"], **blank, **flags}
            case "GET", "gateway", "bot":
                return 200, {"url": self._ws_url, "shards": self.shards, "session_start_limit": {}}
        return 404, {"code": 0, "message": f"the fake has no {method} /{path}"}

    def _callback(self, reply: Reply, body: Json) -> tuple[int, Any]:
        event, kind, data = reply.interaction, body["type"], body.get("data") or {}
        elapsed = time.perf_counter() - reply.sent_at
        late = 10062 if elapsed > self.deadline else None
        error = 40060 if event["id"] in self._answered else late
        if reply.callback is None:
            reply.seconds, reply.callback, reply.error = elapsed, body, error
        if error or kind != DEFER:
            reply.done.set()
        if error:
            return 400 if error == 40060 else 404, {"code": error, "message": "Refused"}
        self._answered.add(event["id"])
        if kind in (SEND, DEFER):
            reply.messages.append(self._create(event["channel"]["id"], data))
            reply.messages[0]["flags"] |= LOADING if kind == DEFER else 0
        elif "message" in event:
            reply.messages.append(self.messages.get(event["message"]["id"]) or event["message"])
            self._touch("PATCH", event["message"]["id"], data if kind == UPDATE else {})
        if kind not in (SEND, DEFER, UPDATE):
            return 200, {"interaction": {"id": event["id"]}}
        ids = {"id": event["id"], "response_message_id": reply.messages[0]["id"]}
        return 200, {"interaction": ids, "resource": {"type": kind, "message": reply.messages[0]}}

    def _webhook(self, reply: Reply, method: str, rest: list[str], body: Any) -> tuple[int, Any]:
        original: Json = reply.messages[0] if reply.messages else {"id": "", "flags": 0}
        if time.perf_counter() - reply.sent_at > self.token_seconds:
            return 401, {"code": 50027, "message": "Invalid Webhook Token"}
        if method != "GET":
            reply.done.set()
        if rest:  # a token reaches only its own messages
            id_ = rest[-1].replace("@original", original["id"])
            return self._touch(method, id_ if any(each["id"] == id_ for each in reply.messages) else "", body)
        if original["flags"] & LOADING:  # the first follow-up fills in the "thinking" message
            return self._touch("PATCH", original["id"], body)
        reply.messages.append(self._create(reply.interaction["channel"]["id"], body))
        return 200, reply.messages[-1]

    def _create(self, channel: str, body: Json) -> Json:
        id_ = str(next(self._ids))
        self.messages[id_] = {
            "id": id_,
            "channel_id": channel,
            "author": _member(BOT)["user"],
            "type": 0,
            "content": "",
            "embeds": [],
            "components": [],
            "attachments": [],
            "pinned": False,
            "flags": body.get("flags") or 0,
        }
        self._touch("PATCH", id_, body)
        return self.messages[id_]

    def _touch(self, method: str, id_: str, body: Any) -> tuple[int, Any]:
        if (message := self.messages.get(id_)) is None:
            return 404, {"code": 10008, "message": "Unknown Message"}
        if method == "DELETE":
            return 204, self.messages.pop(id_)
        if method == "PATCH":
            message["flags"] &= ~LOADING
            empty: Json = {"content": "", "embeds": [], "components": [], "pinned": False}
            message |= {key: body[key] or empty[key] for key in empty if key in body}
        return 200, message
