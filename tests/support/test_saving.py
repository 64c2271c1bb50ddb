import errno
import os
from pathlib import Path

import pytest

from tui_dq import InputError
from tui_dq.support.saving import check_not_input, replacing, save_text


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.txt").write_text("old")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_old_file_stands_until_the_new_one_is_whole(old):
    with replacing(old) as file:
        file.write("né\r\nw\n")
        file.flush()
        assert old.read_text() == "old"
    assert contents(old.parent) == {"old.txt": "né\r\nw\n".encode()}


@pytest.mark.parametrize("call", ["os.fsync", "shutil.copymode", "pathlib.Path.replace"])
def test_a_failed_write_leaves_the_old_file_and_no_litter(old, monkeypatch, call):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(call, fail)
    with pytest.raises(InputError, match=r"old\.txt.*No space left"):
        save_text(old, "new")
    assert contents(old.parent) == {"old.txt": b"old"}


def test_an_interrupted_write_leaves_the_old_file_and_no_litter(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as file:
        file.write("half")
        raise KeyboardInterrupt
    assert contents(old.parent) == {"old.txt": b"old"}


@pytest.mark.parametrize("name", [".", "gone/new.txt", "old.txt/new.txt", "nul\0", "x" * 300], ids=range(5))
def test_a_path_that_cannot_be_written_is_refused(old, name):
    with pytest.raises(InputError, match="Cannot save"):
        save_text(old.parent / name, "new")
    assert contents(old.parent) == {"old.txt": b"old"}


def test_a_read_only_file_is_kept(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # as root may write to anything
    with pytest.raises(InputError, match="read-only"):
        save_text(old, "new")
    assert old.read_text() == "old"


@pytest.mark.posix
def test_a_link_stays_a_link_and_a_private_file_private(old):
    old.chmod(0o600)
    (link := old.parent / "link").symlink_to(old)
    save_text(link, "new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.parametrize("spelling", ["old.txt", "./old.txt", "gone/../old.txt", "hard"])
def test_an_input_is_refused_as_an_output(old, here, spelling):
    os.link(old, "hard")
    with pytest.raises(InputError, match=r"would replace an input.*old\.txt"):
        check_not_input(Path(spelling), [None, "other.txt", old])
    check_not_input(Path("new.txt"), [None, "other.txt", old])
