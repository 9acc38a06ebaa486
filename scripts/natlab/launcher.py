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
from pathlib import Path

from . import runner
from .scenarios import SCENARIOS

TOOLS = ("conntrack", "ip", "mount", "nft", "nsenter", "sysctl", "unshare")
UNAVAILABLE = 77
INTERRUPTED = 130


def parse() -> argparse.Namespace:
    listing = "\n".join(f"  {name:18}{each.summary}" for name, each in SCENARIOS.items())
    parser = argparse.ArgumentParser(
        prog="scripts/nat-lab",
        description="Plays real games between daemons in network namespaces of its own.",
        epilog=f"scenarios:\n{listing}\n\nIt exits with {UNAVAILABLE} if it cannot run here.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="SCENARIO", help="those to run (default: all)")
    add("--binary", type=Path, help="the benben to run (default: build it with cargo)")
    add("--jobs", type=int, default=8, metavar="N", help="scenarios at once (default: 8)")
    add("--logs", type=Path, metavar="DIR", help="keep the daemons' logs in DIR")
    add("--allow-skip", action="store_true", help="exit with 0 if it cannot run here")
    add("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in SCENARIOS]:
        parser.error(f"no scenario is called {unknown[0]}; --help lists them")
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    if options.binary and not (options.binary.is_file() and os.access(options.binary, os.X_OK)):
        parser.error(f"{options.binary} is not a program; build it with `cargo build`")
    return options


def sandbox() -> list[str]:
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    return ["unshare", *as_root, "--net", "--pid", "--mount-proc", "--kill-child"]


def obstacle() -> str | None:
    """Why the lab cannot run on this computer, if it cannot."""
    if sys.platform != "linux":
        return "it needs Linux"
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        return f"it needs {', '.join(missing)} (conntrack, iproute2, nftables, procps, util-linux)"
    trial = "ip link add type veth && ip link add type bridge && nft add table ip nat"
    probe = subprocess.run([*sandbox(), "sh", "-c", trial], capture_output=True, check=False)
    if probe.returncode != 0:
        return f"network namespaces are not available ({probe.stderr.decode().strip()})"
    return None


def build() -> Path:
    """Builds the binary and the lab's own tool, wherever cargo is set to put them."""
    command = ["cargo", "build", "--locked", "--message-format=json-render-diagnostics"]
    command += ["--workspace", "--bin=benben", "--example=stock-hub"]
    root = Path(__file__).resolve().parents[2]
    built = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=False)
    if built.returncode != 0:
        sys.exit("nat-lab: the build failed")
    messages = map(json.loads, built.stdout.splitlines())
    programs = (Path(each["executable"]) for each in messages if each.get("executable"))
    return next(program for program in programs if program.name == "benben")


def main() -> int:
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    options = parse()
    if options.inside and os.getpid() == 1:
        # Ctrl-C is for the launcher, and the first process ignores what it does not handle.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        chosen = [SCENARIOS[name] for name in dict.fromkeys(options.names or SCENARIOS)]
        return runner.run(chosen, options.binary, options.jobs, options.logs)
    if reason := obstacle():
        rule = "!" * 72
        print(f"{rule}\nTHE NAT LAB DID NOT RUN: {reason}.\n{rule}", file=sys.stderr)
        return 0 if options.allow_skip else UNAVAILABLE
    binary = (options.binary or build()).resolve()
    inside = [sys.executable, sys.argv[0], "--inside", *sys.argv[1:], f"--binary={binary}"]
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    with subprocess.Popen([*sandbox(), *inside]) as lab:
        try:
            return lab.wait()
        except KeyboardInterrupt:
            lab.kill()
            return INTERRUPTED
