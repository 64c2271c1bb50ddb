import asyncio
import re
from pathlib import Path

import pytest
from screens import playing

import tui_dq
from tui_dq import solver
from tui_dq.playground import reloading
from tui_dq.world.level.catalog import MAX_RECENT, own_levels, remember_level, user_levels_folder

OLD, NEW, BROKEN = 'name = "old"\nmap = "S.G"', 'name = "new"\nmap = "S..G"', 'name = "new"\nmap = "S.?G"'


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(reloading, "POLL_SECONDS", 0.02)
    (tmp_path / "mine.toml").write_text(OLD)
    return tmp_path / "mine.toml"


async def test_the_picker_lists_own_levels_and_previews_a_broken_ones_error(path):
    user_levels_folder().mkdir(parents=True)
    (user_levels_folder() / "[b]roken.toml").write_text(BROKEN)
    remember_level(path)
    async with playing() as user:
        await user.press("l")
        assert user.find("harbour")[1] < user.find("mine.toml")[1] < user.find("[b]roken.toml")[1]
        await user.press("end", "enter")
        assert "does not load" in user.text
        assert re.search(r'"\?" .*at .*cell .*\[0, .*2\]', user.prose)  # It may wrap beside the list.
        await user.press("up", "enter")
        assert "old" in user.lines[0]
        path.write_text(NEW)
        await user.until(lambda: "new" in user.lines[0])
        await user.press("l", "up", "enter")
        path.write_text(OLD)
        await asyncio.sleep(0.15)
        assert "harbour" in user.lines[0]


async def test_a_broken_or_missing_file_keeps_the_run_and_the_error_until_it_is_fixed(path):
    async with playing(path, size=(80, 24), at=3, seed=7) as user:
        path.write_text(BROKEN)
        await user.until("mine.toml:2:")
        await user.press("space")
        assert (user.step, "mine.toml:2:" in "".join(user.panel("notice"))) == (4, True)
        path.unlink()
        await user.until("Cannot read the file")
        path.write_text(OLD)
        await user.until(lambda: "Still playing" not in user.text)
        assert user.step == 4
        path.with_suffix(".tmp").write_bytes(b"\xef\xbb\xbf" + NEW.replace("\n", "\r\n").encode())
        path.with_suffix(".tmp").replace(path)
        await user.until(lambda: "new" in user.lines[0])
        assert user.step == 0 and "seed 7" in user.text
    assert own_levels() == [path]


async def test_a_reload_waits_for_a_dialog_and_asks_before_losing_interventions(path):
    async with playing(path) as user:
        await user.press("d", "right", "escape", "g")
        path.write_text(NEW)
        await asyncio.sleep(0.15)
        assert "Unsaved interventions" not in user.text
        await user.press("escape")
        await user.until("Unsaved interventions")
        await user.pick("Cancel")
        assert ("old" in user.lines[0], user.step) == (True, 1)
        assert "mine.toml has changed" in user.prose
        path.write_text(NEW + "\n")
        await user.until("Unsaved interventions")
        await user.pick("Discard them")
        assert "new" in user.lines[0]
        assert "Still playing" not in user.text


def test_the_moment_when_an_editor_has_emptied_the_file_is_passed_over(path):
    class Owner:
        def set_interval(self, seconds, poll):
            return self

    seen = []
    watcher = reloading.Watcher(Owner().set_interval, lambda: seen.append(path.read_text()))
    watcher.watch([path])
    for text in ("", NEW):
        path.write_text(text)
        watcher.poll()
    watcher.poll()
    watcher.poll()
    assert seen == [NEW]


def test_the_recent_list_is_short_and_leaves_out_bundled_and_missing_files(tmp_path):
    paths = [tmp_path / f"{number}.txt" for number in range(MAX_RECENT + 3)]
    for each in paths:
        each.write_text("SG")
        remember_level(each)
    remember_level(tui_dq.load("maze").level.path)
    paths.pop().unlink()
    assert own_levels() == paths[::-1][: MAX_RECENT - 1]


def test_a_saved_run_does_not_say_where_its_level_was(path, new_run):
    tui_dq.save_run(new_run(str(path)), saved := Path(f"{path}.run"))
    assert path.parent.name not in saved.read_text()


def test_running_out_of_memory_is_explained(cli, monkeypatch):
    def exhausted(*arguments):
        raise MemoryError

    monkeypatch.setattr(solver, "solve", exhausted)
    result = cli("solve", "maze")
    assert (result.exit_code, "not enough memory" in result.stderr) == (2, True)
