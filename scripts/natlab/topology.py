"""Hosts, switches and NAT routers, each a network namespace."""

import ctypes
import itertools
import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from .checks import Failed

# libp2p and miniupnpd refuse the ranges set aside for examples. No packet leaves the lab.
PUBLIC = "11.0.0"
PUBLIC_6 = "2001:db8"
# A bridge with none of its own takes a port's, and would change it when that cable is pulled.
GATEWAY_MAC = "02:00:00:00:00:01"
# It is the default nearly everywhere, and BBR would hide a link's loss.
CUBIC = "congctl cubic"


class Host:
    """A network namespace."""

    def __init__(self, namespace: str) -> None:
        self.namespace = namespace
        self.enter = ["nsenter", f"--net=/run/netns/{namespace}"]
        self.address = ""
        # The switch's end of this host's cable.
        self.port = ""
        subprocess.run(["ip", "netns", "add", namespace], check=True)
        self.ip("link set lo up")
        self.sysctl("net.ipv6.conf.default.accept_dad=0")

    def run(self, *command: str, script: str = "") -> str:
        done = subprocess.run(
            [*self.enter, *command], input=script, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise Failed(f"{' '.join(command)} failed in {self.namespace}: {done.stderr}")
        return done.stdout

    def dial(self, address: str, port: int) -> socket.socket:
        """A connection that this host makes, for the lab itself to use."""

        def from_inside() -> socket.socket:
            with Path("/run/netns", self.namespace).open("rb") as namespace:
                if ctypes.CDLL(None).setns(namespace.fileno(), 0) != 0:
                    raise Failed(f"{self.namespace} cannot be entered")
            return socket.create_connection((address, port))

        # The thread stays in the namespace, so it is used for nothing else.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(from_inside).result()

    def listens(self, port: int) -> bool:
        try:
            self.dial("127.0.0.1", port).close()
        except ConnectionRefusedError:
            return False
        return True

    def ip(self, *lines: str) -> None:
        self.run("ip", "-batch", "-", script="\n".join(lines))

    def nft(self, rules: str) -> None:
        self.run("nft", "-f", "-", script=rules)

    def sysctl(self, *settings: str) -> None:
        self.run("sysctl", "-qw", *settings)

    def add_interface(self, name: str, address: str) -> None:
        """Adds a network that leads nowhere, as one for containers does."""
        self.ip(
            f"link add {name} up type veth peer name {name}-end",
            f"link set {name}-end up",
            f"address add {address} dev {name}",
        )

    def replace_file(self, path: str, own: Path) -> None:
        """From now on, programs on this host find another file at a path."""
        script = 'mount --bind "$0" "$1" && shift && exec "$@"'
        self.enter = [*self.enter, "unshare", "--mount", "sh", "-c", script, str(own), path]

    def received(self) -> int:
        """The bytes that have come in by the cable."""
        (link,) = json.loads(self.run("ip", "-json", "-statistics", "link", "show", "eth0"))
        return int(link["stats64"]["rx"]["bytes"])

    def filter(self, hook: str, rules: str, family: str = "inet") -> None:
        """Sets the rules for one hook, in place of any that this method set before."""
        table = f"table {family} lab_{hook}"
        chain = f"chain rules {{ type filter hook {hook} priority -1; {rules}\n}}"
        self.nft(f"{table}\ndelete {table}\n{table} {{\n{chain}\n}}")

    def counted(self, hook: str) -> int:
        """The packets that a `counter` in the rules for a hook has seen."""
        rules = self.run("nft", "list", "table", "inet", f"lab_{hook}")
        return int(rules.split("counter packets ")[1].split()[0])


@dataclass
class Switch:
    """A bridge in some host, with a /24 of addresses. That host is the gateway, at .1."""

    owner: Host
    prefix: str
    numbers: "itertools.count[int]" = field(default_factory=lambda: itertools.count(10))

    def __post_init__(self) -> None:
        self.owner.ip(
            f"link add lan address {GATEWAY_MAC} type bridge mcast_snooping 0",
            f"address add {self.prefix}.1/24 dev lan",
            "link set lan up",
        )

    def plug(self, host: Host) -> Host:
        """Gives a host a cable and a new address, and pulls out the cable that it had."""
        if host.port:
            host.ip("link delete eth0")
        number = next(self.numbers)
        host.address, host.port = f"{self.prefix}.{number}", f"port{number}"
        self.owner.ip(
            f"link add {host.port} type veth peer name eth0 netns {host.namespace}",
            f"link set {host.port} master lan up",
        )
        host.ip("link set eth0 up")
        self.configure(host)
        return host

    def renumber(self, host: Host) -> None:
        """Gives a host a new address on the same cable, as a provider does."""
        host.ip(f"address delete {host.address}/24 dev eth0")
        host.address = f"{self.prefix}.{next(self.numbers)}"
        self.configure(host)

    def configure(self, host: Host) -> None:
        host.ip(
            f"address add {host.address}/24 dev eth0",
            f"route replace {self.prefix}.0/24 dev eth0 src {host.address} {CUBIC}",
            f"route add default via {self.prefix}.1 {CUBIC}",
        )

    def filter(self, rules: str) -> None:
        """Sets the rules for frames from one port to another."""
        self.owner.filter("forward", rules, family="bridge")


class Home(Switch):
    """A LAN behind a router that masquerades, and drops whatever comes in unasked."""

    def connect(self, internet: Switch, *, symmetric: bool) -> None:
        """A symmetric NAT picks a new port for each destination, which defeats hole punching."""
        internet.plug(self.owner)
        self.owner.sysctl("net.ipv4.ip_forward=1")
        self.owner.nft(f"""
            table inet router {{
                chain unasked {{
                    iifname != "eth0" accept
                    ct state established,related accept
                    ct status dnat accept
                    icmpv6 type {{ nd-neighbor-solicit, nd-neighbor-advert }} accept
                    drop
                }}
                chain input {{ type filter hook input priority 0; jump unasked; }}
                chain forward {{ type filter hook forward priority 0; jump unasked; }}
                chain inward {{ type nat hook prerouting priority -100; }}
                chain outward {{
                    type nat hook postrouting priority 100
                    meta nfproto ipv4 oifname "eth0" masquerade {"fully-random" * symmetric}
                }}
            }}""")

    def forward_port(self, port: int, host: Host) -> None:
        match = f'iifname "eth0" meta l4proto {{ tcp, udp }} th dport {port}'
        self.owner.nft(f"add rule inet router inward {match} dnat ip to {host.address}")

    def forget_after(self, seconds: int) -> None:
        """Makes the NAT drop a mapping that has been idle for so long."""
        states = ["established", "close_wait", "fin_wait", "last_ack", "time_wait", "close"]
        states += ["syn_sent", "syn_recv", "unacknowledged", "max_retrans"]
        timers = ["udp_timeout", "udp_timeout_stream", *(f"tcp_timeout_{s}" for s in states)]
        settings = [f"{timer}={seconds}" for timer in timers] + ["tcp_loose=0"]
        self.owner.sysctl(*(f"net.netfilter.nf_conntrack_{each}" for each in settings))

    def remembers(self, host: Host) -> bool:
        return bool(self.owner.run("conntrack", "--dump", "--src-nat", "--src", host.address))


def route_ipv6(internet: Switch, home: Home, host: Host, number: int) -> None:
    """Gives a host a global IPv6 address, behind its router's firewall."""
    outside, inside = f"{PUBLIC_6}::{number}", f"{PUBLIC_6}:{number}::"
    for router in (internet.owner, home.owner):
        router.sysctl("net.ipv6.conf.all.forwarding=1")
    internet.owner.ip(
        f"address replace {PUBLIC_6}::1/64 dev lan", f"route add {inside}/64 via {outside}"
    )
    home.owner.ip(
        f"address add {outside}/64 dev eth0",
        f"address add {inside}1/64 dev lan",
        f"route add ::/0 via {PUBLIC_6}::1",
    )
    host.ip(f"address add {inside}2/64 dev eth0", f"route add ::/0 via {inside}1")
