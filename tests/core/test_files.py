import os

import pytest

from delvewright import InputError
from delvewright.core.files import write_atomically


def test_a_save_keeps_permissions_and_symlinks(write, tmp_path):
    real = write("real.des", "old")
    real.chmod(0o640)
    link = tmp_path / "link.des"
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert link.is_symlink() is True
    assert real.read_text() == "new"
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_failed_save_leaves_the_old_file_and_no_temporary_one(write, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = write("a.des", "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match=r"a\.des: cannot be saved: no space left"):
        write_atomically(path, b"new")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_read_only_file_is_written_only_on_purpose(write):
    path = write("a.des", "old")
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_atomically(path, b"new")
    write_atomically(path, b"new", even_if_read_only=True)
    assert path.read_text() == "new"
    assert path.stat().st_mode & 0o777 == 0o444
