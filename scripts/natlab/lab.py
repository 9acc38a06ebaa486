"""The world of one scenario."""

import itertools
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .checks import check
from .daemon import Daemon, Settings
from .topology import PUBLIC, Home, Host, Switch


class Lab:
    """An internet, and the homes, hosts and processes that a scenario adds to it."""

    def __init__(self, name: str, binary: Path) -> None:
        self.name, self.binary = name, binary
        self.directory = Path("/run/nat-lab", name)
        self.directory.mkdir(parents=True)
        self.daemons: list[Daemon] = []
        self.helpers: list[subprocess.Popen[bytes]] = []
        self.timings: list[str] = []
        self.numbers = itertools.count(1)
        self.internet = Switch(self.host(), PUBLIC)
        self.internet.filter("ip daddr 224.0.0.0/4 drop")

    def __enter__(self) -> "Lab":  # noqa: PYI034 (Self needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        for process in [*self.helpers, *(daemon.process for daemon in self.daemons)]:
            if process:
                process.kill()
                process.communicate()

    def host(self) -> Host:
        return Host(f"{self.name}-{next(self.numbers)}")

    def lan(self) -> Home:
        """A local network with no way out."""
        return Home(self.host(), f"192.168.{next(self.numbers)}")

    def home(self, *, symmetric: bool = False) -> Home:
        home = self.lan()
        home.connect(self.internet, symmetric=symmetric)
        return home

    def helper(self, host: Host, program: str, *words: object) -> None:
        """Runs a program until the scenario ends. Its input stays open, since some stop without."""
        command = [*host.enter, program, *map(str, words)]
        with (self.directory / f"{program}.log").open("ab") as log:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        self.helpers.append(process)

    def daemon(self, name: str, host: Host, settings: Settings, *, is_hub: bool = False) -> Daemon:
        daemon = Daemon(name, host, self.binary, self.directory / name, is_hub=is_hub)
        self.daemons.append(daemon)
        daemon.configure(settings)
        daemon.start()
        return daemon

    def player(self, name: str, network: Switch, *hubs: Daemon) -> Daemon:
        player = self.daemon(name, network.plug(self.host()), {})
        for hub in hubs:
            player("hub", "add", hub.address())
        return player

    def hub(self, name: str = "hub", settings: Settings | None = None) -> Daemon:
        return self.daemon(name, self.internet.plug(self.host()), settings or {}, is_hub=True)

    @contextmanager
    def timing(self, what: str) -> Iterator[None]:
        """Reports how long something took. A busy computer fails nothing, so it has no limit."""
        began = time.monotonic()
        yield
        self.timings.append(f"{what}: {time.monotonic() - began:.1f} s")

    def check_daemons(self) -> None:
        """Every daemon stops cleanly, and no thread of any has panicked."""
        for daemon in self.daemons:
            daemon.stop()
            check("panicked" not in daemon.log(), f"{daemon.name} never panicked")


@dataclass(frozen=True)
class Scenario:
    name: str
    summary: str
    play: Callable[[Lab], None]

    @classmethod
    def of(cls, play: Callable[[Lab], None]) -> "Scenario":
        summary = (play.__doc__ or "").splitlines()[0]
        return cls(play.__name__.replace("_", "-"), summary, play)
