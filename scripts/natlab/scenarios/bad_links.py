"""A busy hub and a long game, at the end of a bad link."""

from ..checks import PATIENCE, Skipped, check
from ..daemon import Daemon
from ..lab import Lab
from ..links import Quality, Uplink
from ..long_game import LongGame

GAMES = 10_000
MOVES = 800
LINK_PATIENCE = 8 * PATIENCE
# Naming a hub's games takes about 70 bytes for each.
BYTES_TO_MEET_A_HUB = 25_000


def busy_hub(lab: Lab, games: int) -> Daemon:
    """A hub that keeps so many open offers, of players who have since gone."""
    stock = lab.binary.parent / "examples" / "stock-hub"
    if not stock.is_file():
        raise Skipped(f"it needs {stock} (cargo build --workspace --example stock-hub)")
    hub = lab.hub("hub", {"log": "info", "hub.max_games": games + 1})
    hub.stop()
    hub.host.run(str(stock), str(hub.home / "store"), hub.status["key"], str(games))
    hub.start()
    check(hub("daemon", "status")["live_games"] == games, f"the hub keeps {games} games")
    return hub


def check_cost_of_meeting(lab: Lab, hub: Daemon) -> None:
    home = lab.home()
    visitor = lab.player("cat", home, hub)
    visitor.reaches(hub)
    visitor("lobby")
    visitor.stop()
    cost = home.owner.received()
    check(cost < BYTES_TO_MEET_A_HUB, f"meeting the hub is cheap, at {cost} bytes")
    lab.timings.append(f"Meeting the hub: {cost} bytes")


def play_over(lab: Lab, quality: Quality) -> None:
    home = lab.home(symmetric=True)
    uplink = Uplink(lab, home, quality)
    with lab.timing("Stocking the hub"):
        hub = busy_hub(lab, GAMES)
    ann, bob = players = [lab.player("ann", lab.home(symmetric=True), hub), lab.player("bob", home)]
    game = LongGame(ann)
    check_cost_of_meeting(lab, hub)

    uplink.use()
    with lab.timing(f"Joining through a hub with {GAMES} games"):
        bob("join", game.ticket)
        game.seen_by(bob, LINK_PATIENCE)
    game.play(players, 2, LINK_PATIENCE)

    # A player falls so far behind only by going back to a backup.
    backup = lab.directory / "bob.tar"
    bob("backup", backup)
    uplink.bypass()
    game.play(players, MOVES, LINK_PATIENCE)
    game.seen_by(ann, LINK_PATIENCE)
    bob.restore(backup)
    uplink.use()
    with lab.timing(f"Catching up on {MOVES} moves"):
        bob.start()
        game.seen_by(bob, LINK_PATIENCE)
    with lab.timing("Six more moves, and the seals"):
        bob("trust", game.id)
        game.play(players, 6, LINK_PATIENCE)
        game.finish(players, LINK_PATIENCE)


def slow_link(lab: Lab) -> None:
    """At 64 kbit/s, a player joins through a busy hub, catches up and plays on."""
    play_over(lab, Quality(kbit_per_second=64, delay_ms=20, jitter_ms=5))


def lossy_link(lab: Lab) -> None:
    """The same with a round trip of 300 ms, and 20% loss each way."""
    play_over(lab, Quality(delay_ms=150, jitter_ms=30, loss_percent=20))
