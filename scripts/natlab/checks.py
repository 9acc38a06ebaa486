"""Stating what must hold, now or soon."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Far longer than anything should take, so that a busy computer fails nothing.
PATIENCE = 45.0
PAUSE = 0.25


class Failed(Exception):
    """Something that a scenario is about does not hold."""


class Skipped(Exception):
    """A scenario needs a program that is not installed."""


def check(holds: object, claim: str) -> None:
    if not holds:
        raise Failed(f"it is not so that {claim}")


def until(
    claim: str, probe: Callable[[], T | None], patience: float = PATIENCE, pause: float = PAUSE
) -> T:
    """Gives the first true result of `probe`. Its last try begins as the time runs out."""
    deadline = time.monotonic() + patience
    while True:
        is_last = time.monotonic() >= deadline
        if found := probe():
            return found
        if is_last:
            raise Failed(f"after {patience:.0f} s it is still not so that {claim}")
        time.sleep(max(0, min(pause, deadline - time.monotonic())))
