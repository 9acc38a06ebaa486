"""What anybody can do at a relay: read all that it holds."""

import json
from typing import Any

from websockets.sync.client import connect

from . import INNER_URL

Event = dict[str, Any]


def stored() -> list[Event]:
    """As many events as the relay gives to one query."""
    with connect(INNER_URL, proxy=None) as relay:
        relay.send(json.dumps(["REQ", "all", {"since": 1, "limit": 5000}]))
        events = []
        while (frame := json.loads(relay.recv()))[0] == "EVENT":
            events.append(frame[2])
        if frame[0] != "EOSE":
            raise SystemExit(f"the relay answered {frame}")
        return events
