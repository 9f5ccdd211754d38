import os

import pytest

from delvewright import InputError
from delvewright.core.files import write_atomically


@pytest.mark.skipif(os.name != "posix", reason="Windows has other permissions and links")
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


@pytest.mark.parametrize("mode", [0o644, 0o444])
def test_a_save_reaches_every_hard_link(write, tmp_path, mode):
    path = write("a.des", "the old text")
    path.chmod(mode)
    permissions = path.stat().st_mode
    link = tmp_path / "b.des"
    link.hardlink_to(path)
    write_atomically(path, b"new", even_if_read_only=True)
    assert link.read_text() == "new"
    assert link.samefile(path)
    assert path.stat().st_mode == permissions
    assert sorted(tmp_path.iterdir()) == [path, link]


def test_a_save_that_fails_inside_a_hard_link_names_a_whole_copy(write, tmp_path, monkeypatch):
    def fail_in_the_link(descriptor):
        if os.fstat(descriptor).st_nlink > 1:
            raise OSError(5, "Input/output error")

    path = write("a.des", "old")
    (tmp_path / "b.des").hardlink_to(path)
    monkeypatch.setattr(os, "fsync", fail_in_the_link)
    with pytest.raises(InputError, match="the whole text is in") as raised:
        write_atomically(path, b"new")
    assert (tmp_path / str(raised.value).split()[-1]).read_text() == "new"
