"""Each way of losing work."""

import json
import os
import re

import platformdirs
import pytest
from screens import editing, playing

from tui_dq.editor.draft import orphaned_drafts
from tui_dq.world.level.reading import read_level

TEXT = "# mine\nmap = 'S..G'\n"
PAINTED = "# mine\nmap = 'S#.G'\n"
PAINT = ("right", "2", "space")


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "my level; $(x).toml"
    path.write_text(TEXT, newline="")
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
    assert not orphaned_drafts(None)


async def test_discarded_work_is_gone_and_saved_work_is_played(path):
    async with playing(path) as user:
        await user.press("e", *PAINT, "escape")
        await user.pick("Discard")
        assert (user.step, path.read_text(), orphaned_drafts(None)) == (0, TEXT, {})
        await user.press("e", *PAINT, "ctrl+s", "escape")
        await user.until(lambda: user.run.world.level.text == PAINTED)


async def test_a_draft_is_on_disk_while_the_editor_runs_and_outlives_ctrl_c(path):
    async with editing(path) as user:
        await user.press(*PAINT)
        await user.until(lambda: kept() == [PAINTED])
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
    assert not orphaned_drafts(None)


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
            # The path's length decides where the lines break, and the palette's words lie between them.
            assert re.search(r"No .*space .*left .*on .*device\. .*The .*draft .*is .*kept", user.prose)
        assert (path.read_text(), list(path.parent.iterdir())) == (TEXT, [path])
        await user.press("escape", "ctrl+s")
    assert path.read_text() == PAINTED


async def test_a_bare_map_that_gains_settings_is_saved_beside_the_original(tmp_path):
    (tmp_path / "bare.txt").write_text("S.G\n")
    async with editing(tmp_path / "bare.txt") as user:
        await user.press("right", "space", "ctrl+s", "enter")
    assert (tmp_path / "bare.txt").read_text() == "S.G\n"
    assert read_level(tmp_path / "bare.toml").rows == ("S~G",)


def drafts_folder():
    return platformdirs.user_state_path("tui-dq", appauthor=False) / "drafts"


def kept():
    return sorted(json.loads(file.read_text())["text"] for file in drafts_folder().glob("*.json"))


async def test_two_editors_of_one_file_each_keep_their_own_draft(path):
    async with editing(path) as first:
        await first.press(*PAINT)
        await first.until(kept)
        async with editing(path) as second:
            assert "Unsaved work" not in second.text
            await second.press("right", "right", "2", "space")
        assert kept() == [PAINTED, TEXT.replace("S..G", "S.#G")]
    assert not list(drafts_folder().glob("*.lock"))


@pytest.mark.parametrize("answer", ["Discard", "Recover"])
async def test_a_copy_from_0_1_that_two_editors_are_offered_is_not_lost(path, answer):
    copy = {"name": path.name, "path": os.path.realpath(path), "text": PAINTED, "time": 1.7e9}
    drafts_folder().mkdir(parents=True)
    (drafts_folder() / "0123456789abcdef.json").write_text(
        json.dumps(copy | {"saved_text": TEXT, "on_disk": TEXT})
    )
    async with editing(path) as first:
        await first.until("Unsaved work")
        async with editing(path) as second:
            await second.until("Unsaved work")
            await second.pick("Recover")
        await first.pick(answer)
        if answer == "Recover":
            await first.press("n", "enter")
            await first.pick("Discard")
    assert kept() == [PAINTED]


@pytest.mark.parametrize(
    ("before", "after", "left"),
    [
        ([], ["escape"], [PAINTED]),
        (["p"], ["escape"], [PAINTED]),
        ([], [], [PAINTED]),
        ([], ["down", "enter"], []),
    ],
)
async def test_a_discarded_draft_is_kept_unless_the_app_really_quits(path, before, after, left):
    async with playing(path) as user:
        await user.press("d", "right")
        await user.until("step 1")
        await user.press("e", *PAINT, *before, "q")
        await user.pick("Discard the changes")
        await user.until("Unsaved interventions")
        await user.pilot.press(*after)
    assert kept() == left


async def test_a_draft_whose_file_has_changed_can_be_saved_elsewhere_and_the_file_opened(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    async with editing(path) as user:
        await user.press(*PAINT)
        path.write_text("map = 'SHG'")
        await user.press("ctrl+s")
        await user.pick("Save under another name")
        await user.answer("other")
        await user.press("n")
        await user.pick("A file")
        await user.answer(path.name)
        assert "3×1" in user.lines[0]
    assert path.with_name("other.toml").read_text() == PAINTED
