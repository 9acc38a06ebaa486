"""The three engines, each on a host of its own."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

from natlab.checks import Skipped, check
from natlab.daemon import Json
from natlab.topology import Host

from .webdriver import PORT, Session


class Browser:
    def __init__(self, host: Host, directory: Path) -> None:
        self.host, self.directory = host, directory
        self.downloads = directory / "Downloads"
        self.downloads.mkdir(parents=True)
        # No proxy, display or profile of the user's gets in, and nothing is left behind.
        own = {name: str(directory) for name in ("HOME", "TMPDIR", "XDG_RUNTIME_DIR")}
        self.environment = own | {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self.processes: list[subprocess.Popen[bytes]] = []
        self.session = Session(host, self.start_driver())
        self.first_tab = self.tab = str(self.session.get("/window"))

    def start_driver(self) -> Json:
        """Gives the capabilities to ask it for."""
        raise NotImplementedError

    def spawn(self, *command: str, stdout: int | None = None) -> "subprocess.Popen[bytes]":
        with (self.directory / "driver.log").open("ab") as log:
            process = subprocess.Popen(
                [*self.host.enter, *command],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout or log,
                stderr=log,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    def switch_to(self, tab: str) -> None:
        if tab != self.tab:
            self.session.post("/window", handle=tab)
            self.tab = tab

    def open_tab(self) -> str:
        self.switch_to(self.first_tab)
        self.switch_to(self.session.post("/window/new", type="tab")["handle"])
        return self.tab

    def close_tab(self, tab: str) -> None:
        self.switch_to(tab)
        self.session.delete("/window")
        self.switch_to(self.first_tab)

    def devtools(self, command: str, **parameters: object) -> Json:
        """Only Chromium has this."""
        return self.session.post("/goog/cdp/execute", cmd=command, params=parameters)

    def console(self) -> list[str]:
        """The errors since the last call, where the driver tells them."""
        return []

    def quit(self) -> None:
        while self.processes:
            process = self.processes.pop()
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
        shutil.rmtree(self.directory, ignore_errors=True)


def program(name: str, source: str) -> str:
    if path := shutil.which(name):
        return path
    raise Skipped(f"it needs {name} ({source})")


class Chromium(Browser):
    """The engine with no window around it, which takes far less time to run."""

    package = "chromium-headless-shell"

    def preferences(self) -> Json:
        return {"download.default_directory": str(self.downloads)}

    def start_driver(self) -> Json:
        binary = program(self.package, f"Debian's {self.package}")
        self.spawn(program("chromedriver", "Debian's chromium-driver"), f"--port={PORT}")
        # Its own sandbox will not run as root, which everything in the lab's is.
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--window-size=1280,940"]
        options = {"binary": binary, "args": flags, "prefs": self.preferences()}
        return {
            "acceptInsecureCerts": True,
            "goog:chromeOptions": options,
            "goog:loggingPrefs": {"browser": "SEVERE"},
        }

    def console(self) -> list[str]:
        return [entry["message"] for entry in self.session.post("/se/log", type="browser")]


class ChromiumWithoutStorage(Chromium):
    """Its user has forbidden sites to save data. Only the whole browser has such settings."""

    package = "chromium"

    def preferences(self) -> Json:
        return super().preferences() | {"profile.default_content_setting_values.cookies": 2}


class Firefox(Browser):
    def start_driver(self) -> Json:
        binary = program("firefox-esr", "Debian's firefox-esr")
        self.spawn(program("geckodriver", "conda-forge's geckodriver"), f"--port={PORT}")
        return {"moz:firefoxOptions": {"binary": binary, "args": ["--headless"]}}


class WebKit(Browser):
    def start_driver(self) -> Json:
        driver = program("WebKitWebDriver", "Debian's webkit2gtk-driver")
        # It has no headless mode. This display has only an abstract socket, which is the host's.
        flags = ["-displayfd", "1", "-nolisten", "unix", "-screen", "0", "1280x1024x24"]
        display = self.spawn(program("Xvfb", "Debian's xvfb"), *flags, stdout=subprocess.PIPE)
        number = display.stdout.readline().decode().strip() if display.stdout else ""
        check(number, "Xvfb starts")
        self.environment |= {"DISPLAY": f":{number}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        self.spawn(driver, f"--port={PORT}")
        return {}
