"""What a guest's first visit downloads."""

from natlab.daemon import Daemon

from .games import Game
from .page import Page

MOST_BYTES = 1_300_000
# IPv4, and TCP with timestamps.
HEADER_BYTES = 52


def first_load_bytes(guest: Page, host: Daemon) -> int:
    """All that the host sends from its port for guests, up to a seat, but for TCP's own headers.

    The page's own list of what it has fetched would leave out whatever its workers fetch.
    """
    port = host("web", "--lan", "--no-open")["lan_url"].rstrip("/").rpartition(":")[2]
    host.host.filter("output", f"tcp sport {port} counter")
    Game.against(host, guest)
    rules = host.host.run("nft", "list", "table", "inet", "lab_output")
    packets, _, size = rules.split("counter packets ")[1].split()[:3]
    return int(size) - HEADER_BYTES * int(packets)
