"""Daemons on loopback, each driven through a command line that may be of another version."""

import json
import random
import subprocess
from pathlib import Path
from typing import Any

from natlab.checks import PATIENCE, Failed, check, until

Json = Any

CONFIG = """\
discovery = false
listen = ["/ip4/127.0.0.1/udp/0/quic-v1", "/ip4/127.0.0.1/tcp/0"]
notify.desktop = false
"""
# The options keep a game of random moves short.
GNAQUSH = ("gnaqush", "-o", "stall=10")
EYE_OF_RA = ("eye-of-ra",)
STONES_BEFORE_PASSING = 12
AGREED_FIELDS = ("status", "ply", "moves", "digest", "winners", "ended_by", "grade", "sealed_by")


def run(program: Path, *words: object) -> Json:
    """Runs a command that must succeed, and gives what it prints."""
    command = [str(program), "--json", *map(str, words)]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, timeout=2 * PATIENCE, check=False
    )
    if done.returncode != 0:
        raise Failed(f"{' '.join(command)[:200]}: {(done.stdout + done.stderr).decode()}")
    return json.loads(done.stdout)


class Player:
    """A home. `daemon` is the program that serves it, and `client` the one that gives commands."""

    def __init__(self, home: Path, daemon: Path, client: Path) -> None:
        self.home, self.daemon, self.client = home, daemon, client
        self.process: subprocess.Popen[bytes] | None = None
        self.status: Json = None
        home.mkdir(mode=0o700)
        (home / "benben.toml").write_text(f'name = "{home.name}"\n{CONFIG}')

    def start(self, *, as_hub: bool = False) -> None:
        role = ["hub"] if as_hub else ["daemon", "run"]
        command = [str(self.daemon), "--home", str(self.home), "--json", *role]
        with self.home.with_suffix(".log").open("ab") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
            )
        first_line = self.process.stdout.readline() if self.process.stdout else b""
        self.status = json.loads(first_line or "{}")
        check(self.status.get("running"), f"{self.home.name} starts: {self.status}")

    def stop(self) -> None:
        self("daemon", "stop")
        check(self.process and self.process.wait(PATIENCE) == 0, f"{self.home.name} stops cleanly")

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()

    def __call__(self, *words: object) -> Json:
        # A command would otherwise start a daemon of its own version.
        check(self.process and self.process.poll() is None, f"{self.home.name} is running")
        return run(self.client, "--home", self.home, *words)

    def sees(self, game: str, **fields: object) -> Json:
        """Waits until the game has these fields."""

        def view() -> Json:
            shown = self("show", game)
            return shown if all(shown[key] == value for key, value in fields.items()) else None

        return until(f"{self.home.name} sees {fields}", view)


class Game:
    """A game of seeded random moves, in which the host has the first seat."""

    def __init__(self, host: Player, guest: Player, *terms: str) -> None:
        offer = host("new", *terms, "--players", 2)
        self.id: str = offer["id"]
        self.players = (host, guest)
        self.choices = random.Random(0)
        guest("join", offer["ticket"])
        for player in self.players:
            self.view: Json = player("wait", self.id, "--ply", 0, "--timeout", PATIENCE)

    def mover(self) -> Player:
        return self.players[int(self.view["to_move"])]

    def move(self) -> None:
        mover, ply = self.mover(), self.view["ply"]
        legal = mover("wait", self.id, "--ply", ply, "--timeout", PATIENCE)["legal"]
        others = [move for move in legal if move != "pass"]
        is_done = self.view["game"] == "eye-of-ra" and ply >= STONES_BEFORE_PASSING
        passes = "pass" in legal and (is_done or not others)
        text = "pass" if passes else self.choices.choice(others)
        self.view = mover("move", self.id, text, "--ply", ply, "--yes")

    def play(self, moves: int) -> None:
        for _ in range(moves):
            self.move()

    def play_out(self) -> None:
        while self.view["to_move"] is not None:
            self.move()

    def check_records(self, verifiers: tuple[Path, ...], ended_by: str = "rules") -> None:
        """Each program must accept each player's record, and all must read one result in them."""
        results = []
        for player in self.players:
            results.append(player.sees(self.id, sealed_by=[0, 1], ended_by=ended_by))
            record = player.home.with_suffix(f".{self.id}.json")
            player("export", self.id, "--output", record)
            results += [run(program, "verify", record)[0] for program in verifiers]
        for result in results:
            check(result["signed_twice"] == [], "nobody signed twice")
            for field in AGREED_FIELDS:
                check(result[field] == results[0][field], f"all agree on {field}")
