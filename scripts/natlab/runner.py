"""Runs scenarios side by side, and reports on each."""

import shutil
import subprocess
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from . import hosts_file
from .checks import Skipped
from .lab import Lab, Scenario

LOG_LINES = 15


def attempt(scenario: Scenario, binary: Path, logs: Path | None) -> tuple[str, str]:
    """Gives the verdict, and the text to show for it."""
    began, verdict, details = time.monotonic(), "ok", ""
    with Lab(scenario.name, binary) as lab:
        try:
            scenario.play(lab)
            lab.check_daemons()
        except Skipped as reason:
            verdict, details = "SKIPPED", f"\n    THIS SCENARIO DID NOT RUN: {reason}"
        except Exception:  # noqa: BLE001 (whatever went wrong, the other scenarios go on)
            verdict, details = "FAILED", f"\n{traceback.format_exc()}"
            for daemon in lab.daemons:
                tail = "\n".join(daemon.log().splitlines()[-LOG_LINES:])
                details += f"--- {daemon.name}\n{tail}\n"
    details = "".join(f"\n{'':34}{timing}" for timing in lab.timings) + details
    if logs:
        logs.mkdir(parents=True, exist_ok=True)
        for log in lab.directory.glob("*.log"):
            shutil.copy(log, logs / f"{scenario.name}-{log.name}")
    seconds = time.monotonic() - began
    return verdict, f"{verdict:8}{scenario.name:18}{seconds:4.0f} s  {scenario.summary}{details}"


def prepare() -> None:
    # Only the sandbox sees this mount. It holds the namespaces' names and the daemons' homes.
    subprocess.run(["mount", "-t", "tmpfs", "nat-lab", "/run"], check=True)
    # libfaketime leaves files there.
    subprocess.run(["mount", "-t", "tmpfs", "nat-lab", "/dev/shm"], check=True)
    hosts_file.replace()


def run(scenarios: list[Scenario], binary: Path, jobs: int, logs: Path | None) -> int:
    began, verdicts = time.monotonic(), Counter[str]()
    with ThreadPoolExecutor(jobs) as pool:
        attempts = [pool.submit(attempt, each, binary, logs) for each in scenarios]
        for done in as_completed(attempts):
            verdict, text = done.result()
            verdicts[verdict] += 1
            print(text, flush=True)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
    print(f"{counts} in {time.monotonic() - began:.0f} s")
    return 1 if verdicts["FAILED"] else 0
