"""What must go on working between the release and today's program."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from natlab.checks import Failed, check, until

from .build import Programs
from .players import EYE_OF_RA, GNAQUSH, Game, Json, Player, run


class Stage:
    """The programs and the homes of one scenario."""

    def __init__(self, programs: Programs, directory: Path) -> None:
        self.programs, self.directory = programs, directory
        self.old, self.new = programs.old, programs.new
        self.both = (self.old, self.new)
        self.players: list[Player] = []

    def home(self, name: str, daemon: Path, client: Path | None = None) -> Player:
        self.players.append(Player(self.directory / name, daemon, client or daemon))
        return self.players[-1]

    def player(self, name: str, daemon: Path, client: Path | None = None) -> Player:
        player = self.home(name, daemon, client)
        player.start()
        return player

    def clear(self) -> None:
        for player in self.players:
            player.kill()


def play_both_games(stage: Stage, ann: Player, bob: Player) -> None:
    """Each hosts once, and one game has a clock."""
    for host, guest, terms in [(ann, bob, GNAQUSH), (bob, ann, (*EYE_OF_RA, "--clock", "1h+5s"))]:
        game = Game(host, guest, *terms)
        game.play_out()
        game.check_records(stage.both)


def old_against_new(stage: Stage) -> None:
    play_both_games(stage, stage.player("Ann", stage.old), stage.player("Bob", stage.new))


def each_client_drives_the_other_daemon(stage: Stage) -> None:
    ann = stage.player("Ann", stage.new, client=stage.old)
    bob = stage.player("Bob", stage.old, client=stage.new)
    play_both_games(stage, ann, bob)
    for player in (ann, bob):
        for command in ("games", "peers", "friends", "lobby", "challenges", "check", "name"):
            player(command)


def old_sources_on_new_crates(stage: Stage) -> None:
    ann = stage.player("Ann", stage.programs.on_new_libraries)
    play_both_games(stage, ann, stage.player("Bob", stage.programs.on_new_daemon))


def chat_and_agreements(stage: Stage) -> None:
    ann, bob = stage.player("Ann", stage.old), stage.player("Bob", stage.new)
    for asker, other in [(ann, bob), (bob, ann)]:
        game = Game(asker, other, *GNAQUSH, "--clock", "1h+5s")
        asker("chat", game.id, "Good luck")
        until("the line arrives", partial(other, "chat", game.id))
        game.play(1)
        for proposal, status in [("takeback", "playing"), ("draw", "finished")]:
            asker(proposal, game.id)
            until(f"the {proposal} is offered", partial(proposals, other, game))
            other("accept", game.id)
            asker.sees(game.id, ply=0, status=status)
        game.check_records(stage.both, ended_by="agreement")


def proposals(player: Player, game: Game) -> Json:
    return player("show", game.id)["proposals"]


def through_a_hub(stage: Stage, program: Path) -> None:
    hub = stage.home("Hub", program)
    hub.start(as_hub=True)
    ann, bob = stage.player("Ann", stage.old), stage.player("Bob", stage.new)
    for player in (ann, bob):
        player("hub", "add", hub.status["addresses"][0])

    for host, guest, terms in [(ann, bob, (*GNAQUSH, "--clock", "1d/move")), (bob, ann, EYE_OF_RA)]:
        game = Game(host, guest, *terms)
        game.play(2)
        hub.sees(game.id, ply=2)
        ann.stop()
        bob.stop()
        # With one player away at all times, only the hub can carry these moves.
        movers: set[Player] = set()
        while len(movers) < 2:
            mover = game.mover()
            mover.start()
            game.move()
            mover.sees(game.id, delivery="at_hub")
            mover.stop()
            movers.add(mover)
        ann.start()
        bob.start()
        game.play_out()
        game.check_records(stage.both)

    # Each in turn lets the clock run out.
    for late, other in [(ann, bob), (bob, ann)]:
        game = Game(late, other, *GNAQUSH, "--clock", "3s/move")
        other.sees(game.id, winners=[1])
        game.check_records(stage.both, ended_by="timeout")


def through_an_old_hub(stage: Stage) -> None:
    through_a_hub(stage, stage.old)


def through_a_new_hub(stage: Stage) -> None:
    through_a_hub(stage, stage.new)


def old_player_in_an_event(stage: Stage) -> None:
    ada, bob = stage.player("Ada", stage.new), stage.player("Bob", stage.old)
    bob("join", ada("event", "new", "gnaqush", "--play")["ticket"])
    until("Bob has signed up", lambda: len(ada("event", "show")["standings"]) == 2)
    (board,) = ada("event", "round")["rounds"][0]["boards"]
    until("Bob is offered his game", partial(bob, "challenges"))
    bob("accept", board["id"])
    bob.sees(board["id"], status="playing")
    bob("resign", board["id"], "--yes")
    until("the event is over", lambda: ada("event", "show")["status"] == "finished")
    check(ada("event", "show")["standings"][0]["name"] == "Ada", "Ada has won")


def old_player_refuses_a_later_option(stage: Stage) -> None:
    ann, bob = stage.player("Ann", stage.new), stage.player("Bob", stage.old)
    try:
        bob("join", ann("new", *EYE_OF_RA, "-o", "turns=20")["ticket"])
    except Failed as error:
        check("turns" in str(error).split(": {", 1)[1], f"the option is named: {error}")
    else:
        raise Failed("Bob has joined a game whose rules he does not know")


def check_kept(old: Json, new: Json, place: str) -> None:
    """All that the release printed must still be printed. Objects may gain fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            check(key in new, f"{place} still has {key}")
            check_kept(value, new[key], f"{place}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, (was, now) in enumerate(zip(old, new, strict=True)):
            check_kept(was, now, f"{place}[{number}]")
    else:
        check(old == new, f"{place} is {old!r}, and not {new!r}")


def holdings(player: Player, games: list[Game]) -> Json:
    """What a home holds, less what depends on who is connected."""
    held = {"key": player("name")["key"], "friends": player("friends")}
    for game in games:
        shown = player("show", game.id)
        for field in ("delivery", "warnings"):
            shown[field] = field in shown
        held[game.id] = [shown, player("export", game.id), player("chat", game.id)]
    return held


def upgrade(stage: Stage, end: Callable[[Player], None]) -> None:
    ann, bob = stage.player("Ann", stage.old), stage.player("Bob", stage.old)
    finished, live = Game(ann, bob, *EYE_OF_RA), Game(ann, bob, *GNAQUSH)
    finished.play_out()
    finished.check_records(stage.both)
    live.play(4)
    ann.sees(live.id, ply=4)
    ann("chat", live.id, "Back soon")
    ann("friends", "add", bob.status["key"], "--name", "Bobby")
    bob.stop()
    until("Bob is gone", lambda: not ann("friends")[0]["connected"])
    before = holdings(ann, [finished, live])
    backup = stage.directory / "backup.tar"
    ann("backup", backup)
    end(ann)

    laptop = stage.home("Laptop", stage.new)
    run(stage.new, "--home", laptop.home, "restore", backup)
    laptop.start()
    check_kept(before, holdings(laptop, [finished, live]), "the restored home")
    laptop.stop()

    ann.daemon = ann.client = stage.new
    ann.start()
    check_kept(before, holdings(ann, [finished, live]), "the upgraded home")
    ann("check")
    # Bob is away, so this would be refused if the upgrade were taken for a restore.
    check(live.mover() is ann, "Ann is to move")
    live.move()
    bob.start()
    live.play_out()
    live.check_records(stage.both)


def upgrade_after_a_stop(stage: Stage) -> None:
    upgrade(stage, Player.stop)


def upgrade_after_a_crash(stage: Stage) -> None:
    upgrade(stage, Player.kill)


SCENARIOS = (
    old_against_new,
    each_client_drives_the_other_daemon,
    old_sources_on_new_crates,
    chat_and_agreements,
    through_an_old_hub,
    through_a_new_hub,
    old_player_in_an_event,
    old_player_refuses_a_later_option,
    upgrade_after_a_stop,
    upgrade_after_a_crash,
)
