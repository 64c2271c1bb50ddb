import shutil

import pytest

from tui_dq.teaching.lesson import bundled_lessons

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
    ],
)
def test_a_fault_in_a_lesson_is_named_with_its_line(cli, tmp_path, page, cause):
    shutil.copy(bundled_lessons()[0].parent / "runs" / "by-hand-heads.dqrun", tmp_path / "run.dqrun")
    (tmp_path / "lesson.toml").write_text(f"title = 'Mine'\n[[pages]]\n{page}")
    result = cli("learn", tmp_path / "lesson.toml")
    assert result.exit_code == 2 and "lesson.toml:" in result.stderr and cause in result.stderr


def test_an_unknown_lesson_is_refused(cli):
    assert "number from 1 to 6" in cli("learn", "9").stderr
