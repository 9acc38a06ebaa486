"""A game between daemons, and the check that it ends the same for all."""

import random

from .checks import PATIENCE, check, until
from .daemon import Daemon, Json


class Game:
    """A game of Eye of Ra, with seats in the order of joining."""

    def __init__(self, host: Daemon, *flags: object, command: str = "new") -> None:
        self.offer = host(*command.split(), "eye-of-ra", "--seats", "in-order", *flags)
        self.id: str = self.offer["id"]
        self.ticket: str = self.offer["ticket"]
        self.players = [host]
        self.ply = 0
        self.to_move: int | None = 0
        self.choices = random.Random(0)

    @classmethod
    def between(cls, host: Daemon, *guests: Daemon) -> "Game":
        """A game that has started, with a round of moves."""
        game = cls(host, "--players", 1 + len(guests))
        for guest in guests:
            game.join(guest)
        game.play(2 * len(guests))
        return game

    def join(self, guest: Daemon, invitation: str | None = None) -> None:
        guest("join", invitation or self.ticket)
        self.players.append(guest)

    def seen_by(self, daemon: Daemon) -> Json:
        """Waits until a daemon has every move so far."""
        return daemon("wait", self.id, "--ply", self.ply, "--timeout", PATIENCE)

    def mover(self) -> Daemon:
        return self.players[self.to_move or 0]

    def move(self, text: str | None = None) -> Json:
        mover = self.mover()
        stones = [move for move in self.seen_by(mover)["legal"] if move != "pass"]
        text = text or self.choices.choice(stones)
        view = mover("move", self.id, text, "--ply", self.ply, "--yes")
        self.ply, self.to_move = view["ply"], view["to_move"]
        return view

    def play(self, moves: int) -> None:
        for _ in range(moves):
            self.move()

    def delivery(self, daemon: Daemon, state: str) -> None:
        claim = f"{daemon.name}'s move is {state}"
        until(claim, lambda: daemon("show", self.id)["delivery"] == state)

    def finish(self, *watchers: Daemon) -> None:
        """Plays a stone each, and then passes until the rules give White the game."""
        self.play(2 * (len(self.players) - 1))
        while self.to_move is not None:
            self.move("pass")
        self.check_result(*self.players, *watchers)

    def check_result(self, *daemons: Daemon) -> None:
        seats = list(range(len(self.players)))

        def sealed(daemon: Daemon) -> Json:
            def view() -> Json:
                game = daemon("show", self.id)
                return game if game["sealed_by"] == seats else None

            return until(f"{daemon.name} holds every seal", view)

        views = [sealed(daemon) for daemon in daemons]
        for view in views:
            result = [view[key] for key in ("status", "ply", "winners", "grade", "signed_twice")]
            check(result == ["finished", self.ply, seats[-1:], "proved", []], f"{result} is right")
            check(view["digest"] == views[0]["digest"], "all hold the same position")
