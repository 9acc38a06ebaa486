"""Games that resume by themselves."""

import signal
from functools import partial

from ..checks import check, until
from ..daemon import Daemon
from ..game import Game
from ..lab import Lab

FIVE = ("ann", "bob", "cat", "dan", "eve")
RESTARTS = 20
# Longer than the pause between a running daemon's pings.
NAT_MEMORY_SECONDS = 8


def new_address(lab: Lab) -> None:
    """A player moves to another network, and then that network's address changes."""
    hub = lab.hub()
    ann, bob = lab.player("ann", lab.home(), hub), lab.player("bob", lab.home())
    game = Game.between(ann, bob)
    ann.reaches(bob)

    cafe = lab.home()
    cafe.plug(bob.host)
    game.play(2)
    ann.reaches(bob, at=f"/{cafe.owner.address}/")

    # Nothing changes on bob's computer, so only silence can tell it.
    lab.internet.plug(cafe.owner)
    game.play(2)
    ann.reaches(bob, at=f"/{cafe.owner.address}/")
    hub.kill()
    game.finish()


def split(lab: Lab) -> None:
    """A five-player game is split in two, and then healed."""
    network = lab.lan()
    ann, bob, cat, dan, eve = players = [lab.player(name, network) for name in FIVE]
    game = Game.between(*players)
    for player in players:
        game.seen_by(player)

    side = f'{{ "{ann.host.port}", "{bob.host.port}" }}'
    network.filter(f"iifname {side} oifname != {side} drop; iifname != {side} oifname {side} drop")
    before = game.ply
    game.play(2)
    eve("chat", game.id, "Still there?")
    for near in (ann, bob):
        for far in (cat, dan, eve):
            near.loses(far)
    connected = [seat["connected"] for seat in ann("show", game.id)["players"]]
    check(connected == [True, True, False, False, False], "show says who is connected")
    check(all(far("show", game.id)["ply"] == before for far in (cat, dan, eve)), "the split holds")
    check(ann("chat", game.id) == [] and dan("chat", game.id), "each side hears only itself")

    network.filter("")
    until("the other side's chat has come", partial(ann, "chat", game.id))
    game.finish()


def frozen(lab: Lab) -> None:
    """A host is frozen until the NAT forgets it, the hub restarts, and the old ticket works."""
    hub, home = lab.hub(), lab.home(symmetric=True)
    home.forget_after(NAT_MEMORY_SECONDS)
    ann, bob = lab.player("ann", home, hub), lab.player("bob", lab.home())
    game = Game(ann, "--players", 3)
    game.join(bob)
    bob.reaches(ann, relayed=True)
    check(home.remembers(ann.host), "the NAT has a mapping")

    ann.send(signal.SIGSTOP)
    until("the NAT has forgotten ann", lambda: not home.remembers(ann.host))
    hub.kill()
    hub.start()
    bob.reaches(hub)
    ann.send(signal.SIGCONT)

    cat = lab.player("cat", lab.home())
    game.join(cat)
    cat.reaches(ann, relayed=True)
    game.finish(hub)


def has_full_table(player: Daemon, game: Game) -> bool:
    return all(seat["connected"] for seat in player("show", game.id)["players"])


def restarts(lab: Lab) -> None:
    """Five players behind one NAT restart 20 times each."""
    hub, home = lab.hub(), lab.home()
    # Only the hub joins them, so that each restart costs a reservation and new circuits.
    home.filter("drop")
    players = [lab.player(name, home, hub) for name in FIVE]
    game = Game.between(*players)
    for turn in range(RESTARTS):
        for player in players:
            player.stop(signal.SIGKILL if turn % 2 else signal.SIGTERM)
        for player in players:
            player.start()
        for player in players:
            until(f"{player.name} reaches the others", partial(has_full_table, player, game))
        game.move()
    game.finish(hub)
