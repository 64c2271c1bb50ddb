"""Drawing, and what the editor works out meanwhile."""

import threading
from pathlib import Path

import pytest
from screens import SIZES, editing, playing
from textual import events

from tui_dq import solver
from tui_dq.world.level.catalog import bundled_levels, user_levels_folder
from tui_dq.world.level.reading import read_level


def rows(user):
    return [row.cells for row in user.app.screen.state.draft.present.rows]


async def drag(user, *points, button=1):
    kinds = [events.MouseDown, *[events.MouseMove] * (len(points) - 1), events.MouseUp]
    for kind, (x, y) in zip(kinds, [*points, points[-1]], strict=True):
        user.app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))
        await user.settle()


def on_canvas(user, character):
    left, top, _, _ = user.app.screen.query_one("#canvas").region
    lines = user.panel("canvas")
    return next((left + line.index(character), top + y) for y, line in enumerate(lines) if character in line)


async def test_draw_undo_save_reopen_and_play(tmp_path):
    path = tmp_path / "mine.toml"
    async with editing(path, (80, 24)) as user:
        assert "mine.toml" in user.lines[0]
        await user.press("right", "right", "b", "space", *["down"] * 4, "right", "space")
        await user.press("2", "f", "space", "u")
        await user.until("over 200 seeds")
        assert "Final policy" in user.text
        await user.press("ctrl+s")
        assert " saved" in user.lines[0]
    level = read_level(path)
    assert level.rows == ("..~~...", "..~~...", "S.~~..G", "..~~...", "..~~...")
    assert level.tiles["~"].reward.sd == 3

    async with editing(path) as user:
        await user.press("down", "2", "space")
        await user.until("over 200 seeds")
        before = user.text
        await user.press("p")
        await user.until("step 0")
        assert user.run.world.level.rows[1] == "#.~~..."
        await user.press("space")
        assert user.step == 1
        await user.press("e")
        user.app.clear_notifications()
        await user.until(lambda: user.text == before)
        await user.press("u")
        assert tuple(rows(user)) == level.rows
        await user.press("y")
        assert rows(user)[1] == "#.~~..."


async def test_the_mouse_picks_drags_and_erases():
    async with editing() as user:
        start, goal = on_canvas(user, "S"), on_canvas(user, "G")
        await user.pick("wall")
        await drag(user, start, goal)
        assert rows(user)[2] == "#######"
        await drag(user, goal, button=3)
        assert rows(user)[2] == "######."
        await user.press("u", "u")
        assert rows(user)[2] == "S.....G"
        await user.pick("rectangle")
        await drag(user, start, (goal[0], 0))
        assert rows(user)[:4] == ["#######", "#.....#", "#######", "......."]


async def test_errors_and_warnings_are_shown_where_they_are(tmp_path):
    path = tmp_path / "broken.txt"
    path.write_text("S.#.\n.Z#G\n")
    async with editing(path) as user:
        await user.until('Line 2: "Z" at cell [1, 1] is not a tile')
        assert "✗Z" in "".join(user.panel("canvas"))
        await user.press("p")
        assert "broken.txt" in user.lines[0]
        await user.press("g", "x")
        await user.until('The goal "G" cannot be reached')
        assert "G!" in "".join(user.panel("canvas"))
        await user.press("right", "x")
        await user.until("start 0.86")


async def test_the_text_and_the_drawing_keep_in_step(tmp_path):
    path = tmp_path / "crlf.toml"
    path.write_bytes(b"\xef\xbb\xbfmap = '''\r\nS.G\r\n")
    async with editing(path) as user:
        await user.until("The quotes are not closed")
        await user.press("space", "s", "down", "down", *"'''", "up", "home", "H")
        assert rows(user) == ["HS.G"]
        await user.press("escape", "2", "space", "s")
        assert "#S.G" in "".join(user.panel("source"))
        await user.press("ctrl+s")
    assert path.read_bytes() == b"\xef\xbb\xbfmap = '''\r\n#S.G\r\n'''"


async def test_forms_make_a_tile_with_actions_and_resize(tmp_path):
    async with editing(tmp_path / "new.toml") as user:
        await user.press("k")
        await user.answer("$")
        await user.answer("3 to 1")
        assert "Swap them" in user.prose
        await user.press("ctrl+u", *"0:9, 10:1")
        assert "mean 1, sd 3" in user.text
        await user.press("enter", "space", "a", "enter", *"go", "down")
        await user.answer("end")
        await user.press("z")
        await user.answer("3")
        await user.press("ctrl+s")
    level = read_level(tmp_path / "new.toml")
    assert level.rows == ("$......", ".......", "S.....G")
    assert (level.tiles["$"].reward.values, level.tiles["$"].actions[0].name) == ((0, 10), "go")


async def test_editing_goes_on_while_solving_and_shows_nothing_stale(monkeypatch):
    gate, solve, calls = threading.Event(), solver.solve, []

    def held(world, gamma):
        calls.append(world.level.rows[0])
        gate.wait()
        return solve(world, gamma)

    async with editing() as user:
        await user.until("over 200 seeds")
        assert "start 0.77" in user.text
        monkeypatch.setattr(solver, "solve", held)
        await user.press("3", "space")
        await user.until(lambda: calls)
        for _ in range(3):
            await user.press("right", "space")
            await user.until(lambda: user.app.screen.state.review.world)
        assert not any(words in user.text for words in ("seeds", "start 0.", "worth"))
        gate.set()
        await user.until("over 200 seeds")
        assert calls == ["S......", "SSSS..."]


async def test_starting_from_a_random_or_a_bundled_level():
    async with editing() as user:
        await user.press("n")
        await user.pick("A random level")
        await user.answer("7")
        await user.until("Best chance of")
        assert "random-7.toml" in user.lines[0]
        await user.press("n")
        await user.pick("A bundled level")
        await user.press("enter")
        assert "noisy-3x3.toml" in user.lines[0]


async def test_a_bundled_level_is_saved_as_a_copy_which_is_then_played_and_listed():
    original = bundled_levels()["lure"].read_bytes()
    async with playing("lure") as user:
        await user.press("e", "2", "space", "ctrl+s", "enter", "escape")
        await user.until("step 0")
        assert user.run.world.level.rows[0] == "#~~~~"
        await user.press("l")
        assert "lure.toml" in user.text
    assert bundled_levels()["lure"].read_bytes() == original
    assert (user_levels_folder() / "lure.toml").read_bytes() == original.replace(b"\n~", b"\n#", 1)


@pytest.mark.parametrize("size", SIZES)
async def test_a_large_map_scrolls_to_the_cursor(tmp_path, size):
    path = tmp_path / "large.txt"
    path.write_text("S" + "\n".join(["." * 110] * 100)[1:-1] + "G")
    async with editing(path, size) as user:
        await user.press(*["ctrl+down", "ctrl+right"] * 11, "left", "5", "space", "v")
        await user.until(lambda: user.app.screen.state.review.no_result)
        assert rows(user)[-1].endswith(".HG")
        assert "H G" in "".join(user.panel("canvas"))


async def test_it_says_where_q_learning_overestimates_and_marks_it():
    async with editing(bundled_levels()["noisy-3x3"], (80, 24)) as user:
        await user.until("over 200 seeds")
        assert "overestimates 8 cells (h marks them), most of all (2,0)" in user.prose
        assert "Final policy" in user.text
        before = "".join(user.panel("canvas")).count("+")
        await user.press("h")
        assert "".join(user.panel("canvas")).count("+") == before + 8 and "cell (2,0)" in user.lines[0]


async def test_values_still_coming_down_from_their_start_are_not_called_overestimates():
    async with editing(bundled_levels()["cliff"]) as user:
        await user.until("over 200 seeds")
        assert "overestimates" not in user.prose and "Return per episode" in user.text


async def test_an_empty_file_starts_blank(tmp_path):
    (tmp_path / "empty.txt").touch()
    async with editing(tmp_path / "empty.txt") as user:
        await user.press("ctrl+s")
    assert read_level(tmp_path / "empty.txt").rows[2] == "S.....G"


def test_the_command_needs_a_terminal_and_a_file_that_is_text(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("os.isatty", lambda _: False)
    for path, words in ((tmp_path / "new.toml", "needs a terminal"), (tmp_path, "This is a folder")):
        result = cli("edit", path)
        assert (result.exit_code, words in result.stderr) == (2, True)
    assert not (tmp_path / "new.toml").exists()


async def test_painting_along_and_leaping_need_no_modified_arrows(tmp_path):
    path = tmp_path / "wide.txt"
    path.write_text("\n".join(["." * 12] * 12))
    async with editing(path, (120, 50)) as user:
        await user.press("2", "]", "}", "L", "J", "H", "[", "{", "K", "ctrl+s", "?")
        assert "H J K L" in user.text and "[ ] { }" in user.text
    lines = path.read_text().split()
    assert (lines[0][0], lines[1][0], lines[10][-3:], lines[11][-3:]) == ("#", "#", ".##", ".##")


async def test_the_actions_of_a_tile_that_is_not_a_table_ask_for_a_fix(level_file):
    async with editing(Path(level_file("map = 'S~G'\n[tiles]\n'~' = 0"))) as user:
        await user.press("a")
        await user.until('Fix tile "~" first')


async def test_a_tile_is_taken_from_the_map_and_loses_an_action(level_file):
    actions = "{ name = 'bet', to = 'end' }, { name = 'wait', to = 'stay' }"
    path = Path(level_file(f"map = 'SaG'\n[tiles]\na = {{ actions = [{actions}] }}"))
    async with editing(path) as user:
        await user.press("right", "m", "a")
        await user.pick('Remove "bet"')
        await user.press("ctrl+s")
    assert [action.name for action in read_level(path).tiles["a"].actions] == ["wait"]
