"""The other places that the page can come from, and how much comes."""

from natlab.checks import check, until
from natlab.relays import RelayLab, using

from ..games import Game, check_record, check_stored
from ..loading import COACH, MOST_BYTES, first_load_bytes
from ..stage import Stage


def hub(stage: Stage) -> None:
    """A hub serves the page, and keeps a guest's move for a daemon that is away."""
    hub = stage.hub()
    hana = stage.daemon("Hana")
    hana("hub", "add", hub.address())
    game = hana("new", "eye-of-ra", "--seat", "white", "--public")["id"]
    ann = stage.phone("Ann")
    ann.visit(f"http://{hub.host.address}/")
    ann.press("Join")
    ann.give_name()
    ann.has_turn()
    hana.stop()
    ann.move("K4")
    ann.sees("Your move is held by a hub")
    hana.start()
    hana("wait", game, "--ply", 1)
    hana("move", game, "K3")
    ann.give_up_by_passing()
    check_stored(hana, game, "K4 K3 pass")


def static_host(stage: Stage) -> None:
    """Files on a plain web server, under a path, play a whole game through a relay."""
    relay = RelayLab(stage.lab).relay("relay", "rust-nostr", network=stage.club.lan)
    exporter, server = stage.daemon("exporter", using(relay)), stage.club.computer()
    exporter("web", "--export", stage.directory / "public" / "games")
    exporter.stop()
    stage.website(server, stage.directory / "public")

    ann, ben = stage.phone("Ann"), stage.phone("Ben")
    ann.visit(f"http://{server.address}/games/")
    ann.offer({"Game": "Eye of Ra"}, handicap="0")
    ann.give_name()
    without_relays = ann.link()
    ann.accept_relays()
    until("the link names the relay", lambda: ann.link() != without_relays)
    ben.take_seat(ann.link())
    ben.accept_relays()
    ann.move("K4")
    ben.move("K3")
    ann.give_up_by_passing()
    ben.sees_result("Ben won")
    record = ben.save_record(stage.directory)
    exporter.start()
    check_record(exporter, record, "K4 K3 pass")
    check(relay.stored(), "the relay carried it")


def first_load(stage: Stage) -> None:
    """All that a guest's first visit downloads is at most 1.3 MB."""
    host, ann = stage.host(), stage.phone("Ann")
    size, before = first_load_bytes(host), ann.browser.host.received()
    stage.lab.timings.append(f"{size:,} bytes")
    check(size <= MOST_BYTES, f"{size:,} bytes are at most {MOST_BYTES:,}")
    Game.against(host, ann)
    received = ann.browser.host.received() - before
    check(size / 2 < received < 1.5 * size, f"the module comes once, in {received:,} bytes")
    fetched = ann.run("return performance.getEntriesByType('resource').map((it) => it.name)")
    check(not any(COACH in url for url in fetched), f"a game needs no coach: {fetched}")
