"""Reviews and puzzles, on a phone whose own worker does the thinking."""

from natlab.checks import check

from ..audit import Audit
from ..games import Game, lan_url
from ..page import Page
from ..stage import Stage
from ..tab import ENTER


def play_hint(page: Page) -> None:
    page.press("Hint")
    page.sees("which is marked", at="#prompt")
    page.place(page.texts("#prompt")[0].split("Try ")[1].split(",")[0])


def review(stage: Stage) -> None:
    """A guest finds a better move, keeps notes, and passes them on as SGF."""
    daemon, ann = stage.host(), stage.phone("Ann")
    audit, game = Audit(stage.materials), Game.against(daemon, ann)
    for stone, answer in (("K4", "K3"), ("K6", "L4"), ("E1", "J5"), ("J4", "K5")):
        game.round(ann, stone, answer)
    ann.give_up_by_passing()
    ann.press("Review")
    ann.sees("pass cost Ann", at=".notes")
    ann.sees(at=".graph .costly")
    audit(ann, "review-analysis")
    ann.press("Find a better move")
    ann.sees("pass was played here", at="#prompt")
    play_hint(ann)
    ann.sees("Well done", at=".done #prompt")
    audit(ann, "review-better")

    ann.press("Back to the game")
    ann.press("Previous move")
    ann.press("Comment")
    ann.type("dialog input", "<b>Not lost] yet" + ENTER)
    ann.place("H5")
    ann.press("Save the variation")
    ann.sees("Remove the variation")
    ann.reload()
    ann.press("Next note")
    ann.sees("“<b>Not lost] yet”", at=".notes")
    ann.more("Save as SGF, with notes")
    sgf = ann.saved("benben-*.sgf", stage.directory)
    check("B[ho]" in sgf.read_text(), "the variation is in the file")

    ann.home()
    ann.press("Puzzles")
    ann.press("Your mistakes")
    ann.sees("was played here", at=".task")

    bo = stage.desktop("Bo")
    bo.visit(lan_url(daemon))
    bo.sees("Check a record")
    bo.drop(sgf)
    bo.sees_result("Unsigned")
    bo.press("Next note")
    bo.sees("Saved from here: H5", at=".notes")
    bo.sees(at=".graph .costly")
    bo.loses_sight_of(at="progress")
    audit(bo, "review-unsigned")
    audit.conclude()


def puzzles(stage: Stage) -> None:
    """A wrong move is refuted, a right one is remembered, and the next visit goes on from it."""
    audit, ann = Audit(stage.materials), stage.phone("Ann")
    home = lan_url(stage.host())
    ann.visit(f"{home}#/learn/eye-of-ra/easy")
    ann.sees("1. ", at="h1")
    audit(ann, "puzzle")
    ann.place("O2")
    ann.sees("Not quite", at=".missed #prompt")
    ann.press("Try again")
    play_hint(ann)
    ann.sees("Well done", at=".done #prompt")
    audit(ann, "puzzle-solved")
    ann.reload()
    ann.sees("2. ", at="h1")
    ann.home()
    ann.press("Puzzles")
    ann.sees("1 of ", at=".set")
    audit(ann, "practice")
    audit.conclude()
