"""A game of Gnaqush that lasts for as many moves as a scenario wants."""

import random
import re
from functools import partial

from .checks import check, until
from .control import Control
from .daemon import Daemon, Json

OPTIONS = ("-o", "stall=200", "-o", "squatters=ignored")
# The players dawdle until a draw is this many turns away.
TURNS_TO_SPARE = 200


def distance(one: str, other: str) -> int:
    return sum(abs(ord(a) - ord(b)) for a, b in zip(one, other, strict=True))


def gain(move: str, goal: str) -> int:
    """How much nearer its goal a move takes a piece."""
    squares = re.findall("[a-h][1-8]", move)
    return distance(squares[0], goal) - distance(squares[-1], goal) if squares else 0


class LongGame:
    def __init__(self, host: Daemon) -> None:
        offer = host("new", "gnaqush", "--seats", "in-order", *OPTIONS)
        self.id: str = offer["id"]
        self.ticket: str = offer["ticket"]
        self.ply = 0
        self.to_move = 0
        self.choices = random.Random(0)

    def seen_by(self, player: Daemon | Control, patience: float) -> Json:
        show = Control(player) if isinstance(player, Daemon) else player

        def view() -> Json:
            game = show("show", id=self.id)
            return game if game["status"] == "playing" and game["ply"] == self.ply else None

        return until(f"{player.name} holds {self.ply} moves", view, patience, pause=0.01)

    def choose(self, view: Json) -> str:
        moves: list[str] = self.choices.sample(view["legal"], len(view["legal"]))
        if view["details"]["turns_until_draw"] > TURNS_TO_SPARE:
            return moves[0]
        return max(moves, key=partial(gain, goal=view["details"]["goals"][self.to_move]))

    def play(self, players: list[Daemon], moves: int, patience: float) -> None:
        controls = [Control(player) for player in players]
        for _ in range(moves):
            mover = controls[self.to_move]
            text = self.choose(self.seen_by(mover, patience))
            view = mover("move", id=self.id, text=text, ply=self.ply, yes=True)
            check(view["status"] == "playing", f"the game goes on after {view['ply']} moves")
            self.ply, self.to_move = view["ply"], view["to_move"]

    def finish(self, players: list[Daemon], patience: float) -> None:
        """The guest resigns, and both come to hold the same sealed result."""
        self.seen_by(players[1], patience)
        players[1]("resign", self.id, "--yes")

        def sealed(player: Daemon) -> Json:
            game = player("show", self.id)
            return game if game["sealed_by"] == [0, 1] else None

        for player in players:
            view = until(f"{player.name} holds every seal", partial(sealed, player), patience)
            result = [view[key] for key in ("ply", "winners", "grade", "signed_twice")]
            check(result == [self.ply, [0], "proved", []], f"{result} is right")
