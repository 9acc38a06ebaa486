"""Relays that are strict, broken or crowded."""

import json
import socket

from ..checks import PATIENCE, check, until
from ..daemon import Daemon
from ..game import Game
from ..lab import Lab
from ..relays import Relay, RelayLab, is_in_ticket
from .mailbox import finish

REMARKS_AT_ONCE = 260
MOST_REMARKS = 1000


def game_through(world: RelayLab, *relays: Relay) -> Game:
    return Game.between(world.player("ann", *relays), world.player("bob"))


def relay_drops(lab: Lab) -> None:
    """Relays say OK and keep nothing, from the start or from midway."""
    world = RelayLab(lab)
    liar, turncoat = world.relay("liar", "rust-nostr", "dropping"), world.relay("two", "rust-nostr")
    honest = world.relay("honest", "rust-nostr")
    game = game_through(world, liar, turncoat, honest)
    ann, bob = game.players
    named = [is_in_ticket(relay.url, game.ticket) for relay in (liar, turncoat, honest)]
    check(named == [False, True, True], f"the ticket leaves out the liar: {named}")

    turncoat.start("rust-nostr", "dropping")
    game.play(2)
    bob.stop()
    game.move()
    held_by = until("a relay holds the move", lambda: ann("show", game.id)["mailbox"]["held_by"])
    check(held_by == [honest.url], f"only one does: {held_by}")
    passed = [finding["message"] for finding in ann.findings("relay") if finding["ok"]]
    check(len(passed) == 1 and honest.name in passed[0], f"doctor passes only that one: {passed}")
    bob.start()
    game.play(1)
    finish(game)


def relay_rate(lab: Lab) -> None:
    """The only relay takes six events a minute."""
    world = RelayLab(lab)
    game = game_through(world, world.relay("slow", "rust-nostr-slow"))
    with lab.timing("Ten more moves"):
        game.play(10)
    finish(game)


def relay_auth(lab: Lab) -> None:
    """The only relay demands AUTH, to read and to write."""
    world = RelayLab(lab)
    relay = world.relay("strict", "rust-nostr-auth", "none")
    # It takes only an answer that names its own URL, and it knows nothing of a front's.
    relay.url = f"ws://{relay.host.address}:443"
    finish(Game.between(world.player("ann", relay), world.player("bob", relay)))


def relay_junk(lab: Lab) -> None:
    """One relay mixes junk and forgeries with the letters, and another sends huge frames."""
    world = RelayLab(lab)
    huge = world.relay("huge", "rust-nostr", "oversized")
    game = game_through(world, huge, world.relay("junk", "rust-nostr", "junk"))
    states = game.players[0]("mailbox", "status")["relays"]
    check(any(huge.name in it["url"] and it["trouble"] for it in states), f"it is said: {states}")
    finish(game)


def chatter(daemon: Daemon, game: Game, numbers: range) -> None:
    """It uses the socket, since a command for each remark would take minutes."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(PATIENCE)
        connection.connect(str(daemon.home / "run/control.sock"))
        replies = connection.makefile()
        replies.readline()
        for number in numbers:
            call = {"version": 1, "call": "chat", "id": game.id, "text": f"remark {number}"}
            connection.sendall(f"{json.dumps(call)}\n".encode())
            check("ok" in json.loads(replies.readline()), "the remark is taken")


def relay_crowded(lab: Lab) -> None:
    """The only relay gives 500 events to a query, and holds more than that of one game."""
    world = RelayLab(lab)
    relay = world.relay("full", "rust-nostr-unlimited")
    game = game_through(world, relay)
    ann, bob = game.players
    bob.stop()
    game.move()
    first = {event["id"] for event in relay.stored()}
    remarks = 0
    while first & {event["id"] for event in relay.stored()}:
        check(remarks < MOST_REMARKS, "the remarks bury the move")
        with lab.timing(f"{REMARKS_AT_ONCE} remarks"):
            chatter(ann, game, range(remarks, remarks + REMARKS_AT_ONCE))
        remarks += REMARKS_AT_ONCE
    ann.stop()

    bob.start()
    game.move()
    check(len(bob("chat", game.id)) == remarks, "bob has every remark")
    cat = world.player("cat")
    cat("watch", game.offer["watch_ticket"])
    game.seen_by(cat)
    ann.start()
    finish(game, cat)
