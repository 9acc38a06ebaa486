"""One local network."""

import subprocess
from functools import partial

from ..checks import check, until
from ..game import Game
from ..lab import Lab
from ..topology import Home

MULTICAST = "ether daddr & 01:00:00:00:00:00 == 01:00:00:00:00:00"
NO_MULTICAST = "ip daddr 224.0.0.0/4 drop; ip6 daddr ff02::fb drop"
VIRTUAL_NETWORKS = {
    "docker0": "172.17.0.1/16",
    "compose0": "172.18.0.1/16",
    "virbr0": "192.168.122.1/24",
    "vboxnet0": "192.168.56.1/24",
    "podman0": "10.88.0.1/16",
    "mesh0": "100.100.1.7/32",
    "vpn0": "10.8.0.2/24",
}


def lan(lab: Lab) -> None:
    """One LAN, with no ticket and no hub."""
    network = lab.lan()
    ann, bob = lab.player("ann", network), lab.player("bob", network)
    game = Game(ann, "--public")
    with lab.timing("Until a neighbour saw the game"):
        until("the game is in bob's lobby", partial(bob.listing, game.id))
    cat = lab.player("cat", network)
    with lab.timing("Until a newcomer saw it"):
        until("the game is in a newcomer's lobby", partial(cat.listing, game.id))
    check("local network" in str(game.offer["warnings"]), "new warns of the ticket's reach")
    game.join(bob, game.id[:8])
    until("the full game has left the lobby", lambda: not cat.listing(game.id))
    game.play(4)
    cat("watch", game.offer["watch_ticket"])
    game.play(2)
    game.seen_by(cat)
    game.finish(cat)


def knock(lab: Lab) -> None:
    """A private game lets in one who knocks, and not a neighbour."""
    network = lab.lan()
    ann, bob, eve = (lab.player(name, network) for name in ("ann", "bob", "eve"))
    game = Game(ann)
    for neighbour in (bob, eve):
        listing = until("the game is listed", partial(neighbour.listing, game.id))
        check(not listing["public"] and not listing["ticket"], "the listing holds no ticket")
    for command in ("join", "watch"):
        check(eve.refusal(command, game.id)["code"] == "needs_knock", f"{command} needs a knock")

    words = {guest.name: guest("knock", game.id, "--no-wait")["words"] for guest in (bob, eve)}
    shown = {guest["name"]: guest["words"] for guest in ann("show", game.id)["waiting"]}
    check(shown == words and words["bob"].count(" ") == 2, "both screens show the same words")
    ann("admit", game.id, "eve", "--refuse")
    eve.refusal("knock", game.id)
    ann("admit", game.id, "bob")
    bob("knock", game.id)
    game.players.append(bob)

    game.play(2)
    for command in ("join", "watch", "show", "export"):
        eve.refusal(command, game.id)
    game.finish()
    check(eve.route(ann) and eve("games") == [], "eve was connected, and holds nothing")


def no_multicast(lab: Lab) -> None:
    """Where multicast is blocked, a ticket still works."""
    network = lab.lan()
    network.filter(NO_MULTICAST)
    ann, bob = lab.player("ann", network), lab.player("bob", network)
    game = Game(ann, "--public")
    check("multicast" in str(bob.findings("discovery")), "doctor suspects multicast")
    check(bob("lobby") == [], "the lobby is empty")
    game.join(bob)
    game.finish()
    check(not bob.route(ann)["nearby"], "mDNS never found ann")


def interfaces(lab: Lab) -> None:
    """A host with containers, virtual machines and VPNs gives tickets that its LAN can use."""
    network = Home(lab.host(), "172.31.7")
    network.filter(NO_MULTICAST)
    host = network.plug(lab.host())
    for name, address in VIRTUAL_NETWORKS.items():
        host.add_interface(name, address)
    ann = lab.daemon("ann", host, {})
    Game.between(ann, lab.player("bob", network)).finish()

    ann.stop()
    host.ip("route replace default via 10.8.0.1")
    ann.start()
    Game.between(ann, lab.player("cat", network)).finish()


def ipv6_lan(lab: Lab) -> None:
    """A LAN with no IPv4, whose addresses come after one daemon has started."""
    network = lab.lan()
    hosts = [network.plug(lab.host()) for _ in range(2)]
    for host in hosts:
        host.ip(f"address delete {host.address}/24 dev eth0")
    ann = lab.daemon("ann", hosts[0], {})
    for number, host in enumerate(hosts, start=1):
        host.ip(f"address add fd00:7::{number}/64 dev eth0")
    bob = lab.daemon("bob", hosts[1], {})
    game = Game(ann, "--public")
    until("the game is in bob's lobby", partial(bob.listing, game.id))
    game.join(bob, game.id[:8])
    bob.reaches(ann, at="/ip6/fd00:7::1/")
    game.finish()

    tcp = next(own for own in bob.status["addresses"] if own.startswith("/ip6/fd") and "tcp" in own)
    taken = f"/ip6/::/tcp/{tcp.split('/')[4]}"
    rival = [str(lab.binary), "--home", str(lab.directory / "rival"), "daemon", "start"]
    started = subprocess.run(
        [*bob.host.enter, *rival, "--listen", taken], capture_output=True, text=True, check=False
    )
    check("the port is in use" in started.stderr, f"a port in use is refused: {started}")


def isolation(lab: Lab) -> None:
    """Wi-Fi keeps its clients apart, doctor says so, and a hub helps."""
    home, hub = lab.home(), lab.hub()
    # Some access points still pass multicast, so that neighbours are seen and never reached.
    home.filter(f"{MULTICAST} accept; drop")
    ann, bob = lab.player("ann", home), lab.player("bob", home)
    until("doctor finds the isolation", partial(bob.findings, "isolation"))

    home.filter("drop")
    cat = lab.player("cat", home)
    game = Game(ann)
    refusal = cat.refusal("join", game.ticket)
    check("client isolation" in refusal["message"], f"join explains itself: {refusal}")

    ann("hub", "add", hub.address())
    game.join(cat, ann("ticket", game.id)["ticket"])
    cat.reaches(ann, relayed=True)
    game.finish()
