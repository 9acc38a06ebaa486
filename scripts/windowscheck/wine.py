"""Building for Windows, and a throwaway Wine to run the result in."""

import contextlib
import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
TARGET = "x86_64-pc-windows-gnu"
COMPILER = "x86_64-w64-mingw32-gcc"
PACKAGES = ("gcc-mingw-w64-x86-64-win32", "wine", "wine64")
CROSS_CARGO = (str(REPOSITORY / "scripts" / "with-target"), TARGET, "cargo")


@dataclass(frozen=True)
class Programs:
    linux: Path
    exe: Path
    # A script that runs `exe` under Wine.
    windows: Path


def install() -> None:
    if shutil.which(COMPILER) and shutil.which("wine"):
        return
    root = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    command = [*apt, "install", "--no-install-recommends", *PACKAGES]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def build_for_linux() -> Path:
    return build("cargo")


def build_for_windows() -> Path:
    return build(*CROSS_CARGO)


def build(*cargo: str) -> Path:
    command = [*cargo, "build", "--locked", "--workspace", "--bin=benben"]
    command.append("--message-format=json-render-diagnostics")
    done = subprocess.run(command, cwd=REPOSITORY, stdout=subprocess.PIPE, check=True)
    messages = map(json.loads, done.stdout.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def run_tests(*packages: str) -> None:
    command = [*CROSS_CARGO, "test", "--locked", "--quiet", "--tests"]
    command += [f"--package={package}" for package in packages]
    runner = {f"CARGO_TARGET_{TARGET.upper().replace('-', '_')}_RUNNER": "wine"}
    subprocess.run(command, cwd=REPOSITORY, env=os.environ | runner, check=True)


def quietly(*command: object) -> None:
    """Wine's own processes outlive the command, so they must hold no pipe of ours."""
    nowhere = subprocess.DEVNULL
    words = list(map(str, command))
    subprocess.run(words, stdin=nowhere, stdout=nowhere, stderr=nowhere, check=True)


@contextlib.contextmanager
def session(exe: Path, linux: Path) -> Iterator[Programs]:
    """Until it ends, `wine` means one with a drive and a registry of its own."""
    with tempfile.TemporaryDirectory(prefix="benben-wine-") as directory:
        prefix = Path(directory)
        # Without the overrides, Wine offers to download Mono and Gecko.
        os.environ.update(WINEPREFIX=directory, WINEDLLOVERRIDES="mscoree=;mshtml=")
        os.environ.update(WINEDEBUG="-all", LC_ALL="C.UTF-8")
        try:
            quietly("wineserver", "--persistent")
            quietly("wineboot", "--init")
            library = prefix / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
            if not library.exists():
                source = Path(__file__).with_name("bcryptprimitives.c")
                quietly(COMPILER, "-shared", "-o", library, source, "-ladvapi32")
            script = prefix / "benben"
            script.write_text(f'#!/bin/sh\nexec wine {shlex.quote(str(exe))} "$@"\n')
            script.chmod(0o755)
            yield Programs(linux, exe, script)
        finally:
            subprocess.run(["wineserver", "--kill"], check=False)
            subprocess.run(["wineserver", "--wait"], check=False)
