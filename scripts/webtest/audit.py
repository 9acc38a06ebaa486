"""What is asked of every screen: it fits, and axe-core finds no fault in it, light or dark."""

from natlab.checks import Skipped, check

from .page import Page
from .stage import Materials

# Colours are judged, and pictures taken, once they have stopped changing.
SETTLED = """
    const ending = document.getAnimations()
        .filter((it) => it.effect.getComputedTiming().endTime !== Infinity);
    return Promise.allSettled(ending.map((it) => it.finished)).then(() => {})"""
VIOLATIONS = """
    return axe.run({ resultTypes: ["violations"], ...arguments[0] }).then(({ violations }) =>
        violations.flatMap(({ id, nodes }) =>
            nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`)))"""
# A theme changes nothing else.
RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}


class Audit:
    def __init__(self, materials: Materials) -> None:
        if not materials.axe:
            raise Skipped("it needs npm, to install axe-core")
        self.axe = materials.axe.read_text()
        self.screenshots = materials.screenshots
        self.faults: list[str] = []

    def __call__(self, page: Page, title: str) -> None:
        if page.run("return !window.axe"):
            page.run(self.axe)
        if (width := page.run("return document.documentElement.scrollWidth")) > page.screen.width:
            self.faults.append(f"{title}: it is {width} pixels wide")
        for theme, rules in RULES.items():
            scheme = {"name": "prefers-color-scheme", "value": theme}
            page.devtools("Emulation.setEmulatedMedia", features=[scheme])
            page.run(SETTLED)
            self.faults += [f"{title}, {theme}: {fault}" for fault in page.run(VIOLATIONS, rules)]
            self.photograph(page, f"{page.screen.name}-{title}-{theme}")

    def photograph(self, page: Page, name: str) -> None:
        if not self.screenshots:
            return
        self.screenshots.mkdir(parents=True, exist_ok=True)
        page.emulate(page.screen, scale=2)
        page.run("scrollTo(0, 0)")
        (self.screenshots / f"{name}.png").write_bytes(page.picture())
        height = page.run("return document.documentElement.scrollHeight")
        if height > page.screen.height and not page.texts("dialog"):
            (self.screenshots / f"{name}-whole.png").write_bytes(page.whole_picture(height))

    def conclude(self) -> None:
        check(not self.faults, "every screen is sound:\n" + "\n".join(self.faults))
