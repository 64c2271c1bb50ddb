import re
import shutil
from pathlib import Path

import pytest

from tui_dq.teaching.lessons.lesson import bundled_lessons, read_lesson
from tui_dq.world.level.catalog import bundled_levels

SAVED_RUN = bundled_lessons()[0].parent / "runs" / "by-hand-heads.dqrun"
FIRST = "run = 'run.dqrun'\n"


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("text = 'x'", "must name a saved run"),
        ("run = 'lost.dqrun'\ntext = 'x'", "lost.dqrun"),
        (FIRST + "text = '{2.lokup}'", "Did you mean lookup?"),
        (FIRST + "text = '{3.lookup}'", "numbered from 1 to 2"),
        (FIRST + "text = '{1.__class__}'", "stands for nothing"),
        (FIRST + "text = '{1.mean_start}'", "stands for nothing"),
        (FIRST + "step = 0\ntext = '{1.reward}'", "stands for nothing"),
        (FIRST + "step = 0\ntext = 'x'\npredict = '1.new'", "At step 0"),
        (FIRST + "text = 'x'\npredict = 'lookup'", "learner's number"),
        (FIRST + "text = 'x'\nanswer = 'y'", "needs a predict"),
        (FIRST + "text = 'x'\ncursor = [5, 5]", "cell of the map"),
        (FIRST + "text = 'x'\nveiw = 'truth'", '"view"'),
        (FIRST + "text = 'x'\ncompare = { charts = ['bais'] }", "Did you mean bias?"),
        (FIRST + "text = 'x'\ncompare = { sweep = 'noise' }", "no noise to scale"),
        (FIRST + f"text = '{'x' * 601}'", "600"),
        ("level = 'casnio'\ntext = 'x'", "Did you mean casino?"),
        ("level = 'run.dqrun'\ntext = 'x'", "Name it with run"),
        (FIRST + "level = 'casino'\ntext = 'x'", "brings its own level"),
        ("level = 'casino'\nsettings = { learners = 'mine.py' }\ntext = 'x'", "runs no code"),
        ("level = 'casino'\nsettings = { learners = 'dubble' }\ntext = 'x'", "double"),
        ("level = 'casino'\nsettings = { sede = 3 }\ntext = 'x'", 'Did you mean "seed"?'),
        ("level = 'casino'\nshow = 'update'\ntext = 'x'", "At step 0"),
        (FIRST + "text = 'x'\nshow = 'cell'", "needs a cell"),
        (FIRST + "text = 'x'\nshow = 'account'\ncursor = [0, 0]", "a cursor and an action"),
        (FIRST + "text = 'x'\ncursor = [0, 0]\naction = 'jump'", "up, right or down"),
        (FIRST + "text = '{1.luck}'", "stands for nothing"),
        (FIRST + "text = 'x'\nlearner = 3", "numbered from 1 to 2"),
        (FIRST + "text = 'x'\nshow = 'maps'\npredict = '1.new'", "update on screen"),
        (FIRST + "text = 'x'\nshow = 'update'\nlearner = 2\npredict = '1.new'", "update on screen"),
        (FIRST + "text = 'x'\nchoices = ['a', 'b']\nright = 0", "from 1 to 2"),
        (FIRST + "text = 'x'\nchoices = ['a', 'a']\nright = 'a'", "are the same"),
        (
            FIRST + f"text = '{'word ' * 110}'\nchoices = ['{'a' * 60}', '{'b' * 60}']\nright = 1",
            "room for 9",
        ),
        (FIRST + 'text = "x”', "curly"),
        (FIRST + "text = 'x'\nchoices = ['a']\nright = 1", "2 to 6 choices"),
        (FIRST + "text = 'x'\nchoices = ['a', 'b']", "right choice's number"),
        (FIRST + "text = 'x'\nchoices = ['a', 'b']\nright = 3", "from 1 to 2"),
        (FIRST + "text = 'x'\nchoices = ['a', '{1.lokup}']\nright = 1", "Did you mean lookup?"),
    ],
)
def test_a_fault_in_a_lesson_is_named_with_its_line(cli, tmp_path, page, cause):
    shutil.copy(SAVED_RUN, tmp_path / "run.dqrun")
    (tmp_path / "lesson.toml").write_text(f"title = 'Mine'\n[[pages]]\n{page}", "utf-8")
    result = cli("learn", tmp_path / "lesson.toml")
    assert result.exit_code == 2 and "lesson.toml:" in result.stderr and cause in result.stderr


def test_an_unknown_lesson_is_refused(cli):
    assert "number from 0 to 7" in cli("learn", "9").stderr


PAGE = "[[pages]]\n" + FIRST + "text = 'x'\n"
WHOLE = "title = 'Mine'\n" + PAGE


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, 'The lesson has no "title"'),
        (PAGE, 1, 'The lesson has no "title"'),
        ("title = 'Mine'", 1, 'The lesson has no "pages"'),
        ("title = 'Mine'\npages = []", 2, "at least one [[pages]]"),
        (WHOLE + "[[pages]]\nstep = 1", 5, 'Page 2 has no "text"'),
        ("titel = 'Mine'\n" + PAGE, 1, 'Did you mean "title"?'),
        ("name = 'Mine'\n" + PAGE, 1, "title, pages or about"),
        ("text = 'x'\n" + WHOLE, 1, "Put text under [[pages]]"),
        (WHOLE + "title = 'x'", 5, "Put title at the top"),
        (WHOLE + "steps = 3", 5, "Put steps in a page's compare"),
        (WHOLE + "gamma = 0.5", 5, "Put gamma in a page's settings"),
        (WHOLE + "colour = 1", 5, '"colour" is unknown'),
        (WHOLE + "compare = { rnus = 3 }", 5, 'Did you mean "runs"?'),
        (WHOLE.replace("[[pages]]", "[pages]"), 2, "[[pages]]"),
        ("title = 'Mine'\npages = ['x']", 2, "[[pages]]"),
        (WHOLE + "compare = true", 5, "{ runs = 500 }"),
        (WHOLE + "cursor = ['a', 1]", 5, "whole number"),
        (WHOLE + "step = '3'", 5, "Leave out the quotes"),
        ("title = 3\n" + PAGE, 1, "text in quotes"),
        ("```toml\n" + WHOLE + "```", 1, "Markdown"),
        ("Some notes", 1, "A lesson is a TOML file"),
    ],
)
def test_a_missing_or_mistyped_key_is_named_with_its_line(cli, here, text, line, cause):
    shutil.copy(SAVED_RUN, "run.dqrun")
    Path("lesson.toml").write_text(text)
    result = cli("learn", "lesson.toml")
    assert result.exit_code == 2 and f"lesson.toml:{line}: " in result.stderr and cause in result.stderr


def test_learn_says_what_kind_of_file_it_was_given(cli, level_file):
    for path, kind in [
        (bundled_levels()["cliff"], "a level"),
        (level_file("S.G", "bare.txt"), "a level"),
        (SAVED_RUN, "a saved run"),
    ]:
        result = cli("learn", path)
        assert result.exit_code == 2
        assert re.search(rf":\d+: This is {kind}, not a lesson.*tui-dq play ", result.stderr)


@pytest.mark.parametrize("command", ["play", "solve", "trace", "compare"])
@pytest.mark.parametrize("name", ["lesson.toml", "lesson.txt"])
def test_a_lesson_given_as_a_level_points_to_learn(cli, here, command, name):
    Path(name).write_text(WHOLE)
    result = cli(command, name)
    assert result.exit_code == 2
    assert f"{name}:2: This is a lesson, not a level. Open it with: tui-dq learn {name}" in result.stderr


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r'"""\tau_1 \times \nu \neq \rho, \beta"""', r"\tau_1 \times \nu \neq \rho, \beta"),
        (r'"\\tau and \\\tau"', r"\tau and \\tau"),
        (r"'\tau and \alpha'", r"\tau and \alpha"),
        (r'"one\n\nnext\nnumber\t2"', "one\n\nnext\nnumber\t2"),
        (
            r'"Keys:\ne edits,\nu runs until,\ne.g. an ending"',
            "Keys:\ne edits,\nu runs until,\ne.g. an ending",
        ),
    ],
)
def test_tex_commands_stay_as_typed_and_other_escapes_keep_their_meaning(tmp_path, written, read):
    (tmp_path / "lesson.toml").write_text(f"title = 'Mine'\n[[pages]]\nlevel = 'casino'\ntext = {written}")
    assert read_lesson(tmp_path / "lesson.toml").pages[0].page.text == read
