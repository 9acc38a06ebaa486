"""The engines other than Chromium's."""

from ..browsers import Browser, Firefox, WebKit
from ..games import Game
from ..stage import Stage


def play_as_guest(stage: Stage, engine: type[Browser]) -> None:
    ann = stage.desktop("Ann", engine)
    game = Game.against(stage.host(), ann)
    game.round(ann, "K4", "K3")
    ann.reload()
    game.round(ann, "L4", "L3")
    ann.say("Well played")
    game.hears("Well played")
    game.finish(ann, "K4 K3 L4 L3")


def firefox(stage: Stage) -> None:
    """A guest in Firefox finishes a game, with a reload on the way."""
    play_as_guest(stage, Firefox)


def webkit(stage: Stage) -> None:
    """So does one in WebKit, which is Safari's engine."""
    play_as_guest(stage, WebKit)
