"""What hubs do besides relaying."""

from functools import partial

from ..checks import check, until
from ..daemon import Daemon
from ..game import Game
from ..lab import Lab

PRIVATE = "ip daddr { 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16 } counter"


def peered_hubs(lab: Lab) -> tuple[Daemon, Daemon]:
    east = lab.hub("east")
    west = lab.hub("west", {"hubs": [east.address()]})
    east.reaches(west)
    return east, west


def hand_over(leaving: Daemon, coming: Daemon) -> None:
    leaving.stop()
    coming.start()


def never_together(lab: Lab) -> None:
    """Two players who are never online together."""
    hub = lab.hub()
    ann = lab.player("ann", lab.home(), hub)
    game = Game(ann)
    ann.stop()
    bob = lab.player("bob", lab.home())
    game.join(bob)

    # The host seats the guest, and the guest accepts that start.
    hand_over(bob, ann)
    until("the hub holds the start", lambda: hub("show", game.id)["players"][1]["name"])
    hand_over(ann, bob)
    game.seen_by(hub)
    hand_over(bob, ann)

    for text in (None, None, "pass"):
        mover = game.mover()
        game.move(text)
        game.delivery(mover, "at_hub")
        mover.stop()
        hub.kill()
        hub.start()
        (bob if mover is ann else ann).start()
    game.check_result(bob, hub)
    hand_over(bob, ann)
    game.check_result(ann)


def two_hubs(lab: Lab) -> None:
    """Two peered hubs share a lobby and a game, and one of them dies."""
    east, west = peered_hubs(lab)
    ann = lab.player("ann", lab.home(symmetric=True), east)
    bob = lab.player("bob", lab.home(symmetric=True), west)
    game = Game(ann, "--public")
    until("the game is listed on the other hub", partial(bob.listing, game.id))
    game.join(bob, game.id)
    game.play(2)
    ann.reaches(west)
    for hub in (east, west):
        game.seen_by(hub)

    east.kill()
    game.play(2)
    bob.stop()
    game.move()
    game.delivery(ann, "at_hub")
    hand_over(ann, bob)
    game.move()
    ann.start()
    game.finish(west)


def late_hub(lab: Lab) -> None:
    """A hub is added to a running game, and is down when its players start."""
    home, hub = lab.home(), lab.hub()
    ann, bob = lab.player("ann", home), lab.player("bob", home)
    game = Game.between(ann, bob)
    bob("hub", "add", hub.address("tcp"))
    ann.reaches(hub)
    game.seen_by(hub)

    for daemon in (hub, ann, bob):
        daemon.stop()
    lab.home(symmetric=True).plug(bob.host)
    ann.start()
    bob.start()
    check(game.move()["delivery"] == "local", "the move is only on ann's computer")
    check([finding["ok"] for finding in ann.findings("hub")] == [False], "doctor names the hub")
    hub.start()
    game.delivery(ann, "delivered")
    game.finish(hub)


def dht(lab: Lab) -> None:
    """Friends who have moved, and share no hub, are found through the DHT."""
    home = lab.lan()
    ann, bob = lab.player("ann", home), lab.player("bob", home)
    Game.between(ann, bob).finish()
    ann("friends", "add", "bob")
    ann.stop()
    bob.stop()

    for player, hub in zip((bob, ann), peered_hubs(lab), strict=True):
        lab.home(symmetric=True).plug(player.host)
        player.start()
        player("hub", "add", hub.address())
    ann.reaches(bob, relayed=True)
    game = Game(ann, command="challenge bob")
    until("the challenge has come", partial(bob, "challenges"))
    bob("accept")
    game.players.append(bob)
    game.finish()


def private_addresses(lab: Lab) -> None:
    """A public hub dials no private address of a player, or of a player's own hub."""
    home, hub = lab.home(), lab.hub()
    local = lab.daemon("local", home.plug(lab.host()), {}, is_hub=True)
    ann, bob = lab.player("ann", home, hub, local), lab.player("bob", lab.home(symmetric=True))
    for daemon in (hub, bob):
        daemon.host.filter("output", PRIVATE)
    home.owner.filter("prerouting", f"ip saddr {hub.host.address} ct state new counter")
    game = Game.between(ann, bob)
    until("the hub has tried ann's public address", partial(home.owner.counted, "prerouting"))

    for daemon in (ann, hub):
        daemon.kill()
    hub.start()
    bob.reaches(hub)
    ann.start()
    game.finish(hub)
    check(bob.host.counted("output") > 0, "the private addresses were announced")
    check(hub.host.counted("output") == 0, "the hub sent nothing to them")
