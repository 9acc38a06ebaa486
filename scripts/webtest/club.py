"""The network that every scenario shares, and the browsers that they borrow."""

import itertools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from natlab.topology import Home, Host

from .browsers import Browser, Chromium

B = TypeVar("B", bound=Browser)


class Club:
    """A local network with no way out. Starting a browser is slow, so they outlive a scenario."""

    def __init__(self, directory: Path = Path("/run/club")) -> None:
        self.directory = directory
        self.lan = Home(Host("club"), "192.168.7")
        # The daemons of different scenarios must not find each other by mDNS.
        self.lan.filter("udp dport 5353 drop")
        self.numbers = itertools.count(1)
        self.idle: list[Chromium] = []
        self.lock = threading.Lock()

    def computer(self) -> Host:
        return self.lan.plug(Host(f"club-{next(self.numbers)}"))

    @contextmanager
    def unplugged(self, host: Host) -> Iterator[None]:
        """The host loses its link and its routes, as it does out of reach of Wi-Fi."""
        host.ip("link set eth0 down", "address flush dev eth0")
        yield
        host.ip("link set eth0 up")
        self.lan.configure(host)

    def start(self, engine: type[B]) -> B:
        host = self.computer()
        return engine(host, self.directory / host.namespace)

    def borrow(self) -> Chromium:
        with self.lock:
            if self.idle:
                return self.idle.pop()
        return self.start(Chromium)

    def give_back(self, browser: Browser) -> None:
        if type(browser) is Chromium:
            with self.lock:
                self.idle.append(browser)
        else:
            browser.quit()
