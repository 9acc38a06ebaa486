"""What benben.exe must do under Wine."""

import contextlib
import json
from pathlib import Path, PureWindowsPath

from natlab.checks import check, until
from releasecheck.players import EYE_OF_RA, GNAQUSH, Game, Player

from . import wine
from .players import WindowsPlayer
from .terminal import Terminal


class Stage:
    """The programs and the homes of one scenario."""

    def __init__(self, programs: wine.Programs, directory: Path) -> None:
        self.programs, self.directory = programs, directory
        self.both = (programs.linux, programs.windows)
        self.players: list[Player] = []

    def on_linux(self, name: str, *, as_hub: bool = False) -> Player:
        player = Player(self.directory / name, self.programs.linux, self.programs.linux)
        self.players.append(player)
        player.start(as_hub=as_hub)
        return player

    def on_windows(self, name: str) -> WindowsPlayer:
        player = WindowsPlayer(self.directory / name, self.programs.windows)
        self.players.append(player)
        return player

    def clear(self) -> None:
        for player in self.players:
            player.kill()


def as_on_windows(path: Path) -> str:
    return str(PureWindowsPath("Z:", path))


def demo(stage: Stage) -> None:
    ann, record = stage.on_windows("Ann"), stage.directory / "demo.json"
    game = ann("demo", "gnaqush", "-o", "nirvana=1", "--bot", "easy", "--record", record)
    verified = stage.on_linux("Bob")("verify", record, "--require", "sealed")
    check(verified[0]["digest"] == game["digest"], "Linux reads the same game in the record")


def against_linux(stage: Stage) -> None:
    """Each hosts once, and one game has a clock."""
    ann, bob = stage.on_windows("Åsa Ann"), stage.on_linux("Bob")
    for host, guest, terms in [(ann, bob, EYE_OF_RA), (bob, ann, (*GNAQUSH, "--clock", "1h+5s"))]:
        game = Game(host, guest, *terms)
        game.play_out()
        game.check_records(stage.both)


def through_a_hub(stage: Stage) -> None:
    """Bob is away, so only the hub can take Ann's move."""
    hub, bob = stage.on_linux("Hub", as_hub=True), stage.on_linux("Bob")
    ann = stage.on_windows("Ann")
    ann("hub", "add", next(address for address in hub.status["addresses"] if "/tcp/" in address))
    game = Game(ann, bob, *GNAQUSH)
    bob.stop()
    game.move()
    ann.sees(game.id, delivery="at_hub")


def after_a_kill_and_a_stop(stage: Stage) -> None:
    """Bob is away at each restart, so Ann could not move if her home were taken for a copy."""
    ann, bob = stage.on_windows("Ann"), stage.on_linux("Bob")
    game = Game(ann, bob, *GNAQUSH, "--clock", "1h+5s")
    for end in (ann.kill, ann.stop):
        game.play(2)
        moves = ann.sees(game.id, ply=game.view["ply"])["moves"]
        pid = ann("daemon", "status")["pid"]
        bob.stop()
        end()
        check(not ann("daemon", "status")["running"], f"process {pid} has ended")
        check(ann("show", game.id)["moves"] == moves, "every move was kept")
        game.move()
        bob.start()
        game.move()
    ann("check")
    ann("resign", game.id, "--yes")
    game.check_records(stage.both, ended_by="resignation")


def backup_from_linux(stage: Stage) -> None:
    ann, bob = stage.on_linux("Ann"), stage.on_linux("Bob")
    game = Game(ann, bob, *GNAQUSH)
    game.play(4)
    moves = ann.sees(game.id, ply=4)["moves"]
    backup = stage.directory / "backup.tar"
    ann("backup", backup)
    ann.stop()

    laptop = stage.on_windows("Laptop")
    settings = (laptop.home / "benben.toml").read_bytes()
    laptop.start()
    laptop("restore", backup, "--yes")
    (laptop.home / "benben.toml").write_bytes(settings)
    check(laptop("name")["key"] == ann.status["key"], "the key was restored")
    check(laptop("show", game.id)["moves"] == moves, "the game was restored")
    laptop.sees(game.id, warnings=[])
    game.players = (laptop, bob)
    game.play(2)
    laptop("backup", stage.directory / "return.tar")


def copied_home(stage: Stage) -> None:
    """The opponent is away, so nothing but the files can tell that this is a copy."""
    ann, bob = stage.on_windows("Ann"), stage.on_linux("Bob")
    game = Game(ann, bob, *GNAQUSH)
    ann.stop()
    bob.stop()
    copy = stage.on_windows("Copy")
    wine.quietly("wine", "xcopy", as_on_windows(ann.home), as_on_windows(copy.home), "/e/h/y")
    refusal = copy.attempt("move", game.id, "b2-c3").get("error", {})
    check(refusal.get("code") == "unsafe_to_sign", f"the copy does not sign: {refusal}")


def at_login(stage: Stage) -> None:
    ann = stage.on_windows("Ann Lee")
    check(ann("service", "install")["active"], "the service starts the daemon")
    ann("daemon", "restart")
    ann.stop()
    # This runs what is in the Run key, as logging in does.
    wine.quietly("wineboot")
    until("the daemon starts at login", lambda: ann("daemon", "status")["running"])
    removed = ann("service", "uninstall")
    check(not removed["installed"] and not removed["daemon_running"], "the service is gone")


def notify_command(stage: Stage) -> None:
    ann, told = stage.on_windows("Ann"), stage.directory / "told.txt"
    command = ["cmd", "/c", "echo", "%BENBEN_GAME_ID%", ">", as_on_windows(told)]
    with (ann.home / "benben.toml").open("a") as config:
        config.write(f"notify.command = {json.dumps(command)}\n")
    game = Game(ann, stage.on_linux("Bob"), *GNAQUSH)
    until("the command is run", lambda: told.exists() and game.id in told.read_text())


def terminal_client(stage: Stage) -> None:
    ann = stage.on_windows("Ann")
    game = Game(ann, stage.on_linux("Bob"), *GNAQUSH)
    command = (stage.programs.windows, "--home", ann.home, "open", game.id)
    with contextlib.closing(Terminal(*command)) as terminal:
        terminal.wait_for("Your move")
        terminal.type(":b2-c3\r")
        ann.sees(game.id, moves=["b2-c3"])
        terminal.type("\x03")
        check(terminal.wait_for_exit() == 0, "the client ends cleanly")


def unit_tests(_: Stage) -> None:
    wine.run_tests("benben-store", "benben-platform")


SCENARIOS = (
    demo,
    against_linux,
    through_a_hub,
    after_a_kill_and_a_stop,
    backup_from_linux,
    copied_home,
    at_login,
    notify_command,
    terminal_client,
    unit_tests,
)
