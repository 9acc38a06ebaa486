"""Host names, which every daemon in the sandbox looks up in the same file."""

import subprocess
from pathlib import Path

HOSTS = Path("/run/hosts")


def replace() -> None:
    """Only the sandbox sees the mount."""
    HOSTS.write_text("127.0.0.1 localhost\n")
    subprocess.run(["mount", "--bind", HOSTS, "/etc/hosts"], check=True)


def register(name: str, address: str) -> None:
    with HOSTS.open("a") as file:
        file.write(f"{address} {name}\n")
