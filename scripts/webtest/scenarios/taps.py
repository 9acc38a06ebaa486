"""A page that changes while a finger is on its way."""

from natlab.checks import check

from ..games import lan_url
from ..stage import Stage
from ..tab import ENTER

LONG_NAME = "Wilhelmina of the Chess Club"
WELCOME_HEIGHT = "return document.querySelector('.welcome').offsetHeight"
# As the finger comes down, the first of Home's buttons goes and the others move up in its place.
SHUFFLE = """
    const first = document.querySelector(".welcome .buttons > *");
    addEventListener("pointerdown", () => first.remove(), { once: true, capture: true })"""


def steady_home(stage: Stage) -> None:
    """Home stays still when a name arrives, and these tests' taps follow a button that moves."""
    ann = stage.phone("Ann")
    ann.visit(lan_url(stage.host()))
    ann.sees("Play with friends", at="h1")
    height = ann.run(WELCOME_HEIGHT)
    for name in ("Ann", LONG_NAME):
        ann.press("Settings")
        ann.sees("Your public key")
        ann.type("form input", name + ENTER)
        ann.sees("New games will use that name.", at=".notice")
        ann.home()
        ann.sees(f"Hello, {name}", at="h1")
        check(ann.run(WELCOME_HEIGHT) == height, f"greeting {name} moves nothing below it")

    ann.run(SHUFFLE)
    ann.press("Invite phones")
    ann.sees(at="svg.code")
