"""Builds the wheel, installs it outside the checkout, and plays the tour from it."""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from tests.screens import Terminal


def main():
    with tempfile.TemporaryDirectory() as folder:
        outside = Path(folder)
        # By way of the source archive, so that a file missing from either is noticed.
        subprocess.run(
            [sys.executable, "-m", "build", "-o", outside], check=True, stdout=subprocess.PIPE
        )
        (wheel,) = outside.glob("*.whl")
        venv.create(outside / "venv", with_pip=True, symlinks=True)
        install = ["-m", "pip", "install", "-q", "--disable-pip-version-check", wheel]
        subprocess.run([outside / "venv/bin/python", *install], check=True)
        with Terminal([outside / "venv/bin/delvewright"], (200, 55), cwd=outside) as terminal:
            for text in ("The tour", "toll_house", "minCorrWidth"):
                terminal.wait_for(text)
            terminal.press("++ ")
            terminal.wait_for(" kills ")
            terminal.press("ctrl+q")
            assert terminal.exit_status() == 0
        print(f"{wheel.name} opens the tour")


if __name__ == "__main__":
    main()
