"""Guests at a daemon that serves the local network."""

from natlab.checks import check

from ..games import Game, check_record, lan_url
from ..page import Page, spot
from ..stage import Stage

POINTED_AT = ".board .pointed:not([d=''])"


def five_players(stage: Stage) -> None:
    """Four phones and a daemon play Eye of Ra, talk as a team, and keep a record."""
    host = stage.host()
    game = Game(host, players=5)
    team = [stage.phone(name) for name in ("Ann", "Ben", "Cat", "Dev")]
    for guest in team:
        guest.take_seat(game.link())
        guest.sees(guest.name, at=".players")
    ann, ben, _, dev = team
    check(not ann.run("return isSecureContext"), "guests have only what plain http gives")

    ann.has_turn()
    ann.aim("J3")
    ann.aim("L3")
    ann.say("Here goes")
    dev.hears("Here goes")
    check(game.view()["ply"] == 0, "one tap places no stone")
    stones, answers = ["K4", "D10", "K16", "Q10"], ["K3", "C10", "K17", "R10"]
    for guest, stone in zip(team, stones):
        guest.move(stone)
    game.reply(*answers)
    ann.sees("Hana: R10", at="#announcement")

    check(not ann.texts(POINTED_AT), "nothing is pointed at yet")
    ben.press("Only to my team")
    ben.say("Climb together")
    ben.press("Point")
    ben.touch(spot("F10"))
    for teammate in team:
        teammate.hears("Climb together")
        teammate.sees(at=POINTED_AT)
    # What is said later, and to all, shows that White has had time to hear the rest.
    ben.press("Only to my team")
    ben.say("Good luck, White")
    game.hears("Good luck, White")
    heard = [line["text"] for line in host("chat", game.id)]
    check(heard == ["Here goes", "Good luck, White"], f"White hears only the table: {heard}")

    for guest in team[:-1]:
        guest.has_turn()
        guest.press("Pass")
    dev.give_up_by_passing()
    for guest in team:
        guest.sees_result("Hana won")
    record = ann.save_record(stage.directory)
    check_record(host, record, " ".join(stones + answers + ["pass"] * 4))
    check("Climb together" not in record.read_text(), "the record has no team chat")


def knock(guest: Page, host: Page, answer: str) -> None:
    guest.sees(at=".password")
    host.press("Answer")
    host.sees(guest.texts(".password")[0], at="dialog")
    host.press(answer)


def guests_offer(stage: Stage) -> None:
    """A guest offers games to another, and a private one lets in only those meant."""
    url = lan_url(stage.daemon("Hana"))
    ann, ben, eve = (stage.phone(name) for name in ("Ann", "Ben", "Eve"))
    for guest in (ann, ben, eve):
        guest.visit(url)
    ann.offer({"Game": "Gnaqush", "Lobby": "Public"})
    ann.give_name()
    ann.decline_relays()
    ben.press("Join")
    ben.give_name()
    ann.move("b2-c3")
    ben.move("g7-f6")
    ann.sees_move("g7-f6")

    ann.home()
    ann.offer({"Game": "Eye of Ra"}, handicap="0")
    eve.sees("private", at=".row")
    check(eve.texts(".row button") == ["Knock"], "a private game can only be knocked at")
    eve.press("Knock")
    eve.give_name()
    knock(eve, ann, "Turn them away")
    eve.sees("You were not let in")
    ben.home()
    ben.press("Knock")
    knock(ben, ann, "Let them in")
    ann.move("K4")
    ben.move("K3")
    check(ann.texts(".players .name") == ["Ann", "Ben"], "only Ben was let in")


def guest_and_bot(stage: Stage) -> None:
    """A guest plays a bot that thinks in the browser, even once the host has gone."""
    host, ann = stage.host(), stage.phone("Ann")
    ann.visit(lan_url(host))
    ann.play_computer("Gnaqush")
    ann.move("b2-c3")
    ann.sees_moves(2)
    stage.expect_outage()
    host.stop()
    ann.press("Hint")
    ann.sees("Hint: ", at="#prompt")
    ann.move("a2-a1")
    ann.sees_moves(4)
