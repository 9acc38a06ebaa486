"""Games that only relays can carry."""

from pathlib import Path

from ..checks import Skipped, check
from ..daemon import Daemon, Json
from ..game import Game
from ..lab import Lab
from ..relays import RelayLab, using


def check_records(game: Game, *daemons: Daemon) -> None:
    """What each of them exports is a whole game, which `verify` proves."""
    for daemon in daemons:
        record = daemon.home.with_suffix(".benben")
        daemon("export", game.id, "--output", record)
        (report,) = daemon("verify", record)
        check([report["grade"], report["ply"]] == ["proved", game.ply], f"it verifies: {report}")


def finish(game: Game, *watchers: Daemon) -> None:
    game.finish(*watchers)
    check_records(game, *game.players, *watchers)


def mailbox_live(lab: Lab) -> None:
    """Two symmetric NATs that pass only port 443 play live, and are watched."""
    world = RelayLab(lab)
    relays = world.both_relays()
    ann, bob, cat = world.player("ann", *relays), world.player("bob"), world.player("cat")
    check([it["ok"] for it in ann.findings("relay")] == [True, True], "doctor passes both relays")
    game = Game(ann)
    check("local network" not in str(game.offer["warnings"]), "the ticket works from anywhere")
    game.join(bob)
    game.play(2)
    with lab.timing("Ten moves"):
        game.play(10)
    cat("watch", game.offer["watch_ticket"])
    game.seen_by(cat)
    finish(game, cat)
    check(ann.route(bob) is None, "the players were never connected")
    for relay in relays:
        check(relay.stored(), f"{relay.name} took letters")


def visit(daemon: Daemon, game: Game) -> Json:
    """Starts a daemon, looks once, and stops it."""
    daemon.start()
    view = daemon("show", game.id)
    daemon.stop()
    return view


def move_and_leave(game: Game, text: str | None = None) -> None:
    """One look must show the truth, and the move must leave although the daemon stops at once."""
    mover = game.mover()
    mover.start()
    view = mover("show", game.id)
    seen = [view["ply"], view["status"], view["stale"]]
    check(seen == [game.ply, "playing", False], f"{mover.name} sees the truth: {seen}")
    view = game.move(text)
    mover.stop()
    check(view["delivery"] == "at_hub" and view["mailbox"]["held_by"], "relays hold the move")


def mailbox_apart(lab: Lab) -> None:
    """The same, never online together, while one relay dies and another is wiped."""
    world = RelayLab(lab)
    rust, python = world.both_relays()
    ann = world.player("ann", rust, python)
    game = Game(ann)
    ann.stop()
    bob = world.player("bob")
    game.join(bob)
    check(bob("show", game.id)["awaited"] == ["ann"], "bob is told who must come online")
    bob.stop()
    for daemon in (ann, bob):
        visit(daemon, game)

    for _ in range(3):
        move_and_leave(game)
    rust.kill()
    for _ in range(2):
        move_and_leave(game)

    # Ann's last move is now nowhere but in her own journal.
    python.start("nostr-relay")
    check(visit(bob, game)["ply"] == game.ply - 1, "the move went with the relay's store")
    visit(ann, game)
    move_and_leave(game)
    while game.to_move is not None:
        move_and_leave(game, "pass")

    for daemon in (ann, bob):
        visit(daemon, game)
    for daemon in (ann, bob):
        daemon.start()
        game.check_result(daemon)
        check_records(game, daemon)
        daemon.stop()


def mailbox_five(lab: Lab) -> None:
    """Five players: three have only relays, and one has the first release and a hub."""
    released = lab.binary.with_name("benben-released")
    if not released.is_file():
        raise Skipped(f"it needs {released}, which scripts/check-release builds")
    world, hub = RelayLab(lab), lab.hub()
    ann = world.daemon("ann", lab.home(symmetric=True), using(*world.both_relays()))
    ann("hub", "add", hub.address())
    host = lab.home(symmetric=True).plug(lab.host())
    old = Daemon("old", host, released, lab.directory / "old", is_hub=False)
    lab.daemons.append(old)
    old.configure({})
    old.start()

    bob, cat, dan = map(world.player, ("bob", "cat", "dan"))
    game = Game.between(ann, bob, old, cat, dan)
    finish(game)
    for player in (bob, cat, dan):
        check(player("peers") == [], f"{player.name} reached no peer")


def mailbox_clocks(lab: Lab) -> None:
    """A player whose clock is a day fast meets one whose clock is a day slow."""
    library = next(Path("/usr/lib").glob("**/faketime/libfaketimeMT.so.1"), None)
    if not library:
        raise Skipped("it needs libfaketime")
    world = RelayLab(lab)
    # Of the two, this is the one that refuses dates in the future.
    settings = using(world.relay("python", "nostr-relay"))
    faked = (f"LD_PRELOAD={library}", "FAKETIME_DONT_FAKE_MONOTONIC=1")
    fast, slow = (
        world.daemon(name, world.strict_home(), settings, *faked, f"FAKETIME={offset}")
        for name, offset in (("fast", "+1d"), ("slow", "-1d"))
    )
    dates = [daemon.log()[:10] for daemon in (fast, slow)]
    check(dates[0] > dates[1], f"their logs bear different dates: {dates}")
    for host, guest in ((fast, slow), (slow, fast)):
        game = Game.between(host, guest)
        game.mover().stop()
        move_and_leave(game)
        host.start()
        game.play(1)
        finish(game)
