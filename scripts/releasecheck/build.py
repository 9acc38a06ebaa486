"""Building the release from the git history, alone and on top of today's crates.

Everything is built in one scratch workspace that also holds today's crates, at their usual relative
paths. Cargo then picks the same features as for the tests, and reuses all that they built. The
release's crates get names and paths of their own, or cargo could take one of today's for them.
"""

import json
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RELEASE = "0a299a5"
REPOSITORY = Path(__file__).resolve().parents[2]
LIBRARIES = ("rules", "bots", "protocol", "export", "store", "network", "api")
# For each program, the crates that come from the release. The others are today's.
MIXES = {
    "released": (*LIBRARIES, "daemon", "tui", "cli"),
    "on-new-libraries": ("daemon", "tui", "cli"),
    "on-new-daemon": ("cli",),
}

Table = dict[str, Any]


@dataclass(frozen=True)
class Programs:
    old: Path
    new: Path
    on_new_libraries: Path
    on_new_daemon: Path


def build() -> Programs:
    """Raises `CalledProcessError` if the release's sources no longer compile."""
    metadata = output("cargo", "metadata", "--format-version=1", "--no-deps")
    target = Path(json.loads(metadata)["target_directory"])
    workspace = target / "check-release"
    shutil.rmtree(workspace, ignore_errors=True)
    workspace.mkdir(parents=True)
    mirror_repository(workspace, target)
    extract_release(workspace / "release")
    for mix, crates in MIXES.items():
        for crate in crates:
            write_package(workspace, mix, crate)

    names = ["benben", *(f"benben-{mix}" for mix in MIXES)]
    # Naming a test switches on the features of dev-dependencies, as `cargo test` did.
    targets = [*(f"--bin={name}" for name in names), "--test=version"]
    command = ["cargo", "build", "--workspace", f"--target-dir={target}", *targets]
    subprocess.run(command, cwd=workspace, check=True)
    new, old, on_new_libraries, on_new_daemon = (target / "debug" / name for name in names)
    return Programs(old, new, on_new_libraries, on_new_daemon)


def output(*command: str) -> bytes:
    return subprocess.run(command, cwd=REPOSITORY, stdout=subprocess.PIPE, check=True).stdout


def mirror_repository(workspace: Path, target: Path) -> None:
    for item in REPOSITORY.iterdir():
        if item != target and not item.name.startswith((".", "Cargo.")):
            (workspace / item.name).symlink_to(item)
    shutil.copy(REPOSITORY / "Cargo.lock", workspace)
    manifest = (REPOSITORY / "Cargo.toml").read_text()
    manifest = manifest.replace("members = [", 'members = ["mixes/*",', 1)
    (workspace / "Cargo.toml").write_text(manifest)


def extract_release(directory: Path) -> None:
    """The files keep the commit's time, so a second run compiles none of them again."""
    directory.mkdir()
    archive = output("git", "archive", RELEASE, "Cargo.toml", "crates", "config")
    subprocess.run(["tar", "-x"], input=archive, cwd=directory, check=True)


def write_package(workspace: Path, mix: str, crate: str) -> None:
    """Writes a manifest for one of the release's crates. Its sources stay as they are."""
    sources = workspace / "release" / "crates" / crate
    shared = tomllib.loads((workspace / "release" / "Cargo.toml").read_text())["workspace"]
    dependencies: Table = {}
    for name in tomllib.loads((sources / "Cargo.toml").read_text())["dependencies"]:
        sibling = name.removeprefix("benben-")
        if sibling == name:
            dependencies[name] = shared["dependencies"][name]
        elif sibling in MIXES[mix]:
            dependencies[name] = {"package": f"{mix}-{sibling}", "path": f"../{mix}-{sibling}"}
        else:
            dependencies[name] = {"workspace": True}
    package = {key: shared["package"][key] for key in ("version", "edition")}
    manifest: Table = {"package": {"name": f"{mix}-{crate}", **package}}
    if crate == "cli":
        manifest["bin"] = [{"name": f"benben-{mix}", "path": str(sources / "src" / "main.rs")}]
    else:
        manifest["lib"] = {"name": f"benben_{crate}", "path": str(sources / "src" / "lib.rs")}
    manifest["dependencies"] = dependencies

    directory = workspace / "mixes" / f"{mix}-{crate}"
    directory.mkdir(parents=True)
    lines = (f"{key} = {as_toml(value)}\n" for key, value in manifest.items())
    (directory / "Cargo.toml").write_text("".join(lines))


def as_toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value)
