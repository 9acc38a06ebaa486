"""The page's benchmarks. They print figures, and a miss fails nothing."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from natlab import launcher, runner

from ..club import Club
from ..launcher import TARGET, binary, named, obstacle, parse, staged, summaries
from ..stage import Materials
from .moving import move
from .seating import seat


def main() -> int:
    plays = named(seat, move)
    description = "Measures the page in Chromium, beside its floors."
    parser = launcher.command_line("scripts/bench-web", description, summaries(plays), jobs=1)
    parser.add_argument("--disk", type=Path, help=argparse.SUPPRESS)
    options = parse(parser, plays)
    if launcher.has_entered(options):
        runner.prepare()
        # The lab keeps homes in memory, where a sync would cost nothing.
        subprocess.run(["mount", "--bind", "--mkdir", options.disk, "/run/nat-lab"], check=True)
        club, materials = Club(Path("/run/nat-lab/club")), Materials(options.page)
        chosen = [staged(plays[name], club, materials) for name in options.names]
        return runner.run(chosen, options.binary, options.jobs, options.logs)
    if reason := obstacle():
        return launcher.excuse("THE BENCHMARK", reason, options)
    program = binary(options, "--release")
    TARGET.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=TARGET) as disk:
        return launcher.enter(f"--binary={program}", f"--disk={disk}")
