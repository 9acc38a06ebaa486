"""The owner's page, which drives their daemon."""

from natlab.checks import PATIENCE, check

from ..games import Game, check_record
from ..page import Page, spot
from ..stage import Stage
from ..tab import DOWN, END, ENTER, HOME, LEFT, RIGHT, TAB, UP


def mouse_and_keys(stage: Stage) -> None:
    """Both games against a bot by mouse and by keyboard, a review, Back and reload."""
    _, hana = stage.owner()
    check("secret" not in hana.address(), "the secret has left the address bar")
    hana.play_computer("Gnaqush")
    hana.move("b2-c3")
    hana.sees_moves(2)
    hana.drag(spot("a2"), spot("a1"))
    hana.sees_move("a2-a1")
    hana.sees_moves(4)
    hana.reload()
    hana.sees_moves(4)
    hana.back()
    hana.sees("Waiting on you", at="h2")

    hana.play_computer("Eye of Ra")
    hana.has_turn()
    hana.hit(TAB)
    hana.sees(at=".board:focus")
    # The cursor stops at the corner, from wherever the mouse has left it.
    hana.hit(18 * (LEFT + DOWN) + 3 * RIGHT + UP + ENTER)
    hana.sees_move("D2")
    # A first game gives Black more stones, and a pass gives up the rest.
    hana.move("K4")
    hana.press("Pass")
    hana.sees_moves(4)
    hana.more("Resign", "Resign")
    hana.sees_result("Hana resigned")

    hana.press("Review")
    hana.sees(at=".graph")
    top = hana.run("return scrollY")
    for key, place in ((HOME, 0), (RIGHT, 1), (END, 4), (HOME, 0), (2 * RIGHT + LEFT, 1)):
        hana.hit(key)
        hana.sees(f"Move {place} of 4", at="#prompt")
        check(hana.run("return scrollY") == top, "a key that steps does not scroll")
    hana.press("First position")
    hana.place("G2")
    hana.sees_move("G2")
    hana.press("Back to the game")
    hana.sees_move("D2")
    hana.reload()
    hana.sees("Move 4 of 4", at="#prompt")
    hana.back()
    hana.sees("Play again", at="button")


def hosting(stage: Stage) -> None:
    """A waiting room on a projector, whose QR codes let one phone play and another watch."""
    daemon, hana = stage.owner()
    hana.offer({"Game": "Eye of Ra", "Players": "3", "Start": "Waiting room"})
    hana.press("Let phones join")
    link = hana.link()
    hana.press("Show on a projector")
    hana.sees("Scan to take a seat")
    check(hana.scan() == link, "the code holds the link")
    check(f"//{daemon.host.address}:" in link, f"{link} leads to this computer")

    ann = stage.phone("Ann")
    ann.take_seat(link)
    hana.press("Leave the projector")
    hana.press("Answer")
    hana.press("Let them in")
    hana.sees("Ann", at=".players")
    hana.press("Start now")
    hana.move("K4")
    hana.press("Show on a projector")
    hana.sees("Scan to watch")

    ben = stage.phone("Ben")
    ben.visit(hana.scan())
    ben.press("Watch the game")
    ben.sees_move("K4")
    ann.move("K3")
    ben.sees_move("K3")
    hana.sees(at=".projector .board circle.white")
    check(ben.texts(".players .name") == ["Hana", "Ann"], "the game began with those who came")


def answer(page: Page, words: str, label: str) -> None:
    page.sees(words, at=".urgent")
    page.press(label)


def agreements(stage: Stage) -> None:
    """A takeback, a draw, a rematch, and a challenge to a friend."""
    daemon, hana = stage.owner()
    daemon("web", "--lan", "--no-open")
    ann = stage.phone("Ann")
    Game.against(daemon, ann)
    hana.touch("a.summary")
    ann.move("K4")
    ann.more("Ask to take back")
    answer(hana, "take", "Agree")
    ann.sees_moves(0)
    ann.move("L4")
    hana.move("L3")

    hana.more("Offer a draw", "Offer it")
    answer(ann, "draw", "Agree")
    hana.sees_result("Drawn by agreement")
    check_record(daemon, hana.save_record(stage.directory), "L4 L3")

    hana.press("Play again")
    answer(ann, "Hana invites you", "Agree")
    hana.move("K4")
    ann.sees_move("K4")
    ann.more("Resign", "Resign")
    hana.sees_result("Hana won: Ann resigned")

    hana.more("Add a friend", "Ann")
    hana.sees("Ann is a friend")
    hana.press("Friends")
    hana.sees("online", at=".row")
    hana.offer({"Game": "Gnaqush", "Player 2": "Friend Ann"})
    ann.home()
    ann.press("Answer")
    ann.press("Accept")
    hana.move("b2-c3")
    ann.sees_move("b2-c3")


def resuming(stage: Stage) -> None:
    """The page outlasts its daemon's restart, and resumes a game with a bot for who has left."""
    daemon, hana = stage.owner()
    ben = stage.daemon("Ben")
    offer = ben("new", "gnaqush")
    hana.press("Use a ticket")
    hana.press("To play")
    hana.type("dialog input", offer["ticket"] + ENTER)
    ben("wait", offer["id"], "--timeout", PATIENCE)
    ben("move", offer["id"], "b2-c3")
    hana.has_turn()
    ben.stop()

    stage.expect_outage()
    daemon.stop()
    hana.sees("Reconnecting", at=".absence")
    daemon.start()
    hana.loses_sight_of("Reconnecting")

    hana.more("Resume without someone")
    hana.fill({"Ben": "Easy bot"})
    hana.press("Resume")
    hana.sees("easy bot", at=".table .players")
    hana.move("g7-f6")
    hana.sees_moves(3)
    resumed = daemon("show", hana.address().rpartition("/")[2])
    check(resumed["continues"] == offer["id"], "the new game names the old")


def lesson(stage: Stage) -> None:
    """A lesson tells a miss from a solution, and a chosen theme and silence are kept."""
    _, hana = stage.owner()
    hana.press("Learn")
    hana.press("Learn Eye of Ra")
    hana.place("K4")
    hana.sees("Stones never move", at=".done #prompt")
    hana.press("Next lesson")
    hana.place("G2")
    hana.sees("White still has a liberty", at=".missed #prompt")
    hana.press("Try again")
    hana.place("K4")
    hana.sees("You took its last liberty", at=".done #prompt")

    hana.press("Turn sound off")
    hana.press("Settings")
    hana.press("Dark")
    hana.reload()
    hana.sees(at="html[data-theme=dark] [aria-label='Turn sound on']")
