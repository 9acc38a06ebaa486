"""Cables that are slow, long or lossy."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from .checks import Skipped, until
from .lab import Lab
from .topology import Home


@dataclass(frozen=True)
class Quality:
    """What a link does to each packet, in each direction."""

    kbit_per_second: int = 0
    delay_ms: int = 0
    jitter_ms: int = 0
    loss_percent: int = 0


class Uplink:
    """A second way from a home's router to the internet, which can stand in for its cable.

    Not every kernel has netem, so frames go through two taps with VDE's wirefilter between them.
    """

    def __init__(self, lab: Lab, home: Home, quality: Quality) -> None:
        if not (shutil.which("vde_switch") and shutil.which("wirefilter")):
            raise Skipped("it needs VDE (Debian's vde-switch and vde-wirefilter)")
        if not os.access("/dev/net/tun", os.W_OK):
            raise Skipped("it needs to open /dev/net/tun")
        self.exchange, self.port = lab.internet.owner, home.owner.port
        self.bridge = f"{self.port}-line"
        near, far = taps = f"{self.port}-near", f"{self.port}-far"
        for tap in taps:
            self.exchange.ip(f"tuntap add {tap} mode tap", f"link set {tap} up")
            self.impair(tap, quality)
        self.exchange.ip(
            f"link add {self.bridge} up type bridge mcast_snooping 0",
            f"link set {near} master {self.bridge}",
            f"link set {far} master lan",
        )
        socket = lab.directory / self.bridge
        lab.helper(self.exchange, "vde_switch", "--hub", "--tap", near, "--sock", socket)
        until("the line has a socket", Path(socket, "ctl").exists)
        delay = f"{quality.delay_ms}+{quality.jitter_ms}"
        lab.helper(self.exchange, "wirefilter", "-v", f"{socket}:tap://{far}", "-d", delay)
        until("the line is up", lambda: "LOWER_UP" in self.exchange.run("ip", "link", "show", far))

    def impair(self, tap: str, quality: Quality) -> None:
        if quality.kbit_per_second:
            bucket = f"tbf rate {quality.kbit_per_second}kbit burst 4k latency 400ms"
            self.exchange.run("tc", "qdisc", "add", "dev", tap, "root", *bucket.split())
        if quality.loss_percent:
            # What comes out of a tap is single packets. ARP is spared, as a real link repeats it.
            chance = f"numgen random mod 100 < {quality.loss_percent}"
            self.exchange.nft(f"""
                table bridge {tap} {{
                    chain loss {{
                        type filter hook prerouting priority 0
                        iifname "{tap}" ether type != arp {chance} drop
                    }}
                }}""")

    def use(self) -> None:
        self.exchange.ip(f"link set {self.port} master {self.bridge}")

    def bypass(self) -> None:
        self.exchange.ip(f"link set {self.port} master lan")
        self.exchange.run("bridge", "fdb", "flush", "dev", "lan", "dynamic")
