"""One tab of a browser: what a person can see in it, and do to it. It knows nothing of Benben."""

import base64
import re
from dataclasses import dataclass
from pathlib import Path

from natlab.checks import PATIENCE, Failed, check, until
from natlab.daemon import Json

from .browsers import Browser, Chromium, WebKit
from .webdriver import DriverError

FIND = Path(__file__).with_name("find.js").read_text()
GUARD = Path(__file__).with_name("guard.js").read_text()
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
ENTER, END, HOME, LEFT, UP, RIGHT, DOWN = "\ue007\ue010\ue011\ue012\ue013\ue014\ue015"
TAB, ESCAPE = "\ue004\ue00c"
# How often an element may move or be redrawn, or a page be replaced, between two commands.
TRIES = 5
MOVED = ("stale element reference", "move target out of bounds", "element click intercepted")


@dataclass(frozen=True)
class Screen:
    name: str
    width: int
    height: int
    has_touch: bool


PHONE = Screen("phone", 360, 720, has_touch=True)
DESKTOP = Screen("desktop", 1280, 800, has_touch=False)


class Tab:
    def __init__(self, name: str, browser: Browser, screen: Screen) -> None:
        self.name, self.browser, self.screen = name, browser, screen
        self.handle = browser.open_tab()
        self.is_open = True
        self.origins: set[str] = set()
        if isinstance(browser, Chromium):
            self.emulate(screen, scale=1)

    def emulate(self, screen: Screen, scale: int) -> None:
        size = {"width": screen.width, "height": screen.height, "deviceScaleFactor": scale}
        self.devtools("Emulation.setDeviceMetricsOverride", mobile=screen.has_touch, **size)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=screen.has_touch)

    def post(self, path: str, **body: object) -> Json:
        self.browser.switch_to(self.handle)
        return self.browser.session.post(path, **body)

    def get(self, path: str) -> Json:
        self.browser.switch_to(self.handle)
        return self.browser.session.get(path)

    def devtools(self, command: str, **parameters: object) -> Json:
        self.browser.switch_to(self.handle)
        return self.browser.devtools(command, **parameters)

    def run(self, script: str, *arguments: object) -> Json:
        """Runs the body of a function, and waits for any promise that it returns."""
        return self.post("/execute/sync", script=script, args=arguments)

    def visit(self, url: str) -> None:
        self.origins.update(re.findall(r"^http://[^/]+", url))
        self.post("/url", url=url)

    def address(self) -> str:
        return str(self.get("/url"))

    def reload(self) -> None:
        self.post("/refresh")

    def back(self) -> None:
        self.post("/back")

    def close(self) -> None:
        self.browser.close_tab(self.handle)
        self.is_open = False

    def wait(self, claim: str, **wanted: object) -> Json:
        query = {"words": "", "label": None} | wanted
        for _ in range(TRIES):
            try:
                found = self.post("/execute/async", script=FIND, args=[query, 1000 * PATIENCE])
            except DriverError as error:
                if error.has_lost_page or error.code == "stale element reference":
                    continue
                raise
            check(found, f"{self.name} {claim}")
            return found
        raise Failed(f"{self.name}'s page never settles")

    def sees(self, words: str = "", *, at: str = "body") -> Json:
        return self.wait(f"sees “{words}” at {at}", selector=at, words=words)

    def loses_sight_of(self, words: str = "", *, at: str = "body") -> None:
        self.wait(f"no longer sees “{words}” at {at}", selector=at, words=words, isAbsent=True)

    def texts(self, selector: str) -> list[str]:
        """What is there now, without waiting."""
        script = "return [...document.querySelectorAll(arguments[0])].map(it => it.textContent)"
        return list(self.run(script, selector))

    def value(self, selector: str) -> str:
        return str(self.run("return arguments[0].value", self.sees(at=selector)))

    def touch(self, selector: str, words: str = "", label: str | None = None) -> None:
        """Taps or clicks an element, once nothing covers it, and again if it has moved away."""
        claim = f"can reach {label or selector} {words}"
        for _ in range(TRIES):
            target = self.wait(claim, selector=selector, words=words, label=label, isTarget=True)
            try:
                if self.lands_on(target):
                    return
            except DriverError as error:
                if error.code not in MOVED:
                    raise
        raise Failed(f"it is not so that {self.name} {claim}: it keeps moving")

    def lands_on(self, target: Json) -> bool:
        """Taps where an element was. A tap that falls on anything else does nothing."""
        self.run(GUARD, target)
        if isinstance(self.browser, WebKit):
            # Its driver never finishes a pointer's actions.
            self.post(f"/element/{target[ELEMENT]}/click")
        else:
            self.point(over(target), PRESS, RELEASE)
        try:
            # Only a tap that lands can replace the page, and the guard with it.
            return bool(self.run("return window.tapLanded?.() ?? true"))
        except DriverError as error:
            if error.has_lost_page:
                return True
            raise

    def press(self, label: str, *, within: str = "") -> None:
        self.touch(f"{within} :is(button, a, label, summary)", label=label)

    def drag(self, start: str, end: str) -> None:
        first, last = (
            self.wait(f"can reach {it}", selector=it, isTarget=True) for it in (start, end)
        )
        self.point(over(first), PRESS, over(last), RELEASE)

    def point(self, *actions: Json) -> None:
        kind = "touch" if self.screen.has_touch else "mouse"
        source = {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}}
        self.post("/actions", actions=[source | {"actions": actions}])

    def hit(self, keys: str) -> None:
        """Presses keys, wherever the focus is."""
        strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        self.post("/actions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def type(self, selector: str, text: str) -> None:
        """Puts text in the place of what a field holds."""
        field = self.wait(f"can reach {selector}", selector=selector, isTarget=True)
        self.run("arguments[0].select()", field)
        self.post(f"/element/{field[ELEMENT]}/value", text=text)

    def choose(self, selector: str, words: str) -> None:
        option = self.sees(words, at=f"{selector} option")
        self.post(f"/element/{option[ELEMENT]}/click")

    def upload(self, file: Path) -> None:
        field = self.sees(at="input[type=file]")
        self.post(f"/element/{field[ELEMENT]}/value", text=str(file))

    def drop(self, file: Path) -> None:
        data = {"items": [], "files": [str(file)], "dragOperationsMask": 1}
        for stage in ("dragEnter", "dragOver", "drop"):
            self.devtools("Input.dispatchDragEvent", type=stage, x=100, y=200, data=data)

    def saved(self, pattern: str, directory: Path) -> Path:
        """Waits for a download, and moves it to a directory."""
        file = until(
            f"{self.name} has saved {pattern}",
            lambda: next(self.browser.downloads.glob(pattern), None),
            pause=0.05,
        )
        return file.rename(directory / f"{self.name}-{file.name}")

    def picture(self) -> bytes:
        return base64.b64decode(self.get("/screenshot"))

    def whole_picture(self, height: int) -> bytes:
        clip = {"x": 0, "y": 0, "width": self.screen.width, "height": height, "scale": 1}
        taken = self.devtools("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        return base64.b64decode(taken["data"])

    def freeze(self) -> None:
        """As a phone does when it is locked: no script runs, and no socket closes."""
        self.devtools("Page.setWebLifecycleState", state="frozen")

    def thaw(self) -> None:
        self.devtools("Page.setWebLifecycleState", state="active")
        # Nothing else shows a page again, and a hidden one takes no taps.
        self.devtools("Emulation.setFocusEmulationEnabled", enabled=True)


PRESS = {"type": "pointerDown", "button": 0}
RELEASE = {"type": "pointerUp", "button": 0}


def over(element: Json) -> Json:
    return {"type": "pointerMove", "origin": element, "x": 0, "y": 0, "duration": 0}
