"""What answers on port 443: plain TLS in front of a real relay, or something that misbehaves."""

import asyncio
import json
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus

from websockets import ConnectionClosed, Request, Response
from websockets.asyncio.client import connect
from websockets.asyncio.server import ServerConnection, serve

from . import INNER_PORT, INNER_URL

PORT = 443
JUNK: tuple[str | bytes, ...] = (
    "",
    "<html>",
    "[]",
    "[" * 5000,
    '["EVENT"]',
    '["EVENT",7,{"id":null}]',
    '["OK","00",true,""]',
    '["EOSE","nobody asked"]',
    '["NOTICE","\\u001b[2J"]',
    b"\xff\x00",
)

# What a front sends for one frame of the relay's.
Rewrite = Callable[[str], list[str | bytes]]


async def copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    writer.close()


async def pass_bytes(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", INNER_PORT)
    await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer))


async def drop_events(client: ServerConnection) -> None:
    """Says OK to every event, and keeps none."""
    with suppress(ConnectionClosed):
        async for frame in client:
            match json.loads(frame):
                case ["EVENT", event]:
                    await client.send(json.dumps(["OK", event["id"], True, ""]))
                case ["REQ", subscription, *_]:
                    await client.send(json.dumps(["EOSE", subscription]))


async def pass_frames(rewrite: Rewrite, client: ServerConnection) -> None:
    async with connect(INNER_URL, proxy=None) as relay:

        async def answer() -> None:
            with suppress(ConnectionClosed):
                async for frame in relay:
                    for each in rewrite(str(frame)):
                        await client.send(each)

        answering = asyncio.create_task(answer())
        with suppress(ConnectionClosed):
            async for frame in client:
                await relay.send(frame)
        answering.cancel()


def with_junk(frame: str) -> list[str | bytes]:
    """A forgery has the true event's id, and comes first."""
    match json.loads(frame):
        case ["EVENT", subscription, event]:
            changes = ({"content": event["content"][::-1]}, {"sig": "0" * 128})
            forged = [json.dumps(["EVENT", subscription, event | each]) for each in changes]
            return [*JUNK, *forged, frame, frame]
    return [*JUNK, frame]


def padded(frame: str) -> list[str | bytes]:
    return [frame + " " * (1 << 20)]


def redirect(target: str, client: ServerConnection, _: Request) -> Response:
    response = client.respond(HTTPStatus.FOUND, "")
    response.headers["Location"] = target
    return response


HANDLERS: dict[str, Callable[[ServerConnection], Awaitable[None]]] = {
    "dropping": drop_events,
    "junk": partial(pass_frames, with_junk),
    "oversized": partial(pass_frames, padded),
}
FRONTS = ("honest", "redirect", *HANDLERS)


async def listen(front: str, tls: ssl.SSLContext, target: str) -> None:
    if front == "honest":
        await asyncio.start_server(pass_bytes, port=PORT, ssl=tls)
    elif front == "redirect":
        await serve(drop_events, port=PORT, ssl=tls, process_request=partial(redirect, target))
    else:
        await serve(HANDLERS[front], port=PORT, ssl=tls)
