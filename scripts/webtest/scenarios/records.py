"""Records that are dropped on the page."""

import json

from natlab.checks import check

from ..stage import Stage


def dropped_records(stage: Stage) -> None:
    """With no daemon, the page verifies a record, steps through it, and refuses a forgery."""
    daemon, server = stage.daemon("Hana"), stage.club.computer()
    game = daemon("new", "eye-of-ra", "--guest", "Zoë")["id"]
    for move in ("K4", "K3", "pass"):
        daemon("move", game, move, "--yes")
    record = stage.directory / "record.json"
    daemon("export", game, "--output", record)
    daemon("web", "--export", stage.directory / "public")
    daemon.stop()
    stage.website(server, stage.directory / "public")

    text = record.read_text()
    forged, mailed = stage.directory / "forged.json", stage.directory / "mailed.json"
    forged.write_text(text.replace("K3", "L3"))
    check(json.loads(forged.read_text()) != json.loads(text), "the forgery differs")
    mailed.write_text(text, encoding="utf-8-sig", newline="\r\n")

    ann = stage.desktop("Ann")
    ann.visit(f"http://{server.address}/")
    ann.sees("Check a record")
    ann.drop(forged)
    ann.sees("does not verify", at=".notice")
    check(not ann.texts(".verified"), "a forgery is not shown")
    ann.drop(record)
    ann.sees("Verified", at=".verified")
    ann.press("Previous move")
    ann.sees("Move 2 of 3", at="#prompt")
    ann.home()
    ann.upload(mailed)
    ann.sees_result("Zoë")
    ann.reload()
    ann.sees("Verified", at=".verified")
