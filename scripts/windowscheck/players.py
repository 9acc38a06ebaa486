"""A player on Windows, whose daemon runs in the background as it does for a person."""

import json
import subprocess
from pathlib import Path

from natlab.checks import PATIENCE, check
from releasecheck.players import Json, Player

from .wine import quietly

# Wine refuses a socket option that QUIC needs.
CONFIG = """\
discovery = false
listen = ["/ip4/127.0.0.1/tcp/0"]
"""


class WindowsPlayer(Player):
    def __init__(self, home: Path, program: Path) -> None:
        super().__init__(home, program, program)
        (home / "benben.toml").write_text(f'name = "{home.name}"\n{CONFIG}', encoding="utf-8")

    def start(self, *, as_hub: bool = False) -> None:
        self.status = self("daemon", "start")

    def stop(self) -> None:
        self("daemon", "stop")

    def kill(self) -> None:
        if pid := self("daemon", "status")["pid"]:
            quietly("wine", "taskkill", "/f", "/pid", pid)

    def __call__(self, *words: object) -> Json:
        answer = self.attempt(*words)
        check("error" not in answer, f"{words[0]} works: {answer}")
        return answer

    def attempt(self, *words: object) -> Json:
        """Gives what a command prints, even if it fails."""
        command = [str(self.client), "--home", str(self.home), "--json", *map(str, words)]
        # Unlike Windows, Wine hands its standard error on to every daemon, so that is no pipe.
        with self.home.with_suffix(".log").open("ab") as log:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                timeout=2 * PATIENCE,
                check=False,
            )
        return json.loads(done.stdout or '{"error": "it printed nothing"}')
