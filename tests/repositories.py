"""Makes small git repositories."""

import shutil
import subprocess

import pytest

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *arguments):
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", "-C", folder, *settings, *arguments], check=True, capture_output=True)


def commit(folder):
    """Commit all that is in a folder, which becomes a repository if it is none."""
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--no-gpg-sign", "--allow-empty", "--message", "A change")
