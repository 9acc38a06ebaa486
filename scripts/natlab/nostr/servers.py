"""The two real relays, each of which begins empty."""

import asyncio
import json
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from pathlib import Path

UNLIMITED = 100_000
PAGE = 500
POLL_SECONDS = 0.05


@asynccontextmanager
async def rust_nostr(
    address: str, port: int, *, per_minute: int = 60, needs_auth: bool = False
) -> AsyncIterator[None]:
    """The relay of rust-nostr, with its own default rate."""
    import nostr_sdk as sdk  # type: ignore[import-untyped]

    builder = sdk.LocalRelayBuilder().addr(address).port(port).max_filter_limit(PAGE)
    builder = builder.rate_limit(sdk.RateLimit(max_reqs=20, notes_per_minute=per_minute))
    if needs_auth:
        builder = builder.nip42(
            sdk.LocalRelayBuilderNip42(mode=sdk.LocalRelayBuilderNip42Mode.BOTH)
        )
    relay = builder.build()
    await relay.run()
    yield


@asynccontextmanager
async def nostr_relay(address: str, port: int) -> AsyncIterator[None]:
    """It refuses content over 4,096 characters, and dates over an hour ahead."""
    import uvicorn
    from nostr_relay.storage import get_metadata  # type: ignore[import-untyped]
    from nostr_relay.web import create_app  # type: ignore[import-untyped]
    from sqlalchemy import create_engine

    checks = [f"nostr_relay.validators.is_{it}" for it in ("not_too_large", "signed", "recent")]
    with tempfile.TemporaryDirectory(dir="/run") as directory:
        storage = {
            "sqlalchemy.url": f"sqlite+aiosqlite:///{directory}/events",
            "validators": checks,
        }
        settings = Path(directory, "settings.yaml")
        # It would log to standard output, which the lab reads.
        settings.write_text(json.dumps({"storage": storage, "logging": None}))
        app = create_app(str(settings))
        get_metadata().create_all(create_engine(f"sqlite:///{directory}/events"))
        server = uvicorn.Server(uvicorn.Config(app, address, port, log_level="warning"))
        serving = asyncio.create_task(server.serve())
        while not (server.started or serving.done()):
            await asyncio.sleep(POLL_SECONDS)
        yield


SERVERS: dict[str, Callable[[str, int], AbstractAsyncContextManager[None]]] = {
    "nostr-relay": nostr_relay,
    "rust-nostr": rust_nostr,
    "rust-nostr-auth": partial(rust_nostr, needs_auth=True),
    "rust-nostr-slow": partial(rust_nostr, per_minute=6),
    "rust-nostr-unlimited": partial(rust_nostr, per_minute=UNLIMITED),
}
