"""Each way of losing work."""

import os
import shlex
import sys
from contextlib import nullcontext

import pytest
from screens import editing, playing

from tui_dq.editing.recovery import copies_left
from tui_dq.level.read import read_level

TEXT = "# mine\nmap = 'S..G'\n"
PAINTED = "# mine\nmap = 'S#.G'\n"
PAINT = ("right", "2", "space")


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "my level; $(x).toml"
    path.write_text(TEXT)
    return path


async def test_opening_and_saving_changes_no_byte(path):
    data = b'\xef\xbb\xbf# c\r\nMAP = """\r\n  S , .\\tG  \n\r\n"""\t\r\n[World]'
    path.write_bytes(data)
    async with editing(path) as user:
        await user.press("s", "escape", "w", "enter", "ctrl+s")
    assert path.read_bytes() == data


@pytest.mark.parametrize("keys", [["escape"], ["q"], ["p", "q"], ["n", "enter"]])
async def test_leaving_with_unsaved_work_asks(path, keys):
    async with editing(path) as user:
        await user.press(*PAINT, *keys)
        assert "Unsaved changes" in user.text
        await user.press("escape", *keys[keys[0] == "p" :])
        assert path.read_text() == TEXT
        await user.pilot.press("enter")
    assert path.read_text() == PAINTED
    assert not copies_left(None)


async def test_discarded_work_is_gone_and_saved_work_is_played(path):
    async with playing(path) as user:
        await user.press("e", *PAINT, "escape")
        await user.pick("Discard")
        assert (user.step, path.read_text(), copies_left(None)) == (0, TEXT, {})
        await user.press("e", *PAINT, "ctrl+s", "escape")
        await user.until(lambda: user.app.screen.stage.run.world.level.text == PAINTED)


async def test_a_draft_is_on_disk_while_the_editor_runs_and_outlives_ctrl_c(path):
    async with editing(path) as user:
        await user.press(*PAINT)
        await user.until(lambda: [copy.text for copy in copies_left(path).values()] == [PAINTED])
        await user.pilot.press("right", "space", "ctrl+c")
    async with editing(path) as user:
        await user.until("Unsaved work")
        await user.press("escape", "5", "space", "ctrl+s")
    async with editing() as user:
        await user.until("Recover my level")
        await user.press("enter", "ctrl+s")
        assert "Changed on disk" in user.text
        await user.pick("Overwrite")
    assert read_level(path).rows == ("S##G",)
    assert not copies_left(None)


async def test_a_file_changed_on_disk_is_not_overwritten_unasked(path):
    async with editing(path) as user:
        await user.press(*PAINT)
        path.write_text("map = 'SHG'")
        await user.press("ctrl+s", "enter")
        assert path.read_text() == "map = 'SHG'"
        await user.press("ctrl+s")
        await user.pick("Load the file")
        assert "3×1" in user.lines[0]
        await user.press("u", "ctrl+s")
    assert path.read_text() == PAINTED


async def test_a_failed_save_says_why_and_keeps_the_draft(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    async with editing(path) as user:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            await user.press(*PAINT, "q", "enter")
            assert "No space left on device. The draft is kept" in user.prose
        assert (path.read_text(), list(path.parent.iterdir())) == (TEXT, [path])
        await user.press("escape", "ctrl+s")
    assert path.read_text() == PAINTED


async def test_a_bare_map_that_gains_settings_is_saved_beside_the_original(tmp_path):
    (tmp_path / "bare.txt").write_text("S.G\n")
    async with editing(tmp_path / "bare.txt") as user:
        await user.press("right", "space", "ctrl+s", "enter")
    assert (tmp_path / "bare.txt").read_text() == "S.G\n"
    assert read_level(tmp_path / "bare.toml").rows == ("S~G",)


@pytest.mark.parametrize("is_saved", [True, False])
async def test_the_users_text_editor_gets_the_file_or_a_copy_of_the_draft(path, monkeypatch, is_saved):
    script = "import sys; open(sys.argv[1], 'a').write('# outside')"
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))
    async with editing(path) as user:
        monkeypatch.setattr(user.app, "suspend", nullcontext)
        await user.press(*PAINT, *["ctrl+s"] * is_saved, "E")
        assert user.app.screen.desk.draft.text == PAINTED + "# outside"
        assert path.read_text() == (PAINTED + "# outside" if is_saved else TEXT)
        monkeypatch.setenv("VISUAL", str(path.parent / "missing"))
        await user.press("u", "E")
        await user.until("Cannot run")
        assert user.app.screen.desk.draft.text == PAINTED
