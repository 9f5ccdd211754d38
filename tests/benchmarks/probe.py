"""Times a terminal program through a pseudo-terminal.

Output is only stamped as it arrives, and is read as a screen afterwards, so reading costs nothing.
"""

import os
import select
import tempfile
import time
from pathlib import Path

from tests.screens import Terminal, encode_keys, position_of

PATIENCE = 60


class Probe(Terminal):
    def __init__(self, command, size=(80, 24)):
        self._state_folder = tempfile.TemporaryDirectory()
        variables = {"COLORTERM": "truecolor", "XDG_STATE_HOME": self._state_folder.name}
        self._spawned_at = time.perf_counter()
        super().__init__(command, size, variables=variables)

    def __exit__(self, *exception):
        super().__exit__(*exception)
        self._state_folder.cleanup()

    def read_chunks(self, quiet=0.1, longest=1.5):
        """Return (bytes, time of arrival) pairs, once the program has been quiet for so long."""
        chunks = []
        deadline = time.perf_counter() + longest
        terminal = self.child.child_fd
        while time.perf_counter() < deadline and select.select([terminal], [], [], quiet)[0]:
            chunks.append((os.read(terminal, 1 << 20), time.perf_counter()))
        return chunks

    def drain(self, quiet):
        """Bring the screen up to date."""
        for data, _ in self.read_chunks(quiet):
            self.feed(data)

    def _seconds_until(self, condition, since, **waiting):
        met_at = None
        while met_at is None:
            assert time.perf_counter() < since + PATIENCE, f"it never came:\n{self.text}"
            for data, arrived in self.read_chunks(**waiting):
                self.feed(data)
                if met_at is None and condition(self):
                    met_at = arrived
        return met_at - since

    def time_start(self, words, longest=6):
        """Return the seconds from the spawn until some words show."""
        return self._seconds_until(
            lambda probe: words in probe.text, self._spawned_at, quiet=0.4, longest=longest
        )

    def time_key(self, key, condition, **waiting):
        """Return the seconds from a key until the screen meets a condition."""
        assert not condition(self), f"it is so already:\n{self.text}"
        began = time.perf_counter()
        self.send(key)
        return self._seconds_until(condition, began, **waiting)

    def send(self, *keys):
        os.write(
            self.child.child_fd, encode_keys(keys).encode()
        )  # pexpect's own send sleeps first.

    def press(self, *keys, quiet=0.3):
        """Send keys one at a time, and let the program finish drawing after each."""
        for key in keys:
            self.send(key)
            self.drain(quiet)

    def cell(self, column, row):
        return self.screen.buffer[row][column].data

    def find(self, words):
        return position_of(words, self.screen.display)

    def _process_folders(self):
        """Return the /proc folders of the program and its children. Linux only."""
        pids = [self.child.pid]
        for file in Path(f"/proc/{self.child.pid}/task").glob("*/children"):
            pids += file.read_text().split()
        return [Path(f"/proc/{pid}") for pid in pids]

    def peak_megabytes(self):
        kilobytes = 0
        for folder in self._process_folders():
            for line in (folder / "status").read_text().splitlines():
                if line.startswith("VmHWM"):
                    kilobytes += int(line.split()[1])
        return kilobytes / 1024

    def processor_seconds(self):
        nanoseconds = 0
        for folder in self._process_folders():
            for file in folder.glob("task/*/schedstat"):
                nanoseconds += int(file.read_text().split()[0])
        return nanoseconds / 1e9
