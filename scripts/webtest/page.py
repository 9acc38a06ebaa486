"""Benben's page, as a person uses it."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from natlab.checks import check

from .browsers import program
from .tab import ENTER, Tab

NOTE_ABSENCE = """
    const absence = document.querySelector(".absence");
    window.hasBeenAway = new Promise((resolve) =>
        new MutationObserver(() => resolve()).observe(
            absence, { subtree: true, childList: true, characterData: true }))"""


def spot(name: str) -> str:
    return f".board [data-name={name}]"


class Page(Tab):
    def take_seat(self, link: str) -> None:
        self.visit(link)
        self.type("form input", self.name)
        self.press("Take a seat")

    def home(self) -> None:
        self.touch("a.brand")
        self.sees(at=".welcome")

    @contextmanager
    def reconnecting(self) -> Iterator[None]:
        """Waits until the page has lost its node and has one again, however short the gap."""
        self.run(NOTE_ABSENCE)
        yield
        self.run("return hasBeenAway")
        self.sees(at=".absence:empty")

    def give_name(self) -> None:
        """Answers the question that comes before a first game with others."""
        self.type("dialog input", self.name + ENTER)

    def accept_relays(self) -> None:
        self.touch("button", "Yes, so that a ticket works")

    def decline_relays(self) -> None:
        self.touch("button", "No, only direct connections")

    def fill(self, answers: dict[str, str]) -> None:
        """Answers some of a form's questions, by their labels."""
        for label, answer in answers.items():
            question = f'[data-question="{label}"]'
            self.sees(at=question)
            if self.texts(f"{question} select"):
                self.choose(question, answer)
            else:
                self.press(answer, within=question)

    def offer(self, answers: dict[str, str], **options: str) -> None:
        self.press("New game", within="main")
        self.fill(answers)
        if options:
            self.press("The game's options")
            self.fill(options)
        self.press("Create the game")

    def play_computer(self, title: str) -> None:
        self.sees(title, at=".poster h2")
        place = self.texts(".poster h2").index(title) + 1
        self.press("Play the computer", within=f".poster:nth-child({place})")
        self.press("Easy")

    def link(self) -> str:
        """The link under a QR code."""
        self.sees(at=".share .code")
        return self.value(".share input")

    def scan(self) -> str:
        """What a camera reads from the QR code on the screen."""
        self.sees(at="svg.code")
        command = [program("zbarimg", "Debian's zbar-tools"), "--quiet", "--raw", "--nodbus", "-"]
        read = subprocess.run(command, input=self.picture(), capture_output=True, check=False)
        check(read.returncode == 0, f"{self.name}'s QR code can be read")
        return read.stdout.decode().strip()

    def more(self, *labels: str) -> None:
        """Opens the menu under the board, and answers it and any dialogs that follow."""
        for label in ("More…", *labels):
            self.press(label)

    def has_turn(self) -> None:
        self.sees(at="h1.headline.mine")

    def aim(self, point: str) -> None:
        self.touch(spot(point))
        self.sees(f"Place {point}", at=".under button")

    def place(self, point: str) -> None:
        if self.screen.has_touch:
            self.aim(point)
        self.touch(spot(point))

    def move(self, text: str) -> None:
        """Waits for the turn, and plays a stone such as K4 or a step such as b2-c3."""
        self.has_turn()
        if "-" in text:
            for square in text.split("-"):
                self.touch(spot(square))
        else:
            self.place(text)
        self.sees_move(text)

    def sees_move(self, text: str) -> None:
        self.sees(text, at=".moves li")

    def sees_moves(self, count: int) -> None:
        """Waits until just so many moves stand."""
        if count:
            self.sees(at=f".moves li:nth-child({count}):last-child")
        else:
            self.sees("None yet.", at=".side")

    def give_up_by_passing(self) -> None:
        self.has_turn()
        self.press("Pass")
        self.press("Pass, and lose")

    def sees_result(self, words: str) -> None:
        self.sees(words, at="h1.headline.over")

    def say(self, text: str) -> None:
        self.type(".say input", text + ENTER)
        self.hears(text)

    def hears(self, text: str) -> None:
        self.sees(text, at=".said p")

    def save_record(self, directory: Path) -> Path:
        self.press("Save the record")
        return self.saved("benben-*.json", directory)
