"""The command line, and the sandbox that the lab runs in.

The lab runs in network, mount and process namespaces of its own. When its first process ends, for
whatever reason, the kernel removes every host, rule, file and daemon that it made.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from . import runner
from .scenarios import SCENARIOS

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ("conntrack", "ip", "mount", "nft", "nsenter", "sysctl", "unshare")
UNAVAILABLE = 77
INTERRUPTED = 130


def command_line(
    program: str, description: str, summaries: dict[str, str], jobs: int
) -> argparse.ArgumentParser:
    """The arguments of any script that runs scenarios in the sandbox."""
    listing = "\n".join(f"  {name:18}{summary}" for name, summary in summaries.items())
    parser = argparse.ArgumentParser(
        prog=program,
        description=description,
        epilog=f"scenarios:\n{listing}\n\nIt exits with {UNAVAILABLE} if it cannot run here.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="SCENARIO", help="those to run (default: all)")
    add("--binary", type=Path, help="the benben to run (default: build it with cargo)")
    add("--jobs", type=int, default=jobs, metavar="N", help=f"scenarios at once (default: {jobs})")
    add("--logs", type=Path, metavar="DIR", help="keep the logs in DIR")
    add("--allow-skip", action="store_true", help="exit with 0 if it cannot run here")
    add("--inside", action="store_true", help=argparse.SUPPRESS)
    return parser


def parse(parser: argparse.ArgumentParser, known: Collection[str]) -> argparse.Namespace:
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"no scenario is called {unknown[0]}; --help lists them")
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    if options.binary and not (options.binary.is_file() and os.access(options.binary, os.X_OK)):
        parser.error(f"{options.binary} is not a program; build it with `cargo build`")
    options.names = list(dict.fromkeys(options.names or known))
    return options


def sandbox() -> list[str]:
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    return ["unshare", *as_root, "--net", "--pid", "--mount-proc", "--kill-child"]


def obstacle() -> str | None:
    """Why the lab cannot run on this computer, if it cannot."""
    if sys.platform != "linux":
        return "it needs Linux"
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        return f"it needs {', '.join(missing)} (conntrack, iproute2, nftables, procps, util-linux)"
    trial = "ip link add type veth && ip link add type bridge && nft add table ip nat"
    probe = subprocess.run([*sandbox(), "sh", "-c", trial], capture_output=True, check=False)
    if probe.returncode != 0:
        return f"network namespaces are not available ({probe.stderr.decode().strip()})"
    return None


def excuse(what: str, reason: str, options: argparse.Namespace) -> int:
    rule = "!" * 72
    print(f"{rule}\n{what} DID NOT RUN: {reason}.\n{rule}", file=sys.stderr)
    return 0 if options.allow_skip else UNAVAILABLE


def build(*flags: str) -> Path:
    """Builds the binary, wherever cargo is set to put it."""
    command = ["cargo", "build", "--locked", "--message-format=json-render-diagnostics"]
    command += ["--workspace", "--bin=benben", *flags]
    built = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if built.returncode != 0:
        sys.exit("the build failed")
    messages = map(json.loads, built.stdout.splitlines())
    programs = (Path(each["executable"]) for each in messages if each.get("executable"))
    return next(program for program in programs if program.name == "benben")


def enter(*flags: str) -> int:
    """Runs this script again in the sandbox, with some more flags."""
    inside = [sys.executable, sys.argv[0], "--inside", *sys.argv[1:], *flags]
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    with subprocess.Popen([*sandbox(), *inside]) as lab:
        try:
            return lab.wait()
        except KeyboardInterrupt:
            lab.kill()
            return INTERRUPTED


def has_entered(options: argparse.Namespace) -> bool:
    if not (options.inside and os.getpid() == 1):
        return False
    # Ctrl-C is for the launcher, and the first process ignores what it does not handle.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return True


def main() -> int:
    description = "Plays real games between daemons in network namespaces of its own."
    summaries = {name: scenario.summary for name, scenario in SCENARIOS.items()}
    options = parse(command_line("scripts/nat-lab", description, summaries, jobs=8), SCENARIOS)
    if has_entered(options):
        runner.prepare()
        chosen = [SCENARIOS[name] for name in options.names]
        return runner.run(chosen, options.binary, options.jobs, options.logs)
    if reason := obstacle():
        return excuse("THE NAT LAB", reason, options)
    binary = options.binary or build("--example=stock-hub")
    return enter(f"--binary={binary.resolve()}")
