"""A guest's key and games: where they cannot be kept, and how they move."""

from natlab.checks import check

from ..browsers import ChromiumWithoutStorage
from ..games import Game, lan_url
from ..stage import Stage
from ..tab import PHONE

QUOTA_BYTES = 1 << 20
# Another database of the same site takes all that is left, in ever smaller pieces.
FILL = """
    const ended = (it) => new Promise((resolve) => {
        it.onsuccess = it.oncomplete = () => resolve(true);
        it.onabort = () => resolve(false);
    });
    const opening = indexedDB.open("ballast");
    opening.onupgradeneeded = () => opening.result.createObjectStore("rows", {autoIncrement: true});
    return ended(opening).then(async () => {
        for (let size = 1 << 16; size >= 1; ) {
            const writing = opening.result.transaction("rows", "readwrite");
            writing.objectStore("rows").add(crypto.getRandomValues(new Uint8Array(size)));
            if (!(await ended(writing))) size >>= 2;
        }
        opening.result.close();
    })"""


def storage_refused(stage: Stage) -> None:
    """A browser that will not store says so, and takes no seat."""
    game = Game(stage.host())
    ann = stage.tab("Ann", stage.browser(ChromiumWithoutStorage), PHONE)
    ann.visit(game.link())
    ann.sees("will not store your games", at=".absence")
    ann.take_seat(game.link())
    ann.sees("nothing is signed", at=".notice")
    names = [player["name"] for player in game.view()["players"]]
    check(names == [None, "Hana"] and not game.host("peers"), "the host has heard from nobody")


def storage_full(stage: Stage) -> None:
    """A browser that is full says so and signs nothing, and plays on once it has room."""
    host, ann = stage.host(), stage.phone("Ann")
    origin = lan_url(host).rstrip("/")
    ann.devtools("Storage.overrideQuotaForOrigin", origin=origin, quotaSize=QUOTA_BYTES)
    game = Game.against(host, ann)
    stage.expect("storage is full")
    ann.run(FILL)
    ann.place("K4")
    ann.sees("storage is full", at="#prompt")
    check(game.view()["ply"] == 0, "the host has no move")

    ann.devtools("Storage.overrideQuotaForOrigin", origin=origin)
    # Had the first stone been signed, this other one would be a second signature.
    game.round(ann, "L4", "L3")
    game.finish(ann, "L4 L3")


def backups(stage: Stage) -> None:
    """A game moves from a guest to a daemon, and from that daemon to another guest."""
    host, ann = stage.host(), stage.phone("Ann")
    game = Game.against(host, ann)
    game.round(ann, "K4", "K3")
    ann.press("Settings")
    ann.press("Save a backup")
    backup = ann.saved("benben-backup.tar", stage.directory)
    ann.close()

    laptop = stage.daemon("Ann")
    settings = (laptop.home / "benben.toml").read_text()
    laptop.restore(backup)
    (laptop.home / "benben.toml").write_text(settings)
    laptop.start()
    check(laptop.status["key"] == game.view()["players"][0]["key"], "the daemon has Ann's key")
    laptop("join", game.link())
    laptop("move", game.id, "L4")
    game.reply("L3")
    backup = stage.directory / "laptop.tar"
    laptop("backup", backup)
    laptop.stop()

    tablet = stage.phone("Tablet")
    tablet.visit(lan_url(host))
    tablet.press("Settings")
    tablet.sees("Your public key")
    tablet.upload(backup)
    tablet.touch("a.summary")
    game.round(tablet, "M4", "M3")
    game.finish(tablet, "K4 K3 L4 L3 M4 M3")
