"""Programs that run on the lab's relay hosts. Only they need the packages in requirements.txt."""

# Where a real relay listens on its host's loopback, behind whatever answers on port 443.
INNER_PORT = 7000
INNER_URL = f"ws://127.0.0.1:{INNER_PORT}"
