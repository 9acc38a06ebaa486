"""A tour of every screen, on a guest's phone and on the owner's desktop."""

from natlab.daemon import Daemon

from ..audit import Audit
from ..games import Game, lan_url
from ..page import Page, spot
from ..stage import Stage
from ..tab import ESCAPE

# Two games between bots. In the first, Black wins with K9 J10 L11 L10.
CLIMB = """
    M4 C9 J16 Q11 R10 D9 L4 J15 M6 D10 J14 P12 M5 C10 K14 O11 L8 B10 K15 M8 H15 C11 M10 K7
    L5 D8 J12 M9 J13 E9 K8 N10 N5 E10 K13 N7 K12 L6 C8 N9 L7 B9 L13 N8 K6 L12 H12 O8
    N6 J9 K11 L9 H13 O9 K5 D7"""
RACE = """
    a3-c3 a6-c6 f8-f6 h3-f3 a2-c4 a7-c3 g7-e5 h2-b6 b1-f5 b7-f5 f6-b2 g2-e6
    c1-c2 c3-d4@2 b2-a1@2 f1-e2 b2-f6 f5-h1@2 e5-c3 f3-b7 c4-g6 a8-b7 h7-b1 g1-g2
    c2-e4 b7-h1@2 h6-f6 b7-a8 f5-h7 a8-b7 h8-f6 h1-b7 h7-h8 d4-e3 b1-a1 e2-e4
    a1-b2 b8-b6 f6-e5@2-3 b7-a8@2 b2-f4 b7-h1 h8-g7 h1-b7 f6-h8 b6-h2@2 g7-e3 b7-a8"""


class Tour:
    """One person's way through the page. Another daemon offers the games, and seats the others."""

    def __init__(self, stage: Stage, page: Page, others: Daemon, url: str) -> None:
        self.stage, self.page, self.others, self.url = stage, page, others, url
        self.audit = Audit(stage.materials)

    def look(self, title: str, words: str = "", at: str = "main") -> None:
        self.page.sees(words, at=at)
        self.audit(self.page, title)

    def look_at_dialog(self, title: str, words: str) -> None:
        self.look(title, words, at="dialog[open]")
        self.page.hit(ESCAPE)
        self.page.loses_sight_of(at="dialog")

    def link(self, game: Game) -> str:
        return f"{self.url}#/join/{self.others('ticket', game.id)['ticket']}"

    def sit_in(self, title: str, opening: str, *names: str) -> Game:
        """Takes the first seat of a game in its middle."""
        flags = ["--clock", "15m+10s", "--opening", opening]
        game = Game(self.others, *flags, title=title, players=len(names) + 2)
        self.page.take_seat(self.link(game))
        self.page.sees(self.page.name, at=".players")
        for name in names:
            self.others("add", game.id, "--guest", name)
        self.page.has_turn()
        return game

    def run(self) -> None:
        self.look("home-empty", at=".welcome")
        self.gnaqush()
        self.eye_of_ra()
        self.lobby()
        self.offering()
        self.learning()
        self.mistakes()
        self.page.home()
        self.page.press("Friends", within="main")
        self.look("friends", "Omar", at=".row")
        self.page.press("Settings")
        self.look("settings", "Your public key")
        self.audit.conclude()

    def gnaqush(self) -> None:
        page = self.page
        game = self.sit_in("gnaqush", RACE, "Ben", "Cleo")
        self.others("chat", game.id, "Mind the stack on a8")
        page.say("I have seen it!")
        page.touch(spot("f4"))
        self.look("gnaqush", at=".stack.held")
        page.press("More…")
        self.look_at_dialog("menu", "Resign")
        page.more("Rules and marks")
        self.look_at_dialog("rules", "Nirvana")
        page.more("Add a friend", "Omar")
        self.others("draw", game.id)
        self.look("proposal", "draw", at=".urgent")
        page.press("Decline")
        page.more("Resume without someone")
        self.look("resume", "Resume as a new game")

    def eye_of_ra(self) -> None:
        page = self.page
        game = self.sit_in("eye-of-ra", CLIMB, "Ben", "Cleo", "Dev")
        self.others("chat", game.id, "That is a long way up")
        page.say("Nearly there")
        page.press("Only to my team")
        page.say("I take K9, then J10")
        self.look("eye-of-ra", at=".board")
        if page.screen.has_touch:
            page.aim("K9")
            self.look("eye-of-ra-aiming")
            page.aim("J8")
            page.press("Show the whole board")
            self.look("eye-of-ra-zoomed-out", at="[aria-label='Zoom in']")
        page.press("Show on a projector")
        self.look("projector", at=".projector .code")
        page.back()
        page.move("K9")
        game.reply("J10", "L11", "L10")
        self.look("result", "won", at="h1.over")
        record = page.save_record(self.stage.directory)
        page.press("Review")
        page.press("Previous move")
        self.look("review", "Move 59 of 60", at="#prompt")
        page.drop(record)
        self.look("record", at=".verified")

    def lobby(self) -> None:
        self.others("new", "gnaqush", "--public", "--clock", "5m+3s")
        private = Game(self.others, "--label", "Club night", players=3)
        self.page.visit(self.link(private))
        self.look("join", "You are invited to play")
        self.page.home()
        self.page.sees("open", at=".row")
        self.look("home", "private", at=".row")
        self.page.press("Knock")
        self.look("knock", at=".password")

    def offering(self) -> None:
        page = self.page
        page.home()
        page.press("New game", within="main")
        page.fill({"Game": "Eye of Ra", "Players": "5", "Start": "Waiting room"})
        page.press("The game's options")
        self.look("new-game", at="details[open]")
        page.press("Create the game")
        if page.screen.has_touch:
            self.look("relays", "Use relays?", at="dialog[open]")
            page.decline_relays()
        self.others("join", page.link())
        self.look("waiting-room", "At the door")
        page.press("Invite watchers")
        self.look_at_dialog("share", "Share this game")
        page.home()
        page.press("Invite phones")
        self.look("invite", at=".code")

    def learning(self) -> None:
        self.page.visit(f"{self.url}#/learn")
        self.look("courses", "Learn to play")
        self.page.press("Learn Gnaqush")
        self.look("lesson-gnaqush", at=".lesson")
        self.page.back()
        self.page.press("Learn Eye of Ra")
        self.page.place("K4")
        self.look("lesson-eye-of-ra", at=".lesson.done")

    def mistakes(self) -> None:
        page = self.page
        page.visit(f"{self.url}#/join/benben1cutshort")
        self.look("damaged-link", "This link is damaged")
        page.visit(f"{self.url}#/game/{'0' * 64}")
        self.look("missing-game", "That game is not here")
        page.home()
        page.press("Use a ticket")
        page.press("To play")
        self.look_at_dialog("prompt", "Paste the ticket")


def phone_screens(stage: Stage) -> None:
    """Every screen fits a guest's phone, and axe-core finds no fault, light or dark."""
    omar, page = stage.host("Omar"), stage.phone("Ann")
    page.visit(lan_url(omar))
    Tour(stage, page, omar, lan_url(omar)).run()


def desktop_screens(stage: Stage) -> None:
    """The same for the owner's page on a desktop."""
    daemon, page = stage.owner("Ann")
    lan_url(daemon)
    # On one computer they are neighbours, though the club's network carries no mDNS.
    omar = stage.daemon("Omar", host=daemon.host)
    url = page.address().partition("#")[0]
    tour = Tour(stage, page, omar, url)
    page.visit(url.replace("127.0.0.1", "localhost"))
    tour.look("locked", "not let in", at=".absence")
    page.visit(url)
    tour.run()
