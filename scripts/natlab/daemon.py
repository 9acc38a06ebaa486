"""A real daemon on a host, driven through the command line as a user would."""

import json
import signal
import subprocess
from pathlib import Path
from typing import Any

from .checks import PATIENCE, Failed, check, until
from .topology import Host

Json = Any
Settings = dict[str, object]


class Daemon:
    def __init__(self, name: str, host: Host, binary: Path, home: Path, *, is_hub: bool) -> None:
        self.name, self.host, self.home, self.is_hub = name, host, home, is_hub
        self.command = [*host.enter, str(binary), "--home", str(home), "--json"]
        self.process: subprocess.Popen[bytes] | None = None
        self.status: Json = None

    def configure(self, settings: Settings) -> None:
        usual: Settings = {"name": self.name, "log": "debug", "notify.desktop": False}
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in (usual | settings).items())
        self.home.mkdir(mode=0o700, exist_ok=True)
        (self.home / "benben.toml").write_text("".join(lines))

    def start(self) -> None:
        role = ["hub"] if self.is_hub else ["daemon", "run"]
        with self.home.with_suffix(".log").open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, *role], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
            )
        self.status = json.loads(self.process.stdout.readline() if self.process.stdout else "")
        check("error" not in self.status, f"{self.name} starts: {self.status}")

    def send(self, number: signal.Signals) -> None:
        if self.process:
            self.process.send_signal(number)

    def stop(self, number: signal.Signals = signal.SIGTERM) -> None:
        if process := self.process:
            check(process.poll() is None, f"{self.name} was still running")
            self.send(number)
            self.process = None
            process.communicate(timeout=PATIENCE)
            is_clean = number == signal.SIGKILL or process.returncode == 0
            check(is_clean, f"{self.name} stops cleanly")

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def restore(self, backup: Path) -> None:
        """Leaves the daemon stopped."""
        self.stop()
        command = [*self.command, "restore", "--yes", str(backup)]
        done = subprocess.run(command, capture_output=True, timeout=PATIENCE, check=False)
        check(done.returncode == 0, f"{self.name} restores a backup: {done.stdout.decode()}")

    def log(self) -> str:
        return self.home.with_suffix(".log").read_text(errors="replace")

    def attempt(self, *words: object) -> Json:
        """Runs a command, and gives what it prints whether or not it succeeds."""
        # A command would otherwise start a daemon, and hide that this one is down.
        check(self.process and self.process.poll() is None, f"{self.name} is running")
        command = [*self.command, *map(str, words)]
        done = subprocess.run(command, capture_output=True, timeout=2 * PATIENCE, check=False)
        check(done.stdout, f"{words[0]} prints something: {done.stderr.decode()}")
        return json.loads(done.stdout)

    def __call__(self, *words: object) -> Json:
        result = self.attempt(*words)
        if "error" in result:
            raise Failed(f"{self.name}: {' '.join(map(str, words))[:80]}: {result['error']}")
        return result

    def refusal(self, *words: object) -> Json:
        result = self.attempt(*words)
        check("error" in result, f"{self.name} is refused: {words[0]}")
        return result["error"]

    def address(self, lane: str = "quic") -> str:
        """One of the addresses that the daemon printed as it started."""
        here = f"/ip4/{self.host.address}/"
        return str(next(a for a in self.status["addresses"] if a.startswith(here) and lane in a))

    def route(self, other: "Daemon") -> Json:
        """How another daemon is connected, if it is."""
        return next((peer for peer in self("peers") if peer["key"] == other.status["key"]), None)

    def reaches(self, other: "Daemon", *, relayed: bool = False, at: str = "") -> None:
        def fits() -> bool:
            route = self.route(other)
            return bool(route and route["relayed"] == relayed and at in route["address"])

        how = "through a hub" if relayed else "directly"
        until(f"{self.name} is connected to {other.name} {how} {at}", fits)

    def loses(self, other: "Daemon") -> None:
        until(f"{self.name} has lost {other.name}", lambda: self.route(other) is None)

    def findings(self, code: str) -> list[Json]:
        return [finding for finding in self("doctor") if finding["code"] == code]

    def listing(self, game: str) -> Json:
        return next((listing for listing in self("lobby") if listing["id"] == game), None)
