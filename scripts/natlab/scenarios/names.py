"""Hubs that are known by name."""

import shutil

from ..checks import Skipped, until
from ..daemon import Daemon
from ..game import Game
from ..lab import Lab
from ..topology import Host

NAME = "hub.test"


def name_server(lab: Lab, hub: Daemon) -> Host:
    """A new server that knows where the hub is now."""
    if not shutil.which("dnsmasq"):
        raise Skipped("it needs dnsmasq (Debian's dnsmasq-base)")
    server = lab.internet.plug(lab.host())
    options = "--no-daemon --conf-file=/dev/null --no-resolv --no-hosts --local=/test/"
    number = f"--host-record={NAME},{hub.host.address}"
    listing = f"--txt-record=_dnsaddr.{NAME},dnsaddr={hub.address('tcp')}"
    lab.helper(server, "dnsmasq", *options.split(), number, listing)
    until("dnsmasq listens", lambda: ":53 " in server.run("ss", "-uln"))
    return server


def resolver(lab: Lab) -> None:
    """There is no resolver at first. Later both it and the hub's address change."""
    hub, settings = lab.hub(), lab.directory / "resolv.conf"
    settings.write_text("")
    by_name = hub.address("tcp").replace(f"/ip4/{hub.host.address}", f"/dns4/{NAME}")
    by_list = f"/dnsaddr/{NAME}/p2p/{hub.status['peer_id']}"
    players = []
    for name, address in (("ann", by_name), ("bob", by_list)):
        host = lab.home(symmetric=True).plug(lab.host())
        host.replace_file("/etc/resolv.conf", settings)
        players.append(lab.daemon(name, host, {"hubs": [address]}))
    ann, bob = players
    until("doctor blames the lookup", lambda: "look up" in str(ann.findings("hub")))

    first = name_server(lab, hub)
    settings.write_text(f"nameserver {first.address}\n")
    ann.reaches(hub, at=NAME)
    bob.reaches(hub)
    game = Game.between(ann, bob)

    hub.stop()
    first.ip("link delete eth0")
    lab.internet.plug(hub.host)
    hub.start()
    settings.write_text(f"nameserver {name_server(lab, hub).address}\n")
    game.finish(hub)
