"""The programs that ours is measured beside, each installed into an environment of its own."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
HOME = Path(sys.prefix) / "peers"


def from_pypi(requirement):
    """Install a Python package, once. Return the folder of its programs."""
    home = HOME / requirement.replace("==", "-")
    if not (home / "installed").exists():
        print(f"installing {requirement}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", home], check=True)
        install = ["-m", "pip", "install", "-q", "--disable-pip-version-check"]
        subprocess.run([home / "bin/python", *install, *requirement.split()], check=True)
        (home / "installed").touch()
    return home / "bin"


def from_npm(package):
    """Install a Node package, once. Return the folder of its modules."""
    home = HOME / package
    if not (home / "node_modules").exists():
        print(f"installing {package}", file=sys.stderr)
        subprocess.run(["npm", "install", "--silent", "--prefix", home, package], check=True)
    return home / "node_modules"
