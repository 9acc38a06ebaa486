#!/usr/bin/env python3
"""A Benben bot that plays a legal move in every game where it is on turn.

    BENBEN_HOME=~/bot-home python3 bot.py             play the games of that home
    benben arena gnaqush "python3 bot.py --arena" easy

It keeps no state, so it can be stopped at any moment. Set BENBEN if the program is not on
the PATH. To make it play well, change `choose`.
"""

import json
import os
import random
import subprocess
import sys
import time
from typing import Any

Game = dict[str, Any]

BENBEN = os.environ.get("BENBEN", "benben")
# Failures that pass by themselves. Any other means that the game has moved on.
PASSING = {"daemon", "unsafe_to_sign", "storage"}
RETRY_SECONDS = 1.0


def choose(game: Game) -> str:
    """Pick a move, and always the same one for a position. A pass can lose, so it is last."""
    moves: list[str] = [move for move in game["legal"] if move != "pass"] or game["legal"]
    return random.Random(game["digest"]).choice(moves)


def is_my_turn(game: Game) -> bool:
    return game["status"] == "playing" and game["to_move"] in game["my_seats"]


def play(game: Game) -> bool:
    """Move, and say whether that settles the turn. With --ply, a repeat does no harm."""
    move, ply = choose(game), str(game["ply"])
    command = [BENBEN, "--json", "move", game["id"], move, "--ply", ply, "--yes"]
    answer = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if answer.returncode == 0:
        print(game["id"], ply, move, flush=True)
        return True
    error = json.loads(answer.stdout or '{"error": {"code": "daemon"}}')["error"]
    print(game["id"], error, file=sys.stderr)
    return error["code"] not in PASSING


def follow() -> None:
    """Play until the stream ends, or until a turn must be tried again.

    Every stream opens with the state of each live game, so a new one misses nothing.
    """
    command = [BENBEN, "--json", "events"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as events:
        seen_all, settled = False, True
        try:
            for line in events.stdout or []:
                event = json.loads(line)
                if "error" in event:
                    print(event["error"], file=sys.stderr)
                elif event["event"] == "ready":
                    seen_all = True
                elif event["event"] == "game" and is_my_turn(event):
                    settled &= play(event)
                if seen_all and not settled:
                    return
        finally:
            events.terminate()


def main() -> None:
    if sys.argv[1:] == ["--arena"]:
        for line in sys.stdin:
            print(choose(json.loads(line)), flush=True)
        return
    while True:
        follow()
        time.sleep(RETRY_SECONDS)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
