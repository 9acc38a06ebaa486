"""A daemon's socket, for work that is too much to do with a process for each command."""

import json
import socket

from .checks import PATIENCE, Failed
from .daemon import Daemon, Json


class Control:
    def __init__(self, daemon: Daemon) -> None:
        self.name = daemon.name
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(2 * PATIENCE)
            connection.connect(str(daemon.home / "run" / "control.sock"))
            self.lines = connection.makefile("rwb")
        self.lines.readline()

    def __call__(self, call: str, **fields: object) -> Json:
        self.lines.write(json.dumps({"version": 1, "call": call} | fields).encode() + b"\n")
        self.lines.flush()
        reply = json.loads(self.lines.readline())
        if "error" in reply:
            raise Failed(f"{self.name}: {call}: {reply['error']}")
        return reply["ok"]
