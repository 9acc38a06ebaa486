"""Nostr relays on the lab's hosts, and players who use them."""

import base64
import importlib.util
import json
import subprocess
import sys
from pathlib import Path

from . import hosts_file
from .checks import Skipped, check
from .daemon import Daemon, Json, Settings
from .lab import Lab
from .topology import Home, Host, Switch

PACKAGES = ("nostr_relay", "nostr_sdk", "trustme", "websockets")
PROGRAM = ("env", f"PYTHONPATH={Path(__file__).parents[1]}", sys.executable, "-m", "natlab.nostr")


class Relay:
    """A relay with a name and a certificate. `natlab.nostr` has the servers and the fronts."""

    def __init__(self, lab: Lab, name: str, host: Host) -> None:
        self.lab, self.host = lab, host
        self.name = f"{name}.{lab.name}.test"
        self.url = f"wss://{self.name}"
        self.log = lab.directory / f"{name}.log"
        self.process: subprocess.Popen[bytes] | None = None
        hosts_file.register(self.name, host.address)

    def start(self, server: str, front: str = "honest", target: str = "") -> None:
        """Puts an empty relay in the place of any that ran here."""
        self.kill()
        words = ["serve", str(self.lab.directory), server, front, self.name, self.host.address]
        command = [*self.host.enter, *PROGRAM, *words, f"--target={target}"]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log)
        self.lab.helpers.append(self.process)
        said = self.process.stdout.readline() if self.process.stdout else b""
        check(said == b"ready\n", f"{self.name} starts: {self.log.read_text()}")

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()

    def stored(self) -> list[Json]:
        return list(json.loads(self.host.run(*PROGRAM, "stored")))


class RelayLab:
    """A lab with a certificate authority, which its relays use and its players trust."""

    def __init__(self, lab: Lab) -> None:
        if not all(map(importlib.util.find_spec, PACKAGES)):
            raise Skipped("it needs the Python packages in scripts/natlab/requirements.txt")
        self.lab = lab
        subprocess.run([*PROGRAM, "authority", lab.directory], check=True)

    def relay(
        self, name: str, server: str, front: str = "honest", *, network: Switch | None = None
    ) -> Relay:
        relay = Relay(self.lab, name, (network or self.lab.internet).plug(self.lab.host()))
        relay.start(server, front)
        return relay

    def both_relays(self) -> tuple[Relay, Relay]:
        return self.relay("rust", "rust-nostr"), self.relay("python", "nostr-relay")

    def strict_home(self) -> Home:
        """A symmetric NAT that lets out nothing but TCP to port 443."""
        home = self.lab.home(symmetric=True)
        home.owner.filter("forward", "ct state established accept; tcp dport 443 accept; drop")
        return home

    def daemon(self, name: str, network: Switch, settings: Settings, *variables: str) -> Daemon:
        lab = self.lab
        host = network.plug(lab.host())
        daemon = Daemon(name, host, lab.binary, lab.directory / name, is_hub=False)
        daemon.command[:0] = ["env", f"SSL_CERT_FILE={lab.directory}/authority.pem", *variables]
        lab.daemons.append(daemon)
        daemon.configure(settings)
        daemon.start()
        return daemon

    def player(self, name: str, *relays: Relay) -> Daemon:
        """A player in a strict home. One who names no relay has only those in a ticket."""
        return self.daemon(name, self.strict_home(), using(*relays))


def using(*relays: Relay) -> Settings:
    return {"mailbox.enabled": True, "mailbox.relays": [relay.url for relay in relays]}


def is_in_ticket(url: str, ticket: str) -> bool:
    digits = ticket.removeprefix("benben1")
    return url.encode() in base64.b32decode(digits + "=" * (-len(digits) % 8), casefold=True)
