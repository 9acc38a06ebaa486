"""Getting through NATs and firewalls."""

import re

from ..checks import check, until
from ..daemon import Daemon, Settings
from ..game import Game
from ..lab import Lab
from ..topology import PUBLIC_6, Home, route_ipv6


def punch_through(lab: Lab, homes: tuple[Home, Home], at: str) -> None:
    hub = lab.hub()
    ann, bob = lab.player("ann", homes[0], hub), lab.player("bob", homes[1])
    game = Game.between(ann, bob)
    check(game.offer["warnings"] == [], "new gives no warning")
    ann.reaches(bob, at=f"{homes[1].owner.address}/{at}")
    bob.reaches(ann, at=f"{homes[0].owner.address}/{at}")
    hub.kill()
    ann.loses(hub)
    game.finish()


def hole_punch(lab: Lab) -> None:
    """Two ordinary NATs end on a direct connection that outlives the hub."""
    punch_through(lab, (lab.home(), lab.home()), at="")


def udp_only(lab: Lab) -> None:
    """The same where no TCP gets out."""
    homes = lab.home(), lab.home()
    for home in homes:
        home.owner.filter("forward", "meta l4proto tcp drop")
    punch_through(lab, homes, at="udp")


def relayed_game(lab: Lab, limit: Settings) -> Game:
    """The hub keeps no game, so that only its circuits can carry the moves."""
    hub = lab.hub("hub", {"hub.max_games": 0} | limit)
    ann = lab.player("ann", lab.home(symmetric=True), hub)
    game = Game.between(ann, lab.player("bob", lab.home(symmetric=True)))
    check(hub("games") == [], "the hub holds no move")
    return game


def circuits(daemon: Daemon) -> int:
    """How many relayed connections a daemon has had."""
    return len(re.findall("connection opened.*p2p-circuit", daemon.log()))


def await_new_circuit(daemon: Daemon) -> None:
    before = circuits(daemon)
    until("a new circuit is opened", lambda: circuits(daemon) > before)


def symmetric(lab: Lab) -> None:
    """Two symmetric NATs play through a relay, past its limit on time."""
    game = relayed_game(lab, {"hub.relay_seconds": 4})
    ann, bob = game.players
    for _ in range(3):
        await_new_circuit(ann)
        game.play(2)
    ann.reaches(bob, relayed=True)
    game.finish()


def relay_bytes(lab: Lab) -> None:
    """The same, past its limit on bytes."""
    game = relayed_game(lab, {"hub.relay_bytes": 12_000})
    ann, bob = game.players
    before = circuits(ann)
    game.play(24)
    check(circuits(ann) > before, "the limit was crossed")
    ann.reaches(bob, relayed=True)
    game.finish()


def dial_out_only(lab: Lab) -> None:
    """A daemon that can only dial out finds its way back to the host."""
    ann = lab.player("ann", lab.internet)
    bob = lab.player("bob", lab.home(symmetric=True))
    bob.host.filter("input", "ct state established,related accept; drop")
    game = Game.between(ann, bob)
    for daemon in (ann, bob, ann):
        daemon.kill()
        daemon.start()
        game.play(2)
    game.finish()


def forwarded_port(lab: Lab) -> None:
    """Two NATs and no hub need a forwarded port, and then it works."""
    home = lab.home()
    ann, bob = lab.player("ann", home), lab.player("bob", lab.home(symmetric=True))
    game = Game(ann)
    check("local network" in str(game.offer["warnings"]), "new warns of the ticket's reach")
    check("forwarded port" in bob.refusal("join", game.ticket)["message"], "join explains itself")

    home.forward_port(4747, ann.host)
    ann.stop()
    outside = f"/ip4/{home.owner.address}/tcp/4747"
    ann.configure({"listen": ["/ip4/0.0.0.0/tcp/4747"], "announce": [outside]})
    ann.start()
    offer = ann("ticket", game.id)
    check(offer["warnings"] == [], "the warning has gone")
    game.join(bob, offer["ticket"])
    bob.reaches(ann, at=outside)
    game.finish()


def ipv6(lab: Lab) -> None:
    """Behind symmetric NATs and firewalls, IPv6 gives a direct connection."""
    hub, players = lab.hub(), []
    for number, name in enumerate(("ann", "bob"), start=2):
        home = lab.home(symmetric=True)
        host = home.plug(lab.host())
        route_ipv6(lab.internet, home, host, number)
        players.append(lab.daemon(name, host, {}))
    ann, bob = players
    ann("hub", "add", hub.address())
    game = Game.between(ann, bob)
    bob.reaches(ann, at=f"/ip6/{PUBLIC_6}:")
    hub.kill()
    game.finish()
