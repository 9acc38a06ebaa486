"""The command line through which the lab runs these programs."""

import argparse
import asyncio
import json
import ssl
from pathlib import Path

import trustme

from . import INNER_PORT, fronts, servers, stranger


def make_authority(directory: Path) -> None:
    authority = trustme.CA()
    authority.cert_pem.write_to_path(str(directory / "authority.pem"))
    authority.private_key_pem.write_to_path(str(directory / "authority.key"))


def certified(directory: Path, names: list[str]) -> ssl.SSLContext:
    files = (directory / name for name in ("authority.pem", "authority.key"))
    authority = trustme.CA.from_pem(*(file.read_bytes() for file in files))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(*names).configure_cert(context)
    return context


async def serve(options: argparse.Namespace) -> None:
    tls = certified(options.directory, [options.name, options.address])
    has_front = options.front != "none"
    place = ("127.0.0.1", INNER_PORT) if has_front else (options.address, fronts.PORT)
    async with servers.SERVERS[options.server](*place):
        if has_front:
            await fronts.listen(options.front, tls, options.target)
        print("ready", flush=True)
        await asyncio.Event().wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("authority").add_argument("directory", type=Path)
    commands.add_parser("stored")
    add = commands.add_parser("serve").add_argument
    add("directory", type=Path, help="where the authority is")
    add("server", choices=servers.SERVERS)
    add("front", choices=("none", *fronts.FRONTS))
    add("name")
    add("address")
    add("--target", default="", help="the URL that a redirect names")

    options = parser.parse_args()
    match options.command:
        case "authority":
            make_authority(options.directory)
        case "stored":
            print(json.dumps(stranger.stored()))
        case _:
            asyncio.run(serve(options))


main()
