"""The lines of the report."""


def beside(what: str, ms: float, floor_ms: float, target: float | None = None) -> str:
    ratio = ms / floor_ms
    line = f"{what}: {ms:.2f} ms beside {floor_ms:.2f} ms, {ratio:.2f}x"
    return line if target is None else f"{line} ({verdict(ratio, target)} {target}x)"


def verdict(value: float, most: float) -> str:
    return "within" if value <= most else "MISSES"
