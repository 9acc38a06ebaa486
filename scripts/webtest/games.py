"""Short games of Eye of Ra between a daemon and pages, and the check of their records."""

from functools import partial
from pathlib import Path

from natlab.checks import PATIENCE, check, until
from natlab.daemon import Daemon, Json

from .page import Page


class Game:
    """A daemon's offer. It takes the last seat, which in Eye of Ra is White."""

    def __init__(
        self, host: Daemon, *flags: object, title: str = "eye-of-ra", players: int = 2
    ) -> None:
        self.host = host
        seats = ["--players", players, "--seat", players - 1]
        self.id: str = host("new", title, *seats, *flags)["id"]

    @classmethod
    def against(cls, host: Daemon, guest: Page) -> "Game":
        """A game of two in which the guest, as Black, has the first move."""
        game = cls(host)
        guest.take_seat(game.link())
        guest.has_turn()
        return game

    def link(self, *flags: str) -> str:
        return str(self.host("ticket", self.id, "--link", *flags)["link"])

    def view(self) -> Json:
        return self.host("show", self.id)

    def has_turn(self) -> None:
        self.host("wait", self.id, "--timeout", PATIENCE)

    def hears(self, text: str) -> None:
        said = partial(self.host, "chat", self.id)
        until(f"{self.host.name} hears “{text}”", lambda: any(it["text"] == text for it in said()))

    def loses_guest(self) -> None:
        until("the guest is offline", lambda: not self.view()["players"][0]["connected"], pause=1)

    def reply(self, *moves: str) -> None:
        self.has_turn()
        for move in moves:
            self.host("move", self.id, move)

    def round(self, black: Page, stone: str, answer: str) -> None:
        black.move(stone)
        self.reply(answer)
        black.sees_move(answer)

    def finish(self, black: Page, moves: str) -> None:
        """Black passes and so loses, and the daemon holds a proved record of just these moves."""
        black.give_up_by_passing()
        black.sees_result(f"{self.host.name} won")
        check_stored(self.host, self.id, f"{moves} pass")


def check_stored(daemon: Daemon, game: str, moves: str) -> None:
    def is_sealed() -> bool:
        view = daemon("show", game)
        return len(view["sealed_by"]) == len(view["players"])

    until(f"{daemon.name} holds every seal", is_sealed)
    record = daemon.home.with_suffix(f".{game[:8]}.json")
    daemon("export", game, "--output", record)
    check_record(daemon, record, moves)


def check_record(verifier: Daemon, record: Path, moves: str) -> None:
    (report,) = verifier("verify", record)
    found = [report[key] for key in ("grade", "moves", "signed_twice")]
    check(found == ["proved", moves.split(), []], f"the record proves {moves}: {report}")


def lan_url(daemon: Daemon) -> str:
    return str(daemon("web", "--lan", "--no-open")["lan_url"])
