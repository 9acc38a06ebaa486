"""Routers that open ports by UPnP."""

import shutil
import uuid

from ..checks import PATIENCE, Skipped, check, until
from ..daemon import Daemon
from ..game import Game
from ..lab import Lab
from ..topology import Home

# A daemon asks its router again this often.
REFRESH_SECONDS = 60


def start_miniupnpd(lab: Lab, home: Home) -> None:
    if not shutil.which("miniupnpd"):
        raise Skipped("it needs miniupnpd (Debian's miniupnpd-nftables)")
    home.owner.nft("""
        table inet upnp {
            chain opened {}
            chain inward {}
            chain outward {}
            chain prerouting { type nat hook prerouting priority -101; jump inward; }
        }""")
    config = lab.directory / "miniupnpd.conf"
    settings = (
        f"ext_ifname=eth0 listening_ip=lan enable_upnp=yes secure_mode=yes uuid={uuid.uuid4()} "
        "upnp_table_name=upnp upnp_nat_table_name=upnp upnp_forward_chain=opened "
        "upnp_nat_chain=inward upnp_nat_postrouting_chain=outward"
    )
    config.write_text("\n".join(settings.split()) + "\n")
    lab.helper(home.owner, "miniupnpd", "-d", "-f", config, "-P", lab.directory / "miniupnpd.pid")
    until("miniupnpd listens", lambda: ":1900 " in home.owner.run("ss", "-uln"))


def open_ports(home: Home) -> int:
    return home.owner.run("nft", "list", "chain", "inet", "upnp", "inward").count("dnat")


def outside(home: Home) -> str:
    return f"/ip4/{home.owner.address}/"


def addresses(daemon: Daemon) -> str:
    return " ".join(daemon("daemon", "status")["addresses"])


def await_ports(daemon: Daemon, home: Home) -> None:
    claim = f"{daemon.name} has both ports at {outside(home)}"
    until(claim, lambda: addresses(daemon).count(outside(home)) == 2, REFRESH_SECONDS + PATIENCE)


def upnp(lab: Lab) -> None:
    """A router with UPnP opens a port, so that no hub is needed, and closes it again."""
    home = lab.home(symmetric=True)
    start_miniupnpd(lab, home)
    # The daemon starts before there is a network, as a service on a laptop does.
    ann = lab.daemon("ann", lab.host(), {})
    home.plug(ann.host)
    bob = lab.player("bob", lab.home(symmetric=True))
    await_ports(ann, home)
    game = Game.between(ann, bob)
    check(game.offer["warnings"] == [], "new gives no warning")
    bob.reaches(ann, at=outside(home))
    game.finish()
    check(open_ports(home) == 2, "the router has two ports open")
    ann.stop()
    check(open_ports(home) == 0, "the ports are closed")


def upnp_changes(lab: Lab) -> None:
    """The same beside containers and a VPN, with a late router whose address changes."""
    home = lab.home(symmetric=True)
    host = home.plug(lab.host())
    host.add_interface("docker0", "172.17.0.1/16")
    host.add_interface("vpn0", "10.8.0.5/24")
    ann = lab.daemon("ann", host, {})
    bob = lab.player("bob", lab.home(symmetric=True))
    start_miniupnpd(lab, home)
    await_ports(ann, home)

    host.ip("link delete vpn0")
    until("ann has lost the VPN", lambda: "10.8.0.5" not in addresses(ann))
    check(outside(home) in addresses(ann), "the public address outlasts the VPN")

    old = outside(home)
    lab.internet.renumber(home.owner)
    await_ports(ann, home)
    check(old not in addresses(ann), "the old address is given out no more")
    game = Game.between(ann, bob)
    bob.reaches(ann, at=outside(home))
    game.finish()
