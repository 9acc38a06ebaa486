"""The daemons and the people of one scenario, and what must hold for all of them at its end."""

import re
from dataclasses import dataclass
from pathlib import Path

from natlab.checks import Failed, check, until
from natlab.daemon import Daemon, Settings
from natlab.lab import Lab
from natlab.topology import Host

from .browsers import Browser, Chromium
from .club import Club
from .page import Page
from .tab import DESKTOP, PHONE, Screen

FOREIGN_FILES = """
    return performance.getEntriesByType("resource").map((entry) => entry.name)
        .filter((url) => new URL(url).origin !== location.origin)"""


@dataclass(frozen=True)
class Materials:
    """What the command line has given."""

    # The page's files, unless those in the binary are served.
    page: Path | None
    axe: Path | None = None
    screenshots: Path | None = None


class Stage:
    def __init__(self, lab: Lab, club: Club, materials: Materials) -> None:
        self.lab, self.club, self.materials = lab, club, materials
        self.directory = lab.directory
        self.browsers: list[Browser] = []
        self.pages: list[Page] = []
        self.expected: list[str] = []

    def daemon(
        self,
        name: str,
        settings: Settings | None = None,
        *,
        host: Host | None = None,
        is_hub: bool = False,
    ) -> Daemon:
        usual: Settings = {} if is_hub else {"mailbox.enabled": False}
        if self.materials.page:
            usual["web.files"] = str(self.materials.page)
        host = host or self.club.computer()
        return self.lab.daemon(name, host, usual | (settings or {}), is_hub=is_hub)

    def host(self, name: str = "Hana") -> Daemon:
        """A daemon that serves guests."""
        daemon = self.daemon(name)
        daemon("web", "--lan", "--no-open")
        return daemon

    def hub(self, settings: Settings | None = None) -> Daemon:
        """A hub that serves the page at its own address."""
        return self.daemon("hub", {"web.listen": "0.0.0.0:80"} | (settings or {}), is_hub=True)

    def browser(self, engine: type[Browser] = Chromium, *, is_new: bool = False) -> Browser:
        is_shared = engine is Chromium and not is_new
        self.browsers.append(self.club.borrow() if is_shared else self.club.start(engine))
        return self.browsers[-1]

    def tab(self, name: str, browser: Browser, screen: Screen) -> Page:
        self.pages.append(Page(name, browser, screen))
        return self.pages[-1]

    def phone(self, name: str) -> Page:
        return self.tab(name, self.browser(), PHONE)

    def desktop(self, name: str, engine: type[Browser] = Chromium) -> Page:
        return self.tab(name, self.browser(engine), DESKTOP)

    def owner(self, name: str = "Hana") -> tuple[Daemon, Page]:
        """A daemon, and its own page in a browser on the same computer."""
        page = self.desktop(name)
        daemon = self.daemon(name, host=page.browser.host)
        page.visit(daemon("web", "--no-open")["url"])
        page.sees(f"Hello, {name}", at="h1")
        return daemon, page

    def website(self, host: Host, directory: Path, port: int = 80) -> None:
        """A plain web server, which knows nothing of Benben."""
        self.lab.helper(host, "python3", "-m", "http.server", "--directory", directory, port)
        until("the web server listens", lambda: host.listens(port), pause=0.05)

    def expect(self, pattern: str) -> None:
        """Lets the browsers write such errors in their consoles. Any other fails the scenario."""
        self.expected.append(pattern)

    def expect_outage(self) -> None:
        self.expect("WebSocket (connection to .* failed|is already in CLOSING)")

    def finish(self) -> None:
        """Checks what the browsers have seen, and leaves them as new."""
        for page in self.pages:
            if page.is_open:
                foreign = page.run(FOREIGN_FILES)
                check(not foreign, f"{page.name}'s page loads only its own files: {foreign}")
                page.close()
        lines = [line for browser in self.browsers for line in browser.console()]
        errors = [it for it in lines if not any(re.search(known, it) for known in self.expected)]
        check(not errors, "the consoles are empty:\n" + "\n".join(errors))
        self.lab.check_daemons()
        for page in self.pages:
            if isinstance(page.browser, Chromium):
                for origin in page.origins:
                    wipe = {"origin": origin, "storageTypes": "all"}
                    page.browser.devtools("Storage.clearDataForOrigin", **wipe)
        while self.browsers:
            self.club.give_back(self.browsers.pop())

    def abandon(self) -> str:
        """Ends the browsers, and says what each page last showed."""
        report = ""
        for page in self.pages:
            try:
                if page.is_open and page.browser in self.browsers:
                    words = " | ".join(page.run("return document.body.innerText").split("\n"))
                    console = "\n".join(page.browser.console())
                    report += f"\n--- {page.name}'s page\n{words}\n{console}"
            except (Failed, OSError) as error:
                report += f"\n--- {page.name}'s page does not answer: {error}"
        while self.browsers:
            self.browsers.pop().quit()
        return report
