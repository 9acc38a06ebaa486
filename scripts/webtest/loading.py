"""What a guest's first visit downloads."""

from urllib.parse import urlsplit

from natlab.checks import check
from natlab.daemon import Daemon

from .games import lan_url

MOST_BYTES = 1_300_000
# The files that are fetched only for a review or a puzzle.
COACH = "coach"


def first_load_bytes(host: Daemon) -> int:
    """Every file of the page but the coach's, as a daemon sends it, with its headers."""
    place, size = urlsplit(lan_url(host)), 0
    names = host("web", "--export", host.home.with_suffix(".page"))["files"]
    for name in (name for name in names if not name.startswith(COACH)):
        head = f"GET /{name} HTTP/1.0\r\nHost: {place.netloc}\r\nAccept-Encoding: gzip\r\n\r\n"
        with host.host.dial(host.host.address, place.port or 80) as connection:
            connection.sendall(head.encode())
            answer = connection.makefile("rb").read()
        check(answer.split()[1] == b"200", f"{name} is served")
        size += len(answer)
    return size
