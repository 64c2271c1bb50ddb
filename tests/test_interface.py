"""The public Python interface, and Gymnasium."""

import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import tui_dq
import tui_dq.gym
from tui_dq.level.catalog import bundled_levels


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_importing_and_stepping_load_neither_textual_nor_numba():
    result = python(
        "import sys; from tui_dq import *; Run(load('casino')).go_to(100);"
        "print({'textual', 'numba'} & set(sys.modules))"
    )
    assert result.stdout == "set()\n"


def test_the_public_names_are_typed():
    """Any name that mypy could not see would be `Any`, through the module's `__getattr__`."""
    stub = (
        Path(tui_dq.__file__).read_text("utf-8").partition("if TYPE_CHECKING:")[2].partition("__version__")[0]
    )
    assert set(tui_dq.__all__) <= set(stub.replace(",", " ").split())
    assert Path(tui_dq.__file__).with_name("py.typed").exists()


def test_a_run_gives_the_records_that_trace_prints(cli):
    run = tui_dq.Run(tui_dq.load("casino"), tui_dq.Settings(seed=4))
    news = [record.new for _ in range(30) for record in run.step_once()]
    assert news == [line["new"] for line in cli.trace("casino", 30, "--seed", 4)]


@pytest.mark.parametrize("name", bundled_levels())
def test_every_level_passes_the_gymnasium_checker(name):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(f"tui-dq/{name}-v0", render_mode="ansi").unwrapped)


def test_the_mask_follows_the_cell():
    env = gymnasium.make("tui-dq/casino-v0")
    state, info = env.reset(seed=0)
    assert info["action_mask"].tolist() == [1, 1] + [0] * 8
    left = env.unwrapped.world.action_names(state).index("left")
    assert env.step(left)[4]["action_mask"].tolist() == [1] * 10
    assert env.step(9)[2:4] == (True, False)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_rendering_truncation_and_bad_actions():
    world = tui_dq.loads('map = "S.G"\n[world]\nmax_steps = 2\n')
    env, right = gymnasium.make("tui-dq/level-v0", level=world, render_mode="ansi"), 1
    env.reset(seed=0)
    assert env.render() == "@.G\n"
    assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]
    env.reset()
    assert [env.step(right)[1:4] for _ in range(2)] == [(0, False, False), (1, True, False)]
    assert env.render() == "S.@\n"
    env.reset()
    with pytest.raises(gymnasium.error.InvalidAction):
        env.step(4)


def test_a_missing_extra_is_named():
    assert ".[gym]" in python("import sys; sys.modules['gymnasium'] = None; import tui_dq.gym").stderr


def test_numpy_numbers_serve_as_settings(tmp_path):
    world = tui_dq.load("casino")
    plain = tui_dq.Run(world, tui_dq.Settings(seed=3, gamma=0.5))
    run = tui_dq.Run(world, tui_dq.Settings(seed=np.int64(3), gamma=np.float32(0.5)))
    for each in (plain, run):
        each.go_to(np.int64(20))
    tui_dq.save_run(run, tmp_path / "run.dqrun")
    assert tui_dq.read_run(tmp_path / "run.dqrun")[0].settings == plain.settings
    assert (run.tables(1) == plain.tables(1)).all()
    assert "10 seeds" in tui_dq.compare(world, runs=np.int64(10), steps=np.int64(50)).verdict
