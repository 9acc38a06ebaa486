"""A guest's first visit."""

import time
from statistics import median

from natlab.checks import check
from natlab.topology import Host

from ..games import Game
from ..loading import MOST_BYTES, first_load_bytes
from ..stage import Stage
from ..tab import PHONE
from .figures import beside, verdict

RUNS = 7
LINK = "tbf rate 10mbit burst 16k latency 200ms"
# A guest who types a name in no time. The page's clock starts as the link is opened.
HASTY_GUEST = """
    window.seated = new Promise((resolve) => new MutationObserver(() => {
        const field = document.querySelector("form.stacked input");
        if (field && !window.hasAsked) {
            window.hasAsked = true;
            field.value = "Ann";
            field.form.requestSubmit();
        }
        const names = [...document.querySelectorAll(".players .name")];
        if (names.some((name) => name.textContent === "Ann")) resolve(performance.now());
    }).observe(document, { subtree: true, childList: true, characterData: true }))"""


def download_ms(client: Host, server: Host, size: int) -> float:
    with client.dial(server.address, 80) as connection, connection.makefile("rb") as answer:
        began = time.perf_counter()
        connection.sendall(b"GET /bytes HTTP/1.0\r\n\r\n")
        check(len(answer.read()) > size, "the whole file has come")
        return 1000 * (time.perf_counter() - began)


def seat(stage: Stage) -> None:
    """The first load, and the time from opening a link to a seat at 10 Mbit/s."""
    host = stage.host()
    size = first_load_bytes(host)
    (stage.directory / "bytes").write_bytes(bytes(size))
    stage.website(host.host, stage.directory)
    host.host.run("tc", "qdisc", "add", "dev", "eth0", "root", *LINK.split())

    seats, downloads = [], []
    for _ in range(RUNS):
        # Only a new browser has nothing cached and nothing compiled.
        browser = stage.browser(is_new=True)
        guest, link = stage.tab("Ann", browser, PHONE), Game(host).link()
        guest.devtools("Page.addScriptToEvaluateOnNewDocument", source=HASTY_GUEST)
        downloads.append(download_ms(browser.host, host.host, size))
        guest.visit(link)
        seats.append(guest.run("return seated"))
        guest.close()
    stage.lab.timings += [
        f"First load: {size:,} bytes ({verdict(size, MOST_BYTES)} {MOST_BYTES:,})",
        beside("From the link to a seat", median(seats), median(downloads), target=2),
    ]
