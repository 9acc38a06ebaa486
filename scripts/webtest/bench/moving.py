"""A move between two guests of a hub, beside one between two daemons that only a hub joins."""

import json
import random
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from natlab.control import Control
from natlab.daemon import Daemon, Json

from ..page import Page, spot
from ..stage import Stage
from .figures import beside

# The seeded game does not end so soon.
MOVES = 80
# Each move begins in quiet, and no driver is at work while it travels.
QUIET_SECONDS = 0.15
PAGE_PROBE, WORKER_PROBE = (
    Path(__file__).with_name(f"{name}_probe.js").read_text() for name in ("page", "worker")
)
CLICK_SOON = """
    const click = new MouseEvent("click", { bubbles: true });
    setTimeout(() => document.querySelector(arguments[0]).dispatchEvent(click), 50)"""
WRITES = """
    const channel = new BroadcastChannel("writes");
    channel.postMessage("ask");
    return new Promise((resolve) => (channel.onmessage = ({ data }) => resolve(data)))"""


class Daemons:
    def __init__(self, stage: Stage, hub: Daemon) -> None:
        ann, ben = (stage.daemon(name, {"log": "warn"}) for name in ("Ann", "Ben"))
        for daemon, other in ((ann, ben), (ben, ann)):
            daemon.host.filter("input", f"ip saddr {other.host.address} drop")
            daemon("hub", "add", hub.address())
        offer = ann("new", "eye-of-ra")
        ben("join", offer["ticket"])
        ann("wait", offer["id"])
        ann.reaches(ben, relayed=True)
        self.id = offer["id"]
        self.calls = [Control(ann), Control(ben)]
        self.events = [Control(ann), Control(ben)]
        for stream in self.events:
            stream("events")

    def legal(self, ply: int) -> list[str]:
        return [it for it in self.calls[ply % 2]("show", id=self.id)["legal"] if it != "pass"]

    def move_ms(self, ply: int, text: str) -> float:
        mover, other = self.calls[ply % 2], self.events[1 - ply % 2]
        began = time.perf_counter()
        mover("move", id=self.id, text=text)
        while json.loads(other.lines.readline()).get("ply") != ply + 1:
            pass
        return 1000 * (time.perf_counter() - began)


@dataclass(frozen=True)
class Journey:
    """The parts of one guest's move, in milliseconds."""

    request_to_event: float
    writes: float
    click_to_drawing: float


class Guests:
    def __init__(self, stage: Stage, hub: Daemon) -> None:
        self.pages = ann, ben = stage.desktop("Ann"), stage.desktop("Ben")
        for page in self.pages:
            page.devtools("Page.addScriptToEvaluateOnNewDocument", source=PAGE_PROBE)
        ann.visit(f"http://{hub.host.address}/")
        ann.offer({"Game": "Eye of Ra"}, handicap="0", turns="0")
        ann.give_name()
        ben.take_seat(ann.link())
        for page in self.pages:
            page.sees(at=".board")

    def move(self, ply: int, text: str) -> None:
        self.pages[ply % 2].run(CLICK_SOON, spot(text))
        time.sleep(QUIET_SECONDS)
        self.pages[1 - ply % 2].sees(str(ply + 1), at=".moves li:last-child .number")

    def journeys(self, seat: int) -> list[Journey]:
        mover, other = self.pages[seat], self.pages[1 - seat]
        (sent, written), (heard, stored) = notes(mover), notes(other)
        found = []
        for turn, ply in enumerate(range(seat + 1, MOVES + 1, 2)):
            asked, told = sent["asked"][turn], heard["told"][ply]
            # Only the two writes that the move waits for are taken off.
            first = next(end - start for start, end in written if start >= asked)
            last = next(end - start for start, end in reversed(stored) if end <= told)
            drawing = heard["drawn"][ply] - sent["clicked"][turn]
            found.append(Journey(told - asked, first + last, drawing))
        return found


def notes(page: Page) -> tuple[Json, Json]:
    return page.run("return times"), page.run(WRITES)


def probed_page(stage: Stage) -> Path:
    """The page's files, with a probe before the worker's script."""
    directory, exporter = stage.directory / "page", stage.daemon("exporter")
    exporter("web", "--export", directory)
    exporter.stop()
    worker = directory / "worker.js"
    worker.write_text(WORKER_PROBE + worker.read_text())
    return directory


def move(stage: Stage) -> None:
    """A guest's move reaching another guest, beside a daemon's through the same hub."""
    hub = stage.hub({"web.files": str(probed_page(stage)), "log": "warn"})
    daemons, guests = Daemons(stage, hub), Guests(stage, hub)
    choices, floors = random.Random(0), []
    for ply in range(MOVES):
        text = choices.choice(daemons.legal(ply))
        time.sleep(QUIET_SECONDS)
        floors.append(daemons.move_ms(ply, text))
        guests.move(ply, text)

    # Two browsers' clocks differ a little, which the mean of the two directions cancels.
    ways, floor = [guests.journeys(0), guests.journeys(1)], median(floors)
    bare = fmean(median(it.request_to_event - it.writes for it in way) for way in ways)
    whole = fmean(median(it.request_to_event for it in way) for way in ways)
    drawn = fmean(median(it.click_to_drawing for it in way) for way in ways)
    stage.lab.timings += [
        beside("A guest's move, less the browsers' writes", bare, floor, target=3),
        beside("With those writes", whole, floor),
        beside("From the click to the other page's drawing", drawn, floor),
    ]
