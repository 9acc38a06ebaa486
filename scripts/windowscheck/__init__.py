"""The parts of `scripts/check-windows`."""
