"""The command line, and what must be built or fetched before the sandbox closes the network."""

import argparse
import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from natlab import launcher, runner
from natlab.checks import Failed, Skipped
from natlab.lab import Lab, Scenario

from .club import Club
from .scenarios import PLAYS
from .stage import Materials, Stage

AXE = "axe-core@4.14.1"
TARGET = launcher.ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
Play = Callable[[Stage], None]


def parse(parser: argparse.ArgumentParser, plays: dict[str, Play]) -> argparse.Namespace:
    words = "serve these files, from scripts/build-page (default: those in the binary)"
    parser.add_argument("--page", type=Path, metavar="DIR", help=words)
    options = launcher.parse(parser, plays)
    if options.page and not (options.page / "index.html").is_file():
        parser.error(f"{options.page} holds no page; fill it with scripts/build-page")
    options.page = options.page and options.page.resolve()
    return options


def named(*plays: Play) -> dict[str, Play]:
    return {play.__name__.replace("_", "-"): play for play in plays}


def summaries(plays: dict[str, Play]) -> dict[str, str]:
    return {name: (play.__doc__ or "").splitlines()[0] for name, play in plays.items()}


def obstacle() -> str | None:
    if not (shutil.which("chromedriver") and shutil.which("chromium-headless-shell")):
        return "it needs Chromium (Debian's chromium-driver and chromium-headless-shell)"
    return launcher.obstacle()


def binary(options: argparse.Namespace, *flags: str) -> Path:
    if options.binary:
        return Path(options.binary).resolve()
    if options.page:
        return launcher.build(*flags)
    subprocess.run([launcher.ROOT / "scripts" / "build-page", TARGET / "site"], check=True)
    os.environ["BENBEN_SITE_DIR"] = str(TARGET / "site")
    return launcher.build("--features=benben/web", *flags)


def fetch_axe() -> Path | None:
    directory = TARGET / AXE
    script = directory / "node_modules" / "axe-core" / "axe.min.js"
    if not script.exists() and shutil.which("npm"):
        install = ["npm", "install", "--silent", "--ignore-scripts", f"--prefix={directory}", AXE]
        if subprocess.run(install, check=False).returncode != 0:
            sys.exit(f"npm could not install {AXE}")
    return script if script.exists() else None


def staged(play: Play, club: Club, materials: Materials) -> Scenario:
    @functools.wraps(play)
    def in_lab(lab: Lab) -> None:
        stage = Stage(lab, club, materials)
        try:
            play(stage)
            stage.finish()
        except Skipped:
            stage.abandon()
            raise
        except Exception as error:
            raise Failed(f"the pages at that moment:{stage.abandon()}") from error

    return Scenario.of(in_lab)


def main() -> int:
    plays = named(*PLAYS)
    description = "Uses the page in real browsers, in network namespaces of its own."
    parser = launcher.command_line("scripts/test-web", description, summaries(plays), jobs=3)
    words = "save a picture of every screen, in phone-screens and desktop-screens"
    parser.add_argument("--screenshots", type=Path, metavar="DIR", help=words)
    parser.add_argument("--axe", type=Path, help=argparse.SUPPRESS)
    options = parse(parser, plays)
    if launcher.has_entered(options):
        runner.prepare()
        club, materials = Club(), Materials(options.page, options.axe, options.screenshots)
        chosen = [staged(plays[name], club, materials) for name in options.names]
        return runner.run(chosen, options.binary, options.jobs, options.logs)
    if reason := obstacle():
        return launcher.excuse("THE BROWSER TESTS", reason, options)
    flags = [f"--binary={binary(options)}"]
    if axe := fetch_axe():
        flags.append(f"--axe={axe}")
    return launcher.enter(*flags)
