"""Installs modules as plug-ins in a temporary folder, and runs programs that can see them."""

import os
import subprocess
import sys
import textwrap

PATIENCE_SECONDS = 300


class PluginFolder:
    """A folder of installed plug-ins. Only subprocesses load them, so none stays registered."""

    def __init__(self, path, cwd):
        self.path = path
        self.cwd = cwd

    @property
    def env(self):
        """Return the environment in which a process finds the plug-ins."""
        paths = [str(self.path), os.environ.get("PYTHONPATH", "")]
        return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}

    def install(self, module, source):
        """Write a module, and the metadata that an installer would leave for its entry point."""
        (self.path / f"{module}.py").write_text(textwrap.dedent(source), encoding="utf-8")
        info = self.path / f"{module}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[delvewright.plugins]\n{module} = {module}\n")

    def python(self, program):
        """Run a Python program that must succeed. Return the finished process."""
        return self._run(["-c", textwrap.dedent(program)], status=0)

    def command(self, *arguments, status=0):
        """Run `delvewright`, which must end with that status. Return the finished process."""
        launcher = "from delvewright.launch import main; main()"
        return self._run(["-c", launcher, *map(str, arguments)], status)

    def _run(self, arguments, status):
        finished = subprocess.run(
            [sys.executable, *arguments],
            cwd=self.cwd,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )
        assert finished.returncode == status, finished.stdout + finished.stderr
        return finished
