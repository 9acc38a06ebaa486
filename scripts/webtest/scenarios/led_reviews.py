"""A review that a teacher leads, and that phones and a projector follow."""

from ..audit import Audit
from ..games import Game, lan_url
from ..stage import Stage


def led_review(stage: Stage) -> None:
    """A pupil, a latecomer and a projector follow the teacher, and the pupil steps away."""
    daemon, teacher = stage.owner()
    lan_url(daemon)
    audit, ann = Audit(stage.materials), stage.phone("Ann")
    game = Game.against(daemon, ann)
    game.round(ann, "K4", "K3")
    game.finish(ann, "K4 K3")

    home = teacher.address().split("#")[0]
    teacher.visit(f"{home}#/review/{game.id}")
    teacher.press("Lead the review")
    teacher.sees("You lead", at=".led")
    teacher.press("First position")
    ann.sees("Hana leads a review", at=".led")
    ann.sees_result("Hana won")
    audit(ann, "led-invitation")
    ann.press("Follow")
    ann.sees("Move 0 of 3")
    teacher.press("Next move")
    ann.sees("Move 1 of 3")
    audit(ann, "led-following")
    audit(teacher, "led-leading")

    ann.press("Last position")
    ann.sees("Hana leads a review", at=".led")
    teacher.place("L4")
    cy = stage.desktop("Cy")
    cy.visit(game.link("--watch"))
    cy.press("Watch the game")
    cy.sees("Hana leads a review", at=".led")
    cy.press("Show on a projector")
    cy.sees("Hana leads the review", at=".projector")
    cy.sees("L4", at=".projector .stacked")
    audit(cy, "led-projector")
    ann.sees("Move 3 of 3")
    ann.press("Follow")
    ann.sees_move("L4")

    teacher.press("Stop leading")
    ann.sees("no longer led", at="#prompt")
    cy.sees("Hana won", at=".projector h1")
    audit.conclude()
