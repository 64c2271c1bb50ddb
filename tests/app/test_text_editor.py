"""Handing the draft to the user's text editor."""

import os
import shlex
import signal
import sys
import tempfile
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path

import pytest
from screens import editing

from tui_dq.editor import text_editor

TEXT, PAINTED, SAVED = "map = 'S..G'\n", "map = 'S#.G'\n", "map = 'SH...G'\n"
PAINT = ("right", "2", "space")
NOTES_ITS_FILE = "import os, sys; open(os.environ['NOTE'], 'w', encoding='utf-8').write(sys.argv[-1])"


@pytest.fixture
def path(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setattr(text_editor, "POLL_SECONDS", 0.02)
    monkeypatch.setenv("NOTE", str(tmp_path / "note"))
    path = tmp_path / "a&b^%OS%;$(x).toml"
    path.write_bytes(TEXT.encode())
    return path


@pytest.fixture
def opening(path, monkeypatch):
    """Edit the level, with a Python script as $VISUAL."""

    @asynccontextmanager
    async def start(script=NOTES_ITS_FILE):
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))
        async with editing(path) as user:
            monkeypatch.setattr(user.app, "suspend", nullcontext)
            yield user

    return start


def opened():
    return Path(Path(os.environ["NOTE"]).read_text(encoding="utf-8"))


def temporary_files():
    return list(Path(tempfile.gettempdir()).iterdir())


@pytest.mark.parametrize("is_saved", [True, False])
async def test_it_gets_the_file_or_a_copy_of_the_draft(path, opening, monkeypatch, is_saved):
    async with opening("import sys; open(sys.argv[1], 'a').write('# outside')") as user:
        await user.press(*PAINT, *["ctrl+s"] * is_saved, "E")
        assert path.read_text() == (PAINTED + "# outside" if is_saved else TEXT)
        await user.press("ctrl+s")
        assert path.read_text() == PAINTED + "# outside"
        monkeypatch.setenv("VISUAL", str(path.parent / "missing"))
        await user.press("u", "E")
        await user.until("Cannot run")
        await user.press("ctrl+s")
    assert (path.read_text(), temporary_files()) == (PAINTED, [])


@pytest.mark.parametrize("is_saved", [True, False])
async def test_what_is_saved_after_it_returns_reaches_the_draft(path, opening, is_saved):
    async with opening() as user:
        await user.press(*PAINT, *["ctrl+s"] * is_saved, "E")
        assert opened().read_text() == PAINTED
        opened().write_bytes(SAVED.encode())
        await user.until("6×1")
        await user.press("right", "space")
        opened().write_bytes(TEXT.encode())
        await user.until("Changed in both places")
        await user.pick("Load what was saved")
        assert "4×1" in user.lines[0]
        await user.press("u", "ctrl+s")
    assert (path.read_text(), temporary_files()) == ("map = 'SH#..G'\n", [])


async def test_a_saved_draft_that_it_writes_over_is_unsaved_again(path, opening):
    async with opening() as user:
        await user.press("E", *PAINT, "ctrl+s")
        path.write_bytes(SAVED.encode())
        await user.until("Changed in both places")
        await user.press("enter", "q")
        assert "Unsaved changes" in user.text


async def test_text_that_the_draft_never_took_is_offered_next_time(path, opening):
    async with opening() as user:
        await user.press(*PAINT, "E", "ctrl+s", "w")
        opened().write_bytes(SAVED.encode())
    assert temporary_files() == []
    async with editing(path) as user:
        await user.until("Unsaved work")
        await user.press("enter")
        assert "6×1" in user.lines[0]


@pytest.mark.posix
async def test_ctrl_c_reaches_the_text_editor_and_does_not_stop_us(opening):
    script = "import os, signal; os.kill(os.getppid(), signal.SIGINT); signal.raise_signal(signal.SIGINT)"
    received = []

    def handler(number, _):
        received.append(number)

    async with opening(script) as user:
        before = signal.signal(signal.SIGINT, handler)
        try:
            await user.press("E")
            assert (received, signal.getsignal(signal.SIGINT)) == ([], handler)
        finally:
            signal.signal(signal.SIGINT, before)
        await user.until("ended with status")


@pytest.mark.posix
async def test_there_is_a_default(path, opening, monkeypatch):
    (path.parent / "vi").write_text(f"#!{sys.executable}\n{NOTES_ITS_FILE}")
    (path.parent / "vi").chmod(0o700)
    async with opening() as user:
        monkeypatch.setenv("PATH", str(path.parent))
        monkeypatch.delenv("VISUAL")
        monkeypatch.delenv("EDITOR", raising=False)
        await user.press("E")
    assert opened() == path


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has batch files.")
async def test_a_batch_file_is_found_and_gets_the_name_as_text(path, opening, monkeypatch):
    (path.parent / "code.cmd").write_text(f'@"{sys.executable}" "%~dp0note.py" %*\n')
    (path.parent / "note.py").write_text(NOTES_ITS_FILE)
    async with opening() as user:
        monkeypatch.setenv("PATH", str(path.parent), prepend=os.pathsep)
        monkeypatch.setenv("VISUAL", "code --wait")
        await user.press("E")
        assert (opened().name, opened().read_text()) == ("a&b__OS_;$(x).toml", TEXT)
