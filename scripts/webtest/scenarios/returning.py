"""Guests who go away and come back, or are there twice."""

from natlab.checks import check

from ..games import Game
from ..stage import Stage
from ..tab import PHONE

# The stone that is aimed is placed at an event, sooner than a driver could do it.
PLACE_AT = """
    const [kind, button] = arguments;
    const source = kind === "resume" ? document : (window.pistol = new BroadcastChannel("race"));
    source.addEventListener(kind, () => button.click(), { once: true })"""


def coming_back(stage: Stage) -> None:
    """A guest comes back after a reload, a locked phone, lost Wi-Fi and the host's restart."""
    host, ann = stage.host(), stage.phone("Ann")
    game = Game.against(host, ann)
    stage.expect_outage()

    ann.reload()
    game.round(ann, "K4", "K3")

    ann.move("L4")
    game.has_turn()
    ann.freeze()
    game.reply("L3")
    game.loses_guest()
    check(game.view()["delivery"] == "local", "a locked phone takes no move")
    ann.thaw()
    ann.sees_move("L3")

    with stage.club.unplugged(ann.browser.host):
        ann.move("M4")
        ann.sees("Your move is not delivered yet")
        check(game.view()["ply"] == 4, "the host has not had that move")
    game.reply("M3")

    ann.has_turn()
    host.kill()
    ann.sees("offline", at=".players")
    ann.move("N4")
    host.start()
    game.reply("N3")
    game.finish(ann, "K4 K3 L4 L3 M4 M3 N4 N3")


def two_tabs(stage: Stage) -> None:
    """Two tabs never sign twice, and one takes over when the other freezes or closes."""
    first = stage.phone("Ann")
    game = Game.against(stage.host(), first)
    second = stage.tab("Ann again", first.browser, PHONE)
    second.visit(first.address())

    for tab, point in ((second, "L4"), (first, "K4")):
        tab.has_turn()
        tab.aim(point)
        tab.run(PLACE_AT, "message", tab.sees(f"Place {point}", at="button"))
    first.run("new BroadcastChannel('race').postMessage('go')")
    game.reply("K3")
    winner, _ = game.view()["moves"]
    for tab in (first, second):
        tab.sees_move("K3")
        tab.sees_move(winner)
        tab.sees_moves(2)

    # The later tab runs the node. It wakes with a stone aimed, and a past that is out of date.
    second.aim("H4")
    second.run(PLACE_AT, "resume", second.sees("Place H4", at="button"))
    stage.expect_outage()
    with first.reconnecting():
        second.freeze()
    first.move("M4")
    second.thaw()
    second.sees_move("M4")
    game.reply("M3")

    with second.reconnecting():
        first.close()
    game.round(second, "N4", "N3")
    game.finish(second, f"{winner} K3 M4 M3 N4 N3")
