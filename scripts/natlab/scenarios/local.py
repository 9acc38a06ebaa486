"""One local network."""

from functools import partial

from ..checks import check, until
from ..game import Game
from ..lab import Lab

MULTICAST = "ether daddr & 01:00:00:00:00:00 == 01:00:00:00:00:00"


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
    network.filter("ip daddr 224.0.0.0/4 drop")
    ann, bob = lab.player("ann", network), lab.player("bob", network)
    game = Game(ann, "--public")
    check("multicast" in str(bob.findings("discovery")), "doctor suspects multicast")
    check(bob("lobby") == [], "the lobby is empty")
    game.join(bob)
    game.finish()
    check(not bob.route(ann)["nearby"], "mDNS never found ann")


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
