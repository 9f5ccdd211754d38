"""Times a terminal program through a pseudo-terminal.

Output is only stamped as it arrives, and is read as a screen afterwards, so reading costs nothing.
"""

import os
import select
import tempfile
import time
from pathlib import Path

import pexpect
import pyte

from tests.screens import KEYS

PATIENCE = 60


class Probe:
    def __init__(self, command, size=(80, 24)):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._folder = tempfile.TemporaryDirectory()
        own = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
        env = {name: each for name, each in os.environ.items() if name not in ("COLUMNS", "LINES")}
        env |= own | {"XDG_STATE_HOME": self._folder.name}
        program, *arguments = map(str, command)
        self._began = time.perf_counter()
        self.child = pexpect.spawn(program, arguments, dimensions=size[::-1], env=env)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)
        self._folder.cleanup()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def chunks(self, quiet=0.1, longest=1.5):
        """Until it has been quiet for so long."""
        found, end, terminal = [], time.perf_counter() + longest, self.child.child_fd
        while time.perf_counter() < end and select.select([terminal], [], [], quiet)[0]:
            found.append((os.read(terminal, 1 << 20), time.perf_counter()))
        return found

    def when(self, holds, chunks):
        moment = None
        for data, at in chunks:
            self._stream.feed(data)
            moment = at if moment is None and holds(self) else moment
        return moment

    def _until(self, holds, since, **waiting):
        while (moment := self.when(holds, self.chunks(**waiting))) is None:
            assert time.perf_counter() < since + PATIENCE, f"it never came:\n{self.text}"
        return moment - since

    def start_up(self, words):
        return self._until(lambda probe: words in probe.text, self._began, quiet=0.4, longest=6)

    def send(self, *keys):
        os.write(self.child.child_fd, "".join(KEYS.get(key, key) for key in keys).encode())

    def press(self, *keys, quiet=0.3):
        for key in keys:
            self.send(key)
            self.when(bool, self.chunks(quiet))

    def echo(self, key, holds, **waiting):
        """Seconds from the key until the screen is so."""
        assert not holds(self), f"it is so already:\n{self.text}"
        began = time.perf_counter()
        self.send(key)
        return self._until(holds, began, **waiting)

    def cell(self, column, row):
        return self.screen.buffer[row][column].data

    def find(self, words):
        lines = self.screen.display
        return next((line.index(words), row) for row, line in enumerate(lines) if words in line)

    def _processes(self):
        tasks = Path(f"/proc/{self.child.pid}/task").glob("*/children")
        return [self.child.pid, *(pid for file in tasks for pid in file.read_text().split())]

    def megabytes(self):
        """At most so far, with its child processes. Linux only."""
        lines = (
            line
            for pid in self._processes()
            for line in Path(f"/proc/{pid}/status").read_text().split("\n")
        )
        return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024

    def processor_seconds(self):
        files = (
            file
            for pid in self._processes()
            for file in Path(f"/proc/{pid}/task").glob("*/schedstat")
        )
        return sum(int(file.read_text().split()[0]) for file in files) / 1e9
