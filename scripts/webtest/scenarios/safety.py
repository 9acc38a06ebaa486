"""The guards between a guest, another website and the owner's games."""

from urllib.parse import urlsplit

from natlab import hosts_file
from natlab.checks import check
from natlab.daemon import Daemon

from ..games import Game, lan_url
from ..page import Page
from ..stage import Stage

# Opens `calls` as the owner's page does, and gives the first answer, or null.
CALL = """
    const [url, secret] = arguments;
    const socket = new WebSocket(url);
    return new Promise((resolve) => {
        socket.onopen = () => socket.send(secret);
        socket.onmessage = ({ data }) => resolve(JSON.parse(data));
        socket.onclose = () => resolve(null);
    }).finally(() => socket.close())"""
FRAME = """
    const frame = document.body.appendChild(document.createElement("iframe"));
    return new Promise((resolve) => {
        frame.onload = () => resolve();
        frame.src = arguments[0];
    })"""
# Adds an element as a fault in the page might, and gives the rule that stops it.
INJECT = """
    const [tag, properties] = arguments;
    return new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (it) => resolve(it.effectiveDirective));
        const element = Object.assign(document.createElement(tag), properties);
        window.ran = element.onload = element.onerror = () => setTimeout(resolve, 5000, null);
        document.head.append(element);
    })"""
NAME = "<img src=x>&amp;"
CHAT = "<script>alert(1)</script><b>hi</b>"


def logs(page: Page, words: str) -> bool:
    """The console says who has refused: the daemon, and not some rule of the browser's own."""
    return any(words in line for line in page.browser.console())


def calls_guarded(stage: Stage) -> None:
    """Even with the secret, neither a guest nor another website reaches the owner's calls."""
    daemon, hana = stage.owner()
    own = urlsplit(daemon("web", "--no-open")["url"])
    secret, calls = own.fragment.removeprefix("secret="), f"ws://{own.netloc}/calls"
    check("here" in hana.run(CALL, calls, secret), "the owner's page is let in")
    check(hana.run(CALL, calls, "0" * len(secret)) == {"away": "locked"}, "a guess is not")

    ann, guests = stage.phone("Ann"), urlsplit(lan_url(daemon))
    ann.visit(f"{guests.geturl()}#{own.fragment}")
    ann.press("Settings")
    key = ann.value("input[readonly]")
    check(len(key) == 64 and key != daemon.status["key"], "a guest has a key of its own")
    check(ann.run(CALL, f"ws://{guests.netloc}/calls", secret) is None, "guests have no calls")
    check(logs(ann, "404"), "the guests' port has no such path")

    (stage.directory / "other").mkdir()
    (stage.directory / "other" / "index.html").write_text("<link rel=icon href=data:,>Another site")
    stage.website(daemon.host, stage.directory / "other")
    ann.visit(f"http://{daemon.host.address}/")
    across = f"ws://{daemon.host.address}:{own.port}/calls"
    check(ann.run(CALL, across, secret) is None, "the owner's port is closed to the network")
    check(logs(ann, "ERR_CONNECTION_REFUSED"), "nothing listens there")

    hana.visit("http://127.0.0.1/")
    check(hana.run(CALL, calls, secret) is None, "another website is turned away")
    check(logs(hana, "403"), "the daemon has refused its origin")
    hana.run(FRAME, own.geturl())
    check(logs(hana, "frame-ancestors"), "another website cannot frame the page")
    hosts_file.register("rebound.test", "127.0.0.1")
    stage.expect("421")
    hana.visit(f"http://rebound.test:{own.port}/#{own.fragment}")
    hana.sees("not served under this name")

    hana.visit(f"http://localhost:{own.port}/")
    hana.sees("not let in to your games", at=".absence")


def text_stays_text(stage: Stage) -> None:
    """Names and chat that look like markup are shown as typed, and the policy stops a script."""
    daemon, hana = stage.owner()
    guest = stage.phone(NAME)
    url = lan_url(daemon)
    game = Game(daemon, "--label", CHAT)
    guest.take_seat(game.link())
    guest.has_turn()
    guest.say(CHAT)
    hana.sees(NAME, at="a.summary")
    hana.sees(CHAT, at="a.summary")
    hana.touch("a.summary")
    for page in (hana, guest):
        page.hears(f"{NAME} {CHAT}")
        page.sees(NAME, at=".players .name")
        check(not page.texts("main :is(script, b, img)"), "no element was made of them")
    check(not hana.browser.console() + guest.browser.console(), "the policy had nothing to stop")

    # A static host sends no policy, so the page must carry its own.
    server, elsewhere = stage.club.computer(), stage.desktop("Ben")
    daemon("web", "--export", stage.directory / "public")
    stage.website(server, stage.directory / "public")
    elsewhere.visit(f"http://{server.address}/")
    elsewhere.sees(at=".welcome")
    stage.expect("Content Security Policy")
    for page, other in ((hana, url), (guest, f"http://{server.address}/"), (elsewhere, url)):
        inline = page.run(INJECT, "script", {"text": "ran()"})
        foreign = page.run(INJECT, "img", {"src": f"{other}icon.svg"})
        stopped = [inline, foreign]
        check(stopped == ["script-src-elem", "img-src"], f"{page.name}'s policy holds: {stopped}")
        page.close()


def web_listeners(daemon: Daemon) -> set[str]:
    """Every TCP listener on a daemon's computer, but for those of libp2p."""
    for_peers = {it.split("/")[4] for it in daemon.status["addresses"] if "/tcp/" in it}
    places = (line.split()[3] for line in daemon.host.run("ss", "-ltnH").splitlines())
    return {place for place in places if place.rpartition(":")[2] not in for_peers}


def only_when_asked(stage: Stage) -> None:
    """Nothing listens for browsers until it is asked to, or after it is told to stop."""
    daemon = stage.daemon("Hana")
    check(not web_listeners(daemon), "a new daemon listens only for peers")
    own = f"127.0.0.1:{urlsplit(daemon('web', '--no-open')['url']).port}"
    check(web_listeners(daemon) == {own}, "the owner's page is on loopback alone")
    guests = f"0.0.0.0:{urlsplit(lan_url(daemon)).port}"
    check(web_listeners(daemon) == {own, guests}, "guests have one more port")
    daemon("web", "--stop")
    check(not web_listeners(daemon), "both are closed")
    daemon.stop()
    daemon.start()
    check(not web_listeners(daemon), "they stay closed after a restart")
