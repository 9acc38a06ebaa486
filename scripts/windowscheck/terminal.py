"""A program in a pseudo-terminal, which Wine presents to it as a console."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios

from natlab.checks import PATIENCE, until

ROWS, COLUMNS = 40, 120
# Wine moves the cursor in place of writing spaces, so neither counts.
UNSEEN = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\s")


class Terminal:
    def __init__(self, *command: object) -> None:
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        words = ["setsid", "--ctty", *map(str, command)]
        self.process = subprocess.Popen(words, stdin=slave, stdout=slave, stderr=slave)
        self.slave, self.written = slave, b""

    def type(self, keys: str) -> None:
        os.write(self.master, keys.encode())

    def wait_for(self, text: str) -> None:
        until(f"the screen shows {text!r}", lambda: UNSEEN.sub("", text) in self.read())

    def wait_for_exit(self) -> int:
        until("the client ends", lambda: self.read() and self.process.poll() is not None)
        return self.process.wait(PATIENCE)

    def read(self) -> str:
        """All the text that was written so far."""
        while select.select([self.master], [], [], 0)[0]:
            self.written += os.read(self.master, 65536)
        return UNSEEN.sub("", self.written.decode(errors="replace"))

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)
