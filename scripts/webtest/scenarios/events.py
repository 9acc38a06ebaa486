"""A club's event, between daemons and a phone, with its table on a projector."""

from natlab.checks import check, until
from natlab.daemon import Daemon, Json

from ..audit import Audit
from ..games import lan_url
from ..page import Page
from ..stage import Stage


def whole_event(stage: Stage) -> None:
    """A round robin of four, with a no-show and a restart of the organiser, checks out."""
    organiser, screen = stage.owner("Ada")
    lan_url(organiser)
    audit, ann = Audit(stage.materials), stage.phone("Ann")
    event = organiser("event", "new", "eye-of-ra", "--name", "Club <night>")
    screen.visit(f"{screen.address().split('#')[0]}#/event/{event['id']}")
    screen.press("Show on a projector")
    ann.take_seat(screen.scan())
    ann.sees("You are signed up")
    daemons = {name: stage.daemon(name) for name in ("Bo", "Cy", "Ed")}
    for name, daemon in daemons.items():
        daemon("join", event["ticket"])
        screen.sees(name, at=".standings table")
    audit(screen, "event-signing-up")
    daemons.pop("Ed").stop()

    for number in (1, 2, 3):
        screen.press("Leave the projector")
        screen.press("Start a round")
        screen.sees(f"Round {number}", at="h2")
        for label in ("Record a forfeit", "Ed", "Sign"):
            screen.press(label)
        screen.sees(f"Ed forfeits round {number}")
        if number == 1:
            audit(screen, "event-organiser")
        screen.press("Show on a projector")
        boards = organiser("event", "show")["rounds"][-1]["boards"]
        (board,) = (it for it in boards if "Ed" not in names(it))
        play(board, ann, daemons)
        until("the round is decided", lambda: organiser("event", "show")["status"] != "playing")
        if number == 1:
            stage.expect_outage()
            with screen.reconnecting():
                organiser.stop()
                organiser.start()

    for page in (ann, screen):
        page.sees("Cy", at="tbody tr:nth-child(3)")
        page.sees("3", at="tbody tr:first-child td:nth-child(3)")
        check(page.texts("tbody td:nth-child(2)") == ["Ann", "Bo", "Cy", "Ed"], "Ann has won")
        audit(page, "event-over")
    organiser("event", "export", stage.directory / "event")
    check(daemons["Bo"]("event", "check", stage.directory / "event")["ok"], "it checks out")
    audit.conclude()


def names(board: Json) -> list[str]:
    return [seat["name"] for seat in board["seats"]]


def play(board: Json, ann: Page, daemons: dict[str, Daemon]) -> None:
    """Whoever is later in the alphabet resigns."""
    game, loser = board["id"], daemons[max(names(board))]
    for daemon in (daemons[name] for name in names(board) if name in daemons):
        accept(daemon, game)
    if ann.name in names(board):
        ann.press("Play your game")
    until("the game begins", lambda: loser("show", game)["status"] == "playing")
    loser("resign", game, "--yes")
    if ann.name in names(board):
        ann.sees_result("Ann won")
        ann.press("The event")


def accept(daemon: Daemon, game: str) -> None:
    until("the game is offered", lambda: any(it["id"] == game for it in daemon("challenges")))
    daemon("accept", game)
